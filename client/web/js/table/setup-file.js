// A table's set-up as a small JSON file, which the rollbook command reads and writes too.

/** @import { About, Pace } from '../types.js' */

/**
 * @typedef {{game: string, options: Record<string, string>, pace?: Pace, turn_ms?: number | null,
 *   seat_cap?: number | null, bots?: number, public?: boolean, rules?: number,
 *   witnessed?: boolean}} SavedSetup
 */

/** @param {unknown} value */
const isCount = (value) => Number.isSafeInteger(value) && Number(value) >= 0;

/** @type {Map<string, (value: unknown) => boolean>} */
const FIELDS = new Map([
  ['game', (value) => typeof value === 'string'],
  ['options', (value) => typeof value === 'object' && !Array.isArray(value)],
  ['pace', (value) => ['live', 'post', 'manual'].some((pace) => pace === value)],
  ['public', (value) => typeof value === 'boolean'],
  ['witnessed', (value) => typeof value === 'boolean'],
  ['turn_ms', isCount],
  ['seat_cap', isCount],
  ['bots', isCount],
  ['rules', isCount],
]);

/** @param {About & {witnessed?: boolean}} about */
export function writeSetup({ game, pace, turn_ms, options, witnessed }) {
  const set = Object.entries(options).filter(([, value]) => value !== '');
  const spread = set.map(([name, value]) => [
    name,
    value.includes('\n') ? value.split('\n') : value,
  ]);
  return `${JSON.stringify({ game, pace, turn_ms, witnessed, options: Object.fromEntries(spread) }, null, 2)}\n`;
}

/**
 * Throws with the reason, if it is no set-up file. The server checks the options themselves.
 * @param {string} text
 * @returns {SavedSetup}
 */
export function readSetup(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch (error) {
    throw new Error(
      `This is not a set-up file, which is JSON: ${/** @type {Error} */ (error).message}`,
    );
  }
  if (!file?.game) throw new Error('This is not a set-up file: it names no “game”.');
  const given = Object.entries(file).filter(([, value]) => value !== null);
  for (const [name, value] of given) {
    const fits = FIELDS.get(name);
    if (!fits)
      throw new Error(`A set-up file has no “${name}”. It has ${[...FIELDS.keys()].join(', ')}.`);
    if (!fits(value)) throw new Error(`The file's “${name}” cannot be ${JSON.stringify(value)}.`);
  }
  const options = Object.entries(file.options ?? {}).map(([name, value]) => {
    const lines = [value].flat();
    if (lines.some((line) => typeof line === 'object')) {
      throw new Error(
        `The option “${name}” must be text, a number, true, false or a list of lines.`,
      );
    }
    return [name, lines.join('\n')];
  });
  return { ...Object.fromEntries(given), game: file.game, options: Object.fromEntries(options) };
}
