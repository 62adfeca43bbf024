// The board, from any game's general description of it.

import { cards, holder, winners } from '../table/people.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { avatar, nameOf } from './avatar.js';

/** @import { Card, Gauge, Group, TableView } from '../types.js' */

/**
 * @typedef {object} Viewer
 * @property {number | null} seat
 * @property {number[]} targets The seats that can be picked now.
 * @property {number[]} picked
 * @property {(seat: number) => unknown} pick
 */

const CROWDED = 16;
/** A gauge of up to this many points is drawn as separate bars. */
const COUNTABLE = 30;
const TEAM_COLOURS = 8;

/** @param {TableView} table @param {Viewer} viewer */
export function board(table, viewer) {
  const all = cards(table);
  // With a line to stay above, the cards become a ladder on one scale.
  const rungs = all
    .map(({ gauges }) => gauges[0])
    .filter((gauge) => gauge && gauge.danger !== null);
  const scale = Math.max(0, ...rungs.flatMap(({ value, full }) => [value, full]));
  const groups = table.board?.groups ?? [];
  const kind = [
    scale > 0 && 'ladder',
    all.length > CROWDED && 'crowded',
    groups.some(({ team }) => team !== null) && 'teams',
  ];
  return h(
    'section.board',
    {
      'aria-label': 'Board',
      class: kind.filter(Boolean).join(' '),
      'data-holds-focus': true,
      tabindex: -1,
    },
    groups.map((each) =>
      group(
        each,
        each.cards.map((one) => card(table, one, viewer, scale)),
      ),
    ),
  );
}

/** @param {Group} described @param {import('../ui/dom.js').Child[]} drawn */
function group({ name, team }, drawn) {
  return h(
    'div.group',
    {
      key: name,
      vars: { cards: drawn.length },
      class: team !== null && `team team-${team % TEAM_COLOURS}`,
    },
    name && h('h3', null, name, h('span.tally', null, drawn.length)),
    h('ul.cards', null, drawn),
  );
}

/** @param {TableView} table @param {Card} described @param {Viewer} viewer @param {number} scale */
function card(table, { seat, role, out, gauges, tags }, viewer, scale) {
  const member = holder(table, seat);
  const states = {
    out,
    mine: seat === viewer.seat,
    awaited: table.waiting_on.includes(seat),
    target: viewer.targets.includes(seat),
    picked: viewer.picked.includes(seat),
    crowned: tags.some((tag) => tag.icon === 'crown'),
    winner: winners(table).includes(seat),
  };
  const notes = [
    states.mine && !member?.proxy && 'you',
    role,
    member?.proxy && 'proxy',
    member?.away && !out && 'away',
  ].filter(Boolean);
  const chips = [
    ...(states.winner ? [{ icon: 'star', text: 'winner' }] : []),
    ...tags,
    ...(states.awaited ? [{ icon: 'clock', text: 'to move' }] : []),
  ];
  return h(
    'li.card',
    {
      key: seat,
      class: Object.entries(states)
        .flatMap(([name, on]) => (on ? name : []))
        .join(' '),
    },
    h(
      'div.who',
      null,
      avatar(member),
      h('div', null, nameOf(member), notes.length > 0 && h('span.role', null, notes.join(' · '))),
      out && h('span.unseen', null, 'out'),
    ),
    gauges.length > 0 &&
      h(
        'div.gauges',
        null,
        gauges.map((one, i) => gauge(one, i === 0 ? scale : 0)),
      ),
    h(
      'div.tags',
      null,
      chips.map((tag) => h('span.tag', null, icon(tag.icon), tag.text)),
    ),
    states.target &&
      h('button.pick-card', {
        type: 'button',
        'aria-label': `Choose ${member?.name}`,
        onclick: () => viewer.pick(seat),
      }),
  );
}

/** @param {Gauge} described @param {number} scale The value at the bar's end, if it is shared. */
function gauge({ label, value, full, danger }, scale) {
  const end = scale || Math.max(full, value, 1);
  const share = (/** @type {number} */ n) => Math.min(1, Math.max(0, n / end));
  const margin = (value - (danger ?? 0)) / Math.max(1, full - (danger ?? 0));
  const level = margin <= (danger === null ? 0.25 : 0) ? 'low' : margin <= 0.5 && 'middling';
  return h(
    'div.gauge',
    { class: level, vars: { share: share(value), line: share(danger ?? 0), bars: end } },
    h(
      'span.reading',
      null,
      h('span', null, `${label} `),
      h('b', null, value),
      danger === null
        ? h('span', null, `/${full}`)
        : h('span.unseen', null, `, must stay above ${danger}`),
    ),
    h(
      'span.bar',
      { class: end <= COUNTABLE && 'counted' },
      h('span.fill'),
      danger !== null && h('span.death-line'),
    ),
  );
}
