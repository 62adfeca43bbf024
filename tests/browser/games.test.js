// Each game, played to its end by clicks beside a player at a terminal.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { checkTranscript } from '../../client/web/js/proof/transcript.js';
import { DESKTOP, inspect, PHONE, setUp } from './support/browser.js';
import {
  clickOn,
  hostTable,
  isMyMove,
  isOver,
  playOut,
  press,
  see,
  seeVerified,
  skipRolls,
  start,
  story,
  tamper,
  until,
} from './support/play.js';
import { parseLines } from './support/forgery.js';
import { Terminal } from './support/programs.js';

const { server, visit } = setUp();

const GAMES = [
  {
    game: 'follow-the-leader',
    bots: 2,
    options: { first_leader: 'vote' },
    likes: ['rebel'],
    chart: 'Players left',
    viewport: DESKTOP,
  },
  {
    game: 'team-war',
    bots: 2,
    options: { day_limit: 2 },
    likes: ['deal'],
    chart: 'Health',
    viewport: DESKTOP,
  },
  {
    game: 'swarm',
    bots: 1,
    options: { stamina: 80, threshold: 40, step: 40 },
    likes: ['impede', 'keep'],
    chart: 'Stamina',
    viewport: PHONE,
  },
  {
    game: 'hunger-games',
    bots: 0,
    options: { hp: 10, rounds_per_day: 3, day_limit: 2 },
    likes: ['attack'],
    chart: 'HP',
    viewport: PHONE,
  },
];

for (const { game, bots, options, likes, chart, viewport } of GAMES) {
  test(`${game} is played to its end, and audits`, async (t) => {
    const page = await visit(t, `/new?game=${game}`, { viewport });
    const code = await hostTable(page, { bots, options, name: 'Ann' });
    const terminal = new Terminal(server);
    await terminal.run('join', code, '--name', 'Bob');
    await see(page.locator('.roster'), 'Bob');
    await start(page);

    const choose = (moves) => moves.find((move) => likes.includes(move.split(' ')[0])) ?? moves[0];
    const bobMoves = () => terminal.moveIfDue(code, 'Bob', choose);
    const annIsDue = async () => (await terminal.status(code)).waiting_on.includes('Ann');
    await until(
      () => isMyMove(page),
      async () => (await skipRolls(page)) || (!(await annIsDue()) && bobMoves()),
    );
    assert.match(await page.title(), /^● Your move/);
    await inspect(page, game);
    await until(
      () => isOver(page),
      async () => (await clickOn(page, likes)) || bobMoves(),
    );

    const result = await page.getByRole('region', { name: 'Result' }).innerText();
    for (const winner of (await terminal.status(code)).winners) assert.ok(result.includes(winner));
    await page.getByRole('img', { name: `${chart} over time` }).waitFor();
    await seeVerified(page);
    // The audit exits with 0 only if every signature that the page made is valid.
    await terminal.run('audit', code);
    const transcript = await (await fetch(`${server.url}/api/tables/${code}/transcript`)).text();
    assert.equal((await checkTranscript(Buffer.from(transcript))).complete, true);
    const anns = parseLines(transcript).filter(({ input }) => input?.by === 0);
    assert.ok(anns.some(({ input }) => input.action.words?.scope === 'seat'));
    assert.ok(anns.every(({ input }) => input.signed));
  });
}

test('one click from a fresh home page starts a game against bots, and one more a rematch', async (t) => {
  const page = await visit(t, '/');
  await see(page, 'No public table');
  await inspect(page, 'home');
  await press(page, 'Play against bots: Follow the Leader');
  await see(story(page), /The game starts with .*Guest/);
  const first = page.url();
  await playOut(page);
  await press(page, 'Rematch');
  await page.waitForURL((url) => url.href !== first);
  await see(story(page), /The game starts with .*Guest/);
});

test('rolls land one by one, ahead of the board, and can be skipped', async (t) => {
  // The test holds the page's clock, and the rolls are in no hurry however slow the machine is.
  const prepare = async (page) => {
    await page.clock.install();
    await tamper(page, ({ view }) => view && (view.table.revealed_by += 3_600_000));
  };
  const page = await visit(t, '/new?game=hunger-games', { prepare });
  await hostTable(page, { name: 'Ann' });
  const terminal = new Terminal(server);
  await terminal.run('join', page.url(), '--name', 'Bob');
  await see(page.locator('.roster'), 'Bob');
  await start(page);
  await until(
    () => isMyMove(page),
    () => skipRolls(page),
  );
  await page.locator('[data-verb=attack]').click();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);

  const rolls = story(page).locator('.roll.checked');
  await press(page, 'Choose Bob');
  await rolls.first().waitFor();
  assert.equal(await rolls.count(), 1);
  await page.clock.runFor(500);
  assert.equal(await rolls.count(), 2);
  assert.equal(await page.getByRole('heading', { name: 'Fight 1' }).count(), 0);
  await press(page, 'Skip');
  await page.getByRole('heading', { name: 'Fight 1' }).waitFor();
});

test('a table of 64 fits the screen, and is played by keyboard', async (t) => {
  const page = await visit(t, '/new?game=follow-the-leader');
  await hostTable(page, { bots: 63, options: { first_leader: 'vote' }, name: 'Ann' });
  await start(page);
  await page.locator('[data-verb=vote]').focus();
  await page.keyboard.press('Enter');
  await page.locator('.choice').first().waitFor();
  assert.equal(await page.locator('.choice').count(), 63);
  await inspect(page, 'crowd');
  // Focus stayed where the button was: Back comes next, and then the first choice.
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await see(page.locator('.dice-panel'), /Round 1/);
});
