// Narrows a verb's forms, one argument at a time.

import { duration, label } from '../text/words.js';
import { holder, memberOf } from './people.js';

/** @import { Arg, Move, Slot, TableView, TypedSlot, Verb, View } from '../types.js' */

const SLOT_KINDS = ['seats', 'member', 'word', 'number', 'duration', 'text'];

/** Whether this code can fill all of a form's slots. @param {Verb} form */
export function isKnown({ slots }) {
  return slots.every(({ kind }) => SLOT_KINDS.includes(kind));
}

/** Whether a written post can go with it. @param {Verb} verb */
export function takesPost({ needs_post, no_post, scope, secret }) {
  return needs_post || (scope !== 'table' && !secret && !no_post);
}

/** @param {TableView} table @param {Arg} arg */
export function personIn(table, { seat, member }) {
  return seat === undefined ? memberOf(table, member) : holder(table, seat);
}

/** Such as "Attack Ann". @param {View} view @param {Move} move */
export function moveWords({ table, you }, { verb, args }) {
  const forms = [...(you?.question?.verbs ?? []), ...(you?.commands ?? [])];
  const timed = forms.some(
    ({ name, slots }) => name === verb && slots.some(({ kind }) => kind === 'duration'),
  );
  const words = args.map((arg) => {
    if (arg.number !== undefined) return timed ? duration(arg.number) : arg.number;
    return arg.word ?? arg.text ?? personIn(table, arg)?.name;
  });
  return `${label(verb)} ${words.join(', ')}`.trim();
}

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
  const fitting = forms.filter(isKnown).flatMap((form) => follow(form.slots, args) ?? []);
  if (fitting.length === 0) return null;
  const open = fitting.flatMap(({ next }) => next);
  const choices = open.flatMap(listed);
  return {
    complete: fitting.some(({ complete }) => complete),
    label: [...new Set(open.filter((slot) => 'among' in slot).map((slot) => slot.label))].join(
      ' or ',
    ),
    choices: [...new Map(choices.map((arg) => [JSON.stringify(arg), arg])).values()],
    typed: typedSlots(open),
  };
}

/**
 * @param {Slot[]} slots
 * @param {Arg[]} args
 * @returns {{complete: boolean, next: Slot[]} | null}
 */
function follow([slot, ...later], args) {
  if (!slot) return args.length === 0 ? { complete: true, next: [] } : null;
  if (slot.kind !== 'seats') {
    if (args.length === 0) return { complete: false, next: [slot] };
    return admits(slot, args[0]) ? follow(later, args.slice(1)) : null;
  }
  const taken = args.slice(0, slot.max).filter(({ seat }) => seat !== undefined);
  const among = slot.among.filter((seat) => !taken.some((arg) => arg.seat === seat));
  if (among.length + taken.length !== slot.among.length) return null;
  const rest = taken.length >= slot.min ? follow(later, args.slice(taken.length)) : null;
  if (taken.length < args.length || taken.length === slot.max || among.length === 0) return rest;
  return { complete: rest?.complete ?? false, next: [{ ...slot, among }, ...(rest?.next ?? [])] };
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
