// Where this browser keeps what it has checked of its latest long tables. It is a cache, so whatever
// goes wrong here costs only time.

import { shelved } from './store.js';

/**
 * @typedef {object} Shelf One table's place.
 * @property {() => boolean} has Known at once, so that no other table waits for the database.
 * @property {() => Promise<unknown>} get
 * @property {(make: () => unknown) => Promise<unknown>} put What `make` gives is copied at once.
 * @property {() => Promise<unknown>} clear
 */

const STORE = 'checkpoints';
const MOST_TABLES = 4;
/** A database can be slow to open for good, as while another tab is deleting it. */
const OPEN_MS = 2000;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open('rollbook-checked', 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    setTimeout(reject, OPEN_MS);
  });
}

/**
 * Gives the request's result, or null if anything fails.
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} work
 */
async function transact(mode, work) {
  try {
    const database = await open();
    return await new Promise((resolve, reject) => {
      const transaction = database.transaction(STORE, mode);
      const request = work(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    }).finally(() => database.close());
  } catch {
    return null;
  }
}

/** Latest first. */
function tables() {
  const kept = shelved().get();
  return Array.isArray(kept) ? kept : [];
}

/** @param {string} table @returns {Shelf} */
export function shelfFor(table) {
  const others = () => tables().filter((other) => other !== table);
  return {
    has: () => tables().includes(table),
    get: () => transact('readonly', (store) => store.get(table)),
    async put(make) {
      const stored = await transact('readwrite', (store) => {
        for (const old of others().slice(MOST_TABLES - 1)) store.delete(old);
        return store.put(make(), table);
      });
      if (stored) shelved().set([table, ...others()].slice(0, MOST_TABLES));
    },
    async clear() {
      if (!tables().includes(table)) return;
      shelved().set(others());
      await transact('readwrite', (store) => store.delete(table));
    },
  };
}
