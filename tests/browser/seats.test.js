// A seat is kept through reloads, restarts and changes of device.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspect, LAN_HOST, PHONE, setUp } from './support/browser.js';
import {
  hostTable,
  hostTool,
  isMyMove,
  join,
  playOut,
  press,
  say,
  see,
  seeVerified,
  skipRolls,
  start,
  story,
  until,
} from './support/play.js';
import { folder, Terminal } from './support/programs.js';
import { privateLink } from './support/tables.js';

const { server, visit } = setUp();

const SERVER_DOWN = /WebSocket connection to .* failed/;
const VOTE = { bots: 2, options: { first_leader: 'vote' }, name: 'Ann' };

async function votingGame(t, options) {
  const page = await visit(t, '/new?game=follow-the-leader', options);
  const code = await hostTable(page, VOTE);
  await start(page);
  await until(
    () => isMyMove(page),
    () => skipRolls(page),
  );
  return { page, code };
}

async function vote(page) {
  await page.locator('[data-verb=vote]').click();
  await page.locator('.choice').first().click();
}

test('a reload and a restart keep the seat, and a move made meanwhile is not lost', async (t) => {
  const { page, code } = await votingGame(t, { expected: SERVER_DOWN });
  await page.goto('/');
  await see(page.locator('.tables .due'), 'Your move');
  await inspect(page, 'my-tables');
  await page.getByRole('link', { name: code }).click();
  await until(() => isMyMove(page));

  await server.kill();
  await see(page, 'Connection lost');
  assert.match(await page.title(), /^Offline/);
  await vote(page);
  await server.start();
  await page.getByText('Connection lost').waitFor({ state: 'detached' });
  await see(story(page), 'Ann has voted');
  await playOut(page);
  await seeVerified(page);
  assert.equal(await story(page).getByText('The game starts').count(), 1);
});

test('a phone that slept on a dead socket wakes and catches up', async (t) => {
  const sockets = [];
  const prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => sockets.push(socket.connectToServer()));
  const { page, code } = await votingGame(t, { prepare });
  sockets.at(-1).onMessage(() => {});
  const other = await visit(t, `/t/${code}`);
  await other.getByText('Join as a substitute').click();
  await join(other, 'Dee', 'Sit on the bench');
  assert.equal(await story(page).getByText('Dee').count(), 0);
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await see(story(page), 'Dee sits down on the bench');
});

test('the private link moves a seat to a terminal or a browser, and leaves the address bar', async (t) => {
  const { page, code } = await votingGame(t);
  const link = await privateLink(page);
  assert.match(link, new RegExp(`/t/${code}#seat=[0-9a-f]{64}\\.[0-9a-f]{64}$`));
  await inspect(page, 'private-link');

  await new Terminal(server).run('host', link, 'lock');
  await see(story(page), 'The host locks the table');

  const phone = await visit(t, link);
  await vote(phone);
  assert.equal(phone.url(), `${server.url}/t/${code}`);
  await see(story(page), 'Ann has voted');
});

test('replacing the private link shuts the other device out', async (t) => {
  const { page } = await votingGame(t);
  const phone = await visit(t, await privateLink(page));
  await until(() => isMyMove(phone));
  await press(page, 'Replace it');
  await press(page, 'Yes, replace it');
  await see(page, 'You have a new private link');
  await see(phone, 'You no longer have a place here');
  await page.reload();
  await vote(page);
  await see(story(phone), 'Ann has voted');
});

test("somebody else's private link does not silently replace a seat", async (t) => {
  const host = await visit(t, '/new');
  const code = await hostTable(host, { name: 'Ann' });
  const guest = await visit(t, `/t/${code.toLowerCase()}`);
  await join(guest, 'Bob');
  await guest.goto(await privateLink(host));
  await press(guest, 'Keep my place');
  await see(guest, 'You are in');
  await guest.goto(`/t/${code}#seat=abc`);
  await see(guest, 'cut short');
});

test('a private link that is dead or cut short leaves the working seat alone', async (t) => {
  const { page, code } = await votingGame(t, { viewport: PHONE });
  const dead = await privateLink(page);
  await press(page, 'Replace it');
  await press(page, 'Yes, replace it');
  await see(page, 'You have a new private link');
  const working = await page.getByLabel('Private link', { exact: true }).inputValue();
  await page.goto(dead);
  await see(page, /no longer works.*You are still here as Ann/);
  await page.goto(`/t/${code}`);
  assert.equal(await privateLink(page), working);

  const other = await visit(t, working.slice(0, -65));
  await see(other, 'This private link is cut short');
  await see(other, 'Watching');
});

test('joining asks for lasting storage, and offers the private link once', async (t) => {
  const code = await new Terminal(server).create('swarm');
  const prepare = (page) =>
    page.addInitScript(() => (navigator.storage.persist = async () => (window.persisted = true)));
  const page = await visit(t, `/t/${code}.`, { viewport: PHONE, prepare });
  await join(page, 'Dee', 'Sit on the bench');
  await press(page, 'Take a seat');
  await see(page, 'You are in');
  await inspect(page, 'joined');
  assert.equal(await page.evaluate(() => window.persisted), true);
  await press(page, 'Save my private link');
  await see(page, 'This is not the invite link');
  await page.reload();
  await see(page, 'You are in');
  assert.equal(await page.getByText('Save my private link').count(), 0);
});

test('what release 1 kept in the browser still opens, even in the middle of a new link', async (t) => {
  const { page, code } = await votingGame(t);
  const [token, secret] = (await privateLink(page)).split('#seat=')[1].split('.');
  const { receipt, key } = await page.evaluate((table) => {
    const read = (name) => JSON.parse(localStorage[`rollbook.${name}`]);
    return { receipt: read(`receipt.${table}`), key: read('server-key') };
  }, code);
  const replaced = { token: '11'.repeat(32), secret: '22'.repeat(32) };
  const kept = {
    name: 'Ann',
    theme: 'dark',
    'server-key': key,
    [`receipt.${code}`]: receipt,
    [`seat.${code}`]: {
      ...replaced,
      since: 1,
      title: 'Follow the Leader',
      known: true,
      next: { token, secret },
    },
    'seat.01ABCDEFGH': { ...replaced, since: 0, title: 'Swarm', known: true, result: 'Ann wins.' },
  };
  const old = await visit(t, '/check');
  await old.evaluate((all) => {
    for (const [name, value] of Object.entries(all))
      localStorage[`rollbook.${name}`] = JSON.stringify(value);
  }, kept);
  await old.goto('/');
  await see(old, 'Ann wins.');
  await old.getByRole('link', { name: code }).click();
  await vote(old);
  await see(story(old), 'Ann has voted');
  assert.equal(await old.getByRole('alert').count(), 0);
});

test('without WebCrypto the seat is keyless, play works and rolls are still checked', async (t) => {
  const baseURL = server.url.replace('127.0.0.1', LAN_HOST);
  const { page, code } = await votingGame(t, { baseURL });
  assert.equal(await page.evaluate(() => crypto.subtle), undefined);
  await page.getByText('Keyless here').click();
  await see(page, 'moves made here are not signed');
  await inspect(page, 'keyless');
  assert.match(await privateLink(page), /#seat=[0-9a-f]{64}$/);
  await press(page, 'Copy private link');
  await see(page, 'Private link copied');
  await press(page, 'Close');
  await playOut(page);
  await seeVerified(page);
  assert.match(await new Terminal(server).run('audit', code), /Ann/);
});

test('invite links use the public address, and a keyed seat can go keyless to follow one', async (t) => {
  const lan = server.url.replace('127.0.0.1', LAN_HOST);
  const page = await visit(t, '/new', { expected: SERVER_DOWN });
  const code = await hostTable(page, { name: 'Ann' });
  await see(page, 'This link works only on this computer');
  await server.kill();
  await server.start('--public-url', lan);
  await page.getByText('works only on this computer').waitFor({ state: 'detached' });
  assert.equal(
    await page.getByLabel('Invite link', { exact: true }).inputValue(),
    `${lan}/t/${code}`,
  );
  await page.getByAltText('QR code').evaluate((image) => image.decode());

  await see(await visit(t, await privateLink(page)), 'This seat signs its moves');
  await press(page, 'Go keyless');
  await press(page, 'Yes, replace it');
  await see(page, 'You have a new private link');
  const phone = await visit(t, await page.getByLabel('Private link', { exact: true }).inputValue());
  await hostTool(phone, 'lock');
  await say(phone, 'From my phone');
  await see(page, 'From my phone');
});

test("a change of the server's key is loud", async (t) => {
  const page = await visit(t, '/', { expected: SERVER_DOWN });
  await see(page, 'Follow the Leader');
  await server.kill();
  server.data = folder();
  await server.start();
  await see(page.getByRole('alert'), "This server's key has changed");
  await press(page, 'Trust the new key');
  await page.reload();
  await see(page, 'Follow the Leader');
  assert.equal(await page.getByRole('alert').count(), 0);
});
