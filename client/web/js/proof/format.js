// The types of formats 1 and 2, as docs/record.md lists them.

import { bool, bytes, choice, fixed, i64, list, map, optional } from './codec.js';
import { string, structure, typed, u16, u32, u64, u8 } from './codec.js';

/**
 * The fields depend on `type`.
 * @typedef {{type: string, [field: string]: any}} Variant
 * @typedef {{seq: number, at: number, input: Variant, events: Variant[]}} Entry
 */

const [hash, key, member, seat, name] = [fixed(32), fixed(32), u16, u8, string];
const credential = structure({ token_hash: hash, key: optional(key) });

const VERSIONS = structure({ format: u32, dice: u32, secrecy: u32 });

const input = typed({
  open: {
    versions: VERSIONS,
    table: string,
    server_key: key,
    game: string,
    rules: u32,
    options: map,
    pace: choice({ live: null, post: null, manual: null }),
    turn_ms: optional(u64),
    idle_ms: u64,
    seat_cap: u8,
    public: bool,
    bots: u8,
    host: credential,
  },
  act: {
    id: fixed(16),
    by: optional(member),
    count: u32,
    prompt: u32,
    body: choice({ open: structure({ salt: fixed(16), action: bytes }), sealed: hash }),
    extension: bytes,
    proof: optional(structure({ seen: u64, signature: fixed(64) })),
  },
  timeout: {},
  downtime: { ms: u64 },
  dropped: {},
  returned: {},
  idle_warning: {},
  idle_close: {},
  restored: {},
  share: { witness: member, hold: u64, value: hash, next_promise: hash, signature: fixed(64) },
});

const move = structure({
  scope: choice({ seat: null, table: null, referee: null }),
  verb: string,
  args: list(choice({ seat, member, word: string, number: i64, text: string })),
});

export const ACTION = typed({
  join: { name, entropy: fixed(32), credential },
  bench: { name, credential },
  rekey: { credential },
  move: { words: move, post: optional(hash) },
  witness: { name, credential, key, promise: hash },
});

const outcome = choice({
  won: list(seat),
  survived: list(seat),
  draw: null,
  no_survivors: null,
  aborted: string,
  closed: null,
  restored: null,
});

export const EVENT = typed({
  opened: { commitment: hash, promise: hash },
  joined: { member, name, entropy: fixed(32) },
  started: { seats: list(member), pool: hash },
  key_revealed: { key: hash, next_promise: hash },
  rolled: {
    low: u32,
    high: u32,
    value: u32,
    lane: choice({ open: null, secret: null, free: null }),
    seat: optional(seat),
    why: string,
  },
  game: { bytes },
  sealed: {
    seal: hash,
    audience: structure({ member: optional(member), seats: list(seat), referee: bool }),
  },
  ended: { outcome },
  seed_revealed: { seed: fixed(32) },
  asked: { prompt: u32 },
  asked_again: { seat, prompt: u32 },
  timer_set: { began: u64, deadline: optional(u64), brief: bool },
  missed: { seat, away: bool, overdue: bool },
  back: { seat },
  bot_seated: { member, name },
  benched: { member, name, bot: bool },
  credential_set: { member, credential },
  left: { member, name, removed: bool },
  consent_set: { member, consents: bool },
  substituted: { seat, outgoing: member, incoming: member },
  host_changed: { host: member },
  seat_cap_set: { seats: u8 },
  lock_set: { locked: bool },
  listing_set: { public: bool },
  paused: { by_host: bool },
  resumed: { by_host: bool },
  extended: { ms: u64 },
  forced: {},
  nudged: { seats: list(seat) },
  mute_set: { member, muted: bool },
  erased: { message: u64 },
  free_roll: { dice: string, total: i64 },
  free_pick: { among: list(string), picked: string },
  downtime_allowed: { ms: u64 },
  idle_warned: { closes_in_ms: u64 },
  witness_joined: { member, name, key, promise: hash },
  witness_dropped: { member, name },
  held: { hold: u64 },
  released: { hold: u64, held_in: u64, shares: list(hash) },
});

export const ENTRY = structure({ seq: u64, at: u64, input, events: list(EVENT) });

/** How the first entry of every format begins. */
export const PREAMBLE = structure({ seq: u64, at: u64, tag: u32, versions: VERSIONS });
