// Lays out one table, from its lobby to its replay.

import { runErrand } from '../table/actions.js';
import { Herald } from '../table/herald.js';
import { Session } from '../table/session.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { attempt, redraw } from '../ui/screen.js';
import { count } from '../ui/words.js';
import { board } from './board.js';
import { Chat, conversation } from './chat.js';
import { deadEnd, frame, loading } from './frame.js';
import { lobby } from './lobby.js';
import { Replay, result } from './replay.js';
import { Sheets } from './sheets.js';
import { stage } from './stage.js';
import { Story } from './story.js';
import { clock, Turn } from './turn.js';
import { warnings } from './warnings.js';

/** @import { Seat } from '../store.js' */
/** @import { ChatMessage, TableView, View } from '../types.js' */

const TICK_MS = 500;

/**
 * Words that a narrow screen leaves to an icon.
 * @param {string} words
 */
const roomy = (words) => h('span.roomy', null, words);

export class Room {
  /** What a narrow screen shows. A wide one shows all three. */
  #pane = 'Board';
  /** @type {number | null} How many chat messages have been seen. */
  #read = null;
  /** @type {Replay | null} */
  #replay = null;
  #story = new Story();
  #herald = new Herald();
  #session;
  #turn;
  #chat;
  #sheets;

  /** @param {string} code @param {Seat | null} seat */
  constructor(code, seat) {
    const session = (this.#session = new Session(code, seat, redraw));
    this.#turn = new Turn(session);
    this.#chat = new Chat(session);
    this.#sheets = new Sheets(session);
    attempt(runErrand(session));
    setInterval(() => {
      const table = session.reveal.view?.table;
      if (table && table.phase !== 'finished' && (table.timer.deadline ?? table.closes_at))
        redraw();
    }, TICK_MS);
  }

  draw() {
    const session = this.#session;
    const { link, about, refusal, reveal } = session;
    const { view } = reveal;
    if (!view || !about) {
      return frame(
        { link },
        refusal ? deadEnd('This table cannot be opened', h('p', null, refusal.reason)) : loading(),
      );
    }
    if (view.table.phase === 'finished') this.#replay ??= new Replay(session.code);
    const messages = conversation(session);
    const urgent = clock(view.table, link.now())?.urgent ?? false;
    this.#herald.tell(session, view, messages, { mine: this.#turn.isMyMove(view), urgent });
    return frame(
      { link, kind: 'wide', title: about.title, tools: this.#tools(view) },
      warnings(session, view),
      this.#layout(view, messages),
      this.#sheets.draw(view),
    );
  }

  /** @param {View} view */
  #tools({ table, you }) {
    return [
      this.#badge(),
      table.phase !== 'finished' &&
        this.#sheets.opener('invite', 'people', roomy('Invite'), 'bare'),
      you?.host && this.#sheets.opener('tools', 'tools', roomy('Host tools'), 'bare'),
      this.#sheets.opener('menu', 'more', roomy('Menu'), 'bare'),
    ];
  }

  #badge() {
    const { book, reveal } = this.#session;
    const { problem, unsupported } = book.checker;
    if (problem || unsupported)
      return this.#sheets.opener(
        'checks',
        'warning',
        roomy(problem ? 'Mismatch' : 'Not checked'),
        'badge danger',
      );
    const checked = book.lines
      .slice(0, reveal.lines)
      .filter(({ roll }) => roll?.status === 'checked').length;
    return this.#sheets.opener(
      'checks',
      'sealed',
      roomy(checked > 0 ? `${count(checked, 'roll')} checked` : 'Seed sealed'),
      'badge',
    );
  }

  /** @param {View} view @param {ChatMessage[]} messages */
  #layout(view, messages) {
    const { book, reveal, chat } = this.#session;
    const past = this.#replay?.frame;
    const table = past?.table ?? view.table;
    const lines = past ? book.lines.findLastIndex(({ seq }) => seq <= past.seq) + 1 : reveal.lines;
    const eraser = (/** @type {ChatMessage} */ message) => this.#sheets.eraser(view, message);
    const turn = view.table.phase === 'playing' && this.#turn.draw(view);
    return h(
      'div.room',
      { class: `${view.table.phase} shows-${this.#pane.toLowerCase()}` },
      h(
        'div.play',
        null,
        this.#replay && result(this.#session, view, this.#sheets),
        table.board && stage(table.board, book.lines, lines, reveal.busy && (() => reveal.skip())),
        this.#replay?.scrubber(),
        turn,
        this.#panes(table, messages.length),
        h(
          'div.main-pane',
          null,
          table.phase === 'lobby' ? lobby(this.#session, view) : this.#board(table, view),
          this.#replay?.chart(),
        ),
      ),
      h(
        'div.side',
        null,
        this.#story.draw(book.lines, { lines, seq: table.seq }, [...chat.values()], eraser),
        this.#chat.draw(view, eraser),
      ),
    );
  }

  /** @param {TableView} table @param {View} view */
  #board(table, { you }) {
    const { composer } = this.#turn;
    const picking = this.#turn.isAsked({ table, you });
    const seats = (/** @type {import('../types.js').Arg[]} */ args) =>
      picking ? args.flatMap(({ seat }) => seat ?? []) : [];
    return board(table, {
      seat: you?.seat ?? null,
      targets: seats(composer.step?.choices ?? []),
      picked: seats(composer.args),
      pick: (seat) => composer.add({ seat }),
    });
  }

  /** @param {TableView} table @param {number} messages */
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
        'aria-pressed': this.#pane === pane,
      });
    });
    return h('div.panes', { role: 'group', 'aria-label': 'Show' }, tabs);
  }
}
