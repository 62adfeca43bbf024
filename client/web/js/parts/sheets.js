// A table's dialogs: the menu, the host's tools, and what they lead to.

import { receiptFor } from '../store.js';
import { play } from '../table/actions.js';
import { mayUse } from '../table/people.js';
import { button, closeSheet, sheet } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { download } from '../ui/share.js';
import { Composer } from './composer.js';
import { switchTheme } from './frame.js';
import { invitation, privateLink } from './invite.js';
import { roster, rulesCard } from './lobby.js';
import { notices } from './notices.js';
import { report } from './report.js';
import { Summary } from './summary.js';

/** @import { Session } from '../table/session.js' */
/** @import { ChatMessage, View } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const TITLES = {
  menu: 'This table',
  tools: 'Host tools',
  place: 'My place',
  invite: 'Invite players',
  private: 'My private link',
  notices: 'Notices',
  summary: 'Summary',
  checks: 'What this page has checked',
};

/** @typedef {keyof typeof TITLES} SheetName */

/** @param {string} code */
export function transcriptLink(code) {
  const props = { href: `/api/tables/${code}/transcript`, download: `rollbook-${code}.jsonl` };
  return h('a.button', props, icon('download'), 'Transcript');
}

export class Sheets {
  /** @type {SheetName | null} */
  #open = null;
  #session;
  #summary;
  #commands = new Composer(async (move, prompt) => {
    await play(this.#session, move, prompt);
    if (this.#open === 'tools' || this.#open === 'place') closeSheet();
  });

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#summary = new Summary(session.code);
  }

  /** @param {SheetName} name */
  async open(name) {
    this.#open = name;
    this.#commands.reset();
    if (name === 'summary') await this.#summary.load();
  }

  /** @param {SheetName} name @param {string} picture @param {Child} [text] @param {string} [style] */
  opener(name, picture, text = TITLES[name], style) {
    return button(text, () => this.open(name), {
      icon: picture,
      class: style,
      'aria-haspopup': 'dialog',
    });
  }

  /**
   * The host's button on a public message.
   * @param {View} view
   * @param {ChatMessage} message
   */
  eraser(view, { number, text }) {
    if (number === null || text === null || !mayUse(view, 'erase')) return null;
    const erase = () => {
      this.open('tools');
      this.#commands.begin('erase', [{ number }]);
    };
    return button('Erase', erase, { class: 'link', 'aria-label': `Erase message ${number}` });
  }

  /** @param {View} view */
  draw(view) {
    const name = this.#open;
    const close = () => this.#open === name && (this.#open = null);
    return name && sheet(TITLES[name], close, this.#content(name, view));
  }

  /** @param {SheetName} name @param {View} view @returns {Child} */
  #content(name, view) {
    const session = this.#session;
    if (name === 'menu') return this.#menu(view);
    if (name === 'invite') return invitation(session);
    if (name === 'private') return privateLink(session);
    if (name === 'notices') return notices(session, view.you?.host ?? false);
    if (name === 'summary') return this.#summary.draw(view.table.board?.round ?? 0);
    if (name === 'checks') return this.#checks();
    // The latest commands, so that a pause need not wait for the dice.
    const latest = session.view ?? view;
    this.#commands.offer(latest.you?.commands ?? [], view.you?.prompt ?? null);
    return this.#commands.draw({ ...latest.table, board: null });
  }

  /** @param {View} view */
  #menu(view) {
    const { about, code } = this.#session;
    const { table, you } = view;
    const acts = you && table.phase !== 'finished';
    return [
      h(
        'div.menu',
        null,
        this.opener('summary', 'copy'),
        transcriptLink(code),
        you && this.opener('private', 'key'),
        acts && this.opener('notices', 'bell'),
        acts && !you.host && this.opener('place', 'flag', 'Leave or step aside'),
        button('Light or dark', switchTheme, { icon: 'theme' }),
      ),
      about && [h('h3', null, 'Rules card'), rulesCard(about)],
      h('h3', null, 'People'),
      roster(view),
    ];
  }

  #checks() {
    const { book, code } = this.#session;
    const receipt = receiptFor(code).get();
    const save = () =>
      download(`rollbook-${code}-receipt.json`, `${JSON.stringify({ receipt })}\n`);
    return [
      report(book.checker),
      h(
        'div.row',
        null,
        transcriptLink(code),
        receipt && button('My receipt', save, { icon: 'download' }),
      ),
    ];
  }
}
