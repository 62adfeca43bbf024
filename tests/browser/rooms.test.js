// A room's members: joining, playing, standings, devices and rematches.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspect, LAN_HOST, setUp } from './support/browser.js';
import { clickOn, codeOf, hostTable, hostTool, isOver, press } from './support/play.js';
import { downloaded, see, seeVerified, start, tamper, until } from './support/play.js';
import { askToJoin, follow, foundRoom, member, onPhone, roomLink } from './support/rooms.js';
import { standingsOn, useDialog } from './support/rooms.js';
import { privateLink } from './support/tables.js';
import { mockWebhook } from './support/webhook.js';

const rig = setUp();
const { server } = rig;

const MARKUP = '<img src=x onerror=alert(1)>';
const TITLE = '<script>alert(1)</script> Club';

test('people join from one link, play under their names, and the standings count it', async (t) => {
  const { owner: ann, path } = await foundRoom(rig, t, TITLE);
  await press(ann, 'Start a game');
  await follow(ann, 'Set up a table');
  await ann.getByLabel('Follow the Leader').check();
  await ann.getByLabel('Save the set-up as').fill('<b>Friday</b>');
  await inspect(ann, 'room-new');
  const code = await hostTable(ann, { options: { first_leader: 'vote' } });
  await press(ann, 'Take a seat as Ann');

  const eve = await member(rig, t, path, MARKUP);
  await see(eve, 'Open to join');
  await inspect(eve, 'room');
  await follow(eve, code);
  await press(eve, `Take a seat as ${MARKUP}`);

  const bob = await onPhone(rig, t, `/t/${code}`);
  await see(bob, 'is for members only');
  await inspect(bob, 'room-stranger');
  await askToJoin(bob, 'ANN', 'Join the room and sit down');
  await see(bob.getByRole('alert'), 'The name Ann is taken');
  await askToJoin(bob, 'Bob', 'Join the room and sit down');
  await see(ann, '3 of 64 seats');
  await start(ann);

  await follow(bob, TITLE);
  await see(bob.locator('.due'), 'Your move');
  const tablet = await onPhone(rig, t, await roomLink(bob));
  await see(tablet, 'You are Bob.');
  assert.equal(new URL(tablet.url()).hash, '');
  await follow(tablet, code);
  const players = [ann, eve, tablet];
  const moves = () => Promise.all(players.map((page) => clickOn(page, ['rebel'])));
  await until(
    () => isOver(ann),
    async () => (await moves()).some(Boolean),
  );
  await seeVerified(ann);

  const winner = await ann.locator('.placings .name').first().innerText();
  await until(async () => (await standingsOn(bob)).length === 3);
  const [first, ...rest] = await standingsOn(bob);
  assert.deepEqual(first, ['1', winner, '1', '1', '1']);
  assert.deepEqual([first, ...rest].map(([, name]) => name).sort(), [MARKUP, 'Ann', 'Bob']);
  assert.equal(await bob.locator('main :is(img, script)').count(), 0);
  await inspect(bob, 'room-standings');
  await press(bob, 'Export');
  await bob.getByLabel('Format').selectOption('CSV');
  await until(async () => /,"?Bob"?,/.test(await bob.locator('textarea').inputValue()));
  await press(bob, 'Close');
  await press(bob, 'Ann');
  await see(bob.getByRole('dialog'), `${winner} won.`);
  await inspect(bob, 'room-record');
  await follow(bob, 'Replay');
  await until(() => isOver(bob));

  await follow(ann, TITLE);
  await press(ann, 'Games');
  const voiding = `Void Follow the Leader ${code}`;
  await useDialog(ann, voiding, { Reason: MARKUP }, 'Void the game');
  await see(ann, `Void: ${MARKUP}`);
  await press(ann, 'Start a game');
  await inspect(ann, 'room-start');
  await ann.getByRole('button', { name: /^<b>Friday/ }).click();
  await see(ann, 'Your table is open');
  await eve.goto('/');
  await see(eve.getByRole('link', { name: TITLE }), '1 table to join');
  await inspect(eve, 'room-home');
});

test('a private link is tried before it is kept, and can be replaced', async (t) => {
  const { owner: ann, path } = await foundRoom(rig, t);
  const bob = await member(rig, t, path, 'Bob');
  const old = await roomLink(bob);
  const tablet = await onPhone(rig, t, old);
  await see(tablet, 'You are Bob.');
  for (const name of ['My membership', 'My private link', 'Replace it', 'Yes, replace it']) {
    await press(bob, name);
  }
  await see(bob, 'You have a new private link');
  await press(bob, 'Close');
  await see(tablet, 'Your key to this room has been replaced');

  await ann.goto(old);
  await see(ann, 'no longer works: it was replaced. You are still here as Ann.');
  await ann.goto(old.slice(0, -1));
  await see(ann, 'cut short');
  await ann.goto(await roomLink(bob));
  await press(ann, 'Keep my place');
  await see(ann, 'You are Ann.');

  await useDialog(bob, 'My membership', 'Change my name', { 'New name': 'Rob' }, 'Change it');
  await useDialog(bob, 'My membership', 'Leave the room', 'Yes, leave');
  await press(bob, 'Join the room');
  await see(bob, 'You are Rob.');
});

test('a membership moves between the command and the page, and its CSV suits a spreadsheet', async (t) => {
  const terminal = rig.terminal();
  const { room } = JSON.parse(await terminal.run('room', 'create', 'Club'));
  await terminal.run('room', 'join', room, '--name', 'Zoë');
  await terminal.run('room', 'adjust', room, 'Zoë', '3', 'For luck');
  const { link } = JSON.parse(await terminal.run('room', 'link', room));
  const zoe = await onPhone(rig, t, link);
  await see(zoe, 'You are Zoë.');
  await press(zoe, 'Export');
  await zoe.getByLabel('Format').selectOption('CSV');
  await until(async () => /^rank,/.test(await zoe.locator('textarea').inputValue()));
  assert.match(await downloaded(zoe, 'Download'), /^\ufeffrank,name,.*\n1,Zoë,3,/);

  const bob = await member(rig, t, `/r/${room}`, 'Bob');
  const laptop = rig.terminal();
  await laptop.run('adopt', await roomLink(bob));
  await laptop.run('room', 'rename', room, 'Rob');
  await see(bob, 'You are Rob.');
});

test("a room's receipts are checked, and its history may only grow", async (t) => {
  const terminal = rig.terminal();
  const { room } = JSON.parse(await terminal.run('room', 'create', 'Club'));
  let lie = () => {};
  const prepare = (page) => tamper(page, (message) => void (message.room && lie(message.room)));
  const page = await onPhone(rig, t, `/r/${room}`, { prepare });
  let first;
  lie = ({ receipt }) => (first ??= receipt);
  await askToJoin(page, 'Ann');
  await see(page, 'You are Ann.');
  const caught = async (told, why) => {
    lie = told;
    await page.reload();
    await see(page.getByRole('alert'), why);
  };

  await caught(({ receipt }) => receipt.seq++, 'is not signed by this server');
  await terminal.run('room', 'join', room, '--name', 'Bob');
  await caught(({ records }) => records && (records[0].raw += ' '), 'does not go on from entry 1');
  await caught((answer) => (answer.receipt = first), 'does not go on from entry 1');
  await inspect(page, 'room-mismatch');
  const { kept, offered } = JSON.parse(await downloaded(page, 'Save the evidence'));
  assert.deepEqual([kept.seq, offered.seq], [1, 0]);
  await press(page, 'Trust the room as it is now');
  await see(page, 'You are Ann.');
});

test('a page that cannot sign says so, and can still read a room', async (t) => {
  const { path } = await foundRoom(rig, t);
  const page = await onPhone(rig, t, path, { baseURL: server.url.replace('127.0.0.1', LAN_HOST) });
  await see(page, 'Rooms need Ed25519');
  await press(page, 'Members');
  await see(page.locator('.roster'), 'Ann');
});

test('a rematch stays in its room, keeps its webhook, and can be another game', async (t) => {
  const webhook = await mockWebhook(t, server);

  const { owner: ann, path } = await foundRoom(rig, t);
  const laptop = await onPhone(rig, t, await roomLink(ann));
  await see(laptop, 'You are Ann.');
  await ann.goto('/new?game=hunger-games');
  await ann.getByLabel('In the room').selectOption({ label: 'Dice Club' });
  await ann.getByLabel('Admit guests').check();
  const code = await hostTable(ann);
  await laptop.goto(`/t/${code}`);
  await press(laptop, 'Take a seat as Ann');
  await see(ann, '1 of 64 seats');
  await see(laptop, 'Your table is open');
  await privateLink(ann);
  await see(ann, 'It also holds your key to the room');
  await press(ann, 'Close');
  await press(ann, 'Menu');
  await press(ann, 'Notices');
  await ann.getByLabel('Address').first().fill(webhook.url);
  await ann.keyboard.press('Enter');
  await see(ann, "The table's webhook: saved");
  await press(ann, 'Close');

  const bob = await member(rig, t, path, 'Bob');
  await follow(bob, code);
  const guest = await onPhone(rig, t, `/t/${code}`);
  await guest.getByText('Play as a guest').click();
  await guest.locator('.join input').fill('Bob');
  await press(guest, 'Take a seat');
  await see(guest.getByRole('alert'), 'Bob is a member of this room');
  await press(bob, 'Take a seat as Bob');
  await guest.locator('.join input').fill('Gus');
  await press(guest, 'Take a seat');
  await see(ann, '3 of 64 seats');
  await start(ann);
  await hostTool(ann, 'abort', 'Yes, abort');

  await follow(ann, 'Rematch with changes');
  await press(ann, 'Another game');
  await ann.getByLabel('Follow the Leader').check();
  await press(ann, 'Open the table');
  for (const page of [bob, guest]) await follow(page, 'Join the rematch');
  for (const name of ['Ann', 'Bob', 'Gus']) await see(ann.locator('.roster'), name);
  await see(ann.getByRole('heading', { level: 1 }), 'Follow the Leader');
  await see(ann.locator('.to-room'), 'Dice Club');
  await webhook.hears('rematch');
  assert.notEqual(codeOf(ann), code);
});
