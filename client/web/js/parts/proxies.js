// Proxy seats: the host moves as each of them, and can hand each a link to take their seat over.

import { hasKeys } from '../proof/keys.js';
import { unsentAt } from '../store.js';
import { inviteLink, rekey } from '../table/actions.js';
import { toFragment } from '../table/credentials.js';
import { memberOf } from '../table/people.js';
import { ProxySession, proxyStorageName } from '../table/proxy-session.js';
import { button, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { redraw, toast } from '../ui/screen.js';
import { copy } from '../ui/share.js';
import { nameOf } from './avatar.js';
import { followNetwork } from './connect.js';
import { linkField } from './invite.js';
import { Turn } from './turn.js';
import { undelivered, unsent } from './unsent.js';

/** @import { Session } from '../table/session.js' */
/** @import { Member, View } from '../types.js' */

/** @param {View} view */
export function proxiesOf({ table, you }) {
  return you?.host ? table.members.filter(({ proxy, vacant }) => proxy && !vacant) : [];
}

export class Proxies {
  /** @type {Map<number, {session: ProxySession, turn: Turn, end: () => void}>} */
  #open = new Map();
  /** @type {number | null} The member whom the host is moving as. */
  #chosen = null;
  /** @type {Map<number, string | null>} The links made on this page. Null while one is being made. */
  #links = new Map();
  #host;

  /** @param {Session} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {number} member */
  #connect(member) {
    const known = this.#open.get(member);
    if (known) return known;
    const session = new ProxySession(this.#host, member, redraw);
    const opened = {
      session,
      turn: new Turn(this.#host, session),
      end: followNetwork(session.connection),
    };
    this.#open.set(member, opened);
    return opened;
  }

  /**
   * Keeps a connection for the chosen proxy, and for any with something still to send or to tell.
   * @param {View} view
   * @returns {{turn: Turn, view: View | null} | null} The chosen one's.
   */
  update(view) {
    const ids = proxiesOf(view).map(({ id }) => id);
    if (this.#chosen !== null && !ids.includes(this.#chosen)) this.#chosen = null;
    const needed = ids.filter(
      (id) =>
        id === this.#chosen ||
        this.#links.get(id) === null ||
        unsentAt(proxyStorageName(this.#host.code, id)).get() ||
        this.#open.get(id)?.session.outbox.reports.length,
    );
    for (const [id, { session, end }] of this.#open) {
      if (needed.includes(id) && session.seat.token === this.#host.seat.token) continue;
      end();
      this.#open.delete(id);
    }
    for (const id of needed) this.#connect(id);
    const chosen = this.#chosen !== null && this.#connect(this.#chosen);
    return chosen ? { turn: chosen.turn, view: chosen.session.view } : null;
  }

  /** Whom to move as. @param {View} view */
  chooser(view) {
    const seated = proxiesOf(view).filter(({ seat }) => seat !== null);
    if (seated.length === 0) return null;
    /** @param {Member | undefined} member @param {number | null} id */
    const chip = (member, id) => {
      const awaited = view.table.waiting_on.some((seat) => seat === member?.seat);
      const words = [
        id === null ? 'Myself' : nameOf(member),
        awaited && [icon('clock'), h('span.unseen', null, ', to move')],
      ];
      const props = {
        key: id,
        class: ['small', awaited && 'awaited'],
        'aria-pressed': this.#chosen === id,
      };
      return button(words, () => (this.#chosen = id), props);
    };
    return [
      h(
        'div.row.move-as',
        { role: 'group', 'aria-label': 'Move as' },
        h('span.quiet', null, 'Move as'),
        chip(memberOf(view.table, view.you?.member), null),
        seated.map((member) => chip(member, member.id)),
      ),
      [...this.#open].map(([id, { session }]) => {
        const news = [
          session.refusal && note('warn', session.refusal),
          undelivered(session),
          id !== this.#chosen && unsent(session),
        ];
        return news.some(Boolean) && h('div', { key: id }, nameOf(memberOf(view.table, id)), news);
      }),
    ];
  }

  /** @param {View} view */
  links(view) {
    const rows = proxiesOf(view).map(({ id, name }) => {
      const link = this.#links.get(id);
      return h(
        'div.private.stack',
        { key: id },
        link
          ? [
              linkField(`Private link for ${name}`, link),
              button(`Copy ${name}'s link`, () => copy(link, 'Private link'), { icon: 'copy' }),
            ]
          : button(`Make a link for ${name}`, () => this.#makeLink(id), { icon: 'key' }),
      );
    });
    const advice =
      'Send a link to its player alone. You can go on entering their moves until they take the seat over. A new link ends the one before.';
    return [h('p.quiet', null, advice), rows];
  }

  /** @param {number} member */
  async #makeLink(member) {
    this.#links.set(member, null);
    try {
      const credentials = await this.#connect(member).session.newCredentials();
      this.#links.set(member, inviteLink(this.#host) + toFragment(credentials));
    } catch (error) {
      this.#links.delete(member);
      throw error;
    }
  }
}

/** For the person who has opened a proxy's link. @param {Session} session @param {View} view */
export function takeOver(session, { table, you }) {
  if (table.phase === 'finished' || !memberOf(table, you?.member)?.proxy) return null;
  const take = async () => {
    await rekey(session, true);
    toast('The seat is yours alone now, with a new private link.');
  };
  return note(
    'warn',
    h('p', null, 'The host can enter your moves too, and sees your secrets.'),
    hasKeys
      ? button('Take the seat over', take, { class: 'primary' })
      : h(
          'p',
          null,
          'To end that, open your private link over HTTPS, or with the rollbook command.',
        ),
  );
}
