// What this browser remembers: seats, rooms, receipts, what is unsent, the server's key and preferences.

/** @import { Channel, Receipt, RoomReceipt, Submission } from './types.js' */

/**
 * `secret` is an Ed25519 seed. A keyless seat has none.
 * @typedef {{token: string, secret: string | null}} Credentials
 * @typedef {{id: string, credentials: Credentials}} Ticket What names a request for a new table.
 */

/**
 * @typedef {object} SeatNotes
 * @property {number} since
 * @property {string} [title]
 * @property {string} [result] Once the table has ended.
 * @property {boolean} [known] The table has recognised these credentials.
 * @property {{id: string, entropy: string, accepted?: boolean}} [join] The last join that was sent.
 * @property {Credentials & {id?: string}} [next] Credentials that were sent to replace these.
 * @property {{name: string, start: boolean, witness?: boolean}} [errand] What to do on arriving at the table.
 * @property {string} [witness] The key with which this browser was accepted as a witness.
 * @property {Ticket} [rematch]
 * @property {boolean} [offered] The offer to save the private link has been answered.
 * @typedef {Credentials & SeatNotes} Seat
 */

/**
 * @typedef {object} RoomKey
 * @property {string} secret
 * @property {number} since
 * @property {string} [title]
 * @property {boolean} [known] The room has recognised it.
 * @property {string} [next] A secret that was sent to replace it.
 * @property {boolean} [offered] The offer to save the private link has been answered.
 */

/**
 * An input or a chat message that the table has not confirmed.
 * @typedef {object} Unsent
 * @property {string} id
 * @property {string} what In words, for its sender.
 * @property {Submission} [act]
 * @property {{to: Channel, text: string}} [say]
 * @property {number} member
 * @property {number} count How many of the member's inputs the record had when it was made.
 * @property {number} at
 * @property {string[]} [after] The ids that were unsent then.
 * @property {boolean} [tried] It has gone into a socket.
 * @property {boolean} [withdrawn]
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

/** @returns {Kept<string[]>} The tables that have a checkpoint. */
export const shelved = () => kept('shelved');

/** @param {string} table @returns {Kept<Seat>} */
export const seatAt = (table) => kept(`seat.${table}`);

/** @param {string} room @returns {Kept<RoomKey>} */
export const keyTo = (room) => kept(`room.${room}`);

/** @param {string} table @returns {Kept<Receipt>} */
export const receiptFor = (table) => kept(`receipt.${table}`);

/** @param {string} room @returns {Kept<RoomReceipt>} */
export const roomReceiptFor = (room) => kept(`room-receipt.${room}`);

/** @param {string} table @returns {Kept<Unsent[]>} */
export const unsentAt = (table) => kept(`unsent.${table}`);

/** @param {string} table @returns {Kept<number>} The last entry that was on a visible screen. */
export const seenAt = (table) => kept(`seen.${table}`);

/**
 * What has been typed in one of a table's boxes.
 * @param {string} table
 * @param {string} box
 * @returns {{get: () => string, set: (text: string) => void}}
 */
export function typedAt(table, box) {
  const { get, set } = kept(`typed.${table}.${box}`);
  return { get: () => get() ?? '', set: (text) => set(text || null) };
}

/** @param {string} table */
export function forgetTable(table) {
  for (const name of storedNames()) if (name.split('.')[1] === table) write(name, null);
}

/** The tables at which this browser has a place, newest first. */
export function myTables() {
  const tables = storedNames().flatMap((name) => {
    const code = name.startsWith('seat.') && name.slice('seat.'.length);
    const seat = code && seatAt(code).get();
    return seat && seat.known ? [{ code, seat }] : [];
  });
  return tables.sort((a, b) => b.seat.since - a.seat.since);
}

/** The rooms to which this browser has a key, newest first. */
export function myRooms() {
  const rooms = storedNames().flatMap((name) => {
    const [kind, code] = name.split('.');
    const key = kind === 'room' && keyTo(code).get();
    return key && key.known ? [{ code, key }] : [];
  });
  return rooms.sort((a, b) => b.key.since - a.key.since);
}

function storedNames() {
  try {
    const ours = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
    return ours.map((name) => name.slice(PREFIX.length));
  } catch {
    return [];
  }
}
