// Checks a record, entry by entry, from its hashed bytes. It follows docs/record.md.

import { fromBase64, fromHex } from './bytes.js';
import { decode, Newer } from './codec.js';
import { Dice, expect } from './dice.js';
import { ACTION, ENTRY, EVENT, PREAMBLE } from './format.js';
import { hash } from './hash.js';
import { hasKeys, verify } from './keys.js';
import { Senders } from './senders.js';
import { Signatures } from './signatures.js';
import { moveSeal, receiptDigest } from './signing.js';
import { isWitnessed, Witnesses } from './witnesses.js';

/** @import { Opening, Receipt, WireRecord } from '../types.js' */
/** @import { CheckedRoll } from './dice.js' */
/** @import { Entry, Variant } from './format.js' */

const TERMS = new Map([
  ['table.rules', /^2$/],
  ['table.room', /^[0-9A-HJKMNP-TV-Z]{10}$/],
  ['table.guests', /^true$/],
]);

/** It and its parts keep their state in plain fields, so that a checkpoint can clone it. */
export class Checker {
  /** @type {string[]} Each entry's hash. */
  hashes = [];
  /** @type {Variant | null} */
  charter = null;
  /** @type {CheckedRoll[]} */
  rolls = [];
  /** Counts the checked rolls that have been dropped from `rolls`. */
  forgotten = { rolls: 0, secret: 0, witnessed: 0 };
  dice = new Dice();
  signatures = new Signatures(({ seq, otherwise }) => {
    this.fail(`Entry ${seq} is wrong: ${otherwise}.`);
    for (const roll of this.rolls)
      if (roll.seq >= seq && roll.status !== 'failed') roll.status = 'unchecked';
  });
  witnesses = new Witnesses((signed) => this.signatures.add(signed));
  /** @type {string | null} The first mismatch, as a sentence. */
  problem = null;
  /** The record has a format, a scheme or a variant that is newer than this code. Checking stops there. */
  unsupported = false;
  /** @type {Receipt | null} The latest that held. Without WebCrypto, its signature is unchecked. */
  receipt = null;
  /** @type {unknown} */
  outcome = null;
  closedSeals = 0;
  /** @type {Map<number, string>} The hash of each entry's written post. */
  posts = new Map();
  senders = new Senders((signed) => this.signatures.add(signed));
  /** @type {Map<number, string>} */
  names = new Map();
  /** @type {number[]} The member in each seat. */
  seats = [];

  /** Nothing is missing, and nothing is wrong. */
  get complete() {
    const covered = this.receipt?.seq === this.hashes.length - 1;
    const whole = this.outcome !== null && this.outcome !== 'restored' && this.closedSeals === 0;
    return !this.problem && !this.unsupported && whole && covered && this.dice.seed !== null;
  }

  /** @param {string} sentence */
  fail(sentence) {
    this.problem ??= sentence;
  }

  /**
   * Checks the next entry.
   * @param {WireRecord} record
   * @returns {Entry | null} What the bytes say, if they can be read. Opened events stand in place of
   *   their seals, each `rolled` has its `roll`, and an `act` has its `action` unless that is sealed.
   */
  add(record) {
    const seq = this.hashes.length;
    /** @type {Entry | null} */
    let entry = null;
    try {
      const raw = fromBase64(record.raw);
      if (seq === 0) this.unsupported = isLaterFormat(raw);
      if (!this.unsupported) entry = this.#readIfKnown(record, raw);
      if (entry && !this.problem) this.#check(entry, record, raw);
    } catch (error) {
      this.fail(`Entry ${seq} is wrong: ${error instanceof Error ? error.message : error}.`);
      // A wrong die has marked itself. The others here are not vouched for.
      for (const { roll } of entry?.events ?? []) {
        if (roll && roll.status !== 'failed') roll.status = 'unchecked';
      }
    }
    this.hashes.push(record.hash);
    return entry;
  }

  /**
   * Checks a receipt against the entries so far, once their own signatures have been checked.
   * @param {Receipt} receipt
   * @param {string} [whose]
   */
  async addReceipt(receipt, whose = "The server's") {
    await this.signatures.settled;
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

  /** Drops the rolls before an entry, but for those that are not yet checked. @param {number} seq */
  forgetBefore(seq) {
    this.rolls = this.rolls.filter((roll) => {
      if (roll.seq >= seq || roll.status !== 'checked') return true;
      this.forgotten.rolls++;
      if (roll.lane === 'secret') this.forgotten.secret++;
      if (isWitnessed(roll.hold)) this.forgotten.witnessed++;
      return false;
    });
  }

  /** @param {WireRecord} record @param {Uint8Array} raw */
  #readIfKnown(record, raw) {
    try {
      const entry = /** @type {Entry} */ (decode(ENTRY, raw));
      this.#read(entry, record);
      return entry;
    } catch (error) {
      if (!(error instanceof Newer)) throw error;
      // Damage can look like a new variant too, but it breaks the chain.
      this.#checkHash(record, raw);
      this.unsupported = true;
      for (const roll of this.rolls) if (roll.status === 'pending') roll.status = 'unchecked';
      return null;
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
    const { input } = entry;
    if (input.extension?.length > 0 || input.options?.some(isLaterTerm)) throw new Newer();
    if (input.body?.open) input.action = decode(ACTION, input.body.open.action);
    if (input.action?.post) this.posts.set(entry.seq, input.action.post);
    for (const event of entry.events) this.#noteNames(event);
    for (const [index, event] of entry.events.entries()) {
      if (event.type !== 'rolled') continue;
      const { low, high, value, lane, seat, why } = event;
      const who = this.names.get(this.seats[seat]) ?? null;
      const where = { seq: entry.seq, event: index };
      event.roll = { low, high, value, lane, seat, why, who, ...where, status: 'unchecked' };
      this.rolls.push(event.roll);
    }
  }

  /** @param {Variant} event */
  #noteNames(event) {
    if (['joined', 'bot_seated', 'benched'].includes(event.type)) {
      this.names.set(event.member, event.name);
    }
    if (event.type === 'started') this.seats = [...event.seats];
    if (event.type === 'substituted') this.seats[event.seat] = event.incoming;
  }

  /** @param {Entry} entry @param {WireRecord} record @param {Uint8Array} raw */
  #check(entry, record, raw) {
    const { seq, input, events } = entry;
    const first = this.hashes.length === 0;
    expect(seq === this.hashes.length && record.seq === seq, 'it is out of sequence');
    expect(this.outcome === null, 'it follows the end of the game');
    expect((input.type === 'open') === first, 'only the first entry opens the table');
    const opening = events.findLastIndex(({ type }) => type === 'opened');
    expect(opening === (first ? 0 : -1), 'only the first event commits to a seed');
    const [ended, seed] = ['ended', 'seed_revealed'].map((name) =>
      events.findIndex(({ type }) => type === name),
    );
    expect(seed < 0 || (ended >= 0 && seed === events.length - 1), 'it reveals the seed too soon');
    // Before the hash, so that a changed roll is named as such.
    this.dice.check(entry, this.witnesses.check(entry, record.hash));
    this.#checkHash(record, raw);
    this.senders.check(entry, this.hashes);
    this.outcome = events[ended]?.outcome ?? null;
  }

  /** @param {WireRecord} record @param {Uint8Array} raw */
  #checkHash(record, raw) {
    const previous = this.hashes.at(-1) ?? '00'.repeat(32);
    expect(record.hash === hash('entry', previous, raw), 'its hash does not follow from the chain');
  }
}

/** The table's own terms are kept among the options. @param {{key: string, value: string}} option */
function isLaterTerm({ key, value }) {
  return key.startsWith('table.') && !TERMS.get(key)?.test(value);
}

/** Format 2 has the same bytes as format 1. @param {Uint8Array} raw */
function isLaterFormat(raw) {
  const { format, dice, secrecy } = PREAMBLE.read({ bytes: raw, at: 0 }).versions;
  return ![1, 2].includes(format) || ![1, 2].includes(dice) || secrecy !== 1;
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
  if (place === 0) {
    input.action = content;
    return;
  }
  expect(['game', 'rolled'].includes(content.type), 'a seal holds what may not be secret');
  events[place - 1] = { ...content, secret: true };
}
