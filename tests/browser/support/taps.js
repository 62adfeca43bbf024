// The page's guard against double taps disables a control for a moment. Playwright waits for that to
// pass, but not on a <summary>, and not if it begins just as the click goes out.

import { setTimeout as sleep } from 'node:timers/promises';

const TRIES = 20;
const patient = new WeakSet();

/** Runs in the page, before the guard. */
function noteSwallowedClicks() {
  const note = ({ target }) => {
    const control = target.closest?.('button, a[href], summary');
    window.wasSwallowed = control?.matches('[aria-disabled=true]:not([data-repeats])');
  };
  addEventListener('click', note, true);
}

/** A locator's click is made again if the guard took it. Tests of the guard use the mouse itself. */
export async function tapAsAPersonWould(page) {
  await page.addInitScript(noteSwallowedClicks);
  const locators = Object.getPrototypeOf(page.locator('body'));
  if (patient.has(locators)) return;
  patient.add(locators);
  const { click } = locators;
  locators.click = async function (options) {
    for (let tried = 0; tried < TRIES; tried++) {
      await click.call(this, options);
      // A click that has left the page was not swallowed.
      const asked = this.page().evaluate(() => window.wasSwallowed);
      if (!(await asked.catch(() => false))) return;
      await sleep(100);
    }
    throw new Error(`${this} stays disabled`);
  };
}
