// A transcript that is dropped on any page, or chosen on /check, gets a report.

import { checkTranscript } from '../proof/transcript.js';
import { rollLine } from '../table/book.js';
import { closeSheet, note, sheet } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { reasonOf, redraw } from '../ui/screen.js';
import { count } from '../ui/words.js';
import { report } from './report.js';
import { storyLine } from './story.js';

/** @import { Checker } from '../proof/checker.js' */
/** @import { Child } from '../ui/dom.js' */

const MOST_MEGABYTES = 256;
const ROLLS_LISTED = 200;

/** @type {Child} */
let opened = null;

/** @param {File} file */
export async function checkFile(file) {
  closeSheet();
  const close = () => void (opened = null);
  const content = await examine(file).catch((error) => note('alarm', reasonOf(error)));
  opened = h(
    'div',
    { key: performance.now() },
    sheet('Transcript check', close, h('p.quiet', null, file.name), content),
  );
  redraw();
}

/** @param {File} file */
async function examine(file) {
  if (file.size > MOST_MEGABYTES << 20) {
    throw new Error(`This page reads files of up to ${MOST_MEGABYTES} MB. Use rollbook audit.`);
  }
  const checker = await checkTranscript(new Uint8Array(await file.arrayBuffer()));
  const { charter } = checker;
  return [
    charter && h('h3', null, `Table ${charter.table}, ${charter.game}`),
    report(checker),
    rollList(checker),
  ];
}

/** @param {Checker} checker */
function rollList({ rolls }) {
  const failed = rolls.filter(({ status }) => status === 'failed');
  const listed = (failed.length > 0 ? failed : rolls).slice(0, ROLLS_LISTED);
  const title = `${listed.length} of ${count(rolls.length, 'roll')}`;
  const lines = h(
    'ol.lines',
    null,
    listed.map((roll, i) => storyLine(rollLine(roll), i)),
  );
  return (
    listed.length > 0 && h('details', { open: failed.length > 0 }, h('summary', null, title), lines)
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
  return () => opened;
}
