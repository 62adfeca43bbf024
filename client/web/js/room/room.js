// One room as this browser sees it, and what its member does there.

import { randomHex } from '../proof/bytes.js';
import { hash } from '../proof/hash.js';
import { publicKey } from '../proof/keys.js';
import { hostToken, roomCode, seatToken, signedText } from '../proof/room.js';
import { forgetful, keyTo, setting } from '../store.js';
import { oneLine } from '../text/tidy.js';
import { ask, sendSigned, viewRoom } from './requests.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { RoomQuery, RoomView } from '../types.js' */

export class Room {
  /** @type {RoomView | null} */
  view = null;
  /** @type {RoomQuery} What the view answers. */
  shown = {};
  /** @type {Error | null} Why the last refresh failed. */
  failure = null;
  #query;
  #asked = 0;
  #answered = 0;

  /** @param {Connection} connection @param {string} code @param {RoomQuery} [query] */
  constructor(connection, code, query = { take: 0 }) {
    this.connection = connection;
    this.code = code;
    this.#query = query;
  }

  /** @param {Connection} connection @param {string} typedName */
  static async found(connection, typedName) {
    connection.require();
    const secret = randomHex(32);
    const act = await signedText(secret, null, { found: { name: oneLine(typedName) } });
    const code = roomCode(act);
    await ask(connection, code, { found: { act, create_key: setting('create-key').get() } });
    const room = new Room(connection, code);
    room.keep(secret);
    await room.refresh();
    return room;
  }

  get secret() {
    return keyTo(this.code).get()?.secret;
  }

  /** The viewer, if they are in the room under a name. */
  get member() {
    const you = this.view?.you;
    return you?.presence === 'present' && you.is_named ? you : null;
  }

  get isOwner() {
    return this.view?.you?.role === 'owner';
  }

  get mayHost() {
    return this.view?.you?.may_host ?? false;
  }

  get keepsSetups() {
    return (this.view?.you?.role ?? 'member') !== 'member';
  }

  /** The key that this browser holds once worked, and no longer does. */
  get isShutOut() {
    return this.view?.you === null && Boolean(keyTo(this.code).get()?.known);
  }

  /** The tables that wait for the viewer. */
  get due() {
    const { you, tables = [] } = this.view ?? {};
    return tables.filter(
      ({ waiting_on, awaited_witnesses }) =>
        you && (waiting_on.includes(you.id) || awaited_witnesses?.includes(you.name)),
    );
  }

  get link() {
    return `${this.connection.publicUrl}/r/${this.code}`;
  }

  /** For this browser alone. It carries the key if nothing else would keep it. */
  get path() {
    return `/r/${this.code}${forgetful() && this.secret ? `#key=${this.secret}` : ''}`;
  }

  /** @param {string} secret */
  keep(secret) {
    keyTo(this.code).set({ secret, since: Date.now() });
  }

  /**
   * Refreshes, with a seat's secret as this browser's key if it has none and the room knows that one.
   * @param {string | null} secret
   */
  async adopt(secret) {
    if (secret && !this.secret) {
      const view = await viewRoom(this.connection, this.code, secret).catch(() => null);
      if (view?.you && !this.secret) this.keep(secret);
    }
    await this.refresh();
  }

  /** The member's credentials at one of the room's tables. @param {string} table */
  seatAt(table) {
    const { secret } = this;
    return secret ? { token: seatToken(secret, table), secret, since: Date.now() } : null;
  }

  /** The same, if they opened the table. @param {string | undefined} tokenHash Its first host's. */
  asOpener(tokenHash) {
    const { secret } = this;
    const token = secret && hostToken(secret);
    return token && hash('token', token) === tokenHash
      ? { token, secret, since: Date.now() }
      : null;
  }

  /**
   * A failure is kept, beside the last view.
   * @param {RoomQuery} [changes] To what is asked for, from now on.
   */
  async refresh(changes) {
    const [asked, query] = [++this.#asked, (this.#query = { ...this.#query, ...changes })];
    try {
      const view = await this.#look(query);
      if (asked < this.#answered) return;
      [this.view, this.shown, this.failure, this.#answered] = [view, query, null, asked];
    } catch (error) {
      this.failure = /** @type {Error} */ (error);
    }
  }

  /** @param {RoomQuery} query */
  async #look(query) {
    const kept = keyTo(this.code);
    const held = kept.get();
    let secret = held?.secret;
    let view = await viewRoom(this.connection, this.code, secret, query);
    if (!view.you && held?.next) {
      secret = held.next;
      view = await viewRoom(this.connection, this.code, secret, query);
    }
    // Another tab may have changed the key meanwhile.
    const now = kept.get();
    if (view.you && secret && now && [now.secret, now.next].includes(secret)) {
      const next = now.next === secret ? undefined : now.next;
      kept.set({ ...now, secret, next, known: true, title: view.name });
    }
    return view;
  }

  /** @param {unknown} action One of those in docs/room-record.md. */
  async act(action) {
    await sendSigned(this.connection, this.code, this.secret, action);
    await this.refresh();
  }

  /** @param {object} notice A webhook or a mention. */
  notify(notice) {
    return sendSigned(this.connection, this.code, this.secret, notice, 'notify');
  }

  /** @param {string} typedName @param {string | null} [invitation] Its secret. */
  async join(typedName, invitation) {
    const name = oneLine(typedName);
    if (!name) throw new Error('Type a name first.');
    await this.refresh();
    if (this.failure) throw this.failure;
    if (this.member) return;
    // The key is kept first, since the answer may never come.
    const secret = (!this.isShutOut && this.secret) || randomHex(32);
    if (secret !== this.secret) this.keep(secret);
    const invited = invitation && this.view?.by_invitation && this.view.you?.presence !== 'present';
    const join = { name, key: invited ? await publicKey(secret) : null };
    await sendSigned(this.connection, this.code, invited ? invitation : secret, { join });
    await this.refresh();
  }

  async replaceKey() {
    const held = keyTo(this.code).get();
    if (!held) throw new Error('This browser has no key to the room.');
    // A key that was sent before may yet be accepted, so it is never replaced by another.
    const next = held.next ?? randomHex(32);
    keyTo(this.code).set({ ...held, next });
    await this.act({ replace_key: { key: await publicKey(next) } });
  }

  /** @returns {Promise<string>} A link that admits one person. */
  async invite() {
    const secret = randomHex(32);
    await this.act({ invite: { key: await publicKey(secret) } });
    return `${this.link}#invite=${secret}`;
  }

  /** @param {number} member @returns {Promise<string>} Their new private link. */
  async restore(member) {
    const secret = randomHex(32);
    await this.act({ restore: { member, key: await publicKey(secret) } });
    return `${this.link}#key=${secret}`;
  }
}
