// Moves, commands and chat that the table has not confirmed. They are stored, so they outlast a
// reload, and each is looked at again just before it goes.

import { Refused } from '../net/connection.js';
import { PASS_A_HOLD } from '../proof/witnesses.js';
import { paragraphs } from '../text/tidy.js';
import { sign, tryOnce } from './delivery.js';

/** @import { Kept, Unsent } from '../store.js' */
/** @import { Actor } from './delivery.js' */

/** After this long without an answer, the sender is told that it is still waiting. */
const OVERDUE_MS = 2000;
/** A command that has waited this long is dropped, if the game has moved on meanwhile. */
const STALE_MS = 60_000;

/** @param {Unsent} item */
const moveOf = ({ act }) => (act && 'move' in act.intent ? act.intent.move : null);
/** @param {Unsent} item */
const isSeatMove = (item) => moveOf(item)?.scope === 'seat';
/** @param {Unsent} item */
const passesHold = (item) =>
  !item.act || (moveOf(item)?.scope === 'table' && PASS_A_HOLD.includes(moveOf(item)?.verb ?? ''));
/** @param {Unsent} item */
const meaning = (item) => JSON.stringify([moveOf(item), item.act?.post?.text, item.say]);

export class Outbox {
  /** @type {string[]} What became of those that ended badly after their senders stopped waiting. */
  reports = [];
  /** @type {Map<string, {resolve: () => void, reject: (error: unknown) => void}>} */
  #senders = new Map();
  /** @type {Set<string>} The lanes that are busy. */
  #sending = new Set();
  #session;
  #kept;
  #changed;

  /**
   * @param {Actor} session
   * @param {Kept<Unsent[]>} kept
   * @param {() => void} changed
   */
  constructor(session, kept, changed) {
    this.#session = session;
    this.#kept = kept;
    this.#changed = changed;
    this.#sendAll();
  }

  get #items() {
    return this.#kept.get() ?? [];
  }

  set #items(items) {
    this.#kept.set(items.length > 0 ? items : null);
  }

  /** Those that are still to go, oldest first. */
  get unsent() {
    return this.#items.filter(({ withdrawn }) => !withdrawn);
  }

  /** Those that are taking long enough to be shown. */
  get overdue() {
    return this.unsent.filter(({ id }) => !this.#senders.has(id));
  }

  /**
   * A move replaces the seat's unsent one, and a repeat of anything unsent adds nothing.
   * @param {Unsent} item
   * @returns {Promise<void>} Ends when it has arrived or is overdue, and fails if it is refused.
   */
  async add(item) {
    const repeats = (/** @type {Unsent} */ other) =>
      meaning(other) === meaning(item) && other.act?.prompt === item.act?.prompt;
    if (this.unsent.some(repeats)) return;
    // One that is in the story lacks only its answer, and is too late to take back.
    const replaced = this.unsent.filter((it) => isSeatMove(it) && !this.#session.story.has(it.id));
    if (isSeatMove(item)) for (const { id } of replaced) this.withdraw(id);
    this.#items = [...this.#items, { ...item, after: this.#items.map(({ id }) => id) }];
    this.#sendAll();
    this.overtake();
    if (this.#session.connection.lost) return;
    await new Promise((resolve, reject) => {
      this.#senders.set(item.id, { resolve: () => resolve(null), reject });
      setTimeout(resolve, OVERDUE_MS);
    }).finally(() => {
      this.#senders.delete(item.id);
      this.#changed();
    });
  }

  /**
   * One that has been tried may have arrived, so it is kept until the record tells.
   * @param {string} id
   */
  withdraw(id) {
    this.#items = this.#items.flatMap((item) => {
      if (item.id !== id) return item;
      return item.tried ? { ...item, withdrawn: true } : [];
    });
  }

  /** An input that waits for a hold must not keep back chat, or the command that would end the hold. */
  overtake() {
    this.#drain(
      'past a hold',
      () => this.#session.view?.table.hold && this.#items.slice(1).find(passesHold),
    );
  }

  #sendAll() {
    this.#drain('in order', () => this.#items[0]);
  }

  /** @param {string} lane @param {() => Unsent | undefined} next */
  async #drain(lane, next) {
    if (this.#sending.has(lane)) return;
    this.#sending.add(lane);
    while (next()) {
      await this.#session.ready();
      const item = next();
      if (!item) break;
      try {
        if (await this.#send(item)) this.#arrived(item);
      } catch (error) {
        this.#failed(item, error);
      }
      this.#changed();
    }
    this.#sending.delete(lane);
  }

  /** @param {Unsent} item @returns {Promise<boolean>} Whether the table has it. */
  async #send(item) {
    const { id, act, say } = item;
    if (this.#session.story.has(id)) return true;
    if (item.withdrawn) {
      this.#remove(id);
      return false;
    }
    this.#checkStillMeant(item);
    const message = act ? { act: await sign(this.#session, act) } : { say: { id, ...say } };
    // Signing takes a moment, in which it may have been withdrawn.
    if (!this.unsent.some((other) => other.id === id)) return false;
    this.#items = this.#items.map((other) => (other.id === id ? { ...other, tried: true } : other));
    return tryOnce(this.#session, id, message);
  }

  /** @param {Unsent} item */
  #checkStillMeant(item) {
    const { view, story } = this.#session;
    const you = view?.you;
    if (you?.member !== item.member) throw new Error('You no longer have that place.');
    if (isSeatMove(item)) {
      const newer = [...story.inputs].some(
        ([id, { by, count, scope }]) =>
          by === item.member &&
          scope === 'seat' &&
          count >= item.count &&
          !item.after?.includes(id),
      );
      if (newer) throw new Error('You have moved since, on another page or device.');
    } else if (item.act && item.act.prompt !== you.prompt && Date.now() - item.at > STALE_MS) {
      throw new Error('The game has moved on since.');
    }
  }

  /** @param {Unsent} item */
  #arrived(item) {
    if (this.#items.some(({ id, withdrawn }) => id === item.id && withdrawn)) {
      this.reports.push(`“${item.what}” had reached the table before you took it back.`);
    }
    this.#remove(item.id);
    const { post } = this.#session;
    if (paragraphs(post.get()) === item.act?.post?.text) post.set('');
    this.#senders.get(item.id)?.resolve();
  }

  /** @param {Unsent} item @param {unknown} error */
  #failed({ id, what }, error) {
    const wanted = this.unsent.some((item) => item.id === id);
    this.#remove(id);
    const late = error instanceof Refused && error.kind === 'late';
    const reason = late
      ? 'The game moved on before it arrived.'
      : /** @type {Error} */ (error).message;
    const report = `“${what}” did not count. ${reason}`;
    const sender = this.#senders.get(id);
    if (sender) sender.reject(late ? new Error(report) : error);
    else if (wanted) this.reports.push(report);
  }

  /** @param {string} id */
  #remove(id) {
    this.#items = this.#items.filter((item) => item.id !== id);
  }
}
