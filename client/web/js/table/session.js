// Follows one table: keeps its story, view and chat up to date across lost connections.

import { Connection } from '../net/connection.js';
import { Room } from '../room/room.js';
import { typedAt, receiptFor, seatAt, unsentAt } from '../store.js';
import { freshCredentials } from './credentials.js';
import { quietFor, withoutHold } from './hold.js';
import { entitlement, LongHistory } from './long-history.js';
import { Outbox } from './outbox.js';
import { Reveal } from './reveal.js';
import { Story } from './story.js';
import { checkHistory, checkJoin, checkPost, checkWitness, takeReceipt } from './trust.js';
import { Witness } from './witness.js';

/** @import { Shelf } from '../shelf.js' */
/** @import { Seat } from '../store.js' */
/** @import { About, ChatMessage, Receipt, Refusal, ServerMessage, View } from '../types.js' */
/** @import { Vault } from '../vault.js' */

const RETRY_MS = 3000;
/** Refusals that asking again cannot cure. */
const FINAL = ['not_found', 'outdated'];

export class Session {
  /** @type {About | null} */
  about = null;
  story = new Story();
  /** @type {View | null} The latest, which may be ahead of the one on screen. */
  view = null;
  /** @type {Map<number, ChatMessage>} */
  chat = new Map();
  /** @type {Room | null} The one that the table belongs to. */
  room = null;
  caughtUp = false;
  /** @type {Refusal | null} Why the table cannot be followed. */
  refusal = null;
  /** The table does not know the credentials that this browser came with. */
  unseated = false;
  /** Somebody is looking, so rolls are shown one by one. */
  watched = true;
  /** @type {Promise<unknown> | null} Lasts while a hold that may be over at once is kept out of `view`. */
  quickHold = null;
  #endQuickHold = () => {};
  /** @type {Story | null} The history as it is being sent again, with more of it opened. */
  #rereading = null;
  /** @type {Receipt | null} The receipt that was kept when the subscription was asked for. */
  #kept = null;
  /** What the story was sent for. When this changes, there may be more to see. */
  #entitlement = '';
  /** Subscriptions asked for and not yet answered. Meanwhile, messages belong to an older one. */
  #unanswered = 0;
  /** A token that the table no longer knows. */
  #void = '';
  /** @type {(() => void)[]} */
  #waiting = [];
  /** The subscription waits for a checkpoint to be read. */
  #recalling = false;
  /** @type {Promise<unknown>} Ends once the latest receipt has been checked. */
  #receipted = Promise.resolve();
  #changed;

  /**
   * @param {{origin: string, code: string, seat: Seat | null, vault?: Vault, shelf?: Shelf,
   *   storageName?: string}} where Without a vault, it cannot witness. Without a shelf, it reads and
   *   holds a long table whole.
   * @param {() => void} changed
   */
  constructor({ origin, code, seat, vault, shelf, storageName = code }, changed) {
    this.code = code;
    /** @type {Seat} */
    this.seat = seat ?? { ...freshCredentials(), since: Date.now() };
    this.#changed = changed;
    this.connection = new Connection(origin, {
      message: (message) => this.#receive(message),
      changed: () => {
        this.caughtUp = false;
        changed();
      },
    });
    this.reveal = new Reveal(
      () => this.connection.now(),
      () => this.#revealed(),
    );
    /** The written post that is being typed. */
    this.post = typedAt(storageName, 'post');
    this.storageName = storageName;
    /** @type {Outbox} */
    this.outbox = new Outbox(this, unsentAt(storageName), changed);
    /** @type {Witness | undefined} */
    this.witness = vault && new Witness(this, vault, changed);
    /** @type {LongHistory | undefined} */
    this.long = shelf && new LongHistory(this, shelf, changed);
    this.#recall();
  }

  /** The story that entries are being added to. */
  get reading() {
    return this.#rereading ?? this.story;
  }

  /** The entitlement that a story's entries came under, if that is known yet. @param {Story} story */
  sentFor(story) {
    const view = this.long?.glance ?? this.view;
    return (story === this.story && this.#entitlement) || (view ? entitlement(view) : '');
  }

  /** Reads a long table again, and this time forgets none of its story. */
  readWhole() {
    if (this.long) this.long.keepsAll = true;
    this.#subscribe(true);
  }

  async #recall() {
    const recalled = this.long?.recall();
    if (!recalled) return;
    this.#recalling = true;
    const resumed = await recalled;
    if (resumed) ({ story: this.story, entitlement: this.#entitlement } = resumed);
    this.#recalling = false;
    if (this.connection.hello) this.#subscribe(false);
  }

  /** Another tab may have taken a seat here, or changed its credentials. */
  rereadSeat() {
    const stored = seatAt(this.storageName).get();
    const changed =
      stored?.known && stored.token !== this.seat.token && stored.token !== this.#void;
    if (changed && !this.view?.you) this.use(stored);
  }

  /**
   * Adds to what is stored about the seat, which another tab may have added to as well.
   * @param {Partial<Seat>} notes
   */
  remember(notes) {
    const stored = seatAt(this.storageName).get();
    this.seat = { ...(stored?.token === this.seat.token ? stored : this.seat), ...notes };
    seatAt(this.storageName).set(this.seat);
  }

  /**
   * Goes on under other credentials.
   * @param {Seat} seat
   */
  use(seat) {
    this.seat = seat;
    this.#subscribe(true);
  }

  /**
   * Goes on under credentials that are about to sit down.
   * @param {Seat} seat
   */
  start(seat) {
    if (seat.token !== this.seat.token) this.use(seat);
    this.#void = '';
    seatAt(this.storageName).set(this.seat);
  }

  /** Resolves once the page knows how the table stands. */
  async ready() {
    if (!this.caughtUp) await new Promise((resolve) => this.#waiting.push(() => resolve(null)));
  }

  /** @param {boolean} fromStart */
  #subscribe(fromStart) {
    if (fromStart || this.#rereading) this.#rereading = new Story();
    if (this.#recalling) return;
    if (this.#rereading && this.long?.resumed) {
      this.long.discard();
      // A post that was found false must not outlive the story that said so.
      this.chat.clear();
      [this.story, this.#rereading, this.#entitlement] = [this.#rereading, null, ''];
    }
    this.caughtUp = false;
    this.#unanswered++;
    this.#kept = receiptFor(this.code).get();
    const from = this.reading.checker.hashes.length;
    // All of the chat, because an old message may have been erased meanwhile.
    this.connection.send({
      follow: { table: this.code, from, token: this.seat.token, chat_after: 0, compact: true },
    });
  }

  /** @param {ServerMessage} message */
  #receive({ hello, subscribed, refused, ...news }) {
    if (hello) {
      this.#unanswered = 0;
      this.#subscribe(Boolean(this.story.checker.problem) || this.refusal !== null);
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
    // The server lacks entries that the checkpoint has. Its whole history will show how.
    if (this.long?.resumed && refusal.kind === 'illegal') {
      this.#unanswered--;
      return this.#subscribe(true);
    }
    this.refusal = refusal;
    this.caughtUp = false;
    this.#unanswered = Math.max(0, this.#unanswered - 1);
    if (!FINAL.includes(refusal.kind))
      setTimeout(() => this.caughtUp || this.#subscribe(true), RETRY_MS);
    this.#changed();
  }

  /** @param {ServerMessage} message */
  #follow({ entry, receipt, chat, view, caught_up }) {
    const story = this.reading;
    if (entry) {
      story.add(entry);
      if (story === this.long?.resumed && story.checker.problem) return this.#subscribe(true);
      this.long?.added(story);
    }
    if (receipt) this.#receipted = takeReceipt(story, this.code, receipt).then(this.#changed);
    if (chat) {
      checkPost(story, chat);
      this.chat.set(chat.cursor, chat);
      if (this.caughtUp) this.#changed();
    }
    if (view) this.#take(view);
    if (receipt) this.witness?.attend(receipt);
    if (caught_up && story === this.long?.resumed) this.#confirm(story);
    else if (caught_up) this.#catchUp(story);
  }

  /** A story from a checkpoint is shown only once the server's receipt agrees with it. @param {Story} story */
  async #confirm(story) {
    const { hello } = this.connection;
    await this.#receipted;
    const isCurrent =
      this.#unanswered === 0 && !this.connection.lost && hello === this.connection.hello;
    if (story !== this.long?.resumed || !isCurrent) return;
    this.#checkHistory(story);
    const isAnothers = this.view && entitlement(this.view) !== this.#entitlement;
    if (story.checker.problem || isAnothers) this.#subscribe(true);
    else this.#catchUp(story);
  }

  /** @param {Story} story */
  #checkHistory(story) {
    const serverKey = this.connection.hello?.server_key ?? '';
    checkHistory(story, { table: this.code, serverKey, kept: this.#kept });
  }

  /** @param {View} view */
  #take(view) {
    const apply = (/** @type {View} */ shown) => {
      this.#endQuickHold();
      this.view = shown;
      if (this.caughtUp) this.#show(false);
    };
    const wait = quietFor(view.table, this.connection.now());
    if (wait === 0) return apply(view);
    const onlyHolds = this.caughtUp && view.table.hold?.seq === (this.view?.table.seq ?? NaN) + 1;
    if (onlyHolds) this.#endQuickHold();
    else apply(withoutHold(view));
    const timer = setTimeout(() => apply(view), wait);
    this.quickHold = new Promise((over) => {
      this.#endQuickHold = () => (clearTimeout(timer), over(null));
    });
  }

  /** @param {Story} story */
  #catchUp(story) {
    this.#checkHistory(story);
    if (story !== this.story) {
      const { hashes, problem } = this.story.checker;
      if (problem) story.checker.fail(problem);
      if (hashes.some((hash, seq) => hash !== story.checker.hashes[seq])) {
        story.checker.fail('The history has changed since this page first read it.');
      }
      this.#entitlement = '';
    }
    this.long?.caughtUp(story);
    this.story = story;
    this.#rereading = null;
    this.caughtUp = true;
    this.#show(true);
    this.witness?.attend();
  }

  /** @param {boolean} atOnce */
  #show(atOnce) {
    if (!this.view) return;
    checkJoin(this.story, this.seat.join);
    checkWitness(this.story, this.seat.witness);
    if (this.view.table.hold) this.outbox.overtake();
    this.#entitlement ||= entitlement(this.view);
    this.#notePlace(this.view);
    if (this.caughtUp) this.#noteRoom(this.view);
    this.reveal.add(this.view, this.story.lines);
    if (atOnce || !this.watched) this.reveal.skip();

    if (this.caughtUp) for (const resume of this.#waiting.splice(0)) resume();
  }

  /** @param {View} view */
  #notePlace({ you, table }) {
    const { known, next, result } = this.seat;
    if (you) {
      this.unseated = false;
      if (!known || (table.result && !result) || !seatAt(this.storageName).get()) {
        this.remember({ known: true, title: this.about?.title, result: table.result ?? undefined });
      }
    } else if (next) {
      this.remember({ token: next.token, secret: next.secret, next: undefined });
      this.#subscribe(true);
    } else if (known) {
      this.unseated = true;
      this.#void = this.seat.token;
      const stored = seatAt(this.storageName).get();
      const other = stored && (stored.token !== this.seat.token || stored.next);
      this.use(other ? stored : { ...freshCredentials(), since: Date.now() });
    }
  }

  /** A member may have opened the table, or sat down, from another device. @param {View} view */
  #noteRoom({ you, table }) {
    if (this.room || !table.room) return;
    const room = (this.room = new Room(this.connection, table.room));
    const opener = this.story.checker.charter?.host.token_hash;
    const own = room.asOpener(opener) ?? room.seatAt(this.code);
    if (!you && own && own.token !== this.#void) this.use(own);
    room.adopt(you && this.seat.secret).then(this.#changed);
  }

  #revealed() {
    const settled = this.caughtUp && !this.reveal.busy;
    if (settled && this.view && entitlement(this.view) !== this.#entitlement) this.#subscribe(true);
    this.#changed();
  }
}
