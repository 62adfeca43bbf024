//! The dice, and what a roll means.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::game::{Options, SeatId};

/// A round that begins with so few players has no suspect and no immunity.
pub const FEW_PLAYERS: usize = 3;

/// The sides of each die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    pub standard: u32,
    pub suspect: u32,
    pub suspect_in_battle: u32,
    /// For a scapegoat, and players tied in the vote.
    pub battle: u32,
    pub finalist: u32,
}

impl Dice {
    /// The original game's, and so version 1's.
    pub const ORIGINAL: Self =
        Self { standard: 150, suspect: 120, suspect_in_battle: 70, battle: 100, finalist: 100 };

    /// 20 on a d150: how far the Leader's roll keeps from either end, and one tug.
    pub fn margin(self) -> u32 {
        self.standard * 2 / 15
    }

    /// The Leader rolls again until the roll is one of these.
    pub fn leaders_rolls(self) -> RangeInclusive<u32> {
        self.margin() + 1..=self.standard - self.margin() - 1
    }

    /// In Tug of War, the die for this choice when the last player's was `previous`.
    pub fn tug(self, choice: Choice, previous: u32) -> u32 {
        let smallest = (self.standard / 15).max(2);
        match choice {
            Choice::Rebel => previous.saturating_sub(self.margin()).max(smallest),
            Choice::Follow => previous.saturating_add(self.margin()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Classic,
    TugOfWar,
    NoMercy,
}

impl Variant {
    pub fn of(options: &Options) -> Self {
        match options.text("variant") {
            "tug-of-war" => Self::TugOfWar,
            "no-mercy" => Self::NoMercy,
            _ => Self::Classic,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Rebel,
    Follow,
}

impl Choice {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Rebel => "rebel",
            Self::Follow => "follow",
        }
    }
}

/// One player's roll in the spotlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub choice: Choice,
    pub die: u32,
    pub roll: u32,
    /// The Leader's roll at the time.
    pub against: u32,
}

impl Attempt {
    /// A tie is neither higher nor lower, so it succeeds for nobody.
    pub fn succeeds(self) -> bool {
        match self.choice {
            Choice::Rebel => self.roll > self.against,
            Choice::Follow => self.roll < self.against,
        }
    }

    pub fn ties(self) -> bool {
        self.roll == self.against
    }
}

/// One side of a roll battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Throw {
    pub seat: SeatId,
    pub die: u32,
    pub roll: u32,
}

/// Who loses a roll battle. After a tie, both roll again.
pub fn loser([one, other]: [Throw; 2]) -> Option<SeatId> {
    match one.roll.cmp(&other.roll) {
        Ordering::Less => Some(one.seat),
        Ordering::Equal => None,
        Ordering::Greater => Some(other.seat),
    }
}
