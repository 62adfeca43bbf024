// What a person does on a table's page.

import { setTimeout as sleep } from 'node:timers/promises';

import { errors } from 'playwright-core';

const GIVE_UP_MS = 240_000;

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export const see = (scope, text) => scope.getByText(text).first().waitFor();

export const story = (page) => page.getByRole('region', { name: 'Story' });

export const codeOf = (page) => new URL(page.url()).pathname.split('/')[2];

/** The text that a button saves as a file. Firefox's driver reports no downloads, so it is read in the page. */
export async function downloaded(page, name) {
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => create((window.saved = blob));
  });
  await press(page, name);
  const bytes = await page.evaluate(async () => [
    ...new Uint8Array(await window.saved.arrayBuffer()),
  ]);
  return Buffer.from(bytes).toString();
}

export async function join(page, name, how = 'Take a seat') {
  await page.getByLabel('Your name').fill(name);
  await press(page, how);
  await page.getByLabel('Your name').waitFor({ state: 'detached' });
}

export async function say(page, text) {
  await page.getByLabel('Message', { exact: true }).fill(text);
  await press(page, 'Send');
}

/** Uses a host tool, then presses each button named and types each `{type}`. */
export async function hostTool(page, verb, ...buttons) {
  await press(page, 'Host tools');
  const dialog = page.getByRole('dialog');
  await dialog.locator(`[data-verb=${verb}]`).click();
  for (const name of buttons) {
    await (name.type ? dialog.locator('input, textarea').fill(name.type) : press(dialog, name));
  }
  await dialog.waitFor({ state: 'detached' });
}

/** Clicks the first match, unless the game moves on and takes it away. */
async function clickIfThere(locator) {
  if ((await locator.count()) === 0) return false;
  try {
    await locator.first().click({ timeout: 2000 });
    return true;
  } catch (error) {
    if (error instanceof errors.TimeoutError) return false;
    throw error;
  }
}

/** One click towards a move, preferring the verbs named. Tells whether there was one to make. */
export async function clickOn(page, favourites = []) {
  const mine = page.locator('.turn.mine .composer[aria-busy=false]');
  const candidates = [
    page.locator('.dice-panel').getByRole('button', { name: 'Skip' }),
    mine.locator('.finish'),
    page.locator('.table-screen:has(.composer[aria-busy=false]) .pick-card:visible'),
    mine.locator('.choice'),
    ...favourites.map((verb) => mine.locator(`[data-verb=${verb}]`)),
    mine.locator('.verb'),
  ];
  for (const candidate of candidates) if (await clickIfThere(candidate)) return true;
  return false;
}

/** Takes steps until `done`, resting when a step finds nothing to do. */
export async function until(done, step = () => false) {
  const deadline = Date.now() + GIVE_UP_MS;
  while (!(await done())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${done}`);
    if (!(await step())) await sleep(40);
  }
}

export const isOver = (page) => page.getByRole('region', { name: 'Result' }).isVisible();

export const isMyMove = (page) => page.locator('.turn.mine').isVisible();

export function skipRolls(page) {
  return clickIfThere(page.getByRole('button', { name: 'Skip' }));
}

export function playOut(page, favourites) {
  return until(
    () => isOver(page),
    () => clickOn(page, favourites),
  );
}

/** Passes what the server sends through `change`, as a dishonest server would. */
export function tamper(page, change) {
  return page.routeWebSocket(/\/ws$/, (socket) => {
    const server = socket.connectToServer();
    // Whole messages are easier to change, and the page reads both kinds.
    socket.onMessage((text) => server.send(text.replace('"compact":true', '"compact":false')));
    server.onMessage((text) => {
      const message = JSON.parse(text);
      if (change(message) !== false) socket.send(JSON.stringify(message));
    });
  });
}

/** Opens a table through the form, and leaves its host in the lobby. */
export async function hostTable(page, { bots = 0, options = {}, name, listed = false } = {}) {
  await page.getByLabel('Bots').fill(String(bots));
  await page.getByLabel('Time for a move').fill('10m');
  await page.getByLabel('List it in public').setChecked(listed);
  for (const [option, value] of Object.entries(options)) {
    const control = page.locator(`[name=option-${option}]`);
    await (typeof value === 'number' ? control.fill(String(value)) : control.selectOption(value));
  }
  await press(page, 'Open the table');
  await see(page, 'Your table is open');
  if (name) await join(page, name);
  return codeOf(page);
}

export async function start(page) {
  const seatless = await page.getByLabel('Your name').isVisible();
  await press(page, 'Start the game');
  if (seatless) await press(page, 'Yes, start');
  await page.locator('.dice-panel').waitFor();
}

/** Waits until the page has checked a whole finished game, and found nothing wrong. */
export async function seeVerified(page) {
  await page.locator('.badge').click();
  await see(page.getByRole('dialog'), 'Every roll follows from the seed.');
  await press(page, 'Close');
}
