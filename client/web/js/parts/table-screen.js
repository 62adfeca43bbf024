// Lays out one table, from its lobby to its replay.

import { shelfFor } from '../shelf.js';
import { runErrand } from '../table/actions.js';
import { memberOf } from '../table/people.js';
import { Session } from '../table/session.js';
import { count } from '../text/words.js';
import { button, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { attempt, redraw } from '../ui/screen.js';
import { vaultFor } from '../vault.js';
import { Announcer } from './announcer.js';
import { board } from './board.js';
import { Chat, conversation } from './chat.js';
import { checkingNote, glanceAt } from './checking.js';
import { followNetwork } from './connect.js';
import { dicePanel } from './dice-panel.js';
import { deadEnd, frame, loading } from './frame.js';
import { goalOf, lobby } from './lobby.js';
import { Luck } from './luck.js';
import { Missed } from './missed.js';
import { offerPrivateLink } from './private-link.js';
import { Proxies, takeOver } from './proxies.js';
import { Replay } from './replay.js';
import { mismatch } from './report.js';
import { result } from './result.js';
import { backToRoom } from './room/at-table.js';
import { Sheets } from './sheets.js';
import { narration, StoryPanel } from './story-panel.js';
import { clock, Turn } from './turn.js';
import { undelivered, unsent } from './unsent.js';
import { updateNote } from './update.js';
import { warnings } from './warnings.js';
import { holdNote, witnessBar } from './witnesses.js';

/** @import { Seat } from '../store.js' */
/** @import { StoryLine } from '../table/story.js' */
/** @import { ChatMessage, Refusal, TableView, View } from '../types.js' */

const TICK_MS = 500;

/**
 * Words that a narrow screen leaves to an icon.
 * @param {string} words
 */
const wideOnly = (words) => h('span.wide-only', null, words);

export class TableScreen {
  /** What a narrow screen shows. A wide one shows all three. */
  #pane = 'Board';
  /** @type {number | null} How many chat messages have been seen. */
  #read = null;
  /** @type {Replay | null} */
  #replay = null;
  #storyPanel = new StoryPanel(
    (roll) => this.#sheets.explain(roll),
    () => this.#session.readWhole(),
  );
  #luck = new Luck();
  #announcer = new Announcer();
  #session;
  #turn;
  #chat;
  #sheets;

  #wasCalled = false;
  #proxies;
  #missed;
  #complaint;
  /** @type {import('./witnesses.js').Begin} */
  #begin = (verb, ...args) => this.#sheets.begin(verb, ...args);

  /** @param {string} code @param {Seat | null} seat @param {string} complaint About the link that led here. */
  constructor(code, seat, complaint) {
    const session = (this.#session = new Session(
      { origin: location.origin, code, seat, vault: vaultFor(code), shelf: shelfFor(code) },
      redraw,
    ));
    followNetwork(session.connection);
    addEventListener('storage', () => (session.rereadSeat(), redraw()));
    const look = () => ((session.watched = !document.hidden), redraw());
    document.addEventListener('visibilitychange', look);
    look();
    this.#complaint = complaint;
    this.#missed = new Missed(session);
    this.#turn = new Turn(session);
    this.#chat = new Chat(session);
    this.#proxies = new Proxies(session);
    this.#sheets = new Sheets(session, this.#proxies);
    attempt(runErrand(session));
    setInterval(() => {
      const table = session.reveal.view?.table;
      if (table && table.phase !== 'finished' && (table.timer.deadline ?? table.closes_at))
        redraw();
    }, TICK_MS);
  }

  draw() {
    const session = this.#session;
    const { connection, about, refusal, reveal } = session;
    const { view } = reveal;
    const { long, reading } = session;
    // A fault in a story from a checkpoint may be the checkpoint's.
    const alarm = reading !== long?.resumed && mismatch(reading.checker);
    if (!view && long?.glance && !refusal) {
      const page = { connection, title: about?.title };
      return frame(page, alarm, checkingNote(session), unsent(session), glanceAt(long.glance));
    }
    if (!view || !about)
      return frame({ connection }, unsent(session), refusal ? refused(refusal) : loading());
    if (view.table.phase === 'finished') this.#replay ??= new Replay(session);
    const messages = conversation(session);
    const urgent = clock(view.table, connection)?.urgent ?? false;
    this.#announcer.tell(session, view, messages, { call: this.#turn.call(view), urgent });
    return frame(
      { connection, kind: 'wide', title: about.title, tools: this.#tools(view) },
      backToRoom(session),
      warnings(session, view),
      !session.story.checker.problem && alarm,
      checkingNote(session),
      witnessBar(session, view, this.#begin),
      this.#complaint &&
        note(
          'warn',
          h('p', null, this.#complaint),
          button('OK', () => (this.#complaint = ''), { class: 'small' }),
        ),
      takeOver(session, view),
      undelivered(session),
      view.table.phase !== 'playing' && unsent(session, 'act'),
      this.#layout(view, messages),
      this.#sheets.draw(view),
    );
  }

  /** @param {View} view */
  #tools({ table, you }) {
    return [
      this.#badge(),
      table.phase !== 'finished' &&
        this.#sheets.opener('invite', 'people', wideOnly('Invite'), 'bare'),
      you?.host && this.#sheets.opener('tools', 'tools', wideOnly('Host tools'), 'bare'),
      this.#sheets.opener('menu', 'more', wideOnly('Menu'), 'bare'),
    ];
  }

  #badge() {
    const { story, reveal } = this.#session;
    const { problem, unsupported } = story.checker;
    if (problem || unsupported)
      return this.#sheets.opener(
        'checks',
        'warning',
        wideOnly(problem ? 'Mismatch' : 'Not checked'),
        'badge danger',
      );
    const isChecked = (/** @type {StoryLine} */ { roll }) => roll?.status === 'checked';
    const checked =
      story.checker.forgotten.rolls + story.lines.slice(0, reveal.lines).filter(isChecked).length;
    return this.#sheets.opener(
      'checks',
      'sealed',
      wideOnly(checked > 0 ? `${count(checked, 'roll')} checked` : 'Seed sealed'),
      'badge',
    );
  }

  /** @param {View} view @param {ChatMessage[]} messages */
  #layout(view, messages) {
    const { story, reveal, chat } = this.#session;
    const { table, lines } = this.#replay?.past ?? { table: view.table, lines: reveal.lines };
    const eraser = (/** @type {ChatMessage} */ message) => this.#sheets.eraser(view, message);
    const proxy = this.#proxies.update(view);
    const mover = {
      turn: proxy?.turn ?? this.#turn,
      view: proxy ? (proxy.view ?? { table, you: null }) : view,
    };
    const turn =
      view.table.phase === 'playing' &&
      mover.turn.draw(mover.view, {
        hold: holdNote(this.#session, mover.view, this.#begin),
        chooser: this.#proxies.chooser(view),
        rules: this.#sheets.opener('rules', '', 'Rules', 'link'),
      });
    const goal = this.#replay ? undefined : goalOf(this.#session);
    const missed = this.#missed.draw(view, () => (this.#pane = 'Story'));
    const offer = offerPrivateLink(this.#session, view, () => this.#sheets.open('private'));
    const upTo = { lines, seq: table.seq, firstMissed: this.#missed.firstLine };
    return h(
      'div.table-screen',
      {
        class: `${view.table.phase} shows-${this.#pane.toLowerCase()}${this.#replay?.past ? ' replaying' : ''}`,
        drawn: (/** @type {Element} */ screen) => this.#followAction(screen, view),
      },
      h(
        'div.play',
        null,
        this.#panes(table, messages.filter(({ from }) => from !== view.you?.member).length),
        this.#replay && result(this.#session, view, this.#sheets),
        missed,
        table.board &&
          dicePanel(
            { ...table.board, goal },
            story.lines,
            lines,
            reveal.busy && (() => reveal.skip()),
            (roll) => this.#sheets.explain(roll),
          ),
        this.#replay?.scrubber(),
        narration(this.#session, { lines, seq: table.seq }),
        turn,
        h(
          'div.main-pane',
          null,
          table.phase === 'lobby'
            ? lobby(this.#session, view, offer, this.#begin)
            : [offer, this.#board(table, mover.view, mover.turn)],
          this.#replay?.chart(),
          this.#replay &&
            story.forgotten === 0 &&
            this.#luck.draw(story.checker.rolls, memberOf(view.table, view.you?.member)?.name),
        ),
      ),
      h(
        'div.side',
        null,
        this.#storyPanel.draw(story, upTo, [...chat.values()], eraser),
        this.#chat.draw(view, eraser),
      ),
    );
  }

  /**
   * A small screen cannot hold both the dice and the moves, so it goes to whichever is wanted.
   * @param {Element} screen
   * @param {View} view
   */
  #followAction(screen, view) {
    const called = this.#turn.call(view) !== null;
    if (called === this.#wasCalled) return;
    this.#wasCalled = called;
    const moves = screen.querySelector('.shows-board .turn');
    const typing = document.activeElement?.matches('input, textarea');
    // Somebody who has scrolled past the moves is reading the board.
    if (!moves || typing || moves.getBoundingClientRect().bottom < 0) return;
    if (!matchMedia('(width < 60rem)').matches) return;
    screen
      .querySelector(called ? '.turn .composer' : '.dice-panel')
      ?.scrollIntoView({ block: 'nearest' });
  }

  /** @param {TableView} table @param {View} view @param {Turn} turn */
  #board(table, { you }, turn) {
    const { composer } = turn;
    const picking = turn.isAsked({ table, you });
    const seats = (/** @type {import('../types.js').Arg[]} */ args) =>
      picking ? args.flatMap(({ seat }) => seat ?? []) : [];
    return board(table, {
      seat: you?.seat ?? null,
      targets: seats(composer.step?.choices ?? []),
      picked: seats(composer.args),
      pick: (seat) => composer.add({ seat }),
    });
  }

  /** @param {TableView} table @param {number} messages How many others have sent. */
  #panes(table, messages) {
    if (this.#read === null || this.#pane === 'Chat') this.#read = messages;
    const unread = messages - this.#read;
    const tabs = ['Board', 'Story', 'Chat'].map((pane) => {
      const text = pane === 'Board' && table.phase === 'lobby' ? 'Lobby' : pane;
      const dot =
        pane === 'Chat' &&
        unread > 0 &&
        h('span.unread', null, unread, h('span.unseen', null, ' new'));
      return button([text, dot], () => (this.#pane = pane), {
        'data-repeats': true,
        'aria-pressed': this.#pane === pane,
      });
    });
    return h('div.panes', { role: 'group', 'aria-label': 'Show' }, tabs);
  }
}

/** @param {Refusal} refusal */
function refused({ kind, reason }) {
  return deadEnd(
    'This table cannot be opened',
    kind === 'outdated' ? updateNote(reason) : h('p', null, reason),
  );
}
