// The dice: draws from a ChaCha20 keystream (RFC 8439, with a zero nonce).

import { fromHex, join, utf8 } from './bytes.js';

const WORDS = 2 ** 32;

/** The four columns, then the four diagonals. */
const QUARTERS = [0, 1].flatMap((slant) =>
  [0, 1, 2, 3].map((column) => [0, 1, 2, 3].map((row) => 4 * row + ((column + slant * row) % 4))),
);

/** @typedef {{value: number, stream: string, word: number, nth: number}} Draw Words count from 1. */

/**
 * @param {string} key
 * @returns {(low: number, high: number) => Draw} Makes the stream's next draw.
 */
export function stream(key) {
  const words = keystream(key);
  let nth = 0;
  return (low, high) => {
    const span = high - low + 1;
    if (span < 1) throw new Error(`no die goes from ${low} to ${high}`);
    for (;;) {
      const word = words.next().value;
      nth++;
      if (word < WORDS - (WORDS % span))
        return { value: low + (word % span), stream: key, word, nth };
    }
  };
}

/** @param {string} key @returns {Generator<number, never>} */
function* keystream(key) {
  const start = new DataView(join([utf8('expand 32-byte k'), fromHex(key)]).buffer);
  const input = new Uint32Array(16);
  for (let i = 0; i < 12; i++) input[i] = start.getUint32(4 * i, true);
  for (; ; input[12]++) {
    const state = input.slice();
    for (let round = 0; round < 10; round++) {
      for (const quarter of QUARTERS) quarterRound(state, quarter);
    }
    yield* state.map((word, i) => word + input[i]);
  }
}

/** @param {Uint32Array} state @param {number[]} quarter */
function quarterRound(state, [a, b, c, d]) {
  /** @type {(sum: number, addend: number, mixed: number, bits: number) => void} */
  const step = (sum, addend, mixed, bits) => {
    state[sum] += state[addend];
    const word = state[mixed] ^ state[sum];
    state[mixed] = (word << bits) | (word >>> (32 - bits));
  };
  step(a, b, d, 16);
  step(c, d, b, 12);
  step(a, b, d, 8);
  step(c, d, b, 7);
}
