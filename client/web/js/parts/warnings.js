// What a viewer must know about a table before anything else.

import { hasKeys } from '../proof/keys.js';
import { note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { timeLeft } from '../text/words.js';
import { mismatch, unsupported, whatIsOff } from './report.js';
import { updateNote } from './update.js';
import { forkAlarm } from './witnesses.js';

/** @import { Session } from '../table/session.js' */
/** @import { View } from '../types.js' */

/** @param {Session} session @param {View} view */
export function warnings(session, { table }) {
  const { story, seat, connection, refusal, unseated } = session;
  const open = table.phase !== 'finished';
  const cannotSign = !hasKeys && seat.secret !== null;
  return [
    forkAlarm(session),
    mismatch(story.checker),
    story.checker.unsupported && unsupported(),
    refusal &&
      (refusal.kind === 'outdated' ? updateNote(refusal.reason) : note('warn', refusal.reason)),
    unseated &&
      note(
        'info',
        'You no longer have a place here, so you are watching. The seat was given up or given away, or its private link was replaced.',
      ),
    open &&
      table.closes_at !== null &&
      note(
        'warn',
        `This table lies idle. It closes in ${timeLeft(table.closes_at - (connection.lostAt ?? connection.now()))} unless somebody acts.`,
      ),
    open &&
      cannotSign &&
      note(
        'warn',
        'This seat signs its moves, and this page cannot. Open it over HTTPS, or choose “Go keyless” under “My private link” on the device that took the seat.',
      ),
    open &&
      !hasKeys &&
      !cannotSign &&
      h(
        'details.keyless',
        null,
        h('summary', null, 'Keyless here: signatures are off'),
        h('p', null, whatIsOff()),
      ),
  ];
}
