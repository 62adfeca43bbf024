// The part of Markdown that rules pages use: headings, lists, tables, code, bold and italics.

import { h } from './dom.js';

/** @import { Child } from './dom.js' */

const ITEM = /^\s*(?:[-*]|\d+\.) +/;
const BLOCK = /^```.*\n[^]*?^```|^#+ .*|(?:^(?!#+ |```).*\S.*\n?)+/gm;

/** @param {string} source @returns {Child} */
export function markdown(source) {
  const blocks = source.replace(/\r\n/g, '\n').match(BLOCK) ?? [];
  return blocks.map((text) => block(text.trimEnd().split('\n')));
}

/** @param {string[]} lines @returns {Child} */
function block(lines) {
  const [first] = lines;
  const heading = /^(#{1,6}) (.*)/.exec(first);
  if (heading) return h(`h${heading[1].length}`, null, inline(heading[2]));
  if (first.startsWith('```')) return h('pre', null, lines.slice(1, -1).join('\n'));
  if (first.startsWith('|')) return table(lines);
  if (ITEM.test(first)) return items(lines);
  const end = lines.findIndex((line) => ITEM.test(line));
  if (end > 0) return [block(lines.slice(0, end)), items(lines.slice(end))];
  return h('p', null, inline(lines.join(' ')));
}

/** @param {string[]} lines */
function items(lines) {
  const texts = lines.join('\n').split(new RegExp(ITEM, 'm')).slice(1);
  const tag = /^\s*\d/.test(lines[0]) ? 'ol' : 'ul';
  return h(
    tag,
    null,
    texts.map((text) => h('li', null, inline(text.trim()))),
  );
}

/** @param {string[]} lines */
function table([head, , ...body]) {
  /** @param {string} line @param {string} tag */
  const row = (line, tag) => {
    const cells = line.split(/(?<!\\)\|/).slice(1, -1);
    return h(
      'tr',
      null,
      cells.map((cell) => h(tag, null, inline(cell.replaceAll('\\|', '|')))),
    );
  };
  const rows = body.map((line) => row(line, 'td'));
  const content = h('table', null, h('thead', null, row(head, 'th')), h('tbody', null, rows));
  return h('div.scrolls', { tabindex: 0 }, content);
}

/** @param {string} text @returns {Child} */
function inline(text) {
  return text
    .split(/(`[^`]+`|\*\*[^*]+\*\*|\*[^*\s][^*]*\*|\[[^\]]+\]\([^)]*\))/)
    .map((piece, i) => {
      if (i % 2 === 0) return piece;
      if (piece.startsWith('`')) return h('code', null, piece.slice(1, -1));
      if (piece === '**house**') return h('strong.house-ruling', null, 'house');
      if (piece.startsWith('**')) return h('strong', null, inline(piece.slice(2, -2)));
      if (piece.startsWith('*')) return h('em', null, piece.slice(1, -1));
      // Links lead to files of the repository, which the server does not have.
      return inline(piece.slice(1, piece.indexOf(']')));
    });
}
