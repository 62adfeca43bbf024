// The page's own implementation of the record, against the vectors in docs/record.md.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { fromHex, toHex } from '../../client/web/js/proof/bytes.js';
import * as codec from '../../client/web/js/proof/codec.js';
import { ENTRY, EVENT } from '../../client/web/js/proof/format.js';
import { hash, sha256 } from '../../client/web/js/proof/hash.js';
import { hasSmallOrder, publicKey, verify } from '../../client/web/js/proof/keys.js';
import { Shares } from '../../client/web/js/proof/shares.js';
import { moveSeal, postHash, receiptDigest, signed } from '../../client/web/js/proof/signing.js';
import { stream } from '../../client/web/js/proof/stream.js';

const doc = readFileSync(new URL('../../docs/record.md', import.meta.url), 'utf8');
const vectors = (name) => JSON.parse(doc.split(`\`\`\`json ${name}\n`)[1].split('```')[0]);
const [dice, proofs] = [vectors('dice'), vectors('proofs')];

test('SHA-256 agrees with OpenSSL at every length of padding', () => {
  for (let length = 0; length < 300; length++) {
    const message = Uint8Array.from({ length }, (_, i) => i * 131 + length);
    assert.equal(toHex(sha256(message)), createHash('sha256').update(message).digest('hex'));
  }
});

test('dice', () => {
  const { seed, pool } = dice;
  assert.equal(hash('seed', seed), dice.commitment);
  assert.equal(hash('pool', dice.commitment, ...dice.entropy), pool);
  for (const { n, key, promise, rolls } of dice.open) {
    assert.deepEqual([hash('key', seed, n), hash('promise', key)], [key, promise]);
    const draw = stream(hash('open', key, pool));
    assert.deepEqual(
      rolls.map(([low, high]) => [low, high, draw(low, high).value]),
      rolls,
    );
  }
  for (const lane of ['secret', 'free']) {
    for (const { m, f, roll } of dice[lane]) {
      assert.equal(stream(hash(lane, seed, m ?? f, pool))(roll[0], roll[1]).value, roll[2]);
    }
  }
});

test('witnessed dice', async () => {
  const { table, held, witnesses, blend, ...rolls } = vectors('witnessed');
  for (const { seed, key, first_promise, share } of witnesses) {
    const shares = new Shares(seed, table);
    assert.deepEqual([await shares.key(), shares.promise(0)], [key, first_promise]);
    assert.deepEqual(await shares.answer(share.witness, { hold: share.hold, hash: held }), share);
  }
  assert.equal(hash('blend', dice.pool, ...witnesses.map(({ share }) => share.value)), blend);
  for (const [lane, ...source] of [
    ['open', dice.open[0].key],
    ['secret', dice.seed, 0],
    ['free', dice.seed, 0],
  ]) {
    const draw = stream(hash(lane, ...source, blend));
    assert.deepEqual(
      rolls[lane].map(([low, high]) => [low, high, draw(low, high).value]),
      rolls[lane],
    );
  }
});

test('a move is sealed and signed', async () => {
  const { table, token, post, act } = proofs;
  const place = { table, by: act.by, count: act.count };
  assert.equal(hash('token', token.token), token.hash);
  assert.equal(postHash(post), post.hash);
  assert.equal(moveSeal(place, act.salt, fromHex(act.action)), act.seal);
  const newcomer = moveSeal({ table, by: null, count: 0 }, act.salt, fromHex(act.action));
  assert.equal(newcomer, act.seal_of_a_newcomer_with_count_0);
  assert.equal(await publicKey(act.secret_key), act.key);

  const intent = { move: { scope: 'seat', verb: 'suspect', args: [{ seat: 2 }] } };
  const submission = { id: act.id, prompt: act.prompt, intent, post: null, salt: act.salt };
  const credentials = { token: token.token, secret: act.secret_key };
  const sent = await signed(submission, credentials, place, { seq: 6, hash: act.seen_hash });
  assert.deepEqual(sent.signed, { count: 4, seen: 6, signature: act.signature });
});

test('an entry and a sealed event are read and hashed', () => {
  const { entry, sealed_event: event, table } = proofs;
  assert.equal(hash('entry', entry.previous, entry.raw), entry.hash);
  assert.deepEqual(codec.decode(ENTRY, fromHex(entry.raw)), {
    seq: 7,
    at: 1893456000000,
    input: { type: 'downtime', ms: 300 },
    events: [{ type: 'downtime_allowed', ms: 300 }],
  });
  assert.equal(hash('seal', table, event.seq, event.place, event.salt, event.bytes), event.seal);
  const { lane, high, value } = codec.decode(EVENT, fromHex(event.bytes));
  assert.deepEqual([lane, high, value], ['secret', 1000, 39]);
});

test('a receipt is verified strictly', async () => {
  const { key, digest, signature } = proofs.receipt;
  assert.equal(receiptDigest({ ...proofs.receipt, hash: proofs.entry.hash }), digest);
  assert.equal(await verify(key, digest, signature), true);
  assert.equal(await verify(key, proofs.act.digest, signature), false);
  assert.equal(await verify(key, digest, 'not hex'), false);

  // With the neutral point as key and R, and S = 0, the equation holds for any message.
  const neutral = '01'.padEnd(64, '0');
  assert.equal(await verify(neutral, digest, neutral.padEnd(128, '0')), false);
  const orderEight = '26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05';
  const points = ['00'.repeat(32), `ec${'ff'.repeat(30)}7f`, orderEight, key];
  assert.deepEqual(points.map(hasSmallOrder), [true, true, true, false]);
});

test('each value has exactly one encoding', () => {
  const { u32, u64, i64, bool, string, map } = codec;
  for (const [type, value, hex] of [
    [u64, 250, 'fa'],
    [u64, 300, 'fb2c01'],
    [u64, 70000, 'fc70110100'],
    [i64, -3, '05'],
  ]) {
    assert.equal(toHex(codec.encode(type, value)), hex);
    assert.equal(codec.decode(type, fromHex(hex)), value);
  }
  for (const [type, hex, why] of [
    [u64, 'fbfa00', /longer/],
    [u32, 'fd0000000001000000', /too large/],
    [u64, 'fe', /unknown form/],
    [u64, '0100', /left over/],
    [string, 'fdffffffffffffffff', /end too soon/],
    [string, '01ff', /not valid/],
    [bool, '02', /neither/],
    [map, '02016200016100', /misplaced/],
    [EVENT, '7f', /unknown/],
  ]) {
    assert.throws(() => codec.decode(type, fromHex(hex)), why);
  }
});
