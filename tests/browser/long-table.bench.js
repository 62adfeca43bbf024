// Measures the page at a long table, of 100,000 entries or the number given. See docs/performance.md.

import { launchChromium, PHONE } from './support/browser.js';
import { LongTable, RAISED_LIMITS } from './support/long-table.js';
import { Server } from './support/programs.js';

const SAMPLE_MS = 2000;
const MIB = 2 ** 20;

/** Runs in the page, and notes when each thing first appears. */
function noteTimes() {
  window.times = {};
  new MutationObserver(() => {
    if (document.querySelector('.board')) window.times.board ??= performance.now();
    if (document.querySelector('.table-screen')) window.times.checked ??= performance.now();
  }).observe(document, { childList: true, subtree: true });
}

async function measure(context, path) {
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  await page.addInitScript(noteTimes);
  await page.goto(path, { waitUntil: 'commit' });
  let [heap, isChecked] = [0, false];
  while (!isChecked) {
    const shown = page.locator('.table-screen').waitFor({ timeout: SAMPLE_MS });
    isChecked = await shown.then(
      () => true,
      () => false,
    );
    await devtools.send('HeapProfiler.collectGarbage');
    heap = Math.max(heap, (await devtools.send('Runtime.getHeapUsage')).usedSize);
  }
  if (await page.getByText('Mismatch').count()) throw new Error('The page found a mismatch.');
  const { board, checked } = await page.evaluate(() => window.times);
  // The checkpoint is written behind the page.
  await page.waitForTimeout(SAMPLE_MS);
  await page.close();
  const figures = { board_ms: board, checked_ms: checked, live_heap_mib: heap / MIB };
  return Object.fromEntries(Object.entries(figures).map(([name, n]) => [name, Math.round(n)]));
}

const server = await new Server().start(...RAISED_LIMITS);
const table = await LongTable.start(server);
await table.playTo(Number(process.argv[2] ?? 100_000));
table.close();
const browser = await launchChromium();
const context = await browser.newContext({ viewport: PHONE, baseURL: server.url });
const [first, second] = [await measure(context, table.path), await measure(context, table.path)];
console.log(`${table.entries} entries`);
console.table({ 'first visit': first, 'second visit': second });
await Promise.all([browser.close(), server.kill()]);
