// The felt: where the game stands, and the dice as they land.

import { dieName } from '../table/book.js';
import { button, facts } from '../ui/controls.js';
import { die } from '../ui/die.js';
import { h } from '../ui/dom.js';
import { checkMark, rollDie } from './story.js';

/** @import { StoryLine } from '../table/book.js' */
/** @import { Board } from '../types.js' */

const EARLIER_DICE = 5;
const LOOK_BACK = 60;

/**
 * @param {Board} board
 * @param {StoryLine[]} story
 * @param {number} end How many of its lines are on screen.
 * @param {(() => void) | false} skip Given while rolls are still to come.
 */
export function stage(board, story, end, skip) {
  const start = Math.max(0, end - LOOK_BACK);
  const recent = story.slice(start, end);
  const rolls = recent.flatMap(({ roll }, i) => (roll ? [{ roll, key: start + i }] : []));
  // A pick is nobody's roll, and is told by the sentence after it.
  const thrown = rolls.filter(({ roll }) => roll.who !== null || roll.lane === 'free');
  const last = thrown.at(-1) ?? rolls.at(-1);
  const earlier = thrown.slice(-EARLIER_DICE - 1, -1).reverse();
  const sentence =
    recent.find(({ tone }) => tone === 'result') ??
    recent.findLast(({ roll, tone }) => !roll && tone !== 'round');
  const since = last !== undefined && sentence !== undefined && sentence.seq > last.roll.seq;
  return h(
    'section.felt.stage',
    { 'aria-label': 'Dice', 'data-holds-focus': true, tabindex: -1 },
    h(
      'div.stage-head',
      null,
      h('h2', null, board.title),
      skip && button('Skip', skip, { icon: 'skip', class: 'small' }),
    ),
    h(
      'div.throw',
      { class: since && 'since' },
      h(
        'div.landed',
        { key: last?.key, class: last?.roll.status },
        last ? rollDie(last.roll) : die('?', 20),
      ),
      h(
        'div.call',
        null,
        last ? call(last.roll, since) : h('strong', null, 'No dice yet'),
        h('p.latest', null, sentence?.text),
      ),
      h(
        'div.earlier',
        null,
        earlier.map(({ roll, key }) => h('span', { key }, rollDie(roll))),
      ),
    ),
    facts(board.facts),
  );
}

/** @param {import('../proof/dice.js').CheckedRoll} roll @param {boolean} old */
function call(roll, old) {
  return h(
    'p',
    null,
    h(
      'strong',
      null,
      old && 'Last roll: ',
      roll.who !== null && [h('bdi', null, roll.who), ', '],
      roll.why,
    ),
    h('span.unseen', null, ` ${roll.value}`),
    ' ',
    h('span.sides', null, `(${dieName(roll)})`),
    ' ',
    checkMark(roll),
  );
}
