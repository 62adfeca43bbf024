// A member's own place in a room: their private link, name and mention, and leaving.

import { keyTo } from '../../store.js';
import { button, note } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { toast } from '../../ui/screen.js';
import { copy } from '../../ui/share.js';
import { linkField } from '../invite.js';
import { mentionForm } from '../notices.js';
import { linkOffer } from '../private-link.js';
import { textField } from './dialogs.js';

/** @import { Scene } from './screen.js' */

const PRIVATE_LINK = 'My private link';

/** @param {Scene} scene */
export function offerRoomLink(scene) {
  const kept = keyTo(scene.room.code);
  const answer = () => {
    const held = kept.get();
    if (held) kept.set({ ...held, offered: true });
  };
  const show = () => scene.dialogs.open(PRIVATE_LINK, () => ownLink(scene));
  return scene.room.member && !kept.get()?.offered && linkOffer(answer, show);
}

/** @param {Scene} scene */
export function membership(scene) {
  const { room, view, dialogs } = scene;
  const mention = () => [
    h('p.quiet', null, "This is how the notices of all the room's tables mention you."),
    mentionForm((notice) => room.notify(notice)),
  ];
  return h(
    'div.menu',
    null,
    dialogs.opener(PRIVATE_LINK, () => ownLink(scene), { icon: 'key' }),
    dialogs.opener('Mention me', mention, { icon: 'bell' }),
    dialogs.tool({
      title: 'Change my name',
      help: 'Your points stay yours. Tables that you sit at keep the old name.',
      fields: textField('New name', 'name', { value: view.you?.name }),
      yes: 'Change it',
      run: (value) => room.act({ rename: { name: value('name') } }),
      done: 'Your name is changed.',
    }),
    dialogs.tool({
      title: 'Leave the room',
      help: 'You lose any role here. Your name and points stay yours, in case you come back.',
      yes: 'Yes, leave',
      grave: true,
      run: () => room.act('leave'),
      done: 'You have left the room.',
    }),
  );
}

/** @param {Scene} scene */
function ownLink(scene) {
  const { room, dialogs } = scene;
  const replace = async () => {
    await room.replaceKey();
    history.replaceState(null, '', room.path);
    dialogs.open(PRIVATE_LINK, () => ownLink(scene));
    toast('You have a new private link. The old one no longer works.');
  };
  return secretLink(
    `${room.link}#key=${room.secret}`,
    'Whoever opens it is you in this room and at its tables. Keep it in your notes, or open it on your other devices.',
    dialogs.tool({
      title: 'Replace it',
      help: 'The old link will stop working in the room, on your other devices and wherever you saved it. Seats that you already have stay as they are.',
      yes: 'Yes, replace it',
      grave: true,
      run: replace,
    }),
  );
}

/** @param {string} link @param {import('../../ui/dom.js').Child} warning @param {import('../../ui/dom.js').Child} [more] */
export function secretLink(link, warning, more) {
  const take = () => copy(link, 'Private link');
  return h(
    'div.private.stack',
    null,
    note(
      'warn',
      h('strong', null, "This is not the room's link. Never post it."),
      h('p', null, warning),
    ),
    linkField('Private link', link),
    h('div.row', null, button('Copy private link', take, { icon: 'key', class: 'danger' }), more),
  );
}
