// What the page has checked of a record, and what it found.

import { hasKeys } from '../proof/keys.js';
import { isWitnessed } from '../proof/witnesses.js';
import { count, list } from '../text/words.js';
import { isolated, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { updateNote } from './update.js';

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
  return updateNote(
    'This record is newer than this page, which cannot check all of it. That says nothing against it.',
  );
}

export function whatIsOff() {
  const why = isSecureContext
    ? 'This browser has no Ed25519'
    : 'On plain HTTP a browser has no WebCrypto';
  return `${why}, so moves made here are not signed and no signature is checked. The chain and every roll still are.`;
}

/** @param {Checker} checker */
export function report(checker) {
  if (checker.unsupported) return mismatch(checker) || unsupported();
  const audit = h(
    'p.quiet',
    null,
    "Not checked here: that the rulings follow the game's rules, and the readable form of the game's own events, which only its rules can decode. ",
    h('code', null, 'rollbook audit'),
    ' checks those too.',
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
function findings(checker) {
  const { hashes, rolls, dice, receipt, charter, closedSeals, forgotten } = checker;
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
      `${count(forgotten.rolls + rolls.length - waiting, 'roll')} drawn again from the hashed bytes.`,
      waiting > 0 && ` ${waiting} more can be checked once the seed and all secrets are out.`,
    ),
    checker.witnesses.wanted && witnessing(checker),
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

/** @param {Checker} checker */
function witnessing({ witnesses: { all, holds, open, startedIn }, rolls, forgotten, outcome }) {
  const rolled = forgotten.rolls + rolls.length;
  const witnessed = forgotten.witnessed + rolls.filter(({ hold }) => isWitnessed(hold)).length;
  const names = new Set(holds.flatMap(({ shares }) => shares.map(({ name }) => name)));
  const inHold = (/** @type {string} */ name) =>
    holds.some(({ dropped }) => dropped.includes(name));
  const flags = all.flatMap(({ name, droppedIn }) => {
    if (inHold(name))
      return `${name} was dropped in entry ${droppedIn} while a move was held, which can give the server a second draw.`;
    return droppedIn !== null && droppedIn > (startedIn ?? Infinity)
      ? `${name} was dropped in entry ${droppedIn}.`
      : [];
  });
  if (open && outcome !== null)
    flags.push(
      `The table ended while the move in entry ${open.seq} was held, so the server may have known its dice.`,
    );
  const by = names.size > 0 ? `, by ${list([...names])}` : '';
  const share =
    witnessed === rolled && witnessed > 0
      ? 'Every roll was'
      : `${witnessed} of ${count(rolled, 'roll')} were`;
  return h(
    'li',
    { class: flags.length === 0 && 'done' },
    icon(flags.length === 0 ? 'check' : 'warning'),
    h(
      'div',
      null,
      h('strong', null, 'Witnesses'),
      [`${share} witnessed${by}.`, ...flags].map((text) => h('p', null, isolated(text))),
    ),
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
