// Checks a record, entry by entry, from its hashed bytes. It follows docs/record.md.

import { fromBase64, fromHex } from './bytes.js';
import { decode } from './codec.js';
import { Dice, expect } from './dice.js';
import { ACTION, ENTRY, EVENT, PREAMBLE } from './format.js';
import { hash } from './hash.js';
import { hasKeys, verify } from './keys.js';
import { moveSeal, receiptDigest } from './signing.js';

/** @import { Opening, Receipt, WireRecord } from '../types.js' */
/** @import { CheckedRoll } from './dice.js' */
/** @import { Entry, Variant } from './format.js' */

export class Checker {
  /** @type {string[]} Each entry's hash. */
  hashes = [];
  /** @type {Variant | null} */
  charter = null;
  /** @type {CheckedRoll[]} */
  rolls = [];
  dice = new Dice();
  /** @type {string | null} The first mismatch, as a sentence. */
  problem = null;
  /** The record is of a later format, so nothing was checked. */
  unsupported = false;
  /** @type {Receipt | null} The latest that held. Without WebCrypto, its signature is unchecked. */
  receipt = null;
  /** @type {unknown} */
  outcome = null;
  closedSeals = 0;
  /** @type {Map<number, string>} The hash of each entry's written post. */
  posts = new Map();
  #at = 0;
  /** @type {Map<number, string>} */
  #names = new Map();
  /** @type {number[]} The member in each seat. */
  #seats = [];

  /** Nothing is missing, and nothing is wrong. */
  get complete() {
    const covered = this.receipt?.seq === this.hashes.length - 1;
    const whole = this.outcome !== null && this.outcome !== 'restored' && this.closedSeals === 0;
    return !this.problem && whole && covered && this.dice.seed !== null;
  }

  /** @param {string} sentence */
  fail(sentence) {
    this.problem ??= sentence;
  }

  /**
   * Checks the next entry.
   * @param {WireRecord} record
   * @returns {Entry | null} What the bytes say, if they can be read. Opened events stand in place of
   *   their seals, and each `rolled` has its `roll`.
   */
  add(record) {
    const seq = this.hashes.length;
    /** @type {Entry | null} */
    let entry = null;
    try {
      const raw = fromBase64(record.raw);
      if (seq === 0) this.unsupported = isLaterFormat(raw);
      if (!this.unsupported) {
        entry = /** @type {Entry} */ (decode(ENTRY, raw));
        this.#read(entry, record);
        if (!this.problem) this.#check(entry, record, raw);
      }
    } catch (error) {
      this.fail(`Entry ${seq} is wrong: ${error instanceof Error ? error.message : error}.`);
      for (const { roll } of entry?.events ?? []) if (roll) roll.status = 'failed';
    }
    this.hashes.push(record.hash);
    return entry;
  }

  /**
   * Checks a receipt against the entries so far.
   * @param {Receipt} receipt
   * @param {string} [whose]
   */
  async addReceipt(receipt, whose = "The server's") {
    if (this.unsupported) return;
    const fail = (/** @type {string} */ why) =>
      this.fail(`${whose} receipt for entry ${receipt.seq} ${why}.`);
    if (receipt.table !== this.charter?.table || receipt.key !== this.charter?.server_key) {
      fail('names another table or key');
    } else if (!Number.isInteger(receipt.seq) || receipt.hash !== this.hashes[receipt.seq]) {
      fail('does not match this history');
    } else if (hasKeys && !(await verify(receipt.key, receiptDigest(receipt), receipt.signature))) {
      fail('has a bad signature');
    } else if (!this.problem && receipt.seq >= (this.receipt?.seq ?? 0)) {
      this.receipt = receipt;
    }
  }

  /** @param {Entry} entry @param {WireRecord} record */
  #read(entry, { openings }) {
    if (entry.input.type === 'open') this.charter ??= entry.input;
    this.closedSeals += entry.events.filter(({ type }) => type === 'sealed').length;
    this.closedSeals += (entry.input.body?.sealed ? 1 : 0) - openings.length;
    openings.forEach((opening, i) => {
      expect(i === 0 || opening.place > openings[i - 1].place, 'its openings are out of order');
      open(entry, opening, this.hashes[0]);
    });
    const action = entry.input.body?.open?.action;
    const post = action && decode(ACTION, action).post;
    if (post) this.posts.set(entry.seq, post);
    for (const event of entry.events) this.#noteNames(event);
    for (const event of entry.events.filter(({ type }) => type === 'rolled')) {
      const { low, high, value, lane, seat, why } = event;
      const who = this.#names.get(this.#seats[seat]) ?? null;
      event.roll = { low, high, value, lane, seat, why, who, seq: entry.seq, status: 'unchecked' };
      this.rolls.push(event.roll);
    }
  }

  /** @param {Variant} event */
  #noteNames(event) {
    if (['joined', 'bot_seated', 'benched'].includes(event.type)) {
      this.#names.set(event.member, event.name);
    }
    if (event.type === 'started') this.#seats = [...event.seats];
    if (event.type === 'substituted') this.#seats[event.seat] = event.incoming;
  }

  /** @param {Entry} entry @param {WireRecord} record @param {Uint8Array} raw */
  #check({ seq, at, input, events }, record, raw) {
    const first = this.hashes.length === 0;
    expect(seq === this.hashes.length && record.seq === seq, 'it is out of sequence');
    expect(at >= this.#at, 'its time runs backwards');
    expect(this.outcome === null, 'it follows the end of the game');
    expect((input.type === 'open') === first, 'only the first entry opens the table');
    const opening = events.findLastIndex(({ type }) => type === 'opened');
    expect(opening === (first ? 0 : -1), 'only the first event commits to a seed');
    const [ended, seed] = ['ended', 'seed_revealed'].map((name) =>
      events.findIndex(({ type }) => type === name),
    );
    expect(seed < 0 || (ended >= 0 && seed === events.length - 1), 'it reveals the seed too soon');
    // Before the hash, so that a changed roll is named as such.
    this.dice.check(events);
    const previous = this.hashes.at(-1) ?? '00'.repeat(32);
    expect(record.hash === hash('entry', previous, raw), 'its hash does not follow from the chain');
    this.#at = at;
    this.outcome = events[ended]?.outcome ?? null;
  }
}

/** @param {Uint8Array} raw */
function isLaterFormat(raw) {
  const { versions } = PREAMBLE.read({ bytes: raw, at: 0 });
  return Object.values(versions).some((version) => version !== 1);
}

/**
 * Checks an opening against its seal, and puts a secret event in its seal's place.
 * @param {Entry} entry
 * @param {Opening} opening
 * @param {string} table
 */
function open({ seq, input, events }, { place, salt, bytes }, table) {
  const secret = fromHex(bytes);
  const seal = place === 0 ? input.body?.sealed : events[place - 1]?.seal;
  expect(seal && salt.length === 32, 'an opening has no seal');
  const due =
    place === 0
      ? moveSeal({ table, by: input.by, count: input.count }, salt, secret)
      : hash('seal', table, seq, place, salt, secret);
  expect(seal === due, 'an opening does not match its seal');
  const content = decode(place === 0 ? ACTION : EVENT, secret);
  if (place === 0) return;
  expect(['game', 'rolled'].includes(content.type), 'a seal holds what may not be secret');
  events[place - 1] = { ...content, secret: true };
}
