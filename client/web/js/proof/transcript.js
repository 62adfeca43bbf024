// Checks a transcript file.

import { Checker } from './checker.js';
import { compareReadable } from './readable.js';

const NOT_ONE = 'This file is not a Rollbook transcript.';
const FENCED =
  'This text is inside a Markdown code fence. Remove the lines of backticks or tildes around it, and try again.';

/**
 * Throws if the file is no transcript at all.
 * @param {Uint8Array} file
 */
export async function checkTranscript(file) {
  const text = asText(file);
  if (/^\s*(```|~~~)/m.test(text)) throw new Error(FENCED);
  const { values, cutOff } = jsonValues(text);
  const [header, ...lines] = values;
  if (header?.rollbook_transcript === undefined) throw new Error(NOT_ONE);
  const checker = new Checker();
  checker.unsupported = header.rollbook_transcript !== 1;
  if (checker.unsupported) return checker;
  for (const line of lines.filter((line) => !line.receipt)) {
    const entry = checker.add(line);
    const difference = entry && !checker.problem && compareReadable(line, entry);
    if (difference) {
      checker.fail(
        `Entry ${entry.seq} is wrong: its readable fields differ from its bytes: ${difference}.`,
      );
    }
  }
  await checker.signatures.settled;
  const named = ['table', 'game', 'rules', 'server_key'];
  if (checker.charter && named.some((field) => header[field] !== checker.charter?.[field])) {
    checker.fail('The header does not match the first entry.');
  }
  for (const { receipt } of lines) if (receipt) await checker.addReceipt(receipt);
  // Whatever was cut off, no receipt covers it.
  if (cutOff) checker.receipt = null;
  return checker;
}

/** @param {Uint8Array} file */
function asText(file) {
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[file[0]] ?? 'utf-8';
  return new TextDecoder(encoding).decode(file);
}

/**
 * The objects in a text, which may each span lines.
 * @param {string} text
 */
function jsonValues(text) {
  /** @type {any[]} */
  const values = [];
  let [depth, start, quoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) {
      values.push(parse(text.slice(start, at + 1), values.length));
      start = at + 1;
    }
  }
  return { values, cutOff: text.slice(start).trim() !== '' };
}

/** @param {string} json @param {number} before How many values came before it. */
function parse(json, before) {
  try {
    return JSON.parse(json.trim());
  } catch {
    throw new Error(before === 0 ? NOT_ONE : `Line ${before + 1} of this transcript is not JSON.`);
  }
}
