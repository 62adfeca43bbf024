// A host on a phone runs free-form tables for six players, from the buttons in sight.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';

import { inspect, PHONE, setUp } from './support/browser.js';
import { hostTable, isOver, press, see, seeVerified, start } from './support/play.js';
import { story, until } from './support/play.js';
import { awaitMove, guest } from './support/tables.js';

const rig = setUp();
const { server, visit } = rig;

const SERVER_DOWN = /WebSocket connection to .* failed/;

/** A ruling that the host sees without unfolding anything. */
const inSight = (host, verb) => host.locator(`.turn .composer > .verbs > [data-verb=${verb}]`);

/** Presses a ruling, then each choice or button named. */
async function rule(host, verb, ...steps) {
  await inSight(host, verb).click();
  await takeSteps(host, steps);
}

async function find(host, words, verb) {
  await host.locator('.more summary').click();
  await host.getByLabel('Find').fill(words);
  await host.locator(`.more [data-verb=${verb}]`).click();
}

async function takeSteps(host, steps) {
  for (const name of steps) await host.locator('.draft').getByRole('button', { name }).click();
  await until(
    async () =>
      (await isOver(host)) || host.locator('.composer[aria-busy=false] > .verbs').isVisible(),
  );
}

async function openTheme(t, preset) {
  const host = await visit(t, '/', { viewport: PHONE, expected: SERVER_DOWN });
  await host.getByRole('link', { name: /^Host a table: Free/ }).click();
  await host.getByLabel('Preset').selectOption(preset);
  const code = await hostTable(host, { bots: 5 });
  assert.equal(await host.getByLabel('Your name').count(), 0);
  const ann = await guest(rig, t, code, 'Ann', { viewport: PHONE, expected: SERVER_DOWN });
  await start(host);
  return { host, ann, code };
}

async function answer(ann) {
  await awaitMove(ann);
  await ann.locator('[data-verb=answer]').click();
}

test('Secret Targets takes four taps a round, and goes on after the server is killed', async (t) => {
  const { host, ann, code } = await openTheme(t, 'secret-targets');
  await see(host.getByRole('heading', { level: 1 }), 'Secret Targets');
  await inspect(host, 'freeform-host');
  for (let round = 1; ; round++) {
    await rule(host, 'ask');
    if (await host.locator('.card:not(.out)', { hasText: 'Ann' }).count()) {
      await answer(ann);
      await ann.locator('.choice').first().click();
    }
    await host.getByRole('heading', { name: 'Your ruling is due' }).waitFor();
    assert.match(await host.title(), /^● Your ruling/);
    if (round === 1) {
      await server.kill();
      await see(host, 'Connection lost');
      await server.start();
    }
    await rule(host, 'reveal');
    await rule(host, 'battle-all');
    await host.getByRole('button', { name: 'Skip' }).waitFor({ state: 'detached' });
    if (await inSight(host, 'winner').isVisible()) break;
    await rule(host, 'round');
  }
  await rule(host, 'winner', 'Yes, winner');
  await ann.getByRole('group', { name: 'Placings' }).waitFor();
  assert.equal(await ann.locator('.placings li').count(), 6);
  await inspect(ann, 'freeform-end');
  await seeVerified(host);
  await rig.terminal().run('audit', code);
});

test('Avoidance has a typed answer, a roll of the table, and players put out with a reason', async (t) => {
  const { host, ann } = await openTheme(t, 'avoidance');
  await press(ann, 'Rules');
  await see(ann.getByRole('dialog'), 'hide on a number from 1 to 4');
  await press(ann, 'Close');
  await rule(host, 'ask');
  await answer(ann);
  await ann.getByLabel('Number').fill('3');
  await inspect(ann, 'freeform-answer');
  await press(ann, 'OK');
  await host.getByRole('heading', { name: 'Your ruling is due' }).waitFor();
  await rule(host, 'reveal');
  await inspect(host, 'freeform-revealed');
  await find(host, 'dice', 'roll');
  await host.getByRole('textbox', { name: 'Dice' }).fill('d4');
  await takeSteps(host, ['OK']);
  await see(ann.locator('.call'), '(d4)');
  await inSight(host, 'out').click();
  await host.locator('.choice', { hasText: 'Ann' }).click();
  await host.locator('.choice', { hasText: 'Bot 1' }).click();
  await host.getByLabel('Reason').fill('Found, both of them');
  await inspect(host, 'freeform-out');
  await takeSteps(host, ['Done']);
  await until(async () => (await ann.locator('.card.out').count()) === 2);
  await see(ann.locator('.latest'), 'Found, both of them');
});

test('addressees, counters, changes and decks are read as they are typed', async (t) => {
  const { host, ann } = await openTheme(t, 'hot-potato');
  await press(ann, 'Story');
  for (const [verb, choices, field, typed, told] of [
    ['counter', [], 'Name and start', '1,000 gold', 'Everybody starts with 1000 gold'],
    ['gold', ['Ann'], 'Change', '− 5', '995'],
    ['deal', [], 'Deck', 'two wolves, rest villager', '2x wolves, rest villager'],
    ['ask', [], 'Question', 'Ann, Bot 2: Why?', /asks (Ann and Bot 2|Bot 2 and Ann): Why/],
  ]) {
    await find(host, verb, verb);
    for (const name of choices) await host.locator('.choice', { hasText: name }).click();
    await host.getByLabel(field).fill(typed);
    await takeSteps(host, ['OK']);
    await see(story(ann), told);
  }
});

test('a ruling from far down the menu, its outcome, and a refused form come into sight', async (t) => {
  const { host } = await openTheme(t, 'hot-potato');
  const isInSight = async (selector) => {
    const { y } = await host.locator(selector).boundingBox();
    return y >= 0 && y < PHONE.height;
  };
  for (const [verb, shown] of [
    ['order', '.dice-panel'],
    ['team', '.draft'],
  ]) {
    await host.locator('.more summary').click();
    await host.locator(`.more [data-verb=${verb}]`).click();
    await until(() => isInSight(shown));
  }
  await host.goto('/new?game=freeform');
  await host.getByLabel('Counters').fill('7 7');
  await press(host, 'Open the table');
  await until(() => isInSight('.create [role=alert]'));
});

test('a set-up is saved to a file, and starts the same game again', async (t) => {
  const { host } = await openTheme(t, 'hot-potato');
  await rule(host, 'secret-roll');
  await see(host.locator('.secrets'), /\d/);
  await rule(host, 'give-at-random');
  await rule(host, 'battle', 'Ann', 'Bot 1', 'Done');
  await host
    .locator('.card', { hasText: /Ann|Bot 1/ })
    .filter({ hasText: 'potato' })
    .waitFor();

  await press(host, 'Menu');
  const card = await host.getByRole('dialog').locator('.facts').innerText();
  const download = host.waitForEvent('download');
  await press(host, 'Save the set-up');
  const path = await (await download).path();
  await host.goto('/new');
  const load = (buffer) =>
    host
      .locator('[type=file]')
      .setInputFiles({ name: 'potato.json', mimeType: 'application/json', buffer });
  await load(Buffer.from('{"game": "freeform", "pase": "post"}'));
  await see(host.getByRole('alert'), 'no “pase”');
  await load(Buffer.concat([Buffer.from('\ufeff'), await readFile(path)]));
  await see(host, 'Loaded potato.json');
  await inspect(host, 'freeform-new');
  await press(host, 'Open the table');
  await see(host, 'Your table is open');
  assert.equal(await host.locator('.facts').innerText(), card);
});
