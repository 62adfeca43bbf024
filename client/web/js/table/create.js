// Opening a table, with this browser as its host.

import { Refused } from '../net/connection.js';
import { randomHex } from '../proof/bytes.js';
import { hostToken, tableCode } from '../proof/room.js';
import { sendSigned } from '../room/requests.js';
import { forgetful, keyTo, seatAt, setting } from '../store.js';
import { freshCredentials, keyOf, toFragment } from './credentials.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { Seat, Ticket } from '../store.js' */
/** @import { Setup } from '../types.js' */

/** @returns {Ticket} */
export function freshTicket() {
  return { id: randomHex(16), credentials: freshCredentials() };
}

/**
 * @param {Connection} connection
 * @param {Setup} setup
 * @param {object} [more]
 * @param {Seat['errand']} [more.errand]
 * @param {Ticket} [more.ticket] The same one gives the same table again.
 * @param {{table: string, token: string}} [more.earlier] The table whose webhook it keeps.
 * @returns {Promise<{code: string, path: string}>} The path is for the host alone.
 */
export async function createTable(connection, setup, { errand, ticket, earlier } = {}) {
  const { id, credentials } = structuredClone(ticket ?? freshTicket());
  if (setup.room) {
    const secret = keyTo(setup.room).get()?.secret;
    if (secret) Object.assign(credentials, { secret, token: hostToken(secret) });
    await announce(connection, setup.room, tableCode(credentials.token, id));
  }
  const [key, create_key] = [await keyOf(credentials), setting('create-key').get()];
  const { table: code, title } = await connection.insist(
    { open: { id, token: credentials.token, key, setup, create_key, rematch_of: earlier } },
    id,
    ({ created }) => created?.id === id && created.about,
  );
  const seat = seatAt(code);
  if (!seat.get()) seat.set({ ...credentials, since: Date.now(), title, known: true, errand });
  return { code, path: `/t/${code}${forgetful() ? toFragment(credentials) : ''}` };
}

/**
 * Tells a room of a table that is about to be opened.
 * @param {Connection} connection
 * @param {string} room
 * @param {string} table
 */
async function announce(connection, room, table) {
  const secret = keyTo(room).get()?.secret;
  await sendSigned(connection, room, secret, { open_table: { table } }).catch((error) => {
    // An earlier try has announced it.
    if (!(error instanceof Refused && error.kind === 'illegal')) throw error;
  });
}
