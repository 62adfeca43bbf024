// Follows one table: keeps its story, view and chat up to date across lost connections.

import { Link } from '../net/link.js';
import { receiptFor, seatAt } from '../store.js';
import { Book } from './book.js';
import { freshCredentials } from './credentials.js';
import { Reveal } from './reveal.js';
import { checkHistory, checkJoin, checkPost, takeReceipt } from './trust.js';

/** @import { Seat } from '../store.js' */
/** @import { About, ChatMessage, Receipt, Refusal, ServerMessage, View } from '../types.js' */

const RETRY_MS = 3000;

export class Session {
  /** @type {About | null} */
  about = null;
  book = new Book();
  /** @type {View | null} The latest, which may be ahead of the one on screen. */
  view = null;
  /** @type {Map<number, ChatMessage>} */
  chat = new Map();
  caughtUp = false;
  /** @type {Refusal | null} Why the table cannot be followed. */
  refusal = null;
  /** The table does not know the credentials that this browser came with. */
  unseated = false;
  /** @type {Book | null} The history as it is being sent again, with more of it opened. */
  #rereading = null;
  /** @type {Receipt | null} The receipt that was kept when the subscription was asked for. */
  #kept = null;
  /** What the book was sent for. When this changes, there may be more to see. */
  #entitlement = '';
  /** Subscriptions asked for and not yet answered. Meanwhile, messages belong to an older one. */
  #unanswered = 0;
  /** @type {(() => void)[]} */
  #waiting = [];
  #changed;

  /** @param {string} code @param {Seat | null} seat @param {() => void} changed */
  constructor(code, seat, changed) {
    this.code = code;
    /** @type {Seat} */
    this.seat = seat ?? { ...freshCredentials(), since: Date.now() };
    this.#changed = changed;
    this.link = new Link({
      message: (message) => this.#receive(message),
      changed: () => {
        this.caughtUp = false;
        changed();
      },
    });
    this.reveal = new Reveal(
      () => this.link.now(),
      () => this.#revealed(),
    );
    // Another tab may have taken a seat here, or changed its credentials.
    addEventListener('storage', ({ key }) => {
      const stored = key?.endsWith(`seat.${code}`) ? seatAt(code).get() : null;
      if (stored?.known && stored.token !== this.seat.token && !this.view?.you) this.use(stored);
    });
  }

  /** @param {Partial<Seat>} notes */
  remember(notes) {
    this.seat = { ...this.seat, ...notes };
    seatAt(this.code).set(this.seat);
  }

  /**
   * Goes on under other credentials.
   * @param {Seat} seat
   */
  use(seat) {
    this.seat = seat;
    this.#subscribe(true);
  }

  /** Resolves once the page knows how the table stands. */
  async ready() {
    if (!this.caughtUp) await new Promise((resolve) => this.#waiting.push(() => resolve(null)));
  }

  /** @param {boolean} fromStart */
  #subscribe(fromStart) {
    if (fromStart || this.#rereading) this.#rereading = new Book();
    this.caughtUp = false;
    this.#unanswered++;
    this.#kept = receiptFor(this.code).get();
    const from = (this.#rereading ?? this.book).checker.hashes.length;
    // All of the chat, because an old message may have been erased meanwhile.
    this.link.send({
      subscribe: { table: this.code, from, token: this.seat.token, chat_after: 0 },
    });
  }

  /** @param {ServerMessage} message */
  #receive({ hello, subscribed, refused, ...news }) {
    if (hello) {
      this.#unanswered = 0;
      this.#subscribe(Boolean(this.book.checker.problem) || this.refusal !== null);
    } else if (subscribed) {
      this.about = subscribed.about;
      this.refusal = null;
      this.#unanswered--;
    } else if (refused?.id === null) {
      this.#refused(refused.refusal);
    } else if (this.#unanswered === 0) {
      this.#follow(news);
    }
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    this.refusal = refusal;
    this.caughtUp = false;
    this.#unanswered = Math.max(0, this.#unanswered - 1);
    if (refusal.kind !== 'not_found')
      setTimeout(() => this.caughtUp || this.#subscribe(true), RETRY_MS);
    this.#changed();
  }

  /** @param {ServerMessage} message */
  #follow({ entry, receipt, chat, view, caught_up }) {
    const book = this.#rereading ?? this.book;
    if (entry) book.add(entry);
    if (receipt) takeReceipt(book, this.code, receipt).then(this.#changed);
    if (chat) {
      checkPost(book, chat);
      this.chat.set(chat.cursor, chat);
      if (this.caughtUp) this.#changed();
    }
    if (view) this.view = view;
    if (caught_up) this.#catchUp(book);
    if ((view && this.caughtUp) || caught_up) this.#show(Boolean(caught_up));
  }

  /** @param {Book} book */
  #catchUp(book) {
    const serverKey = this.link.hello?.server_key ?? '';
    checkHistory(book, { table: this.code, serverKey, kept: this.#kept });
    if (book !== this.book) {
      const { hashes, problem } = this.book.checker;
      if (problem) book.checker.fail(problem);
      if (hashes.some((hash, seq) => hash !== book.checker.hashes[seq])) {
        book.checker.fail('The history has changed since this page first read it.');
      }
      this.#entitlement = '';
    }
    this.book = book;
    this.#rereading = null;
    this.caughtUp = true;
  }

  /** @param {boolean} atOnce */
  #show(atOnce) {
    if (!this.view) return;
    checkJoin(this.book, this.seat.join);
    this.#entitlement ||= entitlement(this.view);
    this.#noteStanding(this.view);
    this.reveal.add(this.view, this.book.lines);
    if (atOnce || document.hidden) this.reveal.skip();

    if (this.caughtUp) for (const resume of this.#waiting.splice(0)) resume();
  }

  /** @param {View} view */
  #noteStanding({ you, table }) {
    const { known, next, result } = this.seat;
    if (you) {
      this.unseated = false;
      if (!known || (table.result && !result) || !seatAt(this.code).get()) {
        this.remember({ known: true, title: this.about?.title, result: table.result ?? undefined });
      }
    } else if (next) {
      this.remember({ ...next, next: undefined });
      this.#subscribe(true);
    } else if (known) {
      this.unseated = true;
      const stored = seatAt(this.code).get();
      const other = stored && stored.token !== this.seat.token;
      this.use(other ? stored : { ...freshCredentials(), since: Date.now() });
    }
  }

  #revealed() {
    const settled = this.caughtUp && !this.reveal.busy;
    if (settled && this.view && entitlement(this.view) !== this.#entitlement) this.#subscribe(true);
    this.#changed();
  }
}

/** @param {View} view */
function entitlement({ table, you }) {
  const me = table.members.find(({ id }) => id === you?.member);
  return JSON.stringify([table.phase === 'finished', me?.id, me?.host, me?.standing === 'bench']);
}
