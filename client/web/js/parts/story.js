// The story: what happened, each roll with its check, and the players' written posts.

import { dieName } from '../table/book.js';
import { button } from '../ui/controls.js';
import { die } from '../ui/die.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** @import { CheckedRoll } from '../proof/dice.js' */
/** @import { StoryLine } from '../table/book.js' */
/** @import { ChatMessage } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const PAGE = 150;

const MARKS = {
  checked: ['sealed', 'checked'],
  pending: ['clock', 'checked at the end'],
  failed: ['warning', 'mismatch'],
  unchecked: ['warning', 'not checked'],
};

/** @param {CheckedRoll} roll */
export function checkMark({ status }) {
  const [name, text] = MARKS[status];
  return h('span.mark', { class: status }, icon(name), text);
}

/** @param {CheckedRoll} roll */
export function rollDie({ value, low, high }) {
  return die(value, low === 1 ? high : 0);
}

/** @param {StoryLine} line @param {number} key */
export function storyLine({ text, tone, secret, roll }, key) {
  const lock = secret && h('span.mark.secret', null, icon('lock'), 'secret');
  if (!roll) return h('li.line', { key, class: `tone-${tone}` }, text, lock);
  return h(
    'li.line.roll',
    { key, class: [roll.status, roll.who === null && 'pick'] },
    rollDie(roll),
    h(
      'span.told',
      null,
      roll.who !== null && [h('bdi', null, roll.who), ', '],
      `${roll.why} `,
      h('span.unseen.value', null, `${roll.value} `),
      h('span.sides', null, `(${dieName(roll)})`),
      lock,
    ),
    checkMark(roll),
  );
}

export class Story {
  #most = PAGE;

  /**
   * @param {StoryLine[]} lines
   * @param {{lines: number, seq: number}} upTo
   * @param {ChatMessage[]} messages
   * @param {(message: ChatMessage) => Child} eraser
   */
  draw(lines, upTo, messages, eraser) {
    const first = Math.max(0, upTo.lines - this.#most);
    const shown = lines.slice(first, upTo.lines);
    const from = first > 0 ? lines[first].seq : 0;
    const to = Math.max(upTo.seq, shown.at(-1)?.seq ?? 0);
    const posts = messages.flatMap((message) => {
      const seq = (typeof message.channel === 'object' && message.channel.post) || -1;
      return seq >= from && seq <= to ? [{ seq, item: post(message, eraser(message)) }] : [];
    });
    const told = shown.map((line, i) => ({ seq: line.seq, item: storyLine(line, first + i) }));
    const items = [...posts, ...told].sort((a, b) => a.seq - b.seq).map(({ item }) => item);
    const earlier =
      first > 0 && button('Show earlier', () => (this.#most += 4 * PAGE), { class: 'small' });
    return h(
      'section.panel.story',
      { 'aria-label': 'Story' },
      h('h2', null, 'Story'),
      h('div.log', { tabindex: 0 }, h('div', null, earlier, h('ol.lines', null, items))),
    );
  }
}

/** @param {ChatMessage} message @param {Child} eraser */
function post({ cursor, name, text }, eraser) {
  return h(
    'li.post',
    { key: cursor },
    h('div.byline', null, h('bdi', null, name), ' writes', eraser),
    text === null ? h('p.quiet', null, 'Erased by the host.') : h('p', { dir: 'auto' }, text),
  );
}
