// A webhook's far end, on loopback.

import { once } from 'node:events';
import { createServer } from 'node:http';

import { until } from './play.js';

/** Starts the server again with leave to call it, and any other options. */
export async function mockWebhook(t, server, ...options) {
  let received = '';
  const mock = createServer((request, response) => {
    request.on('data', (body) => (received += body)).on('end', () => response.end());
  });
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  t.after(() => mock.close().closeAllConnections());
  const origin = `http://127.0.0.1:${mock.address().port}`;
  await server.kill();
  await server.start('--webhook-host', origin, ...options);
  return { url: `${origin}/hook`, hears: (text) => until(() => received.includes(text)) };
}
