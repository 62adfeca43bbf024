// /t/CODE: works out which table and whose seat, then shows the room.

import { deadEnd, frame } from '../parts/frame.js';
import { Room } from '../parts/room.js';
import { forgetful, seatAt } from '../store.js';
import { fromFragment } from '../table/credentials.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { setTitle } from '../ui/screen.js';
import { tableCode } from '../ui/words.js';

/** @import { Seat } from '../store.js' */

/** @param {string} typed */
export function tablePage(typed) {
  const code = tableCode(typed);
  if (!code)
    return stopAt(
      'That is no table code',
      'A code has ten letters and digits. Check the link that you were sent.',
    );
  const offered = fromFragment(location.hash);
  if (!offered && location.hash.toLowerCase().startsWith('#seat')) {
    return stopAt('This private link is cut short', 'Copy the whole of it again.');
  }
  addEventListener('hashchange', () => location.reload());

  /** @type {Room | null} */
  let room = null;
  const enter = (/** @type {Seat | null} */ seat) => {
    if (seat) seatAt(code).set(seat);
    // The secret leaves the address bar, unless nothing else would keep it.
    if (!forgetful()) history.replaceState(null, '', `/t/${code}`);
    room = new Room(code, seat);
  };
  const held = seatAt(code).get();
  const linked = offered &&
    offered.token !== held?.token && { ...offered, since: Date.now(), known: true };
  if (!linked || !held?.known) enter(linked || held);
  return () =>
    room?.draw() ??
    frame(
      {},
      whichSeat(
        () => enter(linked || null),
        () => enter(held),
      ),
    );
}

/** @param {string} title @param {string} advice */
function stopAt(title, advice) {
  setTitle(title);
  return () => frame({}, deadEnd(title, h('p', null, advice)));
}

/** @param {() => void} useLink @param {() => void} keep */
function whichSeat(useLink, keep) {
  return h(
    'section.panel',
    null,
    h('h1', null, 'Switch to this private link?'),
    h(
      'p',
      null,
      'This browser already has a place at this table, and it holds one at a time. If you switch, only its own private link brings the old place back.',
    ),
    h(
      'div.row',
      null,
      button('Keep my place', keep, { class: 'primary' }),
      button('Use the link', useLink),
    ),
  );
}
