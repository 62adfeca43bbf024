// Connects to the page's own server, and passes on what the browser knows of the network.

import { Connection } from '../net/connection.js';
import { redraw } from '../ui/screen.js';

export function connect() {
  const connection = new Connection(location.origin, { changed: redraw });
  return { connection, end: followNetwork(connection) };
}

/**
 * @param {Connection} connection
 * @returns {() => void} Closes it for good.
 */
export function followNetwork(connection) {
  const ending = new AbortController();
  /** @param {string} name @param {() => unknown} react */
  const on = (name, react) =>
    addEventListener(name, react, { signal: ending.signal, capture: true });
  on('online', () => connection.probe());
  on('offline', () => connection.drop());
  on('pageshow', () => connection.probe());
  on('pagehide', () => connection.close());
  on('visibilitychange', () => document.hidden || connection.probe());
  return () => {
    ending.abort();
    connection.close();
  };
}
