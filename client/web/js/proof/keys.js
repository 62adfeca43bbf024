// Ed25519 through WebCrypto, where there is any.

import { fromBase64, fromHex, toHex } from './bytes.js';

/** What PKCS #8 puts before an Ed25519 seed (RFC 8410). */
const PKCS8 = '302e020100300506032b657004220420';
const FIELD = 2n ** 255n - 19n;
const ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

/** Firefox up to 140 cannot export a key that was imported by the bare name. */
const ED25519 = { name: 'Ed25519' };

/** @param {string} secret */
function importSecret(secret) {
  return crypto.subtle.importKey('pkcs8', fromHex(PKCS8 + secret), ED25519, true, ['sign']);
}

/** @param {string} secret A 32-byte seed. */
export async function publicKey(secret) {
  const { x = '' } = await crypto.subtle.exportKey('jwk', await importSecret(secret));
  return toHex(fromBase64(x.replaceAll('-', '+').replaceAll('_', '/')));
}

/** Pages on plain HTTP have no WebCrypto, and older browsers have it without Ed25519. */
export const hasKeys = await publicKey('00'.repeat(32)).then(Boolean, () => false);

/** @param {string} secret @param {string} digest */
export async function sign(secret, digest) {
  const signature = await crypto.subtle.sign(ED25519, await importSecret(secret), fromHex(digest));
  return toHex(new Uint8Array(signature));
}

/**
 * Verifies strictly. Browsers differ over points of small order, so those are ruled out here.
 * @param {string} key
 * @param {string} digest
 * @param {string} signature
 */
export async function verify(key, digest, signature) {
  try {
    const [r, s] = [signature.slice(0, 64), signature.slice(64)];
    if (hasSmallOrder(key) || hasSmallOrder(r) || littleEndian(s) >= ORDER) return false;
    const imported = await crypto.subtle.importKey('raw', fromHex(key), ED25519, false, ['verify']);
    return await crypto.subtle.verify(ED25519, imported, fromHex(signature), fromHex(digest));
  } catch {
    return false;
  }
}

/**
 * Orders 1, 2 and 4 have y = ±1 or 0. Order 8 has x² = −y², which turns the curve's equation into
 * the quartic below.
 * @param {string} point
 */
export function hasSmallOrder(point) {
  const y = littleEndian(point) % 2n ** 255n;
  const quartic = 121665n * y ** 4n - 121666n * (2n * y ** 2n - 1n);
  return (y * (y ** 2n - 1n) * quartic) % FIELD === 0n;
}

/** @param {string} hex */
function littleEndian(hex) {
  return BigInt(`0x${toHex(fromHex(hex).reverse())}`);
}
