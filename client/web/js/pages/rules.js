// /rules/GAME: the game's own rules page.

import { askGames } from '../net/requests.js';
import { connect } from '../parts/connect.js';
import { deadEnd, frame, loading } from '../parts/frame.js';
import { h } from '../ui/dom.js';
import { markdown } from '../ui/markdown.js';
import { attempt, setTitle } from '../ui/screen.js';

/** @param {string} id */
export function rulesPage(id) {
  const { connection } = connect();
  let content = loading();
  const load = async () => {
    const game = (await askGames(connection)).find((one) => one.id === id.toLowerCase());
    setTitle(game ? `${game.title} rules` : 'No such game');
    if (!game) {
      content = deadEnd('This server has no such game');
      return;
    }
    const host = h('a.button.primary', { href: `/new?game=${game.id}` }, 'Host a table');
    content = h('article.panel.prose', null, markdown(game.rules), h('p', null, host));
  };
  attempt(load());
  return () => frame({ connection }, content);
}
