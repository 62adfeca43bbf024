// This browser as one of a table's witnesses.

import { Disconnected, Refused } from '../net/connection.js';
import { randomHex } from '../proof/bytes.js';
import { hasKeys, verify } from '../proof/keys.js';
import { decide, Shares } from '../proof/shares.js';
import { receiptDigest } from '../proof/signing.js';

/** @import { Decision, Fork } from '../proof/shares.js' */
/** @import { Receipt } from '../types.js' */
/** @import { Vault, Witnessing } from '../vault.js' */
/** @import { Session } from './session.js' */

const RETRY_MS = 2000;
const NO_KEYS =
  'A witness signs its shares, which this page cannot do. That takes HTTPS and an up-to-date browser.';
const NO_STORAGE =
  'A witness must remember what it has answered, and this browser will not store that.';

export class Witness {
  /** The viewer has ticked that they will witness. */
  wanted = false;
  /** Why this browser cannot become a witness. */
  obstacle = hasKeys ? '' : NO_KEYS;
  /** Why the last hold went unanswered. */
  trouble = '';
  /** @type {Fork | null} */
  fork = null;
  /** @type {string | null | undefined} Null if this browser has no seed here, and undefined until that is known. */
  key;
  /** @type {Shares | null} */
  #shares = null;
  /** @type {Receipt | null} The latest, until it has been acted on. */
  #receipt = null;
  #busy = false;
  /** How many witnesses had joined when the vault was last looked into. */
  #looked = -1;
  #session;
  #vault;
  #changed;

  /** @param {Session} session @param {Vault} vault @param {() => void} changed */
  constructor(session, vault, changed) {
    this.#session = session;
    this.#vault = vault;
    this.#changed = changed;
  }

  /** The table counts on this browser. */
  get serves() {
    return this.#session.story.checker.witnesses.remaining.some(({ key }) => key === this.key);
  }

  /** Stores a seed, unless there is one, and gives what the table must know of it. */
  async enlist() {
    if (this.obstacle) throw new Error(this.obstacle);
    await this.#load((kept) => kept ?? { seed: randomHex(32) });
    if (!this.#shares || !this.key) throw new Error(NO_STORAGE);
    return { witness_key: this.key, promise: this.#shares.promise(0) };
  }

  /**
   * Answers the hold that a receipt covers, if there is one for this browser.
   * @param {Receipt} [receipt] Without it, the last one that had to wait.
   */
  async attend(receipt) {
    this.#receipt = receipt ?? this.#receipt;
    if (this.#busy || !hasKeys) return;
    this.#busy = true;
    while (this.#receipt && this.#session.caughtUp) {
      const latest = this.#receipt;
      this.#receipt = null;
      await this.#consider(latest).catch((error) => this.#failed(error, latest));
    }
    this.#busy = false;
  }

  /** @param {(kept: Witnessing | undefined) => Witnessing | undefined} change */
  async #load(change) {
    const kept = await this.#vault(change).catch(() => void (this.obstacle = NO_STORAGE));
    const [table] = this.#session.story.checker.hashes;
    this.#shares = kept ? new Shares(kept.seed, table) : null;
    this.key = (await this.#shares?.key()) ?? null;
    this.fork = kept?.fork ?? null;
    this.#changed();
  }

  /** @param {Receipt} receipt */
  async #consider(receipt) {
    const { story, code, connection } = this.#session;
    const { checker } = story;
    if (!checker.witnesses.wanted) return;
    // Another tab may have enlisted meanwhile.
    if (!this.key && this.#looked !== checker.witnesses.all.length) {
      this.#looked = checker.witnesses.all.length;
      await this.#load((kept) => kept);
    }
    const [key, shares] = [this.key, this.#shares];
    if (!key || !shares || receipt.table !== code || receipt.key !== checker.charter?.server_key)
      return;
    if (!(await verify(receipt.key, receiptDigest(receipt), receipt.signature))) return;
    await checker.signatures.settled;

    /** @type {Decision} */
    let decision = {};
    const kept = await this.#vault((before) => {
      if (!before || before.fork) return before;
      decision = decide(checker, key, receipt, before.answered);
      if (decision.fork) return { ...before, fork: decision.fork };
      const { answer = before.answered } = decision;
      return answer === before.answered ? before : { ...before, answered: answer };
    });
    if (!kept) this.key = null;
    [this.fork, this.trouble] = [kept?.fork ?? null, decision.refusal ?? ''];
    this.#changed();

    const member = checker.witnesses.all.findLast((one) => one.key === key)?.member;
    if (!decision.answer || member === undefined) return;
    const [id, share] = [randomHex(16), await shares.answer(member, decision.answer)];
    await connection.request({ share: { id, share } }, id, ({ done }) => done?.id === id);
  }

  /** A new connection brings a new receipt. @param {unknown} error @param {Receipt} receipt */
  #failed(error, receipt) {
    if (error instanceof Disconnected) return;
    this.trouble = error instanceof Refused ? error.message : NO_STORAGE;
    this.#changed();
    setTimeout(
      () => this.attend(this.#receipt ?? this.#session.story.checker.receipt ?? receipt),
      RETRY_MS,
    );
  }
}
