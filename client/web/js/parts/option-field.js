// The control for one of a game's options. The server reads what is typed in it.

import { setting } from '../store.js';
import { label, quoted } from '../text/words.js';
import { bound, field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/** @import { OptionSpec } from '../types.js' */

const MOST_ROWS = 8;
const ROW_LENGTH = 40;

/** @param {string} title @param {string} help @param {import('../ui/dom.js').Props} props */
export function tick(title, help, props) {
  return h(
    'label.tick',
    null,
    h('input', { type: 'checkbox', ...props }),
    h('span', null, h('strong', null, title), h('small', null, help)),
  );
}

export function createKeyField() {
  const key = setting('create-key');
  return field(
    'Key for new tables',
    h('input', { type: 'password', ...bound(key.get() ?? '', key.set) }),
    "This server's operator asks for one.",
  );
}

/** @param {OptionSpec} spec @param {string} value @param {(value: string) => unknown} set */
export function optionField({ name, help: terse, kind }, value, set) {
  const [title, help, props] = [label(name), quoted(terse), { name: `option-${name}` }];
  if (kind === 'flag') {
    const onchange = (/** @type {{target: HTMLInputElement}} */ event) =>
      set(String(event.target.checked));
    return tick(title, help, { ...props, checked: value === 'true', onchange });
  }
  if (kind.choice) {
    return field(
      title,
      select(
        kind.choice.among.map((word) => [word, label(word)]),
        value,
        set,
        props,
      ),
      help,
    );
  }
  if (kind.number) {
    const { min, max } = kind.number;
    const input = h('input', {
      required: true,
      inputmode: min >= 0 ? 'numeric' : null,
      ...props,
      ...bound(value, set),
    });
    return field(title, input, `${help} From ${min} to ${max}.`);
  }
  // An input would join the lines of what is pasted.
  const rows = value
    .split('\n')
    .reduce((sum, line) => sum + Math.ceil(line.length / ROW_LENGTH || 1), 0);
  const area = h('textarea', {
    rows: Math.min(MOST_ROWS, Math.max(rows, kind.text?.example.split('\n').length ?? 1)),
    placeholder: kind.text?.example,
    ...props,
    ...bound(value, set),
  });
  return field(title, area, kind.text ? `${help} It takes ${quoted(kind.text.form)}.` : help);
}
