// Picks the page for the address.

import { checkPage } from './pages/check.js';
import { createPage } from './pages/create.js';
import { homePage } from './pages/home.js';
import { roomPage } from './pages/room.js';
import { rulesPage } from './pages/rules.js';
import { tablePage } from './pages/table.js';
import { applyTheme } from './parts/frame.js';
import { acceptDrops } from './parts/dropped.js';
import { show } from './ui/screen.js';

/** @param {string} path */
function pageFor(path) {
  const [, section, name = ''] = path.split('/');
  if (section === 't') return tablePage();
  if (section === 'r') return roomPage();
  if (section === 'rules') return rulesPage(name);
  if (section === 'new') return createPage();
  if (section === 'check') return checkPage();
  return homePage();
}

applyTheme();
const [page, dropped] = [pageFor(location.pathname), acceptDrops()];
show(() => [page(), dropped()]);
