// Lays out a room's page, and keeps it fresh.

import { Refused } from '../../net/connection.js';
import { askGames } from '../../net/requests.js';
import { RoomMismatch } from '../../room/chain.js';
import { roomReceiptFor } from '../../store.js';
import { count } from '../../text/words.js';
import { button, isolated, note } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { attempt, reasonOf, setTitle } from '../../ui/screen.js';
import { download } from '../../ui/share.js';
import { deadEnd, frame, loading } from '../frame.js';
import { Dialogs } from './dialogs.js';
import { pastGames } from './games.js';
import { joinRoom } from './join.js';
import { memberList, openRecord } from './members.js';
import { membership, offerRoomLink } from './membership.js';
import { invite, ownerTools } from './owner.js';
import { PAGE, pager } from './paging.js';
import { seasonChooser, standings } from './standings.js';
import { openTables, startGame } from './tables.js';

/** @import { Room } from '../../room/room.js' */
/** @import { GameInfo, RoomView } from '../../types.js' */

/**
 * What every part of the page is drawn from.
 * @typedef {{room: Room, view: RoomView, dialogs: Dialogs, games: GameInfo[]}} Scene
 */

const REFRESH_MS = 4000;

export class RoomScreen {
  #pane = 'Standings';
  #dialogs = new Dialogs();
  /** @type {GameInfo[]} */
  #games = [];
  #room;
  #invitation;
  #complaint;

  /** @param {Room} room @param {string | null} invitation @param {string} complaint About the link that led here. */
  constructor(room, invitation, complaint) {
    this.#room = room;
    this.#invitation = invitation;
    this.#complaint = complaint;
    attempt(askGames(room.connection).then((games) => (this.#games = games)));
    let looking = false;
    const look = async () => {
      // Asking again for a room that is gone would count as guessing codes.
      const gone = room.failure instanceof Refused && room.failure.kind === 'not_found';
      if (looking || gone || (document.hidden && room.view)) return;
      looking = true;
      await room.refresh({ take: PAGE });
      looking = false;
    };
    setInterval(() => attempt(look()), REFRESH_MS);
    document.addEventListener('visibilitychange', () => attempt(look()));
    attempt(look());
  }

  draw() {
    const room = this.#room;
    const { connection, view, failure } = room;
    if (!view) return frame({ connection }, failure ? unopened(failure) : loading());
    /** @type {Scene} */
    const scene = {
      room,
      // A dialog outlasts the view that it was opened from.
      get view() {
        return room.view ?? view;
      },
      dialogs: this.#dialogs,
      games: this.#games,
    };
    setTitle(room.due.length > 0 && '● Your move', view.name);
    return frame(
      { connection, kind: 'narrow room' },
      failure &&
        (failure instanceof RoomMismatch ? roomMismatch(failure) : note('warn', reasonOf(failure))),
      this.#complaint &&
        note(
          'warn',
          h('p', null, isolated(this.#complaint)),
          button('OK', () => (this.#complaint = ''), { class: 'small' }),
        ),
      this.#head(scene),
      h('section.stack', { 'aria-label': 'Tables' }, h('h2', null, 'Tables'), openTables(room)),
      offerRoomLink(scene),
      this.#panes(),
      h('section.panel', { key: this.#pane, 'aria-label': this.#pane }, this.#list(scene)),
      this.#dialogs.draw(),
    );
  }

  /** @param {Scene} scene */
  #head(scene) {
    const { room, view, dialogs } = scene;
    const { member } = room;
    const joined = () => {
      this.#invitation = null;
      history.replaceState(null, '', room.path);
    };
    const summary = [count(view.present, 'member'), view.seasons.at(-1)].join(' · ');
    return h(
      'section.felt.welcome',
      { 'data-holds-focus': true, tabindex: -1 },
      h('div', null, h('h1', { dir: 'auto' }, view.name), h('p.quiet', null, isolated(summary))),
      member
        ? h('p', null, 'You are ', h('bdi.name', null, member.name), '.')
        : joinRoom(room, 'Join the room', joined, this.#invitation),
      h(
        'div.row',
        null,
        room.mayHost &&
          dialogs.opener('Start a game', () => startGame(scene), {
            icon: 'play',
            class: 'primary',
          }),
        dialogs.opener('Invite', () => invite(scene), { icon: 'people' }),
        view.you?.presence === 'present' &&
          dialogs.opener('My membership', () => membership(scene), { icon: 'key' }),
        room.isOwner && dialogs.opener('Owner tools', () => ownerTools(scene), { icon: 'tools' }),
      ),
    );
  }

  #panes() {
    const tabs = ['Standings', 'Games', 'Members'].map((pane) => {
      const choose = () => {
        this.#pane = pane;
        attempt(this.#room.refresh({ skip: 0 }));
      };
      return button(pane, choose, { 'data-repeats': true, 'aria-pressed': this.#pane === pane });
    });
    return h('div.panes', { role: 'group', 'aria-label': 'Show' }, tabs);
  }

  /** @param {Scene} scene */
  #list(scene) {
    const { room, view } = scene;
    if (this.#pane === 'Members') return memberList(scene);
    if (this.#pane === 'Standings') return standings(scene, (name) => openRecord(scene, name));
    return [seasonChooser(scene), pastGames(scene, view.games), pager(room, view.games)];
  }
}

/** @param {RoomMismatch} mismatch */
function roomMismatch({ message, room, evidence }) {
  const save = () => download(`rollbook-${room}-evidence.json`, `${JSON.stringify(evidence)}\n`);
  const trust = () => {
    roomReceiptFor(room).set(null);
    location.reload();
  };
  return note(
    'alarm',
    h('p', null, message),
    h('p', null, 'A server that was restored from a backup looks like this too. Ask its operator.'),
    h(
      'div.row',
      null,
      button('Save the evidence', save, { icon: 'download' }),
      button('Trust the room as it is now', trust),
    ),
  );
}

/** @param {unknown} error */
export function unopened(error) {
  if (error instanceof RoomMismatch)
    return deadEnd('This room cannot be trusted', roomMismatch(error));
  const again = button('Try again', () => location.reload());
  return deadEnd('This room cannot be opened', h('p', null, reasonOf(error)), again);
}
