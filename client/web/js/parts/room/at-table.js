// What a room adds to one of its tables.

import { sitDown, takeOverTable } from '../../table/actions.js';
import { button, closeSheet, confirmation, isolated, note } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { reasonOf, toast } from '../../ui/screen.js';
import { joinRoom } from './join.js';

/** @import { Room } from '../../room/room.js' */
/** @import { Session } from '../../table/session.js' */
/** @import { Child } from '../../ui/dom.js' */

export const SITTING = { join: 'Take a seat', bench: 'Sit on the bench' };

/** @param {Session} session */
export function backToRoom({ room }) {
  const name = h('bdi', null, room?.view?.name ?? 'The room');
  return room && h('a.to-room', { href: room.path }, icon('back'), name);
}

/**
 * @param {Session} session
 * @param {Room} room
 * @param {('join' | 'bench')[]} ways The first is the main one.
 * @param {Child} asGuest The form that any other table has.
 */
export function sitInRoom(session, room, [main, other], asGuest) {
  const { view, member, failure } = room;
  if (!view) {
    const again = button('Try again', () => room.refresh(), { class: 'small' });
    return failure && note('info', h('p', null, reasonOf(failure)), again);
  }
  const sit = (/** @type {'join' | 'bench'} */ how) => sitDown(session, '', how);
  const { table, you } = session.view ?? {};
  if (member) {
    if (!you && table?.members.some(({ name }) => name === member.name)) {
      const text = `${member.name} is at this table already, from another device. To play here, open that seat's private link.`;
      return note('info', isolated(text));
    }
    return h(
      'div.row',
      null,
      button(isolated(`${SITTING[main]} as ${member.name}`), () => sit(main), {
        class: 'primary named',
      }),
      other && button(SITTING[other], () => sit(other), { class: 'link' }),
    );
  }
  const words = main === 'join' ? 'Join the room and sit down' : 'Join the room and the bench';
  const whom = table?.guests ? 'members and guests' : 'members only';
  return [
    h('p', null, 'This table of ', h('bdi.name', null, view.name), ` is for ${whom}.`),
    joinRoom(room, words, () => sit(main)),
    table?.guests &&
      !you &&
      view.you?.presence !== 'banned' &&
      h('details', null, h('summary', null, 'Play as a guest, for no points'), asGuest),
  ];
}

/** @param {Session} session */
export function takingOver(session) {
  const take = async () => {
    await takeOverTable(session);
    closeSheet();
    toast('You are the host now.');
  };
  return confirmation(
    'As an owner of the room, you can replace a host who is not connected and has been silent for five minutes at the live pace, or a day at the others. If you have no place here, you go to the bench first.',
    { text: 'Yes, take over', act: take },
    { text: 'Cancel', act: closeSheet },
  );
}
