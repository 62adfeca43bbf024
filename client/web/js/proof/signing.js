// What gets signed: a member's inputs, and the server's receipts.

import { utf8 } from './bytes.js';
import { encode } from './codec.js';
import { ACTION } from './format.js';
import { hash } from './hash.js';
import { sign } from './keys.js';

/** @import { Receipt, Submission } from '../types.js' */

/**
 * Whose input it is, and where: `table` is the first entry's hash, and a newcomer has no `by`.
 * @typedef {{table: string, by: number | null, count: number}} Place
 */

const NEWCOMER = 2n ** 64n - 1n;

/** @param {Place} place @param {string} salt @param {Uint8Array} action */
export function moveSeal({ table, by, count }, salt, action) {
  return hash('move', table, by ?? NEWCOMER, count, salt, action);
}

/** @param {Place} place @param {{id: string, prompt: number | null, seal: string}} input @param {string} seen */
export function inputDigest({ table, by, count }, { id, prompt, seal }, seen) {
  return hash('input', table, by ?? NEWCOMER, count, prompt ?? 0, seen, seal, id);
}

/** @param {{salt: string, text: string}} post */
export function postHash({ salt, text }) {
  return hash('post', salt, utf8(text));
}

/** @param {Receipt} receipt */
export function receiptDigest(receipt) {
  return hash('receipt', utf8(receipt.table), receipt.seq, receipt.hash);
}

/**
 * @param {Submission} submission
 * @param {{token: string, secret: string}} credentials
 * @param {Place} place
 * @param {{seq: number, hash: string}} seen The last entry seen.
 * @returns {Promise<Submission>}
 */
export async function signed(submission, { token, secret }, place, seen) {
  const seal = moveSeal(place, submission.salt, encode(ACTION, action(submission, token)));
  const digest = inputDigest(place, { ...submission, seal }, seen.hash);
  return {
    ...submission,
    signed: { count: place.count, seen: seen.seq, signature: await sign(secret, digest) },
  };
}

/** @param {Submission} submission @param {string} token */
function action({ intent, post }, token) {
  if ('move' in intent) return { type: 'move', words: intent.move, post: post && postHash(post) };
  const [[type, fields]] = Object.entries(intent);
  const token_hash = hash('token', 'rekey' in intent ? intent.rekey.token : token);
  const credential = { token_hash, key: fields.key };
  return {
    type,
    ...fields,
    credential,
    ...('witness' in intent && { key: intent.witness.witness_key }),
  };
}
