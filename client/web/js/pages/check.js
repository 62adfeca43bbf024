// /check: choose a transcript to check.

import { checkFile } from '../parts/dropped.js';
import { frame } from '../parts/frame.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { setTitle } from '../ui/screen.js';

export function checkPage() {
  setTitle('Check a game');
  /** @param {{target: HTMLInputElement}} event */
  const onchange = async ({ target }) => {
    if (target.files?.[0]) await checkFile(target.files[0]);
    target.value = '';
  };
  return () =>
    frame(
      {},
      h('h1', null, 'Check a game'),
      h(
        'p',
        null,
        'Before anybody joins, the server commits to a secret seed. At the end it reveals the seed, and anybody can roll every die again.',
      ),
      h(
        'label.felt.drop',
        null,
        icon('sealed'),
        h('strong', null, 'Drop a transcript here'),
        h('span.button', null, 'Choose a file'),
        h('span', null, 'It is checked in this page, and sent nowhere.'),
        h('input.unseen', { type: 'file', onchange }),
      ),
      h(
        'p.quiet',
        null,
        "A table's menu has its transcript. This page checks the chain, the receipt, the seed and every roll. ",
        h('code', null, 'rollbook audit'),
        ' checks the rules too.',
      ),
    );
}
