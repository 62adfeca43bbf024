// Turning values into words.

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
 * "1 hour 30 minutes".
 * @param {number} seconds
 */
export function duration(seconds) {
  const parts = Object.entries(UNITS).flatMap(([name, size], i, units) => {
    const amount = Math.floor((seconds % (units[i + 1]?.[1] ?? Infinity)) / size);
    return amount > 0 ? count(amount, name.slice(0, -1)) : [];
  });
  return parts.reverse().join(' ') || '0 seconds';
}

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
