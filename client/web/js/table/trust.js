// Holds a table's history against what this browser knew before it was sent.

import { postHash } from '../proof/signing.js';
import { receiptFor, setting } from '../store.js';

/** @import { Seat } from '../store.js' */
/** @import { ChatMessage, Receipt } from '../types.js' */
/** @import { Story } from './story.js' */

/**
 * Pins the server's key on first use, and tells whether this is still it.
 * @param {string} key
 */
export function isPinned(key) {
  const pin = setting('server-key');
  if (!pin.get()) pin.set(key);
  return pin.get() === key;
}

/**
 * Checks a receipt, and keeps it if it continues the history of the one kept so far.
 * @param {Story} story
 * @param {string} table
 * @param {Receipt} receipt
 */
export async function takeReceipt({ checker }, table, receipt) {
  await checker.addReceipt(receipt);
  const kept = receiptFor(table).get();
  const continues = !kept || checker.hashes[kept.seq] === kept.hash;
  if (checker.receipt && !checker.problem && continues) {
    if (checker.receipt.seq > (kept?.seq ?? -1)) receiptFor(table).set(checker.receipt);
  }
}

/**
 * @param {Story} story A whole history, up to now.
 * @param {{table: string, serverKey: string, kept: Receipt | null}} known As of subscribing.
 */
export function checkHistory({ checker }, { table, serverKey, kept }) {
  if (checker.unsupported) return;
  if (checker.charter?.table !== table) checker.fail('The record is that of another table.');
  if (checker.charter?.server_key !== serverKey) {
    checker.fail('The record names another key than the server has.');
  }
  if (kept && checker.hashes[kept.seq] !== kept.hash) {
    checker.fail(
      `The history has been rewritten: it lacks entry ${kept.seq} as the server signed it for you.`,
    );
  }
}

/** @param {Story} story @param {Seat['join']} join */
export function checkJoin({ checker, joins }, join) {
  if (!join || checker.unsupported || !(join.accepted || joins.has(join.id))) return;
  if (joins.get(join.id) !== join.entropy) {
    checker.fail('The record does not hold the entropy that you joined with.');
  }
}

/** @param {Story} story @param {Seat['witness']} own */
export function checkWitness({ checker }, own) {
  if (own && !checker.unsupported && !checker.witnesses.all.some(({ key }) => key === own)) {
    checker.fail('The record does not hold the key that you became a witness with.');
  }
}

/** @param {Story} story @param {ChatMessage} message */
export function checkPost({ checker }, { channel, text, salt }) {
  const seq = typeof channel === 'object' ? channel.post : undefined;
  if (seq === undefined || text === null || checker.unsupported) return;
  if (
    !/^[0-9a-f]{32}$/.test(salt ?? '') ||
    postHash({ text, salt: salt ?? '' }) !== checker.posts.get(seq)
  ) {
    checker.fail(`The post shown for entry ${seq} is not the one in the record.`);
  }
}
