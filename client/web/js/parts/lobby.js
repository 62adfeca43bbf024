// A table before its game: taking a seat, who is here, and the rules card.

import { setting } from '../store.js';
import { command, sitDown } from '../table/actions.js';
import { hostMaySit, mayUse, memberOf } from '../table/people.js';
import { button, facts, field, form, isolated, note, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { quoted } from '../text/words.js';
import { avatar, nameOf } from './avatar.js';
import { invitation } from './invite.js';
import { sitInRoom, SITTING } from './room/at-table.js';
import { holdNote, witnessPanel, witnessTick } from './witnesses.js';

/** @import { Session } from '../table/session.js' */
/** @import { About, Member, View } from '../types.js' */
/** @import { Begin } from './witnesses.js' */

/** @param {Session} session @param {View} view @param {import('../ui/dom.js').Child} offer @param {Begin} begin */
export function lobby(session, view, offer, begin) {
  const { table } = view;
  const goal = goalOf(session);
  const seated = table.members.filter(({ standing }) => standing === 'player').length;
  return [
    holdNote(session, view, begin),
    h(
      'section.felt.welcome',
      { 'data-holds-focus': true, tabindex: -1 },
      welcome(session, view, seated, begin),
      goal && h('p.goal', null, icon('flag'), isolated(goal)),
    ),
    table.warning && note('warn', quoted(table.warning)),
    witnessPanel(session, view, begin),
    offer,
    h(
      'section.panel',
      null,
      h('h2', null, 'At the table', h('span.tally', null, `${seated} of ${table.seat_cap} seats`)),
      roster(view),
    ),
    view.you?.host &&
      h('section.panel', null, h('h2', null, 'Invite players'), invitation(session)),
    session.about &&
      h('section.panel', null, h('h2', null, 'Rules card'), rulesCard(session.about)),
  ];
}

/** @param {Session} session @param {View} view @param {number} seated @param {Begin} begin */
function welcome(session, view, seated, begin) {
  const { table, you } = view;
  const me = memberOf(table, you?.member);
  const standing = me?.standing ?? 'out';
  const full = seated >= table.seat_cap;
  const say = (/** @type {string} */ title, /** @type {string} */ text) => [
    h('h2', null, title),
    h('p', null, text),
  ];
  if (table.hold) return say('The game is starting', 'Its first dice wait for the witnesses.');
  if (you?.host) {
    const asks = you.commands.some(({ name, confirm }) => name === 'start' && confirm);
    const start = () => (asks ? begin('start') : command(session, 'start'));
    return [
      say(
        'Your table is open',
        hostMaySit(view)
          ? 'Take a seat to play, or stay out and referee.'
          : 'Start when everybody is here.',
      ),
      hostMaySit(view) && !full && joinForm(session, ['join']),
      h(
        'div.row',
        null,
        button('Start the game', start, {
          icon: 'play',
          class: !hostMaySit(view) && 'primary',
        }),
        mayUse(view, 'add-bots') &&
          button('Add a bot', () => command(session, 'add-bots'), { icon: 'bot' }),
        mayUse(view, 'add-player') &&
          !full &&
          button('Add a proxy player', () => begin('add-player'), { icon: 'people' }),
        mayUse(view, 'seat') && button('Seat from the bench', () => begin('seat')),
      ),
    ];
  }
  if (standing === 'player') return say('You are in', 'The game begins when the host starts it.');
  if (standing === 'bench' || standing === 'witness')
    return [
      standing === 'bench'
        ? say('You are on the bench', 'The host can give you a seat that falls free.')
        : say('You are a witness', 'You see what any spectator sees.'),
      !full &&
        !table.locked &&
        h(
          'div.row',
          null,
          button('Take a seat', () => sitDown(session, me?.name ?? '', 'join'), {
            class: 'primary',
          }),
        ),
    ];
  if (table.locked)
    return say('This table is locked', 'You can watch, or ask the host to unlock it.');
  if (full)
    return [
      say('Every seat is taken', 'You can watch, or wait as a substitute.'),
      joinForm(session, ['bench']),
    ];
  return [
    say(
      'Pull up a chair',
      table.room ? 'Play, or just watch.' : 'All it takes is a name. Or just watch.',
    ),
    joinForm(session, ['join', 'bench']),
  ];
}

/**
 * @param {Session} session
 * @param {('join' | 'bench')[]} ways The first is the main one.
 */
export function joinForm(session, ways) {
  const byName = nameForm(session, ways);
  return [
    witnessTick(session),
    session.room ? sitInRoom(session, session.room, ways, byName) : byName,
  ];
}

/** @param {Session} session @param {('join' | 'bench')[]} ways */
function nameForm(session, [main, other]) {
  /** @param {HTMLFormElement | null} element @param {'join' | 'bench'} how */
  const sit = async (element, how) => {
    const name = element?.querySelector('input')?.value ?? '';
    if (element?.matches('[aria-busy=true], :has([aria-busy=true])')) return;
    await sitDown(session, name, how);
    setting('name').set(name);
  };
  const mounted = (/** @type {HTMLInputElement} */ input) =>
    (input.value = setting('name').get() ?? '');
  return form(
    'form.inline.join',
    (_, element) => sit(element, main),
    field('Your name', h('input', { required: true, autocomplete: 'nickname', mounted })),
    submit(SITTING[main]),
    other &&
      button(
        SITTING[other],
        ({ currentTarget }) => sit(/** @type {HTMLButtonElement} */ (currentTarget).form, other),
        { class: 'link' },
      ),
  );
}

/** @param {View} view */
export function roster({ table, you }) {
  /** @param {Member} member */
  const notes = ({ id, host, bot, standing, keyed, muted, away, proxy }) =>
    Object.entries({
      you: id === you?.member,
      host,
      bot,
      bench: standing === 'bench',
      witness: table.witnesses?.includes(id),
      proxy,
      keyless: !keyed && !bot && !proxy,
      muted,
      away,
    })
      .flatMap(([word, holds]) => (holds ? word : []))
      .join(' · ');
  const people = table.members.map((member) =>
    h(
      'li.who',
      { key: member.id },
      avatar(member),
      h('div', null, nameOf(member), h('span.role', null, notes(member))),
    ),
  );
  return h('ul.roster', null, people);
}

/** @param {Session} session */
export function goalOf({ about }) {
  return about?.rules_card.find(({ label }) => label === 'Goal')?.value;
}

/** @param {About} about */
export function rulesCard({ game, rules_card }) {
  const href = `/rules/${encodeURIComponent(game)}`;
  return [
    facts(rules_card.map(({ label, value }) => ({ label, value: quoted(value) }))),
    h('a.button', { href, target: '_blank' }, icon('story'), 'How to play'),
  ];
}
