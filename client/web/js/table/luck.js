// How a set of rolls fell, against what fair dice would do. Dice of all sizes are counted together.

/** @import { Roll } from '../types.js' */

export const BANDS = ['Lowest', 'Low', 'Middle', 'High', 'Highest'];

/** Fair dice keep within this many standard deviations, 19 times in 20. */
const USUAL = 1.96;

/** A pick of the table's is nobody's luck, and a die with one face has none. @param {Roll} roll */
export function isLuck({ seat, low, high }) {
  return seat !== null && high > low;
}

/**
 * `height` is how far up their dice the rolls landed on average, from 0 to 1. Fair dice usually keep
 * within `margin` of a half.
 * @param {Pick<Roll, 'low' | 'high' | 'value'>[]} rolls At least one.
 */
export function tally(rolls) {
  const bands = BANDS.map((name) => ({ name, rolled: 0, expected: 0 }));
  let [height, variance] = [0, 0];
  for (const { low, high, value } of rolls) {
    const span = high - low + 1;
    const facesBelow = (/** @type {number} */ band) => Math.ceil((band * span) / BANDS.length);
    bands.forEach((band, i) => {
      const [from, to] = [facesBelow(i), facesBelow(i + 1)];
      band.expected += (to - from) / span;
      if (value - low >= from && value - low < to) band.rolled++;
    });
    height += (value - low) / (span - 1);
    variance += (span + 1) / (12 * (span - 1));
  }
  const margin = Math.min(0.5, (USUAL * Math.sqrt(variance)) / rolls.length);
  return { bands, height: height / rolls.length, margin };
}
