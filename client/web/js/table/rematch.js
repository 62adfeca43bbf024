// Another table for the same players.

import { seatAt } from '../store.js';
import { inviteLink, say } from './actions.js';
import { createTable, freshTicket } from './create.js';
import { freshCredentials } from './credentials.js';
import { memberOf } from './people.js';

/** @import { Setup } from '../types.js' */
/** @import { Session } from './session.js' */

/** @param {Session} session @returns {Setup} */
export function sameSetup({ about, view }) {
  if (!about || !view) throw new Error('The table has not loaded yet.');
  const { game, rules, pace, turn_ms } = about;
  const options = { ...about.options, ...view.table.board?.changed_options };
  const { members, seat_cap, public: listed, room, guests, witnessed } = view.table;
  const bots = members.filter(({ seat, bot }) => bot && seat !== null).length;
  const settings = { game, options, pace, turn_ms, seat_cap, bots, public: listed };
  return { settings, rules, room, guests, witnessed };
}

/** The viewer's name, if they played. @param {Session} session */
function playedAs({ view }) {
  const me = view && memberOf(view.table, view.you?.member);
  return me && me.seat !== null ? me.name : undefined;
}

/**
 * Opens the table and tells the others. Asking again gives the same table.
 * @param {Session} session
 * @param {Setup} [changed] In place of this table's.
 * @returns {Promise<string>} Its path, for the host alone.
 */
export async function rematch(session, changed) {
  const { connection, view } = session;
  connection.require();
  const setup = changed ?? sameSetup(session);
  const people = view?.table.members.filter(({ seat, bot }) => !bot && seat !== null);
  const [name, host] = [playedAs(session), view?.you?.host === true];
  const witness = Boolean(session.seat.witness);
  const needsNobody = people?.length === 1 && (witness || !setup.witnessed);
  const errand = name ? { name, start: !changed && host && needsNobody, witness } : undefined;
  session.remember({});
  const ticket = session.seat.rematch ?? freshTicket();
  session.remember({ rematch: ticket });
  // The webhook is the host's secret, so only their rematch keeps it.
  const earlier = host ? { table: session.code, token: session.seat.token } : undefined;
  const { code, path } = await createTable(connection, setup, { errand, ticket, earlier });
  // A muted player can still have a rematch, and pass its link on by other means.
  await say(session, 'table', `Rematch: ${inviteLink(session, code)}`, ticket.id).catch(() => {});
  return path;
}

/**
 * Has somebody who played here take a seat on arriving at the rematch.
 * @param {Session} session
 * @param {string} code
 */
export function acceptRematch(session, code) {
  const [name, seat] = [playedAs(session), seatAt(code)];
  if (!name || seat.get()) return;
  seat.set({
    ...freshCredentials(),
    since: Date.now(),
    errand: { name, start: false, witness: Boolean(session.seat.witness) },
  });
}
