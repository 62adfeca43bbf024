// Follows a table's dice from the commitment to the seed.

import { hash } from './hash.js';
import { stream } from './stream.js';

/** @import { Roll } from '../types.js' */
/** @import { Entry, Variant } from './format.js' */
/** @import { Draw } from './stream.js' */
/** @import { Hold } from './witnesses.js' */

/**
 * What a roll was drawn from. `n` counts keys, or the rolls of its lane.
 * @typedef {{n: number, key?: string, promise?: string, promisedIn?: number}} Source
 * @typedef {{source: Source, draw: ReturnType<typeof stream>}} Revealed
 */

/**
 * `pending` rolls wait for the seed. After a mismatch, nothing further is vouched for.
 * @typedef {Roll & {seq: number, event: number, who: string | null, source?: Source, draw?: Draw,
 *   hold?: Hold | null, blend?: string,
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
  /** Empty before the start. */
  pool = '';
  promise = { promise: '', promisedIn: 0 };
  /** @type {string[]} */
  entropy = [];
  /** @type {string[]} */
  keys = [];
  /** @type {Record<string, CheckedRoll[]>} */
  later = { secret: [], free: [] };
  allOpen = true;
  /** Scheme 2 blends the witnesses' shares into the pool. In scheme 1 the pool stands alone. */
  blends = false;

  /**
   * Checks one entry's dice. Throws at a mismatch.
   * @param {Entry} entry With `secret` set on the events that came out of a seal.
   * @param {Hold | null} hold The one that it releases.
   */
  check({ seq, input, events }, hold) {
    if (input.type === 'open') this.blends = input.versions.dice === 2;
    const shares = hold?.shares.map(({ value }) => value) ?? [];
    // The entry that starts the game has no pool until then.
    const blend = () => (this.blends ? hash('blend', this.pool, ...shares) : this.pool);
    /** @type {Revealed | null} */
    let revealed = null;
    for (const event of events) {
      if (event.type === 'key_revealed') {
        expect(!revealed, 'it reveals two keys');
        revealed = this.#reveal(event, seq, blend());
      } else if (event.type === 'rolled') {
        Object.assign(event.roll, { hold, blend: blend() });
        this.#roll(event.roll, Boolean(event.secret), revealed);
      } else {
        this.#note(event);
      }
    }
    expect(!revealed || events.some((event) => event.lane === 'open'), 'it skips a key');
  }

  /** @param {Variant} event */
  #note(event) {
    if (event.type === 'opened') {
      this.commitment = event.commitment;
      this.promise = { promise: event.promise, promisedIn: 0 };
    } else if (event.type === 'joined') {
      expect(!this.pool, 'somebody joins after the start');
      this.entropy.push(event.entropy);
    } else if (event.type === 'started') {
      expect(!this.pool, 'the game starts twice');
      this.pool = hash('pool', this.commitment, ...this.entropy);
      expect(event.pool === this.pool, "the pool does not follow from the players' entropy");
    } else if (event.type === 'sealed') {
      this.allOpen = false;
    } else if (event.type === 'seed_revealed') {
      this.#finish(event.seed);
    }
  }

  /** @param {Variant} event @param {number} seq @param {string} blend @returns {Revealed} */
  #reveal({ key, next_promise }, seq, blend) {
    const source = { n: this.keys.length, key, ...this.promise };
    expect(hash('promise', key) === source.promise, 'its key is not the one that was promised');
    this.promise = { promise: next_promise, promisedIn: seq };
    this.keys.push(key);
    return { source, draw: stream(hash('open', key, blend)) };
  }

  /** @param {CheckedRoll} roll @param {boolean} sealed @param {Revealed | null} revealed */
  #roll(roll, sealed, revealed) {
    expect(this.pool, 'a die is rolled before the start');
    expect(sealed === (roll.lane === 'secret'), 'a roll is in the wrong lane');
    if (roll.lane === 'open') {
      expect(revealed, 'a roll has no key');
      settle(roll, revealed);
    } else {
      roll.status = 'pending';
      this.later[roll.lane].push(roll);
    }
  }

  /** @param {string} seed */
  #finish(seed) {
    expect(hash('seed', seed) === this.commitment, 'the seed is not the one that was committed to');
    expect(
      this.keys.every((key, n) => key === hash('key', seed, n)),
      'the keys of the open rolls do not come from the seed',
    );
    // Secret rolls can be numbered only if no seal hides one.
    for (const lane of this.allOpen ? ['free', 'secret'] : ['free']) {
      this.later[lane].forEach((roll, n) =>
        settle(roll, { source: { n }, draw: stream(hash(lane, seed, n, roll.blend ?? '')) }),
      );
    }
    this.seed = seed;
  }
}

/** @param {CheckedRoll} roll @param {Revealed} revealed */
function settle(roll, { source, draw }) {
  [roll.source, roll.draw] = [source, draw(roll.low, roll.high)];
  const due = roll.draw.value;
  roll.status = due === roll.value ? 'checked' : 'failed';
  expect(
    due === roll.value,
    `${rollName(roll)} is recorded as ${roll.value}, but the dice give ${due}`,
  );
}

/** @param {CheckedRoll} roll */
export function rollName({ who, why, lane, seq }) {
  const where = lane === 'open' ? '' : ` in entry ${seq}`;
  return `${who === null ? 'the' : `${who}'s`} roll “${why}”${where}`;
}
