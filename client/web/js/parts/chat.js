// Table, team and private chat.

import { typedAt } from '../store.js';
import { inviteLink, say } from '../table/actions.js';
import { memberOf } from '../table/people.js';
import { acceptRematch } from '../table/rematch.js';
import { oneLine } from '../text/tidy.js';
import { bound, form, select, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { attempt } from '../ui/screen.js';
import { hueOf } from './avatar.js';
import { unsent } from './unsent.js';

/** @import { Session } from '../table/session.js' */
/** @import { ChatMessage, View } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const SHOWN = 300;

/**
 * What was said, without the posts.
 * @param {Session} session
 */
export function conversation({ chat }) {
  const said = [...chat.values()].filter(
    ({ channel }) => typeof channel === 'string' || !channel.post,
  );
  return said.sort((a, b) => a.cursor - b.cursor);
}

/**
 * The code of the table that a message invites to. No other address is ever made a link.
 * @param {Session} session
 * @param {ChatMessage} message
 */
export function rematchIn(session, { text }) {
  const code = /\/t\/([0-9A-Z]{10})$/.exec(text ?? '')?.[1];
  return code && text === `Rematch: ${inviteLink(session, code)}` ? code : null;
}

export class Chat {
  /** `team` or a member's number, or else the table. It is kept as the words are, being part of them. */
  #channel;
  #typed;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#channel = typedAt(session.code, 'chat-to');
    this.#typed = typedAt(session.code, 'chat');
  }

  get #to() {
    return this.#channel.get() || 'table';
  }

  /** @param {View} view @param {(message: ChatMessage) => Child} eraser */
  draw(view, eraser) {
    const said = conversation(this.#session).slice(-SHOWN);
    const items = said.map((message) => this.#message(view, message, eraser(message)));
    const log =
      said.length > 0
        ? h('ol.messages', null, items)
        : h('p.quiet', null, 'Nobody has said anything yet.');
    return h(
      'section.panel.chat',
      { 'aria-label': 'Chat' },
      h('h2', null, 'Chat'),
      h('div.log', { tabindex: 0 }, log),
      unsent(this.#session, 'say'),
      this.#form(view),
    );
  }

  /** @param {View} view @param {ChatMessage} message @param {Child} eraser */
  #message({ table, you }, message, eraser) {
    const { cursor, from, name, channel, text } = message;
    const to = typeof channel === 'object' ? channel.private : undefined;
    const whom = to === you?.member ? 'you' : (memberOf(table, to)?.name ?? 'somebody');
    const aside = channel === 'team' ? 'team' : to !== undefined && `private, to ${whom}`;
    const rematch = rematchIn(this.#session, message);
    const onclick = () => rematch && acceptRematch(this.#session, rematch);
    return h(
      'li.message',
      { key: cursor, class: aside && 'aside', vars: { hue: hueOf(memberOf(table, from)) } },
      h(
        'div.byline',
        null,
        h('bdi', null, name),
        aside && h('span.mark.secret', null, icon('lock'), aside),
        eraser,
      ),
      text === null
        ? h('p.quiet', null, 'Erased by the host.')
        : h(
            'p',
            { dir: 'auto' },
            rematch ? h('a', { href: `/t/${rematch}`, onclick }, text) : text,
          ),
    );
  }

  /** @param {View} view */
  #form({ table, you }) {
    if (!you) return h('p.quiet', null, 'Only those at the table can chat.');
    if (memberOf(table, you.member)?.muted) return h('p.quiet', null, 'The host has muted you.');
    /** @type {[string, string][]} */
    const channels = [['table', 'Everybody']];
    if (you.has_team) channels.push(['team', 'My team']);
    for (const { id, name, bot } of table.members) {
      if (!bot && id !== you.member) channels.push([String(id), `Only ${name}`]);
    }
    // A channel that has gone stays chosen, so that private words never fall through to the table.
    if (!channels.some(([value]) => value === this.#to)) channels.push([this.#to, 'Nobody (gone)']);
    return form(
      'form.say',
      () => attempt(this.#send()),
      select(channels, this.#to, this.#channel.set, { 'aria-label': 'Send to' }),
      h('input', {
        name: 'text',
        'aria-label': 'Message',
        placeholder: 'Message',
        autocomplete: 'off',
        ...bound(this.#typed.get(), this.#typed.set),
      }),
      submit(icon('send'), { 'aria-label': 'Send' }),
    );
  }

  async #send() {
    const typed = this.#typed.get();
    const [to, text] = [this.#to, oneLine(typed)];
    if (!text) return;
    this.#typed.set('');
    try {
      await say(
        this.#session,
        to === 'table' || to === 'team' ? to : { private: Number(to) },
        text,
      );
    } catch (error) {
      this.#typed.set(this.#typed.get() || typed);
      throw error;
    }
  }
}
