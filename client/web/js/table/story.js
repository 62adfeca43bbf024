// A table's story as this viewer has it: the server's sentences around rolls read from the bytes.

import { Checker } from '../proof/checker.js';

/** @import { CheckedRoll } from '../proof/dice.js' */
/** @import { Entry } from '../proof/format.js' */
/** @import { Delivered, ToldLine } from '../types.js' */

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

export class Story {
  checker = new Checker();
  /** @type {StoryLine[]} */
  lines = [];
  /** @type {Map<string, string | undefined>} The entropy that each join was recorded with, by its id. */
  joins = new Map();
  /** @type {Map<string, {seq: number, by: number | null, count: number, scope?: string}>} Members' inputs, by id. */
  inputs = new Map();
  /** @type {Set<number>} The entries in which the host narrates. */
  narrations = new Set();
  /** @type {{seq: number, seat: number}[]} The deadlines that seats have missed. */
  missed = [];
  /** How many of its first lines have been dropped. */
  forgotten = 0;

  /** @param {Delivered} delivered */
  add({ record, told }) {
    const entry = this.checker.add(record);
    const said = told?.lines ?? [];
    const plain = (/** @type {ToldLine} */ line) => ({ ...line, seq: record.seq, roll: null });
    if (!entry) {
      this.lines.push(...said.map(plain));
      return;
    }
    this.#compare(entry, said);
    const { id, by, count, action } = entry.input;
    if (id)
      this.inputs.set(id, {
        seq: entry.seq,
        by,
        count,
        scope: action ? action.words?.scope : 'seat',
      });
    if (action?.words?.scope === 'table' && action.words.verb === 'narrate')
      this.narrations.add(entry.seq);
    const sentences = said.filter((line) => !line.roll && line.tone !== 'roll');
    entry.events.forEach((event, index) => {
      if (event.type === 'joined') this.joins.set(entry.input.id, event.entropy);
      if (event.type === 'missed') this.missed.push({ seq: entry.seq, seat: event.seat });
      if (event.roll) this.lines.push(rollLine(event.roll));
      else this.lines.push(...sentences.filter((line) => line.event === index).map(plain));
    });
  }

  /** Whether the record holds the input with this id. @param {string} id */
  has(id) {
    return this.inputs.has(id) || this.checker.senders.ids.has(id);
  }

  /** Drops all but its latest lines, and whatever is only there to show them. @param {number} most */
  forget(most) {
    if (this.lines.length <= most) return;
    this.forgotten += this.lines.splice(0, this.lines.length - most).length;
    const [{ seq }] = this.lines;
    this.checker.forgetBefore(seq);
    // Each member's last input of a kind stays.
    const kinds = new Set();
    for (const [id, input] of [...this.inputs].reverse()) {
      const kind = `${input.by} ${input.scope}`;
      if (input.seq < seq && kinds.has(kind)) this.inputs.delete(id);
      kinds.add(kind);
    }
  }

  /** The entry with the member's latest input, or -1. @param {number} member */
  lastInputOf(member) {
    return [...this.inputs.values()].findLast(({ by }) => by === member)?.seq ?? -1;
  }

  /** @param {Entry} entry @param {ToldLine[]} said */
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
