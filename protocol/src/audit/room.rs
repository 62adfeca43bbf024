//! Recomputes a room's standings from its log and its games' dice.

use std::fmt;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use super::{Expected, Verdict, audit_watched};
use crate::game::Games;
use crate::present::room_view::StandingRow;
use crate::record::{Action, Input as TableInput, Mismatch, Outcome, Reading};
use crate::room::{self, Entry, GameResult, Input, Room, RoomReceipt, RoomRecord};
use crate::table::{State, TableVerb};
use crate::transcript::{Outline, Unreadable};
use crate::{Hash, PublicKey, RoomCode, TableCode, text};

/// A line of an exported log: each record in order, and then a receipt for the last.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum LogLine {
    Record(RoomRecord),
    Receipt { receipt: RoomReceipt },
}

#[derive(Clone, Debug, Serialize)]
pub struct RoomReport {
    #[serde(flatten)]
    pub verdict: Verdict,
    pub room: Option<RoomCode>,
    pub name: String,
    pub server_key: Option<PublicKey>,
    pub entries: u64,
    /// Those that were replayed from their seeds.
    pub games: usize,
    /// Tables with no result yet.
    pub open_tables: Vec<TableCode>,
    /// Tables that the server says it lost, or never had, before they had a result.
    pub dropped_tables: Vec<TableCode>,
    /// What changed points or keys by an owner's word alone, as sentences.
    pub owner_actions: Vec<String>,
    /// The present season's.
    pub standings: Vec<StandingRow>,
    pub seasons: Vec<SeasonReport>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SeasonReport {
    pub name: String,
    pub standings: Vec<StandingRow>,
}

/// `open` gives a game's transcript from its start, each time. `kept` are receipts from elsewhere.
pub fn audit_room<R: Read>(
    games: &Games,
    log: &[LogLine],
    server_key: Option<PublicKey>,
    kept: &[RoomReceipt],
    open: impl Fn(TableCode) -> io::Result<R>,
) -> RoomReport {
    let mut audit = RoomAudit {
        games,
        room: None,
        dropped: Vec::new(),
        owner_actions: Vec::new(),
        replayed: 0,
    };
    let verdict = audit.run(log, server_key, kept, open).unwrap_or_else(|verdict| verdict);
    let room = audit.room.as_ref();
    let seasons = room.into_iter().flat_map(|room| {
        room.seasons().all().iter().map(|season| SeasonReport {
            name: season.name.clone(),
            standings: room.standings(season).collect(),
        })
    });
    let is_sound = !matches!(verdict, Verdict::Failed(_));
    let seasons: Vec<SeasonReport> = seasons.filter(|_| is_sound).collect();
    RoomReport {
        verdict,
        room: room.map(Room::code),
        name: room.map_or("", Room::name).into(),
        server_key: room.map(Room::server_key),
        entries: room.map_or(0, Room::next_seq),
        games: audit.replayed,
        open_tables: room.iter().flat_map(|room| room.open_tables().keys().copied()).collect(),
        dropped_tables: audit.dropped,
        owner_actions: audit.owner_actions,
        standings: seasons.last().map(|season| season.standings.clone()).unwrap_or_default(),
        seasons,
    }
}

struct RoomAudit<'a> {
    games: &'a Games,
    room: Option<Room>,
    dropped: Vec<TableCode>,
    owner_actions: Vec<String>,
    replayed: usize,
}

fn failed(seq: u64, what: String) -> Verdict {
    Verdict::Failed(Mismatch { seq, what })
}

fn blame(record: &RoomRecord, previous: &Hash, mismatch: Mismatch) -> Verdict {
    let newer = record.too_new(previous);
    newer.map_or(Verdict::Failed(mismatch), |why| Verdict::Unsupported { why: why.to_string() })
}

impl RoomAudit<'_> {
    fn run<R: Read>(
        &mut self,
        log: &[LogLine],
        server_key: Option<PublicKey>,
        kept: &[RoomReceipt],
        open: impl Fn(TableCode) -> io::Result<R>,
    ) -> Result<Verdict, Verdict> {
        let (mut records, mut receipts) = (Vec::new(), Vec::new());
        for line in log {
            match line {
                LogLine::Record(record) => records.push(record),
                LogLine::Receipt { receipt } => receipts.push(*receipt),
            }
        }
        let Some((first, later)) = records.split_first() else {
            return Ok(Verdict::Incomplete { why: "the log has no entries".into() });
        };
        let room =
            self.room.insert(Room::reopen(first).map_err(|it| blame(first, &Hash::ZERO, it))?);
        if let Some(key) = server_key.filter(|&key| key != room.server_key()) {
            let names = room.server_key();
            return Err(failed(0, format!("expected the server key {key}, but it names {names}")));
        }
        // A failure ends the audit at once. Anything less waits, in case a failure follows.
        let (mut short, mut absent) = (None, Vec::new());
        for record in later {
            let previous = room.head();
            let entry = room.check(record).map_err(|it| blame(record, &previous, it))?;
            self.owner_actions.extend(owner_action(room, &entry));
            if let Input::Lost { table } = entry.input {
                self.dropped.push(table);
            }
            let Input::Finished(result) = &entry.input else { continue };
            let game = AuditedGame::of(self.games, room, || open(result.table));
            match game.map(|game| game.compare_with(result)) {
                Ok(Ok(Verdict::Complete)) => self.replayed += 1,
                Ok(Ok(verdict)) => short = short.or(Some(verdict)),
                Ok(Err(why)) => {
                    return Err(failed(entry.seq, format!("game {} {why}", result.table)));
                }
                Err(why) => absent.push((entry.seq, result.table, why)),
            }
        }
        for (seq, table, why) in absent {
            if room.seasons().game(table).is_none_or(|game| !game.lost) {
                return Err(failed(
                    seq,
                    format!("it counts game {table}, but cannot read it: {why}"),
                ));
            }
            let why =
                format!("the server no longer has game {table}, so its result is the log's word");
            short = short.or(Some(Verdict::Incomplete { why }));
        }
        self.dropped.retain(|&table| room.seasons().game(table).is_none());
        for &table in &self.dropped {
            if AuditedGame::of(self.games, room, || open(table)).is_ok_and(|it| it.would_count()) {
                let why =
                    format!("game {table} was played to its end, and the log has no result for it");
                short = short.or(Some(Verdict::Incomplete { why }));
            }
        }
        let last = room.next_seq() - 1;
        for receipt in receipts.iter().chain(kept) {
            let is_ours = (receipt.room, receipt.key) == (room.code(), room.server_key());
            if !is_ours || !receipt.is_signed() {
                return Err(failed(receipt.seq, "its receipt is not this room's server's".into()));
            }
            match room.hash(receipt.seq) {
                Some(hash) if hash == receipt.hash => {}
                Some(_) => {
                    return Err(failed(
                        receipt.seq,
                        "the server signed another hash for it".into(),
                    ));
                }
                None => {
                    let why =
                        format!("the log stops at entry {last}, but entry {} exists", receipt.seq);
                    short = short.or(Some(Verdict::Incomplete { why }));
                }
            }
        }
        if receipts.iter().all(|receipt| receipt.seq != last) {
            let why = "the log lacks the server's receipt for its last entry".into();
            short = short.or(Some(Verdict::Incomplete { why }));
        }
        Ok(short.unwrap_or(Verdict::Complete))
    }
}

/// What a game's own transcript shows.
struct AuditedGame {
    verdict: Verdict,
    last: Option<Hash>,
    result: Option<GameResult>,
    was_restored: bool,
    /// Somebody who was no owner took it over.
    was_seized: bool,
}

impl AuditedGame {
    fn of<R: Read>(
        games: &Games,
        room: &Room,
        open: impl Fn() -> io::Result<R>,
    ) -> Result<Self, Unreadable> {
        let outline = Outline::read(open().map_err(Unreadable::from_io)?)?;
        let expected = Expected { server_key: Some(room.server_key()), ..Expected::default() };
        let (mut result, mut was_restored, mut was_seized) = (None, false, false);
        let mut watch = |state: &State, reading: &Reading| {
            if let (TableInput::Act(act), Some(Action::Move { words, .. })) =
                (&reading.entry.input, &reading.action)
                && TableVerb::of(words) == Some(TableVerb::TakeOver)
            {
                let taker = act.by.and_then(|by| room.member_at(state, by));
                was_seized |= taker.is_none_or(|id| !room.members()[id].has_owned);
            }
            result = room.result_of(state);
            was_restored = state.outcome() == Some(&Outcome::Restored);
        };
        let verdict = audit_watched(games, &outline, open, &expected, &mut watch)?.verdict;
        let last = outline.last.map(|last| last.hash);
        Ok(Self { verdict, last, result, was_restored, was_seized })
    }

    /// Whether it is a game of this room that its server played out.
    fn would_count(&self) -> bool {
        self.verdict == Verdict::Complete && self.result.as_ref().is_some_and(|it| it.played_out)
    }

    /// The error says what is false of the game.
    fn compare_with(self, recorded: &GameResult) -> Result<Verdict, String> {
        let table = recorded.table;
        match self.verdict {
            Verdict::Failed(mismatch) => Err(format!("fails its audit: {mismatch}")),
            _ if self.last != Some(recorded.last) => {
                Err("does not end with the entry that the room recorded".into())
            }
            Verdict::Unsupported { why } => {
                Ok(Verdict::Unsupported { why: format!("for game {table}, {why}") })
            }
            _ if self.was_seized => Err("was taken over by somebody who was no owner".into()),
            _ if self.result.as_ref() != Some(recorded) => {
                Err("has other placings, or another host or room, than the room recorded".into())
            }
            // It counts for nothing, so what it may have lost changes no points.
            _ if self.was_restored => Ok(Verdict::Complete),
            Verdict::Incomplete { why } => {
                Ok(Verdict::Incomplete { why: format!("in game {table}, {why}") })
            }
            Verdict::Complete => Ok(Verdict::Complete),
        }
    }
}

fn owner_action(room: &Room, entry: &Entry) -> Option<String> {
    let Input::Act(act) = &entry.input else { return None };
    let name = |id| &room.members()[id].name;
    let did = match act.action().ok()? {
        room::Action::Adjust { member, points, reason } => {
            format!("gives {} {points:+}: {reason}", name(member))
        }
        room::Action::Void { table, reason } => format!("voids game {table}: {reason}"),
        room::Action::Restore { member, .. } => format!("gives {} a new key", name(member)),
        room::Action::SetScheme { .. } => "changes the scheme of points".into(),
        _ => return None,
    };
    Some(format!("Entry {}, {} {did}", entry.seq, name(room.members().once_with(&act.key)?)))
}

impl fmt::Display for RoomReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let room =
            self.room.map_or("the room".into(), |code| format!("room {code} ({})", self.name));
        match &self.verdict {
            Verdict::Failed(mismatch) => {
                return writeln!(
                    f,
                    "FAILED: in {room}, {}.",
                    mismatch.to_string().trim_end_matches('.')
                );
            }
            Verdict::Incomplete { why } => {
                writeln!(f, "INCOMPLETE: nothing is wrong in {room} so far, but {why}.")
            }
            Verdict::Unsupported { why } => {
                writeln!(f, "UNSUPPORTED: {room} cannot be audited in full, because {why}.")
            }
            Verdict::Complete => writeln!(
                f,
                "PASSED: the standings of {room} follow from its log and its games' dice."
            ),
        }?;
        if let Some(key) = self.server_key {
            let games = text::count(self.games as i64, "game");
            writeln!(f, "Checked {} entries and {games}, signed by key {key}.", self.entries)?;
        }
        if !self.open_tables.is_empty() {
            let tables = text::list(self.open_tables.iter().map(TableCode::to_string), "and");
            writeln!(f, "No result is recorded yet for {tables}.")?;
        }
        if !self.dropped_tables.is_empty() {
            let tables = text::list(self.dropped_tables.iter().map(TableCode::to_string), "and");
            writeln!(
                f,
                "The server says that these were deleted before any result, or never created: {tables}."
            )?;
        }
        if !self.owner_actions.is_empty() {
            writeln!(f, "\nOn an owner's word:")?;
        }
        self.owner_actions.iter().try_for_each(|action| writeln!(f, "  - {action}"))
    }
}
