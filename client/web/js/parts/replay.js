// A finished table's timeline, to scrub through board by board and die by die.

import { fetchText } from '../net/requests.js';
import { bound, button, iconButton } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { attempt, reasonOf, redraw } from '../ui/screen.js';
import { Chart } from './chart.js';

/** @import { Session } from '../table/session.js' */
/** @import { StoryLine } from '../table/story.js' */
/** @import { Moment } from '../types.js' */

/** @typedef {{moment: number, lines: number}} Step Which board is shown, and how much of the story. */

const STEP_MS = 800;
const REPEATS = { 'data-repeats': true };

/**
 * One entry can hold a whole round of dice. Each gets a step, over the board as it was before.
 * @param {Moment[]} moments
 * @param {StoryLine[]} story
 */
function stepsThrough(moments, story) {
  /** @type {Step[]} */
  const steps = [];
  let lines = 0;
  moments.forEach(({ seq }, moment) => {
    while (story[lines]?.seq <= seq) {
      if (story[lines++].roll) steps.push({ moment: Math.max(0, moment - 1), lines });
    }
    steps.push({ moment, lines });
  });
  return steps;
}

export class Replay {
  /** @type {Moment[]} */
  #moments = [];
  /** @type {{of: StoryLine[], steps: Step[]} | null} */
  #worked = null;
  /** @type {number | null} Null at the end. */
  #position = null;
  /** @type {Chart | null} */
  #chart = null;
  #timer = 0;
  #failure = '';
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    attempt(this.#load());
  }

  async #load() {
    try {
      const { connection, code } = this.#session;
      /** @type {{frames: Moment[]}} */
      const { frames } = JSON.parse(await fetchText(connection, code, 'timeline'));
      this.#moments = frames.filter(({ table }) => table.board);
      this.#worked = null;
      this.#chart = this.#moments.length > 1 ? new Chart(this.#moments) : null;
      this.#failure = '';
    } catch (error) {
      this.#failure = reasonOf(error);
    }
  }

  /** The story is read again once its secrets are open, and then has more dice. */
  get #steps() {
    const { lines } = this.#session.story;
    if (this.#worked?.of !== lines)
      this.#worked = { of: lines, steps: stepsThrough(this.#moments, lines) };
    return this.#worked.steps;
  }

  get #at() {
    return Math.min(this.#position ?? Infinity, this.#steps.length - 1);
  }

  set #at(at) {
    this.#position = at < this.#steps.length - 1 ? Math.max(0, at) : null;
  }

  /** What is on screen, unless that is the end. */
  get past() {
    if (this.#position === null) return null;
    const { moment, lines } = this.#steps[this.#at];
    return { table: this.#moments[moment].table, lines };
  }

  /** @param {number} at */
  #go(at) {
    this.#stop();
    this.#at = at;
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  #play() {
    if (!this.past) this.#at = 0;
    this.#timer = setInterval(() => {
      this.#at++;
      if (!this.past) this.#stop();
      redraw();
    }, STEP_MS);
  }

  chart() {
    return this.#chart && h('div.panel', null, this.#chart.draw(this.#steps[this.#at].moment));
  }

  scrubber() {
    if (this.#failure) {
      return h(
        'section.panel',
        null,
        h('p', null, `The timeline did not load. ${this.#failure}`),
        button('Try again', () => this.#load()),
      );
    }
    if (this.#steps.length < 2) return null;
    const { seq, table } = this.#moments[this.#steps[this.#at].moment];
    const slider = {
      type: 'range',
      min: 0,
      max: this.#steps.length - 1,
      'aria-label': 'Timeline',
      'aria-valuetext': `Entry ${seq}: ${table.board?.title}`,
      ...bound(String(this.#at), (at) => this.#go(Number(at))),
    };
    return h(
      'section.panel.dock.scrubber',
      { 'aria-label': 'Replay' },
      h('h2', null, 'Replay'),
      this.#timer
        ? iconButton('pause', 'Pause the replay', () => this.#stop())
        : iconButton('play', 'Play the replay', () => this.#play()),
      iconButton('back', 'Step back', () => this.#go(this.#at - 1), REPEATS),
      h('input', slider),
      iconButton('next', 'Step forward', () => this.#go(this.#at + 1), REPEATS),
    );
  }
}
