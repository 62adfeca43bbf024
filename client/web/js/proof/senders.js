// Follows who may send an input and with which key, and when a deadline may pass. These are the
// steps Sender, Credentials and Time of docs/record.md.

import { expect } from './dice.js';
import { inputDigest, moveSeal } from './signing.js';

/** @import { Entry, Variant } from './format.js' */
/** @import { Signed } from './signatures.js' */

export class Senders {
  /** @type {Map<number, {key: string | null, count: number, gone: boolean}>} */
  members = new Map();
  /** @type {Set<string>} */
  ids = new Set();
  host = 0;
  /** @type {number | null} */
  deadline = null;
  paused = false;
  at = 0;
  #signed;

  /** @param {(signed: Signed) => void} signed Takes the signatures that must hold. */
  constructor(signed) {
    this.#signed = signed;
  }

  /**
   * Checks one entry. Throws at a mismatch.
   * @param {Entry} entry
   * @param {string[]} hashes Those of the entries before it.
   */
  check(entry, hashes) {
    const { at, input, events } = entry;
    expect(at >= this.at, 'its time runs backwards');
    if (input.type === 'open') this.members.set(0, { key: input.host.key, count: 0, gone: false });
    if (input.type === 'act') this.#checkAct(entry, hashes);
    if (input.type === 'timeout') {
      expect(!this.paused && at >= (this.deadline ?? Infinity), 'it times out before a deadline');
    }
    if (input.type === 'downtime') {
      expect(input.ms > 0 && input.ms <= at - this.at, 'it claims more downtime than there was');
    }
    checkCredentials(entry);
    for (const event of events) this.#note(event);
    this.at = at;
  }

  /** @param {Entry} entry @param {string[]} hashes */
  #checkAct({ seq, input }, hashes) {
    const { id, by, count, prompt, body, proof, action } = input;
    expect(!this.ids.has(id), 'it repeats an earlier input');
    this.ids.add(id);
    const sender = by === null ? stranger(action) : this.members.get(by);
    expect(sender && (!sender.gone || by === this.host), 'its sender has no place at the table');
    expect(count === sender.count++, "it is out of its sender's order");
    expect(
      (proof !== null) === (sender.key !== null),
      'an input is signed exactly if its sender has a key',
    );
    if (sender.key === null) return;
    expect(proof.seen < seq, 'it was signed after an entry that follows it');
    const place = { table: hashes[0], by, count };
    const seal = body.sealed ?? moveSeal(place, body.open.salt, body.open.action);
    const digest = inputDigest(place, { id, prompt, seal }, hashes[proof.seen]);
    const otherwise = 'its sender did not sign it';
    this.#signed({ seq, key: sender.key, digest, signature: proof.signature, otherwise });
  }

  /** @param {Variant} event */
  #note(event) {
    const { type, member } = event;
    if (['joined', 'benched', 'bot_seated', 'witness_joined'].includes(type)) {
      const isBot = type === 'bot_seated' || event.bot;
      const known = this.members.get(member) ?? { key: null, count: isBot ? 0 : 1 };
      this.members.set(member, { ...known, gone: false });
    }
    const subject = this.members.get(type === 'substituted' ? event.outgoing : member);
    if (subject && type === 'credential_set') subject.key = event.credential.key;
    if (subject && (type === 'left' || type === 'substituted')) subject.gone = true;
    if (type === 'host_changed') this.host = event.host;
    if (type === 'timer_set') this.deadline = event.deadline;
    if (type === 'paused' || type === 'resumed') this.paused = type === 'paused';
  }
}

/** A newcomer, or the server as it ends a table that is too large. @param {Variant} [action] */
function stranger(action) {
  const arrives = action && ['join', 'bench', 'witness'].includes(action.type);
  const ends = action?.words?.scope === 'table' && action.words.verb === 'abort';
  return (arrives || ends) && { key: action.credential?.key ?? null, count: 0, gone: false };
}

/** @param {Entry} entry */
function checkCredentials({ input: { by, action }, events }) {
  const [joined, set] = ['joined', 'credential_set'].map((name) =>
    events.filter(({ type }) => type === name),
  );
  const isNew = by === null && action?.credential !== undefined;
  const sender = by ?? set[0]?.member;
  const isAsAsked = (/** @type {Variant} */ { member, name, entropy }) =>
    member === sender && name === action.name && entropy === action.entropy;
  expect(
    joined.length === (action?.type === 'join' ? 1 : 0) && joined.every(isAsAsked),
    'it does not seat who asked for a seat',
  );
  const isOwn = (/** @type {Variant} */ { member, credential: { key, token_hash } }) =>
    member === sender &&
    key === action.credential.key &&
    token_hash === action.credential.token_hash;
  expect(
    set.length === (isNew || action?.type === 'rekey' ? 1 : 0) && set.every(isOwn),
    'it sets a credential that nobody gave',
  );
}
