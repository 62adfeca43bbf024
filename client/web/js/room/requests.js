// What can be asked of a room.

import { Refused } from '../net/connection.js';
import { randomHex } from '../proof/bytes.js';
import { hasKeys, publicKey } from '../proof/keys.js';
import { signedText } from '../proof/room.js';
import { roomReceiptFor } from '../store.js';
import { advance, checkEntered } from './chain.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { RoomQuery, RoomView } from '../types.js' */

export const NEEDS_KEYS =
  'Rooms need Ed25519 keys, which this page cannot use. Open it over HTTPS in an up-to-date browser, or use the rollbook command.';

const TRIES = 4;
const RETRY_MS = 1500;

/**
 * Fails with `RoomMismatch` unless the answer continues the history that this browser has seen.
 * @param {Connection} connection
 * @param {string} room
 * @param {object} what
 */
export async function ask(connection, room, what) {
  const kept = roomReceiptFor(room).get();
  const { receipt, view } = await exchange(connection, room, what);
  const read = async (/** @type {number} */ from) =>
    (await exchange(connection, room, { log: { from } })).records ?? [];
  const serverKey = connection.hello?.server_key;
  return { receipt, view, added: await advance({ room, serverKey, kept }, receipt, read) };
}

/**
 * A server that was unavailable may have acted all the same, so it gets the same request again.
 * @param {Connection} connection
 * @param {string} room
 * @param {object} what
 */
async function exchange(connection, room, what) {
  const id = randomHex(16);
  const message = { room: { id, room, ask: what } };
  for (let tried = 1; ; tried++) {
    try {
      return await connection.insist(message, id, (reply) => reply.room?.id === id && reply.room);
    } catch (error) {
      if (!(error instanceof Refused && error.kind === 'unavailable') || tried === TRIES)
        throw error;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

/**
 * @param {Connection} connection
 * @param {string} room
 * @param {string | null | undefined} secret The viewer's.
 * @param {RoomQuery} [query]
 */
export async function viewRoom(connection, room, secret, query = { take: 0 }) {
  const key = secret && hasKeys ? await publicKey(secret) : null;
  const { view } = await ask(connection, room, { view: { ...query, key } });
  return /** @type {RoomView} */ (view);
}

/**
 * Signs after the room's last entry, and sends it.
 * @param {Connection} connection
 * @param {string} room
 * @param {string | undefined} secret
 * @param {unknown} said
 * @param {'act' | 'notify'} [kind]
 */
export async function sendSigned(connection, room, secret, said, kind = 'act') {
  if (!hasKeys) throw new Error(NEEDS_KEYS);
  if (!secret) throw new Error('You are not a member of this room. Join it first.');
  connection.require();
  const { receipt } = await ask(connection, room, { view: { take: 0 } });
  const signed = await signedText(secret, receipt, said);
  const answer = await ask(connection, room, { [kind]: signed });
  if (kind === 'act') checkEntered(signed, receipt, answer);
}
