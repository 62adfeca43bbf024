// The page shows what is true, and says how it read what was typed.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspect, PHONE, setUp, SMALL_PHONE } from './support/browser.js';
import { hostTable, hostTool, press, see, start, story, tamper } from './support/play.js';
import { annBobAndCy, voting } from './support/tables.js';

const rig = setUp();
const { visit } = rig;

/** The controls that a finger cannot reach by scrolling the page alone. */
function outOfReach() {
  const controls = document.querySelectorAll('.turn :is(button, textarea), .card');
  const covered = [...controls].filter((control) => {
    if (!control.checkVisibility()) return false;
    scrollBy(0, control.getBoundingClientRect().bottom - innerHeight + 1);
    const { x, y, width, height } = control.getBoundingClientRect();
    return !control.contains(document.elementFromPoint(x + width / 2, y + height - 4));
  });
  scrollTo(0, 0);
  return covered.map(({ textContent }) => textContent);
}

test('on a small phone nothing covers the moves or the post, and every tab has the result', async (t) => {
  const { page } = await annBobAndCy(rig, t, 'hunger-games', { viewport: SMALL_PHONE });
  const inSight = (moves) => moves.getBoundingClientRect().bottom <= innerHeight;
  assert.ok(await page.locator('.turn .composer').evaluate(inSight));
  await press(page, 'Write a post');
  for (const tab of ['Story', 'Chat', 'Board']) {
    await press(page, tab);
    assert.deepEqual(await page.evaluate(outOfReach), [], tab);
  }
  await inspect(page, 'post');
  await hostTool(page, 'abort', { type: 'Bedtime' }, 'Yes, abort');
  await press(page, /^Chat/);
  await see(page.getByRole('region', { name: 'Result' }), 'Bedtime');
  await inspect(page, 'result-on-chat');
});

test('the dice panel shows the latest roll, however much was said since', async (t) => {
  const chatter = Array(100).fill({
    text: 'And then',
    tone: 'table',
    secret: false,
    event: 0,
    roll: null,
  });
  const prepare = (page) =>
    tamper(page, ({ entry }) => {
      if (entry?.told.events[0]?.type === 'lock_set') entry.told.lines.push(...chatter);
    });
  const { page } = await voting(rig, t, { viewport: PHONE, prepare });
  await hostTool(page, 'roll', { type: '1d20–2' }, 'OK');
  await see(page.locator('.call'), '(d20)');
  await hostTool(page, 'pick', { type: 'Ann or Bob' }, 'OK');
  await see(page.locator('.call'), '(d2)');
  await hostTool(page, 'lock');
  await see(page.locator('.latest'), 'And then');
  await see(page.locator('.call'), '(d2)');
});

test('typed lists, numbers and times are echoed as they were read, or refused', async (t) => {
  const page = await visit(t, '/new?game=hunger-games');
  await page.getByLabel('Preset').selectOption('quick');
  await page.getByLabel('Preset').selectOption({ label: 'None' });
  await page.getByLabel('Time for a move').fill('5');
  await see(page, 'Read as: 5 minutes');
  const code = await hostTable(page, { bots: 1, options: { hp: 1000 } });
  await rig.terminal().run('join', code, '--name', 'שרה');
  await see(page.locator('.roster'), 'שרה');
  await press(page, 'Start the game');
  await see(page.getByRole('dialog'), /without a seat/);
  await press(page, 'Close');
  await start(page);
  await story(page).locator('.line:not(.roll) bdi', { hasText: 'שרה' }).first().waitFor();

  const dialog = page.getByRole('dialog');
  await press(page, 'Host tools');
  await dialog.locator('[data-verb=extend]').click();
  await dialog.getByLabel('Time').fill('1 30m');
  await press(dialog, 'OK');
  await see(page.getByRole('alert'), 'not a length of time');
  await press(dialog, 'Back');
  await dialog.locator('[data-verb=pick]').click();
  await dialog.getByLabel('List').fill('Mary Ann\nBob Jr\n');
  await see(dialog, /Read as: .*Mary Ann.*Bob Jr/);
  await inspect(page, 'pick');
  await press(dialog, 'OK');
  await see(story(page), /Mary Ann.*Bob Jr/);
  await see(page.locator('.call'), '(d2)');

  await page.evaluate(() => document.querySelector('details.more')?.toggleAttribute('open', true));
  await page.locator('[data-verb=health]').click();
  await press(page, 'Choose שרה');
  await page.getByLabel('Change').fill('−1,000');
  await see(page, 'Read as: -1000');
  await page.getByLabel('Change').fill('1.000');
  await see(page, 'can be read in two ways');
});

test('a table of odds can be pasted on several lines, and a link inside a spoiler', async (t) => {
  const page = await visit(t, '/new?game=swarm');
  await page.locator('[name=option-attack_table]').fill('0,5\n2,3\n6,1');
  const code = await hostTable(page);
  await see(page.locator('.facts'), '0:5,2:3,6:1');
  await page.goto('/');
  await page.getByLabel('Table code or link').fill(`||${rig.server.url}/t/${code}||`);
  await press(page, 'Go');
  await see(page, 'Your table is open');
});

test('a move of a kind that is newer than the page is left out, with a word to reload', async (t) => {
  const newer = {
    scope: 'seat',
    name: 'paint',
    help: '',
    secret: false,
    slots: [{ kind: 'colour', label: 'hue' }],
  };
  const prepare = (page) => tamper(page, ({ view }) => view?.you?.question?.verbs.push(newer));
  const { page } = await voting(rig, t, { prepare });
  await see(page, 'Some moves are newer than this page');
  assert.equal(await page.locator('[data-verb=paint]').count(), 0);
});
