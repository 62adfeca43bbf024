// One gesture is one act. A control that has just been tapped, or has just come under the finger,
// is disabled for a moment. A second Enter with nothing typed in between is dropped likewise.

const CONTROLS = 'button, a[href], summary';
/** A slow double tap. */
const GESTURE_MS = 600;
/** The least time in which somebody could read a new control and mean to press it. */
const READING_MS = 400;
/** How long after a tap its finger may come down again, while the table is slow to answer. */
const IMPATIENCE_MS = 3000;
/** How far the second tap may stray, in pixels. */
const REACH = 20;

/**
 * The tap that brought this page may have been anywhere.
 * @type {{at: number, point: {x: number, y: number} | null, near: Map<Element, string | null>}}
 */
let tap = { at: 0, point: null, near: new Map() };
/** @type {WeakMap<Element, number>} Each disabled control's timer. */
const held = new WeakMap();
let pressedAt = -Infinity;

export function guardGestures() {
  addEventListener('click', onClick, true);
  addEventListener('keydown', onKey, true);
  addEventListener('input', () => (pressedAt = -Infinity), true);
}

/** Whether a tap now would be the second of two. */
export function midGesture() {
  return performance.now() - tap.at < GESTURE_MS;
}

/** Call it whenever the page has changed. */
export function holdNewControls() {
  const since = performance.now() - tap.at;
  if (since > (tap.point ? IMPATIENCE_MS : GESTURE_MS)) return;
  const near = controlsNear(tap.point);
  for (const [control, words] of near) {
    if (tap.near.get(control) !== words) hold(control, Math.max(READING_MS, GESTURE_MS - since));
  }
  tap.near = near;
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = event.target instanceof Element && event.target.closest(CONTROLS);
  // A click that a key made has no count.
  if (!control || event.detail === 0 || control.matches('[data-repeats]')) return;
  if (held.has(control)) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  const point = { x: event.clientX, y: event.clientY };
  tap = { at: performance.now(), point, near: controlsNear(point) };
  hold(control, GESTURE_MS);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const pressable = event.key === 'Enter' ? `${CONTROLS}, input, [data-enter-sends]` : 'button';
  const presses =
    ['Enter', ' '].includes(event.key) &&
    event.target instanceof Element &&
    event.target.matches(`:is(${pressable}):not([data-repeats])`);
  if (!presses) pressedAt = -Infinity;
  else if (event.repeat || performance.now() - pressedAt < GESTURE_MS) event.preventDefault();
  else pressedAt = performance.now();
}

/** @param {Element} control @param {number} ms */
function hold(control, ms) {
  clearTimeout(held.get(control));
  control.ariaDisabled = 'true';
  const release = () => {
    held.delete(control);
    control.ariaDisabled = null;
  };
  held.set(control, setTimeout(release, ms));
}

/** @param {{x: number, y: number} | null} point @returns {Map<Element, string | null>} */
function controlsNear(point) {
  const all = (document.querySelector('dialog[open]') ?? document).querySelectorAll(CONTROLS);
  const near = [...all].filter((control) => {
    if (!point) return true;
    const { left, right, top, bottom } = control.getBoundingClientRect();
    return Math.max(left - point.x, point.x - right, top - point.y, point.y - bottom) < REACH;
  });
  return new Map(near.map((control) => [control, control.textContent]));
}
