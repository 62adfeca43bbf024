//! What happens at a table, whatever its game.

use serde::{Deserialize, Serialize};

use super::{Audience, Credential};
use crate::{Blob, Entropy, Hash, MemberId, Name, PublicKey, SeatId, Seed};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    Opened {
        commitment: Hash,
        promise: Hash,
    },
    Joined {
        member: MemberId,
        name: Name,
        entropy: Entropy,
    },
    Started {
        seats: Vec<MemberId>,
        pool: Hash,
    },
    /// Stands before an entry's first open roll.
    KeyRevealed {
        key: Hash,
        next_promise: Hash,
    },
    Rolled(Roll),
    /// One of the game's own events, encoded.
    Game(Blob),
    /// A secret `Rolled` or `Game` event.
    Sealed {
        seal: Hash,
        audience: Audience,
    },
    Ended {
        outcome: Outcome,
    },
    SeedRevealed {
        seed: Seed,
    },

    /// A new prompt for the whole table.
    Asked {
        prompt: u32,
    },
    /// A new prompt for one seat, under the running deadline.
    AskedAgain {
        seat: SeatId,
        prompt: u32,
    },
    TimerSet(Timer),
    /// `overdue`: the seat had its full time, so the host may replace its player.
    Missed {
        seat: SeatId,
        away: bool,
        overdue: bool,
    },
    Back {
        seat: SeatId,
    },

    BotSeated {
        member: MemberId,
        name: Name,
    },
    Benched {
        member: MemberId,
        name: Name,
        bot: bool,
    },
    CredentialSet {
        member: MemberId,
        credential: Credential,
    },
    Left {
        member: MemberId,
        name: Name,
        removed: bool,
    },
    ConsentSet {
        member: MemberId,
        consents: bool,
    },
    Substituted {
        seat: SeatId,
        outgoing: MemberId,
        incoming: MemberId,
    },
    HostChanged {
        host: MemberId,
    },

    SeatCapSet {
        seats: u8,
    },
    LockSet {
        locked: bool,
    },
    ListingSet {
        public: bool,
    },
    Paused {
        by_host: bool,
    },
    Resumed {
        by_host: bool,
    },
    Extended {
        ms: u64,
    },
    Forced,
    Nudged {
        seats: Vec<SeatId>,
    },
    MuteSet {
        member: MemberId,
        muted: bool,
    },
    Erased {
        message: u64,
    },
    /// What the free rolls before it add up to.
    FreeRoll {
        dice: String,
        total: i64,
    },
    FreePick {
        among: Vec<String>,
        picked: String,
    },
    DowntimeAllowed {
        ms: u64,
    },
    IdleWarned {
        closes_in_ms: u64,
    },

    WitnessJoined {
        member: MemberId,
        name: Name,
        key: PublicKey,
        promise: Hash,
    },
    WitnessDropped {
        member: MemberId,
        name: Name,
    },
    /// This entry's input is played once the witnesses have answered. Holds count from 0.
    Held {
        hold: u64,
    },
    /// The events after it are those of the input in entry `held_in`.
    Released {
        hold: u64,
        held_in: u64,
        shares: Vec<Hash>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    pub low: u32,
    pub high: u32,
    pub value: u32,
    pub lane: Lane,
    /// Whose roll it is. A random pick is nobody's.
    pub seat: Option<SeatId>,
    pub why: String,
}

/// Which of a table's three streams of dice a roll comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lane {
    Open,
    Secret,
    Free,
}

/// The time that the open prompt has. A pause or downtime moves both ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    pub began: u64,
    pub deadline: Option<u64>,
    /// Nobody present is waited on, so the table only lingers for a moment.
    pub brief: bool,
}

impl Timer {
    /// When somebody who plays may first force the deadline.
    #[doc(hidden)]
    pub fn halfway(&self) -> u64 {
        self.deadline.map_or(0, |deadline| deadline.midpoint(self.began))
    }

    /// When a quarter of the time is left.
    pub fn warn_at(&self) -> Option<u64> {
        let deadline = self.deadline.filter(|_| !self.brief)?;
        Some(deadline - deadline.saturating_sub(self.began) / 4)
    }
}

/// How a table ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    Won(Vec<SeatId>),
    /// Shared survival, best first.
    Survived(Vec<SeatId>),
    Draw,
    NoSurvivors,
    /// By the host, with their reason, which may be empty.
    Aborted(String),
    /// For lying idle.
    Closed,
    /// By a restore from a backup. Such a game never audits as complete.
    Restored,
}

impl Outcome {
    /// The game itself ended, and the table did not cut it short.
    pub(crate) fn is_played_out(&self) -> bool {
        !matches!(self, Outcome::Aborted(_) | Outcome::Closed | Outcome::Restored)
    }

    pub fn winners(&self) -> &[SeatId] {
        match self {
            Outcome::Won(seats) | Outcome::Survived(seats) => seats,
            _ => &[],
        }
    }

    /// One or two words for a table of results.
    pub fn label(&self) -> &'static str {
        match self {
            Outcome::Won(_) => "win",
            Outcome::Survived(_) => "shared survival",
            Outcome::Draw => "draw",
            Outcome::NoSurvivors => "no survivors",
            Outcome::Aborted(_) => "aborted",
            Outcome::Closed => "closed",
            Outcome::Restored => "cut short",
        }
    }
}
