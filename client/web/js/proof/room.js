// A room's signatures, codes and tokens. It follows docs/room-record.md.

import { fromHex, randomHex, utf8 } from './bytes.js';
import { hash } from './hash.js';
import { publicKey, sign, verify } from './keys.js';

/** @import { RoomReceipt, RoomRecord } from '../types.js' */

const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const CODE_LENGTH = 10;

/** @param {string} digest */
function codeFrom(digest) {
  return Array.from(fromHex(digest).slice(0, CODE_LENGTH), (byte) => ALPHABET[byte % 32]).join('');
}

/** @param {{key: string, id: string}} founding */
export function roomCode({ key, id }) {
  return codeFrom(hash('room code', key, id));
}

/** @param {string} token The host's. @param {string} id That of the request to open it. */
export function tableCode(token, id) {
  return codeFrom(hash('code', token, id));
}

/** Each of a member's devices works out the same. @param {string} secret @param {string} table */
export function seatToken(secret, table) {
  return hash('room seat', secret, utf8(table));
}

/** The same at the tables that they open. @param {string} secret */
export function hostToken(secret) {
  return hash('room host', secret);
}

/** @param {RoomReceipt} receipt */
export function isSigned({ room, seq, hash: head, key, signature }) {
  return verify(key, hash('room receipt', utf8(room), seq, head), signature);
}

/** @param {RoomRecord} record @param {{seq: number, hash: string}} previous */
export function follows({ seq, hash: own, raw }, previous) {
  return seq === previous.seq + 1 && own === hash('room entry', previous.hash, utf8(raw));
}

/**
 * @param {string} secret
 * @param {{seq: number, hash: string} | null} seen The room's last entry, or null to found one.
 * @param {unknown} said
 */
export async function signedText(secret, seen, said) {
  const [id, text] = [randomHex(16), JSON.stringify(said)];
  const digest = hash('room input', seen?.hash ?? '00'.repeat(32), id, utf8(text));
  const [key, signature] = [await publicKey(secret), await sign(secret, digest)];
  return { id, key, seen: seen?.seq ?? null, text, signature };
}
