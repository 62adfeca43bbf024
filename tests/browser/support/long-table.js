// A game of Hunger Games in which nobody dies, played for as many entries as are wanted.

import { Connection } from '../../../client/web/js/net/connection.js';
import { randomHex } from '../../../client/web/js/proof/bytes.js';
import { publicKey } from '../../../client/web/js/proof/keys.js';
import { signed } from '../../../client/web/js/proof/signing.js';
import { freshCredentials, toFragment } from '../../../client/web/js/table/credentials.js';
import { submission } from '../../../client/web/js/table/delivery.js';

/** What its server must be started with. */
export const RAISED_LIMITS = ['inputs-per-minute', 'record-bytes-per-hour', 'max-table-bytes'].map(
  (limit) => `--${limit}=1000000000`,
);

const OPTIONS = { hp: '1000000', rounds_per_day: '100', day_limit: '10000' };

/** Ann hosts, and passes with a signature while five bots fight. */
export class LongTable {
  #credentials = freshCredentials();
  #ends = { first: '', last: { seq: 0, hash: '' } };
  #connection;
  view;
  code;

  static async start(server) {
    const table = new LongTable();
    await table.#open(server);
    return table;
  }

  /** Ann's private link. */
  get path() {
    return `/t/${this.code}${toFragment(this.#credentials)}`;
  }

  get entries() {
    return this.#ends.last.seq + 1;
  }

  async playTo(entries) {
    while (this.entries < entries) {
      const { you } = this.view;
      if (!you.your_move) await this.#nextView();
      else await this.#act({ move: { scope: 'seat', verb: 'pass', args: [] } });
    }
    // The bots have had their turns, so nothing more happens.
    while (!this.view.you.your_move) await this.#nextView();
  }

  command(verb, ...args) {
    return this.#act({ move: { scope: 'table', verb, args } });
  }

  close() {
    this.#connection.close();
  }

  async #open(server) {
    const message = ({ entry, view }) => {
      if (entry) this.#ends = { first: this.#ends.first || entry.record.hash, last: entry.record };
      this.view = view ?? this.view;
    };
    const connection = (this.#connection = new Connection(server.url, { message, changed() {} }));
    const { token, secret } = this.#credentials;
    const [id, key] = [randomHex(16), await publicKey(secret)];
    const settings = { game: 'hunger-games', options: OPTIONS, pace: 'manual', bots: 5 };
    const open = { id, token, key, setup: { settings } };
    this.code = await connection.insist({ open }, id, ({ created }) => created?.about.table);
    const follow = { table: this.code, from: 0, token, compact: true };
    await connection.request({ follow }, null, ({ caught_up }) => caught_up);
    await this.#act({ join: { name: 'Ann', entropy: randomHex(32), key } });
    await this.command('start');
  }

  #nextView() {
    return this.#connection.request('ping', null, ({ view, heartbeat }) => view ?? heartbeat);
  }

  async #act(intent) {
    const { member: by, count, prompt } = this.view.you;
    const input = submission(intent, { prompt });
    const place = { table: this.#ends.first, by, count };
    const act = await signed(input, this.#credentials, place, this.#ends.last);
    const { seq } = await this.#connection.request({ act }, act.id, ({ accepted }) => accepted);
    while (this.view.table.seq < seq) await this.#nextView();
  }
}
