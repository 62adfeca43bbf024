// Getting one input to the table: signing it, and telling a refusal from a reason to try again.

import { Disconnected, Refused } from '../net/connection.js';
import { randomHex } from '../proof/bytes.js';
import { hasKeys } from '../proof/keys.js';
import { signed } from '../proof/signing.js';

/** @import { Intent, Submission } from '../types.js' */
/** @import { ProxySession } from './proxy-session.js' */
/** @import { Session } from './session.js' */

/** @typedef {Session | ProxySession} Actor Whoever can send inputs. */

/** The wait before another try, after each kind of refusal that passes. */
const RETRY_MS = new Map([
  ['stale', 100],
  ['unavailable', 1500],
  ['held', 1500],
]);

/** @param {Intent} intent @param {Partial<Submission>} [details] @returns {Submission} */
export function submission(intent, details) {
  const [id, salt] = [randomHex(16), randomHex(16)];
  return { id, prompt: null, intent, post: null, salt, signed: null, ...details };
}

/** @param {Actor} session @param {Submission} input */
export async function sign({ seat: { token, secret }, view, story }, input) {
  if (!secret) return input;
  if (!hasKeys) throw new Error('This seat signs its moves, and this page cannot sign.');
  const { hashes } = story.checker;
  const place = { table: hashes[0], by: view?.you?.member ?? null, count: view?.you?.count ?? 0 };
  const seq = hashes.length - 1;
  return signed(input, { token, secret }, place, { seq, hash: hashes[seq] });
}

/**
 * Sends a message once. Throws if it is refused for good.
 * @param {Actor} session
 * @param {string} id
 * @param {unknown} message
 * @returns {Promise<boolean>} False if it should be sent again.
 */
export async function tryOnce({ connection }, id, message) {
  try {
    return await connection.request(
      message,
      id,
      ({ accepted, done }) => (accepted ?? done)?.id === id,
    );
  } catch (error) {
    const wait = error instanceof Refused ? RETRY_MS.get(error.kind) : undefined;
    if (wait === undefined && !(error instanceof Disconnected)) throw error;
    await new Promise((resume) => setTimeout(resume, wait));
    return false;
  }
}

/**
 * Sends an input until the record has it, for as long as the page is open.
 * @param {Actor} session
 * @param {Submission} input
 */
export async function deliver(session, input) {
  for (;;) {
    await session.ready();
    if (session.story.has(input.id)) return;
    if (await tryOnce(session, input.id, { act: await sign(session, input) })) return;
  }
}
