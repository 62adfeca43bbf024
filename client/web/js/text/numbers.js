// The reader of whole numbers.

import { bareValue, oneLine } from './tidy.js';

/**
 * The digits, if they stand alone or in thousands.
 * @param {string} text
 */
export function ungrouped(text) {
  return /^(\d+|[1-9]\d{0,2}([, '’_])\d{3}(\2\d{3})*)$/.test(text) ? text.replace(/\D/g, '') : null;
}

/**
 * Reads `5`, `−5`, `#5`, `5.00` or `1,000`. Throws at `1.000` and `1,5`, whose meaning depends on the
 * country.
 * @param {string} typed
 */
export function readNumber(typed) {
  const text = bareValue(typed).replace(/^#/, '');
  const sign = text.startsWith('-') ? '-' : '';
  const whole = text.replace(/^[-+] ?/, '').replace(/\.00?$/, '');
  const [digits, abroad] = [ungrouped(whole), ungrouped(whole.replaceAll('.', ','))];
  const shown = `“${oneLine(typed)}”`;
  if (digits === null && abroad !== null) {
    throw new Error(`${shown} can be read in two ways. If you mean ${sign}${abroad}, write that.`);
  }
  if (digits === null) throw new Error(`${shown} is not a whole number.`);
  if (!Number.isSafeInteger(Number(digits))) throw new Error(`${shown} is too large.`);
  return Number(sign + digits) || 0;
}
