// What surrounds every page: the masthead, and warnings about the connection.

import { forgetful, setting } from '../store.js';
import { isPinned } from '../table/trust.js';
import { button, iconButton, note } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { Child } from '../ui/dom.js' */

export function applyTheme() {
  document.documentElement.dataset.theme = setting('theme').get() ?? 'auto';
}

export function switchTheme() {
  const usual = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const other = (setting('theme').get() ?? usual) === 'dark' ? 'light' : 'dark';
  setting('theme').set(other === usual ? null : other);
  applyTheme();
}

/**
 * @param {{connection?: Connection, kind?: string, title?: string, tools?: Child}} page
 * @param {...Child} content
 */
export function frame({ connection, kind = 'narrow', title, tools }, ...content) {
  const logo = h('img', { src: '/assets/icon.svg', alt: '', width: 30, height: 30 });
  const usual = [
    h('a', { href: '/new' }, 'Host'),
    h('a', { href: '/check' }, 'Check'),
    iconButton('theme', 'Switch between light and dark', switchTheme),
  ];
  return [
    h(
      'header.masthead',
      null,
      h('a.brand', { href: '/' }, logo, h('span', { class: title && 'unseen' }, 'Rollbook')),
      title && h('h1', null, title),
      h('nav', { 'aria-label': tools ? 'Table' : 'Site' }, tools ?? usual),
    ),
    h(
      'main',
      { class: kind, tabindex: -1, 'data-holds-focus': true },
      connection?.lost &&
        h('p.offline', { role: 'alert' }, icon('warning'), 'Connection lost. Reconnecting…'),
      connection?.hello &&
        !isPinned(connection.hello.server_key) &&
        changedKey(connection.hello.server_key),
      forgetful() &&
        note(
          'warn',
          'This browser stores nothing for this site. Save your private link to keep your seat.',
        ),
      content,
    ),
  ];
}

/** @param {string} key */
function changedKey(key) {
  return note(
    'alarm',
    h('strong', null, "This server's key has changed since your first visit."),
    h('p', null, 'It may have been set up afresh, or it may be another server. Ask its operator.'),
    h('p', null, 'The new key is ', h('code', null, key), '.'),
    button('Trust the new key', () => setting('server-key').set(key)),
  );
}

export function loading() {
  return h('p.loading', { role: 'status' }, 'Loading…');
}

/** @param {string} title @param {...Child} explanation */
export function deadEnd(title, ...explanation) {
  const home = h('a.button', { href: '/' }, 'See all tables');
  return h('section.panel.dead-end', null, h('h1', null, title), explanation, home);
}
