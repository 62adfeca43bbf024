// One gesture is one act, whatever comes under the finger next.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PHONE, setUp } from './support/browser.js';
import { Network } from './support/network.js';
import { hostTable, hostTool, press, see, start, story, until } from './support/play.js';
import { awaitMove, privateLink, voting } from './support/tables.js';

const rig = setUp();
const { visit } = rig;

/** The test holds the page's clock, so that two taps are a quarter of a second apart on any machine. */
function phone() {
  const network = new Network();
  const prepare = async (page) => {
    await page.clock.install();
    await network.prepare(page);
  };
  return { network, browsing: { viewport: PHONE, prepare } };
}

async function stopClock(page) {
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1500);
}

async function centre(control) {
  await control.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Taps, waits for what the tap brings, and taps the same spot again. */
async function doubleTap(page, control, between = () => {}) {
  await control.waitFor();
  await stopClock(page);
  const spot = await centre(control);
  await page.mouse.click(...spot);
  await between(spot);
  await page.clock.runFor(250);
  await page.mouse.click(...spot);
  await page.clock.resume();
}

/** Layouts differ between phones, so this puts the worst control under the finger. */
const putUnder = (control) => async (spot) => {
  await control.evaluate((element, [x, y]) => {
    Object.assign(element.style, {
      position: 'fixed',
      left: `${x - 20}px`,
      top: `${y - 20}px`,
      zIndex: 9,
    });
    // Any handled event has the page drawn again.
    dispatchEvent(new Event('storage'));
  }, spot);
};

/** Everything that the page sent before this has been answered. */
async function settle(page) {
  await hostTool(page, 'lock');
}

test('a double tap passes no confirmation, and neither does a second Enter', async (t) => {
  const { network, browsing } = phone();
  const { page } = await voting(rig, t, browsing);
  for (const verb of ['abort', 'leave']) {
    await press(page, 'Host tools');
    const yes = page.getByRole('button', { name: `Yes, ${verb}` });
    await doubleTap(page, page.locator(`[data-verb=${verb}]`), putUnder(yes));
    await press(page, 'Close');
  }
  await press(page, 'Host tools');
  await page.locator('[data-verb=abort]').focus();
  await stopClock(page);
  await page.keyboard.press('Enter');
  await page.getByLabel('Reason').waitFor();
  await page.keyboard.press('Enter');
  await page.clock.resume();
  await press(page, 'Close');
  await settle(page);
  assert.deepEqual(network.verbs, ['start', 'lock']);
});

test('a double tap on a move picks no target, and one on Menu leaves it open', async (t) => {
  const { network, browsing } = phone();
  const { page } = await voting(rig, t, browsing);
  await doubleTap(
    page,
    page.locator('[data-verb=vote]'),
    putUnder(page.locator('.choice').first()),
  );
  await doubleTap(page, page.getByRole('button', { name: 'Menu' }));
  await press(page, 'Close');
  await settle(page);
  assert.deepEqual(network.verbs, ['start', 'lock']);
});

test('a double tap seats one bot, passes once, and opens one rematch', async (t) => {
  const { network, browsing } = phone();
  const page = await visit(t, '/new?game=hunger-games', browsing);
  await hostTable(page, { name: 'Ann' });
  await doubleTap(page, page.getByRole('button', { name: 'Add a bot' }), () =>
    see(page, '2 of 64'),
  );
  await start(page);
  await awaitMove(page);
  await doubleTap(page, page.locator('[data-verb=pass]'), async () => {
    const skips = page.getByRole('button', { name: 'Skip' });
    const skip = () => skips.evaluateAll(([button]) => button?.click());
    await until(() => page.locator('.dice-panel', { hasText: 'round 2' }).isVisible(), skip);
  });
  await hostTool(page, 'abort', 'Yes, abort');
  assert.deepEqual(network.verbs, ['add-bots', 'start', 'pass', 'abort']);

  // The answer is slow to come, so the second tap is well after the first.
  network.deafen();
  const rematch = page.getByRole('button', { name: 'Rematch' });
  await rematch.click();
  await until(() => network.sent.some(({ open }) => open && open.setup.settings.bots === 1));
  await page.clock.runFor(700);
  await rematch.dispatchEvent('click');
  await network.cut();
  await page.reload();
  await network.mend(page);
  await rematch.click();
  await see(page, 'Your table is open');
  const tickets = network.sent.flatMap(({ open }) =>
    open?.setup.settings.bots === 1 ? open.id : [],
  );
  assert.deepEqual(tickets, [tickets[0], tickets[0]]);
});

test('a double tap makes one ruling', async (t) => {
  const { network, browsing } = phone();
  const page = await visit(t, '/new?game=hunger-games', browsing);
  const code = await hostTable(page, { bots: 1 });
  await rig.terminal().run('join', code, '--name', 'Bob');
  await see(page.locator('.roster'), 'Bob');
  await start(page);
  await page.locator('[data-verb=night]').waitFor({ state: 'attached' });
  await page.evaluate(() => document.querySelector('details.more')?.toggleAttribute('open', true));
  await page.locator('[data-verb=night]').click();
  await doubleTap(page, page.getByRole('button', { name: 'Yes, night' }), async (spot) => {
    await putUnder(page.locator('.turn .verb').first())(spot);
  });
  await settle(page);
  assert.deepEqual(network.verbs, ['start', 'night', 'lock']);
  assert.equal(await page.locator('.draft').count(), 0);
});

test('replacing the private link twice over keeps the seat', async (t) => {
  const { network, browsing } = phone();
  const { page } = await voting(rig, t, browsing);
  const old = await privateLink(page);
  await press(page, 'Replace it');
  // The table takes the first, and its answer is lost. Then a second is asked for.
  network.deafen();
  await press(page, 'Yes, replace it');
  await until(() => network.sent.some(({ act }) => act?.intent.rekey));
  await press(page, 'Keep it');
  await press(page, 'Replace it');
  await press(page, 'Yes, replace it');
  await network.cut();
  await page.reload();
  await network.mend(page);
  await awaitMove(page);
  assert.notEqual(await privateLink(page), old);
  await press(page, 'Close');
  await settle(page);
  await press(page, 'Story');
  await see(story(page), 'The host locks the table');
});
