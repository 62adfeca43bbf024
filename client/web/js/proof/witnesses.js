// Follows a table's witnesses, holds and shares, by the steps under "Witnessed dice" in docs/record.md.

import { expect } from './dice.js';
import { hash } from './hash.js';
import { hasSmallOrder } from './keys.js';

/** @import { Entry, Variant } from './format.js' */
/** @import { Signed } from './signatures.js' */

/**
 * @typedef {{member: number, name: string, key: string, promise: string, droppedIn: number | null}} Witness
 * @typedef {{member: number, name: string, value: string, promise: string}} Given
 * @typedef {{by: number | null, byHost: boolean, verb?: string, about?: number}} Cause The input, if it is a table's command.
 * @typedef {{n: number, seq: number, hash: string, cause: Cause, shares: Given[], dropped: string[]}} Hold
 */

export const MOST_WITNESSES = 4;
/** The commands that a hold does not hold up. */
export const PASS_A_HOLD = ['drop-witness', 'abort', 'mute', 'unmute', 'erase'];

const INPUTS_IN_A_HOLD = ['share', 'downtime', 'idle_warning', 'idle_close', 'restored'];
const EVENTS_IN_A_HOLD = [
  'witness_dropped',
  'mute_set',
  'erased',
  'downtime_allowed',
  'idle_warned',
  'seed_revealed',
  'released',
];
const OWN_EVENTS = ['witness_joined', 'witness_dropped', 'held', 'released'];

/** Whether a roll that came of this hold counts as witnessed. @param {Hold | null | undefined} hold */
export function isWitnessed(hold) {
  return Boolean(hold && hold.shares.length > 0 && hold.dropped.length === 0);
}

/**
 * What a witness signs.
 * @param {string} table The first entry's hash.
 * @param {string} held The hash of the entry with the hold.
 * @param {{witness: number, hold: number, value: string, next_promise: string}} share
 */
export function answerDigest(table, held, { witness, hold, value, next_promise }) {
  return hash('answer', table, witness, hold, held, value, next_promise);
}

export class Witnesses {
  /** The table has dice scheme 2. */
  wanted = false;
  /** @type {Witness[]} Those who were dropped too. */
  all = [];
  /** @type {Hold[]} By their numbers. */
  holds = [];
  /** @type {Hold | null} It stays open if the table ends during it. */
  open = null;
  /** @type {number | null} */
  startedIn = null;
  table = '';
  inRoom = false;
  host = 0;
  /** @type {Set<number | null>} */
  seated = new Set();
  /** No host has had a seat, at the start or since. */
  refereed = false;
  #signed;

  /** @param {(signed: Signed) => void} signed Takes the signatures that must hold. */
  constructor(signed) {
    this.#signed = signed;
  }

  get remaining() {
    return this.all.filter(({ droppedIn }) => droppedIn === null);
  }

  /** Those who have yet to answer the open hold. */
  get awaited() {
    const { open } = this;
    return open
      ? this.remaining.filter((one) => !open.shares.some(({ member }) => member === one.member))
      : [];
  }

  /**
   * Checks one entry. Throws at a mismatch.
   * @param {Entry} entry
   * @param {string} entryHash
   * @returns {Hold | null} The hold that it releases.
   */
  check(entry, entryHash) {
    const { seq, input, events } = entry;
    if (input.type === 'open') {
      [this.wanted, this.table] = [input.versions.dice === 2, entryHash];
      this.inRoom = input.options.some(
        (/** @type {{key: string}} */ { key }) => key === 'table.room',
      );
    }
    if (!this.wanted) {
      const own =
        input.type === 'share' ||
        input.action?.type === 'witness' ||
        events.some(({ type }) => OWN_EVENTS.includes(type));
      expect(!own, 'it tells of witnesses at a table that has none');
      return null;
    }
    const cause = this.#causeOf(input);
    const [hold, watched] = [this.open, this.remaining.length > 0];
    // A game is told when it loses its referee, which could change what the held input does.
    const endsRefereeing = cause.verb === 'take-over' && this.refereed && this.seated.has(cause.by);
    if (hold) checkDuringHold(entry, cause, this.inRoom && !hold.cause.verb && !endsRefereeing);
    if (input.type === 'share') this.#takeShare(input, seq);
    this.#join(entry);

    /** @type {Hold | null} */
    let released = null;
    for (const [index, event] of events.entries()) {
      if (event.type === 'witness_dropped') this.#drop(event, seq, released?.cause ?? cause);
      else if (event.type === 'released') released = this.#release(event, events.slice(index));
      else if (event.type === 'joined') this.#rename(event);
      else if (event.type === 'held') this.#hold(entry, entryHash, cause);
      else if (event.type === 'started') {
        expect(released || this.remaining.length > 0, 'the game starts without a witness');
        this.startedIn = seq;
      }
      this.#followSeats(event);
    }
    // Two seals could be a secret roll and what came of it.
    const rolls =
      events.some(({ type }) => type === 'rolled' || type === 'key_revealed') ||
      events.filter(isSeal).length > 1;
    expect(released || !watched || !rolls, 'it rolls without the witnesses');
    expect(released || !watched || !events.some(isResult), 'it ends without the witnesses');
    expect(
      !this.open || this.awaited.length > 0,
      'it does not release a hold that waits for nobody',
    );
    return released;
  }

  /** @param {Variant} event */
  #followSeats(event) {
    if (event.type === 'started') {
      this.seated = new Set(event.seats);
      this.refereed = !this.seated.has(this.host);
    } else if (event.type === 'substituted') {
      this.seated.delete(event.outgoing);
      this.seated.add(event.incoming);
    } else if (event.type === 'host_changed') {
      this.host = event.host;
      this.refereed &&= !this.seated.has(this.host);
    }
  }

  /** @param {Variant} input @returns {Cause} */
  #causeOf({ by = null, body, action }) {
    const words = body?.open && action.words?.scope === 'table' ? action.words : undefined;
    return { by, byHost: by === this.host, verb: words?.verb, about: words?.args[0]?.member };
  }

  /** @param {Entry} entry */
  #join({ input: { action, by }, events }) {
    const joined = events.filter(({ type }) => type === 'witness_joined');
    expect(
      joined.length === (action?.type === 'witness' ? 1 : 0),
      'a witness joins only by asking to, and once',
    );
    if (joined.length === 0) return;
    const [{ member, name, key, promise }] = joined;
    const sender = by ?? events.find(({ type }) => type === 'credential_set')?.member;
    const asked =
      member === sender && name === action.name && key === action.key && promise === action.promise;
    expect(asked, 'the witness is not recorded as they asked to be');
    expect(
      this.startedIn === null && !events.some(({ type }) => type === 'started'),
      'a witness joins after the start',
    );
    expect(!hasSmallOrder(key), "anybody could sign with its witness's key");
    const others = this.remaining;
    expect(
      !others.some((one) => one.member === member || one.key === key),
      'a witness joins twice',
    );
    expect(others.length < MOST_WITNESSES, `it makes more than ${MOST_WITNESSES} witnesses`);
    this.all.push({ member, name, key, promise, droppedIn: null });
  }

  /** A host has a name of their own only once they sit down. @param {Variant} joined */
  #rename({ member, name }) {
    for (const witness of this.remaining) if (witness.member === member) witness.name = name;
  }

  /** @param {Entry} entry @param {string} entryHash @param {Cause} cause */
  #hold({ seq, input, events }, entryHash, cause) {
    const n = this.holds.length;
    const last = events[events.length - 1];
    const alone = ['held', 'back,held'].includes(events.map(({ type }) => type).join());
    expect(alone, 'something happens beside its hold');
    expect(input.type === 'timeout' || cause.by !== null, 'it holds an input that cannot be held');
    expect(last.hold === n, `it is numbered as hold ${last.hold}, and the next is ${n}`);
    expect(this.remaining.length > 0, 'it holds an input with no witness to wait for');
    this.open = { n, seq, hash: entryHash, cause, shares: [], dropped: [] };
    this.holds.push(this.open);
  }

  /** @param {Variant} share @param {number} seq */
  #takeShare({ witness: member, hold: n, value, next_promise, signature }, seq) {
    const hold = this.open;
    expect(hold && hold.n === n, 'its share is not for a hold that is open');
    const witness = this.awaited.find((one) => one.member === member);
    expect(witness, 'its share is not from a witness that the table waits for');
    const { name, key, promise } = witness;
    expect(hash('promise', value) === promise, `its share is not the one that ${name} promised`);
    const digest = answerDigest(this.table, hold.hash, {
      witness: member,
      hold: n,
      value,
      next_promise,
    });
    this.#signed({
      seq,
      key,
      digest,
      signature,
      otherwise: `${name} did not sign that share for this history`,
    });
    witness.promise = next_promise;
    hold.shares.push({ member, name, value, promise });
    hold.shares.sort((a, b) => a.member - b.member);
  }

  /** @param {Variant} event @param {number} seq @param {Cause} cause */
  #drop({ member }, seq, { by, byHost, verb = '', about }) {
    const witness = (this.open ? this.awaited : this.remaining).find(
      (one) => one.member === member,
    );
    expect(witness, 'it drops somebody who is no witness, or who has answered');
    const ordered =
      byHost && about === member && ['drop-witness', 'kick', 'substitute'].includes(verb);
    expect(
      ordered || (verb === 'leave' && by === member),
      `it drops the witness ${witness.name}, which nobody asked for`,
    );
    witness.droppedIn = seq;
    this.open?.dropped.push(witness.name);
  }

  /** @param {Variant} event @param {Variant[]} rest */
  #release({ hold: n, held_in, shares }, rest) {
    const hold = this.open;
    expect(hold && hold.n === n && hold.seq === held_in, 'it releases a hold that is not open');
    const [missing] = this.awaited;
    expect(!missing, `it leaves out the share of ${missing?.name}`);
    const given = hold.shares.map(({ value }) => value);
    expect(shares.join() === given.join(), 'its shares are not those that the witnesses gave');
    const played = rest.some(
      (later) => later.type === 'rolled' || isSeal(later) || isResult(later),
    );
    expect(played, 'it takes the shares and rolls nothing');
    this.open = null;
    return hold;
  }
}

/** Opened or not. @param {Variant} event */
function isSeal({ type, secret }) {
  return type === 'sealed' || secret === true;
}

/** The game itself ends, and is not cut short. @param {Variant} event */
function isResult({ type, outcome }) {
  return (
    type === 'ended' && outcome.aborted === undefined && !['closed', 'restored'].includes(outcome)
  );
}

/**
 * Nothing may overtake a held input.
 * @param {Entry} entry
 * @param {Cause} cause
 * @param {boolean} mayTakeOver An owner of the table's room can become its host meanwhile.
 */
function checkDuringHold({ input, events }, { verb = '' }, mayTakeOver) {
  const overtakes = 'it overtakes an input that is held';
  const takesOver = mayTakeOver && (verb === 'take-over' || input.action?.type === 'bench');
  expect(
    INPUTS_IN_A_HOLD.includes(input.type) || PASS_A_HOLD.includes(verb) || takesOver,
    overtakes,
  );
  const allowed = [
    ...EVENTS_IN_A_HOLD,
    ...(takesOver ? ['benched', 'credential_set', 'host_changed'] : []),
  ];
  const dropped = events
    .filter(({ type }) => type === 'witness_dropped')
    .map(({ member }) => member);
  for (const event of events) {
    const { type, member } = event;
    const cutShort = type === 'ended' && !isResult(event);
    expect(
      allowed.includes(type) || cutShort || (type === 'left' && dropped.includes(member)),
      overtakes,
    );
    if (type === 'released') return;
  }
}
