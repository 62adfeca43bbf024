// A witnessed table: who witnesses, becoming one, and whom the table waits for.

import { MOST_WITNESSES } from '../proof/witnesses.js';
import { setting } from '../store.js';
import { becomeWitness } from '../table/actions.js';
import { theWitnesses } from '../table/hold.js';
import { mayUse, memberOf } from '../table/people.js';
import { list } from '../text/words.js';
import { button, field, form, isolated, note, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { download } from '../ui/share.js';
import { tick } from './option-field.js';

/** @import { Session } from '../table/session.js' */
/** @import { Arg, TableView, View } from '../types.js' */

/** @typedef {(verb: string, ...args: Arg[]) => unknown} Begin Opens the host's tools at a command. */

const PURPOSE =
  'Each roll needs a secret from every witness, given only once the move is fixed. So not even whoever runs the server can foresee the dice.';
const DUTY = 'The table waits whenever this tab is closed or asleep.';

/** @param {View | null} view */
function takesWitnesses(view) {
  const { witnessed, phase, witnesses = [] } = view?.table ?? {};
  return Boolean(witnessed) && phase === 'lobby' && witnesses.length < MOST_WITNESSES;
}

/** @param {View} view */
const isWitness = ({ table, you }) => you !== null && (table.witnesses ?? []).includes(you.member);

/** Goes with any way of sitting down. @param {Session} session */
export function witnessTick({ view, witness }) {
  if (!view || !takesWitnesses(view) || isWitness(view) || !witness || witness.obstacle)
    return null;
  return tick('Be a witness too', `Then no roll can be foreseen without your browser. ${DUTY}`, {
    checked: witness.wanted,
    onchange: () => (witness.wanted = !witness.wanted),
  });
}

/** For the lobby. @param {Session} session @param {View} view @param {Begin} begin */
export function witnessPanel(session, view, begin) {
  const { witnessed, witnesses = [] } = view.table;
  return (
    witnessed &&
    h(
      'section.panel',
      { 'aria-label': 'Witnesses' },
      h('h2', null, 'Witnesses', h('span.tally', null, `${witnesses.length} of ${MOST_WITNESSES}`)),
      h('p.quiet', null, PURPOSE),
      witnesses.length === 0
        ? h('p', null, 'The game cannot start without one.')
        : witnessList(view, begin),
      ownPart(session, view),
      takesWitnesses(view) && !isWitness(view) && enlisting(session, view),
    )
  );
}

/** For the game. @param {Session} session @param {View} view @param {Begin} begin */
export function witnessBar(session, view, begin) {
  const { table } = view;
  if (!table.witnessed || table.phase !== 'playing') return null;
  const names = (table.witnesses ?? []).map((id) => memberOf(table, id)?.name ?? '');
  if (names.length === 0) {
    return note(
      'warn',
      'No witness is left, so whoever runs the server can foresee the coming rolls.',
    );
  }
  const duty = session.witness?.serves && !session.witness.fork ? '. Keep this tab open.' : '';
  return h(
    'details.witness-bar',
    null,
    h('summary', null, isolated(`Witnessed by ${list(names)}${duty}`)),
    h('div.stack', null, h('p', null, PURPOSE), witnessList(view, begin), ownPart(session, view)),
  );
}

/** @param {View} view @param {Begin} begin */
function witnessList(view, begin) {
  const rows = (view.table.witnesses ?? []).map((member) =>
    h(
      'li.row',
      { key: member },
      icon('eye'),
      h('bdi.name', null, memberOf(view.table, member)?.name),
      dropper(view, member, begin),
    ),
  );
  return h('ul.witnesses', null, rows);
}

/** @param {View} view @param {number} member @param {Begin} begin */
function dropper(view, member, begin) {
  const text = isolated(`Drop ${memberOf(view.table, member)?.name}…`);
  const props = { key: member, class: 'small', 'aria-haspopup': 'dialog' };
  return (
    mayUse(view, 'drop-witness') && button(text, () => begin('drop-witness', { member }), props)
  );
}

/** @param {TableView} table */
export function costOfDropping({ phase, hold, witnesses = [] }) {
  const costs = [
    hold &&
      "The dice that are waiting will not count as witnessed: whoever runs the server may have seen this witness's share, and would get a second draw.",
    (hold || phase === 'playing') &&
      witnesses.length === 1 &&
      'No witness will be left, so whoever runs the server can foresee every later roll.',
  ].filter(Boolean);
  return (
    costs.length > 0 &&
    note(
      'warn',
      costs.map((cost) => h('p', null, cost)),
    )
  );
}

/** @param {Session} session @param {View} view */
function ownPart({ witness }, view) {
  if (witness?.serves) return note('info', h('strong', null, 'This browser is a witness. '), DUTY);
  const elsewhere = isWitness(view) && (witness?.key !== undefined || witness?.obstacle);
  return (
    elsewhere &&
    note(
      'info',
      'You witness from another browser or program, which must be running. A private link does not carry that here.',
    )
  );
}

/** @param {Session} session @param {View} view */
function enlisting(session, { you }) {
  const { witness, room, code } = session;
  const command = h('code', null, `rollbook witness ${code} --name NAME`);
  if (!witness || witness.obstacle) {
    return note(
      'info',
      h('p', null, 'This browser cannot witness. ', witness?.obstacle),
      h('p', null, 'The command can: ', command),
    );
  }
  const duty = h('p.quiet', null, DUTY, ' For a slow game, leave ', command, ' running instead.');
  if (you || room?.member) {
    const text = you ? 'Be a witness' : 'Witness without playing';
    return [
      h(
        'div.row',
        null,
        button(text, () => becomeWitness(session), { icon: 'eye' }),
      ),
      duty,
    ];
  }
  const mounted = (/** @type {HTMLInputElement} */ input) =>
    (input.value = setting('name').get() ?? '');
  const name = field(
    'Witness as',
    h('input', { name: 'name', required: true, autocomplete: 'nickname', mounted }),
  );
  const join = form(
    'form.inline',
    (value) => becomeWitness(session, value('name')),
    name,
    submit('Be a witness'),
  );
  return h('details', null, h('summary', null, 'Witness without playing'), join, duty);
}

/**
 * @param {Session} session
 * @param {View} view The mover's, who may be a proxy.
 * @param {Begin} begin
 */
export function holdNote(session, view, begin) {
  const { table, you } = view;
  const own = session.view ?? view;
  const { hold } = own.table;
  // The view on screen lags while dice land, and a proxy's runs ahead.
  if (!hold || hold.n !== table.hold?.n) return null;
  const stopped =
    table.phase === 'playing' && table.timer.deadline !== null ? ' The clock is stopped.' : '';
  const mine = hold.waiting_for.some((member) => member === own.you?.member);
  return h(
    'div.hold',
    { role: 'status' },
    note(
      'warn',
      you?.sent &&
        h(
          'p',
          null,
          h('strong', null, 'Sent: '),
          h('bdi', null, you.sent),
          '. It is in the record, and cannot be changed.',
        ),
      h('p', null, isolated(`Waiting for ${theWitnesses(table, hold.waiting_for)}.${stopped}`)),
      session.witness?.trouble && h('p', null, session.witness.trouble),
      mine &&
        !session.witness?.serves &&
        h(
          'p',
          null,
          'That is you, on the browser or program that you witness from. Open the table there.',
        ),
      h(
        'div.row',
        null,
        hold.waiting_for.map((member) => dropper(own, member, begin)),
      ),
    ),
  );
}

/** @param {Session} session */
export function forkAlarm({ witness, code }) {
  const fork = witness?.fork;
  if (!fork) return null;
  const { hold, seq } = fork.answered;
  const save = () => download(`rollbook-${code}-fork.json`, `${JSON.stringify(fork)}\n`);
  return note(
    'alarm',
    h('strong', null, 'The server has signed two histories of this game.'),
    h(
      'p',
      null,
      `This browser gave its share for hold ${hold} at entry ${seq}, and was then shown a history without that entry. That is how a server would try for another roll, so it answers no more here.`,
    ),
    button('Save the proof', save, { icon: 'download' }),
  );
}
