// The panel to move in: the question, the countdown, who is waited on, and the viewer's secrets.

import { command, play } from '../table/actions.js';
import { cards, mayUse, memberOf, seatName } from '../table/people.js';
import { bound, button, facts, field } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { list, paragraphs, timeLeft } from '../ui/words.js';
import { Composer } from './composer.js';
import { joinForm } from './lobby.js';

/** @import { Session } from '../table/session.js' */
/** @import { Move, TableView, View } from '../types.js' */

/**
 * @param {TableView} table
 * @param {number} now
 * @returns {{ms: number, share: number, urgent: boolean} | null}
 */
export function clock({ timer: { began, deadline, brief }, paused }, now) {
  if (deadline === null || brief) return null;
  const ms = Math.max(0, deadline - Math.max(began, paused?.at ?? now));
  const share = ms / Math.max(1, deadline - began);
  return { ms, share, urgent: !paused && share <= 0.25 };
}

export class Turn {
  composer = new Composer((move, prompt, secret) => this.#send(move, prompt, secret));
  #post = '';
  #writing = false;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {Move} move @param {number | null} prompt @param {boolean} secret */
  async #send(move, prompt, secret) {
    const text = this.#writing && !secret ? paragraphs(this.#post) : '';
    await play(this.#session, move, prompt, text);
    if (text) this.#post = '';
  }

  /**
   * The viewer's part in the view on screen, unless rolls that are still to come have overtaken it.
   * @param {View} view
   */
  #standing({ you }) {
    const latest = this.#session.view?.you;
    // A referee steps in at any time, whatever the prompt.
    if (you?.referee && latest?.referee) return latest;
    return you && latest?.question && latest.prompt === you.prompt && latest.count === you.count
      ? you
      : null;
  }

  /** @param {View} view */
  isAsked(view) {
    return this.#standing(view) !== null;
  }

  /** @param {View} view */
  isMyMove(view) {
    return this.#standing(view)?.your_move ?? false;
  }

  /** @param {View} view */
  draw(view) {
    const { table, you } = view;
    const question = this.#standing(view)?.question;
    const rolling = this.#session.reveal.busy && !question;
    const time = !rolling && clock(table, this.#session.link.now());
    const mine = this.isMyMove(view);
    // A draft outlasts the rolls that interrupt it.
    if (!rolling) this.composer.offer(question?.verbs ?? [], you?.prompt ?? null);
    return h(
      'section.panel.dock.turn',
      {
        'aria-label': 'Moves',
        class: [mine && 'mine', time && time.urgent && 'urgent'],
        'data-holds-focus': true,
        tabindex: -1,
      },
      time && h('div.fuse', { vars: { share: time.share.toFixed(3) } }),
      h(
        'div.turn-head',
        null,
        h('h2', null, rolling ? 'The dice are rolling…' : heading(view, mine)),
        !rolling && h('p.waiting', null, waitingOn(table)),
        time &&
          h(
            'span.countdown',
            { role: 'timer' },
            icon(table.paused ? 'pause' : 'clock'),
            timeLeft(time.ms),
          ),
      ),
      this.#remedies(view),
      question && [h('p.question', null, question.question), this.composer.draw(table)],
      you &&
        you.secrets.length > 0 &&
        h(
          'div.secrets',
          null,
          h('span.mark.secret', null, icon('lock'), 'Only you see'),
          facts(you.secrets),
        ),
      question && this.#footer(view, question),
      !you &&
        !table.locked &&
        h(
          'details',
          null,
          h('summary', null, 'Join as a substitute'),
          joinForm(this.#session, ['bench']),
        ),
    );
  }

  /** @param {View} view */
  #remedies(view) {
    const remedy = (/** @type {string} */ verb, /** @type {string} */ text) =>
      mayUse(view, verb) && button(text, () => command(this.#session, verb), { class: 'primary' });
    return [remedy('resume', 'Resume the game'), remedy('back', "I'm back: wait for me again")];
  }

  /** @param {View} view @param {import('../types.js').Prompt} question */
  #footer({ table, you }, { verbs, default: silence }) {
    const mayPost = verbs.some(({ secret }) => !secret) && !memberOf(table, you?.member)?.muted;
    const toggle = () => (this.#writing = !this.#writing);
    const area = h('textarea', { rows: 3, ...bound(this.#post, (text) => (this.#post = text)) });
    return [
      mayPost && this.#writing && field('Your post', area, 'It goes with your next public move.'),
      h(
        'div.turn-foot',
        null,
        h('p.quiet', null, silence && `If time runs out: ${silence}.`),
        mayPost &&
          button('Write a post', toggle, { class: 'link', 'aria-expanded': this.#writing }),
        h(
          'a.button.link',
          { href: `/rules/${this.#session.about?.game}`, target: '_blank' },
          'Rules',
        ),
      ),
    ];
  }
}

/** @param {View} view @param {boolean} mine */
function heading({ table, you }, mine) {
  if (table.paused)
    return table.paused.by_host ? 'Paused by the host' : 'Paused until a player returns';
  if (mine) return 'Your move';
  if (!you) return 'Watching';
  if (you.referee) return 'You referee';
  if (you.seat === null) return 'On the bench';
  return cards(table).find(({ seat }) => seat === you.seat)?.out ? 'You are out' : 'Sit tight';
}

/** @param {TableView} table */
function waitingOn(table) {
  const names = table.waiting_on.map((seat) => seatName(table, seat));
  return names.length > 0 && `Waiting on ${list(names)}`;
}
