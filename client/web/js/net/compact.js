// Turns the binary frames of a `compact` subscription into the `entry` and `view` that they stand for.

import { join, toHex } from '../proof/bytes.js';
import { bool, bytes, choice, decode, fixed, list } from '../proof/codec.js';
import { string, structure, u32, u64 } from '../proof/codec.js';

/** @import { ServerMessage } from '../types.js' */

/** @typedef {{text: Uint8Array, from: number, length: number}[]} Patch */

const TONES = ['round', 'good', 'bad', 'roll', 'table', 'result'];
const PATCH = list(structure({ text: bytes, from: u64, length: u64 }));
const FRAME = choice({
  entry: structure({
    seq: u64,
    hash: fixed(32),
    raw: bytes,
    openings: list(structure({ place: u32, salt: fixed(16), bytes })),
    lines: list(structure({ text: string, tone: u32, secret: bool, event: u64, choice: bool })),
  }),
  view: structure({ table: PATCH, you: PATCH }),
});

const LAST_TAG = 1;

export class Expander {
  /** @type {Uint8Array} The latest view's two parts, as JSON. */
  #table = new Uint8Array();
  /** @type {Uint8Array} */
  #you = new Uint8Array();

  /** @param {ArrayBuffer} frame @returns {ServerMessage} */
  expand(frame) {
    const received = new Uint8Array(frame);
    if (received[0] > LAST_TAG) return {};
    const { entry, view } = decode(FRAME, received);
    if (entry) return { entry: delivered(entry) };
    this.#table = patched(this.#table, view.table);
    this.#you = patched(this.#you, view.you);
    return { view: { table: parse(this.#table), you: parse(this.#you) } };
  }
}

/**
 * @param {{seq: number, hash: string, raw: Uint8Array, lines: any[],
 *   openings: {place: number, salt: string, bytes: Uint8Array}[]}} entry
 */
function delivered({ seq, hash, raw, openings, lines }) {
  const record = {
    seq,
    hash,
    raw: btoa(Array.from(raw, (byte) => String.fromCharCode(byte)).join('')),
    openings: openings.map((opening) => ({ ...opening, bytes: toHex(opening.bytes) })),
  };
  const told = lines.map((line) => ({ ...line, tone: TONES[line.tone] ?? 'plain', roll: null }));
  return { record, told: { lines: told } };
}

/** @param {Uint8Array} old @param {Patch} patch */
function patched(old, patch) {
  if (patch.length === 0) return old;
  return join(patch.flatMap(({ text, from, length }) => [text, old.subarray(from, from + length)]));
}

/** @param {Uint8Array} json */
function parse(json) {
  return JSON.parse(new TextDecoder().decode(json));
}
