// Who is who in a view.

/** @import { TableView, View } from '../types.js' */

/** @param {TableView} table @param {number} seat */
export function holder(table, seat) {
  return table.members.find((member) => member.seat === seat);
}

/** @param {TableView} table @param {number} seat */
export function seatName(table, seat) {
  return holder(table, seat)?.name ?? 'somebody';
}

/** @param {TableView} table @param {number | undefined} id */
export function memberOf(table, id) {
  return table.members.find((member) => member.id === id);
}

/** @param {TableView} table */
export function winners({ outcome }) {
  return (typeof outcome === 'object' && (outcome?.won ?? outcome?.survived)) || [];
}

/** @param {TableView} table */
export function cards({ board }) {
  return board?.groups.flatMap((group) => group.cards) ?? [];
}

/** @param {View} view @param {string} verb */
export function mayUse({ you }, verb) {
  return you?.commands.some(({ name }) => name === verb) ?? false;
}

/** Whether a host could still take a seat. Some games let no host play. @param {View} view */
export function hostMaySit({ table, you }) {
  const barred = you?.unavailable?.some(({ verb }) => verb === 'join');
  return table.phase === 'lobby' && memberOf(table, you?.member)?.standing !== 'player' && !barred;
}
