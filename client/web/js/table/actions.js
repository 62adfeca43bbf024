// What a member sends to a table. Each input is signed if it can be, and sent until it is answered.

import { Refused } from '../net/link.js';
import { createTable } from '../net/requests.js';
import { randomHex } from '../proof/bytes.js';
import { hasKeys } from '../proof/keys.js';
import { signed } from '../proof/signing.js';
import { oneLine } from '../ui/words.js';
import { freshCredentials, keyOf } from './credentials.js';

/** @import { Channel, Intent, Move, Submission } from '../types.js' */
/** @import { Session } from './session.js' */

const TRIES = 5;
const RETRY_MS = 1000;

/**
 * @param {Session} session
 * @param {Intent} intent
 * @param {Partial<Submission>} [details]
 */
async function act(session, intent, details) {
  const [id, salt] = [randomHex(16), randomHex(16)];
  const submission = { id, prompt: null, intent, post: null, salt, signed: null, ...details };
  for (let tries = 1; ; tries++) {
    await session.ready();
    const message = { act: await prove(session, submission) };
    try {
      return await session.link.request(
        message,
        submission.id,
        ({ accepted }) => accepted?.id === submission.id,
      );
    } catch (error) {
      const passing = error instanceof Refused && ['stale', 'unavailable'].includes(error.kind);
      if (!passing || tries === TRIES) throw error;
      if (error.kind !== 'stale') await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

/** @param {Session} session @param {Submission} submission */
function prove({ seat: { token, secret }, view, book }, submission) {
  if (!secret) return submission;
  if (!hasKeys) throw new Error('This seat signs its moves, and this page cannot sign.');
  const { hashes } = book.checker;
  const place = { table: hashes[0], by: view?.you?.member ?? null, count: view?.you?.count ?? 0 };
  const seq = hashes.length - 1;
  return signed(submission, { token, secret }, place, { seq, hash: hashes[seq] });
}

/**
 * @param {Session} session
 * @param {Move} move
 * @param {number | null} prompt The one that was on screen.
 * @param {string} [text] A written post.
 */
export function play(session, move, prompt, text) {
  return act(session, { move }, { prompt, post: text ? { text, salt: randomHex(16) } : null });
}

/** @param {Session} session @param {string} verb @param {Move['args']} args */
export function command(session, verb, ...args) {
  return play(session, { scope: 'table', verb, args }, session.reveal.view?.you?.prompt ?? null);
}

/** @param {Session} session @param {string} typedName @param {'join' | 'bench'} how */
export async function sitDown(session, typedName, how) {
  const name = oneLine(typedName);
  if (!name) throw new Error('Type a name first.');
  await session.ready();
  const key = await keyOf(session.seat);
  if (how === 'bench') {
    session.remember({});
    await act(session, { bench: { name, key } });
  } else {
    // The commitment is on the page by now, so the server cannot have chosen its seed to suit.
    const join = { id: randomHex(16), entropy: randomHex(32) };
    session.remember({ join });
    await act(session, { join: { name, entropy: join.entropy, key } }, { id: join.id });
    session.remember({ join: { ...join, accepted: true } });
  }
}

/**
 * Does what the page that opened this table left for it to do.
 * @param {Session} session
 */
export async function runErrand(session) {
  const { errand } = session.seat;
  if (!errand) return;
  await session.ready();
  session.remember({ errand: undefined });
  await sitDown(session, errand.name, 'join');
  if (errand.start) await command(session, 'start');
}

/**
 * Replaces the member's credentials, which ends every earlier private link.
 * @param {Session} session
 * @param {boolean} keyed
 */
export async function rekey(session, keyed) {
  const next = freshCredentials(keyed);
  session.remember({ next });
  await act(session, { rekey: { token: next.token, key: await keyOf(next) } });
  if (session.seat.token === next.token) return;
  session.remember({ ...next, next: undefined });
  session.use(session.seat);
}

/** @param {Session} session @param {'say' | 'notify'} kind @param {object} fields */
async function ask(session, kind, fields) {
  const id = randomHex(16);
  await session.ready();
  await session.link.request({ [kind]: { id, ...fields } }, id, ({ done }) => done?.id === id);
}

/** @param {Session} session @param {Channel} to @param {string} text */
export function say(session, to, text) {
  return ask(session, 'say', { to, text });
}

/** @param {Session} session @param {object} choice A `NoticeSetting`. */
export function notify(session, choice) {
  return ask(session, 'notify', { setting: choice });
}

/** @param {Session} session @param {string} [code] */
export function inviteLink(session, code = session.code) {
  return `${session.link.hello?.public_url?.replace(/\/+$/, '') ?? location.origin}/t/${code}`;
}

/**
 * Opens a table like this one, tells the others, and goes there.
 * @param {Session} session
 */
export async function rematch(session) {
  if (!session.about || !session.view) return;
  const { game, options, pace, turn_ms } = session.about;
  const { table, you } = session.view;
  const players = table.members.filter(({ seat }) => seat !== null);
  const bots = players.filter(({ bot }) => bot).length;
  const me = players.find(({ id }) => id === you?.member);
  const errand = me && { name: me.name, start: bots === players.length - 1 && you?.host === true };
  const { seat_cap, public: listed } = table;
  const settings = { game, options, pace, turn_ms, seat_cap, bots, public: listed };
  const { code, path } = await createTable(session.link, settings, errand);
  // A muted player can still have a rematch, and pass its link on by other means.
  await say(session, 'table', `Rematch: ${inviteLink(session, code)}`).catch(() => {});
  location.assign(path);
}
