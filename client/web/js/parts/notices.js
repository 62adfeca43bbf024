// Where a slow game's notices go.

import { notify } from '../table/actions.js';
import { button, field, form, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/screen.js';
import { tick } from './option-field.js';

/** @import { Session } from '../table/session.js' */
/** @import { Child } from '../ui/dom.js' */

const FORMATS = { discord: 'Discord', slack: 'Slack', json: 'Plain JSON' };

/** The thread and the wish for recaps both travel in the address. @param {(name: string) => string} value */
function webhookUrl(value) {
  const url = new URL(value('url'));
  if (value('thread').trim()) url.searchParams.set('thread_id', value('thread').trim());
  if (value('recaps')) url.hash = 'recaps';
  return url.href;
}

/** @typedef {(setting: object) => Promise<unknown>} Save */

/**
 * @param {Save} save
 * @param {string} name
 * @param {string} title
 * @param {(value: (name: string) => string) => unknown} read
 * @param {Child} fields
 */
function settingForm(save, name, title, read, fields) {
  const set = async (/** @type {unknown} */ value) => {
    await save({ [name]: value });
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
}

/** @param {Save} save @param {string} name @param {string} title */
export function webhookForm(save, name, title) {
  return settingForm(
    save,
    name,
    title,
    (value) => ({ url: webhookUrl(value), format: value('format') }),
    [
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
      field(
        'Discord thread id (optional)',
        h('input', { name: 'thread', inputmode: 'numeric', autocomplete: 'off' }),
        'To post in a thread or a forum post.',
      ),
      name !== 'own_webhook' && tick('Recaps', 'A few lines after each round.', { name: 'recaps' }),
    ],
  );
}

/** @param {Save} save */
export function mentionForm(save) {
  const id = h('input', { name: 'id', required: true, autocomplete: 'off' });
  const fields = field('Discord or Slack user id', id);
  return settingForm(save, 'mention', 'Mention me', (value) => value('id').trim(), fields);
}

/** @param {Session} session @param {boolean} host */
export function notices(session, host) {
  /** @type {Save} */
  const save = (setting) => notify(session, setting);
  return [
    h(
      'p.quiet',
      null,
      'Hear of your move, deadlines and the result in a chat room. The server never shows a saved address again.',
    ),
    host && webhookForm(save, 'table_webhook', "The table's webhook"),
    mentionForm(save),
    webhookForm(save, 'own_webhook', 'My own webhook'),
  ];
}
