// What a person does in a room, on a phone.

import { PHONE } from './browser.js';
import { codeOf, press, see } from './play.js';

export const onPhone = ({ visit }, t, path, browsing) =>
  visit(t, path, { viewport: PHONE, ...browsing });

export const follow = (page, name) => page.getByRole('link', { name }).first().click();

export async function foundRoom(rig, t, title = 'Dice Club') {
  const owner = await onPhone(rig, t, '/');
  await press(owner, 'Create a room');
  await owner.getByLabel("The room's name").fill(title);
  await owner.getByLabel('Your name in the room').fill('Ann');
  await press(owner, 'Create the room');
  await see(owner, 'You are Ann.');
  return { owner, path: `/r/${codeOf(owner)}` };
}

export async function askToJoin(page, name, how = 'Join the room') {
  await page.getByLabel('Your name in the room').fill(name);
  await press(page, how);
}

export async function member(rig, t, path, name) {
  const page = await onPhone(rig, t, path);
  await askToJoin(page, name);
  await see(page, `You are ${name}.`);
  return page;
}

/** Presses each button named, and fills in each `{label: text}`. The dialog must then close. */
export async function useDialog(page, ...steps) {
  for (const step of steps) {
    if (typeof step === 'string') await press(page, step);
    else for (const [label, text] of Object.entries(step)) await page.getByLabel(label).fill(text);
  }
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

export async function readLinkAndClose(page, label = 'Private link') {
  const link = await page.getByLabel(label, { exact: true }).inputValue();
  await press(page, 'Close');
  return link;
}

export async function roomLink(page) {
  await press(page, 'My membership');
  await press(page, 'My private link');
  return readLinkAndClose(page);
}

/** Each row as its rank, name, points, games and wins. */
export function standingsOn(page) {
  return page
    .getByRole('region', { name: 'Standings' })
    .locator('tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) => [...row.querySelectorAll('b, bdi, td')].map((cell) => cell.textContent)),
    );
}
