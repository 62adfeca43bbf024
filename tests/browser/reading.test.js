// The page's readers, against the vectors that the command's readers pass too.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { readLink } from '../../client/web/js/text/links.js';
import { readNumber } from '../../client/web/js/text/numbers.js';
import { readTime } from '../../client/web/js/text/times.js';

const vectors = JSON.parse(readFileSync(new URL('../vectors/typed.json', import.meta.url), 'utf8'));

for (const [kind, read] of Object.entries({
  numbers: readNumber,
  times: readTime,
  links: (typed) => readLink(typed).code,
})) {
  test(`${kind} are read rightly or refused`, () => {
    assert.ok(vectors[kind].length > 0);
    for (const [typed, meant] of vectors[kind]) {
      if (meant === null) assert.throws(() => read(typed), { name: 'Error' }, typed);
      else assert.equal(read(typed), meant, typed);
    }
  });
}

test('a private link keeps its credentials through wrapping, and is refused if cut short', () => {
  const [token, secret] = ['ab', 'cd'].map((pair) => pair.repeat(32));
  const link = `https://example.org/t/7Q2MX9KD4B#seat=${token}.${secret}`;
  for (const pasted of [
    link,
    `${link}.`,
    `||${link}||`,
    `${link}%7C%7C`,
    `${link.slice(0, 72)}\n${link.slice(72)}`,
  ]) {
    assert.deepEqual(readLink(pasted).credentials, { token, secret }, pasted);
  }
  assert.throws(() => readLink(link.slice(0, -3)), /cut short/);
});
