import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** @import { Member } from '../types.js' */

/**
 * The golden angle keeps neighbours apart, however many there are.
 * @param {{id: number} | undefined} member
 */
export function hueOf(member) {
  return Math.round(35 + (member?.id ?? 0) * 137.5) % 360;
}

/** @param {Pick<Member, 'id' | 'name' | 'bot'> | undefined} member */
export function avatar(member) {
  const initial = /[\p{L}\p{N}\p{Extended_Pictographic}]/u.exec(member?.name ?? '')?.[0] ?? '?';
  const face = member?.bot ? icon('bot') : initial.toUpperCase();
  return h('span.avatar', { vars: { hue: hueOf(member) }, 'aria-hidden': true }, face);
}

/**
 * A name, kept from reordering the text around it.
 * @param {Member | undefined} member
 */
export function nameOf(member) {
  return h('bdi.name', null, member?.name ?? 'somebody');
}
