// A finished table: its result, and a timeline to scrub through.

import { fetchText } from '../net/requests.js';
import { rematch } from '../table/actions.js';
import { winners } from '../table/people.js';
import { bound, button, iconButton } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { attempt, reasonOf, redraw } from '../ui/screen.js';
import { Chart } from './chart.js';
import { conversation, rematchIn } from './chat.js';
import { transcriptLink } from './sheets.js';

/** @import { Session } from '../table/session.js' */
/** @import { Frame, View } from '../types.js' */
/** @import { Sheets } from './sheets.js' */

const STEP_MS = 800;

/** @param {Session} session @param {View} view @param {Sheets} sheets */
export function result(session, { table, you }, sheets) {
  const won = you !== null && you.seat !== null && winners(table).includes(you.seat);
  const next = conversation(session)
    .map((message) => rematchIn(session, message))
    .findLast(Boolean);
  return h(
    'section.panel.result',
    { 'aria-label': 'Result', class: won && 'won' },
    icon(winners(table).length > 0 ? 'crown' : 'flag'),
    h(
      'div',
      null,
      h('p.eyebrow', null, won ? 'You win' : 'Game over'),
      h('h2', null, table.result),
    ),
    h(
      'div.row',
      null,
      next && h('a.button.primary', { href: `/t/${next}` }, icon('again'), 'Join the rematch'),
      !next &&
        you &&
        button('Rematch', () => rematch(session), { icon: 'again', class: 'primary' }),
      sheets.opener('summary', 'copy'),
      transcriptLink(session.code),
    ),
  );
}

export class Replay {
  /** @type {Frame[]} */
  #frames = [];
  #at = 0;
  /** @type {Chart | null} */
  #chart = null;
  #timer = 0;
  #failure = '';
  #code;

  /** @param {string} code */
  constructor(code) {
    this.#code = code;
    attempt(this.#load());
  }

  async #load() {
    try {
      /** @type {{frames: Frame[]}} */
      const { frames } = JSON.parse(await fetchText(this.#code, 'timeline'));
      this.#frames = frames.filter(({ table }) => table.board);
      this.#at = this.#frames.length - 1;
      this.#chart = this.#frames.length > 1 ? new Chart(this.#frames) : null;
      this.#failure = '';
    } catch (error) {
      this.#failure = reasonOf(error);
    }
  }

  /** The frame on screen, unless that is the end. */
  get frame() {
    return this.#at < this.#frames.length - 1 ? this.#frames[this.#at] : null;
  }

  /** @param {number} at */
  #go(at) {
    this.#stop();
    this.#at = Math.max(0, Math.min(this.#frames.length - 1, at));
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  #play() {
    if (!this.frame) this.#at = 0;
    this.#timer = setInterval(() => {
      this.#at++;
      if (!this.frame) this.#stop();
      redraw();
    }, STEP_MS);
  }

  chart() {
    return this.#chart && h('div.panel', null, this.#chart.draw(this.#at));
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
    if (!this.#chart) return null;
    const { seq, table } = this.#frames[this.#at];
    const slider = {
      type: 'range',
      min: 0,
      max: this.#frames.length - 1,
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
      iconButton('back', 'Step back', () => this.#go(this.#at - 1)),
      h('input', slider),
      iconButton('next', 'Step forward', () => this.#go(this.#at + 1)),
    );
  }
}
