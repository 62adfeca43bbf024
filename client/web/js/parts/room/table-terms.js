// The part of the new-table form that puts a table in a room.

import { Room } from '../../room/room.js';
import { myRooms } from '../../store.js';
import { oneLine } from '../../text/tidy.js';
import { bound, field, note, select } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { reasonOf } from '../../ui/screen.js';
import { tick } from '../option-field.js';

/** @import { Connection } from '../../net/connection.js' */
/** @import { Setup } from '../../types.js' */

const NAME_CHARS = 60;

export class TableTerms {
  /** @type {Room | null} */
  room = null;
  guests = false;
  #saveAs = '';
  #connection;
  #fixed;

  /** @param {Connection} connection @param {boolean} fixed The host cannot choose another room. */
  constructor(connection, fixed) {
    this.#connection = connection;
    this.#fixed = fixed;
  }

  /** @param {string | null | undefined} code */
  async choose(code) {
    this.room = code ? new Room(this.#connection, code) : null;
    await this.room?.refresh();
  }

  /** @returns {Pick<Setup, 'room' | 'guests'>} */
  get chosen() {
    return this.room ? { room: this.room.code, guests: this.guests } : {};
  }

  /** Call it once the server has accepted the set-up. @param {Setup} setup */
  async save({ settings, guests, witnessed }) {
    const name = oneLine(this.#saveAs);
    if (!name || !this.room?.keepsSetups) return;
    await this.room.act({ save_setup: { name, setup: { settings, guests, witnessed } } });
  }

  draw() {
    const { room } = this;
    const titles = new Map(this.#fixed ? [] : [['', 'None']]);
    if (!this.#fixed) for (const { code, key } of myRooms()) titles.set(code, key.title ?? code);
    if (room) titles.set(room.code, room.view?.name ?? titles.get(room.code) ?? room.code);
    if (!room && titles.size < 2) return null;
    const replaces = Object.hasOwn(room?.view?.setups ?? {}, oneLine(this.#saveAs));
    return [
      field(
        'In the room',
        select([...titles], room?.code ?? '', (code) => this.choose(code)),
        "A room's games count in its standings.",
      ),
      room?.failure && note('warn', reasonOf(room.failure)),
      room?.view && !room.mayHost && note('warn', "Only this room's hosts open its tables."),
      room &&
        tick('Admit guests', 'They need not join the room, and earn no points.', {
          checked: this.guests,
          onchange: () => (this.guests = !this.guests),
        }),
      room?.keepsSetups &&
        field(
          'Save the set-up as (optional)',
          h('input', {
            maxlength: NAME_CHARS,
            ...bound(this.#saveAs, (typed) => (this.#saveAs = typed)),
          }),
          replaces ? 'This replaces the one of that name.' : 'The room can then start it again.',
        ),
    ];
  }
}
