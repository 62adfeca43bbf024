// The story: what happened, each roll with its check, and the players' written posts.

import { dieName } from '../table/story.js';
import { button, isolated } from '../ui/controls.js';
import { die } from '../ui/die.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** @import { CheckedRoll } from '../proof/dice.js' */
/** @import { Story, StoryLine } from '../table/story.js' */
/** @import { Session } from '../table/session.js' */
/** @import { ChatMessage } from '../types.js' */
/** @import { Child, Props } from '../ui/dom.js' */

/** @typedef {(roll: CheckedRoll) => unknown} Explain */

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

/**
 * Makes the whole of its parent lead to a roll's proof.
 * @param {CheckedRoll} roll
 * @param {Explain} explain
 * @param {Props} [props]
 */
export function explainer(roll, explain, props) {
  const name = `Where did this ${roll.value} come from?`;
  const onclick = () => explain(roll);
  return h('button.explain', {
    type: 'button',
    'aria-label': name,
    title: name,
    onclick,
    ...props,
  });
}

/** @param {StoryLine} line @param {number} key @param {Child} control Its roll's `explainer`. */
export function storyLine({ text, tone, secret, roll }, key, control) {
  const lock = secret && h('span.mark.secret', null, icon('lock'), 'secret');
  if (!roll) return h('li.line', { key, class: `tone-${tone}` }, isolated(text), lock);
  return h(
    'li.line.roll',
    { key, class: [roll.status, roll.who === null && 'pick'] },
    rollDie(roll),
    h(
      'span.told',
      null,
      roll.who !== null && [h('bdi', null, roll.who), ', '],
      isolated(`${roll.why} `),
      h('span.unseen.value', null, `${roll.value} `),
      h('span.sides', null, `(${dieName(roll)})`),
      lock,
    ),
    checkMark(roll),
    control,
  );
}

export class StoryPanel {
  #most = PAGE;
  #explain;
  #readWhole;

  /** @param {Explain} explain @param {() => void} readWhole */
  constructor(explain, readWhole) {
    this.#explain = explain;
    this.#readWhole = readWhole;
  }

  /**
   * @param {Story} story
   * @param {{lines: number, seq: number, firstMissed: number}} upTo
   * @param {ChatMessage[]} messages
   * @param {(message: ChatMessage) => Child} eraser
   */
  draw({ lines, narrations, forgotten }, upTo, messages, eraser) {
    const first = Math.max(0, upTo.lines - this.#most);
    const shown = lines.slice(first, upTo.lines);
    const from = first + forgotten > 0 ? lines[first].seq : 0;
    const to = Math.max(upTo.seq, shown.at(-1)?.seq ?? 0);
    const posts = messages.flatMap((message) => {
      const seq = (typeof message.channel === 'object' && message.channel.post) || -1;
      return seq >= from && seq <= to
        ? [{ seq, item: post(message, narrations.has(seq), eraser(message)) }]
        : [];
    });
    const told = shown.map((line, i) => {
      // A keyboard gets to these from the die on the felt, and not through hundreds of stops.
      const control = line.roll && explainer(line.roll, this.#explain, { tabindex: -1 });
      return { seq: line.seq, item: storyLine(line, first + i, control) };
    });
    const divider = h('li.missed-mark', null, 'While you were away');
    const missed =
      upTo.firstMissed >= first ? [{ seq: lines[upTo.firstMissed].seq, item: divider }] : [];
    const items = [...missed, ...posts, ...told]
      .sort((a, b) => a.seq - b.seq)
      .map(({ item }) => item);
    const earlier =
      first > 0
        ? button('Show earlier', () => (this.#most += 4 * PAGE), { class: 'small' })
        : forgotten > 0 && button('Read the whole story', this.#readWhole, { class: 'small' });
    return h(
      'section.panel.story',
      { 'aria-label': 'Story' },
      h('h2', null, 'Story'),
      h('div.log', { tabindex: 0 }, h('div', null, earlier, h('ol.lines', null, items))),
    );
  }
}

/**
 * The host's latest passage, for a screen that has the story out of sight. It lasts through the next round.
 * @param {Session} session
 * @param {{lines: number, seq: number}} upTo
 */
export function narration({ story, chat }, upTo) {
  const seq = [...story.narrations].findLast((at) => at <= upTo.seq);
  if (seq === undefined) return null;
  const rounds = story.lines
    .slice(0, upTo.lines)
    .filter((line) => line.tone === 'round' && line.seq > seq);
  const message = [...chat.values()].find(
    ({ channel }) => typeof channel === 'object' && channel.post === seq,
  );
  return (
    rounds.length <= 1 &&
    message?.text &&
    h('ol.latest-narration', { tabindex: 0 }, post(message, true, null))
  );
}

/** @param {ChatMessage} message @param {boolean} narration @param {Child} eraser */
function post({ cursor, name, text }, narration, eraser) {
  return h(
    'li.post',
    { key: cursor, class: narration && 'narration' },
    h('div.byline', null, h('bdi', null, name), narration ? ' narrates' : ' writes', eraser),
    text === null ? h('p.quiet', null, 'Erased by the host.') : h('p', { dir: 'auto' }, text),
  );
}
