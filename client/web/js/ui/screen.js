// The one screen: what is on it, when it is redrawn, and how it speaks up.

import { quoted } from '../text/words.js';
import { painter } from './dom.js';
import { guardGestures, holdNewControls } from './gestures.js';

/** @import { Child } from './dom.js' */

/** @type {() => Child} */
let page = () => null;
let due = false;

const paint = painter(/** @type {Element} */ (document.getElementById('app')), (result) => {
  if (result instanceof Promise) attempt(result);
  redraw();
});

/** @param {() => Child} draw */
export function show(draw) {
  page = draw;
  guardGestures();
  // A complaint is about the last thing that was tried.
  addEventListener('click', () => document.querySelector('.toast.bad')?.remove(), true);
  redraw();
}

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    const holders = [...document.querySelectorAll('[data-holds-focus]')].filter((holder) =>
      holder.contains(document.activeElement),
    );
    paint(page());
    holdNewControls();
    const holder = holders.findLast(({ isConnected }) => isConnected);
    // A pressed button often goes away. Keyboard users should not be sent back to the top.
    if (document.activeElement === document.body && holder instanceof HTMLElement) {
      holder.focus({ preventScroll: true });
    }
  });
}

/**
 * Shows the error if the work fails, and redraws either way.
 * @param {Promise<unknown>} work
 */
export function attempt(work) {
  work.catch((error) => toast(reasonOf(error), 'bad')).finally(redraw);
}

/**
 * Goes to another page. It ends only if this one is shown again, so its caller stays busy.
 * @param {string} path
 */
export function leaveFor(path) {
  location.assign(path);
  return new Promise((back) => addEventListener('pageshow', back, { once: true }));
}

/** @param {unknown} error */
export function reasonOf(error) {
  return quoted(error instanceof Error ? error.message : String(error));
}

/** @param {string} text @param {'good' | 'bad'} [tone] */
export function toast(text, tone = 'good') {
  document.querySelector('.toast')?.remove();
  const note = document.createElement('p');
  note.className = `toast ${tone}`;
  note.role = 'alert';
  note.textContent = text;
  // Everything outside an open dialog is inert.
  (document.querySelector('dialog[open]') ?? document.body).append(note);
  setTimeout(() => note.remove(), tone === 'bad' ? 9000 : 3000);
}

/**
 * Tells screen readers.
 * @param {string} text
 */
export function announce(text) {
  const announcer = document.getElementById('announcer');
  const note = document.createElement('p');
  note.textContent = text;
  announcer?.append(note);
  setTimeout(() => note.remove(), 10_000);
}

/** @param {...(string | false | undefined)} parts */
export function setTitle(...parts) {
  const title = [...parts, 'Rollbook'].filter(Boolean).join(' · ');
  if (document.title !== title) document.title = title;
}
