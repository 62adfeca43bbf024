// A table before its game: taking a seat, who is here, and the rules card.

import { setting } from '../store.js';
import { command, sitDown } from '../table/actions.js';
import { mayUse, memberOf } from '../table/people.js';
import { button, facts, field, form, submit } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { quoted } from '../ui/words.js';
import { avatar, nameOf } from './avatar.js';
import { invitation } from './invite.js';

/** @import { Session } from '../table/session.js' */
/** @import { About, Member, View } from '../types.js' */

/** @param {Session} session @param {View} view */
export function lobby(session, view) {
  const { table } = view;
  const seated = table.members.filter(({ standing }) => standing === 'player').length;
  return [
    h(
      'section.felt.welcome',
      { 'data-holds-focus': true, tabindex: -1 },
      welcome(session, view, seated),
    ),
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

/** @param {Session} session @param {View} view @param {number} seated */
function welcome(session, view, seated) {
  const { table, you } = view;
  const standing = memberOf(table, you?.member)?.standing ?? 'out';
  const full = seated >= table.seat_cap;
  const say = (/** @type {string} */ title, /** @type {string} */ text) => [
    h('h2', null, title),
    h('p', null, text),
  ];
  if (you?.host) {
    return [
      say(
        'Your table is open',
        standing === 'player'
          ? 'Start when everybody is here.'
          : 'Take a seat to play, or stay out and referee.',
      ),
      standing === 'out' && !full && joinForm(session, ['join']),
      h(
        'div.row',
        null,
        button('Start the game', () => command(session, 'start'), {
          icon: 'play',
          class: standing === 'player' && 'primary',
        }),
        mayUse(view, 'add-bots') &&
          button('Add a bot', () => command(session, 'add-bots'), { icon: 'bot' }),
      ),
    ];
  }
  if (standing === 'player') return say('You are in', 'The game begins when the host starts it.');
  if (standing === 'bench')
    return say('You are on the bench', 'The host can give you a seat that falls free.');
  if (table.locked)
    return say('This table is locked', 'You can watch, or ask the host to unlock it.');
  if (full)
    return [
      say('Every seat is taken', 'You can watch, or wait as a substitute.'),
      joinForm(session, ['bench']),
    ];
  return [
    say('Pull up a chair', 'All it takes is a name. Or just watch.'),
    joinForm(session, ['join', 'bench']),
  ];
}

/**
 * @param {Session} session
 * @param {('join' | 'bench')[]} ways The first is the main one.
 */
export function joinForm(session, [main, other]) {
  const texts = { join: 'Take a seat', bench: 'Sit on the bench' };
  /** @param {HTMLFormElement | null} element @param {'join' | 'bench'} how */
  const sit = async (element, how) => {
    const name = element?.querySelector('input')?.value ?? '';
    if (!element || element.ariaBusy === 'true') return;
    element.ariaBusy = 'true';
    await sitDown(session, name, how).finally(() => (element.ariaBusy = null));
    setting('name').set(name);
  };
  const mounted = (/** @type {HTMLInputElement} */ input) =>
    (input.value = setting('name').get() ?? '');
  return form(
    'form.inline.join',
    (_, element) => sit(element, main),
    field('Your name', h('input', { required: true, autocomplete: 'nickname', mounted })),
    submit(texts[main]),
    other &&
      button(
        texts[other],
        ({ currentTarget }) => sit(/** @type {HTMLButtonElement} */ (currentTarget).form, other),
        { class: 'link' },
      ),
  );
}

/** @param {View} view */
export function roster({ table, you }) {
  /** @param {Member} member */
  const notes = ({ id, host, bot, standing, keyed, muted, away }) =>
    Object.entries({
      you: id === you?.member,
      host,
      bot,
      bench: standing === 'bench',
      keyless: !keyed && !bot,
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

/** @param {About} about */
export function rulesCard({ game, title, rules_card }) {
  const href = `/rules/${encodeURIComponent(game)}`;
  return [
    facts(rules_card.map(({ label, value }) => ({ label, value: quoted(value) }))),
    h('a.button', { href, target: '_blank' }, icon('book'), `How to play ${title}`),
  ];
}
