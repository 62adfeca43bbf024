// A finished game's dice, as a small chart against what is expected.

import { isLuck, tally } from '../table/luck.js';
import { count } from '../text/words.js';
import { field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/** @import { CheckedRoll } from '../proof/dice.js' */

/** Fewer rolls than this say nothing about the dice. */
const ENOUGH = 5;

const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;

export class Luck {
  /** @type {string | undefined} A name, or nothing for everybody. */
  #chosen;

  /** @param {CheckedRoll[]} all @param {string} [own] The viewer's name. */
  draw(all, own = '') {
    const rolls = all.filter(isLuck);
    if (rolls.length === 0) return null;
    const names = [...new Set(rolls.flatMap(({ who }) => who ?? []))].sort();
    const chosen = this.#chosen ?? (names.includes(own) ? own : '');
    const shown = rolls.filter(({ who }) => !chosen || who === chosen);
    const { bands, height, margin } = tally(shown);
    const top = Math.max(...bands.flatMap(({ rolled, expected }) => [rolled, expected]));
    /** @type {[string, string][]} */
    const options = names.map((name) => [name, name]);
    const bars = bands.map(({ name, rolled, expected }) =>
      h(
        'li',
        { vars: { rolled: rolled / top, expected: expected / top } },
        h('span.column', null),
        h('span', null, name, ' ', h('b', null, rolled)),
        h('small', null, h('span.unseen', null, 'expected '), expected.toFixed(1)),
      ),
    );
    return h(
      'section.panel.luck',
      { 'aria-label': 'How the dice fell' },
      h('h2', null, 'How the dice fell'),
      field(
        'Whose rolls',
        select([['', 'Everybody'], ...options], chosen, (name) => (this.#chosen = name)),
      ),
      h('ol.bands', null, bars),
      h(
        'p.quiet',
        null,
        'Rolls in each fifth of their die. The dashes and small numbers are what is expected.',
      ),
      h('p', null, verdict(shown.length, height, margin)),
    );
  }
}

/** @param {number} rolls @param {number} height @param {number} margin */
function verdict(rolls, height, margin) {
  const fell = `${count(rolls, 'roll')}, on average ${percent(height)} of the way up the die.`;
  if (rolls < ENOUGH) return `${fell} That is too few to call high or low.`;
  const range = `${percent(0.5 - margin)} to ${percent(0.5 + margin)}`;
  const unusual = height < 0.5 ? 'unusually low' : 'unusually high';
  const how = Math.abs(height - 0.5) <= margin ? 'ordinary' : unusual;
  return `${fell} That is ${how}: over as many rolls, fair dice average ${range}, 19 times in 20.`;
}
