// ToldLine icons on a 24-unit grid.

import { h } from './dom.js';

/** @type {Record<string, string>} */
const PATHS = {
  crown: 'M4 17 3 7l5 4 4-7 4 7 5-4-1 10zM5 20.5h14',
  shield: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM12 3v18',
  sword: 'M20 4h-4l-8 10 2 2 10-8zM5 12l7 7M8 16l-4 4',
  target: 'M12 5a7 7 0 1 0 .01 0zM12 2v6M12 16v6M2 12h6M16 12h6',
  skull: 'M8 21v-4c-3-1-4-3-4-6a8 8 0 0 1 16 0c0 3-1 5-4 6v4zM9 11v1.5M15 11v1.5M12 18v3',
  star: 'M12 3l2.7 6 6.3.6-4.8 4.3 1.5 6.4L12 17l-5.7 3.3 1.5-6.4L3 9.6 9.3 9z',
  dice: 'M7 4h10q3 0 3 3v10q0 3-3 3H7q-3 0-3-3V7q0-3 3-3zM8 8h1v1H8zM11.5 11.5h1v1h-1zM15 15h1v1h-1z',
  check: 'M4.5 12.5l5 5 10-11',
  warning: 'M12 3.5 22 20H2zM12 10v4.5M12 17.2v.1',
  flag: 'M5 21V4h14l-3 4.5 3 4.5H5',
  plain: 'M12 9.5a2.5 2.5 0 1 0 .01 0z',
  sealed: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5',
  clock: 'M12 3a9 9 0 1 0 .01 0zM12 7v5l3.5 2',
  eye: 'M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  key: 'M7.5 12a4.5 4.5 0 1 0 .01 0zM11 13l9-9M16 8l3 3',
  people: 'M9 4a3.5 3.5 0 1 0 .01 0zM2.5 20c0-8 13-8 13 0M19 8v6M16 11h6',
  bot: 'M5 8h14v11H5zM12 8V4M9.5 12v2M14.5 12v2M2 12v3M22 12v3',
  story: 'M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14',
  tools: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6',
  more: 'M4 7h16M4 12h16M4 17h16',
  close: 'M6 6l12 12M18 6 6 18',
  back: 'M14 6l-6 6 6 6',
  next: 'M10 6l6 6-6 6',
  play: 'M7 4.5v15L19 12z',
  pause: 'M8 5v14M16 5v14',
  skip: 'M5 5v14l10-7zM19 5v14',
  again: 'M4 12a8 8 0 1 0 3-6.2L4 9M4 4v5h5',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 3v12M7 10.5l5 5 5-5M4 20h16',
  send: 'M21 3 3 10l7 4 4 7zM10 14 21 3',
  bell: 'M4 17h16c-3-3 0-13-8-13S7 14 4 17zM10 20.5h4',
  theme: 'M12 3a9 9 0 1 0 .01 0zM12 3v18M12 8h8M12 12h9M12 16h8',
  plus: 'M12 5v14M5 12h14',
};

/**
 * Decoration: the words beside it carry the meaning.
 * @param {string} name
 */
export function icon(name) {
  const known = Object.hasOwn(PATHS, name) ? name : 'plain';
  return h(
    'svg.icon',
    { class: `icon-${known}`, viewBox: '0 0 24 24', 'aria-hidden': true },
    h('path', { d: PATHS[known] }),
  );
}
