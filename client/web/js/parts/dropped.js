// A transcript that is dropped on any page, or chosen on /check, gets a report.

import { checkTranscript } from '../proof/transcript.js';
import { setting } from '../store.js';
import { rollLine } from '../table/story.js';
import { closeSheet, note, sheet } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { reasonOf, redraw } from '../ui/screen.js';
import { count } from '../text/words.js';
import { Luck } from './luck.js';
import { report } from './report.js';
import { rollProof } from './roll-proof.js';
import { explainer, storyLine } from './story-panel.js';

/** @import { Checker } from '../proof/checker.js' */
/** @import { CheckedRoll } from '../proof/dice.js' */
/** @import { Child } from '../ui/dom.js' */

const MOST_MEGABYTES = 256;
const ROLLS_LISTED = 200;

/** @type {(() => Child) | null} */
let opened = null;

/** @param {File} file */
export async function checkFile(file) {
  closeSheet();
  const close = () => void (opened = null);
  const content = await examine(file).catch((error) => () => note('alarm', reasonOf(error)));
  const key = performance.now();
  opened = () =>
    h('div', { key }, sheet('Transcript check', close, h('p.quiet', null, file.name), content()));
  redraw();
}

/** @param {File} file */
async function examine(file) {
  if (file.size > MOST_MEGABYTES << 20) {
    throw new Error(`This page reads files of up to ${MOST_MEGABYTES} MB. Use rollbook audit.`);
  }
  const checker = await checkTranscript(new Uint8Array(await file.arrayBuffer()));
  const { charter } = checker;
  const [luck, rolls] = [new Luck(), rollList(checker)];
  return () => [
    charter && h('h3', null, `Table ${charter.table}, ${charter.game}`),
    charter && !checker.problem && whoseKey(charter.server_key),
    report(checker),
    checker.complete && luck.draw(checker.rolls),
    rolls(),
  ];
}

/**
 * Anybody can make a sound transcript, with a key of their own.
 * @param {string} key
 */
function whoseKey(key) {
  const pinned = setting('server-key').get();
  if (key === pinned)
    return note('info', "It names this server's key, as this browser first saw it.");
  const advice = h(
    'p',
    null,
    'Ask the operator of the server where it was played whether this is their key: ',
    h('code', null, key),
  );
  return pinned
    ? note(
        'warn',
        h('strong', null, "Its key is not this server's, as this browser first saw it."),
        advice,
      )
    : note(
        'info',
        h('strong', null, "This browser has no server's key to compare its key with."),
        advice,
      );
}

/** @param {Checker} checker */
function rollList(checker) {
  const { rolls } = checker;
  const failed = rolls.filter(({ status }) => status === 'failed');
  const listed = (failed.length > 0 ? failed : rolls).slice(0, ROLLS_LISTED);
  const title = `${failed.length > 0 ? 'Wrong: ' : ''}${listed.length} of ${count(rolls.length, 'roll')}`;
  /** @type {CheckedRoll | null} */
  let chosen = null;
  const choose = (/** @type {CheckedRoll} */ roll) => (chosen = roll === chosen ? null : roll);
  /** @param {CheckedRoll} roll @param {number} key */
  const row = (roll, key) => [
    storyLine(rollLine(roll), key, explainer(roll, choose, { 'aria-expanded': roll === chosen })),
    roll === chosen && h('li.panel', null, rollProof(checker, roll, 'FILE')),
  ];
  return () =>
    listed.length > 0 &&
    h(
      'details',
      { open: failed.length > 0 },
      h('summary', null, title),
      h('ol.lines', null, listed.map(row)),
    );
}

/** @returns {() => Child} Draws the report, while there is one. */
export function acceptDrops() {
  addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
  addEventListener('drop', (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    checkFile(file);
  });
  return () => opened?.();
}
