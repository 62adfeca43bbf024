//! A room: a community's lasting names, seasons and standings, as the fold of a hash-chained log.
//!
//! Like a table, it is a pure function of its inputs. It serves Rollbook's own crates and is no
//! part of the stable API.

mod change;
mod decide;
mod input;
mod log;
mod members;
mod points;
mod result;
mod seasons;

use std::collections::{BTreeMap, HashMap};

pub use input::{Action, Founding, Input, SignedText, host_token, seat_token};
pub use log::{Entry, RoomReceipt, RoomRecord};
pub use members::{Member, Members, Presence, Role, RoomMemberId};
pub use points::Scheme;
pub use result::{Finisher, GameResult};
pub use seasons::{Adjustment, Game, Score, Season, Seasons};

use crate::record::Mismatch;
use crate::{Hash, InputId, PublicKey, Refusal, RoomCode, TableCode};

/// Limits that are part of a room's rules.
pub mod limits {
    /// Everybody who has ever joined.
    pub const MEMBERS: usize = 100_000;
    /// Invitations that nobody has used.
    pub const INVITATIONS: usize = 200;
    /// Tables without a result.
    pub const OPEN_TABLES: usize = 50;
    pub const SETUPS: usize = 30;
    pub const SETUP_DEPTH: usize = 16;
    pub const SEASONS: usize = 1000;
    /// Characters in the name of a room, a season or a set-up.
    pub const TITLE_CHARS: usize = 60;
    /// Bytes of the text that a member signs.
    pub const ACTION_BYTES: usize = 16 * 1024;
    /// In one adjustment, or for one place.
    pub const POINTS: i64 = 1_000_000;
}

/// A table that a host has announced, and that has no result yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenTable {
    /// The key that its charter must name as the host's.
    pub host_key: PublicKey,
    pub opened_at: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    code: RoomCode,
    server_key: PublicKey,
    name: String,
    by_invitation: bool,
    anybody_hosts: bool,
    members: Members,
    seasons: Seasons,
    open_tables: BTreeMap<TableCode, OpenTable>,
    setups: BTreeMap<String, serde_json::Value>,
    hashes: Vec<Hash>,
    accepted: HashMap<InputId, (u64, PublicKey)>,
    at: u64,
}

/// What became of an input.
#[derive(Debug)]
pub enum Applied {
    /// It was accepted before, as this entry.
    Before(u64),
    New(RoomRecord),
}

impl Room {
    /// Makes a room from its owner's signed [`Action::Found`].
    pub fn found(
        act: SignedText,
        server_key: PublicKey,
        at: u64,
    ) -> Result<(Self, RoomRecord), Refusal> {
        let input = Input::Found(Founding { rules: 1, server_key, act });
        let record = RoomRecord::link(&Hash::ZERO, &Entry { seq: 0, at, input });
        let room = Self::reopen(&record).map_err(|mismatch| Refusal::illegal(mismatch.what))?;
        Ok((room, record))
    }

    /// Begins to rebuild a room, whose other records then go to [`Self::absorb`] or [`Self::check`].
    pub fn reopen(first: &RoomRecord) -> Result<Self, Mismatch> {
        let entry = first.read(0, &Hash::ZERO)?;
        let Input::Found(founding) = &entry.input else {
            return Err(first.mismatch("it does not found a room"));
        };
        let mut room = Self::founded(founding).map_err(|refusal| first.mismatch(refusal.reason))?;
        room.note(&entry, first.hash);
        Ok(room)
    }

    /// Folds the next record from the server's own store, where signatures need no second check.
    pub fn absorb(&mut self, record: &RoomRecord) -> Result<Entry, Mismatch> {
        self.replay(record, false)
    }

    /// Folds the next record from anywhere else.
    pub fn check(&mut self, record: &RoomRecord) -> Result<Entry, Mismatch> {
        self.replay(record, true)
    }

    fn replay(&mut self, record: &RoomRecord, verify: bool) -> Result<Entry, Mismatch> {
        let entry = record.read(self.next_seq(), &self.head())?;
        if entry.at < self.at {
            return Err(record.mismatch("its time is earlier than that of the entry before"));
        }
        let change = (self.decide(&entry.input, verify))
            .map_err(|why| record.mismatch(format!("it should have been refused. {why}")))?;
        self.change(entry.at, change);
        self.note(&entry, record.hash);
        Ok(entry)
    }

    /// Decides a new input, and folds its record. A refusal changes nothing.
    pub fn apply(&mut self, now: u64, input: Input) -> Result<Applied, Refusal> {
        let applied = self.propose(now, input)?;
        if let Applied::New(record) = &applied {
            self.absorb(record).map_err(|mismatch| Refusal::illegal(mismatch.what))?;
        }
        Ok(applied)
    }

    /// Decides a new input, and changes nothing. Once stored, its record goes to [`Self::absorb`].
    pub fn propose(&self, now: u64, input: Input) -> Result<Applied, Refusal> {
        if let Input::Act(act) = &input {
            if let Some(&(seq, _)) = self.accepted.get(&act.id).filter(|(_, key)| *key == act.key) {
                return Ok(Applied::Before(seq));
            }
            // Not replayed, because what looks alike changes with Unicode.
            match act.action()? {
                Action::Join { name, key } => {
                    self.members.check_distinct(&key.unwrap_or(act.key), &name)?
                }
                Action::Rename { name } => self.members.check_distinct(&act.key, &name)?,
                _ => {}
            }
        }
        self.decide(&input, true)?;
        let entry = Entry { seq: self.next_seq(), at: now.max(self.at), input };
        Ok(Applied::New(RoomRecord::link(&self.head(), &entry)))
    }

    fn note(&mut self, entry: &Entry, hash: Hash) {
        if let Input::Act(act) | Input::Found(Founding { act, .. }) = &entry.input {
            self.accepted.insert(act.id, (entry.seq, act.key));
        }
        self.hashes.push(hash);
        self.at = entry.at;
    }

    pub fn code(&self) -> RoomCode {
        self.code
    }

    pub fn server_key(&self) -> PublicKey {
        self.server_key
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_by_invitation(&self) -> bool {
        self.by_invitation
    }

    pub fn anybody_hosts(&self) -> bool {
        self.anybody_hosts
    }

    pub fn members(&self) -> &Members {
        &self.members
    }

    pub fn seasons(&self) -> &Seasons {
        &self.seasons
    }

    pub fn open_tables(&self) -> &BTreeMap<TableCode, OpenTable> {
        &self.open_tables
    }

    /// Each is a `wire::Setup`, as JSON.
    pub fn setups(&self) -> &BTreeMap<String, serde_json::Value> {
        &self.setups
    }

    pub fn may_host(&self, member: RoomMemberId) -> bool {
        self.anybody_hosts || self.members[member].role >= Role::Host
    }

    /// The number of entries.
    pub fn next_seq(&self) -> u64 {
        self.hashes.len() as u64
    }

    pub fn hash(&self, seq: u64) -> Option<Hash> {
        self.hashes.get(usize::try_from(seq).ok()?).copied()
    }

    pub fn head(&self) -> Hash {
        self.hashes.last().copied().unwrap_or(Hash::ZERO)
    }
}
