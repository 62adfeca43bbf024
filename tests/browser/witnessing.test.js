// Witnessed tables: a browser as a witness, holds, drops and forks.

import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { test } from 'node:test';

import { inspect, PHONE, setUp } from './support/browser.js';
import { rollByHand } from './support/by-hand.js';
import { Network } from './support/network.js';
import { downloaded, hostTable, hostTool, join, playOut, press, say } from './support/play.js';
import { see, start, story, until } from './support/play.js';
import { folder } from './support/programs.js';
import { awaitMove, vote } from './support/tables.js';

const { server, visit, terminal } = setUp();

async function witnessAs(page, name) {
  await page.getByText('Witness without playing').click();
  await page.getByLabel('Witness as').fill(name);
  await press(page, 'Be a witness');
  await see(page, 'This browser is a witness.');
}

test('a player and a spectator witness a game, which waits for one who is away', async (t) => {
  const ann = await visit(t, '/new?game=follow-the-leader', { viewport: PHONE });
  await ann.getByLabel('Witnessed dice').check();
  const code = await hostTable(ann, { bots: 2, options: { first_leader: 'vote' } });
  await ann.getByLabel('Be a witness too').check();
  await inspect(ann, 'witness-lobby');
  await join(ann, 'Ann');
  await see(ann, 'This browser is a witness.');
  const wit = await visit(t, `/t/${code}`);
  await witnessAs(wit, 'Wit');
  await see(ann, '2 of 4');
  await start(ann);
  await awaitMove(ann);
  await see(ann, 'Witnessed by Ann and Wit. Keep this tab open.');

  await wit.goto('/');
  await hostTool(ann, 'roll', { type: 'd1000' }, 'OK');
  await see(ann.locator('.hold'), 'Waiting for the witness Wit. The clock is stopped.');
  const left = await ann.getByRole('timer').innerText();
  await server.kill();
  await server.start();
  await ann.reload();
  await see(ann.locator('.hold'), /Sent: roll 1?d1000/);
  await inspect(ann, 'witness-hold');
  assert.equal(await ann.getByRole('timer').innerText(), left);
  await wit.reload();
  await see(wit.locator('.due'), 'Your share');
  await wit.getByRole('link', { name: code }).click();
  await see(ann.locator('.dice-panel'), '(d1000)');

  // A move that waits for a hold keeps back neither chat nor the drop.
  await wit.goto('/');
  await hostTool(ann, 'roll', { type: 'd999' }, 'OK');
  await see(ann.locator('.hold'), 'Waiting for the witness Wit.');
  await hostTool(ann, 'lock');
  await see(ann.getByRole('list', { name: 'Unsent' }), 'lock');
  await press(ann, /^Chat/);
  await say(ann, 'Wit?');
  await see(ann.locator('.messages'), 'Wit?');
  await press(ann, 'Board');
  await press(ann.locator('.hold'), 'Drop Wit…');
  await see(ann.getByRole('dialog'), 'would get a second draw');
  await inspect(ann, 'witness-drop');
  await press(ann, 'Yes, drop witness');
  await see(ann.locator('.dice-panel'), '(d999)');
  await ann.getByRole('list', { name: 'Unsent' }).waitFor({ state: 'detached' });
  await ann.locator('.throw > .spot .explain').click();
  await see(ann.getByRole('dialog'), 'Wit was dropped while the move was held');
  await press(ann, 'Close');

  await vote(ann, 'Bot 1');
  await playOut(ann, ['rebel']);
  const audit = JSON.parse(await terminal().run('audit', code));
  assert.deepEqual([audit.verdict, audit.witnessed_rolls], ['complete', audit.open_rolls]);
  await ann.locator('.badge').click();
  await see(ann.getByRole('dialog'), 'Every roll follows from the seed.');
  const rolls = audit.open_rolls + audit.secret_rolls + 2;
  await see(
    ann.getByRole('dialog'),
    `${rolls - 1} of ${rolls} rolls were witnessed, by Ann and Wit.`,
  );
  await inspect(ann, 'witness-checks');
  await press(ann, 'Close');

  await press(ann, 'Story');
  const earlier = ann.getByRole('button', { name: 'Show earlier' });
  await until(
    async () => !(await earlier.isVisible()),
    () => earlier.click(),
  );
  await story(ann).locator('.roll', { hasText: '(d1000)' }).locator('.explain').click();
  await see(ann.getByRole('dialog'), 'would have needed the help of Ann and Wit');
  await rollByHand(ann);
  await inspect(ann, 'witness-proof');

  await press(ann, 'Close');
  await press(ann, 'Board');
  await press(ann, 'Rematch');
  await see(ann, 'Witnessed by Ann. Keep this tab open.');
});

test('two tabs give one answer, and a server on a copy of its data gets no other', async (t) => {
  const host = terminal();
  const options = ['--witnessed', '--bots', '2', '--set', 'first_leader=vote'];
  const code = await host.create('follow-the-leader', ...options);
  await host.run('join', code, '--name', 'Ann');
  const network = new Network();
  const first = await visit(t, `/t/${code}`, { prepare: network.prepare });
  await witnessAs(first, 'Wit');
  const second = await first.context().newPage();
  await network.prepare(second);
  await second.goto(`/t/${code}`);
  await see(second, 'This browser is a witness.');
  await host.run('host', code, 'start');
  await see(first, 'Waiting on Ann');
  const { link } = JSON.parse(await host.run('link', code));

  await server.kill();
  const copy = folder();
  cpSync(server.data, copy, { recursive: true, filter: (path) => !path.endsWith('.sock') });
  await server.start();
  await host.run('host', code, 'roll', 'd1000');
  for (const tab of [first, second]) await see(tab.locator('.dice-panel'), '(d1000)');

  await server.kill();
  server.data = copy;
  await server.start();
  const operator = terminal();
  await operator.run('adopt', link);
  await operator.run('host', code, 'roll', 'd999');
  for (const tab of [first, second]) await see(tab, 'The server has signed two histories');
  await first.reload();
  const { answered, shown } = JSON.parse(await downloaded(first, 'Save the proof'));
  await inspect(first, 'witness-fork');
  assert.notEqual(shown.hash, answered.hash);
  const shares = network.sent.flatMap(({ share }) => share?.share ?? []);
  const signatures = shares
    .filter(({ hold }) => hold === answered.hold)
    .map((one) => one.signature);
  assert.equal(new Set(signatures).size, 1);
  assert.deepEqual((await operator.status(code)).waiting_for_witnesses, ['Wit']);
});

test('a page that cannot sign or store says that it cannot witness', async (t) => {
  const code = await terminal().create('swarm', '--witnessed');
  for (const [lack, why] of [
    [() => delete Crypto.prototype.subtle, 'That takes HTTPS'],
    [() => delete IDBFactory.prototype.open, 'will not store'],
  ]) {
    const page = await visit(t, `/t/${code}`, { prepare: (one) => one.addInitScript(lack) });
    await see(page.getByRole('region', { name: 'Witnesses' }), why);
    assert.equal(await page.getByLabel('Be a witness too').count(), 0);
  }
});
