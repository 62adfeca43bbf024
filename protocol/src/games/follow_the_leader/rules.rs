//! The dice, and what a roll means.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::game::{Options, SeatId};

pub const STANDARD_DIE: u32 = 150;
pub const SUSPECTED_DIE: u32 = STANDARD_DIE - 30;
/// The Leader rolls again until the roll is one of these.
pub const LEADERS_ROLLS: RangeInclusive<u32> = 21..=129;
/// For the suspect's side of a scapegoat battle.
pub const SUSPECTS_BATTLE_DIE: u32 = 70;
/// For a scapegoat, a finalist, and players tied in the vote.
pub const BATTLE_DIE: u32 = 100;
/// A round that begins with so few players has no suspect and no immunity.
pub const FEW_PLAYERS: usize = 3;

const TUG: u32 = 20;
const SMALLEST_DIE: u32 = 10;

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

    /// In Tug of War, the die for this choice when the last player's was `previous`.
    pub fn tug(self, previous: u32) -> u32 {
        match self {
            Self::Rebel => previous.saturating_sub(TUG).max(SMALLEST_DIE),
            Self::Follow => previous.saturating_add(TUG),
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
