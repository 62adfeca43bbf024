// Has the server read typed text, so that the page can sign what was understood.

import { randomHex } from '../proof/bytes.js';
import { personIn } from './choices.js';

/** @import { Arg, Verb } from '../types.js' */
/** @import { Actor } from './delivery.js' */

/**
 * @param {Actor} actor
 * @param {Verb} verb
 * @param {Arg[]} before The arguments that have been chosen already.
 * @param {string} typed The last argument, untouched.
 */
export async function readText({ connection, view }, verb, before, typed) {
  if (connection.lost || !view)
    throw new Error('This can be read only once the connection is back.');
  const chosen = before.map((arg) => arg.word ?? arg.number ?? personIn(view.table, arg)?.name);
  const id = randomHex(16);
  const { words, echo } = await connection.request(
    { read: { id, words: `${verb.name} ${[...chosen, typed].join(', ')}` } },
    id,
    ({ understood }) => understood?.id === id && understood,
  );
  if (verb.addressees) return { args: words.args, echo };
  const [arg, ...extra] = words.args.slice(before.length);
  const same = JSON.stringify(words.args.slice(0, before.length)) === JSON.stringify(before);
  if (!same || !arg || extra.length > 0)
    throw new Error(`That would be read as “${echo}”. Put it another way.`);
  return { args: words.args, echo };
}
