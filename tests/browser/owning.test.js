// What a room's owners do.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspect, setUp } from './support/browser.js';
import { hostTable, press, see } from './support/play.js';
import { askToJoin, follow, foundRoom, member, onPhone } from './support/rooms.js';
import { readLinkAndClose, standingsOn, useDialog } from './support/rooms.js';
import { mockWebhook } from './support/webhook.js';

const rig = setUp();
const { server } = rig;

test('an owner invites, bans, restores and hands over', async (t) => {
  const { owner: ann, path } = await foundRoom(rig, t);
  await press(ann, 'Owner tools');
  await inspect(ann, 'room-owner');
  await press(ann, 'Settings');
  await ann.getByLabel('By invitation').check();
  await useDialog(ann, { "The room's name": 'Inner Circle' }, 'Save');
  await press(ann, 'Invite');
  await press(ann, 'Make an invitation');
  const invitation = await readLinkAndClose(ann, 'Invitation link');
  const bob = await member(rig, t, invitation, 'Bob');
  assert.equal(new URL(bob.url()).hash, '');
  const late = await onPhone(rig, t, path);
  await see(late, 'This room is by invitation');
  await late.goto(invitation);
  await askToJoin(late, 'Cy');
  await see(late.getByRole('alert'), 'used or withdrawn');
  await useDialog(ann, 'Invite', 'Withdraw invitations', 'Yes, withdraw them');

  await press(ann, 'Members');
  await press(ann, 'Bob');
  await inspect(ann, 'room-member');
  await useDialog(ann, 'Ban', { Reason: 'Spam' }, 'Yes, ban');
  await see(bob, 'You are banned');
  await useDialog(ann, 'Bob', 'Unban', 'Yes, unban');
  for (const name of ['Bob', 'Restore a lost key', 'Yes, restore']) await press(ann, name);
  const restoring = await readLinkAndClose(ann);
  await bob.goto(restoring);
  await see(bob, 'You are Bob.');
  await see(await onPhone(rig, t, restoring), 'This private link no longer works');
  await useDialog(ann, 'Bob', 'Hand the room over', 'Yes, hand over');
  await see(bob, 'Owner tools');
  assert.equal(await ann.getByText('Owner tools').count(), 0);

  await press(ann, 'Start a game');
  await follow(ann, 'Set up a table');
  await follow(bob, await hostTable(ann));
  for (const name of ['Menu', 'Take over as host', 'Yes, take over']) await press(bob, name);
  await see(bob.getByRole('alert'), /The host (is here|has acted lately)/);
});

test('an owner keeps points and seasons, long lists are paged, and the webhook is set once', async (t) => {
  const webhook = await mockWebhook(t, server);

  const { owner: ann, path } = await foundRoom(rig, t);
  await ann.evaluate(async (code) => {
    const { Connection } = await import('/assets/js/net/connection.js');
    const { sendSigned } = await import('/assets/js/room/requests.js');
    const connection = new Connection(location.origin, { changed() {} });
    for (let n = 10; n < 36; n++) {
      const join = { name: `Player ${n}`, key: null };
      await sendSigned(connection, code, String(n).repeat(32), { join });
    }
  }, path.slice('/r/'.length));
  await press(ann, 'Members');
  await press(ann, 'Next');
  await see(ann, 'Page 2 of 2');
  assert.deepEqual(await ann.locator('.roster .name').allInnerTexts(), ['Player 34', 'Player 35']);
  await press(ann, 'Player 35');
  await press(ann, 'Change role');
  await ann.getByRole('combobox', { name: 'Role' }).selectOption('Host');
  await useDialog(ann, 'Change it');
  await see(ann.locator('.roster'), 'Host');
  const adjustment = { 'such as 5': '−1,000', Reason: 'Late' };
  await useDialog(
    ann,
    { 'Find a member': 'player 12' },
    'Find',
    'Adjust points',
    adjustment,
    'Adjust',
  );

  await press(ann, 'Standings');
  await useDialog(
    ann,
    'Owner tools',
    'New season',
    { 'Name (optional)': 'Spring' },
    'Start the season',
  );
  await press(ann, 'Owner tools');
  await press(ann, 'Points scheme');
  await ann.getByRole('combobox', { name: 'Scheme' }).selectOption('By place');
  await useDialog(ann, { 'If by place': '10,6, 3' }, 'Score the season');
  await see(ann, 'Points go to 3 places: 10, 6, 3.');
  assert.deepEqual(await standingsOn(ann), []);
  await ann.getByRole('combobox', { name: 'Season' }).selectOption('1');
  await see(ann, 'A win is worth one point.');
  assert.deepEqual(await standingsOn(ann), [['1', 'Player 12', '-1,000', '0', '0']]);

  await press(ann, 'My membership');
  await press(ann, 'Mention me');
  await ann.getByLabel('user id').fill('80351110224678912');
  await press(ann, 'Save');
  await see(ann, 'Mention me: saved');
  await press(ann, 'Close');
  await press(ann, 'Owner tools');
  await press(ann, 'Webhook');
  await ann.getByLabel('Address').fill(webhook.url);
  await press(ann, 'Save');
  await see(ann, "The room's webhook: saved");
  await ann.goto(`/new?game=hunger-games&room=${path.slice('/r/'.length)}`);
  await ann.getByLabel('By post').check();
  await hostTable(ann, { bots: 1 });
  await webhook.hears('Sign-up is open');
  await press(ann, 'Take a seat as Ann');
  await see(ann, '2 of 64');
  await press(ann, 'Start the game');
  await webhook.hears('<@80351110224678912>');
});
