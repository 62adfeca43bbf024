// The page's checker against lies about witnessed dice, and what its witness will answer.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Checker } from '../../client/web/js/proof/checker.js';
import { decode, encode } from '../../client/web/js/proof/codec.js';
import { ENTRY } from '../../client/web/js/proof/format.js';
import { decide } from '../../client/web/js/proof/shares.js';
import { checkTranscript } from '../../client/web/js/proof/transcript.js';
import { isWitnessed } from '../../client/web/js/proof/witnesses.js';
import { parseLines, rechain } from './support/forgery.js';

const vector = (name) => readFileSync(new URL(`../vectors/${name}.jsonl`, import.meta.url));

/** In this game, two witnesses join in entries 4 and 5. Each of these holds has their shares after it. */
const [START, FREE_ROLL, MOVE] = [6, 9, 13];
const OTHER = 'ab'.repeat(32);

/** Checks the first entries of the game, changed by a server that then mends its chain. */
async function checked(length, change = () => {}) {
  const lines = parseLines(vector('witnessed').toString()).slice(1, 1 + length);
  const entries = lines.map(({ raw }) => decode(ENTRY, Buffer.from(raw, 'base64')));
  change(entries);
  const records = entries.map((entry, seq) => {
    const raw = Buffer.from(encode(ENTRY, { ...entry, seq })).toString('base64');
    return { seq, raw, openings: [] };
  });
  const checker = new Checker();
  for (const record of rechain(records)) checker.add(record);
  await checker.signatures.settled;
  return checker;
}

test('a witnessed game checks, and a drop leaves its rolls unwitnessed', async () => {
  const whole = await checkTranscript(vector('witnessed'));
  assert.deepEqual([whole.problem, whole.complete], [null, true]);
  assert.ok(whole.rolls.every(({ hold }) => isWitnessed(hold)));
  const dropped = await checkTranscript(vector('witnessed-dropped'));
  assert.deepEqual([dropped.problem, dropped.complete], [null, true]);
  assert.ok(dropped.rolls.every(({ hold, seq }) => isWitnessed(hold) === seq < MOVE));
});

const [FIRST, LAST] = [MOVE + 1, MOVE + 2];
const released = (entries, seq = LAST) => entries[seq].events[0];
const dropOf = (member) => ({ type: 'witness_dropped', member, name: 'Wit' });

for (const [lie, change, why] of [
  ['changes a held move', (all) => all[MOVE].input.prompt++, /13 .* sender did not sign/],
  [
    'changes when it held a move',
    (all) => (all[MOVE].at--, all.pop()),
    /14 .* did not sign that share/,
  ],
  ['drops a held move', (all) => all.splice(MOVE, 1), /not for a hold that is open/],
  [
    'lets a timeout overtake',
    (all) => all.splice(LAST, 1, { ...all[12], at: all[FIRST].at }),
    /overtakes/,
  ],
  ['moves on beside a share', (all) => all[FIRST].events.push({ type: 'forced' }), /overtakes/],
  [
    'moves on beside a hold',
    (all) => all[MOVE].events.unshift({ type: 'forced' }),
    /beside its hold/,
  ],
  ['asks twice for one share', (all) => all[MOVE].events[0].hold--, /the next is 2/],
  [
    'counts one share twice',
    (all) => (all[LAST].input = all[FIRST].input),
    /witness that the table waits for/,
  ],
  [
    'reuses a share',
    (all) => (all[FIRST].input.value = all[FREE_ROLL + 1].input.value),
    /not the one that .* promised/,
  ],
  [
    'forges a promise',
    (all) => (all[LAST].input.next_promise = OTHER),
    /15 .* did not sign that share/,
  ],
  [
    'blends another share',
    (all) => (released(all).shares[0] = OTHER),
    /not those that the witnesses gave/,
  ],
  [
    'blends in another order',
    (all) => released(all).shares.reverse(),
    /not those that the witnesses gave/,
  ],
  ['leaves a share out', (all) => all.splice(FIRST, 1), /leaves out the share/],
  ['keeps the shares to itself', (all) => (all[LAST].events = []), /does not release/],
  ['takes the shares and skips the move', (all) => all[LAST].events.splice(1), /rolls nothing/],
  [
    'rolls without a hold',
    (all) => (all[MOVE].events = all[LAST].events.slice(1)),
    /without the witnesses/,
  ],
  [
    'ends the game without a hold',
    (all) => (all[MOVE].events = [{ type: 'ended', outcome: 'draw' }]),
    /ends without the witnesses/,
  ],
  ['drops a witness in silence', (all) => all[12].events.push(dropOf(4)), /nobody asked for/],
  [
    'swaps a witness for its own',
    (all) => (all[4].events[0].promise = OTHER),
    /as they asked to be/,
  ],
  ['invents a witness', (all) => all[3].events.push(all[4].events[0]), /only by asking/],
  [
    'starts with no witness',
    (all) => (all.splice(4, 2), (all[4].events = [{ type: 'started', seats: [], pool: OTHER }])),
    /without a witness/,
  ],
  ['calls the table ordinary', (all) => (all[0].input.versions.dice = 1), /has none/],
  ['times out early', (all) => (all[12].at = all[11].at), /before a deadline/],
  ['repeats an input', (all) => (all[FREE_ROLL].input.id = all[START].input.id), /repeats/],
  ['strips a signature', (all) => (all[MOVE].input.proof = null), /signed exactly if/],
]) {
  test(`a server that ${lie} is caught`, async () => {
    assert.match((await checked(LAST + 1, change)).problem, why);
  });
}

test('a witness answers each hold for one hash, and in order', async () => {
  const receiptFor = ({ hashes }, seq = hashes.length - 1) => ({ seq, hash: hashes[seq] });
  const [start, roll, move] = await Promise.all(
    [START, FREE_ROLL, MOVE].map((seq) => checked(seq + 1)),
  );
  const [{ key }] = start.witnesses.all;
  const ask = (checker, last) => decide(checker, key, receiptFor(checker), last);
  assert.deepEqual(decide(start, key, receiptFor(start, START - 1), undefined), {});
  const first = ask(start).answer;
  const second = ask(roll, first).answer;
  assert.deepEqual([first.hold, second.hold, second.seq], [0, 1, FREE_ROLL]);
  assert.equal(ask(roll, second).answer, second);
  assert.deepEqual(ask(start, second), {}, 'a tab that lags');
  assert.match(ask(move, first).refusal, /does not remember/);

  const downtime = (at) => ({ at, input: { type: 'downtime', ms: 1 }, events: [] });
  const forks = [
    await checked(FREE_ROLL + 1, (all) => all[FREE_ROLL].at++),
    await checked(FREE_ROLL + 1, (all) => all.splice(FREE_ROLL, 0, downtime(++all[FREE_ROLL].at))),
  ];
  for (const fork of forks) {
    assert.equal(fork.problem, null);
    assert.deepEqual(ask(fork, second), { fork: { answered: second, shown: receiptFor(fork) } });
  }
  // The answer was for the longer history, and the hold now comes before its entry.
  assert.ok(ask(roll, ask(forks[1], first).answer).fork);
});
