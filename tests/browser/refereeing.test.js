// The host as a game master, on a phone: narration, proxy seats, and the end of a game.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspect, PHONE, setUp } from './support/browser.js';
import {
  hostTable,
  hostTool,
  isOver,
  playOut,
  press,
  see,
  start,
  story,
  until,
} from './support/play.js';
import { Network } from './support/network.js';
import { awaitMove, guest, vote } from './support/tables.js';

const rig = setUp();
const { visit } = rig;

const moveAs = (page, name) =>
  page.getByRole('group', { name: 'Move as' }).getByRole('button', { name }).click();

async function addProxy(page, name) {
  await press(page, 'Add a proxy player');
  await page.getByRole('dialog').getByLabel('Name').fill(name);
  await press(page, 'OK');
  await see(page.locator('.roster'), name);
}

test('a host narrates and moves for proxies, and one of them takes their seat over', async (t) => {
  const network = new Network();
  const host = await visit(t, '/new?game=follow-the-leader', {
    viewport: PHONE,
    prepare: network.prepare,
  });
  const code = await hostTable(host, { options: { first_leader: 'vote' } });
  await see(host.locator('.goal'), /\w/);
  await addProxy(host, 'Ann');
  await addProxy(host, 'Bob');
  const cy = await guest(rig, t, code, 'Cy');
  await start(host);

  await press(host, 'Narrate');
  await host.getByLabel('Your post').fill('Dawn breaks.\nThree remain.');
  await press(host, 'Narrate now');
  await see(story(cy).locator('.narration'), 'Dawn breaks.');
  await see(host.locator('.latest-narration'), 'Three remain.');
  await press(cy, 'Write a post');
  await cy.getByLabel('Your post').fill('I yawn.');
  await press(cy, 'Post now');
  await see(story(cy).locator('.post:not(.narration)'), 'I yawn.');
  await awaitMove(cy);

  await moveAs(host, 'Ann');
  await host.locator('[data-verb=vote]').waitFor();
  await inspect(host, 'proxy');
  // Her move waits out a lost connection, although the host has turned to somebody else.
  await network.cut();
  await see(host, 'Connection lost');
  await vote(host, 'Cy');
  await moveAs(host, 'Myself');
  await see(host.getByRole('list', { name: 'Unsent' }), 'Vote Cy');
  await network.mend(host);
  await see(story(cy), 'Ann has voted');

  await press(host, 'Host tools');
  await press(host, 'Links for proxy players');
  await press(host, 'Make a link for Bob');
  const link = await host.getByLabel('Private link for Bob').inputValue();
  await inspect(host, 'proxy-links');
  await press(host, 'Close');
  const bob = await visit(t, link, { viewport: PHONE });
  await press(bob, 'Take the seat over');
  await see(bob, 'The seat is yours alone');
  await host
    .locator('.move-as')
    .getByRole('button', { name: 'Bob' })
    .waitFor({ state: 'detached' });
  await vote(bob, 'Cy');
  await see(story(cy), 'Bob has voted');

  await hostTool(host, 'abort', 'Yes, abort');
  await until(() => isOver(host));
  assert.match(await rig.terminal().run('audit', code), /Ann/);
});

test('the last screen places everybody, and its summary comes as a recap and in parts', async (t) => {
  const page = await visit(t, '/new?game=follow-the-leader', { viewport: PHONE });
  const code = await hostTable(page, { bots: 11, name: 'Ann' });
  await start(page);
  await playOut(page);
  const { placings } = await rig.terminal().status(code);
  const rows = page.getByRole('group', { name: 'Placings' }).locator('li');
  await see(rows, '(you)');
  const notMe = (names) => names.filter((name) => name !== 'Ann');
  assert.deepEqual(notMe(await rows.locator('.name').allTextContents()), notMe(placings.flat()));
  assert.match(await rows.last().locator('.role').textContent(), /round \d/);
  await inspect(page, 'placings');

  const text = page.getByLabel('Summary text');
  await press(page, 'Summary');
  await page.getByLabel('Format').selectOption('discord');
  await page.getByRole('button', { name: /^Copy part 2 of/ }).click();
  assert.ok((await text.inputValue()).length <= 2000);
  await inspect(page, 'summary-parts');
  await page.getByLabel('Covering').selectOption('recap');
  const recap = await fetch(
    `${rig.server.url}/api/tables/${code}/summary?format=markdown&recap=true`,
  );
  const expected = (await recap.text()).trim();
  await until(async () => (await text.inputValue()).trim() === expected);
});

test('a host is warned of deadly options, told what each ruling does, and called when one is due', async (t) => {
  const host = await visit(t, '/new?game=swarm', { viewport: PHONE });
  await host.locator('[name=option-mercy]').uncheck();
  await hostTable(host, { bots: 3 });
  await see(host.locator('.note.warn'), /3 tributes or fewer/);

  await host.goto('/new?game=hunger-games');
  const code = await hostTable(host, { options: { gifts: 'host' } });
  for (const name of ['Bob', 'Cy', 'Di']) await rig.terminal().run('join', code, '--name', name);
  await see(host.locator('.roster'), 'Di');
  await start(host);
  await host.getByRole('heading', { name: 'Your ruling is due' }).waitFor();
  await inspect(host, 'ruling-due');
  await host.locator('[data-verb=gift]').click();
  await host.locator('.choice', { hasText: 'Bob' }).click();
  await see(host.locator('.choice-note'), /\w/);
  await inspect(host, 'notes');
  await press(host, 'Host tools');
  await host.getByText('Why not Substitute?').click();
  await see(host.getByRole('dialog'), 'missed a deadline');
  await host.goto('/');
  await see(host.locator('.tables .due'), 'Your ruling');
});
