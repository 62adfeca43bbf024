// Joining a room, on its page or at one of its tables.

import { hasKeys } from '../../proof/keys.js';
import { NEEDS_KEYS } from '../../room/requests.js';
import { setting } from '../../store.js';
import { field, form, note, submit } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';

/** @import { Room } from '../../room/room.js' */

/** @param {string} [known] */
export function roomNameField(known) {
  const mounted = (/** @type {HTMLInputElement} */ input) =>
    (input.value = known ?? setting('name').get() ?? '');
  const input = h('input', { name: 'name', required: true, autocomplete: 'nickname', mounted });
  return field('Your name in the room', input);
}

/**
 * The form, or why there is none.
 * @param {Room} room
 * @param {string} words On the button.
 * @param {() => unknown} joined
 * @param {string | null} [invitation]
 */
export function joinRoom(room, words, joined, invitation) {
  const { you, by_invitation } = room.view ?? {};
  if (!hasKeys) return note('info', NEEDS_KEYS);
  if (you?.presence === 'banned') return note('info', 'You are banned from this room.');
  const join = async (/** @type {(name: string) => string} */ value) => {
    await room.join(value('name'), invitation);
    await joined();
  };
  const admitted = !by_invitation || invitation || you?.presence === 'present';
  return [
    room.isShutOut &&
      note(
        'info',
        'Your key to this room has been replaced. To keep your name and points, open your new private link, or ask an owner to restore you.',
      ),
    admitted
      ? form(
          'form.inline',
          join,
          roomNameField(you?.is_named ? you.name : undefined),
          submit(words),
        )
      : note('info', 'This room is by invitation. Ask an owner for a link.'),
    !you &&
      !room.isShutOut &&
      h('p.quiet', null, 'A member already? Open your private link on this device.'),
  ];
}
