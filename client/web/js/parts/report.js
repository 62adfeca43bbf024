// What the page has checked of a record, and what it found.

import { hasKeys } from '../proof/keys.js';
import { note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { count } from '../ui/words.js';

/** @import { Checker } from '../proof/checker.js' */
/** @import { Child } from '../ui/dom.js' */

/** @param {Checker} checker */
export function mismatch({ problem }) {
  return (
    problem !== null &&
    note('alarm', h('strong', null, 'Mismatch! Do not trust this game.'), h('p', null, problem))
  );
}

export function unsupported() {
  return note(
    'warn',
    'This record is in a later format than this page knows, so nothing was checked.',
  );
}

export function whatIsOff() {
  const why = isSecureContext
    ? 'This browser has no Ed25519'
    : 'On plain HTTP a browser has no WebCrypto';
  return `${why}, so moves made here are not signed and the server's signatures are not checked. The chain and every roll still are.`;
}

/** @param {Checker} checker */
export function report(checker) {
  if (checker.unsupported) return unsupported();
  const audit = h(
    'p.quiet',
    null,
    'This page checks the record and the dice. ',
    h('code', null, 'rollbook audit'),
    " checks the rules too, and the players' signatures.",
  );
  return [mismatch(checker) || [verdict(checker), findings(checker)], audit];
}

/** @param {Checker} checker */
function verdict({ complete }) {
  const text = complete
    ? 'Every roll follows from the seed.'
    : 'Nothing is wrong so far, but the record is incomplete.';
  return h(
    'p.verdict',
    { class: complete && 'complete' },
    icon(complete ? 'sealed' : 'clock'),
    text,
  );
}

/** @param {Checker} checker */
function findings({ hashes, rolls, dice, receipt, charter, closedSeals }) {
  const waiting = rolls.filter(({ status }) => status !== 'checked').length;
  const entries = hashes.length === 1 ? '1 entry' : `${hashes.length.toLocaleString('en')} entries`;
  const code = (/** @type {string} */ hex) => h('code', null, hex);
  return h(
    'ul.findings',
    null,
    finding(hashes.length > 0, 'Chain', `${entries}, each hashed onto the one before.`),
    finding(
      waiting === 0,
      'Rolls',
      `${count(rolls.length - waiting, 'roll')} drawn again from the hashed bytes.`,
      waiting > 0 && ` ${waiting} more can be checked once the seed and all secrets are out.`,
    ),
    dice.seed
      ? finding(
          true,
          'Seed',
          'It matches the commitment made before anybody joined: ',
          code(dice.seed),
        )
      : finding(
          false,
          'Seed',
          'Secret until the end. The server is committed to it by ',
          code(dice.commitment),
        ),
    closedSeals > 0
      ? finding(false, 'Secrets', `${count(closedSeals, 'secret')} still sealed.`)
      : finding(true, 'Secrets', 'None is sealed, and each that was matches its seal.'),
    hasKeys && receipt
      ? finding(
          receipt.seq === hashes.length - 1,
          'Receipt',
          `Signed up to entry ${receipt.seq} by the key `,
          code(charter?.server_key),
        )
      : finding(false, 'Receipt', hasKeys ? 'There is none that covers the record.' : whatIsOff()),
  );
}

/** @param {boolean} done @param {string} subject @param {...Child} detail */
function finding(done, subject, ...detail) {
  return h(
    'li',
    { class: done && 'done' },
    icon(done ? 'check' : 'clock'),
    h('div', null, h('strong', null, subject), h('p', null, detail)),
  );
}
