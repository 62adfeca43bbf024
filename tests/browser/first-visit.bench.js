// The bytes and time of a first and a second visit to a table, on a slow phone connection.

import { test } from 'node:test';

import { PHONE, setUp } from './support/browser.js';
import { Terminal } from './support/programs.js';

/** 1.6 Mbit/s down, 750 kbit/s up, and 150 ms there and back. */
const SLOW = {
  offline: false,
  latency: 150,
  downloadThroughput: 200_000,
  uploadThroughput: 93_750,
};

const { server, visit } = setUp();

test('visiting a table', async (t) => {
  const link = `/t/${await new Terminal(server).create('follow-the-leader')}`;
  const page = await visit(t, 'about:blank', { viewport: PHONE });
  const tools = await page.context().newCDPSession(page);
  await tools.send('Network.enable');
  await tools.send('Network.emulateNetworkConditions', SLOW);
  const sizes = [];
  tools.on('Network.loadingFinished', ({ encodedDataLength }) => sizes.push(encodedDataLength));
  for (const which of ['first', 'second']) {
    const began = performance.now();
    await page.goto(link, { waitUntil: 'commit' });
    await page.getByLabel('Your name').waitFor();
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    const sent = sizes.splice(0).filter((size) => size > 0);
    const kb = (sent.reduce((sum, size) => sum + size, 0) / 1000).toFixed(0);
    t.diagnostic(
      `${which} visit: ${kb} KB in ${sent.length} answers, ${seconds} s to the name box`,
    );
    await page.goto('about:blank');
  }
});
