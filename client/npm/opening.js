// The two ways to a table: following a link, and creating one.

import { Connection } from '../web/js/net/connection.js';
import { createTable, freshTicket } from '../web/js/table/create.js';
import { readLink } from '../web/js/text/links.js';
import { Table } from './table.js';

/** @import { Settings } from '../web/js/types.js' */

/**
 * @typedef {object} Options
 * @property {string} [serverKey] The key that the server must have, as `rollbook trust` shows it.
 */

/** @param {string} link */
function originOf(link) {
  const url = URL.canParse(link) ? new URL(link) : null;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url.origin;
  // A private link must not end up in a log.
  throw new Error('A link must begin with http:// or https://.');
}

/**
 * Follows a table, once its history has been checked. A private link gives its place too.
 * @param {string} link
 * @param {Options} [options]
 */
export async function follow(link, { serverKey } = {}) {
  const { code, credentials } = readLink(link);
  return Table.open({ origin: originOf(link), code, credentials, serverKey });
}

/**
 * Opens a table, and follows it as its host.
 * @param {string} server Its address.
 * @param {Partial<Omit<Settings, 'options'>> & {game: string, witnessed?: boolean, rules?: number,
 *   options?: Record<string, string | number | boolean | string[]>}} settings
 * @param {Options} [options]
 */
export async function create(server, settings, { serverKey } = {}) {
  const [origin, ticket] = [originOf(server), freshTicket()];
  /** @type {(error: Error) => void} */
  let fail;
  /** @type {Promise<never>} */
  const unreachable = new Promise((_, reject) => (fail = reject));
  const connection = new Connection(origin, {
    changed() {
      if (!connection.hello) fail(new Error(`${origin} cannot be reached.`));
      else if (connection.hello.server_key !== (serverKey ??= connection.hello.server_key)) {
        // At once, so that the host's token is never sent.
        connection.close();
        fail(new Error('The server has another key.'));
      }
    },
  });
  try {
    const { witnessed, rules, options = {}, ...rest } = settings;
    const texts = Object.entries(options).map(([name, value]) => [name, [value].flat().join('\n')]);
    const own = /** @type {Settings} */ ({ ...rest, options: Object.fromEntries(texts) });
    const setup = { settings: own, witnessed, rules };
    const { code } = await Promise.race([createTable(connection, setup, { ticket }), unreachable]);
    return await Table.open({ origin, code, credentials: ticket.credentials, serverKey });
  } finally {
    connection.close();
  }
}
