// Turning values into words, and tidying what people type.

/** @param {number} n @param {string} noun */
export function count(n, noun) {
  return `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
}

/**
 * "Ann, Bob and 3 others".
 * @param {string[]} names
 */
export function list(names, most = 4) {
  const rest = `${names.length - most + 1} others`;
  const shown = names.length > most ? [...names.slice(0, most - 1), rest] : names;
  return new Intl.ListFormat('en-GB').format(shown);
}

/**
 * `long-range` as "Long range".
 * @param {string} word
 */
export function label(word) {
  return word.charAt(0).toUpperCase() + word.slice(1).replace(/[-_]/g, ' ');
}

/**
 * The server quotes with backticks, as suits a terminal.
 * @param {string} sentence
 */
export function quoted(sentence) {
  return sentence.replace(/`([^`]*)`/g, '“$1”');
}

/** Seconds in each unit of time. */
const UNITS = { seconds: 1, minutes: 60, hours: 3600, days: 86_400 };

/**
 * "0:42", "3h 5m" or "2d 4h".
 * @param {number} ms
 */
export function timeLeft(ms) {
  const s = Math.max(0, Math.ceil(ms / 1000));
  const [days, hours, minutes] = [s / 86_400, (s / 3600) % 24, (s / 60) % 60].map(Math.floor);
  if (days) return `${days}d ${hours}h`;
  if (hours) return `${hours}h ${minutes}m`;
  return `${minutes}:${String(s % 60).padStart(2, '0')}`;
}

const UNWANTED = /[\p{Cc}\u2028-\u202e\u2066-\u2069\u200b\ufeff]/gu;

/**
 * Text as the record keeps it. What is signed cannot be tidied by the server.
 * @param {string} typed
 */
export function oneLine(typed) {
  const words = typed.replace(/\p{Cs}/gu, '\ufffd').split(/\p{White_Space}+/u);
  const clean = words.map((word) => word.replace(UNWANTED, '').normalize('NFC'));
  return clean.filter(Boolean).join(' ');
}

/** @param {string} typed */
export function paragraphs(typed) {
  const lines = typed.split(/\r\n|[\n\r\u2028]/);
  return lines.map(oneLine).join('\n').trim();
}

/**
 * The code in a table's link, or in a code as people copy it.
 * @param {string} typed
 */
export function tableCode(typed) {
  const bare = (/\/t\/([^/?#]+)/i.exec(typed)?.[1] ?? typed).normalize('NFKC').toUpperCase();
  const code = bare
    .replace(/[\s\p{Cf}-]|%20/gu, '')
    .replace(/O/g, '0')
    .replace(/[IL]/g, '1');
  return /^[0-9A-HJKMNP-TV-Z]{10}$/.test(code) ? code : null;
}

/**
 * The seconds in "90s", "5 min" or "1h 30m". A bare number is minutes.
 * @param {string} typed
 */
export function seconds(typed) {
  const text = typed.trim().toLowerCase();
  if (!/^(\d+(\.\d+)?\s*([a-z]+\s*|$))+$/.test(text)) return null;
  let total = 0;
  for (const [, amount, name] of text.matchAll(/([\d.]+)\s*([a-z]*)/g)) {
    const stem = name.replace(/^(sec|min|hr)s?$/, (short) => short[0]) || 'm';
    const unit = Object.entries(UNITS).find(([long]) => long.startsWith(stem));
    if (!unit) return null;
    total += Number(amount) * unit[1];
  }
  return Math.round(total);
}
