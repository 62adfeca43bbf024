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
  const { table, by, count } = place;
  const seal = moveSeal(place, submission.salt, encode(ACTION, action(submission, token)));
  const prompt = submission.prompt ?? 0;
  const digest = hash(
    'input',
    table,
    by ?? NEWCOMER,
    count,
    prompt,
    seen.hash,
    seal,
    submission.id,
  );
  return {
    ...submission,
    signed: { count, seen: seen.seq, signature: await sign(secret, digest) },
  };
}

/** @param {Submission} submission @param {string} token */
function action({ intent, post }, token) {
  if ('move' in intent) return { type: 'move', words: intent.move, post: post && postHash(post) };
  const [[type, fields]] = Object.entries(intent);
  const token_hash = hash('token', 'rekey' in intent ? intent.rekey.token : token);
  return { type, ...fields, credential: { token_hash, key: fields.key } };
}
