// A round or the whole game, ready to paste.

import { fetchText } from '../net/requests.js';
import { button, field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { copy } from '../ui/share.js';

/** @type {[string, string][]} */
const FORMATS = [
  ['text', 'Plain text'],
  ['markdown', 'Markdown'],
  ['bbcode', 'BBCode'],
];

export class Summary {
  #asked = { format: 'text', round: '' };
  #text = '';
  #code;

  /** @param {string} code */
  constructor(code) {
    this.#code = code;
  }

  /** @param {{format?: string, round?: string}} [change] */
  async load(change) {
    const asked = (this.#asked = { ...this.#asked, ...change });
    this.#text = '';
    const round = asked.round && `&round=${asked.round}`;
    const text = await fetchText(this.#code, `summary?format=${asked.format}${round}`);
    if (asked === this.#asked) this.#text = text;
  }

  /** @param {number} rounds */
  draw(rounds) {
    /** @type {[string, string][]} */
    const spans = Array.from({ length: rounds }, (_, i) => [
      `${rounds - i}`,
      `Round ${rounds - i}`,
    ]);
    return [
      h(
        'div.columns',
        null,
        field(
          'Covering',
          select([['', 'The whole game'], ...spans], this.#asked.round, (round) =>
            this.load({ round }),
          ),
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
        value: this.#text,
      }),
      button('Copy the summary', () => copy(this.#text, 'Summary'), {
        icon: 'copy',
        class: 'primary',
        disabled: !this.#text,
      }),
    ];
  }
}
