// Paces the story so that rolls appear one by one, and holds back the views that would spoil them.

/** @import { View } from '../types.js' */

export class Reveal {
  /** How many lines of the story are on screen. */
  lines = 0;
  /** @type {View | null} The view on screen. */
  view = null;
  /** @type {{view: View, lines: number}[]} */
  #waiting = [];
  /** @type {{roll: unknown}[]} */
  #story = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #now;
  #changed;

  /** @param {() => number} now The server's clock. @param {() => void} changed */
  constructor(now, changed) {
    this.#now = now;
    this.#changed = changed;
  }

  get busy() {
    return this.#waiting.length > 0;
  }

  /**
   * Queues a view, to be shown once the story up to it has been.
   * @param {View} view
   * @param {{roll: unknown}[]} story
   */
  add(view, story) {
    this.#story = story;
    this.#waiting.push({ view, lines: story.length });
    if (this.#timer === undefined) this.#advance();
  }

  skip() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const last = this.#waiting.splice(0).at(-1);
    if (last) ({ view: this.view, lines: this.lines } = last);
    this.#changed();
  }

  #advance() {
    this.#timer = undefined;
    while (this.busy && this.#timer === undefined) {
      const next = this.#waiting[0];
      if (this.lines >= next.lines) {
        this.view = next.view;
        this.#waiting.shift();
      } else if (this.#story[this.lines++].roll) {
        const pause = this.#pause();
        if (pause > 0) this.#timer = setTimeout(() => this.#advance(), pause);
      }
    }
    this.#changed();
  }

  /** The time to dwell on the roll just shown. */
  #pause() {
    const { view, lines } = this.#waiting[this.#waiting.length - 1];
    const left = view.table.revealed_by - this.#now();
    if (left <= 0) return 0;
    const rolls = this.#story.slice(this.lines - 1, lines).filter((line) => line.roll).length;
    return Math.min(view.table.reveal_ms, left / rolls);
  }
}
