// Who is in a room, and each member's record.

import { Room } from '../../room/room.js';
import { oneLine } from '../../text/tidy.js';
import { count, label } from '../../text/words.js';
import { button, form, submit } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { avatar } from '../avatar.js';
import { textField } from './dialogs.js';
import { pastGames } from './games.js';
import { memberTools } from './owner.js';
import { PAGE, pager } from './paging.js';
import { adjustments, scoreTable } from './standings.js';

/** @import { RoomMember } from '../../types.js' */
/** @import { Scene } from './screen.js' */

/** @param {RoomMember} member */
function standing({ role, presence }) {
  return label(presence === 'present' ? role : presence);
}

/** @param {Scene} scene */
export function memberList(scene) {
  const { members } = scene.view;
  const rows = members.rows.map((member) =>
    h(
      'li.who',
      { key: member.id },
      avatar({ ...member, bot: false }),
      h(
        'div',
        null,
        button(h('bdi.name', null, member.name), () => openRecord(scene, member.name), {
          class: 'link',
        }),
        h('span.role', null, standing(member)),
      ),
    ),
  );
  return [
    members.total > PAGE &&
      form(
        'form.inline',
        (value) => openRecord(scene, oneLine(value('name'))),
        textField('Find a member', 'name'),
        submit('Find'),
      ),
    h('ul.roster', null, rows),
    pager(scene.room, members),
  ];
}

/** @param {Scene} scene @param {string} name */
export async function openRecord(scene, name) {
  const { connection, code, shown } = scene.room;
  const record = new Room(connection, code, { member: name, season: shown.season, take: PAGE });
  await record.refresh();
  if (!record.view?.member) throw record.failure;
  scene.dialogs.open(record.view.member.name, () => drawRecord(scene, record));
}

/** @param {Scene} scene @param {Room} record */
function drawRecord(scene, record) {
  if (!record.view?.member) return null;
  const { member, seasons, games, adjustments: adjusted } = record.view;
  const hosted = member.scores.reduce((sum, score) => sum + score.hosted, 0);
  const rows = member.scores
    .map((score, i) => ({ key: i, head: h('bdi', null, seasons[i]), score }))
    .filter(({ key, score }) => key === seasons.length - 1 || Object.values(score).some(Boolean));
  return [
    h('p.quiet', null, standing(member), hosted > 0 && ` · refereed ${count(hosted, 'game')}`),
    scoreTable('Season', rows.reverse()),
    scene.room.isOwner && h('div.menu', null, memberTools(scene, member)),
    h('h3', null, 'Games'),
    pastGames(scene, games, member.name),
    adjustments(adjusted),
    pager(record, games, adjusted),
  ];
}
