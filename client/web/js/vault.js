// What this browser keeps as a witness. Local storage would not do: it neither waits for the disk nor
// keeps two tabs from each other. The seed is in the same record as what was answered, so the one is
// never there without the other.

/** @import { Answered, Fork } from './proof/shares.js' */

/**
 * @typedef {{seed: string, answered?: Answered, fork?: Fork}} Witnessing
 * @typedef {(change: (kept: Witnessing | undefined) => Witnessing | undefined) => Promise<Witnessing | undefined>} Vault
 *   Changes the record with nobody else in between, and gives it once it is on disk.
 */

const STORE = 'witnessing';

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open('rollbook', 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {string} table @returns {Vault} */
export const vaultFor = (table) => async (change) => {
  const database = await open();
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, 'readwrite', { durability: 'strict' });
    const store = transaction.objectStore(STORE);
    const request = store.get(table);
    request.onsuccess = () => {
      const changed = change(request.result);
      if (!changed && request.result) store.delete(table);
      else if (changed !== request.result) store.put(changed, table);
      transaction.oncomplete = () => resolve(changed);
    };
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
};
