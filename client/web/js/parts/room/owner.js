// What a room's owners can do, to the room and to one member.

import { readNumber } from '../../text/numbers.js';
import { plain } from '../../text/tidy.js';
import { button, field, isolated, select } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { copy } from '../../ui/share.js';
import { linkField, loopbackWarning } from '../invite.js';
import { webhookForm } from '../notices.js';
import { tick } from '../option-field.js';
import { textField } from './dialogs.js';
import { secretLink } from './membership.js';

/** @import { RoomMember } from '../../types.js' */
/** @import { Tool } from './dialogs.js' */
/** @import { Scene } from './screen.js' */

/** @param {string} title @param {string} name @param {Record<string, string>} options @param {string} chosen */
function choice(title, name, options, chosen) {
  return field(
    title,
    select(Object.entries(options), chosen, () => {}, { name }),
  );
}

/** @param {string} title @param {string} link @param {string} help */
function shareable(title, link, help) {
  return [
    linkField(title, link),
    h('p.quiet', null, help),
    h(
      'div.row',
      null,
      button('Copy the link', () => copy(link, 'Link'), { icon: 'copy' }),
    ),
    loopbackWarning(link),
  ];
}

/** The room's link, and an owner's invitations. @param {Scene} scene */
export function invite({ room, view, dialogs }) {
  const make = async () => {
    const link = await room.invite();
    const help = 'It admits one person, and is shown only now. Send it to them alone.';
    dialogs.open('An invitation', () => shareable('Invitation link', link, help));
  };
  const help = view.by_invitation
    ? "Anybody with it can read the room. To join, they need an owner's invitation."
    : 'Anybody with it can join the room, or just read it.';
  return [
    shareable("The room's link", room.link, help),
    room.isOwner &&
      view.by_invitation &&
      h(
        'div.row',
        null,
        button('Make an invitation', make, { class: 'primary' }),
        dialogs.tool({
          title: 'Withdraw invitations',
          help: 'Every invitation that has not been used will stop working.',
          yes: 'Yes, withdraw them',
          grave: true,
          run: () => room.act('uninvite'),
          done: 'The invitations are withdrawn.',
        }),
      ),
  ];
}

/** @param {Scene} scene */
export function ownerTools(scene) {
  const { room, view, dialogs } = scene;
  const webhook = () => [
    h(
      'p.quiet',
      null,
      "New tables, results and standings are announced there, and so are the notices of the room's tables. The server never shows a saved address again.",
    ),
    webhookForm((notice) => room.notify(notice), 'room_webhook', "The room's webhook"),
  ];
  return [
    h(
      'div.menu',
      null,
      dialogs.tool(settings(scene)),
      dialogs.tool(scheme(scene)),
      dialogs.tool({
        title: 'New season',
        help: `Everybody starts again from nothing. ${view.seasons.at(-1)} is kept, and cannot be reopened.`,
        fields: textField('Name (optional)', 'name', { required: false }),
        yes: 'Start the season',
        grave: true,
        run: (value) => room.act({ new_season: { name: value('name') || null } }),
        done: 'A new season has begun.',
      }),
      dialogs.opener('Webhook', webhook),
    ),
    h(
      'p.quiet',
      null,
      "Roles, bans, lost keys and points are in each member's record: press their name. Void a game under Games. To take over a table whose host has vanished, open its menu.",
    ),
  ];
}

/** @param {Scene} scene @returns {Tool} */
function settings({ room, view }) {
  return {
    title: 'Settings',
    help: "Whatever these are, anybody with the room's link can read it.",
    fields: [
      textField("The room's name", 'name', { value: view.name }),
      tick('By invitation', 'Otherwise anybody with the link can join.', {
        name: 'by_invitation',
        checked: view.by_invitation,
      }),
      tick('Any member can host', 'Otherwise only hosts and owners open tables.', {
        name: 'anybody_hosts',
        checked: view.anybody_hosts,
      }),
    ],
    yes: 'Save',
    run: (value) =>
      room.act({
        configure: {
          name: value('name'),
          by_invitation: value('by_invitation') !== '',
          anybody_hosts: value('anybody_hosts') !== '',
        },
      }),
    done: 'The settings are saved.',
  };
}

/** @param {Scene} scene @returns {Tool} */
function scheme({ room, view }) {
  const [kind, places] =
    typeof view.scheme === 'string' ? [view.scheme, []] : ['places', view.scheme.places];
  const kinds = { wins: 'A point for a win', places: 'By place', survivor: 'The Survivor formula' };
  const read = (/** @type {(name: string) => string} */ value) =>
    value('kind') === 'places' ? { places: readPlaces(value('places')) } : value('kind');
  return {
    title: 'Points scheme',
    help: `This scores ${view.seasons.at(-1)} afresh. Past seasons keep their schemes.`,
    fields: [
      choice('Scheme', 'kind', kinds, kind),
      textField('If by place: points for first, second and so on', 'places', {
        required: false,
        placeholder: '10, 6, 3',
        value: places.join(', '),
      }),
    ],
    yes: 'Score the season',
    run: (value) => room.act({ set_scheme: { scheme: read(value) } }),
    done: 'The season is scored afresh.',
  };
}

/** @param {string} typed */
function readPlaces(typed) {
  const text = plain(typed);
  if (/\d,0\d\d/.test(text)) throw new Error('Commas part the places, so write 1000 without one.');
  return text
    .split(/[\s,;/、]+/)
    .filter(Boolean)
    .map(readNumber);
}

/** @param {Scene} scene @param {RoomMember} about */
export function memberTools({ room, view, dialogs }, { id: member, name, role, presence }) {
  const [present, other] = [presence === 'present', member !== view.you?.id];
  const restore = async () => {
    const link = await room.restore(member);
    const warning = `Send it to ${name} alone: whoever opens it is them. It is shown only now.`;
    dialogs.open('Their new private link', () => secretLink(link, isolated(warning)));
  };
  /** @type {(Tool | false)[]} */
  const tools = [
    {
      title: 'Adjust points',
      help: `This changes the points of ${name} in ${view.seasons.at(-1)}. Everybody sees the reason.`,
      fields: [textField('Points, such as 5 or -5', 'points'), textField('Reason', 'reason')],
      yes: 'Adjust',
      run: async (value) =>
        room.act({
          adjust: { member, points: readNumber(value('points')), reason: value('reason') },
        }),
      done: 'The points are adjusted.',
    },
    present && {
      title: 'Change role',
      help: `As a host, ${name} opens tables and keeps set-ups. As an owner, they can do all that you can.`,
      fields: choice('Role', 'role', { member: 'Member', host: 'Host', owner: 'Owner' }, role),
      yes: 'Change it',
      run: (value) => room.act({ set_role: { member, role: value('role') } }),
      done: 'The role is changed.',
    },
    other &&
      presence !== 'banned' && {
        title: 'Restore a lost key',
        help: `${name} gets a new private link, and their old one stops working. This is public, in the room's log. Be sure who is asking.`,
        yes: 'Yes, restore',
        grave: true,
        run: restore,
      },
    other &&
      present && {
        title: 'Hand the room over',
        help: `${name} becomes an owner, and you a host. You cannot take that back.`,
        yes: 'Yes, hand over',
        grave: true,
        run: () => room.act({ hand_over: { member } }),
        done: 'The room is handed over.',
      },
    other &&
      presence !== 'banned' && {
        title: 'Ban',
        help: `${name} can finish their running games, and join no more. The reason is public.`,
        fields: textField('Reason', 'reason'),
        yes: 'Yes, ban',
        grave: true,
        run: (value) => room.act({ ban: { member, reason: value('reason') } }),
        done: 'They are banned.',
      },
    presence === 'banned' && {
      title: 'Unban',
      help: `${name} will be a member again.`,
      yes: 'Yes, unban',
      run: () => room.act({ unban: { member } }),
      done: 'They are a member again.',
    },
  ];
  return tools.map((tool) => tool && dialogs.tool(tool));
}
