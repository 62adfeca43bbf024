// /new: a table from the game's own list of options.

import { Link, Refused } from '../net/link.js';
import { askGames, createTable } from '../net/requests.js';
import { frame, loading } from '../parts/frame.js';
import { setting } from '../store.js';
import { bound, field, form, note, select, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { attempt, reasonOf, redraw, setTitle } from '../ui/screen.js';
import { label, seconds } from '../ui/words.js';

/** @import { GameInfo, OptionSpec, Pace } from '../types.js' */

/** @type {[Pace, string, string][]} */
const PACES = [
  ['live', 'Live', 'Everybody is here now. A minute a move.'],
  ['post', 'By post', 'Over days or weeks. A day a move.'],
  ['manual', 'Manual', 'No clock. The host moves things on.'],
];

export function createPage() {
  setTitle('Host a table');
  const link = new Link({ changed: redraw });
  /** @type {TableForm | null} */
  let tableForm = null;
  attempt(askGames(link).then((games) => (tableForm = new TableForm(link, games))));
  return () => frame({ link }, h('h1', null, 'Host a table'), tableForm?.draw() ?? loading());
}

class TableForm {
  /** @type {Pace} */
  #pace = 'live';
  #preset = '';
  /** @type {Record<string, string>} Only what the host changed. The server fills in the rest. */
  #changed = {};
  #refusal = '';
  #sending = false;
  #link;
  #games;
  #game;
  #needsKey;

  /** @param {Link} link @param {GameInfo[]} games */
  constructor(link, games) {
    const query = new URLSearchParams(location.search);
    this.#link = link;
    this.#games = games;
    this.#game = games.find(({ id }) => id === query.get('game')) ?? games[0];
    this.#needsKey = query.has('key');
  }

  draw() {
    const games = this.#games.map((game) =>
      radio('game', game.title, game.blurb, game === this.#game, () => {
        [this.#game, this.#preset, this.#changed] = [game, '', {}];
      }),
    );
    const paces = PACES.map(([pace, title, help]) =>
      radio('pace', title, help, pace === this.#pace, () => (this.#pace = pace)),
    );
    const key = setting('create-key');
    return form(
      'form.stack.create',
      (value) => this.#create(value),
      part('Game', h('div.radios', null, games)),
      part('Pace', h('div.radios.three', null, paces)),
      part('Table', h('div.columns', null, this.#seating())),
      this.#game.options.length > 0 &&
        part('Options', h('div.columns', { key: this.#game.id }, this.#options())),
      this.#needsKey &&
        field(
          'Key for new tables',
          h('input', { type: 'password', ...bound(key.get() ?? '', key.set) }),
          "This server's operator asks for one.",
        ),
      this.#refusal && note('alarm', this.#refusal),
      submit('Open the table', { 'aria-busy': this.#sending }),
    );
  }

  #seating() {
    const { min_seats, max_seats } = this.#game;
    const usual = this.#pace === 'live' ? '1m' : '1d';
    return [
      field(
        'Bots',
        h('input', { name: 'bots', type: 'number', min: 0, max: max_seats, placeholder: 0 }),
        'You can add more in the lobby.',
      ),
      field(
        'Seats',
        h('input', {
          name: 'cap',
          type: 'number',
          min: min_seats,
          max: max_seats,
          placeholder: max_seats,
        }),
        `From ${min_seats} to ${max_seats}.`,
      ),
      this.#pace !== 'manual' &&
        field(
          'Time for a move',
          h('input', { name: 'time', placeholder: usual }),
          'Such as 90s, 5m, 12h or 2d.',
        ),
      tick('List it in public', 'Otherwise only those with the link can find it.', {
        name: 'public',
      }),
    ];
  }

  #options() {
    const { options, presets } = this.#game;
    const preset = presets.find(({ name }) => name === this.#preset);
    const choose = (/** @type {string} */ name) => {
      this.#preset = name;
      const values = presets.find((one) => one.name === name)?.values ?? {};
      for (const option of Object.keys(values)) delete this.#changed[option];
    };
    /** @type {[string, string][]} */
    const names = presets.map(({ name }) => [name, label(name)]);
    return [
      names.length > 0 &&
        field(
          'Preset',
          select([['', 'None'], ...names], this.#preset, choose),
          preset?.help ?? 'A ready-made set of options.',
        ),
      options.map((spec) => {
        const usual = (this.#pace === 'post' && spec.default_at_post) || spec.default;
        const value = this.#changed[spec.name] ?? preset?.values[spec.name] ?? usual;
        return option(spec, value, (typed) => (this.#changed[spec.name] = typed));
      }),
    ];
  }

  /** @param {(name: string) => string} value */
  async #create(value) {
    if (this.#sending) return;
    this.#sending = true;
    try {
      const time = value('time').trim() ? seconds(value('time')) : undefined;
      if (time === null)
        throw new Error('The time for a move is not a length of time. Try 90s, 5m, 12h or 2d.');
      const { path } = await createTable(this.#link, {
        game: this.#game.id,
        options: { ...this.#changed, ...(this.#preset && { preset: this.#preset }) },
        pace: this.#pace,
        turn_ms: time === undefined ? null : time * 1000,
        seat_cap: value('cap') ? Number(value('cap')) : null,
        bots: Number(value('bots')),
        public: value('public') !== '',
      });
      location.assign(path);
    } catch (error) {
      this.#needsKey ||= error instanceof Refused && error.kind === 'forbidden';
      this.#refusal = reasonOf(error);
    } finally {
      this.#sending = false;
    }
  }
}

/** @param {string} title @param {import('../ui/dom.js').Child} content */
function part(title, content) {
  return h('div.panel', { key: title }, h('fieldset', null, h('legend', null, title), content));
}

/** @type {(name: string, title: string, help: string, checked: boolean, onchange: () => unknown) => import('../ui/dom.js').Shape} */
const radio = (name, title, help, checked, onchange) =>
  tick(title, help, { type: 'radio', name, checked, onchange });

/** @param {string} title @param {string} help @param {import('../ui/dom.js').Props} props */
function tick(title, help, props) {
  return h(
    'label.tick',
    null,
    h('input', { type: 'checkbox', ...props }),
    h('span', null, h('strong', null, title), h('small', null, help)),
  );
}

/** @param {OptionSpec} spec @param {string} value @param {(value: string) => unknown} set */
function option({ name, help, kind }, value, set) {
  const title = label(name);
  if (kind === 'flag') {
    const onchange = (/** @type {{target: HTMLInputElement}} */ event) =>
      set(String(event.target.checked));
    return tick(title, help, { name: `option-${name}`, checked: value === 'true', onchange });
  }
  const props = { name: `option-${name}` };
  if (kind.choice)
    return field(
      title,
      select(
        kind.choice.among.map((word) => [word, label(word)]),
        value,
        set,
        props,
      ),
      help,
    );
  if (kind.number)
    return field(
      title,
      h('input', {
        type: 'number',
        required: true,
        ...props,
        ...kind.number,
        ...bound(value, set),
      }),
      help,
    );
  const input = h('input', { placeholder: kind.text?.example, ...props, ...bound(value, set) });
  return field(title, input, kind.text ? `${help} It takes ${kind.text.form}.` : help);
}
