// The package's whole interface. It is built on the page's own connection, signing and checking.

export { Refused } from '../web/js/net/connection.js';
export { create, follow } from './opening.js';

/** @typedef {import('./table.js').Table} Table */
/** @typedef {import('../web/js/types.js').Move} Move */
/** @typedef {import('../web/js/types.js').View} View */
