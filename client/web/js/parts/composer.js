// Builds a move or a command step by step: the verb, then one argument at a time.

import { typedAt } from '../store.js';
import { byName, nextStep, personIn } from '../table/choices.js';
import { cards } from '../table/people.js';
import { paragraphs } from '../text/tidy.js';
import { label, quoted } from '../text/words.js';
import { bound, button, field, form, isolated, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { avatar, nameOf } from './avatar.js';
import { TypedSlots } from './typed-slot.js';
import { verbMenu } from './verb-menu.js';

/** @import { Actor } from '../table/delivery.js' */
/** @import { Arg, Move, TableView, TypedSlot, Unavailable, Verb } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/** @typedef {(move: Move, prompt: number | null, verb: Verb) => Promise<unknown>} Send */

export class Composer {
  /** @type {Arg[]} */
  args = [];
  name = '';
  /** @type {Map<string, Verb[]>} */
  #verbs = new Map();
  /** @type {number | null} */
  #prompt = null;
  #sending = false;
  #sought = '';
  /** How many moves it has sent. Each folds the menu up again. */
  #sent = 0;
  /** @type {string | null} What to scroll back to, if a long menu has left it above the screen. */
  #wanted = null;
  #actor;
  #slots;
  #send;

  /** @param {Actor} actor @param {Send} send */
  constructor(actor, send) {
    this.#actor = actor;
    this.#slots = new TypedSlots(actor);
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
    return this.#verbs.get(this.name) ?? [];
  }

  get step() {
    return nextStep(this.#forms, this.args);
  }

  reset() {
    this.begin('', []);
  }

  /**
   * Starts a draft without sending it.
   * @param {string} name
   * @param {Arg[]} args
   */
  begin(name, args) {
    this.name = name;
    this.args = args;
  }

  /** @param {Arg} arg */
  add(arg) {
    return this.advance(this.name, [...this.args, arg]);
  }

  /**
   * Sends the move if there is nothing left to add or to confirm.
   * @param {string} name
   * @param {Arg[]} args
   * @param {boolean} [confirmed]
   */
  async advance(name, args, confirmed = false) {
    if (this.#sending) return;
    const forms = this.#verbs.get(name) ?? [];
    const step = nextStep(forms, args);
    if (!step) throw new Error('That does not fit this move.');
    const verb = completed(forms, args);
    const more = step.choices.length + step.typed.length > 0;
    if (!verb || more || verb.needs_post || (verb.confirm && !confirmed)) this.begin(name, args);
    else await this.#finish(verb, args);
  }

  /** @param {Verb} verb @param {Arg[]} args */
  async #finish(verb, args) {
    if (this.#sending) return;
    this.#sending = true;
    try {
      await this.#send({ scope: verb.scope, verb: verb.name, args }, this.#prompt, verb);
      // The same dice are often wanted again.
      const spent = verb.holds === 'dice' && this.#forms.length === 1 ? [] : verb.slots;
      for (const slot of spent) this.#box(verb.name, slot).set('');
      this.#sought = '';
      this.#sent++;
      if (verb.scope === 'referee') this.#wanted = '.dice-panel';
      this.reset();
    } finally {
      this.#sending = false;
    }
  }

  /** @param {string} verb @param {{label: string, kind: string}} slot */
  #box(verb, slot) {
    return typedAt(this.#actor.storageName, `${verb}.${slot.kind}.${slot.label}`);
  }

  /**
   * @param {TableView} table
   * @param {{unavailable?: Unavailable[], fold?: boolean, subject?: Child}} [extras] `subject` is
   *   what the draft is about, where its arguments do not show that.
   */
  draw(table, { unavailable = [], fold = false, subject } = {}) {
    const { step } = this;
    const search = bound(this.#sought, (text) => (this.#sought = text));
    /** @type {import('./verb-menu.js').Choose} */
    const choose = (name, whole) => {
      if (whole && !whole.confirm && !whole.needs_post) return this.#finish(whole, []);
      this.#wanted = '.draft';
      return this.advance(name, []);
    };
    const drawn = (/** @type {Element} */ composer) => {
      const wanted =
        this.#wanted &&
        (composer.querySelector(this.#wanted) ?? document.querySelector(this.#wanted));
      if (wanted && composer.getBoundingClientRect().top < 0) wanted.scrollIntoView();
      this.#wanted = null;
    };
    return h(
      'div.composer',
      { 'aria-busy': this.#sending, 'data-holds-focus': true, tabindex: -1, drawn },
      step
        ? this.#draft(table, step, subject)
        : verbMenu(
            this.#verbs,
            { prompt: this.#prompt, unavailable, fold, search, sent: this.#sent },
            choose,
          ),
    );
  }

  /** @param {TableView} table @param {NonNullable<Composer['step']>} step @param {Child} subject */
  #draft(table, { label: asked, choices, typed }, subject) {
    const fitting = this.#forms.filter((one) => nextStep([one], this.args));
    const helps = new Set(fitting.map(({ help }) => quoted(help)));
    const back = () =>
      this.args.length > 0 ? this.begin(this.name, this.args.slice(0, -1)) : this.reset();
    const options = choices.map((arg) => this.#choice(table, arg, noteOn(fitting, arg)));
    const verb = completed(this.#forms, this.args);
    const text = verb?.confirm ? `Yes, ${label(verb.name).toLowerCase()}` : 'Done';
    const finish = verb && submit(text, { class: ['finish', verb.confirm && 'danger'] });
    return h(
      'div.draft',
      { key: JSON.stringify([this.name, this.args]) },
      h(
        'div.draft-head',
        null,
        button('Back', back, { icon: 'back', class: 'small' }),
        h('strong', null, label(this.name)),
        this.args.map((arg) => h('span.tag', null, shown(table, arg))),
      ),
      h('p.quiet', null, [...helps].slice(0, 2).join(' Or: ')),
      this.args.map((arg) => noteOn(fitting, arg)).map((note) => note && h('p.quiet', null, note)),
      subject,
      verb?.confirm && h('p.question', null, isolated(quoted(verb.confirm))),
      options.length > 0 &&
        h('fieldset', null, h('legend', null, `Choose: ${asked}`), h('div.choices', null, options)),
      typed.map((slot, i) => this.#typed(slot, i === 0 && finish, i + options.length === 0)),
      typed.length === 0 && verb && this.#last(verb, finish),
    );
  }

  /** @param {TableView} table @param {Arg} arg @param {string | undefined} note */
  #choice(table, arg, note) {
    const member = personIn(table, arg);
    const card = cards(table).find(({ seat }) => seat === arg.seat);
    const gauge = card?.gauges[0];
    // A referee judges by what the board shows, which a phone has out of sight.
    const tags = this.#forms[0].scope === 'referee' ? card?.tags.slice(0, 2) : [];
    const content = [
      member && avatar(member),
      shown(table, arg),
      gauge && h('small', null, `${gauge.value} ${gauge.label}`),
      tags?.map(({ text }) => h('small', null, isolated(text))),
      note && h('small.choice-note', null, isolated(note)),
    ];
    return button(content, () => this.add(arg), { key: JSON.stringify(arg), class: 'choice' });
  }

  /**
   * @param {TypedSlot} slot
   * @param {Child} finish Its button, if the slot may be left empty.
   * @param {boolean} alone There is nothing else to do, so it takes the focus.
   */
  #typed(slot, finish, alone) {
    const box = this.#box(this.name, slot);
    const [name, before] = [this.name, this.args];
    const takes = (/** @type {Verb} */ one) =>
      nextStep([one], before)?.typed.some(({ kind }) => kind === slot.kind);
    const asked = { slot, box, before, verb: this.#forms.find(takes) ?? this.#forms[0] };
    const send = async () => {
      const verb = completed(this.#forms, before);
      if (verb && !box.get().trim()) return this.#finish(verb, before);
      const args = await this.#slots.read(asked);
      // The draft may have been left while the server was reading.
      if (this.args !== before) return;
      // A draft has no place for addressees, and no slot follows text.
      if (asked.verb.addressees && slot.kind === 'text') await this.#finish(asked.verb, args);
      else await this.advance(name, args, Boolean(verb?.confirm));
    };
    return form(
      `form.inline.typed-${slot.kind}`,
      send,
      this.#slots.field(asked, { optional: Boolean(finish), focus: alone }),
      finish || submit('OK'),
    );
  }

  /** @param {Verb} verb @param {Child} finish */
  #last(verb, finish) {
    if (!verb.needs_post) return form('form', () => this.#finish(verb, this.args), finish);
    const post = this.#actor.post;
    const mounted = (/** @type {HTMLElement} */ area) => area.focus();
    const send = async () => {
      if (!paragraphs(post.get())) throw new Error('Write something first.');
      await this.#finish(verb, this.args);
    };
    return form(
      'form.stack',
      send,
      field('Your words', h('textarea', { rows: 4, mounted, ...bound(post.get(), post.set) })),
      finish,
    );
  }
}

/** The form that these arguments fill. @param {Verb[]} forms @param {Arg[]} args */
function completed(forms, args) {
  return forms.find((one) => nextStep([one], args)?.complete);
}

/** What choosing an argument does. @param {Verb[]} forms @param {Arg} chosen */
function noteOn(forms, chosen) {
  const notes = forms.flatMap((one) => one.notes ?? []);
  return notes.find(({ arg }) => JSON.stringify(arg) === JSON.stringify(chosen))?.text;
}

/** @param {TableView} table @param {Arg} arg */
function shown(table, arg) {
  if (arg.word !== undefined) return label(arg.word);
  return arg.text ?? arg.number ?? nameOf(personIn(table, arg));
}
