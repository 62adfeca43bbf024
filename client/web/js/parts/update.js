import { button, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/** @param {string} what A sentence on what this page is too old for. */
export function updateNote(what) {
  return note(
    'warn',
    h('p', null, what),
    h(
      'p',
      null,
      "Reload to update it. If that does not help, the server's operator must update Rollbook.",
    ),
    button('Reload', () => location.reload(), { icon: 'again' }),
  );
}
