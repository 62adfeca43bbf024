// A table's dialogs: the menu, the host's tools, and what they lead to.

import { receiptFor } from '../store.js';
import { play } from '../table/actions.js';
import { mayUse } from '../table/people.js';
import { writeSetup } from '../table/setup-file.js';
import { paragraphs } from '../text/tidy.js';
import { button, closeSheet, sheet } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { download } from '../ui/share.js';
import { Composer } from './composer.js';
import { switchTheme } from './frame.js';
import { invitation } from './invite.js';
import { roster, rulesCard } from './lobby.js';
import { notices } from './notices.js';
import { PrivateLink } from './private-link.js';
import { proxiesOf } from './proxies.js';
import { report } from './report.js';
import { rollProof } from './roll-proof.js';
import { takingOver } from './room/at-table.js';
import { Summary } from './summary.js';
import { costOfDropping } from './witnesses.js';

/** @import { CheckedRoll } from '../proof/dice.js' */
/** @import { Session } from '../table/session.js' */
/** @import { Arg, ChatMessage, View } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Proxies } from './proxies.js' */

const TITLES = {
  menu: 'This table',
  tools: 'Host tools',
  place: 'My place',
  invite: 'Invite players',
  private: 'My private link',
  proxies: 'Links for proxy players',
  takeOver: 'Take over as host',
  rules: 'Rules card',
  notices: 'Notices',
  summary: 'Summary',
  roll: 'Where this roll came from',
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
  /** Which roll is explained. The story may be read again meanwhile. */
  #roll = { seq: 0, event: 0 };
  #session;
  #summary;
  #proxies;
  #commands;
  #privateLink;

  /** @param {Session} session @param {Proxies} proxies */
  constructor(session, proxies) {
    this.#proxies = proxies;
    this.#session = session;
    this.#summary = new Summary(session);
    this.#privateLink = new PrivateLink(session);
    this.#commands = new Composer(session, async (move, prompt, { needs_post }) => {
      await play(session, move, prompt, needs_post ? paragraphs(session.post.get()) : '');
      if (this.#open === 'tools' || this.#open === 'place') closeSheet();
    });
  }

  /** @param {SheetName} name */
  async open(name) {
    this.#open = name;
    this.#commands.reset();
    this.#privateLink = new PrivateLink(this.#session);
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
   * Opens the host's tools at a command that has more to choose, or to confirm.
   * @param {string} verb
   * @param {Arg[]} args
   */
  begin(verb, ...args) {
    this.open('tools');
    this.#commands.begin(verb, args);
  }

  /** @param {CheckedRoll} roll */
  explain(roll) {
    this.#roll = roll;
    this.open('roll');
  }

  /**
   * The host's button on a public message.
   * @param {View} view
   * @param {ChatMessage} message
   */
  eraser(view, { number, text }) {
    if (number === null || text === null || !mayUse(view, 'erase')) return null;
    const erase = () => this.begin('erase', { number });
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
    if (name === 'private') return this.#privateLink.draw();
    if (name === 'proxies') return this.#proxies.links(view);
    if (name === 'rules') return session.about && rulesCard(session.about);
    if (name === 'notices') return notices(session, view.you?.host ?? false);
    if (name === 'summary') return this.#summary.draw(view.table.board?.round ?? 0);
    if (name === 'takeOver') return takingOver(session);
    if (name === 'roll') return this.#rollProof();
    if (name === 'checks') return this.#checks();
    // The latest commands, so that a pause need not wait for the dice.
    const latest = session.view ?? view;
    this.#commands.offer(latest.you?.commands ?? [], view.you?.prompt ?? null);
    const extras = {
      unavailable: latest.you?.unavailable,
      subject:
        this.#toErase() ?? (this.#commands.name === 'drop-witness' && costOfDropping(latest.table)),
    };
    const links =
      !this.#commands.name && latest.table.phase !== 'finished' && proxiesOf(latest).length > 0;
    return [
      links && this.opener('proxies', 'key'),
      this.#commands.draw({ ...latest.table, board: null }, extras),
    ];
  }

  /** The message that the draft would erase, if it is an erasure. */
  #toErase() {
    const { name, args } = this.#commands;
    if (name !== 'erase' || args.length === 0) return null;
    const message = [...this.#session.chat.values()].find(
      ({ number }) => number === args[0].number,
    );
    if (!message) return h('p.quiet', null, 'There is no message of that number.');
    return h(
      'blockquote.post',
      null,
      h('div.byline', null, h('bdi', null, message.name)),
      h('p', { dir: 'auto' }, message.text ?? 'It has been erased already.'),
    );
  }

  /** @param {View} view */
  #menu(view) {
    const { about, code, room } = this.#session;
    const { table, you } = view;
    const acts = you && table.phase !== 'finished';
    return [
      h(
        'div.menu',
        null,
        this.opener('summary', 'copy'),
        transcriptLink(code),
        about &&
          button(
            'Save the set-up',
            () =>
              download(
                `rollbook-${about.game}-setup.json`,
                writeSetup({
                  ...about,
                  witnessed: table.witnessed,
                  options: { ...about.options, ...table.board?.changed_options },
                }),
              ),
            { icon: 'download' },
          ),
        you && this.opener('private', 'key'),
        acts && this.opener('notices', 'bell'),
        acts && !you.host && this.opener('place', 'flag', 'Leave or step aside'),
        room?.isOwner &&
          !you?.host &&
          table.phase !== 'finished' &&
          this.opener('takeOver', 'crown'),
        button('Light or dark', switchTheme, { icon: 'theme' }),
      ),
      about && [h('h3', null, 'Rules card'), rulesCard(about)],
      h('h3', null, 'People'),
      roster(view),
    ];
  }

  #rollProof() {
    const { story, reveal, code } = this.#session;
    const rolls = story.lines.slice(0, reveal.lines).flatMap(({ roll }) => roll ?? []);
    const at = rolls.findIndex(
      ({ seq, event }) => seq === this.#roll.seq && event === this.#roll.event,
    );
    const step = (/** @type {string} */ text, /** @type {CheckedRoll | undefined} */ roll) =>
      roll && button(text, () => (this.#roll = roll), { class: 'small', 'data-repeats': true });
    return (
      at >= 0 && [
        rollProof(story.checker, rolls[at], code),
        h('div.row', null, step('Earlier roll', rolls[at - 1]), step('Later roll', rolls[at + 1])),
      ]
    );
  }

  #checks() {
    const { story, code } = this.#session;
    const receipt = receiptFor(code).get();
    const save = () =>
      download(`rollbook-${code}-receipt.json`, `${JSON.stringify({ receipt })}\n`);
    return [
      report(story.checker),
      h(
        'div.row',
        null,
        transcriptLink(code),
        receipt && button('My receipt', save, { icon: 'download' }),
      ),
    ];
  }
}
