// The invite link, which is for everybody.

import { inviteLink } from '../table/actions.js';
import { button, field, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { copy } from '../ui/share.js';

/** @import { Session } from '../table/session.js' */

/** @param {string} link */
export function isLoopback(link) {
  return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/.test(new URL(link).hostname);
}

/** @param {string} name @param {string} link */
export function linkField(name, link) {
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
    loopbackWarning(link),
  ];
}

/** @param {string} link */
export function loopbackWarning(link) {
  return (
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
    )
  );
}
