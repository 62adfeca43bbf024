// The player always knows what has been sent, on a phone whose network comes and goes.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspect, PHONE, setUp } from './support/browser.js';
import { Network } from './support/network.js';
import { hostTool, press, say, see, story, until } from './support/play.js';
import { annBobAndCy, awaitMove, privateLink, vote, voting } from './support/tables.js';

const rig = setUp();

const unsent = (page) => page.getByRole('list', { name: 'Unsent' });
const myVote = (page, name) => see(page.locator('.secrets'), name);

async function votingOnPhone(t, prepare) {
  const network = new Network();
  const both = async (page) => (await prepare?.(page), network.prepare(page));
  return { network, ...(await voting(rig, t, { viewport: PHONE, prepare: both })) };
}

test('a move made offline is shown, outlasts a reload, and only the latest goes', async (t) => {
  const { network, page } = await votingOnPhone(t);
  await network.cut();
  await see(page, 'Connection lost');
  await vote(page, 'Bob');
  await see(unsent(page), 'Not sent yet: Vote Bob');
  await press(page, 'Withdraw');
  await unsent(page).waitFor({ state: 'detached' });
  await vote(page, 'Bob');
  await vote(page, 'Cy');
  await see(unsent(page), 'Vote Cy');
  assert.equal(await unsent(page).getByRole('listitem').count(), 1);
  await inspect(page, 'unsent');

  await page.reload();
  await see(unsent(page), 'Vote Cy');
  await network.mend(page);
  await myVote(page, 'Cy');
  await unsent(page).waitFor({ state: 'detached' });
  assert.deepEqual(network.verbs, ['start', 'vote']);
});

test('an unsent move does not overwrite a newer one from another device', async (t) => {
  const { network, page } = await votingOnPhone(t);
  const link = await privateLink(page);
  await press(page, 'Close');
  await network.cut();
  await see(page, 'Connection lost');
  await vote(page, 'Bob');
  await see(unsent(page), 'Vote Bob');
  await rig.terminal().run('move', link, 'vote Cy');
  await network.mend(page);
  await see(page.getByRole('alert'), '“Vote Bob” did not count. You have moved since');
  await myVote(page, 'Cy');
  assert.deepEqual(network.verbs, ['start']);
});

test('a move that comes too late says so in words, and what was missed is told', async (t) => {
  const { network, page, code, bob, cy } = await votingOnPhone(t);
  await vote(page, 'Bob');
  await myVote(page, 'Bob');
  await network.cut();
  await see(page, 'Connection lost');
  await vote(page, 'Cy');
  await see(unsent(page), 'Vote Cy');
  await bob.run('move', code, 'vote Cy');
  await cy.run('move', code, 'vote Bob');
  await network.mend(page);
  await see(page.getByRole('alert'), '“Vote Cy” did not count. The game moved on');
  assert.equal(await page.getByText(/prompt \d/).count(), 0);
  const missed = page.getByRole('region', { name: 'While you were away' });
  await see(missed, /Bob/);
  await inspect(page, 'missed');
  await press(page, 'Got it');
  await page.reload();
  await page.locator('.dice-panel').waitFor();
  assert.equal(await missed.count(), 0);
});

test('a dead socket is noticed within five seconds of a move, and the countdown stops', async (t) => {
  const { network, page } = await votingOnPhone(t, (page) => page.clock.install());
  await page.locator('[data-verb=vote]').click();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1500);
  network.silence();
  await page.locator('.choice', { hasText: 'Bob' }).click();
  const tried = () => Object.values(localStorage).some((kept) => kept.includes('"tried":true'));
  await until(() => page.evaluate(tried));
  await page.clock.runFor(4900);
  assert.equal(await page.getByText('Connection lost').count(), 1);
  await see(unsent(page), 'Not confirmed: Vote Bob');
  const left = await page.getByRole('timer').innerText();
  await page.clock.runFor(5000);
  assert.equal(await page.getByRole('timer').innerText(), left);
  await page.clock.resume();
  await network.mend(page);
  await myVote(page, 'Bob');
});

test('a move that arrived before it was withdrawn is owned up to, and goes once', async (t) => {
  const { network, page } = await votingOnPhone(t);
  network.deafen();
  await vote(page, 'Bob');
  await press(page, 'Withdraw');
  await network.mend(page);
  await see(page.getByRole('alert'), '“Vote Bob” had reached the table');
  assert.deepEqual(network.verbs, ['start', 'vote']);
});

test("the browser's word that it is offline is believed, and chat waits in sight", async (t) => {
  const { network, page } = await votingOnPhone(t, (page) => page.clock.install());
  await press(page, /^Chat/);
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1500);
  network.silence();
  await page.evaluate(() => dispatchEvent(new Event('offline')));
  await see(page, 'Connection lost');
  await page.clock.resume();
  await say(page, 'In a tunnel');
  await see(unsent(page), 'In a tunnel');
  await page.getByLabel('Send to').selectOption({ label: 'Only Bob' });
  await page.getByLabel('Message', { exact: true }).fill('Half a thou');
  await page.reload();
  await network.mend(page);
  await press(page, /^Chat/);
  await see(page.locator('.messages'), 'In a tunnel');
  assert.equal(await page.getByLabel('Message', { exact: true }).inputValue(), 'Half a thou');
  assert.equal(await page.getByLabel('Send to').locator(':checked').innerText(), 'Only Bob');
});

test('a post keeps its focus while others move, outlasts a reload, and waits for a real move', async (t) => {
  const { page, code, bob, cy } = await annBobAndCy(rig, t, 'hunger-games', { viewport: PHONE });
  await page.locator('[data-verb=pass]').click();
  await press(page, 'Write a post');
  await page.keyboard.type('The woods ');
  await bob.run('move', code, 'attack Cy');
  await cy.run('move', code, 'attack Bob');
  await see(page.locator('.dice-panel'), 'round 2');
  await page.keyboard.type('are quiet.');
  await page.reload();
  await awaitMove(page);
  const box = page.getByLabel('Your post');
  assert.equal(await box.inputValue(), 'The woods are quiet.');

  await page.locator('[data-verb=force-gift]').click();
  await page.locator('[data-verb=force-gift]').waitFor({ state: 'detached' });
  await awaitMove(page);
  assert.equal(await box.inputValue(), 'The woods are quiet.');
  await page.locator('[data-verb=pass]').click();
  await until(async () => (await box.inputValue()) === '');
  await press(page, 'Story');
  await see(story(page).locator('.post'), 'The woods are quiet.');
  assert.equal(await story(page).locator('.post').count(), 1);
});

test('the home page looks once, shows the time left, and recovers from a refusal', async (t) => {
  const { network, page, code } = await votingOnPhone(t, (page) => page.clock.install());
  await page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    // A look that the server cannot read stands in for any refusal that passes.
    WebSocket.prototype.send = function (text) {
      send.call(this, sessionStorage.refusing ? text.replace('"look":true', '"look":7') : text);
    };
  });
  await page.evaluate(() => (sessionStorage.refusing = true));
  await page.goto('/');
  const row = page.locator('.tables li', { hasText: code });
  await until(async () => !(await row.innerText()).includes('Looking'));
  assert.equal(await row.getByRole('button').count(), 0);
  await page.evaluate(() => sessionStorage.clear());
  network.sent.length = 0;
  await page.clock.fastForward(15_000);
  await see(row, /\d+:\d\d left/);
  assert.deepEqual(
    network.sent.flatMap(({ follow }) => follow?.look ?? []),
    [true],
  );

  await row.getByRole('link').click();
  await hostTool(page, 'abort', 'Yes, abort');
  await page.getByRole('region', { name: 'Result' }).waitFor();
  await page.goto('/');
  await press(page, `Forget table ${code}`);
  await press(page, 'Keep it');
  await press(page, `Forget table ${code}`);
  await inspect(page, 'forget');
  await press(page, 'Forget it');
  await row.waitFor({ state: 'detached' });
  assert.ok(!(await page.evaluate(() => Object.keys(localStorage).join())).includes(code));
});
