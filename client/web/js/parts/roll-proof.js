// One roll's proof, for a player to read.

import { cameFrom, knownTo, NOTATION, numberOf, working } from '../table/origin.js';
import { rollLine } from '../table/story.js';
import { isolated } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { checkMark, rollDie } from './story-panel.js';

/** @import { Checker } from '../proof/checker.js' */
/** @import { CheckedRoll } from '../proof/dice.js' */

/** @param {Checker} checker @param {CheckedRoll} roll @param {string} audited What `rollbook audit` is given. */
export function rollProof(checker, roll, audited) {
  const number = numberOf(checker, roll);
  const title = `${number === null ? 'A secret roll' : `Roll ${number}`}: ${rollLine(roll).text}`;
  const part = (/** @type {string} */ heading, /** @type {string[]} */ sentences) =>
    h('div', null, h('h3', null, heading), h('p', null, isolated(sentences.join(' '))));
  const values = working(checker, roll).map(({ name, value, rule }) =>
    h(
      'div',
      null,
      h('dt', null, h('b', null, name), ` ${rule}`),
      h('dd', null, h('code', null, value)),
    ),
  );
  const command = h('code', null, `rollbook audit ${audited} --roll ${number}`);
  return h(
    'div.roll-proof',
    null,
    h(
      'p.roll',
      { class: roll.status },
      rollDie(roll),
      h('strong.told', null, isolated(title)),
      checkMark(roll),
    ),
    part('Where it came from', cameFrom(roll)),
    part('Who could have known it', knownTo(checker, roll)),
    values.length > 0 &&
      h(
        'details',
        null,
        h('summary', null, 'Check it by hand'),
        h('dl.working', null, values),
        h('p.quiet', null, NOTATION),
        number !== null && h('p.quiet', null, 'Or without this page: ', command),
      ),
  );
}
