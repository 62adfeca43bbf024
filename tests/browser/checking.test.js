// The page catches a dishonest server or file, and replays an honest one.

import assert from 'node:assert/strict';
import { readdir, readFile } from 'node:fs/promises';
import { test } from 'node:test';

import { checkTranscript } from '../../client/web/js/proof/transcript.js';
import { inspect, setUp } from './support/browser.js';
import { rollByHand } from './support/by-hand.js';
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

/** Gives the fourth entry one more event, of a kind that nobody knows yet. */
function withNewEvent(lines) {
  rewrite(lines[3], ({ events }) => events.push({ type: 'forced' }));
  const raw = Buffer.from(lines[3].raw, 'base64');
  raw[raw.length - 1] = 200;
  lines[3].raw = raw.toString('base64');
  return lines;
}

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
  await see(page.locator('.dice-panel'), 'Day 1, round 1');
  assert.equal(await page.locator('.card.out').count(), 0);
  // Each die has a step of its own, although one entry holds them all.
  for (let dice = 1; dice <= 3; dice++) {
    assert.equal(await story(page).locator('.roll.checked').count(), dice);
    const last = await story(page).locator('.roll .die').last().textContent();
    assert.equal(await page.locator('.landed .die').textContent(), last);
    await press(page, 'Step forward');
  }
  assert.ok((await story(page).locator('.roll.checked:has(.secret)').count()) > 0);
  await press(page, 'Play the replay');
  await until(async () => Number(await page.getByLabel('Timeline').inputValue()) > 3);
  await press(page, 'Pause the replay');

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Transcript' }).click();
  assert.equal(await readFile(await (await download).path(), 'utf8'), text);
  await seeVerified(page);
});

test('tapping a roll tells where it came from, and the end charts the dice', async (t) => {
  const { code, text } = await hungerGames();
  const page = await visit(t, `/t/${code}`);
  const rolls = parseLines(text)
    .flatMap(({ events }) => events ?? [])
    .filter(({ type }) => type === 'rolled');
  const luck = page.getByRole('region', { name: 'How the dice fell' });
  const counted = async () =>
    (await luck.locator('.bands b').allTextContents()).reduce((sum, n) => sum + Number(n), 0);
  const own = rolls.filter((roll) => isDie(roll) && roll.who !== null);
  await luck.getByLabel('Whose rolls').selectOption(own[0].who);
  assert.equal(await counted(), own.filter(({ who }) => who === own[0].who).length);
  await luck.getByLabel('Whose rolls').selectOption('Everybody');
  assert.equal(await counted(), own.length);

  const open = rolls.filter(({ lane }) => lane === 'open');
  await story(page).locator('.roll:not(:has(.secret)) .explain').last().click();
  await see(page.getByRole('dialog'), `Roll ${open.length}: `);
  await see(page.getByRole('dialog'), 'Whoever runs the server could have worked it out');
  assert.equal(await rollByHand(page), open.at(-1).value);
  await inspect(page, 'roll-proof');
  await press(page, 'Close');

  await page.getByLabel('Timeline').press('Home');
  await page.locator('.throw > .spot .explain').click();
  await see(page.getByRole('dialog'), `Roll ${open.length + 1}: `);
  const audit = await new Terminal(server).run('audit', code, '--roll', String(open.length + 1));
  const { lane, value, steps } = JSON.parse(audit).roll;
  assert.deepEqual([lane, value], ['secret', await rollByHand(page)]);
  await see(page.getByRole('dialog'), steps.find(({ name }) => name === 'stream').value);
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
  await seeMismatch(page, /roll “.*” is recorded as \d+, but the dice give \d+/);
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
  await see(page.getByRole('dialog'), /Not checked here: .* game's own events/);
  await see(page.getByRole('dialog'), "It names this server's key");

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
  assert.equal(await page.locator('.roll').count(), 1);
  await inspect(page, 'changed-die');
  await choose(`\`\`\`json\n${text}\`\`\``);
  await see(page.getByRole('alert'), 'Markdown code fence');
  await page.evaluate(() => (localStorage['rollbook.server-key'] = '"00"'));
  await choose(text);
  await see(page.getByRole('dialog'), "Its key is not this server's");
  await choose(joinLines(rechain(withNewEvent(parseLines(text)))));
  await see(page.getByRole('dialog'), /newer than this page/);
  assert.equal(await page.getByText('Mismatch').count(), 0);
  await choose('Dear diary');
  await see(page.getByRole('alert'), 'not a Rollbook transcript');
});

test('a live table with something newer says to reload, and accuses nobody', async (t) => {
  const { code, text } = await hungerGames();
  const newer = rechain(withNewEvent(parseLines(text))).slice(1);
  const prepare = (page) =>
    tamper(page, ({ entry }) => {
      if (entry)
        Object.assign(entry.record, {
          raw: newer[entry.record.seq].raw,
          hash: newer[entry.record.seq].hash,
        });
    });
  const page = await visit(t, `/t/${code}`, { prepare });
  await see(page, /newer than this page/);
  await page.getByRole('button', { name: 'Reload' }).waitFor();
  await page.getByRole('region', { name: 'Result' }).waitFor();
  assert.equal(await page.getByText('Mismatch').count(), 0);
});

test('what is newer is told from what is damaged', async () => {
  const { text } = await hungerGames();
  const changed = (index, change) => {
    const lines = parseLines(text);
    rewrite(lines[index], change);
    return rechain(lines);
  };
  const act = parseLines(text).findIndex(({ input }) => input?.action && !input.secret);
  const newInput = parseLines(text);
  newInput[2].raw = Buffer.from([1, 0, 200, 0]).toString('base64');
  for (const lines of [
    ...['format', 'dice', 'secrecy'].map((part) =>
      changed(1, ({ input }) => (input.versions[part] = 99)),
    ),
    changed(act, ({ input }) => (input.body.open.action = [200])),
    changed(act, ({ input }) => (input.extension = [1])),
    rechain(newInput),
    rechain(withNewEvent(parseLines(text))),
  ]) {
    const { unsupported, problem, complete } = await check(joinLines(lines));
    assert.deepEqual([unsupported, problem, complete], [true, null, false]);
  }
  assert.match(
    (await check(joinLines(withNewEvent(parseLines(text))))).problem,
    /hash does not follow/,
  );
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

test('no stored transcript is found wrong', async () => {
  const stored = new URL('../stored/', import.meta.url);
  const names = (await readdir(stored, { recursive: true })).filter((name) =>
    /transcripts\/.*jsonl$/.test(name),
  );
  assert.ok(names.length >= 8);
  for (const name of names) {
    const { problem, unsupported } = await checkTranscript(await readFile(new URL(name, stored)));
    assert.deepEqual([problem, unsupported], [null, false], name);
  }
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

const firstAct = (lines) => lines.find(({ input }) => input?.action).input;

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
  [
    'a readable verb',
    edit((lines) => (firstAct(lines).action.words.verb = 'abort')),
    /verb is "abort"/,
  ],
  ['a readable sender', edit((lines) => firstAct(lines).by++), /input.by is/],
  ['a readable option', edit((lines) => (lines[1].input.options.hp = '21')), /options.hp is "21"/],
  [
    "a game event's own roll",
    edit(
      (lines) =>
        (lines.flatMap(({ events }) => events ?? []).find(({ event }) => event?.roll).event.roll =
          117),
    ),
    /a roll of 117/,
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
