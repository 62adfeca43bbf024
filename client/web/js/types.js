// The JSON subprotocol's shapes, as docs/protocol.md gives them. Bytes are hex unless noted.

/**
 * @typedef {'live' | 'post' | 'manual'} Pace
 * @typedef {'lobby' | 'playing' | 'finished'} Phase
 * @typedef {{label: string, value: string}} Fact
 * @typedef {{kind: string, reason: string}} Refusal
 * @typedef {{table: string, game: string, title: string, options: Record<string, string>,
 *   pace: Pace, turn_ms: number | null, rules_card: Fact[]}} About
 * @typedef {{table: string, game: string, title: string, phase: Phase, pace: Pace,
 *   players: number, seat_cap: number, locked: boolean}} Listing
 * @typedef {{game: string, options: Record<string, string>, pace: Pace, turn_ms: number | null,
 *   seat_cap: number | null, bots: number, public: boolean}} Settings
 */

/**
 * @typedef {'flag' | {number?: {min: number, max: number}, choice?: {among: string[]},
 *   text?: {form: string, example: string}}} OptionKind
 * @typedef {{name: string, help: string, kind: OptionKind, default: string,
 *   default_at_post: string | null}} OptionSpec
 * @typedef {{name: string, help: string, values: Record<string, string>}} Preset
 * @typedef {{id: string, title: string, blurb: string, rules: string, min_seats: number,
 *   max_seats: number, options: OptionSpec[], presets: Preset[]}} GameInfo
 */

/**
 * @typedef {{label: string, value: number, full: number, danger: number | null}} Gauge
 * @typedef {{seat: number, role: string, out: boolean, gauges: Gauge[],
 *   tags: {icon: string, text: string}[]}} Card
 * @typedef {{name: string, team: number | null, cards: Card[]}} Group
 * @typedef {{title: string, round: number, facts: Fact[], groups: Group[]}} Board
 */

/**
 * @typedef {'seat' | 'table' | 'referee'} Scope
 * @typedef {{seat?: number, member?: number, word?: string, number?: number, text?: string}} Arg
 * @typedef {{scope: Scope, verb: string, args: Arg[]}} Move
 * @typedef {{kind: 'number' | 'duration', label: string, min: number, max: number}
 *   | {kind: 'text', label: string, max: number}} TypedSlot
 * @typedef {TypedSlot
 *   | {kind: 'seats', label: string, among: number[], min: number, max: number}
 *   | {kind: 'member', label: string, among: number[]}
 *   | {kind: 'word', label: string, among: string[]}} Slot
 * @typedef {{scope: Scope, name: string, help: string, slots: Slot[], secret: boolean}} Verb
 * @typedef {{question: string, verbs: Verb[], default: string}} Prompt
 * @typedef {{join: {name: string, entropy: string, key: string | null}}
 *   | {bench: {name: string, key: string | null}}
 *   | {rekey: {token: string, key: string | null}}
 *   | {move: Move}} Intent
 * @typedef {{id: string, prompt: number | null, intent: Intent,
 *   post: {text: string, salt: string} | null, salt: string,
 *   signed: {count: number, seen: number, signature: string} | null}} Submission
 */

/**
 * @typedef {{id: number, name: string, standing: 'player' | 'bench' | 'out', seat: number | null,
 *   host: boolean, bot: boolean, keyed: boolean, away: boolean, muted: boolean}} Member
 * @typedef {{seq: number, phase: Phase, paused: {at: number, by_host: boolean} | null,
 *   seat_cap: number, locked: boolean, public: boolean, members: Member[], prompt: number,
 *   waiting_on: number[], timer: {began: number, deadline: number | null, brief: boolean},
 *   reveal_ms: number, revealed_by: number, closes_at: number | null, board: Board | null,
 *   outcome: string | {won?: number[], survived?: number[]} | null,
 *   result: string | null}} TableView
 * @typedef {{member: number, seat: number | null, host: boolean, referee: boolean, count: number,
 *   prompt: number, your_move: boolean, question: Prompt | null, commands: Verb[],
 *   secrets: Fact[], has_team: boolean}} You
 * @typedef {{table: TableView, you: You | null}} View
 * @typedef {{seq: number, table: TableView}} Frame
 */

/**
 * @typedef {{low: number, high: number, value: number, lane: string, seat: number | null,
 *   why: string}} Roll
 * @typedef {{text: string, tone: string, secret: boolean, event: number, roll: Roll | null}} Line
 * @typedef {'table' | 'team' | {private?: number, post?: number}} Channel
 * @typedef {{cursor: number, number: number | null, from: number, name: string, channel: Channel,
 *   text: string | null, salt: string | null}} ChatMessage
 */

/**
 * @typedef {{place: number, salt: string, bytes: string}} Opening
 * @typedef {{seq: number, hash: string, raw: string, openings: Opening[]}} WireRecord
 * @typedef {{record: WireRecord, told: {lines: Line[]} | null}} Delivered
 * @typedef {{table: string, seq: number, hash: string, key: string, signature: string}} Receipt
 * @typedef {{server_key: string, now: number, public_url: string | null}} Hello
 */

/**
 * Exactly one field is present.
 * @typedef {object} ServerMessage
 * @property {Hello} [hello]
 * @property {{id: string, about: About}} [created]
 * @property {{about: About}} [subscribed]
 * @property {Delivered} [entry]
 * @property {Receipt} [receipt]
 * @property {{seq: number}} [caught_up]
 * @property {View} [view]
 * @property {{id: string, seq: number}} [accepted]
 * @property {{id: string | null, refusal: Refusal}} [refused]
 * @property {{id: string}} [done]
 * @property {ChatMessage} [chat]
 * @property {GameInfo[]} [games]
 * @property {Listing[]} [tables]
 * @property {{now: number}} [heartbeat]
 */

export {};
