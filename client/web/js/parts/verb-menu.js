// The verbs on offer, and why others are not.

import { isKnown } from '../table/choices.js';
import { label, quoted } from '../text/words.js';
import { isolated } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { updateNote } from './update.js';

/** @import { Unavailable, Verb } from '../types.js' */
/** @import { Props } from '../ui/dom.js' */

/** A longer menu shows only its first few, or those that the game suggests. */
const LONG = 7;
const FEW = 5;
/** With more than this folded away, they can be searched. */
const SEARCHABLE = 10;

/** @typedef {(name: string, form?: Verb) => unknown} Choose With a form, it is sent as it is. */

/**
 * @param {Map<string, Verb[]>} verbs
 * @param {{prompt: number | null, unavailable: Unavailable[], fold: boolean, search: Props,
 *   sent: number}} offer
 * @param {Choose} choose
 */
export function verbMenu(verbs, { prompt, unavailable, fold, search, sent }, choose) {
  const all = [...verbs.values()];
  const { first, rest } = arrange(
    all.filter((forms) => forms.some(isKnown)),
    fold,
  );
  const grid = (/** @type {Verb[][]} */ some) =>
    h(
      'div.verbs',
      null,
      some.map((forms) => verbButton(forms, prompt, choose)),
    );
  const sought = String(search.value).trim().toLowerCase();
  const found = rest.filter(
    (forms) =>
      rest.length <= SEARCHABLE ||
      forms.some(({ name, help }) => `${label(name)} ${help}`.toLowerCase().includes(sought)),
  );
  const names = (/** @type {string[]} */ some) => some.map(label).join(', ');
  return [
    grid(first),
    rest.length > 0 &&
      h(
        'details.more',
        { key: sent },
        h('summary', null, `More: ${names(rest.map(([{ name }]) => name))}`),
        rest.length > SEARCHABLE &&
          h('input', { type: 'search', 'aria-label': 'Find', placeholder: 'Find', ...search }),
        grid(found),
      ),
    unavailable.length > 0 &&
      h(
        'details.unavailable',
        null,
        h('summary', null, `Why not ${names([...new Set(unavailable.map(({ verb }) => verb))])}?`),
        unavailable.map(({ verb, why }) =>
          h('p', null, h('strong', null, label(verb)), ': ', isolated(quoted(why))),
        ),
      ),
    !all.flat().every(isKnown) &&
      updateNote('Some moves are newer than this page, and are not shown.'),
  ];
}

/**
 * A suggested form without slots gets a button to itself, and its verb's other forms are folded away.
 * @param {Verb[][]} verbs
 * @param {boolean} fold
 */
function arrange(verbs, fold) {
  const shortened = (/** @type {Verb[]} */ forms) => {
    const form = forms.find((one) => one.suggested && one.slots.length === 0);
    return form && forms.length > 1 ? [form] : forms;
  };
  const suggested = verbs.filter((forms) => forms.some((one) => one.suggested));
  const few = suggested.length > 0 ? suggested : verbs.slice(0, FEW);
  const first = (fold && verbs.length > LONG ? few : verbs).map(shortened);
  return { first, rest: verbs.filter((forms) => !first.includes(forms)) };
}

/** @param {Verb[]} forms @param {number | null} prompt @param {Choose} choose */
function verbButton(forms, prompt, choose) {
  const { name, help, secret, confirm, scope } = forms[0];
  const whole = forms.length === 1 && forms[0].slots.length === 0 ? forms[0] : undefined;
  return h(
    'button.verb',
    {
      // The same move in answer to another prompt is another button.
      key: scope === 'seat' ? `${name} ${prompt}` : name,
      type: 'button',
      'data-verb': name,
      class: confirm && 'grave',
      onclick: () => choose(name, whole),
    },
    h(
      'span.verb-name',
      null,
      label(name),
      secret && [icon('lock'), h('span.unseen', null, '(secret)')],
    ),
    h('span.verb-help', null, isolated(quoted(help))),
  );
}
