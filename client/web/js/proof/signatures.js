// The signatures inside a record. WebCrypto answers later, so they are checked beside the rest.

import { hasKeys, verify } from './keys.js';

/** @typedef {{seq: number, key: string, digest: string, signature: string, otherwise: string}} Signed */

export class Signatures {
  /** @type {Promise<unknown>} Ends once all so far have been checked. */
  settled = Promise.resolve();
  /** @type {Set<Signed>} Those whose answer has not come. */
  unverified = new Set();
  #wrong;

  /** @param {(signed: Signed) => void} wrong Is told of those that fail, in order. */
  constructor(wrong) {
    this.#wrong = wrong;
  }

  /** Without WebCrypto it goes unchecked. @param {Signed} signed */
  add(signed) {
    if (!hasKeys) return;
    const valid = verify(signed.key, signed.digest, signed.signature);
    this.unverified.add(signed);
    this.settled = this.settled.then(async () => {
      if (!(await valid)) this.#wrong(signed);
      this.unverified.delete(signed);
    });
  }
}
