// A member's token and key, and the private link that carries them.

import { randomHex } from '../proof/bytes.js';
import { hasKeys, publicKey } from '../proof/keys.js';

/** @import { Credentials } from '../store.js' */

/** @returns {Credentials} */
export function freshCredentials(keyed = hasKeys) {
  return { token: randomHex(32), secret: keyed ? randomHex(32) : null };
}

/** @param {Credentials} credentials */
export async function keyOf({ secret }) {
  return secret && hasKeys ? publicKey(secret) : null;
}

/** @param {Credentials} credentials */
export function toFragment({ token, secret }) {
  return secret ? `#seat=${token}.${secret}` : `#seat=${token}`;
}
