// What a long table takes: a board to look at while its history is checked, a story that forgets
// its early lines, and a checkpoint to go on from at the next visit.

import { Connection } from '../net/connection.js';
import { checkpointOf, resume } from './checkpoint.js';

/** @import { Shelf } from '../shelf.js' */
/** @import { ServerMessage, View } from '../types.js' */
/** @import { Session } from './session.js' */
/** @import { Story } from './story.js' */

/** A history of this many entries is long. Progress is told this often, too. */
const LONG = 250;
/** The most that a history waits for a board. */
const WAY_MS = 2000;
const KEPT_LINES = 10_000;
/** A checkpoint is made after this many entries, and at each visit. */
const BETWEEN_CHECKPOINTS = 10_000;

/**
 * What a story was sent for. When this changes, there may be more to see.
 * @param {View} view
 */
export function entitlement({ table, you }) {
  const me = table.members.find(({ id }) => id === you?.member);
  return JSON.stringify([table.phase === 'finished', me?.id, me?.host, me?.standing === 'bench']);
}

export class LongHistory {
  /** @type {View | null} How the table stands, while no checked history leads up to a view. */
  glance = null;
  /** The viewer has asked for the whole story. */
  keepsAll = false;
  /** @type {Story | null} The story from a checkpoint, until the server's receipt agrees with it. */
  resumed = null;
  /** @type {{seq: number, hash: string, problem: string} | null} Where going on from there failed. */
  #doubt = null;
  #resumedAt = 0;
  /** @type {(() => void) | null} */
  #readOn = null;
  /** @type {Connection | null} */
  #beside = null;
  /** @type {WeakMap<Story, number>} How many entries each had at its last checkpoint. */
  #saved = new WeakMap();
  #session;
  #shelf;
  #changed;

  /** @param {Session} session @param {Shelf} shelf @param {() => void} changed */
  constructor(session, shelf, changed) {
    this.#session = session;
    this.#shelf = shelf;
    this.#changed = changed;
  }

  /** How far the check is, while it is a long one. */
  get progress() {
    const { caughtUp, reading, view } = this.#session;
    const all = ((this.glance ?? view)?.table.seq ?? 0) + 1;
    const checked = Math.min(reading.checker.hashes.length, all);
    return !caughtUp && (this.glance || all - checked >= LONG) ? { checked, all } : null;
  }

  /** Null if there is no checkpoint to wait for. */
  recall() {
    if (!this.#shelf.has()) return null;
    this.#glanceAside();
    return this.#shelf.get().then((kept) => {
      const resumed = resume(kept);
      if (!resumed) return null;
      this.resumed = resumed.story;
      this.#resumedAt = resumed.story.checker.hashes.length;
      this.#saved.set(resumed.story, this.#resumedAt);
      resumed.story.forget(KEPT_LINES);
      return resumed;
    });
  }

  /** The fault may be the checkpoint's, so only the whole history can accuse the server. */
  discard() {
    const { hashes = [], problem } = this.resumed?.checker ?? {};
    const seq = hashes.length - 1;
    if (problem && seq >= this.#resumedAt) this.#doubt = { seq, hash: hashes[seq], problem };
    this.resumed = null;
    this.#shelf.clear();
  }

  /** @param {Story} story It has one more entry. */
  added(story) {
    const { length } = story.checker.hashes;
    if (length % LONG !== 0) return;
    const { caughtUp, reveal, story: shown } = this.#session;
    if (!reveal.view) this.#glanceAside();
    if (!reveal.view && !this.glance && length === 2 * LONG) this.#makeWay();
    // What is on screen counts lines from the first.
    if (!this.keepsAll && (story !== shown || !reveal.view)) story.forget(KEPT_LINES);
    const isDue = length - (this.#saved.get(story) ?? 0) >= BETWEEN_CHECKPOINTS;
    if (isDue && story === shown) this.#save(story);
    if (!caughtUp) this.#changed();
  }

  /** @param {Story} story It is the whole history. */
  caughtUp(story) {
    const { checker } = story;
    const doubt = this.#doubt;
    if (doubt && checker.hashes[doubt.seq] !== doubt.hash) checker.fail(doubt.problem);
    this.#beside?.close();
    this.#beside = this.#doubt = this.glance = this.resumed = null;
    const saved = this.#saved.get(story) ?? 0;
    const isNew = story !== this.#session.story || !this.#session.reveal.view;
    if (checker.hashes.length >= LONG && checker.hashes.length > saved && isNew) this.#save(story);
  }

  /** @param {Story} story */
  #save(story) {
    const sentFor = this.#session.sentFor(story);
    if (!sentFor) return;
    this.#saved.set(story, story.checker.hashes.length);
    this.#shelf.put(() => checkpointOf(story, sentFor));
  }

  /** On a fast network the history floods the page, and the board would wait seconds behind it. */
  #makeWay() {
    const { connection } = this.#session;
    connection.close();
    const timer = setTimeout(() => this.#readOn?.(), WAY_MS);
    this.#readOn = () => {
      clearTimeout(timer);
      this.#readOn = null;
      connection.probe();
    };
  }

  #glanceAside() {
    if (this.#beside) return;
    const { connection, code } = this.#session;
    /** @param {ServerMessage} message */
    const message = ({ hello, view }) => {
      const follow = { table: code, token: this.#session.seat.token, look: true, compact: true };
      if (hello && hello.server_key === (connection.hello ?? hello).server_key)
        this.#beside?.send({ follow });
      if (!view) return;
      this.glance = view;
      this.#changed();
      this.#readOn?.();
    };
    this.#beside = new Connection(connection.origin, { message, changed: () => {} });
  }
}
