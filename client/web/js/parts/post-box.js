// A member's own writing: it goes with a move, or into the story by itself.

import { play } from '../table/actions.js';
import { takesPost } from '../table/choices.js';
import { memberOf } from '../table/people.js';
import { paragraphs } from '../text/tidy.js';
import { label } from '../text/words.js';
import { bound, button, field } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/** @import { Actor } from '../table/delivery.js' */
/** @import { Verb, View } from '../types.js' */

export class PostBox {
  #session;
  #typed;
  #open;
  #justOpened = false;

  /** @param {Actor} session */
  constructor(session) {
    this.#session = session;
    this.#typed = session.post;
    this.#open = this.#typed.get() !== '';
  }

  /** The post to send with a move of this verb, if any. @param {Verb} verb */
  textFor(verb) {
    const { view, outbox } = this.#session;
    const text = paragraphs(this.#typed.get());
    // A seat's next move replaces its unsent one, and so inherits the post.
    const taken =
      verb.scope !== 'seat' && outbox.unsent.some(({ act }) => act?.post?.text === text);
    return view && this.#open && mayPost(view) && takesPost(verb) && !taken ? text : '';
  }

  /** @param {View} view */
  toggle(view) {
    const flip = () => (this.#justOpened = this.#open = !this.#open);
    const text = view.you?.referee && lone(view).length > 0 ? 'Narrate' : 'Write a post';
    return mayPost(view) && button(text, flip, { class: 'link', 'aria-expanded': this.#open });
  }

  /** It stays while the moves come and go, so that typing is never interrupted. @param {View} view */
  draw(view) {
    if (!this.#open || !mayPost(view)) return null;
    const mounted = (/** @type {HTMLElement} */ area) => this.#justOpened && area.focus();
    const area = h('textarea', { rows: 3, mounted, ...bound(this.#typed.get(), this.#typed.set) });
    const carriers = (view.you?.question?.verbs ?? [])
      .filter(takesPost)
      .map(({ name }) => label(name));
    const moves = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(new Set(carriers));
    const next = view.you?.referee ? 'ruling' : moves || 'public move';
    const buttons = lone(view).map((verb) =>
      button(`${label(verb.name)} now`, () => this.#sendAlone(verb), { title: verb.help }),
    );
    return h(
      'div.post-box',
      null,
      field(
        'Your post',
        area,
        `${buttons.length > 0 ? 'Send it now, or it' : 'It'} goes with your next ${next}.`,
      ),
      buttons.length > 0 && h('div.row', null, buttons),
    );
  }

  /** @param {Verb} verb */
  async #sendAlone({ scope, name }) {
    const text = paragraphs(this.#typed.get());
    if (!text) throw new Error('Write something first.');
    await play(
      this.#session,
      { scope, verb: name, args: [] },
      this.#session.view?.you?.prompt ?? null,
      text,
    );
  }
}

/** The verbs that are nothing but a post. @param {View} view */
function lone({ you }) {
  return you?.commands.filter(({ needs_post, slots }) => needs_post && slots.length === 0) ?? [];
}

/** @param {View} view */
function mayPost(view) {
  const { table, you } = view;
  if (!you || memberOf(table, you.member)?.muted) return false;
  return you.referee || you.seat !== null || lone(view).length > 0;
}
