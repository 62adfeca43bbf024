// What the table has not confirmed, and what became of that which did not count.

import { quoted } from '../text/words.js';
import { button, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** @import { Actor } from '../table/delivery.js' */

/**
 * @param {Actor} session
 * @param {'act' | 'say'} [kind] All of them, without it.
 */
export function unsent({ outbox }, kind) {
  const items = outbox.overdue.filter((item) => !kind || item[kind]);
  const rows = items.map(({ id, what, act, tried }) =>
    h(
      'li',
      { key: id },
      icon('clock'),
      h(
        'p',
        null,
        h('strong', null, tried ? 'Not confirmed: ' : 'Not sent yet: '),
        h('bdi', null, what),
        act?.post && ', with your post',
      ),
      button('Withdraw', () => outbox.withdraw(id), { class: 'small' }),
    ),
  );
  return rows.length > 0 && h('ul.unsent', { 'aria-label': 'Unsent', 'aria-live': 'polite' }, rows);
}

/** @param {Actor} session */
export function undelivered({ outbox: { reports } }) {
  return (
    reports.length > 0 &&
    h(
      'div.undelivered',
      { role: 'alert' },
      note(
        'warn',
        reports.map((report) => h('p', null, quoted(report))),
        button('OK', () => reports.splice(0), { class: 'small' }),
      ),
    )
  );
}
