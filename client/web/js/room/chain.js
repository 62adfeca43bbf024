// Checks that a room's log only ever grows, from the receipt that this browser kept.

import { hasKeys } from '../proof/keys.js';
import { follows, isSigned } from '../proof/room.js';
import { roomReceiptFor } from '../store.js';

/** @import { RoomReceipt, RoomRecord } from '../types.js' */

export class RoomMismatch extends Error {
  /** @param {string} room @param {string} what @param {{kept: RoomReceipt | null, offered: RoomReceipt}} receipts */
  constructor(room, what, receipts) {
    super(`Mismatch! ${what}`);
    this.room = room;
    this.evidence = { mismatch: what, ...receipts };
  }
}

/**
 * Keeps a receipt that follows from the last one, and gives the records between them.
 * @param {{room: string, serverKey: string | undefined, kept: RoomReceipt | null}} known As of asking.
 * @param {RoomReceipt} offered
 * @param {(from: number) => Promise<RoomRecord[]>} read A page of the log.
 */
export async function advance({ room, serverKey, kept }, offered, read) {
  const mismatch = (/** @type {string} */ what) => new RoomMismatch(room, what, { kept, offered });
  if (
    offered.room !== room ||
    offered.key !== serverKey ||
    (hasKeys && !(await isSigned(offered)))
  ) {
    throw mismatch("The room's receipt is not signed by this server for this room.");
  }
  /** @type {RoomRecord[]} */
  const added = [];
  /** @type {{seq: number, hash: string}} */
  let head = kept ?? offered;
  /** @type {RoomRecord[]} */
  let page = [];
  while (head.seq < offered.seq) {
    if (page.length === 0) page = await read(head.seq + 1);
    const record = page.shift();
    if (!record || !follows(record, head)) break;
    added.push((head = record));
  }
  if (head.seq !== offered.seq || head.hash !== offered.hash) {
    throw mismatch(
      `The room's history does not go on from entry ${kept?.seq} as the server signed it for you.`,
    );
  }
  // Another request or tab may have got further meanwhile.
  const stored = roomReceiptFor(room);
  if (offered.seq > (stored.get()?.seq ?? -1)) stored.set(offered);
  return added;
}

/**
 * @param {{signature: string}} act
 * @param {RoomReceipt} kept The one that it was signed after.
 * @param {{receipt: RoomReceipt, added: RoomRecord[]}} answer
 */
export function checkEntered({ signature }, kept, { receipt: offered, added }) {
  if (added.some(({ raw }) => JSON.parse(raw).input.act?.signature === signature)) return;
  const what = 'The server accepted your action, but left it out of the log.';
  throw new RoomMismatch(offered.room, what, { kept, offered });
}
