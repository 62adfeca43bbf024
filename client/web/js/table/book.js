// A table's story as this viewer has it: the server's sentences around rolls read from the bytes.

import { Checker } from '../proof/checker.js';

/** @import { CheckedRoll } from '../proof/dice.js' */
/** @import { Entry } from '../proof/format.js' */
/** @import { Delivered, Line } from '../types.js' */

/**
 * @typedef {{seq: number, text: string, tone: string, secret: boolean,
 *   roll: CheckedRoll | null}} StoryLine
 */

/** @param {CheckedRoll} roll */
export function dieName({ low, high }) {
  return low === 1 ? `d${high}` : `${low} to ${high}`;
}

/** @param {CheckedRoll} roll @returns {StoryLine} */
export function rollLine(roll) {
  const { seq, who, why, value, lane } = roll;
  const text = `${who ? `${who}, ` : ''}${why}: ${value} (${dieName(roll)})`;
  return { seq, text, tone: 'roll', secret: lane === 'secret', roll };
}

export class Book {
  checker = new Checker();
  /** @type {StoryLine[]} */
  lines = [];
  /** @type {Map<string, string | undefined>} The entropy that each join was recorded with, by its id. */
  joins = new Map();

  /** @param {Delivered} delivered */
  add({ record, told }) {
    const entry = this.checker.add(record);
    const said = told?.lines ?? [];
    const plain = (/** @type {Line} */ line) => ({ ...line, seq: record.seq, roll: null });
    if (!entry) {
      this.lines.push(...said.map(plain));
      return;
    }
    this.#compare(entry, said);
    const sentences = said.filter((line) => !line.roll && line.tone !== 'roll');
    entry.events.forEach((event, index) => {
      if (event.type === 'joined') this.joins.set(entry.input.id, event.entropy);
      if (event.roll) this.lines.push(rollLine(event.roll));
      else this.lines.push(...sentences.filter((line) => line.event === index).map(plain));
    });
  }

  /** @param {Entry} entry @param {Line[]} said */
  #compare({ seq, events }, said) {
    for (const { roll: claimed, event } of said) {
      const roll = events[event]?.roll;
      const fields = /** @type {const} */ (['low', 'high', 'value', 'seat']);
      if (!claimed || fields.every((field) => claimed[field] === roll?.[field])) continue;
      if (roll) roll.status = 'failed';
      this.checker.fail(
        `The server tells of a roll of ${claimed.value} in entry ${seq} that the record does not hold.`,
      );
    }
  }
}
