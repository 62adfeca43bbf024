// The record's binary encoding. A type is a pair of functions that read and write it.

import { fromHex, join, toHex, utf8 } from './bytes.js';

/**
 * @typedef {{bytes: Uint8Array, at: number}} Cursor
 * @typedef {{read: (from: Cursor) => any, write: (value: any) => ArrayLike<number>}} Type
 */

/** The bytes hold something that a later release may have added. */
export class Newer extends Error {}

/** @param {Type} type @param {Uint8Array} bytes */
export function decode(type, bytes) {
  const cursor = { bytes, at: 0 };
  const value = type.read(cursor);
  if (cursor.at < bytes.length) throw new Error('bytes are left over');
  return value;
}

/** @param {Type} type @param {unknown} value */
export function encode(type, value) {
  return join([type.write(value)]);
}

/** @param {Cursor} from @param {number} length */
function take(from, length) {
  if (length > from.bytes.length - from.at) throw new Error('the bytes end too soon');
  return from.bytes.subarray(from.at, (from.at += length));
}

/** Each long form's width in bytes, and the least number that needs it. Markers count from 251. */
const LONG_FORMS = [
  { width: 2, least: 251n },
  { width: 4, least: 1n << 16n },
  { width: 8, least: 1n << 32n },
];

/** @param {Cursor} from */
function readNumber(from) {
  const [first] = take(from, 1);
  if (first < 251) return BigInt(first);
  const form = LONG_FORMS[first - 251];
  if (!form) throw new Error('a number has an unknown form');
  const number = take(from, form.width).reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  if (number < form.least) throw new Error('a number is longer than it needs to be');
  return number;
}

/** @param {bigint} number */
function writeNumber(number) {
  const form = LONG_FORMS.findLastIndex(({ least }) => number >= least);
  if (form < 0) return [Number(number)];
  const digits = number.toString(16).padStart(2 * LONG_FORMS[form].width, '0');
  return [251 + form, ...fromHex(digits).reverse()];
}

/** @param {bigint} bits @returns {Type} */
const unsigned = (bits) => ({
  read(from) {
    const number = readNumber(from);
    if (number >> bits) throw new Error('a number is too large');
    return Number(number);
  },
  write: (number) => writeNumber(BigInt(number)),
});

export const [u16, u32, u64] = [16n, 32n, 64n].map(unsigned);

/** @type {Type} */
export const u8 = { read: (from) => take(from, 1)[0], write: (byte) => [byte] };

/** @type {Type} */
export const i64 = {
  read(from) {
    const zigzag = readNumber(from);
    return Number(zigzag & 1n ? -(zigzag + 1n) / 2n : zigzag / 2n);
  },
  write: (n) => writeNumber(n < 0 ? -2n * BigInt(n) - 1n : 2n * BigInt(n)),
};

/** @type {Type} */
export const bool = {
  read(from) {
    const byte = u8.read(from);
    if (byte > 1) throw new Error('a flag is neither 0 nor 1');
    return byte === 1;
  },
  write: (flag) => [flag ? 1 : 0],
};

/**
 * Bytes of a known length, as hex.
 * @param {number} length
 * @returns {Type}
 */
export const fixed = (length) => ({ read: (from) => toHex(take(from, length)), write: fromHex });

/** @type {Type} */
export const bytes = {
  read: (from) => take(from, u64.read(from)),
  write: (value) => join([u64.write(value.length), value]),
};

const STRICT_UTF8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** @type {Type} */
export const string = {
  read: (from) => STRICT_UTF8.decode(bytes.read(from)),
  write: (text) => bytes.write(utf8(text)),
};

/** @param {Type} type @returns {Type} */
export const optional = (type) => ({
  read: (from) => (bool.read(from) ? type.read(from) : null),
  write: (value) => (value === null ? [0] : join([[1], type.write(value)])),
});

/** @param {Type} type @returns {Type} */
export const list = (type) => ({
  read(from) {
    const items = [];
    for (let left = u64.read(from); left > 0; left--) items.push(type.read(from));
    return items;
  },
  write: (items) => join([u64.write(items.length), ...items.map(type.write)]),
});

/** @param {Record<string, Type>} fields @returns {Type} */
export const structure = (fields) => ({
  read: (from) =>
    Object.fromEntries(Object.entries(fields).map(([name, type]) => [name, type.read(from)])),
  write: (value) => join(Object.entries(fields).map(([name, type]) => type.write(value[name]))),
});

const PAIRS = list(structure({ key: string, value: string }));

/**
 * As a list of `{key, value}`.
 * @type {Type}
 */
export const map = {
  read(from) {
    /** @type {{key: string}[]} */
    const pairs = PAIRS.read(from);
    const keys = pairs.map(({ key }) => toHex(utf8(key)));
    if (keys.some((key, i) => i > 0 && key <= keys[i - 1])) throw new Error('a key is misplaced');
    return pairs;
  },
  write: PAIRS.write,
};

/**
 * A choice, as `"name"` or `{name: value}`.
 * @param {Record<string, Type | null>} variants In the order of their tags.
 * @returns {Type}
 */
export function choice(variants) {
  const names = Object.keys(variants);
  return {
    read(from) {
      const name = names[u32.read(from)];
      if (!name) throw new Newer('a tag is unknown');
      return variants[name] ? { [name]: variants[name].read(from) } : name;
    },
    write(value) {
      const name = typeof value === 'string' ? value : Object.keys(value)[0];
      return join([u32.write(names.indexOf(name)), variants[name]?.write(value[name]) ?? []]);
    },
  };
}

/**
 * A choice, as an object with the variant's name as `type` beside its fields.
 * @param {Record<string, Record<string, Type>>} variants
 * @returns {Type}
 */
export function typed(variants) {
  const shapes = Object.entries(variants).map(([name, fields]) => [name, structure(fields)]);
  const plain = choice(Object.fromEntries(shapes));
  return {
    read(from) {
      const [[type, fields]] = Object.entries(plain.read(from));
      return { type, ...fields };
    },
    write: (value) => plain.write({ [value.type]: value }),
  };
}
