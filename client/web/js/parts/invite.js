// The two links: the invite for everybody, and the private one for its owner alone.

import { hasKeys } from '../proof/keys.js';
import { inviteLink, rekey } from '../table/actions.js';
import { toFragment } from '../table/credentials.js';
import { button, field, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/screen.js';
import { copy } from '../ui/share.js';

/** @import { Session } from '../table/session.js' */

/** @param {string} link */
function isLoopback(link) {
  return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/.test(new URL(link).hostname);
}

/** @param {string} name @param {string} link */
function linkField(name, link) {
  const onfocus = (/** @type {{target: HTMLInputElement}} */ event) => event.target.select();
  return field(name, h('input.address', { readonly: true, value: link, onfocus }));
}

/** @param {Session} session */
export function invitation(session) {
  const link = inviteLink(session);
  const qr = {
    src: `/api/tables/${session.code}/invite.svg`,
    alt: 'QR code of the invite link',
    width: 148,
    height: 148,
  };
  return [
    h(
      'div.invitation',
      null,
      h('img.qr', qr),
      h(
        'div.stack',
        null,
        linkField('Invite link', link),
        h(
          'div.row',
          null,
          button('Copy invite link', () => copy(link, 'Invite link'), { icon: 'copy' }),
        ),
        h(
          'p.quiet',
          null,
          'Anybody with it can join or watch. The code is ',
          h('code', null, session.code),
          '.',
        ),
      ),
    ),
    isLoopback(link) &&
      note(
        'warn',
        h('strong', null, 'This link works only on this computer.'),
        h(
          'p',
          null,
          'To let phones in, start the server with ',
          h('code', null, '--listen 0.0.0.0:7655'),
          ' and ',
          h('code', null, '--public-url'),
          ' set to an address that they can reach.',
        ),
      ),
  ];
}

/** @param {Session} session */
export function privateLink(session) {
  const invite = inviteLink(session);
  const link = invite + toFragment(session.seat);
  const unsignable =
    session.seat.secret !== null && invite.startsWith('http:') && !isLoopback(invite);
  const renew = async (/** @type {boolean} */ keyed) => {
    await rekey(session, keyed);
    toast('You have a new private link. The old one no longer works.');
  };
  return h(
    'div.private.stack',
    null,
    note(
      'warn',
      h('strong', null, 'This is not the invite link. Never post it.'),
      h(
        'p',
        null,
        'Whoever opens it plays as you and sees your secrets. Use it to move to another device.',
      ),
    ),
    linkField('Private link', link),
    h(
      'div.row',
      null,
      button('Copy private link', () => copy(link, 'Private link'), {
        icon: 'key',
        class: 'danger',
      }),
      session.view?.table.phase !== 'finished' &&
        button('Replace it', () => renew(hasKeys && session.seat.secret !== null)),
    ),
    unsignable && [
      h(
        'p.quiet',
        null,
        'This link is plain HTTP, where a browser cannot sign moves. To play through it, give up your key.',
      ),
      button('Go keyless', () => renew(false)),
    ],
  );
}
