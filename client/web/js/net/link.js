// The socket to the server. It comes back by itself, and repeats requests that got no answer.

/** @import { Hello, Refusal, ServerMessage } from '../types.js' */

/** The server sends a heartbeat every ten seconds. */
const SILENCE_MS = 25_000;
const PROBE_MS = 5000;
const MOST_RETRY_MS = 4000;

export class Refused extends Error {
  /** @param {Refusal} refusal */
  constructor({ kind, reason }) {
    super(reason);
    this.kind = kind;
  }
}

/**
 * @typedef {{id: string | null, message: unknown, refused: (error: Refused) => void,
 *   answered: (reply: ServerMessage) => boolean}} Request
 */

export class Link {
  /** @type {Hello | null} */
  hello = null;
  /** The connection broke, or could not be made, and is not back yet. */
  lost = false;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Set<Request>} */
  #requests = new Set();
  #greeted = false;
  #clockOffset = 0;
  #failures = 0;
  #timer = 0;
  #listener;

  /** @param {{message?: (message: ServerMessage) => void, changed: () => void}} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#connect();
    addEventListener('online', () => this.probe());
    addEventListener('pageshow', () => this.probe());
    addEventListener('pagehide', () => this.#close());
    document.addEventListener('visibilitychange', () => document.hidden || this.probe());
  }

  /** The server's clock. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /** Finds out quickly whether a socket survived a sleep. */
  probe() {
    if (!this.#socket) {
      this.#connect();
    } else if (this.#greeted) {
      this.send('ping');
      this.#expectWithin(PROBE_MS);
    }
  }

  /** @param {unknown} message */
  send(message) {
    if (this.#greeted && this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify(message));
    }
  }

  /**
   * Sends a message, on every new connection, until `pick` finds its answer or it is refused.
   * @template T
   * @param {unknown} message
   * @param {string | null} id
   * @param {(reply: ServerMessage) => T | undefined | false} pick
   * @returns {Promise<T>}
   */
  request(message, id, pick) {
    return new Promise((resolve, refused) => {
      const answered = (/** @type {ServerMessage} */ reply) => {
        const answer = pick(reply);
        if (answer) resolve(answer);
        return Boolean(answer);
      };
      this.#requests.add({ id, message, answered, refused });
      this.send(message);
    });
  }

  #connect() {
    const url = `${location.origin.replace(/^http/, 'ws')}/ws`;
    const socket = new WebSocket(url, 'rollbook.1.json');
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#drop();
    this.#socket = socket;
    this.#expectWithin(SILENCE_MS);
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#expectWithin(SILENCE_MS);
    const clock = message.hello ?? message.heartbeat;
    if (clock) this.#clockOffset = clock.now - Date.now();
    if (message.hello) {
      this.hello = message.hello;
      this.#greeted = true;
      this.lost = false;
      this.#listener.changed();
    }
    if (message.heartbeat || message.caught_up) this.#failures = 0;
    this.#listener.message?.(message);
    for (const request of [...this.#requests]) {
      if (message.hello) {
        this.send(request.message);
      } else if (this.#settles(request, message)) {
        this.#requests.delete(request);
        break;
      }
    }
  }

  /** @param {Request} request @param {ServerMessage} message */
  #settles(request, message) {
    if (message.refused?.id !== request.id) return request.answered(message);
    request.refused(new Refused(message.refused.refusal));
    return true;
  }

  /** @param {number} ms */
  #expectWithin(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#drop(), ms);
  }

  #drop() {
    this.#close();
    this.lost = true;
    const wait = Math.min(MOST_RETRY_MS, 250 * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.#connect(), wait * (0.5 + Math.random() / 2));
    this.#listener.changed();
  }

  #close() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close(1000);
    }
    this.#socket = null;
    this.#greeted = false;
  }
}
