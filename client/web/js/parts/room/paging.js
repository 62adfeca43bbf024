// Long lists, a page at a time.

import { button } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';

/** @import { Room } from '../../room/room.js' */

export const PAGE = 25;

/** @param {Room} room @param {{total: number}[]} lists Those on screen, which turn together. */
export function pager(room, ...lists) {
  const [skip, total] = [room.shown.skip ?? 0, Math.max(...lists.map((list) => list.total))];
  const turn = (/** @type {string} */ text, /** @type {number} */ to) =>
    button(text, () => room.refresh({ skip: to }), {
      class: 'small',
      disabled: to < 0 || to >= Math.max(total, 1),
      'data-repeats': true,
    });
  return (
    (total > PAGE || skip > 0) &&
    h(
      'div.row.pager',
      null,
      turn('Previous', skip - PAGE),
      h('span.quiet', null, `Page ${skip / PAGE + 1} of ${Math.ceil(total / PAGE)}`),
      turn('Next', skip + PAGE),
    )
  );
}
