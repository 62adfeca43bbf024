// A round, the whole game or a recap, ready to paste.

import { fetchText } from '../net/requests.js';
import { button, field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { copy } from '../ui/share.js';

/** @import { Session } from '../table/session.js' */

/** @type {[string, string][]} */
const FORMATS = [
  ['text', 'Plain text'],
  ['markdown', 'Markdown'],
  ['discord', 'Discord, in parts that fit'],
  ['bbcode', 'BBCode'],
];
/** What the server puts between the parts of a split summary. */
const CUT = '\n-----8<-----\n';

export class Summary {
  /** `covering` is a round's number, `recap`, or empty for the whole game. */
  #asked = { format: 'text', covering: '' };
  /** @type {string[]} */
  #parts = [];
  #part = 0;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {{format?: string, covering?: string}} [change] */
  async load(change) {
    const asked = (this.#asked = { ...this.#asked, ...change });
    const { format, covering } = asked;
    [this.#parts, this.#part] = [[], 0];
    const query = new URLSearchParams(
      format === 'discord' ? { format: 'markdown', split: 'discord' } : { format },
    );
    if (covering === 'recap') query.set('recap', 'true');
    else if (covering) query.set('round', covering);
    const text = await fetchText(this.#session.connection, this.#session.code, `summary?${query}`);
    if (asked === this.#asked) this.#parts = text.split(CUT);
  }

  /** @param {number} rounds */
  draw(rounds) {
    /** @type {[string, string][]} */
    const spans = [
      ['', 'The whole game'],
      ['recap', 'A short recap'],
    ];
    for (let round = rounds; round > 0; round--) spans.push([`${round}`, `Round ${round}`]);
    const text = this.#parts[this.#part] ?? '';
    return [
      h(
        'div.columns',
        null,
        field(
          'Covering',
          select(spans, this.#asked.covering, (covering) => this.load({ covering })),
        ),
        field(
          'Format',
          select(FORMATS, this.#asked.format, (format) => this.load({ format })),
        ),
      ),
      h('textarea.address', {
        'aria-label': 'Summary text',
        readonly: true,
        rows: 10,
        value: text,
      }),
      this.#parts.length > 1
        ? this.#partButtons()
        : button('Copy the summary', () => copy(text, 'Summary'), {
            icon: 'copy',
            class: 'primary',
            disabled: !text,
          }),
    ];
  }

  #partButtons() {
    const buttons = this.#parts.map((text, i) => {
      const name = `part ${i + 1} of ${this.#parts.length}`;
      const take = () => ((this.#part = i), copy(text, `Summary ${name}`));
      return button(`Copy ${name}`, take, { class: i === this.#part && 'primary' });
    });
    return h('div.row', null, buttons);
  }
}
