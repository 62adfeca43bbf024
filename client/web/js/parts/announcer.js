// Tells those who are not looking: the tab's title, and screen readers.

import { announce, setTitle } from '../ui/screen.js';

/** @import { ChatMessage, View } from '../types.js' */
/** @import { Session } from '../table/session.js' */

/** More lines than this at once are a catch-up, and only their end is read out. */
const MOST_LINES = 12;

export class Announcer {
  /** @type {{lines: number, messages: number} | null} */
  #told = null;
  #call = '';

  /**
   * @param {Session} session
   * @param {View} view
   * @param {ChatMessage[]} messages
   * @param {{call: string | null, urgent: boolean}} turn
   */
  tell({ about, story, connection, reveal, witness }, { you }, messages, { call: due, urgent }) {
    const move = due !== null && (urgent ? `Hurry, ${due.toLowerCase()}` : due);
    const alarm =
      ((story.checker.problem || witness?.fork) && 'Mismatch!') || (connection.lost && 'Offline');
    setTitle(alarm || (move && `● ${move}`), about?.title);

    const told = this.#told ?? { lines: reveal.lines, messages: messages.length };
    const lines = story.lines.slice(told.lines, reveal.lines).slice(-MOST_LINES);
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
