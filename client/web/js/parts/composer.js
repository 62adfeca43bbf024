// Builds a move or a command step by step: the verb, then one argument at a time.

import { byName, nextStep } from '../table/choices.js';
import { cards, holder, memberOf } from '../table/people.js';
import { button, field, form, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { label, oneLine, seconds } from '../ui/words.js';
import { avatar, nameOf } from './avatar.js';

/** @import { Arg, Move, TableView, TypedSlot, Verb } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/** Table commands that cannot be taken back, and so are confirmed. */
const GRAVE = new Set(['abort', 'erase', 'force', 'hand-over', 'kick', 'leave', 'substitute']);

/** @param {Verb} verb */
const isGrave = ({ scope, name }) => scope === 'table' && GRAVE.has(name);

export class Composer {
  /** @type {Arg[]} */
  args = [];
  #name = '';
  /** @type {Map<string, Verb[]>} */
  #verbs = new Map();
  /** @type {number | null} */
  #prompt = null;
  #sending = false;
  #send;

  /** @param {(move: Move, prompt: number | null, secret: boolean) => Promise<unknown>} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * Takes what is on offer now. A draft goes if it no longer fits, or was for another prompt.
   * @param {Verb[]} verbs
   * @param {number | null} prompt
   */
  offer(verbs, prompt) {
    this.#verbs = byName(verbs);
    const [verb] = this.#forms;
    const answersPrompt = verb?.scope === 'seat' || verb?.name === 'force';
    if (!this.step || (answersPrompt && prompt !== this.#prompt)) this.reset();
    this.#prompt = prompt;
  }

  get #forms() {
    return this.#verbs.get(this.#name) ?? [];
  }

  get step() {
    return nextStep(this.#forms, this.args);
  }

  reset() {
    this.#name = '';
    this.args = [];
  }

  /**
   * Starts a draft without sending it.
   * @param {string} name
   * @param {Arg[]} args
   */
  begin(name, args) {
    this.#name = name;
    this.args = args;
  }

  /** @param {Arg} arg */
  add(arg) {
    return this.#advance(this.#name, [...this.args, arg]);
  }

  /** @param {string} name @param {Arg[]} args */
  async #advance(name, args) {
    if (this.#sending) return;
    const forms = this.#verbs.get(name) ?? [];
    const step = nextStep(forms, args);
    if (!step) throw new Error('That does not fit this move.');
    const more = step.choices.length + step.typed.length > 0;
    if (more || isGrave(forms[0])) this.begin(name, args);
    else await this.#finish(forms[0], args);
  }

  /** @param {Verb} verb @param {Arg[]} args */
  async #finish({ scope, name, secret }, args) {
    if (this.#sending) return;
    this.#sending = true;
    try {
      await this.#send({ scope, verb: name, args }, this.#prompt, secret);
      this.reset();
    } finally {
      this.#sending = false;
    }
  }

  /** @param {TableView} table */
  draw(table) {
    const { step } = this;
    const content = step ? this.#draft(table, step) : this.#menu();
    return h(
      'div.composer',
      { 'aria-busy': this.#sending, 'data-holds-focus': true, tabindex: -1 },
      content,
    );
  }

  #menu() {
    const buttons = [...this.#verbs].map(([name, [verb]]) =>
      h(
        'button.verb',
        {
          key: name,
          type: 'button',
          'data-verb': name,
          class: isGrave(verb) && 'grave',
          onclick: () => this.#advance(name, []),
        },
        h(
          'span.verb-name',
          null,
          label(name),
          verb.secret && [icon('lock'), h('span.unseen', null, '(secret)')],
        ),
        h('span.verb-help', null, verb.help),
      ),
    );
    return h('div.verbs', null, buttons);
  }

  /** @param {TableView} table @param {NonNullable<Composer['step']>} step */
  #draft(table, { complete, label: asked, choices, typed }) {
    const [verb] = this.#forms;
    const helps = this.#forms.filter((one) => nextStep([one], this.args)).map(({ help }) => help);
    const back = () => (this.args.length > 0 ? this.args.pop() : this.reset());
    const options = choices.map((arg) => this.#choice(table, arg));
    const text = isGrave(verb) ? `Yes, ${label(verb.name).toLowerCase()}` : 'Done';
    const finish = complete && submit(text, { class: ['finish', isGrave(verb) && 'danger'] });
    return h(
      'div.draft',
      { key: JSON.stringify([verb.name, this.args]) },
      h(
        'div.draft-head',
        null,
        button('Back', back, { icon: 'back', class: 'small' }),
        h('strong', null, label(verb.name)),
        this.args.map((arg) => h('span.tag', null, shown(table, arg))),
      ),
      h('p.quiet', null, [...new Set(helps)].slice(0, 2).join(' Or: ')),
      options.length > 0 &&
        h('fieldset', null, h('legend', null, `Choose: ${asked}`), h('div.choices', null, options)),
      typed.map((slot) => this.#typed(slot, finish)),
      typed.length === 0 && finish && form('form', () => this.#finish(verb, this.args), finish),
    );
  }

  /** @param {TableView} table @param {Arg} arg */
  #choice(table, arg) {
    const member = personIn(table, arg);
    const gauge = cards(table).find(({ seat }) => seat === arg.seat)?.gauges[0];
    const content = [
      member && avatar(member),
      shown(table, arg),
      gauge && h('small', null, `${gauge.value} ${gauge.label}`),
    ];
    return button(content, () => this.add(arg), { key: JSON.stringify(arg), class: 'choice' });
  }

  /** @param {TypedSlot} slot @param {Child} finish Its button, if the slot may be left empty. */
  #typed(slot, finish) {
    const limits = {
      number: slot.kind === 'number' && { type: 'number', min: slot.min, max: slot.max },
      duration: { placeholder: '90s, 5m, 12h or 2d' },
      text: { maxlength: slot.max },
    }[slot.kind];
    const mounted = (/** @type {HTMLElement} */ input) => input.focus();
    const input = h('input', {
      name: 'value',
      required: !finish,
      autocomplete: 'off',
      mounted,
      ...limits,
    });
    const send = async (/** @type {string} */ typed) => {
      if (!finish) return this.add(read(slot, typed));
      const args = oneLine(typed) ? [...this.args, read(slot, typed)] : this.args;
      const complete = nextStep(this.#forms, args)?.complete;
      return complete ? this.#finish(this.#forms[0], args) : this.#advance(this.#name, args);
    };
    return form(
      'form.inline',
      (value) => send(value('value')),
      field(`${label(slot.label)}${finish ? ' (optional)' : ''}`, input),
      finish || submit('OK'),
    );
  }
}

/** @param {TypedSlot} slot @param {string} typed @returns {Arg} */
function read(slot, typed) {
  if (slot.kind === 'text') return { text: oneLine(typed) };
  const number = slot.kind === 'number' ? Number(typed) : seconds(typed);
  if (number === null) throw new Error('That is not a length of time. Try 90s, 5m, 12h or 2d.');
  if (number < slot.min || number > slot.max) {
    throw new Error(
      `It must be from ${slot.min} to ${slot.max}${slot.kind === 'duration' ? ' seconds' : ''}.`,
    );
  }
  return { number };
}

/** @param {TableView} table @param {Arg} arg */
function personIn(table, { seat, member }) {
  return seat === undefined ? memberOf(table, member) : holder(table, seat);
}

/** @param {TableView} table @param {Arg} arg */
function shown(table, arg) {
  if (arg.word !== undefined) return label(arg.word);
  return arg.text ?? arg.number ?? nameOf(personIn(table, arg));
}
