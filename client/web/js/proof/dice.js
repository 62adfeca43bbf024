// Follows a table's dice from the commitment to the seed.

import { hash } from './hash.js';
import { stream } from './stream.js';

/** @import { Roll } from '../types.js' */
/** @import { Variant } from './format.js' */

/**
 * `pending` rolls wait for the seed. After a mismatch, nothing further is vouched for.
 * @typedef {Roll & {seq: number, who: string | null,
 *   status: 'checked' | 'pending' | 'failed' | 'unchecked'}} CheckedRoll
 */

/** @param {unknown} holds @param {string} otherwise @returns {asserts holds} */
export function expect(holds, otherwise) {
  if (!holds) throw new Error(otherwise);
}

export class Dice {
  commitment = '';
  /** @type {string | null} Once revealed, and found to match. */
  seed = null;
  #promise = '';
  #pool = '';
  /** @type {string[]} */
  #entropy = [];
  /** @type {string[]} */
  #keys = [];
  /** @type {Record<string, CheckedRoll[]>} */
  #later = { secret: [], free: [] };
  #allOpen = true;

  /**
   * Checks one entry's dice. Throws at a mismatch.
   * @param {Variant[]} events With `secret` set on those that came out of a seal.
   */
  check(events) {
    /** @type {ReturnType<typeof stream> | null} */
    let draw = null;
    for (const event of events) {
      if (event.type === 'key_revealed') {
        expect(!draw, 'it reveals two keys');
        draw = this.#reveal(event);
      } else if (event.type === 'rolled') {
        this.#roll(event.roll, Boolean(event.secret), draw);
      } else {
        this.#note(event);
      }
    }
    expect(!draw || events.some((event) => event.lane === 'open'), 'it skips a key');
  }

  /** @param {Variant} event */
  #note(event) {
    if (event.type === 'opened') {
      this.commitment = event.commitment;
      this.#promise = event.promise;
    } else if (event.type === 'joined') {
      expect(!this.#pool, 'somebody joins after the start');
      this.#entropy.push(event.entropy);
    } else if (event.type === 'started') {
      expect(!this.#pool, 'the game starts twice');
      this.#pool = hash('pool', this.commitment, ...this.#entropy);
      expect(event.pool === this.#pool, "the pool does not follow from the players' entropy");
    } else if (event.type === 'sealed') {
      this.#allOpen = false;
    } else if (event.type === 'seed_revealed') {
      this.#finish(event.seed);
    }
  }

  /** @param {Variant} event */
  #reveal({ key, next_promise }) {
    expect(hash('promise', key) === this.#promise, 'its key is not the one that was promised');
    this.#promise = next_promise;
    this.#keys.push(key);
    return stream(hash('open', key, this.#pool));
  }

  /** @param {CheckedRoll} roll @param {boolean} sealed @param {ReturnType<typeof stream> | null} draw */
  #roll(roll, sealed, draw) {
    expect(this.#pool, 'a die is rolled before the start');
    expect(sealed === (roll.lane === 'secret'), 'a roll is in the wrong lane');
    if (roll.lane === 'open') {
      expect(draw, 'a roll has no key');
      settle(roll, draw);
    } else {
      roll.status = 'pending';
      this.#later[roll.lane].push(roll);
    }
  }

  /** @param {string} seed */
  #finish(seed) {
    expect(hash('seed', seed) === this.commitment, 'the seed is not the one that was committed to');
    expect(
      this.#keys.every((key, n) => key === hash('key', seed, n)),
      'the keys of the open rolls do not come from the seed',
    );
    // Secret rolls can be numbered only if no seal hides one.
    for (const lane of this.#allOpen ? ['free', 'secret'] : ['free']) {
      this.#later[lane].forEach((roll, n) => settle(roll, stream(hash(lane, seed, n, this.#pool))));
    }
    this.seed = seed;
  }
}

/** @param {CheckedRoll} roll @param {ReturnType<typeof stream>} draw */
function settle(roll, draw) {
  const due = draw(roll.low, roll.high);
  roll.status = due === roll.value ? 'checked' : 'failed';
  const which = roll.lane === 'open' ? 'a roll' : `a ${roll.lane} roll of entry ${roll.seq}`;
  expect(due === roll.value, `${which} is recorded as ${roll.value}, but the dice give ${due}`);
}
