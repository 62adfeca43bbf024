// Compares a transcript's readable fields with the bytes that they repeat.

import { toHex } from './bytes.js';
import { encode, i64, u64 } from './codec.js';
import { rollName } from './dice.js';

/** @import { Entry, Variant } from './format.js' */

/**
 * Marks a die that differs as failed.
 * @param {any} line
 * @param {Entry} entry
 * @returns {string | null} The first difference, in words.
 */
export function compareReadable(line, { at, input, events }) {
  const whole = { at, input: readableInput(input), events: events.map(() => ({})) };
  let found = difference(line, whole, '');
  events.forEach((event, i) => (found ??= compareEvent(line.events[i], event, `events.${i}`)));
  return found;
}

/** @param {Variant} input */
function readableInput(input) {
  if (input.type === 'open') {
    /** @type {{key: string, value: string}[]} */
    const pairs = input.options;
    return { ...input, options: new Map(pairs.map(({ key, value }) => [key, value])) };
  }
  if (input.type !== 'act') return input;
  const { type, id, by, count, prompt, proof, body, action = null } = input;
  return { type, id, by, count, prompt, signed: proof !== null, secret: 'sealed' in body, action };
}

/** @param {any} said @param {Variant} event @param {string} path */
function compareEvent(said, { roll, secret, ...fields }, path) {
  if (fields.type === 'game') return compareGameEvent(said, fields.bytes, secret, path);
  const found = difference(said, { ...fields, secret, ...(roll && { who: roll.who }) }, path);
  if (!found || !roll) return found;
  roll.status = 'failed';
  return `for ${rollName(roll)}, ${found}`;
}

/**
 * Only the game's rules can decode its events. Even so, a number that one calls its `roll` must be
 * somewhere in its bytes.
 * @param {any} said
 * @param {Uint8Array} bytes
 * @param {true | undefined} secret
 * @param {string} path
 */
function compareGameEvent(said, bytes, secret, path) {
  const known = { type: 'game', secret, ...(said?.event === undefined && { bytes: toHex(bytes) }) };
  const absent = rollsIn(said?.event).find((roll) => !holdsNumber(bytes, roll));
  const claim = `${path} tells of a roll of ${absent} that its bytes do not hold`;
  return difference(said, known, path) ?? (absent === undefined ? null : claim);
}

/** @param {unknown} value @returns {number[]} */
function rollsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    name === 'roll' && Number.isSafeInteger(inner) ? inner : rollsIn(inner),
  );
}

/** @param {Uint8Array} bytes @param {number} n As a byte, or as an integer of any width and sign. */
function holdsNumber(bytes, n) {
  const forms = [encode(i64, n), ...(n >= 0 ? [encode(u64, n)] : []), [n < 0 ? n + 256 : n]];
  return forms.some((form) =>
    bytes.some((_, at) => form.every((byte, i) => bytes[at + i] === byte)),
  );
}

/**
 * @param {any} said It may have further fields, except where `held` is a list or a map.
 * @param {unknown} held
 * @param {string} path
 * @returns {string | null}
 */
function difference(said, held, path) {
  if (typeof held !== 'object' || held === null) {
    const shown = (/** @type {unknown} */ value) => JSON.stringify(value)?.slice(0, 80) ?? 'absent';
    return said === held
      ? null
      : `${path} is ${shown(said)} in the file and ${shown(held)} in the bytes`;
  }
  const parts = held instanceof Map ? [...held] : Object.entries(held);
  const counted = held instanceof Map || Array.isArray(held);
  if (counted && Object.keys(said ?? {}).length !== parts.length) {
    return `${path} has ${parts.length} items in the bytes, and not in the file`;
  }
  for (const [name, part] of parts) {
    const found = difference(said?.[name], part, path ? `${path}.${name}` : name);
    if (found) return found;
  }
  return null;
}
