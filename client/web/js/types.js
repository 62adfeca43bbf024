// The JSON subprotocol's shapes, as docs/protocol.md gives them. Bytes are hex unless noted.

/**
 * @typedef {'live' | 'post' | 'manual'} Pace
 * @typedef {'lobby' | 'playing' | 'finished'} Phase
 * @typedef {{label: string, value: string}} Fact
 * @typedef {{kind: string, reason: string}} Refusal
 * @typedef {{table: string, game: string, rules: number, title: string, options: Record<string, string>,
 *   pace: Pace, turn_ms: number | null, rules_card: Fact[]}} About
 * @typedef {{table: string, game: string, title: string, phase: Phase, pace: Pace,
 *   players: number, seat_cap: number, locked: boolean}} Listing
 * @typedef {{game: string, options: Record<string, string>, pace: Pace, turn_ms: number | null,
 *   seat_cap: number | null, bots: number, public: boolean}} Settings
 * @typedef {{settings: Settings, rules?: number, room?: string, guests?: boolean,
 *   witnessed?: boolean}} Setup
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
 * @typedef {{title: string, round: number, facts: Fact[], groups: Group[],
 *   changed_options?: Record<string, string>}} Board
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
 * @typedef {{scope: Scope, name: string, help: string, slots: Slot[], secret: boolean,
 *   confirm?: string, needs_post?: boolean, no_post?: boolean, suggested?: boolean,
 *   example?: string, holds?: string, addressees?: number[],
 *   notes?: {arg: Arg, text: string}[]}} Verb
 * @typedef {{verb: string, why: string}} Unavailable
 * @typedef {{question: string, verbs: Verb[], default: string, unavailable?: Unavailable[],
 *   due?: boolean}} Prompt
 * @typedef {{join: {name: string, entropy: string, key: string | null}}
 *   | {bench: {name: string, key: string | null}}
 *   | {witness: {name: string, key: string | null, witness_key: string, promise: string}}
 *   | {rekey: {token: string, key: string | null}}
 *   | {move: Move}} Intent
 * @typedef {{id: string, prompt: number | null, intent: Intent,
 *   post: {text: string, salt: string} | null, salt: string,
 *   signed: {count: number, seen: number, signature: string} | null}} Submission
 */

/**
 * @typedef {{id: number, name: string, standing: 'player' | 'bench' | 'witness' | 'out',
 *   seat: number | null, host: boolean, bot: boolean, keyed: boolean, away: boolean, muted: boolean,
 *   proxy?: boolean, vacant?: boolean}} Member
 * @typedef {{member: number, name: string, fate: string | null}} Placed
 * @typedef {{n: number, seq: number, since: number, by: number | null, waiting_for: number[]}} HoldView
 * @typedef {{seq: number, phase: Phase, paused: {at: number, by_host: boolean} | null,
 *   seat_cap: number, locked: boolean, public: boolean, members: Member[], prompt: number,
 *   waiting_on: number[], timer: {began: number, deadline: number | null, brief: boolean},
 *   reveal_ms: number, revealed_by: number, closes_at: number | null, board: Board | null,
 *   outcome: string | {won?: number[], survived?: number[]} | null,
 *   result: string | null, placings?: Placed[][], warning?: string,
 *   waits_for_host?: boolean, room?: string, guests?: boolean, witnessed?: boolean,
 *   witnesses?: number[], hold?: HoldView}} TableView
 * @typedef {{member: number, seat: number | null, host: boolean, referee: boolean, count: number,
 *   prompt: number, your_move: boolean, question: Prompt | null, commands: Verb[],
 *   secrets: Fact[], has_team: boolean, unavailable?: Unavailable[], sent?: string}} You
 * @typedef {{table: TableView, you: You | null}} View
 * @typedef {{seq: number, table: TableView}} Moment
 */

/**
 * @typedef {{low: number, high: number, value: number, lane: string, seat: number | null,
 *   why: string}} Roll
 * @typedef {{text: string, tone: string, secret: boolean, event: number, roll: Roll | null}} ToldLine
 * @typedef {'table' | 'team' | {private?: number, post?: number}} Channel
 * @typedef {{cursor: number, number: number | null, from: number, name: string, channel: Channel,
 *   text: string | null, salt: string | null}} ChatMessage
 */

/**
 * @typedef {{place: number, salt: string, bytes: string}} Opening
 * @typedef {{seq: number, hash: string, raw: string, openings: Opening[]}} WireRecord
 * @typedef {{record: WireRecord, told: {lines: ToldLine[]} | null}} Delivered
 * @typedef {{table: string, seq: number, hash: string, key: string, signature: string}} Receipt
 * @typedef {{server_key: string, now: number, public_url: string | null}} Hello
 */

/**
 * @template T
 * @typedef {{total: number, rows: T[]}} Page
 */

/**
 * @typedef {'wins' | 'survivor' | {places: number[]}} Scheme
 * @typedef {{points: number, games: number, wins: number, hosted: number}} Score
 * @typedef {{id: number, name: string, role: 'member' | 'host' | 'owner',
 *   presence: 'present' | 'left' | 'banned', is_named: boolean, may_host: boolean,
 *   is_restored: boolean}} RoomMember
 * @typedef {{table: string, game: string, title: string | null, at: number, season: number,
 *   played_out: boolean, host: string | null, placings: {name: string, won: boolean}[][],
 *   points: [string, number][], void: string | null, lost: boolean}} PastGame
 * @typedef {{at: number, by: string, name: string, points: number, reason: string}} Adjustment
 * @typedef {{table: string, title: string, phase: Phase, host: string, players: string[],
 *   seat_cap: number, locked: boolean, guests: boolean, deadline: number | null, seated: number[],
 *   waiting_on: number[], witnessed?: boolean, awaited_witnesses?: string[]}} RoomTable
 * @typedef {{season?: number, member?: string, skip?: number, take?: number}} RoomQuery
 * @typedef {{room: string, name: string, by_invitation: boolean, anybody_hosts: boolean,
 *   you: RoomMember | null, member: RoomMember & {scores: Score[]} | null, seasons: string[],
 *   season: number, scheme: Scheme, standings: Page<Score & {rank: number, name: string}>,
 *   games: Page<PastGame>, adjustments: Page<Adjustment>, members: Page<RoomMember>,
 *   present: number, setups: Record<string, Setup | null>, tables: RoomTable[]}} RoomView
 * @typedef {{room: string, seq: number, hash: string, key: string, signature: string}} RoomReceipt
 * @typedef {{seq: number, hash: string, raw: string}} RoomRecord
 * @typedef {{id: string, receipt: RoomReceipt, view?: RoomView, records?: RoomRecord[]}} RoomAnswer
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
 * @property {{id: string, words: Move, echo: string}} [understood]
 * @property {ChatMessage} [chat]
 * @property {GameInfo[]} [games]
 * @property {Listing[]} [tables]
 * @property {RoomAnswer} [room]
 * @property {{now: number}} [heartbeat]
 */

export {};
