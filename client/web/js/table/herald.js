// Tells those who are not looking: the tab's title, and screen readers.

import { announce, setTitle } from '../ui/screen.js';

/** @import { ChatMessage, View } from '../types.js' */
/** @import { Session } from './session.js' */

/** More lines than this at once are a catch-up, and only their end is read out. */
const MOST_LINES = 12;

export class Herald {
  /** @type {{lines: number, messages: number} | null} */
  #told = null;
  #call = '';

  /**
   * @param {Session} session
   * @param {View} view
   * @param {ChatMessage[]} messages
   * @param {{mine: boolean, urgent: boolean}} turn
   */
  tell({ about, book, link, reveal }, { you }, messages, { mine, urgent }) {
    const move = mine && (urgent ? 'Hurry, your move' : 'Your move');
    const alarm = (book.checker.problem && 'Mismatch!') || (link.lost && 'Offline');
    setTitle(alarm || (move && `● ${move}`), about?.title);

    const told = this.#told ?? { lines: reveal.lines, messages: messages.length };
    const lines = book.lines.slice(told.lines, reveal.lines).slice(-MOST_LINES);
    for (const { text } of lines) announce(text);
    for (const { name, text, from } of messages.slice(told.messages)) {
      if (text && from !== you?.member) announce(`${name} says: ${text}`);
    }
    this.#told = { lines: reveal.lines, messages: messages.length };

    const call = move ? `${move}. ${you?.question?.question ?? ''}` : '';
    if (call && call !== this.#call) announce(call);
    this.#call = call;
  }
}
