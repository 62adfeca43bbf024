// Tells a member who comes back what happened meanwhile.

import { seenAt } from '../store.js';
import { count } from '../text/words.js';
import { button, isolated } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/** @import { Session } from '../table/session.js' */
/** @import { View } from '../types.js' */

const MOST_LINES = 5;

export class Missed {
  /** @type {{after: number, upTo: number} | null} The entries that came while nobody was looking. */
  #span = null;
  #away = true;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** The first line of the story that was missed, or -1. */
  get firstLine() {
    const span = this.#span;
    return span ? this.#session.story.lines.findIndex(({ seq }) => seq > span.after) : -1;
  }

  /** @param {View} view The one on screen. */
  #track({ table, you }) {
    const { code, watched, caughtUp, connection } = this.#session;
    this.#away ||= !watched || connection.lost;
    if (!you || !watched || !caughtUp) return;
    const kept = seenAt(code);
    const seen = kept.get();
    if (this.#away && seen !== null && seen < table.seq) {
      this.#span = { after: this.#span?.after ?? seen, upTo: table.seq };
    } else if (this.#span && this.#session.story.lastInputOf(you.member) > this.#span.upTo) {
      this.#span = null;
    }
    this.#away = false;
    if (table.seq > (seen ?? -1)) kept.set(table.seq);
  }

  /** @param {View} view @param {() => unknown} showStory */
  draw(view, showStory) {
    this.#track(view);
    const span = this.#span;
    if (!span || view.table.phase !== 'playing') return null;
    const { story } = this.#session;
    const within = (/** @type {{seq: number}} */ { seq }) => seq > span.after && seq <= span.upTo;
    const deadlines = story.missed.filter((one) => within(one) && one.seat === view.you?.seat);
    const lines = story.lines.filter((line) => within(line) && !line.roll);
    if (lines.length === 0) return null;
    const me = view.table.members.find(({ id }) => id === view.you?.member)?.name ?? '';
    const weighty = lines.filter(
      ({ text, tone }) => ['good', 'bad'].includes(tone) || text.includes(me),
    );
    const shown = (lines.length > MOST_LINES && weighty.length > 0 ? weighty : lines).slice(
      -MOST_LINES,
    );
    const more = lines.length - shown.length;
    return h(
      'section.panel.missed',
      { 'aria-label': 'While you were away' },
      h(
        'div.row',
        null,
        h('h2', null, 'While you were away'),
        button('Got it', () => (this.#span = null), { class: 'small' }),
      ),
      deadlines.length > 0 &&
        h('p.tone-bad', null, `You missed ${count(deadlines.length, 'deadline')}.`),
      h(
        'ol.lines',
        null,
        shown.map(({ text, tone }) => h('li', { class: `tone-${tone}` }, isolated(text))),
      ),
      more > 0 && button(`${count(more, 'more line')} in the story`, showStory, { class: 'link' }),
    );
  }
}
