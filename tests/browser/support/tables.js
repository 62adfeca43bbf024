// Tables in the states that tests begin from.

import { isMyMove, join, hostTable, press, see, skipRolls, start, until } from './play.js';
import { Terminal } from './programs.js';

export const awaitMove = (page) =>
  until(
    () => isMyMove(page),
    () => skipRolls(page),
  );

/** Ann hosts and plays, and the game waits for Bob and Cy, who sit at terminals. */
export async function annBobAndCy({ server, visit }, t, game, { options, ...browsing } = {}) {
  const page = await visit(t, `/new?game=${game}`, browsing);
  const code = await hostTable(page, { options, name: 'Ann' });
  const [bob, cy] = [new Terminal(server), new Terminal(server)];
  await bob.run('join', code, '--name', 'Bob');
  await cy.run('join', code, '--name', 'Cy');
  await see(page.locator('.roster'), 'Cy');
  await start(page);
  await awaitMove(page);
  return { page, code, bob, cy };
}

export const voting = (rig, t, browsing) =>
  annBobAndCy(rig, t, 'follow-the-leader', { options: { first_leader: 'vote' }, ...browsing });

export async function guest({ visit }, t, code, name, browsing) {
  const page = await visit(t, `/t/${code}`, browsing);
  await join(page, name);
  return page;
}

export async function vote(page, name) {
  await page.locator('[data-verb=vote]').click();
  await page.locator('.choice', { hasText: name }).click();
}

export async function privateLink(page) {
  await press(page, 'Menu');
  await press(page, 'My private link');
  await see(page, 'This is not the invite link');
  return page.getByLabel('Private link', { exact: true }).inputValue();
}
