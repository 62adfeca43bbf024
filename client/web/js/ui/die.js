// A die, in the shape that has its number of sides.

import { h } from './dom.js';

/**
 * Each shape's outline and facets, on a 48-unit grid.
 * @type {Record<number, [string, string]>}
 */
const SHAPES = {
  4: ['M24 1 47 40H1z', ''],
  6: ['M12 4h24q8 0 8 8v24q0 8-8 8H12q-8 0-8-8V12q0-8 8-8z', ''],
  8: ['M24 1 47 24 24 47 1 24z', 'M24 1 8 31h32z'],
  10: ['M24 1 46 21v9L24 47 2 30v-9z', 'M24 1 9 31l15 8 15-8zM24 39v8M9 31l-7-1M39 31l7-1'],
  12: ['M24 1 47 18 38 45H10L1 18z', 'M24 8 40 20 34 39H14L8 20zM24 1v7M47 18l-7 2M1 18l7 2'],
  20: ['M24 1 45 12v24L24 47 3 36V12z', 'M24 7 41 36H7zM3 12l21-5 21 5-4 24-17 11L7 36zM24 1v6'],
};
const MANY_SIDED = [
  'M15 2h18l13 13v18L33 46H15L2 33V15z',
  'M17 7h14l10 10v14L31 41H17L7 31V17zM15 2l2 5M33 2l-2 5M46 15l-5 2M46 33l-5-2M33 46l-2-5M15 46l2-5M2 33l5-2M2 15l5 2',
];

/**
 * @param {number | string} face
 * @param {number} sides
 */
export function die(face, sides) {
  const [outline, facets] = SHAPES[sides] ?? MANY_SIDED;
  const size = Math.min(19, 48 / String(face).length);
  return h(
    'svg.die',
    { viewBox: '0 0 48 48', 'aria-hidden': true },
    h('path.outline', { d: outline }),
    facets && h('path.facets', { d: facets }),
    h('text', { x: 24, y: 25 + size * 0.35, 'font-size': size }, face),
  );
}
