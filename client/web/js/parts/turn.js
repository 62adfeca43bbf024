// The panel to move in: the question, the countdown, who is waited on, and the viewer's secrets.

import { command, play } from '../table/actions.js';
import { theWitnesses } from '../table/hold.js';
import { cards, mayUse, memberOf, seatName } from '../table/people.js';
import { list, quoted, timeLeft } from '../text/words.js';
import { button, facts, isolated } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { Composer } from './composer.js';
import { joinForm } from './lobby.js';
import { PostBox } from './post-box.js';
import { unsent } from './unsent.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { Actor } from '../table/delivery.js' */
/** @import { Session } from '../table/session.js' */
/** @import { TableView, View } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/**
 * The time left. It stands still in a hold, and without a connection, as on a server that is down.
 * @param {TableView} table
 * @param {Connection} connection
 * @returns {{ms: number, share: number, urgent: boolean} | null}
 */
export function clock({ timer: { began, deadline, brief }, paused, hold }, connection) {
  if (deadline === null || brief) return null;
  const stopped = paused?.at ?? hold?.since ?? connection.lostAt;
  const ms = Math.max(0, deadline - Math.max(began, stopped ?? connection.now()));
  const share = ms / Math.max(1, deadline - began);
  return { ms, share, urgent: stopped === null && share <= 0.25 };
}

export class Turn {
  #session;
  #actor;
  #postBox;

  /** @param {Session} session @param {Actor} [actor] A proxy, if the host moves as one. */
  constructor(session, actor = session) {
    this.#session = session;
    this.#actor = actor;
    this.#postBox = new PostBox(actor);
    this.composer = new Composer(actor, (move, prompt, verb) =>
      play(actor, move, prompt, this.#postBox.textFor(verb)),
    );
  }

  /**
   * The viewer's part in the view on screen, unless rolls that are still to come have overtaken it.
   * @param {View} view
   */
  #current({ you }) {
    const latest = this.#actor.view?.you;
    // A referee steps in at any time, whatever the prompt.
    if (you?.referee && latest?.referee) return latest;
    return you && latest?.question && latest.prompt === you.prompt && latest.count === you.count
      ? you
      : null;
  }

  /** @param {View} view */
  isAsked(view) {
    return this.#current(view) !== null;
  }

  /** What the viewer is called on for, if anything. @param {View} view */
  call(view) {
    const you = this.#current(view);
    return you?.your_move ? 'Your move' : you?.question?.due ? 'Your ruling is due' : null;
  }

  /** @param {View} view @param {{chooser: Child, rules: Child, hold: Child}} others Whom to move as, the way to the rules, and whom a hold waits for. */
  draw(view, { chooser, rules, hold }) {
    const { table, you } = view;
    const { connection } = this.#actor;
    const proxy = this.#actor !== this.#session && memberOf(table, you?.member)?.name;
    const question = this.#current(view)?.question;
    const rolling = (this.#session.reveal.busy || (table.hold && !hold)) && !question;
    const time = !rolling && clock(table, connection);
    const call = this.call(view);
    // A draft outlasts the rolls that interrupt it.
    if (!rolling)
      this.composer.offer(
        question ? [...question.verbs, ...tableDice(view)] : [],
        you?.prompt ?? null,
      );
    const waiting = !rolling && !table.hold && waitingOn(table);
    return h(
      'section.panel.dock.turn',
      {
        'aria-label': 'Moves',
        class: [call && 'mine', time && time.urgent && 'urgent'],
        'data-holds-focus': true,
        tabindex: -1,
      },
      time && h('div.fuse', { vars: { share: time.share.toFixed(3) } }),
      chooser,
      h(
        'div.turn-head',
        null,
        h(
          'h2',
          null,
          rolling ? 'The dice are rolling…' : proxy ? isolated(`As ${proxy}`) : heading(view, call),
        ),
        h('p.waiting', null, isolated(waiting)),
        time && countdown(time.ms, table, connection),
      ),
      hold,
      unsent(this.#actor, 'act'),
      this.#remedies(view),
      question && [
        h('p.question', null, isolated(quoted(question.question))),
        this.composer.draw(table, { unavailable: question.unavailable, fold: true }),
      ],
      you &&
        you.secrets.length > 0 &&
        h(
          'div.secrets',
          null,
          h('span.mark.secret', null, icon('lock'), proxy ? 'Secret' : 'Only you see'),
          facts(you.secrets),
        ),
      this.#postBox.draw(view),
      this.#footer(view, question?.default, rules),
      !this.#session.view?.you &&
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
      mayUse(view, verb) && button(text, () => command(this.#actor, verb), { class: 'primary' });
    return [remedy('resume', 'Resume the game'), remedy('back', "I'm back: wait for me again")];
  }

  /** @param {View} view @param {string | undefined} silence @param {Child} rules */
  #footer(view, silence, rules) {
    const when = view.table.timer.deadline === null ? 'If the host moves on' : 'If time runs out';
    return h(
      'div.turn-foot',
      null,
      h('p.quiet', null, silence && isolated(`${when}: ${silence}.`)),
      this.#postBox.toggle(view),
      rules,
    );
  }
}

/** A referee has the table's own dice beside the rulings. @param {View} view */
function tableDice({ you }) {
  const isFree = (/** @type {string} */ name) =>
    !you?.question?.verbs.some((verb) => verb.name === name);
  const dice = you?.commands.filter(({ name }) => ['roll', 'pick'].includes(name) && isFree(name));
  return (you?.referee && dice) || [];
}

/** @param {number} ms @param {TableView} table @param {Connection} connection */
function countdown(ms, { paused, hold }, { lost }) {
  return h(
    'span.countdown',
    { role: 'timer' },
    icon(paused || hold || lost ? 'pause' : 'clock'),
    timeLeft(ms),
    lost && !paused && h('small', null, 'when last heard'),
  );
}

/** @param {View} view @param {string | null} call */
function heading({ table, you }, call) {
  if (table.paused)
    return table.paused.by_host ? 'Paused by the host' : 'Paused until a player returns';
  if (call) return call;
  if (you?.sent) return 'Your move is sent';
  if (!you) return 'Watching';
  if (you.referee) return 'You referee';
  if (memberOf(table, you.member)?.standing === 'witness') return 'You witness';
  if (you.seat === null) return 'On the bench';
  return cards(table).find(({ seat }) => seat === you.seat)?.out ? 'You are out' : 'Sit tight';
}

/** @param {TableView} table */
export function waitingOn(table, most = 4) {
  if (table.hold) return `Waiting for ${theWitnesses(table, table.hold.waiting_for)}`;
  if (table.waits_for_host) return 'Waiting for the host';
  const names = table.waiting_on.map((seat) => seatName(table, seat));
  return names.length > 0 && `Waiting on ${list(names, most)}`;
}
