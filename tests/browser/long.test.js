// A table so long that the page shows a board first, and keeps a checkpoint.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import { checkpointOf, resume } from '../../client/web/js/table/checkpoint.js';
import { numberOf } from '../../client/web/js/table/origin.js';
import { Story } from '../../client/web/js/table/story.js';
import { inspect, PHONE, setUp } from './support/browser.js';
import { isDie, otherFace, parseLines, rewrite } from './support/forgery.js';
import { LongTable, RAISED_LIMITS } from './support/long-table.js';
import { press, see, until } from './support/play.js';

const { server, visit } = setUp(...RAISED_LIMITS);

/** Passes the page's messages on, as `line.change` leaves them, and notes where its histories began. */
function overhear(page, line) {
  return page.routeWebSocket(/\/ws$/, (socket) => {
    const toServer = socket.connectToServer();
    let [passed, readsHistory] = [Promise.resolve(), false];
    socket.onMessage((text) => {
      const { from } = JSON.parse(text).follow ?? {};
      if (from !== undefined) [readsHistory] = [true, line.asked.push(from)];
      toServer.send(text.replace('"compact":true', '"compact":false'));
    });
    toServer.onMessage((text) => {
      const message = JSON.parse(text);
      passed = passed.then(async () => {
        await (readsHistory ? line.change : line.changeAside)?.(message);
        socket.send(JSON.stringify(message));
      });
    });
  });
}

test('a story goes on from a checkpoint at any entry, as if it had never stopped', async () => {
  const folder = new URL('../stored/v2/transcripts/', import.meta.url);
  for (const name of readdirSync(folder)) {
    const records = parseLines(readFileSync(new URL(name, folder), 'utf8')).filter(
      ({ raw }) => raw,
    );
    const whole = new Story();
    let story = new Story();
    for (const record of records.slice(0, 60)) {
      for (const each of [whole, story]) each.add({ record });
      story = resume(structuredClone(checkpointOf(story, ''))).story;
      await story.checker.signatures.settled;
    }
    await whole.checker.signatures.settled;
    assert.equal(whole.checker.problem, null, name);
    assert.deepEqual(checkpointOf(story, ''), checkpointOf(whole, ''), name);

    const numbers = ({ checker, lines }) =>
      lines.slice(-3).map(({ roll }) => numberOf(checker, roll));
    story.forget(3);
    assert.deepEqual(numbers(story), numbers(whole), name);
    assert.ok([...whole.inputs.keys()].every((id) => story.has(id)));
  }
});

test('nothing that a checkpoint needs is in a private field, which it would leave out', () => {
  const story = new Story();
  const { checker } = story;
  for (const part of [story, checker, checker.dice, checker.senders, checker.witnesses]) {
    const hidden = String(part.constructor).match(/^ {2}#\w+(?=;| =)/gm) ?? [];
    assert.deepEqual(
      hidden.filter((name) => name.trim() !== '#signed'),
      [],
    );
  }
});

test('a signature that was still being checked at a checkpoint is checked after it', async () => {
  const story = new Story();
  const [key, digest] = ['ab'.repeat(32), '00'.repeat(32)];
  story.checker.signatures.add({ seq: 3, key, digest, signature: key + key, otherwise: 'forged' });
  const checkpoint = structuredClone(checkpointOf(story, ''));
  const { checker } = resume(checkpoint).story;
  await checker.signatures.settled;
  assert.equal(checker.problem, 'Entry 3 is wrong: forged.');
  for (const bad of [
    null,
    'x',
    { ...checkpoint, version: 0 },
    { ...checkpoint, parts: [{}] },
    { ...checkpoint, unverified: [null] },
  ]) {
    assert.equal(resume(bad), null);
  }
});

test('a finished game goes on from a checkpoint only once its secrets are in it', () => {
  const file = new URL(
    '../stored/v2/transcripts/follow-the-leader-finished.jsonl',
    import.meta.url,
  );
  const records = parseLines(readFileSync(file, 'utf8')).filter(({ raw }) => raw);
  const [opened, sealed] = [new Story(), new Story()];
  for (const record of records) {
    opened.add({ record });
    sealed.add({ record: { ...record, openings: [] } });
  }
  const [whole, lacking] = [opened, sealed].map((story) => checkpointOf(story, ''));
  assert.ok(lacking && resume(whole));
  assert.equal(resume(lacking), null);
});

test('a history makes way for a board that is slow to come, and goes on from there', async (t) => {
  const table = await LongTable.start(server);
  t.after(() => table.close());
  await table.playTo(510);
  const line = { asked: [] };
  line.changeAside = ({ view }) => view && until(() => line.asked.length > 1);
  const page = await visit(t, `/t/${table.code}`, { prepare: (it) => overhear(it, line) });
  await page.locator('.table-screen').waitFor();
  assert.deepEqual(line.asked, [0, 500]);
  assert.equal(await page.getByText('Mismatch').count(), 0);
});

test('the board comes first, a second visit reads only what is new, and lies are caught', async (t) => {
  const table = await LongTable.start(server);
  t.after(() => table.close());
  await table.playTo(270);
  let letGo;
  const held = new Promise((resolve) => (letGo = resolve));
  const line = { asked: [], change: ({ entry }) => entry?.record.seq === 260 && held };
  const page = await visit(t, table.path, { viewport: PHONE, prepare: (it) => overhear(it, line) });
  await see(page, "this board is only the server's word");
  await see(page, new RegExp(`Checking the record: 2\\d\\d of ${table.entries} entries`));
  await see(page.getByRole('region', { name: 'Board' }), 'Ann');
  await inspect(page, 'long-checking');
  letGo();

  const isShelved = () => page.evaluate(() => localStorage['rollbook.shelved']?.includes('"'));
  const checked = () => page.locator('.table-screen').waitFor();
  const revisit = async (change) => {
    await until(isShelved);
    [line.asked, line.change] = [[], change];
    await page.reload();
    await checked();
    return line.asked;
  };
  await checked();
  const length = table.entries;
  await until(isShelved);
  await page.goto('/check');
  await table.playTo(length + 1);
  line.asked = [];
  await page.goto(table.path);
  await checked();
  assert.deepEqual(line.asked, [length]);
  await page.getByRole('button', { name: /rolls checked/ }).click();
  await see(page, `${table.entries} entries, each hashed`);
  await press(page, 'Close');

  // A checkpoint that is wrong accuses nobody.
  await page.evaluate(
    (code) =>
      new Promise((done) => {
        indexedDB.open('rollbook-checked').onsuccess = ({ target: { result: database } }) => {
          const transaction = database.transaction('checkpoints', 'readwrite');
          const store = transaction.objectStore('checkpoints');
          store.get(code).onsuccess = ({ target: { result } }) => {
            result.parts[1].hashes.fill('00'.repeat(32));
            store.put(result, code);
          };
          transaction.oncomplete = () => done(database.close());
        };
      }),
    table.code,
  );
  assert.equal((await revisit()).at(-1), 0);
  assert.equal(await page.getByText('Mismatch').count(), 0);

  // The server signs for another history than the one that the checkpoint ends.
  const other = await revisit(({ receipt }) => receipt && (receipt.hash = 'ab'.repeat(32)));
  await see(page, 'does not match this history');
  assert.deepEqual(other, [table.entries, 0]);

  line.change = undefined;
  await page.reload();
  await checked();
  const next = table.entries;
  await until(isShelved);
  await table.playTo(next + 12);
  await revisit(({ entry }) => {
    if (!entry || entry.record.seq < next) return;
    rewrite(entry.record, ({ events }) => {
      for (const die of events.filter(isDie)) die.value = otherFace(die);
    });
  });
  await see(page, 'Mismatch! Do not trust this game.');
  await see(page, 'but the dice give');
});
