// The socket to the server. It comes back by itself, and soon notices when it has died.

import { Expander } from './compact.js';

/** @import { Hello, Refusal, ServerMessage } from '../types.js' */

const SUBPROTOCOL = 'rollbook.2.json';
/** The server sends a heartbeat every ten seconds. */
const SILENCE_MS = 25_000;
const CONNECT_MS = 10_000;
/** A request that is unanswered for this long has the socket probed. */
const DOUBT_MS = 1500;
const PROBE_MS = 3000;
const MOST_RETRY_MS = 4000;

export class Refused extends Error {
  /** @param {Refusal} refusal */
  constructor({ kind, reason }) {
    super(reason);
    this.kind = kind;
  }
}

/** The request may or may not have arrived. */
export class Disconnected extends Error {
  message = 'The connection is lost.';
}

/**
 * @typedef {{id: string | null, failed: (error: Error) => void,
 *   answered: (reply: ServerMessage) => boolean}} Request
 * @typedef {ReturnType<typeof setTimeout> | undefined} Timer
 */

export class Connection {
  /** @type {Hello | null} */
  hello = null;
  /** @type {number | null} When it broke or could not be made, unless it is back. */
  lostAt = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Set<Request>} */
  #requests = new Set();
  /** @type {(() => void)[]} */
  #awaitingHello = [];
  #greeted = false;
  #probing = false;
  #clockOffset = 0;
  #failures = 0;
  /** @type {Timer} */
  #timer;
  #listener;

  /**
   * @param {string} origin The server's HTTP address.
   * @param {{message?: (message: ServerMessage) => void, changed: () => void}} listener
   */
  constructor(origin, listener) {
    this.origin = origin;
    this.#listener = listener;
    this.#connect();
  }

  get lost() {
    return this.lostAt !== null;
  }

  /** What links for other people begin with. */
  get publicUrl() {
    return this.hello?.public_url?.replace(/\/+$/, '') ?? this.origin;
  }

  /** For what should not wait unseen until the connection is back. */
  require() {
    if (this.lost) throw new Error('Nothing was changed. Try again once the connection is back.');
  }

  /** The server's clock. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /** Finds out quickly whether the socket is alive, or makes one if there is none. */
  probe() {
    if (!this.#socket) {
      this.#connect();
    } else if (this.#greeted && !this.#probing) {
      this.send('ping');
      this.#expectWithin(PROBE_MS);
      this.#probing = true;
    }
  }

  /** @param {unknown} message */
  send(message) {
    if (this.#greeted && this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify(message));
    }
  }

  /**
   * Sends a message once, and waits until `pick` finds its answer. Fails with `Refused` or
   * `Disconnected`.
   * @template T
   * @param {unknown} message
   * @param {string | null} id
   * @param {(reply: ServerMessage) => T | undefined | false} pick
   * @returns {Promise<T>}
   */
  async request(message, id, pick) {
    if (!this.#greeted) throw new Disconnected();
    const doubt = setInterval(() => this.probe(), DOUBT_MS);
    return new Promise((resolve, failed) => {
      const answered = (/** @type {ServerMessage} */ reply) => {
        const answer = pick(reply);
        if (answer) resolve(answer);
        return Boolean(answer);
      };
      this.#requests.add({ id, answered, failed });
      this.send(message);
    }).finally(() => clearInterval(doubt));
  }

  /**
   * As `request`, but sends again on every new connection.
   * @type {Connection['request']}
   */
  async insist(message, id, pick) {
    for (;;) {
      if (!this.#greeted) await new Promise((go) => this.#awaitingHello.push(() => go(null)));
      try {
        return await this.request(message, id, pick);
      } catch (error) {
        if (!(error instanceof Disconnected)) throw error;
      }
    }
  }

  /** Gives this socket up for dead, and tries for another. */
  drop() {
    this.close();
    this.lostAt ??= this.now();
    const wait = Math.min(MOST_RETRY_MS, 250 * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.#connect(), wait * (0.5 + Math.random() / 2));
    this.#listener.changed();
  }

  /** Leaves on purpose. Only `probe` connects again. */
  close() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = this.#socket.onerror = null;
      this.#socket.close(1000);
    }
    this.#socket = null;
    this.#greeted = false;
    for (const { failed } of this.#requests) failed(new Disconnected());
    this.#requests.clear();
  }

  #connect() {
    const socket = new WebSocket(`${this.origin.replace(/^http/, 'ws')}/ws`, SUBPROTOCOL);
    const expander = new Expander();
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => {
      let message;
      try {
        message = typeof data === 'string' ? JSON.parse(data) : expander.expand(data);
      } catch {
        return this.drop();
      }
      this.#receive(message);
    };
    // Node.js tells of a refused connection by the error alone.
    socket.onclose = socket.onerror = () => this.drop();
    this.#socket = socket;
    this.#expectWithin(CONNECT_MS);
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#expectWithin(SILENCE_MS);
    const clock = message.hello ?? message.heartbeat;
    if (clock) this.#clockOffset = clock.now - Date.now();
    if (message.hello) {
      this.hello = message.hello;
      this.#greeted = true;
      this.lostAt = null;
      this.#listener.changed();
      for (const go of this.#awaitingHello.splice(0)) go();
    }
    if (message.heartbeat || message.caught_up) this.#failures = 0;
    this.#listener.message?.(message);
    const settled = [...this.#requests].find((request) => settles(request, message));
    if (settled) this.#requests.delete(settled);
  }

  /** @param {number} ms */
  #expectWithin(ms) {
    this.#probing = false;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.drop(), ms);
  }
}

/** @param {Request} request @param {ServerMessage} message */
function settles(request, message) {
  if (message.refused?.id !== request.id) return request.answered(message);
  request.failed(new Refused(message.refused.refusal));
  return true;
}
