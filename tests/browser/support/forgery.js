// Changing a record, as a cheat would.

import { decode, encode } from '../../../client/web/js/proof/codec.js';
import { ENTRY } from '../../../client/web/js/proof/format.js';
import { hash } from '../../../client/web/js/proof/hash.js';

export function rewrite(record, change) {
  const entry = decode(ENTRY, Buffer.from(record.raw, 'base64'));
  change(entry);
  record.raw = Buffer.from(encode(ENTRY, entry)).toString('base64');
}

/** Another face of the same die. */
export const otherFace = ({ low, high, value }) => (value === high ? low : value + 1);

export const isDie = ({ type, low, high }) => type === 'rolled' && low < high;

/** Makes the chain fit the entries again. The receipt cannot follow, so it goes. */
export function rechain(lines) {
  let previous = '00'.repeat(32);
  for (const line of lines.filter(({ raw }) => raw)) {
    previous = line.hash = hash('entry', previous, Buffer.from(line.raw, 'base64'));
  }
  return lines.filter(({ receipt }) => !receipt);
}

export const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const joinLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
