// /: a game against bots at once, my tables, and open tables.

import { Link, Refused } from '../net/link.js';
import { askGames, askTables, createTable, peek } from '../net/requests.js';
import { frame, loading } from '../parts/frame.js';
import { myTables, receiptFor, seatAt, setting } from '../store.js';
import { seatName } from '../table/people.js';
import { bound, button, field, form, iconButton, submit } from '../ui/controls.js';
import { die } from '../ui/die.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { attempt, redraw, setTitle } from '../ui/screen.js';
import { count, list, oneLine, tableCode } from '../ui/words.js';

/** @import { GameInfo, Listing, View } from '../types.js' */

const REFRESH_MS = 15_000;
const QUICK_PLAYERS = 6;
/** Long enough to read the rules in. */
const QUICK_TURN_MS = 180_000;
const EMBLEMS = [20, 6, 12, 10];

export function homePage() {
  const link = new Link({ changed: redraw });
  /** @type {{games: GameInfo[] | null, open: Listing[], standing: Map<string, View | string>}} */
  const known = { games: null, open: [], standing: new Map() };
  let starting = false;

  const refresh = async () => {
    known.games ??= await askGames(link);
    redraw();
    known.open = await askTables(link);
    for (const { code, seat } of myTables().filter(({ seat }) => !seat.result)) {
      // Asking again for a table that is gone would count as guessing codes.
      if (typeof known.standing.get(code) === 'string') continue;
      redraw();
      const view = await peek(link, code, seat.token).catch(
        (/** @type {Error} */ error) => error.message,
      );
      known.standing.set(code, view);
      if (typeof view !== 'string' && view.table.result)
        seatAt(code).set({ ...seat, result: view.table.result });
    }
  };
  const keepFresh = () => attempt(refresh().finally(() => setTimeout(keepFresh, REFRESH_MS)));
  keepFresh();

  const start = async (/** @type {GameInfo} */ game) => {
    if (starting) return;
    starting = true;
    await playBots(link, game).finally(() => (starting = false));
  };

  return () => {
    const mine = myTables().map((table) => ({
      ...table,
      standing: known.standing.get(table.code),
    }));
    const due = mine.filter(({ standing }) => isMyMove(standing));
    setTitle(due.length > 0 && `● Your move at ${count(due.length, 'table')}`);
    const rank = (/** @type {(typeof mine)[0]} */ table) =>
      due.includes(table) ? 0 : table.seat.result ? 2 : 1;
    return frame(
      { link, kind: 'home' },
      hero(),
      mine.length > 0 &&
        section(
          'My tables',
          h('ul.tables', null, mine.sort((a, b) => rank(a) - rank(b)).map(myTable)),
        ),
      section(
        'Pick a game',
        known.games
          ? h(
              'ul.games',
              null,
              known.games.map((game, i) => gameCard(game, i, start)),
            )
          : loading(),
      ),
      section('Open tables', openTables(known.open), byCode()),
    );
  };
}

/** @param {Link} link @param {GameInfo} game */
async function playBots(link, { id, min_seats, max_seats, presets }) {
  const bots = Math.min(max_seats, Math.max(min_seats, QUICK_PLAYERS)) - 1;
  /** @type {Record<string, string>} */
  const options = presets.some(({ name }) => name === 'quick') ? { preset: 'quick' } : {};
  const errand = { name: oneLine(setting('name').get() ?? '') || 'Guest', start: true };
  try {
    const settings = {
      game: id,
      options,
      turn_ms: QUICK_TURN_MS,
      seat_cap: null,
      bots,
      public: false,
    };
    location.assign((await createTable(link, { ...settings, pace: 'live' }, errand)).path);
  } catch (error) {
    if (!(error instanceof Refused && error.kind === 'forbidden')) throw error;
    location.assign(`/new?game=${id}&key`);
  }
}

/** @param {string} title @param {...import('../ui/dom.js').Child} content */
function section(title, ...content) {
  return h('section.stack', { key: title }, h('h2', null, title), content);
}

function hero() {
  const name = setting('name');
  const input = h('input', {
    placeholder: 'Guest',
    autocomplete: 'nickname',
    ...bound(name.get() ?? '', name.set),
  });
  return h(
    'section.felt.hero',
    null,
    h(
      'div.stack',
      null,
      h('h1', null, 'Roll with friends. ', h('em', null, 'Check every die.')),
      h(
        'p',
        null,
        'Dice games for a chat room, a forum or a sofa. There is nothing to install, and your browser checks every roll.',
      ),
      field('Play as', input),
    ),
    h('div.scatter', null, die(20, 20), die(6, 6), die(129, 150), die(7, 10)),
  );
}

/** @param {GameInfo} game @param {number} index @param {(game: GameInfo) => unknown} start */
function gameCard(game, index, start) {
  const { id, title, blurb, min_seats, max_seats } = game;
  const emblem = index % EMBLEMS.length;
  return h(
    'li.panel.game',
    { key: id, class: `team-${emblem}` },
    h(
      'div.game-head',
      null,
      die(title.charAt(0), EMBLEMS[emblem]),
      h(
        'div',
        null,
        h('h3', null, title),
        h('p.quiet', null, `${min_seats} to ${max_seats} players`),
      ),
    ),
    h('p.blurb', null, blurb),
    button('Play against bots', () => start(game), {
      icon: 'play',
      class: 'primary',
      'aria-label': `Play against bots: ${title}`,
    }),
    h(
      'div.row',
      null,
      h('a', { href: `/new?game=${id}`, 'aria-label': `Host a table: ${title}` }, 'Host a table'),
      h('a', { href: `/rules/${id}`, 'aria-label': `Rules: ${title}` }, 'Rules'),
    ),
  );
}

/** @param {View | string | undefined} standing */
function isMyMove(standing) {
  return typeof standing === 'object' && Boolean(standing.you?.your_move);
}

/** @param {View | string | undefined} standing A string is why the table cannot be read. */
function describe(standing) {
  if (typeof standing !== 'object') return standing ?? 'Looking…';
  const { table, you } = standing;
  if (table.paused) return 'Paused';
  if (!you) return 'You no longer have a place here';
  if (table.phase === 'lobby') return 'Waiting to start';
  const names = table.waiting_on.map((seat) => seatName(table, seat));
  return you.your_move || names.length === 0 ? table.board?.title : `Waiting on ${list(names, 3)}`;
}

/** @param {ReturnType<typeof myTables>[0] & {standing: View | string | undefined}} table */
function myTable({ code, seat, standing }) {
  const gone = typeof standing === 'string' || (standing?.you === null && !standing.table.paused);
  const over = seat.result || gone;
  const forget = () => [seatAt(code), receiptFor(code)].forEach((kept) => kept.set(null));
  return h(
    'li',
    { key: code, class: isMyMove(standing) && 'due' },
    tableLink(code, seat.title ?? 'Table', seat.result ?? describe(standing)),
    isMyMove(standing) && h('span.call-out', null, icon('dice'), 'Your move'),
    over && iconButton('close', `Forget table ${code}`, forget),
  );
}

/** @param {string} code @param {string} title @param {string | undefined} state */
function tableLink(code, title, state) {
  return h(
    'a',
    { href: `/t/${code}` },
    h('strong', null, title, ' ', h('code', null, code)),
    h('span.quiet', null, state),
  );
}

/** @param {Listing[]} open */
function openTables(open) {
  if (open.length === 0)
    return h(
      'p.quiet',
      null,
      'No public table is open just now. ',
      h('a', { href: '/new' }, 'Host one'),
      '.',
    );
  const rows = open.map(({ table, title, phase, pace, players, seat_cap, locked }) => {
    const joinable = phase === 'lobby' && !locked && players < seat_cap;
    const state = `${players} of ${seat_cap} seats · ${pace} pace · ${joinable ? 'open to join' : 'open to watch'}`;
    return h('li', { key: table }, tableLink(table, title, state));
  });
  return h('ul.tables', null, rows);
}

function byCode() {
  const go = async (/** @type {(name: string) => string} */ value) => {
    const code = tableCode(value('code'));
    if (!code) throw new Error('That is no table code. A code has ten letters and digits.');
    location.assign(`/t/${code}${/#seat=\S+/.exec(value('code'))?.[0] ?? ''}`);
  };
  const input = h('input', {
    name: 'code',
    required: true,
    autocomplete: 'off',
    spellcheck: 'false',
  });
  return form('form.inline', go, field('Table code or link', input), submit('Go'));
}
