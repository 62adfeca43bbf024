// Following a roll's proof as a reader would, with OpenSSL in place of the page's own code.

import assert from 'node:assert/strict';
import { createCipheriv, createHash } from 'node:crypto';

/** Works each value of the open dialog out from its rule, and gives the roll. */
export async function rollByHand(page) {
  await page.getByText('Check it by hand').click();
  const rows = await page
    .locator('.working > div')
    .evaluateAll((all) =>
      all.map((row) =>
        [...row.querySelector('dt').childNodes, row.lastChild].map((node) => node.textContent),
      ),
    );
  const values = Object.fromEntries(rows.map((row) => [row[0], row.at(-1)]));
  const rules = Object.fromEntries(rows);
  const bytes = (name) =>
    Buffer.from(
      name === 'n' ? Number(values.n).toString(16).padStart(16, '0') : values[name],
      'hex',
    );
  for (const [name, rule] of Object.entries(rules)) {
    const [, label, parts] = /H\("([^"]+)", ([^)]+)\)/.exec(rule) ?? [];
    if (!label) continue;
    const hashed = Buffer.concat([
      Buffer.from(`rollbook/1/${label}\0`),
      ...parts.split(', ').map(bytes),
    ]);
    assert.equal(createHash('sha256').update(hashed).digest('hex'), values[name], name);
  }
  const [nth] = rules.word.match(/\d+/).map(Number);
  const stream = createCipheriv('chacha20', bytes('stream'), Buffer.alloc(16)).update(
    Buffer.alloc(4 * nth),
  );
  const word = stream.readUInt32LE(4 * (nth - 1));
  const [low, span] = rules.roll.match(/\d+/g).map(Number);
  assert.deepEqual([word, low + (word % span)], [Number(values.word), Number(values.roll)]);
  return Number(values.roll);
}
