// The host's tools, chat and posts.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspect, setUp } from './support/browser.js';
import {
  codeOf,
  hostTable,
  hostTool,
  isMyMove,
  join,
  press,
  say,
  see,
  seeVerified,
  skipRolls,
  start,
  story,
  until,
} from './support/play.js';
import { mockWebhook } from './support/webhook.js';

const { server, visit } = setUp();

const chat = (page) => page.getByRole('region', { name: 'Chat' });
const verb = (page, name) => page.locator(`[data-verb=${name}]`).click();

async function guest(t, code, name, how) {
  const page = await visit(t, `/t/${code}`);
  await join(page, name, how);
  return page;
}

async function type(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
}

test('a lobby is listed, capped, locked and handed over', async (t) => {
  const host = await visit(t, '/new?game=swarm');
  await host.locator('[name=option-attack_table]').fill('nonsense');
  await press(host, 'Open the table');
  await see(host.getByRole('alert'), 'attack_table');
  await inspect(host, 'new');
  await host.locator('[name=option-attack_table]').fill('');
  const code = await hostTable(host, { options: { swarm: 'nakom' }, listed: true });
  await see(host.locator('.facts'), 'nakom');
  await press(host, 'Start the game');
  await press(host, 'Yes, start');
  await see(host.getByRole('alert'), 'needs at least 3 players');
  await press(host, 'Close');

  const bob = await visit(t, '/');
  await bob.getByRole('link', { name: code }).click();
  await hostTool(host, 'add-bots', { type: '2' }, 'Done');
  await see(bob, '2 of 64 seats');
  await inspect(bob, 'lobby');
  await join(bob, '  Bob ');
  await hostTool(host, 'cap', { type: '3' }, 'OK');
  const late = await visit(t, '/');
  await type(late, 'Table code or link', ` ${code.toLowerCase()} `);
  await see(late, 'Every seat is taken');
  await hostTool(host, 'lock');
  await see(late, 'This table is locked');
  await hostTool(host, 'hand-over', 'Bob', 'Yes, hand over');
  await start(bob);
  await see(late, 'Watching');
});

test('a referee runs a game: sponsors, rulings, the clock, a substitute and an abort', async (t) => {
  const host = await visit(t, '/new?game=hunger-games', {
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const code = await hostTable(host, { bots: 1, options: { gifts: 'host' } });
  const [ann, dee] = [await guest(t, code, 'Ann'), await guest(t, code, 'Dee', 'Sit on the bench')];
  await start(host);
  await see(host.locator('.secrets'), "Ann's sponsor roll");
  assert.equal(await dee.getByText("Ann's sponsor roll").count(), 0);

  await verb(host, 'gift');
  await press(host, 'Choose Ann');
  await host.getByRole('button', { name: /^Weapon/ }).click();
  await inspect(host, 'referee');
  await type(host, 'Name (optional)', 'Trident');
  await see(story(ann), 'Trident');
  await verb(host, 'health');
  await press(host, 'Choose Ann');
  await type(host, 'Change', '-300');
  await type(host, 'Reason', 'Fell in a pit');
  await see(story(ann), 'Fell in a pit');

  await press(host, 'Host tools');
  await inspect(host, 'host-tools');
  await host.keyboard.press('Escape');
  await hostTool(host, 'pause');
  await see(ann, 'Paused by the host');
  await press(host, 'Resume the game');
  await hostTool(host, 'extend', { type: '2 hours' }, 'OK');
  await see(ann.getByRole('timer'), /2h \d+m/);
  await hostTool(host, 'nudge');
  await see(story(ann), 'The host nudges Ann');
  await hostTool(host, 'roll', { type: '2d6+1' }, 'OK');
  await see(story(ann), 'The host rolls 2d6+1');
  await see(story(ann), 'checked at the end');
  await hostTool(host, 'force', 'Yes, force');
  await see(story(ann), 'The host forces the deadline');

  await press(ann, 'Menu');
  await inspect(ann, 'menu');
  await press(ann, 'Leave or step aside');
  await verb(ann, 'consent');
  await press(ann, 'Yes');
  await see(story(host), 'Ann agrees to be replaced');
  await hostTool(host, 'substitute', 'Ann', 'Dee', 'Yes, substitute');
  await see(ann, 'You no longer have a place here');
  await until(
    () => isMyMove(dee),
    () => skipRolls(dee),
  );
  await verb(dee, 'pass');

  await hostTool(host, 'abort', { type: 'Bedtime' }, 'Yes, abort');
  await see(dee.getByRole('region', { name: 'Result' }), 'Bedtime');
  await seeVerified(dee);
  assert.equal(await dee.getByText('checked at the end').count(), 0);

  await press(host, 'Summary');
  await host.getByLabel('Covering').selectOption('1');
  await host.getByLabel('Covering').selectOption({ label: 'The whole game' });
  await host.getByLabel('Format').selectOption('bbcode');
  await press(host, 'Copy the summary');
  await see(host, 'Summary copied');
  const summary = await fetch(`${server.url}/api/tables/${code}/summary?format=bbcode`);
  assert.equal(await host.evaluate(() => navigator.clipboard.readText()), await summary.text());
  await inspect(host, 'summary');
  await press(host, 'Close');

  await press(host, 'Rematch');
  await see(host, 'Your table is open');
  await dee.getByRole('link', { name: 'Join the rematch' }).click();
  await see(dee, 'You are in');
  assert.equal(codeOf(dee), codeOf(host));
  await see(dee.locator('.facts div', { hasText: 'Gifts' }), 'host');
});

test('hostile names, chat and posts stay text, and the host can erase, mute and kick', async (t) => {
  const names = [
    '<img src=x onerror=alert(1)>',
    '"><script>alert(1)</script>',
    `${'W'.repeat(29)}שלם`,
  ];
  const words = '<a href="javascript:alert(1)">[b]@everyone[/b]</a> **x** &lt;';
  const host = await visit(t, '/new?game=hunger-games');
  const code = await hostTable(host, { name: names[0] });
  const [eve, wide] = [await guest(t, code, names[1]), await guest(t, code, `\u202e${names[2]}`)];
  await start(host);
  await until(
    () => isMyMove(eve),
    () => skipRolls(eve),
  );

  await eve.getByLabel('Send to').selectOption({ label: `Only ${names[2]}` });
  await say(eve, 'Between us');
  await see(chat(wide), 'Between us');
  await eve.getByLabel('Send to').selectOption('table');
  await say(eve, words);
  await see(chat(host), words);
  assert.equal(await host.getByText('Between us').count(), 0);

  await press(eve, 'Write a post');
  await eve.getByLabel('Your post').fill(`${words}\nSecond line`);
  await verb(eve, 'attack');
  await press(eve, `Choose ${names[0]}`);
  await see(story(host).locator('.post'), words);
  await host.getByRole('heading', { name: 'Fight 1' }).waitFor();
  assert.deepEqual((await host.locator('.card .name').allTextContents()).sort(), [...names].sort());
  assert.equal(await host.locator('main :is(img, script, a:not([href^="/rules/"]))').count(), 0);
  await inspect(host, 'hostile');

  for (const log of [chat, story]) {
    await log(host).getByRole('button', { name: 'Erase' }).click();
    await see(host.getByRole('dialog'), words);
    await press(host, 'Yes, erase');
    await see(log(wide), 'Erased by the host');
  }
  assert.equal(await wide.locator('main').getByText(words).count(), 0);
  await hostTool(host, 'mute', names[1]);
  await see(eve, 'The host has muted you');
  await hostTool(host, 'kick', names[1], 'Yes, kick');
  await see(eve, 'You no longer have a place here');
  assert.equal(await host.getByText('Mismatch').count(), 0);
});

test('team chat reaches the team alone', async (t) => {
  const host = await visit(t, '/new?game=team-war');
  const code = await hostTable(host, { name: 'Ann' });
  const [bob, cy] = [await guest(t, code, 'Bob'), await guest(t, code, 'Cy')];
  await press(host, 'Add a bot');
  await see(host, '4 of 64 seats');
  await start(host);
  for (const [page, team] of [
    [host, 'Red'],
    [bob, 'Red'],
    [cy, 'Blue'],
  ]) {
    await verb(page, 'join');
    await press(page, team);
    await page.locator('.team .card.mine').waitFor();
  }
  await host.getByLabel('Send to').selectOption('team');
  await say(host, 'Flank them');
  await see(chat(bob), 'Flank them');
  await say(bob, 'Good luck');
  await see(chat(cy), 'Good luck');
  assert.equal(await cy.getByText('Flank them').count(), 0);
});

test('notices are set up from the page, and a creation key is asked for', async (t) => {
  const webhook = await mockWebhook(t, server, '--create-key', 'open sesame');

  const host = await visit(t, '/');
  await press(host, 'Play against bots: Hunger Games');
  await host.getByLabel('Key for new tables').fill('open sesame');
  await host.getByLabel('By post').check();
  await hostTable(host, { bots: 1, name: 'Ann' });
  await press(host, 'Menu');
  await press(host, 'Notices');
  await type(host, 'user id', '80351110224678912');
  await see(host, 'Mention me: saved');
  await host.getByLabel('Address').first().fill(webhook.url);
  await host.keyboard.press('Enter');
  await see(host, "The table's webhook: saved");
  await inspect(host, 'notices');
  await press(host, 'Close');
  await start(host);
  await webhook.hears('<@80351110224678912>');
});
