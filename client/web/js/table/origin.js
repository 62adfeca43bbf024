// Where one roll came from and who could have known it, in plain words, with the values to check it.

import { list } from '../text/words.js';

/** @import { Checker } from '../proof/checker.js' */
/** @import { CheckedRoll } from '../proof/dice.js' */

/** @typedef {{name: string, value: string, rule: string}} Value */

/**
 * As `rollbook audit --roll` counts. Secret rolls come last, so that everybody has the same numbers
 * while the game runs, and they have none until every seal is open.
 * @param {Checker} checker
 * @param {CheckedRoll} roll
 */
export function numberOf({ rolls, closedSeals, forgotten }, roll) {
  const isSecret = (/** @type {CheckedRoll} */ { lane }) => lane === 'secret';
  if (isSecret(roll) && closedSeals > 0) return null;
  const held = [...rolls.filter((one) => !isSecret(one)), ...rolls.filter(isSecret)];
  return forgotten.rolls - (isSecret(roll) ? 0 : forgotten.secret) + held.indexOf(roll) + 1;
}

/** @param {CheckedRoll} roll */
export function cameFrom({ lane, source, status, hold }) {
  const mixed = 'the random bytes that each player added on joining';
  const made =
    lane === 'open'
      ? `It was drawn from a key that the server had promised${source ? ` in entry ${source.promisedIn}` : ''}, mixed with ${mixed}.`
      : `It was drawn from the seed that the server committed to before anybody joined, mixed with ${mixed}.`;
  const outcomes = {
    checked: 'This page has drawn it again, and got the same number.',
    pending: 'The seed is secret until the game ends. This page will draw it again then.',
    failed: 'This page has drawn it again, and the number does not hold.',
    unchecked: 'This page could not check that.',
  };
  const names = hold?.shares.map(({ name }) => name) ?? [];
  const shared = `A secret share from ${list(names)} went in too, given only after the move was fixed in entry ${hold?.seq}.`;
  return [made, ...(names.length > 0 ? [shared] : []), outcomes[status]];
}

/** @param {Checker} checker @param {CheckedRoll} roll */
export function knownTo({ witnesses }, { hold, lane, status }) {
  if (status === 'failed' || status === 'unchecked')
    return ['That cannot be told from a record that does not check.'];
  const names = list(hold?.shares.map(({ name }) => name) ?? []);
  if (hold?.dropped.length) {
    return [
      `It does not count as witnessed: ${list(hold.dropped)} was dropped while the move was held.`,
      'Whoever runs the server may have seen what the dice would give with and without that share, and had the host choose.',
    ];
  }
  if (names) {
    const read = lane === 'secret' ? ['Once it was rolled, they could read it.'] : [];
    return [
      `Nobody, before the move was fixed. Whoever runs the server would have needed the help of ${names}.`,
      ...read,
    ];
  }
  if (witnesses.wanted)
    return ['No witness was left, so whoever runs the server could have worked it out beforehand.'];
  return [
    'Whoever runs the server could have worked it out from the start of the game, but could not change it unnoticed.',
    'No player or host could, without their help.',
  ];
}

/**
 * @param {Checker} checker
 * @param {CheckedRoll} roll
 * @returns {Value[]} Each follows from those before it. None, if it has not been drawn again.
 */
export function working({ dice, witnesses }, { lane, low, high, source, draw, hold, blend }) {
  if (!source || !draw) return [];
  /** @type {(name: string, value: unknown, rule: string) => Value} */
  const row = (name, value, rule) => ({ name, value: String(value), rule });
  const secret =
    lane === 'open'
      ? [
          row('key', source.key, 'revealed with the roll'),
          row('promise', source.promise, `H("promise", key), in entry ${source.promisedIn}`),
        ]
      : [
          row('seed', dice.seed, 'revealed at the end'),
          row('commitment', dice.commitment, 'H("seed", seed), in entry 0'),
          row('n', source.n, `how many ${lane} rolls came before`),
        ];
  const shares = (hold?.shares ?? []).map((share, i) => ({ ...share, label: `share ${i + 1}` }));
  const blended = [
    ...shares.flatMap(({ label, name, value, promise }) => [
      row(label, value, `from ${name}`),
      row(`promise of ${label}`, promise, `H("promise", ${label}), made before the move`),
    ]),
    row('blend', blend, `H("blend", ${['pool', ...shares.map(({ label }) => label)].join(', ')})`),
  ];
  const last = witnesses.wanted ? 'blend' : 'pool';
  const keyed = lane === 'open' ? `"open", key, ${last}` : `"${lane}", seed, n, ${last}`;
  return [
    ...secret,
    row('pool', dice.pool, "the hash of the players' random bytes, fixed at the start"),
    ...(witnesses.wanted ? blended : []),
    row('stream', draw.stream, `H(${keyed})`),
    row('word', draw.word, `number ${draw.nth} of that stream`),
    row('roll', draw.value, `${low} + (word mod ${high - low + 1})`),
  ];
}

export const NOTATION =
  'H(label, …) is the SHA-256 of “rollbook/1/”, the label, a zero byte and the parts as bytes, with a number as 8 bytes, big-endian. A stream is ChaCha20 with that key and a zero nonce, read as little-endian 32-bit words.';
