// A room's tables that have not ended, and starting another.

import { Refused } from '../../net/connection.js';
import { createTable } from '../../table/create.js';
import { count, list, timeLeft } from '../../text/words.js';
import { button } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { leaveFor } from '../../ui/screen.js';
import { tableLink } from '../my-tables.js';
import { titleOf } from './games.js';

/** @import { Room } from '../../room/room.js' */
/** @import { RoomTable, Setup } from '../../types.js' */
/** @import { Scene } from './screen.js' */

/** @param {RoomTable} table */
export function isJoinable({ phase, locked, players, seat_cap }) {
  return phase === 'lobby' && !locked && players.length < seat_cap;
}

/** Those that wait for the viewer come first, and then those that can be joined. @param {Room} room */
export function openTables(room) {
  const { due, view } = room;
  const rank = (/** @type {RoomTable} */ table) =>
    due.includes(table) ? 0 : isJoinable(table) ? 1 : 2;
  const rows = (view?.tables ?? [])
    .toSorted((a, b) => rank(a) - rank(b))
    .map((table) =>
      h(
        'li',
        { key: table.table, class: due.includes(table) && 'due' },
        tableLink(table.table, table.title, describe(room, table)),
        due.includes(table) && h('span.call-out', null, icon('dice'), 'Your move'),
      ),
    );
  return rows.length > 0 ? h('ul.tables', null, rows) : h('p.quiet', null, 'No table is open.');
}

/** @param {Room} room @param {RoomTable} table */
function describe({ view, connection }, table) {
  const { phase, players, seat_cap, host, deadline, seated, guests } = table;
  const { witnessed, awaited_witnesses: awaited = [] } = table;
  const mine = view?.you && seated.includes(view.you.id);
  const waiting = isJoinable(table) && !mine ? 'Open to join' : 'Waiting to start';
  const parts =
    phase === 'lobby'
      ? [waiting, `${players.length} of ${seat_cap} seats`, guests && 'guests welcome']
      : [
          'Running',
          count(players.length, 'player'),
          deadline && `${timeLeft(deadline - connection.now())} left`,
        ];
  const dice =
    awaited.length > 0 ? `waits for ${list(awaited)} to witness` : witnessed && 'witnessed';
  return [...parts, dice, mine && 'you are in', `hosted by ${host}`].filter(Boolean).join(' · ');
}

/** @param {Scene} scene */
export function startGame(scene) {
  const { room, view, dialogs } = scene;
  const rows = Object.entries(view.setups).map(([name, setup]) => {
    const game = titleOf(scene, String(setup?.settings?.game));
    const words = [h('bdi', null, name), h('small', null, game, setup?.witnessed && ', witnessed')];
    const forget = {
      title: 'Forget',
      help: `The room will no longer offer the set-up “${name}”.`,
      yes: 'Forget it',
      grave: true,
      run: () => room.act({ forget_setup: { name } }),
      done: 'The set-up is forgotten.',
    };
    return h(
      'li',
      { key: name },
      button(words, () => start(room, name, setup), { icon: 'play', class: 'setup' }),
      room.keepsSetups && dialogs.tool(forget, { class: 'link', 'aria-label': `Forget ${name}` }),
    );
  });
  return [
    rows.length > 0
      ? h('ul.stack.setups', null, rows)
      : h('p.quiet', null, 'The room has no saved set-up yet. A host can save one with a table.'),
    h('a.button', { href: `/new?room=${room.code}` }, icon('plus'), 'Set up a table'),
  ];
}

/** @param {Room} room @param {string} name @param {Setup | null} setup */
async function start({ connection, code }, name, setup) {
  if (!setup?.settings) throw new Error('This set-up names no game.');
  try {
    await leaveFor((await createTable(connection, { ...setup, room: code })).path);
  } catch (error) {
    if (!(error instanceof Refused && error.kind === 'forbidden')) throw error;
    // The form can ask for the operator's key.
    await leaveFor(`/new?room=${code}&setup=${encodeURIComponent(name)}&key`);
  }
}
