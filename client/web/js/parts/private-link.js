// The private link, which is a member's place: offering it, showing it and replacing it.

import { hasKeys } from '../proof/keys.js';
import { hostToken, seatToken } from '../proof/room.js';
import { inviteLink, rekey } from '../table/actions.js';
import { toFragment } from '../table/credentials.js';
import { button, confirmation, isolated, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/screen.js';
import { copy } from '../ui/share.js';
import { isLoopback, linkField } from './invite.js';

/** @import { Session } from '../table/session.js' */
/** @import { View } from '../types.js' */

/** @param {Session} session @param {View} view @param {() => unknown} show */
export function offerPrivateLink(session, { table, you }, show) {
  const { seat, room, code, about } = session;
  const lasting = table.phase === 'lobby' || (table.phase === 'playing' && about?.pace !== 'live');
  // The room's private link brings such a seat back.
  const covered =
    room?.secret && [seatToken(room.secret, code), hostToken(room.secret)].includes(seat.token);
  const answer = () => session.remember({ offered: true });
  return you && lasting && !covered && !seat.offered && linkOffer(answer, show);
}

/**
 * Browsers clear a site's storage when they see fit, Safari after a week without a visit. So this
 * asks the browser not to, and the member to keep a copy.
 * @param {() => unknown} answer
 * @param {() => unknown} show
 */
export function linkOffer(answer, show) {
  const mounted = () => navigator.storage?.persist?.().catch(() => {});
  return h(
    'div.offer',
    { mounted },
    note(
      'info',
      h(
        'p',
        null,
        'Your place is kept only in this browser, which may forget it. Your private link brings it back.',
      ),
      h(
        'div.row',
        null,
        button('Save my private link', () => (answer(), show()), { icon: 'key', class: 'small' }),
        button('Not now', answer, { class: 'small' }),
      ),
    ),
  );
}

/** @param {string} where @param {string} own @param {string} linked @param {(useLink: boolean) => void} choose */
export function whichPlace(where, own, linked, choose) {
  return h(
    'section.panel',
    null,
    h('h1', null, 'Switch to this private link?'),
    h(
      'p',
      null,
      isolated(`This browser is ${where} as ${own}, and the link is for ${linked}. `),
      'It holds one place at a time. If you switch, only its own private link brings the old place back.',
    ),
    h(
      'div.row',
      null,
      button('Keep my place', () => choose(false), { class: 'primary' }),
      button('Use the link', () => choose(true)),
    ),
  );
}

export class PrivateLink {
  /** @type {{keyed: boolean} | null} The replacement that waits to be confirmed. */
  #asked = null;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  draw() {
    const { seat, room } = this.#session;
    const invite = inviteLink(this.#session);
    const link = invite + toFragment(seat);
    return h(
      'div.private.stack',
      null,
      note(
        'warn',
        h('strong', null, 'This is not the invite link. Never post it.'),
        h(
          'p',
          null,
          'Whoever opens it plays as you and sees your secrets. Keep it in your notes, or use it to move to another device.',
        ),
        seat.secret === room?.secret &&
          h(
            'p',
            null,
            'It also holds your key to the room, so whoever opens it is you there too. If it gets out, replace it here and under “My membership” in the room.',
          ),
      ),
      linkField('Private link', link),
      this.#asked ? this.#confirm(this.#asked.keyed) : this.#buttons(invite, link),
    );
  }

  /** @param {string} invite @param {string} link */
  #buttons(invite, link) {
    const { seat, view } = this.#session;
    const keyed = seat.secret !== null;
    const open = view?.table.phase !== 'finished';
    return [
      h(
        'div.row',
        null,
        button('Copy private link', () => copy(link, 'Private link'), {
          icon: 'key',
          class: 'danger',
        }),
        open && button('Replace it', () => (this.#asked = { keyed: hasKeys && keyed })),
      ),
      open &&
        keyed &&
        invite.startsWith('http:') &&
        !isLoopback(invite) && [
          h(
            'p.quiet',
            null,
            'This link is plain HTTP, where a browser cannot sign moves. To play through it, give up your key.',
          ),
          button('Go keyless', () => (this.#asked = { keyed: false })),
        ],
    ];
  }

  /** @param {boolean} keyed */
  #confirm(keyed) {
    const renew = async () => {
      await rekey(this.#session, keyed);
      this.#asked = null;
      toast('You have a new private link. The old one no longer works.');
    };
    return confirmation(
      'The old link will stop working, on your other devices and wherever you saved it.',
      { text: 'Yes, replace it', act: renew },
      { text: 'Keep it', act: () => (this.#asked = null) },
    );
  }
}
