// A room's past games.

import { label, list } from '../../text/words.js';
import { isolated } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { textField } from './dialogs.js';

/** @import { Page, PastGame } from '../../types.js' */
/** @import { Scene } from './screen.js' */

const MOST_EARNERS = 8;

/** @param {Scene} scene @param {string} game */
export function titleOf({ games }, game) {
  return games.find(({ id }) => id === game)?.title ?? label(game);
}

/** @param {number} at */
export function dayOf(at) {
  return new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

/** @param {number} points */
export function signed(points) {
  return points.toLocaleString('en', { signDisplay: 'exceptZero' });
}

/** @param {Scene} scene @param {Page<PastGame>} page @param {string} [whose] Only their points are shown. */
export function pastGames(scene, { total, rows }, whose) {
  const items = rows.map((game) => {
    const title = game.title ?? titleOf(scene, game.game);
    const earned = game.points
      .filter(([name, points]) => (whose ? name === whose : points !== 0))
      .map(([name, points]) => `${name} ${signed(points)}`);
    const replay = { href: `/t/${game.table}`, 'aria-label': `Replay ${title} ${game.table}` };
    return h(
      'li',
      { key: game.table },
      h('p', null, h('strong', null, title), h('span.tally', null, dayOf(game.at))),
      h('p', null, isolated(outcome(game))),
      earned.length > 0 && h('p.quiet', null, isolated(list(earned, MOST_EARNERS))),
      h(
        'div.row',
        null,
        game.lost
          ? h('span.quiet', null, 'The server no longer has it.')
          : h('a', replay, 'Replay'),
        scene.room.isOwner && game.played_out && game.void === null && voider(scene, game, title),
      ),
    );
  });
  return total > 0 ? h('ul.entries', null, items) : h('p.quiet', null, 'No game has ended yet.');
}

/** @param {PastGame} game */
function outcome({ played_out, placings, void: reason }) {
  if (reason !== null) return `Void: ${reason}`;
  if (!played_out) return 'Not played out, so it counts for nothing.';
  const winners = placings.flat().flatMap(({ name, won }) => (won ? name : []));
  return `${winners.length > 0 ? list(winners) : 'Nobody'} won.`;
}

/** @param {Scene} scene @param {PastGame} game @param {string} title */
function voider({ room, dialogs }, { table, at }, title) {
  return dialogs.tool(
    {
      title: 'Void',
      help: `${title} of ${dayOf(at)} will stop counting, for good. Everybody sees the reason.`,
      fields: textField('Reason', 'reason'),
      yes: 'Void the game',
      grave: true,
      run: (value) => room.act({ void: { table, reason: value('reason') } }),
      done: 'The game no longer counts.',
    },
    { class: 'link', 'aria-label': `Void ${title} ${table}` },
  );
}
