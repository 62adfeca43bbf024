// /new: a table from the game's own list of options, a preset, a set-up file or an earlier table.

import { Refused } from '../net/connection.js';
import { askGames } from '../net/requests.js';
import { connect, followNetwork } from '../parts/connect.js';
import { frame, loading } from '../parts/frame.js';
import { createKeyField, optionField, tick } from '../parts/option-field.js';
import { TableTerms } from '../parts/room/table-terms.js';
import { localEcho } from '../parts/typed-slot.js';
import { seatAt } from '../store.js';
import { createTable, freshTicket } from '../table/create.js';
import { rematch, sameSetup } from '../table/rematch.js';
import { Session } from '../table/session.js';
import { readSetup } from '../table/setup-file.js';
import { readNumber } from '../text/numbers.js';
import { readTime } from '../text/times.js';
import { duration, label } from '../text/words.js';
import { bound, button, field, form, note, select, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { attempt, leaveFor, reasonOf, redraw, setTitle, toast } from '../ui/screen.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { SavedSetup } from '../table/setup-file.js' */
/** @import { GameInfo, Pace, TypedSlot } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/** @type {[Pace, string, string][]} */
const PACES = [
  ['live', 'Live', 'Everybody is here now. A minute a move.'],
  ['post', 'By post', 'Over days or weeks. A day a move.'],
  ['manual', 'Manual', 'No clock. The host moves things on.'],
];
/** The server has its own limits. @type {TypedSlot} */
const ANY_TIME = { kind: 'duration', label: 'time', min: 0, max: Infinity };
const MOST_FILE_BYTES = 64 << 10;

export function createPage() {
  const query = new URLSearchParams(location.search);
  const code = query.get('rematch');
  const title = code ? 'Set up the rematch' : 'Host a table';
  setTitle(title);
  const earlier = code
    ? new Session({ origin: location.origin, code, seat: seatAt(code).get() }, redraw)
    : null;
  if (earlier) followNetwork(earlier.connection);
  const connection = earlier?.connection ?? connect().connection;
  /** @type {TableForm | null} */
  let tableForm = null;
  const load = async () => {
    const fresh = new TableForm(connection, await askGames(connection), earlier);
    await fresh.prefill(query).finally(() => (tableForm = fresh));
  };
  attempt(load());
  const waiting = () => (earlier?.refusal ? note('warn', earlier.refusal.reason) : loading());
  return () => frame({ connection }, h('h1', null, title), tableForm?.draw() ?? waiting());
}

class TableForm {
  /** @type {Pace} */
  #pace = 'live';
  #preset = '';
  /** @type {Record<string, string>} Only what the host changed. The server fills in the rest. */
  #changed = {};
  #typed = { bots: '', cap: '', time: '' };
  #listed = false;
  #witnessed = false;
  /** @type {number | undefined} The version of the rules that a file asks for. */
  #rules;
  #refusal = '';
  #tries = 0;
  /** One for all tries, so that a room is told of one table. */
  #ticket = freshTicket();
  #terms;
  #earlier;
  #connection;
  #games;
  #game;
  #needsKey;
  /** All the games are listed, unless the address named one. */
  #choosing;

  /** @param {Connection} connection @param {GameInfo[]} games @param {Session | null} earlier The table that this is a rematch of. */
  constructor(connection, games, earlier) {
    const query = new URLSearchParams(location.search);
    this.#connection = connection;
    this.#games = games;
    this.#earlier = earlier;
    this.#terms = new TableTerms(connection, earlier !== null);
    this.#game = games.find(({ id }) => id === query.get('game')) ?? games[0];
    this.#needsKey = query.has('key');
    this.#choosing = this.#game.id !== query.get('game');
  }

  /** Starts from the earlier table, or from the room and set-up in the address. @param {URLSearchParams} query */
  async prefill(query) {
    await this.#earlier?.ready();
    const same = this.#earlier && sameSetup(this.#earlier);
    await this.#terms.choose(same ? same.room : query.get('room'));
    const setup = same ?? this.#terms.room?.view?.setups[query.get('setup') ?? ''];
    if (!setup?.settings) return;
    this.#fill({ ...setup.settings, rules: setup.rules, witnessed: setup.witnessed });
    this.#terms.guests = setup.guests ?? false;
    this.#choosing = false;
  }

  draw() {
    const games = (this.#choosing ? this.#games : [this.#game]).map((game) =>
      radio('game', game.title, game.blurb, game === this.#game, () => {
        [this.#game, this.#preset, this.#changed, this.#rules] = [game, '', {}, undefined];
      }),
    );
    const paces = PACES.map(([pace, title, help]) =>
      radio('pace', title, help, pace === this.#pace, () => (this.#pace = pace)),
    );
    const terms = this.#terms.draw();
    return form(
      'form.stack.create',
      () => this.#create(),
      part('Game', [
        h('div.radios', null, games),
        !this.#choosing && button('Another game', () => (this.#choosing = true), { class: 'link' }),
      ]),
      terms && part('Room', h('div.columns', null, terms)),
      part('Start from', h('div.columns', null, this.#presets(), this.#loader())),
      part('Pace', h('div.radios.three', null, paces)),
      part('Table', h('div.columns', null, this.#seating())),
      this.#game.options.length > 0 &&
        part('Options', h('div.columns', { key: this.#game.id }, this.#options())),
      this.#needsKey && createKeyField(),
      this.#refusal &&
        h('div', { key: this.#tries, mounted: bringToMiddle }, note('alarm', this.#refusal)),
      submit('Open the table'),
    );
  }

  #presets() {
    const { presets } = this.#game;
    const choose = (/** @type {string} */ name) => {
      this.#preset = name;
      const values = presets.find((one) => one.name === name)?.values ?? {};
      for (const option of Object.keys(values)) delete this.#changed[option];
    };
    /** @type {[string, string][]} */
    const names = presets.map(({ name }) => [name, label(name)]);
    const help = presets.find(({ name }) => name === this.#preset)?.help;
    return (
      names.length > 0 &&
      field(
        'Preset',
        select([['', 'None'], ...names], this.#preset, choose),
        help ?? 'A ready-made set of options.',
      )
    );
  }

  #loader() {
    /** @param {{target: HTMLInputElement}} event */
    const onchange = async ({ target }) => {
      if (target.files?.[0]) await this.#load(target.files[0]).finally(() => (target.value = ''));
    };
    return h(
      'label.field.file',
      null,
      h('span.button', null, icon('plus'), 'Load a set-up file'),
      h('input.unseen', { type: 'file', onchange }),
      h('small', null, "Any table's menu can save one."),
    );
  }

  /** @param {File} file */
  async #load(file) {
    if (file.size > MOST_FILE_BYTES) throw new Error('This is too large to be a set-up file.');
    this.#fill(readSetup(await file.text()));
    toast(`Loaded ${file.name}.`);
  }

  /** @param {SavedSetup} setup */
  #fill(setup) {
    const game = this.#games.find(({ id }) => id === setup.game);
    if (!game) throw new Error(`This server has no game “${setup.game}”.`);
    const { preset = '', ...changed } = setup.options ?? {};
    [this.#game, this.#preset, this.#changed, this.#rules] = [game, preset, changed, setup.rules];
    [this.#pace, this.#listed] = [setup.pace ?? 'live', setup.public ?? false];
    this.#witnessed = setup.witnessed ?? false;
    const time = setup.turn_ms ? duration(setup.turn_ms / 1000) : '';
    // An empty field suits another game too.
    const cap = setup.seat_cap === game.max_seats ? '' : String(setup.seat_cap ?? '');
    this.#typed = { bots: String(setup.bots ?? ''), cap, time };
  }

  #seating() {
    const { min_seats, max_seats } = this.#game;
    /** @param {'bots' | 'cap' | 'time'} name @param {string | number} placeholder */
    const input = (name, placeholder) =>
      h('input', {
        placeholder,
        inputmode: name === 'time' ? null : 'numeric',
        ...bound(this.#typed[name], (typed) => (this.#typed[name] = typed)),
      });
    const time = input('time', this.#pace === 'live' ? '1m' : '1d');
    return [
      field('Bots', input('bots', 0), 'You can add more in the lobby.'),
      field('Seats', input('cap', max_seats), `From ${min_seats} to ${max_seats}.`),
      this.#pace !== 'manual' &&
        field(
          'Time for a move',
          time,
          localEcho(ANY_TIME, this.#typed.time) || 'Such as 90s, 5m, 12h or 2d.',
        ),
      tick('List it in public', 'Otherwise only those with the link can find it.', {
        checked: this.#listed,
        onchange: () => (this.#listed = !this.#listed),
      }),
      tick(
        'Witnessed dice',
        'Not even whoever runs the server can foresee a roll. It takes a witness, such as your own browser, and waits while one is away.',
        {
          checked: this.#witnessed,
          onchange: () => (this.#witnessed = !this.#witnessed),
        },
      ),
    ];
  }

  #options() {
    const { options, presets } = this.#game;
    const preset = presets.find(({ name }) => name === this.#preset);
    return options.map((spec) => {
      const usual = (this.#pace === 'post' && spec.default_at_post) || spec.default;
      const value = this.#changed[spec.name] ?? preset?.values[spec.name] ?? usual;
      return optionField(spec, value, (typed) => (this.#changed[spec.name] = typed));
    });
  }

  async #create() {
    const { bots, cap, time } = this.#typed;
    const seats = (/** @type {string} */ typed) => {
      const [number, most] = [readNumber(typed), this.#game.max_seats];
      if (number < 0 || number > most) throw new Error(`This game has up to ${most} seats.`);
      return number;
    };
    try {
      const settings = {
        game: this.#game.id,
        options: { ...this.#changed, ...(this.#preset && { preset: this.#preset }) },
        pace: this.#pace,
        turn_ms: this.#pace === 'manual' ? null : readField('Time for a move', time, readTime),
        seat_cap: readField('Seats', cap, seats),
        bots: readField('Bots', bots, seats) ?? 0,
        public: this.#listed,
      };
      const setup = {
        settings,
        rules: this.#rules,
        witnessed: this.#witnessed || undefined,
        ...this.#terms.chosen,
      };
      const path = this.#earlier
        ? await rematch(this.#earlier, setup)
        : (await createTable(this.#connection, setup, { ticket: this.#ticket })).path;
      await this.#terms.save(setup);
      this.#ticket = freshTicket();
      await leaveFor(path);
    } catch (error) {
      this.#needsKey ||= error instanceof Refused && error.kind === 'forbidden';
      this.#refusal = reasonOf(error);
      this.#tries++;
    }
  }
}

/** The form's button stays in sight wherever the page is scrolled to. @param {Element} element */
const bringToMiddle = (element) => element.scrollIntoView({ block: 'center' });

/** Null if it is empty. @param {string} title @param {string} typed @param {(typed: string) => number} read */
function readField(title, typed, read) {
  try {
    return typed.trim() ? read(typed) : null;
  } catch (error) {
    throw new Error(`${title}: ${reasonOf(error)}`);
  }
}

/** @param {string} title @param {Child} content */
function part(title, content) {
  return h('div.panel', { key: title }, h('fieldset', null, h('legend', null, title), content));
}

/** @type {(name: string, title: string, help: string, checked: boolean, onchange: () => unknown) => Child} */
const radio = (name, title, help, checked, onchange) =>
  tick(title, help, { type: 'radio', name, checked, onchange });
