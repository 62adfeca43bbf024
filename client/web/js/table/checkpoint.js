// A story as plain data, from which the checking can go on.

import { Story } from './story.js';

/** The address of the page's files is named after their content, so no other code reads this. */
const VERSION = import.meta.url;

/**
 * Those of its parts that hold state. Each keeps it in plain fields, which can be cloned.
 * @param {Story} story
 * @returns {[object, ...object[]]}
 */
function partsOf(story) {
  const { checker } = story;
  return [story, checker, checker.dice, checker.senders, checker.witnesses];
}

/** @param {Story} story @param {string} entitlement Whom it was sent for. */
export function checkpointOf(story, entitlement) {
  const { problem, unsupported, signatures } = story.checker;
  if (problem || unsupported) return null;
  const own = [signatures, ...partsOf(story)];
  const parts = partsOf(story).map((part) =>
    Object.fromEntries(Object.entries(part).filter(([, value]) => !own.includes(value))),
  );
  return { version: VERSION, entitlement, parts, unverified: [...signatures.unverified] };
}

/**
 * @param {any} checkpoint
 * @returns {{story: Story, entitlement: string} | null} Null if it is of no use.
 */
export function resume(checkpoint) {
  const story = new Story();
  const blank = checkpointOf(story, '');
  if (checkpoint?.version !== VERSION || !blank || !isShapedAs(blank, checkpoint, 3)) return null;
  partsOf(story).forEach((part, i) => Object.assign(part, checkpoint.parts[i]));
  const { checker } = story;
  // Secrets that are due would never be asked for again.
  if (checker.outcome !== null && checker.closedSeals > 0) return null;
  if (checkpoint.unverified.some((/** @type {any} */ it) => typeof it?.key !== 'string'))
    return null;
  for (const signed of checkpoint.unverified) checker.signatures.add(signed);
  return { story, entitlement: checkpoint.entitlement };
}

/** @param {any} blank @param {any} kept @param {number} depth @returns {boolean} */
function isShapedAs(blank, kept, depth) {
  if (blank === null) return kept !== undefined;
  if (blank.constructor !== kept?.constructor) return false;
  if (typeof blank !== 'object' || depth === 0) return true;
  return Object.keys(blank).every((name) => isShapedAs(blank[name], kept[name], depth - 1));
}
