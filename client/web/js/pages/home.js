// /: a game against bots at once, my tables and rooms, and open tables.

import { Refused } from '../net/connection.js';
import { askGames, askTables } from '../net/requests.js';
import { connect } from '../parts/connect.js';
import { frame, loading } from '../parts/frame.js';
import { MyTables, tableLink } from '../parts/my-tables.js';
import { MyRooms } from '../parts/room/my-rooms.js';
import { setting } from '../store.js';
import { createTable } from '../table/create.js';
import { toFragment } from '../table/credentials.js';
import { readLink } from '../text/links.js';
import { oneLine } from '../text/tidy.js';
import { count } from '../text/words.js';
import { bound, button, field, form, submit } from '../ui/controls.js';
import { die } from '../ui/die.js';
import { h } from '../ui/dom.js';
import { attempt, leaveFor, redraw, setTitle } from '../ui/screen.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { GameInfo, Listing } from '../types.js' */

const REFRESH_MS = 15_000;
const TICK_MS = 1000;
const QUICK_PLAYERS = 6;
/** Long enough to read the rules in. */
const QUICK_TURN_MS = 180_000;
const EMBLEMS = [20, 6, 12, 10];

export function homePage() {
  const { connection } = connect();
  const mine = new MyTables(connection);
  const rooms = new MyRooms(connection);
  /** @type {{games: GameInfo[] | null, open: Listing[]}} */
  const known = { games: null, open: [] };
  let starting = false;

  const refresh = async () => {
    known.games ??= await askGames(connection);
    redraw();
    known.open = await askTables(connection);
    redraw();
    await mine.refresh();
    await rooms.refresh();
  };
  setInterval(redraw, TICK_MS);
  const keepFresh = () => attempt(refresh().finally(() => setTimeout(keepFresh, REFRESH_MS)));
  keepFresh();

  const start = async (/** @type {GameInfo} */ game) => {
    if (starting) return;
    starting = true;
    await playBots(connection, game).finally(() => (starting = false));
  };

  return () => {
    const [due, tables, joined] = [mine.due, mine.draw(), rooms.draw()];
    setTitle(due > 0 && `● Your move at ${count(due, 'table')}`);
    return frame(
      { connection, kind: 'home' },
      hero(),
      tables && section('My tables', tables),
      joined && section('My rooms', joined),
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
      section('Rooms', rooms.ways()),
      section('Open tables', openTables(known.open), byCode()),
    );
  };
}

/** @param {Connection} connection @param {GameInfo} game */
async function playBots(connection, { id, min_seats, max_seats, presets }) {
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
    await leaveFor(
      (await createTable(connection, { settings: { ...settings, pace: 'live' } }, { errand })).path,
    );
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
  const needsRivals = min_seats > 1;
  const hosting = { href: `/new?game=${id}`, 'aria-label': `Host a table: ${title}` };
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
    needsRivals
      ? button('Play against bots', () => start(game), {
          icon: 'play',
          class: 'primary',
          'aria-label': `Play against bots: ${title}`,
        })
      : h('a.button.primary', hosting, 'Host a table'),
    h(
      'div.row',
      null,
      needsRivals && h('a', hosting, 'Host a table'),
      h('a', { href: `/rules/${id}`, 'aria-label': `Rules: ${title}` }, 'Rules'),
    ),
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
    const { code, credentials } = readLink(value('code'));
    location.assign(`/t/${code}${credentials ? toFragment(credentials) : ''}`);
  };
  const input = h('input', {
    name: 'code',
    required: true,
    autocomplete: 'off',
    spellcheck: 'false',
  });
  return form('form.inline', go, field('Table code or link', input), submit('Go'));
}
