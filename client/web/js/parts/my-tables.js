// The tables at which this browser has a place, and how each stands.

import { Refused } from '../net/connection.js';
import { look } from '../net/requests.js';
import { shelfFor } from '../shelf.js';
import { forgetTable, myTables, seatAt } from '../store.js';
import { timeLeft } from '../text/words.js';
import { confirmation, iconButton, isolated } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { redraw } from '../ui/screen.js';
import { vaultFor } from '../vault.js';
import { clock, waitingOn } from './turn.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { Seat } from '../store.js' */
/** @import { View } from '../types.js' */

export class MyTables {
  /** @type {Map<string, View | Refused>} What the last look at each table gave. */
  #looks = new Map();
  /** The table whose forgetting waits to be confirmed. */
  #forgetting = '';
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  async refresh() {
    for (const { code, seat } of myTables().filter(({ seat }) => !seat.result)) {
      // Asking again for a table that is gone would count as guessing codes.
      if (isGone(this.#looks.get(code))) continue;
      const seen = await look(this.#connection, code, seat.token).catch(
        (/** @type {Refused} */ refusal) => refusal,
      );
      this.#looks.set(code, seen);
      const [result, stored] = [this.#view(code)?.table.result, seatAt(code).get()];
      if (result && stored) seatAt(code).set({ ...stored, result });
      redraw();
    }
  }

  /** @param {string} code */
  #view(code) {
    const seen = this.#looks.get(code);
    return seen instanceof Refused ? undefined : seen;
  }

  /** What a table is waiting on this member for. @param {string} code */
  #call(code) {
    const { you, table } = this.#view(code) ?? {};
    if (you && table?.hold?.waiting_for.includes(you.member)) return 'Your share';
    if (table?.paused) return null;
    return you?.your_move ? 'Your move' : you?.question?.due ? 'Your ruling' : null;
  }

  get due() {
    return myTables().filter(({ code }) => this.#call(code)).length;
  }

  /** Those that wait for this member come first, and those that have ended last. */
  draw() {
    const rank = (/** @type {{code: string, seat: Seat}} */ { code, seat }) =>
      this.#call(code) ? 0 : seat.result ? 2 : 1;
    const rows = myTables()
      .sort((a, b) => rank(a) - rank(b))
      .map(({ code, seat }) =>
        code === this.#forgetting ? this.#ask(code) : this.#row(code, seat),
      );
    return rows.length > 0 && h('ul.tables', null, rows);
  }

  /** @param {string} code @param {Seat} seat */
  #row(code, seat) {
    const [seen, call] = [this.#looks.get(code), this.#call(code)];
    const over = seat.result || isGone(seen) || (this.#view(code)?.you === null && !seat.next);
    return h(
      'li',
      { key: code, class: call && 'due' },
      tableLink(code, seat.title ?? 'Table', seat.result ?? this.#describe(seen)),
      call && h('span.call-out', null, icon('dice'), call),
      over && iconButton('close', `Forget table ${code}`, () => (this.#forgetting = code)),
    );
  }

  /** @param {string} code */
  #ask(code) {
    const close = () => (this.#forgetting = '');
    return h(
      'li',
      { key: code },
      confirmation(
        `Forget table ${code}? This browser loses your place and your receipt there for good.`,
        {
          text: 'Forget it',
          act: () => (forgetTable(code), shelfFor(code).clear(), close(), forgetWitnessing(code)),
        },
        { text: 'Keep it', act: close },
      ),
    );
  }

  /** @param {View | Refused | undefined} seen */
  #describe(seen) {
    if (!seen || seen instanceof Refused) return seen?.message ?? 'Looking…';
    const { table, you } = seen;
    if (!you) return 'You no longer have a place here';
    if (table.paused) return 'Paused';
    if (table.phase === 'lobby') return 'Waiting to start';
    const time = clock(table, this.#connection);
    const state = (!you.your_move && waitingOn(table, 3)) || table.board?.title;
    return time ? `${state} · ${timeLeft(time.ms)} left` : state;
  }
}

/** A browser without that storage has nothing to forget. @param {string} code */
function forgetWitnessing(code) {
  return vaultFor(code)(() => undefined).catch(() => {});
}

/** @param {View | Refused | undefined} seen */
function isGone(seen) {
  return seen instanceof Refused && seen.kind === 'not_found';
}

/** @param {string} code @param {string} title @param {string | undefined} state */
export function tableLink(code, title, state) {
  return h(
    'a',
    { href: `/t/${code}` },
    h('strong', null, title, ' ', h('code', null, code)),
    h('span.quiet', null, isolated(state)),
  );
}
