// The host's line to the table as one proxy, who plays elsewhere. The history is the host's own.

import { Connection } from '../net/connection.js';
import { typedAt, unsentAt } from '../store.js';
import { freshCredentials } from './credentials.js';
import { deliver, submission } from './delivery.js';
import { Outbox } from './outbox.js';

/** @import { ServerMessage, View } from '../types.js' */
/** @import { Session } from './session.js' */

/** Where a proxy's unsent moves and typing are stored. @param {string} code @param {number} member */
export const proxyStorageName = (code, member) => `${code}.as-${member}`;

export class ProxySession {
  /** @type {View | null} */
  view = null;
  /** Why the table cannot be followed. */
  refusal = '';
  #caughtUp = false;
  /** @type {(() => void)[]} */
  #waiting = [];
  #host;
  #member;
  #changed;

  /** @param {Session} host @param {number} member @param {() => void} changed */
  constructor(host, member, changed) {
    this.#host = host;
    this.#member = member;
    this.#changed = changed;
    /** A proxy has no key, so nothing is signed. */
    this.seat = { token: host.seat.token, secret: null };
    this.storageName = proxyStorageName(host.code, member);
    this.post = typedAt(this.storageName, 'post');
    this.connection = new Connection(host.connection.origin, {
      message: (message) => this.#receive(message),
      changed: () => {
        this.#caughtUp = false;
        changed();
      },
    });
    /** @type {Outbox} */
    this.outbox = new Outbox(this, unsentAt(this.storageName), changed);
  }

  get story() {
    return this.#host.story;
  }

  async ready() {
    await this.#host.ready();
    if (!this.#caughtUp) await new Promise((resolve) => this.#waiting.push(() => resolve(null)));
  }

  /** Gives the proxy new credentials, for a private link. Any earlier link stops working. */
  async newCredentials() {
    const credentials = freshCredentials(false);
    await deliver(this, submission({ rekey: { token: credentials.token, key: null } }));
    return credentials;
  }

  /** @param {ServerMessage} message */
  #receive({ hello, view, caught_up, refused }) {
    if (hello)
      this.connection.send({
        follow: { table: this.#host.code, token: this.seat.token, as: this.#member, compact: true },
      });
    if (refused?.id === null) this.refusal = refused.refusal.reason;
    if (view) [this.view, this.refusal] = [view, ''];
    if (caught_up) {
      this.#caughtUp = true;
      for (const resume of this.#waiting.splice(0)) resume();
    }
    if (view || refused) this.#changed();
  }
}
