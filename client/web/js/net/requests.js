// Questions to the server that need no table to be followed.

import { Refused } from './connection.js';

/** @import { Connection } from './connection.js' */

/** @param {Connection} connection */
export function askGames(connection) {
  return connection.insist('games', null, (reply) => reply.games);
}

/** @param {Connection} connection */
export function askTables(connection) {
  return connection.insist('tables', null, (reply) => reply.tables);
}

/**
 * How a table stands for one member, who is not counted as present. Look at one table at a time.
 * @param {Connection} connection
 * @param {string} table
 * @param {string} token
 */
export function look(connection, table, token) {
  let answered = false;
  return connection.insist({ follow: { table, token, look: true } }, null, (reply) => {
    answered ||= reply.subscribed?.about.table === table;
    return answered && reply.view;
  });
}

/**
 * Reads one of a table's HTTP routes.
 * @param {Connection} connection
 * @param {string} table
 * @param {string} route
 */
export function fetchText(connection, table, route) {
  return fetchApi(connection, `tables/${table}/${route}`);
}

/** @param {Connection} connection @param {string} route */
export async function fetchApi({ origin }, route) {
  const response = await fetch(`${origin}/api/${route}`).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  if (response.ok) return response.text();
  const unexplained = { kind: 'other', reason: `The server answered ${response.status}.` };
  throw new Refused(await response.json().catch(() => unexplained));
}
