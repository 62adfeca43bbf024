// The one dialog that a room's page has open, and the forms that it holds.

import { oneLine } from '../../text/tidy.js';
import { button, closeSheet, field, form, isolated, sheet, submit } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { toast } from '../../ui/screen.js';

/** @import { Child, Props } from '../../ui/dom.js' */

/**
 * One action, which its dialog explains before it is taken.
 * @typedef {object} Tool
 * @property {string} title
 * @property {string} help
 * @property {Child} [fields]
 * @property {string} yes The words on the button.
 * @property {boolean} [grave] It cannot simply be undone.
 * @property {(value: (name: string) => string) => Promise<unknown>} run
 * @property {string} [done] What to say afterwards. Without it, `run` opens another dialog.
 */

export class Dialogs {
  /** @type {{title: string, content: () => Child} | null} */
  #open = null;

  /** @param {string} title @param {() => Child} content */
  open(title, content) {
    this.#open = { title, content };
  }

  /** @param {string} title @param {() => Child} content @param {Props} [props] */
  opener(title, content, props) {
    return button(title, () => this.open(title, content), { 'aria-haspopup': 'dialog', ...props });
  }

  /** The button that leads to a tool. @param {Tool} tool @param {Props} [props] */
  tool({ title, help, fields, yes, grave, run, done }, props) {
    const send = async (/** @type {(name: string) => string} */ value) => {
      await run((name) => oneLine(value(name)));
      if (!done) return;
      closeSheet();
      toast(done);
    };
    const buttons = [submit(yes, { class: grave && 'danger' }), button('Cancel', closeSheet)];
    const content = () =>
      form('form.stack', send, h('p', null, isolated(help)), fields, h('div.row', null, buttons));
    return this.opener(title, content, props);
  }

  draw() {
    const open = this.#open;
    return open && sheet(open.title, () => (this.#open = null), open.content());
  }
}

/** A field that must be filled in. @param {string} title @param {string} name @param {Props} [props] */
export function textField(title, name, props) {
  return field(title, h('input', { name, required: true, autocomplete: 'off', ...props }));
}
