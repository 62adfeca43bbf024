// Questions to the server that need no table to be followed.

import { randomHex } from '../proof/bytes.js';
import { forgetful, seatAt, setting } from '../store.js';
import { freshCredentials, keyOf, toFragment } from '../table/credentials.js';
import { Refused } from './link.js';

/** @import { Seat } from '../store.js' */
/** @import { Settings } from '../types.js' */
/** @import { Link } from './link.js' */

/** @param {Link} link */
export function askGames(link) {
  return link.request('games', null, (reply) => reply.games);
}

/** @param {Link} link */
export function askTables(link) {
  return link.request('tables', null, (reply) => reply.tables);
}

/**
 * How a table stands for one member. Ask about one table at a time.
 * @param {Link} link
 * @param {string} table
 * @param {string} token
 */
export async function peek(link, table, token) {
  // A table that has paused itself would take this look for a player's return.
  const watched = await askView(link, table, null);
  return watched.table.paused ? watched : askView(link, table, token);
}

/** @param {Link} link @param {string} table @param {string | null} token */
function askView(link, table, token) {
  let subscribed = false;
  return link.request({ subscribe: { table, token } }, null, (reply) => {
    subscribed ||= reply.subscribed?.about.table === table;
    return subscribed && reply.view;
  });
}

/**
 * Opens a table with this browser as its host.
 * @param {Link} link
 * @param {Settings} settings
 * @param {Seat['errand']} [errand]
 * @returns {Promise<{code: string, path: string}>} The path is for the host alone.
 */
export async function createTable(link, settings, errand) {
  const [id, credentials] = [randomHex(16), freshCredentials()];
  const [key, create_key] = [await keyOf(credentials), setting('create-key').get()];
  const message = { create: { id, token: credentials.token, key, settings, create_key } };
  const about = await link.request(
    message,
    id,
    ({ created }) => created?.id === id && created.about,
  );
  const code = about.table;
  seatAt(code).set({ ...credentials, since: Date.now(), title: about.title, known: true, errand });
  return { code, path: `/t/${code}${forgetful() ? toFragment(credentials) : ''}` };
}

/**
 * Reads one of a table's HTTP routes.
 * @param {string} table
 * @param {string} route
 */
export async function fetchText(table, route) {
  const response = await fetch(`/api/tables/${table}/${route}`).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  if (response.ok) return response.text();
  const unexplained = { kind: 'other', reason: `The server answered ${response.status}.` };
  throw new Refused(await response.json().catch(() => unexplained));
}
