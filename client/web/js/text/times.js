// The reader of lengths of time.

import { ungrouped } from './numbers.js';
import { bareValue, oneLine } from './tidy.js';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** @type {[ms: number, names: RegExp][]} */
const UNITS = [
  [1, /^(ms|msec|millis|milliseconds?)$/],
  [1000, /^(s|secs?|seconds?)$/],
  [MINUTE, /^(m|mins?|minutes?)$/],
  [HOUR, /^(h|hrs?|hours?)$/],
  [DAY, /^(d|days?)$/],
  [7 * DAY, /^(w|wks?|weeks?)$/],
  [30.44 * DAY, /^months?$/],
  [365.25 * DAY, /^(y|yrs?|years?)$/],
];

/**
 * The milliseconds in `90s`, `1h 30m`, `1h30`, `1.5h`, `an hour` or `1:30:00`. A bare number is minutes.
 * @param {string} typed
 */
export function readTime(typed) {
  const shown = `“${oneLine(typed)}”`;
  const text = bareValue(typed)
    .toLowerCase()
    .replace(/^(\+|by |for )/, '');
  if (/^\d+:\d+$/.test(text))
    throw new Error(`${shown} could be hours or minutes. Write it as 1h 30m or 1m 30s.`);
  const inFigures = text
    .replace(/^(\d+):([0-5]\d):([0-5]\d)$/, '$1h $2m $3s')
    .replace(/^(half )?an? (?=\p{L})/u, (_, half) => (half ? '0.5' : '1'))
    .replaceAll(' and ', ' ');
  const ms = Math.round(Number.isNaN(amount(text)) ? sum(inFigures) : amount(text) * MINUTE);
  if (!Number.isSafeInteger(ms))
    throw new Error(`${shown} is not a length of time. Try 90s, 5m, 12h or 2d.`);
  return ms;
}

/** Amounts, each with a unit of its own, or NaN. @param {string} text */
function sum(text) {
  /** @type {number[]} */
  const used = [];
  let total = text ? 0 : NaN;
  for (const [term, figure, name] of text.matchAll(/(\P{L}*)(\p{L}*)(?:\. )?[, ]*/gu)) {
    if (!term) continue;
    const larger = used.at(-1) ?? 0;
    const implied = !name && [HOUR, MINUTE].includes(larger) && /^[0-5]\d$/.test(figure);
    const unit = implied ? larger / 60 : (UNITS.find(([, names]) => names.test(name))?.[0] ?? NaN);
    if (used.includes(unit)) return NaN;
    used.push(unit);
    total += amount(figure.trimEnd()) * unit;
  }
  return total;
}

/** `90`, `1,000`, `1.5` or `1,5`, or else NaN. @param {string} text */
function amount(text) {
  // `1 500s` is more likely a slip than a number in thousands.
  if (text.includes(' ')) return NaN;
  const digits = ungrouped(text);
  if (digits !== null) return Number(digits);
  const isClear = /^\d*[.,]\d{1,9}$/.test(text) && ungrouped(text.replace('.', ',')) === null;
  return isClear ? Number(text.replace(',', '.')) : NaN;
}
