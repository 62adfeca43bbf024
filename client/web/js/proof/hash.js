// SHA-256 (FIPS 180-4) and the record's labelled hash. It is written out because pages on plain
// HTTP have no WebCrypto, and their rolls should be checked too.

import { fromHex, join, toHex, utf8 } from './bytes.js';

const PRIMES = Array.from({ length: 310 }, (_, i) => i + 2).filter((n, i, all) =>
  all.slice(0, i).every((smaller) => n % smaller !== 0),
);
const fraction = (/** @type {number} */ root) => (root % 1) * 2 ** 32;
const START = Uint32Array.from(PRIMES.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
const ROUNDS = Uint32Array.from(PRIMES, (prime) => fraction(Math.cbrt(prime)));

/** @param {number} word @param {number} bits */
const right = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / 64) * 64);
  padded.set(message);
  padded[message.length] = 0x80;
  const view = new DataView(padded.buffer);
  view.setBigUint64(padded.length - 8, BigInt(message.length) * 8n);
  const state = START.slice();
  for (let at = 0; at < padded.length; at += 64) compress(state, schedule(view, at));
  state.forEach((word, i) => view.setUint32(4 * i, word));
  return padded.slice(0, 32);
}

/** @param {DataView} message @param {number} at */
function schedule(message, at) {
  const words = new Uint32Array(64);
  for (let i = 0; i < 16; i++) words[i] = message.getUint32(at + 4 * i);
  for (let i = 16; i < 64; i++) {
    const [far, near] = [words[i - 15], words[i - 2]];
    const low = right(far, 7) ^ right(far, 18) ^ (far >>> 3);
    const high = right(near, 17) ^ right(near, 19) ^ (near >>> 10);
    words[i] = words[i - 16] + low + words[i - 7] + high;
  }
  return words;
}

/** @param {Uint32Array} state @param {Uint32Array} words */
function compress(state, words) {
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    const choice = (right(e, 6) ^ right(e, 11) ^ right(e, 25)) + ((e & f) ^ (~e & g));
    const majority = (right(a, 2) ^ right(a, 13) ^ right(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    const sum = h + choice + ROUNDS[i] + words[i];
    [h, g, f, e, d, c, b, a] = [g, f, e, (d + sum) | 0, c, b, a, (sum + majority) | 0];
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
}

/**
 * `H(label, parts…)`, in hex.
 * @param {string} label
 * @param {...(Uint8Array | string | number | bigint)} parts Strings are hex.
 */
export function hash(label, ...parts) {
  return toHex(sha256(join([utf8(`rollbook/1/${label}\0`), ...parts.map(asBytes)])));
}

/** @param {Uint8Array | string | number | bigint} part */
function asBytes(part) {
  if (typeof part === 'object') return part;
  return fromHex(typeof part === 'string' ? part : part.toString(16).padStart(16, '0'));
}
