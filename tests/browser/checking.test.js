// The page catches a dishonest server or file, and replays an honest one.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';

import { checkTranscript } from '../../client/web/js/proof/transcript.js';
import { inspect, setUp } from './support/browser.js';
import { isDie, joinLines, otherFace, parseLines, rechain, rewrite } from './support/forgery.js';
import {
  hostTable,
  hostTool,
  isMyMove,
  join,
  press,
  see,
  seeVerified,
  skipRolls,
  start,
  story,
  tamper,
  until,
} from './support/play.js';
import { Terminal } from './support/programs.js';

const { server, visit } = setUp();

async function playAmongBots() {
  const host = new Terminal(server);
  const code = await host.create('hunger-games', '--bots', '5', '--set', 'hp=20');
  await host.run('host', code, 'start');
  await until(async () => (await host.status(code)).phase === 'finished');
  const text = await (await fetch(`${server.url}/api/tables/${code}/transcript`)).text();
  return { code, text };
}

let played;
/** A finished game with open and secret rolls, played once for all the tests. */
const hungerGames = () => (played ??= playAmongBots());

const hasDie = (events) => events?.some((event) => isDie(event) && event.lane === 'open');
const openDie = (events) => events.find((event) => isDie(event) && event.lane === 'open');
const changeDie = ({ events }) => (openDie(events).value = otherFace(openDie(events)));

async function seeMismatch(page, why) {
  await see(page.getByRole('alert').filter({ hasText: 'Mismatch!' }), why);
}

test('a finished table is a replay, with its secrets opened and its transcript to download', async (t) => {
  const { code, text } = await hungerGames();
  const page = await visit(t, `/t/${code}`);
  await page.getByRole('img', { name: 'HP over time' }).waitFor();
  await inspect(page, 'replay');
  assert.ok((await page.locator('.card.out').count()) > 0);

  await page.getByLabel('Timeline').press('Home');
  await see(page.locator('.stage'), 'Day 1, round 1');
  assert.equal(await page.locator('.card.out').count(), 0);
  assert.equal(await story(page).locator('.roll.checked:has(.secret)').count(), 5);
  await press(page, 'Step forward');
  assert.equal(await page.getByLabel('Timeline').inputValue(), '1');
  await press(page, 'Play the replay');
  await until(async () => Number(await page.getByLabel('Timeline').inputValue()) > 1);
  await press(page, 'Pause the replay');

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Transcript' }).click();
  assert.equal(await readFile(await (await download).path(), 'utf8'), text);
  await seeVerified(page);
});

test('a roll that is changed in the bytes of a live game is loud', async (t) => {
  const prepare = (page) =>
    tamper(page, ({ entry }) => {
      if (!hasDie(entry?.told.events)) return;
      rewrite(entry.record, changeDie);
      entry.told.lines = entry.told.lines.filter((line) => !line.roll);
    });
  const page = await visit(t, '/new?game=follow-the-leader', { prepare });
  await hostTable(page, { bots: 3, name: 'Ann' });
  await start(page);
  await seeMismatch(page, /a roll is recorded as \d+, but the dice give \d+/);
  await see(story(page).locator('.roll.failed'), 'mismatch');
  assert.equal(await page.locator('.mark.checked').count(), 0);
  assert.match(await page.title(), /^Mismatch!/);
  await inspect(page, 'mismatch');
});

test("a roll is shown from the bytes, not from the server's word for it", async (t) => {
  let truth;
  const prepare = (page) =>
    tamper(page, ({ entry }) => {
      const line = entry?.told.lines.find(({ roll }) => roll);
      if (!line || truth) return;
      truth = line.roll.value;
      line.roll.value = 999;
      line.text = 'A lucky 999';
    });
  const page = await visit(t, '/new?game=follow-the-leader', { prepare });
  await hostTable(page, { bots: 3, name: 'Ann' });
  await start(page);
  await seeMismatch(page, 'tells of a roll of 999');
  assert.equal(await story(page).locator('.roll .die').first().textContent(), String(truth));
  assert.equal(await story(page).getByText('lucky').count(), 0);
});

test('a join that is recorded with other entropy is caught, even in a sound chain', async (t) => {
  const code = await new Terminal(server).create('swarm');
  // The seat is keyless, so that the server accepts the swap.
  const prepare = async (page) => {
    await page.addInitScript(() => delete Crypto.prototype.subtle);
    await page.routeWebSocket(/\/ws$/, (socket) => {
      const real = socket.connectToServer();
      socket.onMessage((text) =>
        real.send(text.replace(/"entropy":"\w+"/, `"entropy":"${'0'.repeat(64)}"`)),
      );
    });
  };
  const page = await visit(t, `/t/${code}`, { prepare });
  await join(page, 'Ann');
  await seeMismatch(page, 'the entropy that you joined with');
});

test('a history that lacks what a kept receipt covers is caught', async (t) => {
  let cut = Infinity;
  const prepare = (page) =>
    tamper(page, ({ entry, receipt }) => !((entry?.record ?? receipt)?.seq >= cut));
  const page = await visit(t, '/new?game=hunger-games', { prepare });
  const code = await hostTable(page, { bots: 1, name: 'Ann' });
  await start(page);
  await until(
    () => isMyMove(page),
    () => skipRolls(page),
  );
  await hostTool(page, 'abort', 'Yes, abort');
  await seeVerified(page);

  await page.locator('.badge').click();
  await inspect(page, 'checks');
  const download = page.waitForEvent('download');
  await press(page, 'My receipt');
  const { receipt } = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  assert.equal(receipt.table, code);
  cut = receipt.seq;
  await page.reload();
  await seeMismatch(page, 'The history has been rewritten');
});

test('a transcript can be dropped on any page, or chosen', async (t) => {
  const { text } = await hungerGames();
  const page = await visit(t, '/rules/hunger-games');
  await page.getByRole('heading', { name: 'Hunger Games', level: 1 }).waitFor();
  await inspect(page, 'rules');
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], 'game.jsonl'));
    return transfer;
  }, text);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await see(page.getByRole('dialog'), 'Every roll follows from the seed.');
  await see(page.getByRole('dialog'), 'rollbook audit checks the rules too');

  await page.goto('/check');
  await inspect(page, 'check');
  const choose = (content) =>
    page
      .locator('[type=file]')
      .setInputFiles({ name: 'game.jsonl', mimeType: 'text/plain', buffer: Buffer.from(content) });
  const lines = parseLines(text);
  rewrite(
    lines.find(({ events }) => hasDie(events)),
    changeDie,
  );
  await choose(joinLines(rechain(lines)));
  await seeMismatch(page, 'but the dice give');
  await choose('Dear diary');
  await see(page.getByRole('alert'), 'not a Rollbook transcript');
});

test('a table that does not exist says so', async (t) => {
  const page = await visit(t, '/t/0000000000');
  await see(page, 'This table cannot be opened');
  await inspect(page, 'no-table');
});

const check = (text, encoding) => checkTranscript(Buffer.from(text, encoding));
const flip = (hex) => (hex[0] === '0' ? '1' : '0') + hex.slice(1);

test('a transcript passes however it was saved, and is incomplete if anything is missing', async () => {
  const { text } = await hungerGames();
  const spread = parseLines(text)
    .map((line) => JSON.stringify(line, null, 2))
    .join('\r\n\r\n');
  for (const saved of [[text], [`\ufeff${spread}`], [`\ufeff${text}`, 'utf16le']]) {
    assert.equal((await check(...saved)).complete, true);
  }
  const lines = parseLines(text);
  for (const part of [
    text.slice(0, -40),
    joinLines(lines.slice(0, -1)),
    joinLines(lines.slice(0, 3)),
  ]) {
    const { complete, problem } = await check(part);
    assert.deepEqual([complete, problem], [false, null]);
  }
  lines[0].rollbook_transcript = 2;
  assert.equal((await check(joinLines(lines))).unsupported, true);
});

test("a spectator's transcript of a running game is incomplete, and not wrong", async () => {
  const host = new Terminal(server);
  const code = await host.create('hunger-games', '--bots', '1');
  await host.run('join', code, '--name', 'Ann');
  await host.run('host', code, 'start');
  const checker = await check(
    await (await fetch(`${server.url}/api/tables/${code}/transcript`)).text(),
  );
  assert.deepEqual([checker.complete, checker.problem], [false, null]);
  assert.ok(checker.closedSeals >= 2);
});

/** Changes the first event of a type in both its forms, and mends the chain after it. */
function forge(type, field) {
  return (lines) => {
    const line = lines.find(({ events }) => events?.some((event) => event.type === type));
    const change = ({ events }) => {
      const event = events.find((one) => one.type === type);
      event[field] = flip(event[field]);
    };
    change(line);
    rewrite(line, change);
    return rechain(lines);
  };
}

/** Makes a change in place. */
const edit = (change) => (lines) => (change(lines), lines);

for (const [what, change, why] of [
  ['the seed', forge('seed_revealed', 'seed'), /not the one that was committed to/],
  ['a key', forge('key_revealed', 'key'), /not the one that was promised/],
  ['the pool', forge('started', 'pool'), /pool does not follow/],
  [
    'a readable roll',
    edit((lines) => changeDie(lines.find(({ events }) => hasDie(events)))),
    /readable fields/,
  ],
  ['a time', edit((lines) => rewrite(lines[2], (entry) => entry.at++)), /hash does not follow/],
  ['the order', edit((lines) => lines.splice(3, 1)), /out of sequence/],
  [
    'an opening',
    edit((lines) => {
      const [opening] = lines.find((line) => line.openings?.length).openings;
      opening.salt = flip(opening.salt);
    }),
    /does not match its seal/,
  ],
  [
    'the signature',
    edit((lines) => (lines.at(-1).receipt.signature = flip(lines.at(-1).receipt.signature))),
    /bad signature/,
  ],
  ['the header', edit((lines) => (lines[0].game = 'swarm')), /header/],
  ['the bytes', edit((lines) => (lines[2].raw = lines[2].raw.slice(0, 20))), /end too soon/],
]) {
  test(`a change to ${what} of a transcript is caught`, async () => {
    const { problem, complete } = await check(
      joinLines(change(parseLines((await hungerGames()).text))),
    );
    assert.match(problem, why);
    assert.equal(complete, false);
  });
}
