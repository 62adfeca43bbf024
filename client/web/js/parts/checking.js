// A long table while its history is being checked.

import { facts, isolated, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { board } from './board.js';

/** @import { Session } from '../table/session.js' */
/** @import { View } from '../types.js' */

/** @param {Session} session */
export function checkingNote({ long, reading }) {
  if (!long?.progress) return null;
  const { checked, all } = long.progress;
  const far = `${checked.toLocaleString('en')} of ${all.toLocaleString('en')} entries`;
  return note(
    'info',
    h('strong', null, `${reading.checker.problem ? 'Reading' : 'Checking'} the record: ${far}`),
    h('progress', { max: all, value: checked, 'aria-label': 'Entries checked' }),
    h(
      'p',
      null,
      long.glance && "So far, this board is only the server's word. ",
      'Moves wait until the check is done.',
    ),
  );
}

/** The board alone, since no story leads up to it yet. @param {View} view */
export function glanceAt({ table, you }) {
  const standing = table.result ?? (you?.your_move && 'The table is waiting for your move.');
  const viewer = { seat: you?.seat ?? null, targets: [], picked: [], pick: () => {} };
  return (
    table.board && [
      h(
        'section.felt.dice-panel',
        null,
        h('h2', null, isolated(table.board.title)),
        standing && h('p', null, isolated(standing)),
        facts(table.board.facts),
      ),
      board(table, viewer),
    ]
  );
}
