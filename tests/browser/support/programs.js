// The server and the `rollbook` command: debug builds, unless PROFILE names others.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const BINARIES = resolve(
  ROOT,
  process.env.CARGO_TARGET_DIR ?? 'target',
  process.env.PROFILE ?? 'debug',
);

const scratch = mkdtempSync(join(tmpdir(), 'rollbook-browser-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const folder = () => mkdtempSync(join(scratch, 'x'));

export class Server {
  data = folder();
  url = 'http://127.0.0.1:0';
  #process;

  /** Starts again on the same port, if it has run before. */
  async start(...options) {
    const args = ['--data', this.data, '--listen', new URL(this.url).host, ...options];
    const child = spawn(join(BINARIES, 'rollbook-server'), args);
    this.#process = child;
    let complaints = '';
    child.stderr.on('data', (text) => (complaints += text));
    process.on('exit', () => child.kill('SIGKILL'));
    for await (const line of createInterface(child.stdout)) {
      const url = /listening on (\S+)/.exec(line)?.[1];
      if (!url) continue;
      this.url = url;
      child.stdout.resume();
      return this;
    }
    throw new Error(`The server did not start: ${complaints}`);
  }

  async kill() {
    if (this.#process.kill('SIGKILL')) await once(this.#process, 'exit');
  }
}

/** One person at a terminal. */
export class Terminal {
  #options;

  constructor(server) {
    this.#options = ['--server', server.url, '--home', folder(), '--json'];
  }

  async run(...args) {
    const all = [...this.#options, ...args];
    return (await promisify(execFile)(join(BINARIES, 'rollbook'), all)).stdout;
  }

  async create(game, ...options) {
    return JSON.parse(await this.run('create', game, '--turn-time', '10m', ...options)).table;
  }

  async status(table) {
    return JSON.parse(await this.run('status', table));
  }

  /** Moves if the table is waiting on this player, and tells whether it did. */
  async moveIfDue(table, name, choose) {
    const { waiting_on, moves } = await this.status(table);
    if (!waiting_on.includes(name) || moves.length === 0) return false;
    try {
      await this.run('move', table, choose(moves));
      return true;
    } catch (error) {
      // Somebody else's move got in first, and this one was refused.
      if (error.code === 1) return false;
      throw error;
    }
  }
}
