// The felt: where the game stands, and the dice as they land.

import { dieName } from '../table/story.js';
import { button, facts, isolated } from '../ui/controls.js';
import { die } from '../ui/die.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { checkMark, explainer, rollDie } from './story-panel.js';

/** @import { CheckedRoll } from '../proof/dice.js' */
/** @import { StoryLine } from '../table/story.js' */
/** @import { Board } from '../types.js' */
/** @import { Explain } from './story-panel.js' */

const EARLIER_DICE = 5;

/**
 * @param {Board & {goal?: string}} board
 * @param {StoryLine[]} story
 * @param {number} end How many of its lines are on screen.
 * @param {(() => void) | false} skip Given while rolls are still to come.
 * @param {Explain} explain
 */
export function dicePanel(board, story, end, skip, explain) {
  const [last, ...earlier] = latestRolls(story, end, 1 + EARLIER_DICE);
  const after = story.slice(last?.key ?? 0, end);
  const sentence =
    after.find(({ tone }) => tone === 'result') ??
    after.findLast(({ roll, tone }) => !roll && tone !== 'round');
  const since = sentence !== undefined && sentence.seq > (last?.roll.seq ?? -1);
  return h(
    'section.felt.dice-panel',
    { 'aria-label': 'Dice', 'data-holds-focus': true, tabindex: -1 },
    h(
      'div.dice-panel-head',
      null,
      h('h2', null, isolated(board.title)),
      skip && button('Skip', skip, { icon: 'skip', class: 'small' }),
    ),
    board.goal && h('p.goal', null, icon('flag'), isolated(board.goal)),
    h(
      'div.throw',
      { class: since && 'since' },
      h(
        'div.spot',
        null,
        h(
          'div.landed',
          { key: last?.key, class: last?.roll.status },
          last ? rollDie(last.roll) : die('?', 20),
        ),
        last && explainer(last.roll, explain),
      ),
      h(
        'div.call',
        null,
        last ? call(last.roll, since, explain) : h('strong', null, 'No dice yet'),
        h('p.latest', null, isolated(sentence?.text)),
      ),
      h(
        'div.earlier',
        null,
        earlier.map(({ roll, key }) =>
          h('span.spot', { key }, rollDie(roll), explainer(roll, explain, { tabindex: -1 })),
        ),
      ),
    ),
    facts(board.facts),
  );
}

/** Newest first. @param {StoryLine[]} story @param {number} end @param {number} most */
function latestRolls(story, end, most) {
  const rolls = [];
  for (let key = Math.min(end, story.length) - 1; key >= 0 && rolls.length < most; key--) {
    const { roll } = story[key];
    if (roll) rolls.push({ roll, key });
  }
  return rolls;
}

/** @param {CheckedRoll} roll @param {boolean} old @param {Explain} explain */
function call(roll, old, explain) {
  return h(
    'p',
    null,
    h(
      'strong',
      null,
      old && 'Last roll: ',
      roll.who !== null && [h('bdi', null, roll.who), ', '],
      isolated(roll.why),
    ),
    h('span.unseen', null, ` ${roll.value}`),
    ' ',
    h('span.sides', null, `(${dieName(roll)})`),
    ' ',
    h('span.spot', null, checkMark(roll), explainer(roll, explain, { tabindex: -1 })),
  );
}
