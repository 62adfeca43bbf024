// What this browser remembers: seats, receipts, the server's key and a few preferences.

/** @import { Receipt } from './types.js' */

/**
 * `secret` is an Ed25519 seed. A keyless seat has none.
 * @typedef {{token: string, secret: string | null}} Credentials
 */

/**
 * @typedef {object} SeatNotes
 * @property {number} since
 * @property {string} [title]
 * @property {string} [result] Once the table has ended.
 * @property {boolean} [known] The table has recognised these credentials.
 * @property {{id: string, entropy: string, accepted?: boolean}} [join] The last join that was sent.
 * @property {Credentials} [next] Credentials that were sent to replace these.
 * @property {{name: string, start: boolean}} [errand] What to do on arriving at the table.
 * @typedef {Credentials & SeatNotes} Seat
 */

const PREFIX = 'rollbook.';

/** @type {Map<string, string>} Takes what the browser refuses to store. */
const unstored = new Map();

/** Whether something will be lost when the page closes. */
export function forgetful() {
  return unstored.size > 0;
}

/** @param {string} name @returns {any} */
function read(name) {
  try {
    return JSON.parse(unstored.get(name) ?? localStorage.getItem(PREFIX + name) ?? 'null');
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value */
function write(name, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, JSON.stringify(value));
  }
}

/**
 * @template T
 * @typedef {{get: () => T | null, set: (value: T | null) => void}} Kept
 */

/** @param {string} name @returns {Kept<any>} */
function kept(name) {
  return { get: () => read(name), set: (value) => write(name, value) };
}

/** @type {(name: 'name' | 'theme' | 'create-key' | 'server-key') => Kept<string>} */
export const setting = kept;

/** @param {string} table @returns {Kept<Seat>} */
export const seatAt = (table) => kept(`seat.${table}`);

/** @param {string} table @returns {Kept<Receipt>} */
export const receiptFor = (table) => kept(`receipt.${table}`);

/** The tables at which this browser has a place, newest first. */
export function myTables() {
  const tables = storedNames().flatMap((name) => {
    const code = name.startsWith(`${PREFIX}seat.`) && name.slice(`${PREFIX}seat.`.length);
    const seat = code && seatAt(code).get();
    return seat && seat.known ? [{ code, seat }] : [];
  });
  return tables.sort((a, b) => b.seat.since - a.seat.since);
}

function storedNames() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
