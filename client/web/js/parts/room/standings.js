// A season's standings, what owners adjusted, and their export.

import { fetchApi } from '../../net/requests.js';
import { count } from '../../text/words.js';
import { button, field, isolated, select } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { copy, download } from '../../ui/share.js';
import { dayOf, signed } from './games.js';
import { pager } from './paging.js';

/** @import { Adjustment, Page, Scheme, Score } from '../../types.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Scene } from './screen.js' */

/** @type {Record<string, {title: string, extension: string}>} */
const FORMATS = {
  text: { title: 'Text', extension: 'txt' },
  markdown: { title: 'Markdown', extension: 'md' },
  bbcode: { title: 'BBCode', extension: 'txt' },
  csv: { title: 'CSV', extension: 'csv' },
};

/** @param {Scene} scene */
export function seasonChooser({ room, view: { seasons, season } }) {
  // The present season is asked for by no number, so that the page moves on to a new one.
  const choose = (/** @type {string} */ chosen) =>
    room.refresh({ season: Number(chosen) < seasons.length ? Number(chosen) : undefined, skip: 0 });
  /** @type {[string, string][]} */
  const options = seasons.map((name, i) => [String(i + 1), name]);
  return seasons.length > 1 && field('Season', select(options.reverse(), String(season), choose));
}

/** @param {Scene} scene @param {(name: string) => unknown} showRecord */
export function standings(scene, showRecord) {
  const { room, view } = scene;
  const rows = view.standings.rows.map(({ rank, name, ...score }) => ({
    key: name,
    mine: name === view.you?.name,
    head: [
      h('b.place', null, rank),
      button(h('bdi', null, name), () => showRecord(name), { class: 'link' }),
    ],
    score,
  }));
  return [
    seasonChooser(scene),
    rows.length > 0
      ? scoreTable('Name', rows)
      : view.standings.total === 0 && h('p.quiet', null, 'No game has counted in this season.'),
    adjustments(view.adjustments),
    pager(room, view.standings, view.adjustments),
    h('p.quiet', null, schemeWords(view.scheme)),
    button('Export', () => openExport(scene), { icon: 'download', 'aria-haspopup': 'dialog' }),
  ];
}

/** @param {string} what @param {{key: string | number, mine?: boolean, head: Child, score: Score}[]} rows */
export function scoreTable(what, rows) {
  const titles = [what, 'Points', 'Games', 'Wins'].map((title) => h('th', { scope: 'col' }, title));
  const body = rows.map(({ key, mine, head, score: { points, games, wins } }) =>
    h(
      'tr',
      { key, class: mine && 'mine' },
      h('th', { scope: 'row' }, h('div', null, head)),
      [points, games, wins].map((number) => h('td', null, number.toLocaleString('en'))),
    ),
  );
  return h('table.scores', null, h('thead', null, h('tr', null, titles)), h('tbody', null, body));
}

/** @param {Page<Adjustment>} page */
export function adjustments({ rows }) {
  const items = rows.map(({ at, by, name, points, reason }) =>
    h(
      'li',
      null,
      h('p', null, isolated(`${name} ${signed(points)}: ${reason}`)),
      h('p.quiet', null, isolated(`By ${by}, ${dayOf(at)}`)),
    ),
  );
  return items.length > 0 && [h('h3', null, 'Adjustments'), h('ul.entries', null, items)];
}

/** @param {Scheme} scheme */
function schemeWords(scheme) {
  if (scheme === 'wins') return 'A win is worth one point.';
  if (scheme === 'survivor') return 'Points follow the Survivor formula, from four members up.';
  return `Points go to ${count(scheme.places.length, 'place')}: ${scheme.places.join(', ')}.`;
}

/** @param {Scene} scene */
async function openExport({ room, view: { season }, dialogs }) {
  let [wanted, format, text] = ['', '', ''];
  const load = async (/** @type {string} */ chosen) => {
    wanted = chosen;
    const route = `rooms/${room.code}/standings?format=${chosen}&season=${season}`;
    const fetched = await fetchApi(room.connection, route);
    if (wanted === chosen) [format, text] = [chosen, fetched];
  };
  await load('text');
  /** @type {[string, string][]} */
  const formats = Object.entries(FORMATS).map(([name, { title }]) => [name, title]);
  const save = () => {
    // Without a byte-order mark, Excel reads a CSV file in the system's own code page.
    const mark = format === 'csv' ? '\ufeff' : '';
    download(`standings-${room.code}-${season}.${FORMATS[format].extension}`, mark + text);
  };
  dialogs.open('Export the standings', () => [
    field('Format', select(formats, wanted, load)),
    field('Text', h('textarea.address', { readonly: true, rows: 10, wrap: 'off', value: text })),
    h(
      'div.row',
      null,
      button('Copy', () => copy(text, 'Standings'), { icon: 'copy', class: 'primary' }),
      button('Download', save, { icon: 'download' }),
    ),
    h(
      'p.quiet',
      null,
      'Anybody can recompute these from the dice: ',
      h('code', null, `rollbook room export ${room.link} -o room`),
      ', and then ',
      h('code', null, 'rollbook room audit room'),
      '.',
    ),
  ]);
}
