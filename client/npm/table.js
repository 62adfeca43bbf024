// One place at one table, for a program. Whatever the page would warn of is thrown.

import { Refused } from '../web/js/net/connection.js';
import { randomHex } from '../web/js/proof/bytes.js';
import { sitDown } from '../web/js/table/actions.js';
import { nextStep } from '../web/js/table/choices.js';
import { toFragment } from '../web/js/table/credentials.js';
import { deliver, submission } from '../web/js/table/delivery.js';
import { Session } from '../web/js/table/session.js';

/** @import { Credentials } from '../web/js/store.js' */
/** @import { Arg, Channel, Move, Verb, View } from '../web/js/types.js' */

const MOST_MESSAGE_BYTES = 64 << 10;

/**
 * @typedef {{origin: string, code: string, credentials: Credentials | null, serverKey?: string}} Place
 */

export class Table {
  #session;
  #serverKey;
  #closed = false;
  #toldUpTo = -1;
  /** @type {Set<() => void>} */
  #waiting = new Set();

  /** @private @param {Place} place */
  constructor({ origin, code, credentials, serverKey }) {
    const seat = credentials && { ...credentials, since: Date.now(), known: true };
    this.#serverKey = serverKey;
    // One program can hold several places at a table.
    const where = { origin, code, seat, storageName: `${code}.${randomHex(8)}` };
    this.#session = new Session(where, () => {
      // At once, so that the token is never sent.
      if (this.#hasAnotherKey()) this.#disconnect();
      this.#wake();
    });
    this.#session.watched = false;
  }

  /** For `follow` and `create`. @param {Place} place */
  static async open(place) {
    const table = new Table(place);
    try {
      await table.#until(() => table.#session.caughtUp);
    } catch (error) {
      table.close();
      throw error;
    }
    return table;
  }

  /** For anybody who wants to join or watch. */
  get link() {
    return `${this.#session.connection.publicUrl}/t/${this.#session.code}`;
  }

  /** It holds this place's key. Store it before joining, and `follow` it after a restart. */
  get privateLink() {
    return this.link + toFragment(this.#session.seat);
  }

  /** How the table stands, as the protocol's `view`. */
  get view() {
    return /** @type {View} */ (this.#session.view);
  }

  /** The story so far. Its text can hold players' own words. @returns {string[]} */
  get story() {
    return this.#session.story.lines.map(({ text }) => text);
  }

  /** The lines of the story that have come since the last call. @returns {string[]} */
  news() {
    const fresh = this.#session.story.lines.filter(({ seq }) => seq > this.#toldUpTo);
    this.#toldUpTo = fresh.at(-1)?.seq ?? this.#toldUpTo;
    return fresh.map(({ text }) => text);
  }

  /** The messages that this place can read, oldest first. */
  get chat() {
    return [...this.#session.chat.values()];
  }

  /** Up to `most` of this player's legal moves, without those that need something typed. */
  moves(most = 100) {
    const verbs = this.view.you?.question?.verbs ?? [];
    return verbs.flatMap((verb) => fillings(verb, [], most)).slice(0, most);
  }

  /** Takes a seat in the lobby. @param {string} name */
  async join(name) {
    await this.#unlessFailed(sitDown(this.#session, name, 'join'));
  }

  /**
   * Signs a move or a command, and sends it until the record has it. Fails with `Refused`.
   * @param {string | Move} words As a player would type them, or one of `moves()`.
   * @param {View} [answering] The view that it was chosen from. If its prompt has closed, it is `late`.
   */
  async play(words, answering = this.view) {
    const move = typeof words === 'string' ? await this.#read(words) : words;
    const input = submission({ move }, { prompt: answering.you?.prompt ?? null });
    await this.#unlessFailed(deliver(this.#session, input));
  }

  /** @param {string} text @param {Channel} [to] */
  async say(text, to = 'table') {
    await this.#ask('say', { to, text }, (id, { done }) => done?.id === id);
  }

  /**
   * Gives the latest view whenever it or the chat has changed. It ends after the table has, once the
   * whole game has been checked from its seed.
   * @returns {AsyncGenerator<View, void>}
   */
  async *[Symbol.asyncIterator]() {
    const session = this.#session;
    let [shown, heard] = [/** @type {View | null} */ (null), 0];
    while (shown?.table.phase !== 'finished') {
      const isNew = () => this.view !== shown || session.chat.size !== heard;
      await this.#until(() => session.caughtUp && isNew());
      [shown, heard] = [this.view, session.chat.size];
      yield shown;
    }
    await this.#until(() => {
      const { complete, outcome } = session.story.checker;
      if (outcome === 'restored') throw new Error('A restored game cannot be checked to its end.');
      return complete;
    });
  }

  close() {
    this.#closed = true;
    this.#disconnect();
    this.#wake();
  }

  #disconnect() {
    this.#session.connection.close();
    // Or a move that is on its way would be tried for ever.
    this.#session.caughtUp = false;
  }

  #hasAnotherKey() {
    const key = this.#session.connection.hello?.server_key;
    return Boolean(key) && key !== (this.#serverKey ??= key);
  }

  /** @param {string} words @returns {Promise<Move>} */
  #read(words) {
    return this.#ask(
      'read',
      { words },
      (id, { understood }) => understood?.id === id && understood.words,
    );
  }

  /**
   * @template T
   * @param {string} kind
   * @param {object} fields
   * @param {(id: string, reply: import('../web/js/types.js').ServerMessage) => T | undefined | false} pick
   */
  #ask(kind, fields, pick) {
    const id = randomHex(16);
    const message = { [kind]: { id, ...fields } };
    // The server would hang up on it, and it would be sent again for ever.
    if (new Blob([JSON.stringify(message)]).size > MOST_MESSAGE_BYTES)
      throw new Refused({ kind: 'limit', reason: 'That is far too long.' });
    return this.#unlessFailed(this.#session.connection.insist(message, id, (it) => pick(id, it)));
  }

  /** @template T @param {Promise<T>} work */
  async #unlessFailed(work) {
    let isOver = false;
    const end = () => ((isOver = true), this.#wake());
    work.then(end, end);
    await this.#until(() => isOver);
    return work;
  }

  /** @param {() => boolean} holds */
  async #until(holds) {
    for (;;) {
      this.#check();
      if (holds()) return;
      await new Promise((resume) => this.#waiting.add(() => resume(null)));
    }
  }

  #check() {
    const { connection, refusal, story, unseated } = this.#session;
    const key = connection.hello?.server_key;
    if (this.#closed) throw new Error('This table has been closed.');
    if (connection.lost && !key) throw new Error(`${connection.origin} cannot be reached.`);
    if (this.#hasAnotherKey()) throw new Error('The server has another key.');
    if (story.checker.problem) throw new Error(`The record is false. ${story.checker.problem}`);
    if (story.checker.unsupported) throw new Error('This table needs a newer Rollbook.');
    if (refusal && refusal.kind !== 'unavailable') throw new Refused(refusal);
    if (unseated) throw new Error('The table does not know this place, or no longer does.');
  }

  #wake() {
    for (const resume of this.#waiting) resume();
    this.#waiting.clear();
  }
}

/**
 * @param {Verb} verb
 * @param {Arg[]} args Those chosen so far.
 * @param {number} most
 * @returns {Move[]}
 */
function fillings(verb, args, most) {
  const step = verb.needs_post ? null : nextStep([verb], args);
  const found = step?.complete ? [{ scope: verb.scope, verb: verb.name, args }] : [];
  for (const arg of step?.choices ?? []) {
    if (found.length < most) found.push(...fillings(verb, [...args, arg], most - found.length));
  }
  return found;
}
