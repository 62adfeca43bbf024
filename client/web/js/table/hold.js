// Most holds are over at once. One is shown only when it has lasted, so that nothing flickers.

import { list } from '../text/words.js';
import { memberOf } from './people.js';

/** @import { TableView, View } from '../types.js' */

const QUICK_MS = 1500;

/** How much longer the table's hold goes unshown. @param {TableView} table @param {number} now */
export function quietFor({ hold }, now) {
  return hold ? Math.min(QUICK_MS, Math.max(0, hold.since + QUICK_MS - now)) : 0;
}

/** @param {View} view @returns {View} */
export function withoutHold({ table, you }) {
  return { table: { ...table, hold: undefined }, you: you && { ...you, sent: undefined } };
}

/** "the witness Wit". @param {TableView} table @param {number[]} members */
export function theWitnesses(table, members) {
  const names = members.map((id) => memberOf(table, id)?.name ?? 'somebody');
  return `the ${names.length === 1 ? 'witness' : 'witnesses'} ${list(names)}`;
}
