// The parts of the client that need no browser: narrowing moves, pacing rolls and reading input.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Expander } from '../../client/web/js/net/compact.js';
import { nextStep } from '../../client/web/js/table/choices.js';
import { tally } from '../../client/web/js/table/luck.js';
import { Reveal } from '../../client/web/js/table/reveal.js';
import { markdown } from '../../client/web/js/ui/markdown.js';
import { oneLine, paragraphs } from '../../client/web/js/text/tidy.js';

const form = (...slots) => ({ slots });
const seats = (among, min = 1, max = min) => ({ kind: 'seats', label: 'target', among, min, max });
const word = (...among) => ({ kind: 'word', label: 'kind', among });

test('the next choices are those of every form that still fits', () => {
  const forms = [form(seats([1, 2]), word('a')), form(seats([2, 3]), word('b'))];
  assert.deepEqual(nextStep(forms, []).choices, [{ seat: 1 }, { seat: 2 }, { seat: 3 }]);
  assert.deepEqual(nextStep(forms, [{ seat: 1 }]).choices, [{ word: 'a' }]);
  assert.deepEqual(nextStep(forms, [{ seat: 2 }]).choices, [{ word: 'a' }, { word: 'b' }]);
  assert.equal(nextStep(forms, [{ seat: 1 }, { word: 'a' }]).complete, true);
  assert.equal(nextStep(forms, [{ seat: 1 }, { word: 'b' }]), null);
});

test('several seats are picked one at a time, and none twice', () => {
  const rally = [form(seats([1, 2, 3], 1, 2))];
  assert.equal(nextStep(rally, []).complete, false);
  const one = nextStep(rally, [{ seat: 2 }]);
  assert.deepEqual([one.complete, one.choices], [true, [{ seat: 1 }, { seat: 3 }]]);
  assert.deepEqual(nextStep(rally, [{ seat: 2 }, { seat: 1 }]).choices, []);
  assert.equal(nextStep(rally, [{ seat: 2 }, { seat: 2 }]), null);
  const ambush = [form(seats([1, 2], 2), seats([5]))];
  assert.deepEqual(nextStep(ambush, [{ seat: 1 }, { seat: 2 }]).choices, [{ seat: 5 }]);
});

test('any number of seats can come before a text', () => {
  const reason = { kind: 'text', label: 'reason', max: 9 };
  const out = [form(seats([1, 2, 3], 1, 3), reason)];
  assert.deepEqual(nextStep(out, []).typed, []);
  const one = nextStep(out, [{ seat: 2 }]);
  assert.deepEqual([one.complete, one.choices.length, one.typed], [false, 2, [reason]]);
  assert.equal(nextStep(out, [{ seat: 2 }, { text: 'fell' }]).complete, true);
  assert.equal(nextStep(out, [{ text: 'fell' }]), null);
});

test('a shorter form makes the rest optional', () => {
  const number = { kind: 'number', label: 'hp', min: 0, max: 50 };
  const orders = [form(seats([1])), form(seats([1]), number)];
  const step = nextStep(orders, [{ seat: 1 }]);
  assert.deepEqual([step.complete, step.typed], [true, [number]]);
  assert.equal(nextStep(orders, [{ seat: 1 }, { number: 0 }]).complete, true);
  assert.equal(nextStep(orders, [{ seat: 1 }, { number: 51 }]), null);
});

/** Each character of `story` is a line, and `R` a roll. */
function revealing(t, story, revealed_by) {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  let now = 0;
  const reveal = new Reveal(
    () => now,
    () => {},
  );
  const view = { table: { reveal_ms: 500, revealed_by } };
  reveal.add(
    view,
    [...story].map((line) => ({ roll: line === 'R' })),
  );
  const after = (ms) => {
    now += ms;
    t.mock.timers.tick(ms);
    return [reveal.lines, reveal.view === view];
  };
  return { reveal, after };
}

test('rolls come one by one, and the view only after them', (t) => {
  const { after } = revealing(t, '.R.R.', 1000);
  assert.deepEqual(
    [after(0), after(499), after(1), after(500)],
    [
      [2, false],
      [2, false],
      [4, false],
      [5, true],
    ],
  );
});

test('rolls hurry to be done in time', (t) => {
  const { after } = revealing(t, 'RRRR', 400);
  assert.deepEqual(
    [after(100), after(100), after(100), after(100)],
    [
      [2, false],
      [3, false],
      [4, false],
      [4, true],
    ],
  );
});

test('rolls can be skipped', (t) => {
  const { reveal, after } = revealing(t, 'RR.', 1000);
  reveal.skip();
  assert.deepEqual(after(0), [3, true]);
});

test('dice of any size are tallied against their exact chances', () => {
  const faces = (low, high) =>
    Array.from({ length: high - low + 1 }, (_, i) => ({ low, high, value: low + i }));
  const { bands, height } = tally([...faces(1, 6), ...faces(5, 6), ...faces(1, 20)]);
  assert.deepEqual(
    bands.map(({ rolled }) => rolled),
    [7, 5, 6, 5, 5],
  );
  for (const { rolled, expected } of bands) assert.ok(Math.abs(rolled - expected) < 1e-9);
  assert.equal(height.toFixed(6), '0.500000');
  // A hundred coins have a standard deviation of five heads.
  const tails = tally(Array(100).fill({ low: 1, high: 2, value: 1 }));
  assert.deepEqual([tails.height, tails.margin.toFixed(3)], [0, '0.098']);
});

test('input is read as people type it', () => {
  assert.equal(oneLine(' Zoe\u0308 \t\u00a0 Ann\u200b\u202e '), 'Zoë Ann');
  assert.equal(paragraphs(' One  \r\n\r\n two\u0007 '), 'One\n\ntwo');
});

test('Markdown becomes elements, and markup in it stays text', () => {
  const outline = (shape) => {
    if (Array.isArray(shape)) return shape.map(outline).join('');
    return shape.selector ? `${shape.selector}(${outline(shape.children)})` : shape;
  };
  const source = '# A\nSay `x` <b>\n\n- **one**\n- two\n\n| a |\n|---|\n| b |\n';
  assert.equal(
    outline(markdown(source)),
    'h1(A)p(Say code(x) <b>)ul(li(strong(one))li(two))div.scrolls(table(thead(tr(th( a )))tbody(tr(td( b )))))',
  );
});

test('imports between folders run one way', () => {
  const order = [
    'main.js',
    'pages',
    'parts',
    'ui',
    'table',
    'room',
    'shelf.js',
    'store.js',
    'vault.js',
    'net',
    'text',
    'proof',
    'types.js',
  ];
  const root = new URL('../../client/web/js/', import.meta.url);
  const rank = (url) => order.indexOf(url.href.slice(root.href.length).split('/')[0]);
  for (const name of readdirSync(root, { recursive: true }).filter((one) => one.endsWith('.js'))) {
    const file = new URL(name, root);
    assert.ok(rank(file) >= 0, `${name} has no place in the order`);
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)) {
      assert.ok(rank(new URL(path, file)) >= rank(file), `${name} imports ${path}`);
    }
  }
});

test('a compact frame of a kind that a later release adds is passed over', () => {
  assert.deepEqual(new Expander().expand(Uint8Array.of(2, 255, 255).buffer), {});
});
