// How the deciding gauge went over a game. A game without gauges charts the players left.

import { cards, holder } from '../table/people.js';
import { h } from '../ui/dom.js';
import { hueOf } from './avatar.js';

/** @import { Moment } from '../types.js' */

/**
 * A value is null where there is nothing to draw.
 * @typedef {{name: string, hue: number, values: (number | null)[], danger?: boolean}} Series
 */

const SIZE = 1000;

/** @param {Moment[]} moments @returns {{title: string, series: Series[]}} */
function measure(moments) {
  const boards = moments.map(({ table }) => new Map(cards(table).map((card) => [card.seat, card])));
  const gauges = boards.map(
    (board) => [...board.values()].find((card) => card.gauges[0])?.gauges[0],
  );
  const title = gauges.findLast(Boolean)?.label;
  if (!title) {
    const values = boards.map((board) => [...board.values()].filter(({ out }) => !out).length);
    return { title: 'Players left', series: [{ name: 'Players left', hue: 165, values }] };
  }
  const { table } = moments[moments.length - 1];
  /** @type {Series[]} */
  const series = cards(table).map(({ seat }) => ({
    name: holder(table, seat)?.name ?? '',
    hue: hueOf(holder(table, seat)),
    // A line ends where its player goes out.
    values: boards.map((board, i) =>
      boards[i - 1]?.get(seat)?.out ? null : (board.get(seat)?.gauges[0]?.value ?? null),
    ),
  }));
  const line = gauges.map((gauge) => gauge?.danger ?? null);
  if (line.some((value) => value !== null))
    series.push({ name: 'Death line', hue: 0, values: line, danger: true });
  return { title, series };
}

export class Chart {
  /** @type {number | null} The series that stands out. */
  #chosen = null;
  #title;
  #series;
  #paths;
  #range;
  #last;

  /** @param {Moment[]} moments */
  constructor(moments) {
    ({ title: this.#title, series: this.#series } = measure(moments));
    const all = this.#series.flatMap(({ values }) => values.filter((value) => value !== null));
    const [low, high] = [
      all.reduce((a, b) => Math.min(a, b), 0),
      all.reduce((a, b) => Math.max(a, b), 1),
    ];
    this.#range = { low, high };
    this.#last = Math.max(1, moments.length - 1);
    this.#paths = this.#series.map(({ values }) => {
      const steps = values.map((value, i) => {
        if (value === null) return '';
        const [x, y] = [i / this.#last, (high - value) / (high - low)].map((share) =>
          Math.round(share * SIZE),
        );
        return (values[i - 1] ?? null) === null ? `M${x} ${y}` : `L${x} ${y}`;
      });
      return steps.join('');
    });
  }

  /** @param {number} at The moment on screen. */
  draw(at) {
    const title = `${this.#title} over time`;
    const lines = this.#series.map(({ hue, danger }, i) => {
      const faded = this.#chosen !== null && this.#chosen !== i && !danger;
      return h('path.series', {
        d: this.#paths[i],
        vars: { hue },
        class: [danger && 'danger', faded && 'faded'],
      });
    });
    const picture = {
      viewBox: `0 0 ${SIZE} ${SIZE}`,
      preserveAspectRatio: 'none',
      role: 'img',
      'aria-label': title,
    };
    return h(
      'figure.chart',
      null,
      h('figcaption', null, title),
      h(
        'div.plot',
        null,
        h(
          'div.axis',
          { 'aria-hidden': true },
          h('span', null, this.#range.high),
          h('span', null, this.#range.low),
        ),
        h('svg', picture, lines, h('path.cursor', { d: `M${(at / this.#last) * SIZE} 0v${SIZE}` })),
      ),
      this.#series.length > 1 &&
        h(
          'div.legend',
          null,
          this.#series.map((series, i) => this.#key(series, i, at)),
        ),
    );
  }

  /** @param {Series} series @param {number} index @param {number} at */
  #key({ name, hue, values, danger }, index, at) {
    const onclick = () => (this.#chosen = this.#chosen === index ? null : index);
    return h(
      'button.key',
      {
        type: 'button',
        vars: { hue },
        class: danger && 'danger',
        'aria-pressed': this.#chosen === index,
        onclick,
      },
      h('bdi', null, name),
      h('b', null, values[at] ?? '–'),
    );
  }
}
