// The rooms to which this browser has a key, and making another.

import { Refused } from '../../net/connection.js';
import { hasKeys } from '../../proof/keys.js';
import { NEEDS_KEYS } from '../../room/requests.js';
import { Room } from '../../room/room.js';
import { keyTo, myRooms } from '../../store.js';
import { readRoomLink } from '../../text/links.js';
import { count } from '../../text/words.js';
import { button, confirmation, form, iconButton, isolated } from '../../ui/controls.js';
import { note, submit } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { leaveFor, redraw } from '../../ui/screen.js';
import { createKeyField } from '../option-field.js';
import { Dialogs, textField } from './dialogs.js';
import { roomNameField } from './join.js';
import { isJoinable } from './tables.js';

/** @import { Connection } from '../../net/connection.js' */

export class MyRooms {
  /** @type {Map<string, Room>} */
  #rooms = new Map();
  #dialogs = new Dialogs();
  /** The room whose forgetting waits to be confirmed. */
  #forgetting = '';
  /** @type {Room | null} One whose founder's name was refused, so that another try makes no second room. */
  #founded = null;
  #needsKey = false;
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  async refresh() {
    for (const { code } of myRooms()) {
      const room = this.#rooms.get(code) ?? new Room(this.#connection, code);
      this.#rooms.set(code, room);
      // Asking again for a room that is gone would count as guessing codes.
      if (!isGone(room)) await room.refresh();
      redraw();
    }
  }

  draw() {
    const rows = myRooms().map(({ code, key }) =>
      h('li', { key: code, class: this.#rooms.get(code)?.due[0] && 'due' }, [
        code === this.#forgetting ? this.#ask(code) : this.#row(code, key.title),
      ]),
    );
    return rows.length > 0 && h('ul.tables', null, rows);
  }

  /** The ways into another room. */
  ways() {
    const go = async (/** @type {(name: string) => string} */ value) => {
      const { code, key, invitation } = readRoomLink(value('room'));
      location.assign(
        `/r/${code}${key ? `#key=${key}` : invitation ? `#invite=${invitation}` : ''}`,
      );
    };
    const open = () =>
      form('form.inline', go, textField('Room code or link', 'room'), submit('Open'));
    const create = () => {
      this.#founded = null;
      this.#dialogs.open('Create a room', () => this.#creation());
    };
    return [
      h('p.quiet', null, 'A room gives a community one link, lasting names and standings.'),
      h(
        'div.row',
        null,
        button('Create a room', create, { icon: 'plus', 'aria-haspopup': 'dialog' }),
        this.#dialogs.opener('Go to a room', open),
      ),
      this.#dialogs.draw(),
    ];
  }

  #creation() {
    if (!hasKeys) return note('info', NEEDS_KEYS);
    const create = async (/** @type {(name: string) => string} */ value) => {
      try {
        this.#founded ??= await Room.found(this.#connection, value('title'));
      } catch (error) {
        this.#needsKey ||= error instanceof Refused && error.kind === 'forbidden';
        throw error;
      }
      await this.#founded.join(value('name'));
      await leaveFor(this.#founded.path);
      this.#founded = null;
    };
    return form(
      'form.stack',
      create,
      textField("The room's name", 'title', { readonly: this.#founded !== null }),
      roomNameField(),
      this.#needsKey && createKeyField(),
      submit('Create the room'),
    );
  }

  /** @param {string} code @param {string | undefined} title */
  #row(code, title) {
    const room = this.#rooms.get(code);
    const over = room && (isGone(room) || (room.view && room.view.you?.presence !== 'present'));
    return [
      h(
        'a',
        { href: `/r/${code}` },
        h('strong', null, h('bdi', null, title ?? 'Room')),
        h('span.quiet', null, isolated(describe(room))),
      ),
      room?.due[0] && h('span.call-out', null, icon('dice'), 'Your move'),
      over && iconButton('close', `Forget room ${code}`, () => (this.#forgetting = code)),
    ];
  }

  /** @param {string} code */
  #ask(code) {
    const close = () => (this.#forgetting = '');
    return confirmation(
      `Forget room ${code}? This browser loses its key to your name there for good.`,
      { text: 'Forget it', act: () => (keyTo(code).set(null), close()) },
      { text: 'Keep it', act: close },
    );
  }
}

/** @param {Room} room */
function isGone({ failure }) {
  return failure instanceof Refused && failure.kind === 'not_found';
}

/** @param {Room | undefined} room */
function describe(room) {
  if (room?.failure) return room.failure.message;
  if (!room?.view) return 'Looking…';
  const { you, tables } = room.view;
  if (!you) return 'Your key has been replaced';
  if (you.presence !== 'present') return you.presence === 'left' ? 'You left' : 'You are banned';
  const open = tables.filter((table) => isJoinable(table) && !table.seated.includes(you.id));
  return `As ${you.name}${open.length > 0 ? ` · ${count(open.length, 'table')} to join` : ''}`;
}
