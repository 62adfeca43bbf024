// Narrows a verb's forms, one argument at a time.

/** @import { Arg, Slot, TypedSlot, Verb } from '../types.js' */

/**
 * The forms of each verb, in the order offered.
 * @param {Verb[]} verbs
 */
export function byName(verbs) {
  /** @type {Map<string, Verb[]>} */
  const named = new Map();
  for (const verb of verbs) named.set(verb.name, [...(named.get(verb.name) ?? []), verb]);
  return named;
}

/**
 * What can follow `args` in any of the forms.
 * @param {Verb[]} forms
 * @param {Arg[]} args
 * @returns {{complete: boolean, label: string, choices: Arg[], typed: TypedSlot[]} | null}
 *   Null if the arguments fit no form.
 */
export function nextStep(forms, args) {
  const fitting = forms.flatMap((form) => follow(form.slots, args) ?? []);
  if (fitting.length === 0) return null;
  const open = fitting.flatMap(({ next }) => next ?? []);
  const choices = open.flatMap(listed);
  return {
    complete: fitting.some(({ complete }) => complete),
    label: [...new Set(open.map((slot) => slot.label))].join(' or '),
    choices: [...new Map(choices.map((arg) => [JSON.stringify(arg), arg])).values()],
    typed: typedSlots(open),
  };
}

/**
 * @param {Slot[]} slots
 * @param {Arg[]} args
 * @returns {{complete: boolean, next: Slot | null} | null}
 */
function follow([slot, ...later], args) {
  if (!slot) return args.length === 0 ? { complete: true, next: null } : null;
  if (slot.kind !== 'seats') {
    if (args.length === 0) return { complete: false, next: slot };
    return admits(slot, args[0]) ? follow(later, args.slice(1)) : null;
  }
  const taken = args.slice(0, slot.max);
  const among = slot.among.filter((seat) => !taken.some((arg) => arg.seat === seat));
  if (among.length + taken.length !== slot.among.length) return null;
  if (taken.length === slot.max) return follow(later, args.slice(slot.max));
  const complete = taken.length >= slot.min && later.length === 0;
  return { complete, next: among.length > 0 ? { ...slot, among } : null };
}

/** @param {Slot} slot @param {Arg} arg */
function admits(slot, { member, word, number, text }) {
  if (slot.kind === 'member') return member !== undefined && slot.among.includes(member);
  if (slot.kind === 'word') return word !== undefined && slot.among.includes(word);
  if (slot.kind === 'text') return Boolean(text) && [...(text ?? '')].length <= slot.max;
  return number !== undefined && number >= slot.min && number <= slot.max;
}

/** @param {Slot} slot @returns {Arg[]} */
function listed(slot) {
  if (slot.kind === 'seats') return slot.among.map((seat) => ({ seat }));
  if (slot.kind === 'member') return slot.among.map((member) => ({ member }));
  if (slot.kind === 'word') return slot.among.map((word) => ({ word }));
  return [];
}

/**
 * One slot of each kind that is typed in, wide enough for all of that kind.
 * @param {Slot[]} slots
 */
function typedSlots(slots) {
  /** @type {Map<string, TypedSlot>} */
  const widest = new Map();
  for (const slot of slots) {
    if ('among' in slot) continue;
    const wide = { ...(widest.get(slot.kind) ?? slot) };
    wide.max = Math.max(wide.max, slot.max);
    if ('min' in wide && 'min' in slot) wide.min = Math.min(wide.min, slot.min);
    widest.set(slot.kind, wide);
  }
  return [...widest.values()];
}
