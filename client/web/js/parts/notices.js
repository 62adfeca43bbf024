// Where a slow game's notices go.

import { notify } from '../table/actions.js';
import { button, field, form, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/screen.js';

/** @import { Session } from '../table/session.js' */
/** @import { Child } from '../ui/dom.js' */

const FORMATS = { discord: 'Discord', slack: 'Slack', json: 'Plain JSON' };

/** @param {Session} session @param {boolean} host */
export function notices(session, host) {
  /**
   * @param {string} name
   * @param {string} title
   * @param {(value: (name: string) => string) => unknown} read
   * @param {Child} fields
   */
  const section = (name, title, read, fields) => {
    const set = async (/** @type {unknown} */ value) => {
      await notify(session, { [name]: value });
      toast(`${title}: ${value ? 'saved' : 'turned off'}.`);
    };
    const buttons = h(
      'div.row',
      null,
      submit('Save'),
      button('Turn off', () => set(null)),
    );
    return form(
      'form',
      (value) => set(read(value)),
      h('fieldset.stack', null, h('legend', null, title), fields, buttons),
    );
  };
  /** @param {string} name @param {string} title */
  const webhook = (name, title) =>
    section(name, title, (value) => ({ url: value('url').trim(), format: value('format') }), [
      field(
        'Address',
        h('input', { name: 'url', type: 'url', required: true, autocomplete: 'off' }),
      ),
      field(
        'Format',
        h(
          'select',
          { name: 'format' },
          Object.entries(FORMATS).map(([value, text]) => h('option', { value }, text)),
        ),
      ),
    ]);
  const id = h('input', { name: 'id', required: true, autocomplete: 'off' });
  return [
    h(
      'p.quiet',
      null,
      'Hear of your move, deadlines and the result in a chat room. The server never shows a saved address again.',
    ),
    host && webhook('table_webhook', "The table's webhook"),
    section(
      'mention',
      'Mention me',
      (value) => value('id').trim(),
      field('Discord or Slack user id', id),
    ),
    webhook('own_webhook', 'My own webhook'),
  ];
}
