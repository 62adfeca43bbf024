// An argument that is typed in: its field, how it is read, and an echo of what was understood.

import { readText } from '../table/reading.js';
import { readNumber } from '../text/numbers.js';
import { oneLine } from '../text/tidy.js';
import { readTime } from '../text/times.js';
import { duration, label } from '../text/words.js';
import { bound, field, isolated, lines } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { reasonOf, redraw } from '../ui/screen.js';

/** @import { Actor } from '../table/delivery.js' */
/** @import { Arg, TypedSlot, Verb } from '../types.js' */

/**
 * @typedef {object} Asked
 * @property {TypedSlot} slot
 * @property {Verb} verb The form that it belongs to.
 * @property {Arg[]} before
 * @property {{get: () => string, set: (text: string) => void}} box
 */

/** A pause in typing, after which the server is asked how it would read the text. */
const PAUSE_MS = 600;

/** Lists, dice, names and the like are read by the server, as they are for every client. @param {Asked} asked */
const isReadRemotely = ({ slot, verb, box }) =>
  slot.kind === 'text' && Boolean(verb.holds || (verb.addressees && /[:：]/.test(box.get())));

export class TypedSlots {
  /** The server's latest reading, and of what. */
  #echo = { typed: '', text: '' };
  #timer = 0;
  #actor;

  /** @param {Actor} actor */
  constructor(actor) {
    this.#actor = actor;
  }

  /** All the move's arguments. Fails with the reason, if what is typed does not fit. @param {Asked} asked */
  async read(asked) {
    const { slot, verb, before, box } = asked;
    clearTimeout(this.#timer);
    if (!box.get().trim()) throw new Error('Type something first.');
    if (!isReadRemotely(asked)) return [...before, readLocally(slot, box.get())];
    return (await readText(this.#actor, verb, before, box.get())).args;
  }

  /** @param {Asked} asked @param {{optional: boolean, focus: boolean}} how */
  field(asked, { optional, focus }) {
    const { slot, verb, box } = asked;
    const set = (/** @type {string} */ typed) => {
      box.set(typed);
      clearTimeout(this.#timer);
      if (isReadRemotely(asked) && typed.trim())
        this.#timer = setTimeout(() => this.#ask(asked), PAUSE_MS);
    };
    const props = {
      required: !optional,
      autocomplete: 'off',
      placeholder: verb.example,
      mounted: (/** @type {HTMLInputElement} */ input) => {
        if (focus) input.focus();
        if (focus && verb.holds === 'dice') input.select();
      },
      ...bound(box.get(), set),
      ...hints(slot),
    };
    const remote = this.#echo.typed === box.get() ? this.#echo.text : '';
    const said = isReadRemotely(asked) ? remote : localEcho(slot, box.get());
    return field(
      `${label(slot.label)}${optional ? ' (optional)' : ''}`,
      slot.kind === 'text' && verb.holds === 'list' ? lines(props) : h('input', props),
      h('span.echo', { 'aria-live': 'polite' }, isolated(said)),
    );
  }

  /** @param {Asked} asked */
  async #ask({ verb, before, box }) {
    const typed = box.get();
    const text = await readText(this.#actor, verb, before, typed).then(
      ({ echo }) => `Read as: ${echo}`,
      reasonOf,
    );
    this.#echo = { typed, text };
    redraw();
  }
}

/** @param {TypedSlot} slot @param {string} typed @returns {Arg} */
function readLocally(slot, typed) {
  if (slot.kind === 'text') {
    const text = oneLine(typed);
    const length = [...text].length;
    if (length > slot.max)
      throw new Error(`That is ${length} characters, and ${slot.max} is the most.`);
    return { text };
  }
  const number = slot.kind === 'number' ? readNumber(typed) : readTime(typed) / 1000;
  if (!Number.isInteger(number)) throw new Error('It must be a whole number of seconds.');
  if (number < slot.min || number > slot.max) {
    throw new Error(`It must be from ${spell(slot, slot.min)} to ${spell(slot, slot.max)}.`);
  }
  return { number };
}

/** @param {{kind: string}} slot @param {number} number */
function spell({ kind }, number) {
  return kind === 'duration' ? duration(number) : String(number);
}

/**
 * How the text would be read, where that is not plain from the text itself.
 * @param {TypedSlot} slot
 * @param {string} typed
 */
export function localEcho(slot, typed) {
  if (!typed.trim()) return '';
  try {
    const { number } = readLocally(slot, typed);
    return number === undefined || spell(slot, number) === typed.trim()
      ? ''
      : `Read as: ${spell(slot, number)}`;
  } catch (error) {
    return reasonOf(error);
  }
}

/** @param {TypedSlot} slot */
function hints(slot) {
  if (slot.kind === 'duration') return { placeholder: '90s, 5m, 12h or 2d' };
  if (slot.kind === 'text') return {};
  // A phone's number pad has no minus.
  return { placeholder: `${slot.min} to ${slot.max}`, inputmode: slot.min >= 0 ? 'numeric' : null };
}
