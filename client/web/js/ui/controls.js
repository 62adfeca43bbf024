// Buttons, fields and notes that every page uses.

import { label } from '../text/words.js';
import { h } from './dom.js';
import { midGesture } from './gestures.js';
import { icon } from './icons.js';

/** @import { Child, Props } from './dom.js' */
/** @import { Fact } from '../types.js' */

/**
 * A control does nothing more until the work that it started has ended.
 * @param {Event} event
 * @param {() => unknown} start
 */
function unlessBusy({ currentTarget }, start) {
  const control = /** @type {Element} */ (currentTarget);
  if (control.ariaBusy === 'true') return null;
  const work = start();
  if (!(work instanceof Promise)) return work;
  control.ariaBusy = 'true';
  return work.finally(() => (control.ariaBusy = null));
}

/**
 * @param {Child} text
 * @param {(event: Event) => unknown} press
 * @param {Props} [props] `icon` names an icon to put first.
 */
export function button(text, press, { icon: name, ...props } = {}) {
  const onclick = (/** @type {Event} */ event) => unlessBusy(event, () => press(event));
  // With other words, it is another button.
  const key = typeof text === 'string' ? text : undefined;
  return h('button.button', { type: 'button', key, onclick, ...props }, name && icon(name), text);
}

/** @param {string} name @param {string} text @param {(event: Event) => unknown} onclick @param {Props} [props] */
export function iconButton(name, text, onclick, props) {
  return button(null, onclick, {
    icon: name,
    class: 'bare',
    'aria-label': text,
    title: text,
    ...props,
  });
}

/** @param {Child} text @param {Props} [props] */
export function submit(text, props) {
  return h('button.button.primary', { type: 'submit', ...props }, text);
}

/**
 * @param {string} selector
 * @param {(value: (name: string) => string, form: HTMLFormElement) => unknown} send
 * @param {...Child} children
 */
export function form(selector, send, ...children) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const data = new FormData(event.target);
    return unlessBusy(event, () => send((name) => String(data.get(name) ?? ''), event.target));
  };
  return h(selector, { onsubmit }, children);
}

/** @param {string} text @param {Child} control @param {Child} [help] */
export function field(text, control, help) {
  return h('label.field', null, h('span', null, text), control, help && h('small', null, help));
}

/**
 * Props for a control that shows `value` and reports each change.
 * @param {string} value
 * @param {(value: string) => unknown} set
 */
export function bound(value, set) {
  return { value, oninput: (/** @type {{target: HTMLInputElement}} */ e) => set(e.target.value) };
}

/**
 * A field for a few words that keeps the lines of a pasted list, which an input would join.
 * @param {Props} props
 */
export function lines(props) {
  /** @param {KeyboardEvent & {target: HTMLTextAreaElement}} event */
  const onkeydown = (event) => {
    const typing = event.shiftKey || event.isComposing || matchMedia('(pointer: coarse)').matches;
    if (event.key !== 'Enter' || typing || event.defaultPrevented) return;
    event.preventDefault();
    event.target.form?.requestSubmit();
  };
  return h('textarea', { rows: 3, 'data-enter-sends': true, onkeydown, ...props });
}

/**
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} set
 * @param {Props} [props]
 */
export function select(options, chosen, set, props) {
  return h(
    'select',
    { oninput: bound(chosen, set).oninput, ...props },
    options.map(([value, text]) =>
      h('option', { key: value, value, selected: value === chosen }, text),
    ),
  );
}

/** @param {'info' | 'warn' | 'alarm'} level @param {...Child} content */
export function note(level, ...content) {
  const role = level === 'alarm' ? 'alert' : null;
  const sign = icon(level === 'info' ? 'flag' : 'warning');
  return h('div.note', { class: level, role }, sign, h('div', null, content));
}

const RTL = String.raw`[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]`;
const RTL_RUN = new RegExp(`(${RTL}+(?:[ \\u200c\\u200d]+${RTL}+)*)`, 'u');

/**
 * A sentence in which a right-to-left name cannot swap places with the number beside it.
 * @param {string | null | undefined | false} sentence
 * @returns {Child}
 */
export function isolated(sentence) {
  return sentence && sentence.split(RTL_RUN).map((run, i) => (i % 2 ? h('bdi', null, run) : run));
}

/**
 * Asks before something that cannot be taken back.
 * @param {Child} question
 * @param {{text: string, act: () => unknown}} yes
 * @param {{text: string, act: () => unknown}} no
 */
export function confirmation(question, yes, no) {
  const mounted = (/** @type {HTMLElement} */ safe) => safe.focus();
  return h(
    'div.confirmation',
    { role: 'group', 'aria-label': 'Are you sure?' },
    h('p', null, question),
    h(
      'div.row',
      null,
      button(no.text, no.act, { mounted }),
      button(yes.text, yes.act, { class: 'danger' }),
    ),
  );
}

/** @param {Fact[]} known @param {string} [selector] */
export function facts(known, selector = 'dl.facts') {
  const rows = known.map(({ label: name, value }) => {
    const term = /^[a-z_]+$/.test(name) ? label(name) : name;
    return h('div', null, h('dt', null, isolated(term)), h('dd', null, isolated(value)));
  });
  return rows.length > 0 && h(selector, null, rows);
}

/**
 * A modal dialog, open for as long as it is drawn.
 * @param {string} title
 * @param {() => unknown} closed
 * @param {...Child} content
 */
export function sheet(title, closed, ...content) {
  const onclose = (/** @type {{target: Element}} */ event) => event.target.isConnected && closed();
  const mounted = (/** @type {HTMLDialogElement} */ dialog) => dialog.showModal();
  const onmousedown = (/** @type {Event} */ e) => {
    if (e.target === e.currentTarget && !midGesture()) closeSheet();
  };
  return h(
    'dialog.sheet',
    {
      'aria-label': title,
      tabindex: -1,
      'data-holds-focus': true,
      mounted,
      onclose,
      oncancel: closeSheet,
      onmousedown,
    },
    h('div.sheet-head', null, h('h2', null, title), iconButton('close', 'Close', closeSheet)),
    h('div.sheet-body', { key: title, tabindex: 0, 'data-holds-focus': true }, content),
  );
}

export function closeSheet() {
  const dialog = document.querySelector('dialog');
  dialog?.close();
  // The browser's own event comes later, when it could dismiss the next dialog.
  dialog?.dispatchEvent(new Event('close'));
}
