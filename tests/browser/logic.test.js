// The parts of the client that need no browser: narrowing moves, pacing rolls and reading input.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { peek } from '../../client/web/js/net/requests.js';
import { nextStep } from '../../client/web/js/table/choices.js';
import { Reveal } from '../../client/web/js/table/reveal.js';
import { markdown } from '../../client/web/js/ui/markdown.js';
import { oneLine, paragraphs, seconds, tableCode } from '../../client/web/js/ui/words.js';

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

test('input is read as people type it', () => {
  assert.equal(oneLine(' Zoe\u0308 \t\u00a0 Ann\u200b\u202e '), 'Zoë Ann');
  assert.equal(paragraphs(' One  \r\n\r\n two\u0007 '), 'One\n\ntwo');
  assert.equal(tableCode(' oiabc-defgl\n'), '01ABCDEFG1');
  assert.equal(tableCode('https://example.org/t/01abcdefgh#seat=00'), '01ABCDEFGH');
  assert.equal(tableCode('01ABCDEFGU'), null);
  const times = ['90s', ' 5 Mins', '1h 30m', '1.5 hours', '2 days', '3', 'soon', '5ms', ''];
  assert.deepEqual(times.map(seconds), [90, 300, 5400, 5400, 172800, 180, null, null, null]);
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

test('a look at a paused table is not taken for a player who has returned', async () => {
  const tokensSent = async (paused) => {
    const tokens = [];
    const request = async ({ subscribe }) => tokens.push(subscribe.token) && { table: { paused } };
    await peek({ request }, 'CODE', 'secret');
    return tokens;
  };
  assert.deepEqual(await tokensSent({ by_host: false }), [null]);
  assert.deepEqual(await tokensSent(null), [null, 'secret']);
});
