// How a game ended: who won and why, everybody's place, and what to do next.

import { memberOf, winners } from '../table/people.js';
import { acceptRematch, rematch } from '../table/rematch.js';
import { button, isolated } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { leaveFor } from '../ui/screen.js';
import { avatar } from './avatar.js';
import { conversation, rematchIn } from './chat.js';
import { transcriptLink } from './sheets.js';

/** @import { Session } from '../table/session.js' */
/** @import { View } from '../types.js' */
/** @import { Sheets } from './sheets.js' */

/** The viewer's own place is shown too, and the rest are folded away. */
const MOST_PLACES = 6;

/** @param {Session} session @param {View} view @param {Sheets} sheets */
export function result(session, view, sheets) {
  const { table, you } = view;
  const won = you !== null && you.seat !== null && winners(table).includes(you.seat);
  const next = conversation(session)
    .map((message) => rematchIn(session, message))
    .findLast(Boolean);
  const again = async () => leaveFor(await rematch(session));
  const offers = !next && you && (!table.room || session.room?.mayHost);
  return h(
    'section.panel.result',
    { 'aria-label': 'Result', class: won && 'won' },
    icon(winners(table).length > 0 ? 'crown' : 'flag'),
    h(
      'div',
      null,
      h('p.eyebrow', null, won ? 'You win' : 'Game over'),
      h('h2', null, isolated(table.result)),
    ),
    placings(view),
    h(
      'div.row',
      null,
      next &&
        h(
          'a.button.primary',
          { href: `/t/${next}`, onclick: () => acceptRematch(session, next) },
          icon('again'),
          'Join the rematch',
        ),
      offers && [
        button('Rematch', again, { icon: 'again', class: 'primary' }),
        h('a.button', { href: `/new?rematch=${session.code}` }, 'Rematch with changes'),
      ],
      sheets.opener('summary', 'copy'),
      transcriptLink(session.code),
    ),
  );
}

/** Those who tie share a number, and the next place counts them all. @param {View} view */
function placings({ table, you }) {
  let ahead = 0;
  const rows = (table.placings ?? []).flatMap((tied) => {
    const place = `${tied.length > 1 ? '=' : ''}${ahead + 1}`;
    ahead += tied.length;
    return tied.map(({ member, name, fate }) =>
      h(
        'li',
        { key: member, class: member === you?.member && 'mine' },
        h('b.place', null, place),
        avatar(memberOf(table, member) ?? { id: member, name, bot: false }),
        h(
          'div',
          null,
          h('bdi.name', null, name),
          member === you?.member && ' (you)',
          h('span.role', null, isolated(fate)),
        ),
      ),
    );
  });
  const list = (/** @type {typeof rows} */ some) => h('ol', null, some);
  const shown = rows.filter(({ props }, i) => i < MOST_PLACES || props.class === 'mine');
  const rest = rows.filter((row) => !shown.includes(row));
  return (
    table.board &&
    h(
      'div.placings',
      { role: 'group', 'aria-label': 'Placings' },
      list(shown),
      rest.length > 0 && h('details', null, h('summary', null, `${rest.length} more`), list(rest)),
    )
  );
}
