// What a member does at a table.

import { Refused } from '../net/connection.js';
import { randomHex } from '../proof/bytes.js';
import { oneLine } from '../text/tidy.js';
import { moveWords } from './choices.js';
import { freshCredentials, keyOf } from './credentials.js';
import { deliver, submission } from './delivery.js';
import { memberOf } from './people.js';

/** @import { Unsent } from '../store.js' */
/** @import { Channel, Move } from '../types.js' */
/** @import { Actor } from './delivery.js' */
/** @import { Session } from './session.js' */

/** @param {Actor} session @param {Pick<Unsent, 'id' | 'what' | 'act' | 'say'>} item */
async function send(session, item) {
  const { view, outbox } = session;
  if (!view?.you) throw new Error('You have no place at this table.');
  await outbox.add({ ...item, member: view.you.member, count: view.you.count, at: Date.now() });
  if ('quickHold' in session) await session.quickHold;
}

/**
 * @param {Actor} session
 * @param {Move} move
 * @param {number | null} prompt The one that was on screen.
 * @param {string} [text] A written post.
 */
export function play(session, move, prompt, text) {
  const act = submission({ move }, { prompt, post: text ? { text, salt: randomHex(16) } : null });
  const what = session.view ? moveWords(session.view, move) : move.verb;
  return send(session, { id: act.id, what, act });
}

/** @param {Actor} session @param {string} verb @param {Move['args']} args */
export function command(session, verb, ...args) {
  return play(session, { scope: 'table', verb, args }, session.view?.you?.prompt ?? null);
}

/** @param {Session} session @param {Channel} to @param {string} text */
export function say(session, to, text, id = randomHex(16)) {
  return send(session, { id, what: text, say: { to, text } });
}

/**
 * At a room's table, a member sits under the room's name and key, and a guest under neither.
 * @param {Session} session
 * @returns The member's name.
 */
async function dressForRoom(session) {
  const { room, code } = session;
  if (!room) return null;
  await room.refresh();
  if (room.failure) throw room.failure;
  if (!session.view?.you) {
    const own = room.seatAt(code);
    if (room.member && own) session.start(own);
    else if (session.seat.token === own?.token) {
      session.start({ ...freshCredentials(), since: Date.now() });
    }
    await session.ready();
  }
  return room.member?.name;
}

/** @param {Session} session @param {string} typedName @param {'join' | 'bench'} how */
export async function sitDown(session, typedName, how) {
  await session.ready();
  const name = (await dressForRoom(session)) ?? oneLine(typedName);
  if (!name) throw new Error('Type a name first.');
  const key = await keyOf(session.seat);
  if (how === 'bench') {
    session.remember({});
    await deliver(session, submission({ bench: { name, key } }));
  } else {
    // The commitment is on the page by now, so the server cannot have chosen its seed to suit.
    const join = { id: randomHex(16), entropy: randomHex(32) };
    session.remember({ join });
    await deliver(
      session,
      submission({ join: { name, entropy: join.entropy, key } }, { id: join.id }),
    );
    session.remember({ join: { ...join, accepted: true } });
  }
  if (session.witness?.wanted) await becomeWitness(session);
}

/** @param {Session} session @param {string} [typedName] For somebody who has no place yet. */
export async function becomeWitness(session, typedName = '') {
  const { witness } = session;
  if (!witness) throw new Error('There is nowhere to keep what a witness answers.');
  witness.wanted = false;
  await session.ready();
  const { view } = session;
  const name =
    (view && memberOf(view.table, view.you?.member)?.name) ??
    (await dressForRoom(session)) ??
    oneLine(typedName);
  if (!name) throw new Error('Type a name first.');
  const own = await witness.enlist();
  session.remember({});
  await deliver(session, submission({ witness: { name, key: await keyOf(session.seat), ...own } }));
  session.remember({ witness: own.witness_key });
}

/**
 * Does what the page that opened this table left for it to do.
 * @param {Session} session
 */
export async function runErrand(session) {
  const { errand } = session.seat;
  if (!errand) return;
  await session.ready();
  // A game that starts at once, against bots, is not worth saving a link for.
  session.remember({ errand: undefined, offered: errand.start });
  const { view } = session;
  // Another of a room member's devices may have sat down first.
  if (view && memberOf(view.table, view.you?.member)?.standing === 'player') return;
  await sitDown(session, errand.name, 'join');
  if (errand.witness && view?.table.witnessed) await becomeWitness(session);
  if (errand.start) await command(session, 'start');
}

/** For an owner of the table's room. @param {Session} session */
export async function takeOverTable(session) {
  session.connection.require();
  if (!session.view?.you) {
    await sitDown(session, '', 'bench');
    // The view that has the new place may come after the answer.
    session.use(session.seat);
    await session.ready();
  }
  await command(session, 'take-over');
}

/**
 * Replaces the member's credentials, which ends every earlier private link.
 * @param {Session} session
 * @param {boolean} keyed
 */
export async function rekey(session, keyed) {
  session.connection.require();
  session.remember({});
  // Credentials that were sent before may yet be accepted, so they are never replaced by others.
  const { id = randomHex(16), ...next } = session.seat.next ?? {
    id: undefined,
    ...freshCredentials(keyed),
  };
  session.remember({ next: { id, ...next } });
  try {
    const intent = { rekey: { token: next.token, key: await keyOf(next) } };
    await deliver(session, submission(intent, { id }));
  } catch (error) {
    if (error instanceof Refused && session.view?.you) session.remember({ next: undefined });
    throw error;
  }
  if (session.seat.token === next.token) return;
  session.remember({ ...next, next: undefined });
  session.use(session.seat);
}

/** @param {Session} session @param {object} setting A `NoticeSetting`. */
export async function notify(session, setting) {
  session.connection.require();
  const id = randomHex(16);
  await session.ready();
  await session.connection.request({ notify: { id, setting } }, id, ({ done }) => done?.id === id);
}

/** @param {Session} session @param {string} [code] */
export function inviteLink({ connection, code: own }, code = own) {
  return `${connection.publicUrl}/t/${code}`;
}
