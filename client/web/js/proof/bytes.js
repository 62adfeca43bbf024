/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

// A long record has millions of these, so they are plain loops.
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const ENCODER = new TextEncoder();

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  const pairs = new Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) pairs[i] = HEX[bytes[i]];
  return pairs.join('');
}

/** @param {string} hex */
export function fromHex(hex) {
  if (hex.length % 2 !== 0 || /[^0-9a-f]/.test(hex)) throw new Error('some bytes are not in hex');
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < hex.length; i++) {
    const code = hex.charCodeAt(i);
    bytes[i >> 1] = (bytes[i >> 1] << 4) | (code < 97 ? code - 48 : code - 87);
  }
  return bytes;
}

/** @param {string} base64 */
export function fromBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string} text */
export function utf8(text) {
  return ENCODER.encode(text);
}

/** @param {ArrayLike<number>[]} parts */
export function join(parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/**
 * Unlike the rest of WebCrypto, this works on plain HTTP.
 * @param {number} length In bytes.
 */
export function randomHex(length) {
  return toHex(crypto.getRandomValues(new Uint8Array(length)));
}
