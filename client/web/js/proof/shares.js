// A witness's own part: its key and shares, and whether it may answer a hold.

import { hash } from './hash.js';
import { publicKey, sign } from './keys.js';
import { answerDigest } from './witnesses.js';

/** @import { Receipt } from '../types.js' */
/** @import { Checker } from './checker.js' */

/**
 * @typedef {{hold: number, seq: number, hash: string, receipt: Receipt}} Answered
 * @typedef {{answered: Answered, shown: Receipt}} Fork The server has signed two histories.
 * @typedef {{answer?: Answered, fork?: Fork, refusal?: string}} Decision With none, there is nothing to do.
 */

export class Shares {
  #seed;
  #table;

  /** @param {string} seed @param {string} table The first entry's hash. */
  constructor(seed, table) {
    this.#seed = seed;
    this.#table = table;
  }

  get #secret() {
    return hash('witness', this.#seed, this.#table);
  }

  key() {
    return publicKey(this.#secret);
  }

  /** @param {number} n */
  #value(n) {
    return hash('share', this.#seed, this.#table, n);
  }

  /** @param {number} n */
  promise(n) {
    return hash('promise', this.#value(n));
  }

  /** Only for what `decide` has allowed, once that is stored. @param {number} witness @param {Omit<Answered, 'receipt'>} answered */
  async answer(witness, { hold, hash: held }) {
    const share = { witness, hold, value: this.#value(hold), next_promise: this.promise(hold + 1) };
    return {
      ...share,
      signature: await sign(this.#secret, answerDigest(this.#table, held, share)),
    };
  }
}

/**
 * @param {Checker} checker With its signatures settled up to the receipt.
 * @param {string} key The witness's.
 * @param {Receipt} receipt One that this table's server has signed.
 * @param {Answered | undefined} last
 * @returns {Decision}
 */
export function decide(checker, key, receipt, last) {
  if (last && contradicts(checker, receipt, last))
    return { fork: { answered: last, shown: receipt } };
  const { hashes, witnesses, problem, unsupported, outcome } = checker;
  const { open, awaited } = witnesses;
  if (
    problem ||
    unsupported ||
    outcome !== null ||
    !open ||
    !awaited.some((one) => one.key === key)
  )
    return {};
  if (receipt.seq < open.seq || hashes[receipt.seq] !== receipt.hash) return {};
  if (last?.hash === open.hash) return { answer: last };
  // Another tab is ahead of this one.
  if (last && hashes[last.seq] !== last.hash) return {};
  if (open.n !== (last ? last.hold + 1 : 0)) {
    return {
      refusal:
        'The record has answers that this browser does not remember giving, so it gives no more.',
    };
  }
  return { answer: { hold: open.n, seq: open.seq, hash: open.hash, receipt } };
}

/** @param {Checker} checker @param {Receipt} receipt @param {Answered} last */
function contradicts({ hashes, witnesses }, receipt, last) {
  if ([last, last.receipt].some(({ seq, hash }) => seq === receipt.seq && hash !== receipt.hash))
    return true;
  if (hashes[receipt.seq] !== receipt.hash) return false;
  const sameNumber = witnesses.holds[last.hold];
  const places = [last.seq, sameNumber?.seq ?? Infinity];
  return places.some((seq) => seq <= receipt.seq && hashes[seq] !== last.hash);
}
