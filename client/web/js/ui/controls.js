// Buttons, fields and notes that every page uses.

import { h } from './dom.js';
import { icon } from './icons.js';
import { label } from './words.js';

/** @import { Child, Props } from './dom.js' */
/** @import { Fact } from '../types.js' */

/**
 * @param {Child} text
 * @param {(event: Event) => unknown} onclick
 * @param {Props} [props] `icon` names an icon to put first.
 */
export function button(text, onclick, { icon: name, ...props } = {}) {
  return h('button.button', { type: 'button', onclick, ...props }, name && icon(name), text);
}

/** @param {string} name @param {string} text @param {(event: Event) => unknown} onclick */
export function iconButton(name, text, onclick) {
  return button(null, onclick, { icon: name, class: 'bare', 'aria-label': text, title: text });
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
    return send((name) => String(data.get(name) ?? ''), event.target);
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

/** @param {Fact[]} known @param {string} [selector] */
export function facts(known, selector = 'dl.facts') {
  const rows = known.map(({ label: name, value }) => {
    const term = /^[a-z_]+$/.test(name) ? label(name) : name;
    return h('div', null, h('dt', null, term), h('dd', null, value));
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
  const onmousedown = (/** @type {Event} */ e) => e.target === e.currentTarget && closeSheet();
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
