// /r/CODE: works out which room and whose key, then shows the room.

import { connect } from '../parts/connect.js';
import { deadEnd, frame, loading } from '../parts/frame.js';
import { whichPlace } from '../parts/private-link.js';
import { RoomScreen, unopened } from '../parts/room/screen.js';
import { hasKeys } from '../proof/keys.js';
import { viewRoom } from '../room/requests.js';
import { Room } from '../room/room.js';
import { readRoomLink } from '../text/links.js';
import { h } from '../ui/dom.js';
import { attempt, reasonOf, setTitle } from '../ui/screen.js';

/** @import { Child } from '../ui/dom.js' */

export function roomPage() {
  addEventListener('hashchange', () => location.reload());
  try {
    return arrive(readRoomLink(location.href));
  } catch (error) {
    setTitle('Not a room');
    return () => frame({}, deadEnd('This link cannot be read', h('p', null, reasonOf(error))));
  }
}

/**
 * A private link replaces what this browser holds only once it is known to work.
 * @param {ReturnType<typeof readRoomLink>} link
 */
function arrive({ code, key, invitation }) {
  const { connection } = connect();
  const room = new Room(connection, code);
  /** @type {() => Child} */
  let draw = () => frame({ connection }, loading());
  const enter = (complaint = '') => {
    // The secret leaves the address bar. An invitation stays until it is used.
    if (key && hasKeys) history.replaceState(null, '', room.path);
    const screen = new RoomScreen(room, invitation, complaint);
    draw = () => screen.draw();
  };
  const check = async () => {
    if (!key || !hasKeys || key === room.secret) return enter();
    const linked = (await viewRoom(connection, code, key)).you;
    await room.refresh();
    if (room.failure) throw room.failure;
    const own = room.view?.you;
    const kept = own ? ` You are still here as ${own.name}.` : '';
    if (!linked) return enter(`This private link no longer works: it was replaced.${kept}`);
    const choose = async (/** @type {boolean} */ useLink) => {
      if (useLink) room.keep(key);
      try {
        // The owner who restored them has seen this key.
        if (useLink && linked.is_restored) await room.replaceKey();
        enter();
      } catch (error) {
        enter(`The owner still knows your key, so replace your private link. ${reasonOf(error)}`);
      }
    };
    if (!own) return choose(true);
    draw = () =>
      frame(
        {},
        whichPlace('in this room', own.name, linked.name, (it) => attempt(choose(it))),
      );
  };
  attempt(check().catch((error) => (draw = () => frame({}, unopened(error)))));
  return () => draw();
}
