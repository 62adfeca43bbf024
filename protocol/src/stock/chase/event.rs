//! What happens in a chase. The names and the order of everything here are stored.

use serde::{Deserialize, Serialize};

use crate::game::SeatId;

/// Any `stamina` or `health` is what the tribute has afterwards. Nothing is sealed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    RoundBegan {
        round: u32,
        threshold: i32,
    },
    OrderDrawn {
        order: Vec<SeatId>,
    },
    RerollOffered {
        seat: SeatId,
        roll: Held,
    },
    Rerolled {
        seat: SeatId,
        left: u8,
    },
    Kept {
        seat: SeatId,
    },
    /// The primary roll applies.
    Ran {
        seat: SeatId,
        roll: u8,
        stamina: i32,
    },
    /// The secondary roll is paid.
    Spent {
        seat: SeatId,
        aim: Aim,
        roll: u8,
        stamina: i32,
    },
    Aided {
        target: SeatId,
        roll: u8,
        effect: u8,
        stamina: i32,
    },
    Impeded {
        target: SeatId,
        roll: u8,
        effect: u8,
        stamina: i32,
    },
    Attacked {
        by: Attacker,
        target: SeatId,
        dice: Dice,
        damage: u32,
        health: u32,
    },
    Passed {
        seat: SeatId,
    },
    /// The tribute's turn ends, since they have no Stamina left to spend.
    Exhausted {
        seat: SeatId,
    },
    /// The same, since nobody is left for it to affect.
    LeftWithoutTarget {
        seat: SeatId,
    },
    Overwhelmed {
        seat: SeatId,
        by: Menace,
        stamina: i32,
        threshold: i32,
    },
    DiedOfWounds {
        seat: SeatId,
    },
    /// The Swarm turns on the back of the pack.
    Caught {
        seat: SeatId,
        by: Menace,
        stamina: i32,
    },
    ThresholdDropped {
        from: i32,
        to: i32,
    },
    Subsided {
        swarm: Menace,
    },
    SubsidedInMercy {
        swarm: Menace,
        dead: u8,
        starters: u8,
    },
    Quit {
        seat: SeatId,
        starters: u8,
    },
    HealthRuled {
        seat: SeatId,
        before: u32,
        health: u32,
        reason: String,
    },
    StaminaRuled {
        seat: SeatId,
        before: i32,
        stamina: i32,
        reason: String,
    },
}

/// The named swarms.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Menace {
    Nakom,
    SpiderElephant,
    Avalanche,
}

impl Menace {
    pub const ALL: [Menace; 3] = [Menace::Nakom, Menace::SpiderElephant, Menace::Avalanche];

    pub fn word(self) -> &'static str {
        match self {
            Menace::Nakom => "nakom",
            Menace::SpiderElephant => "spider-elephant",
            Menace::Avalanche => "avalanche",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|swarm| swarm.word() == word)
    }
}

/// What a secondary roll is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub deed: Deed,
    pub target: SeatId,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Aid,
    Impede,
    Attack,
}

impl Deed {
    pub const ALL: [Deed; 3] = [Deed::Aid, Deed::Impede, Deed::Attack];

    pub fn verb(self) -> &'static str {
        match self {
            Deed::Aid => "aid",
            Deed::Impede => "impede",
            Deed::Attack => "attack",
        }
    }
}

/// A roll that waits for its tribute to keep it or reroll it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Held {
    Primary { roll: u8 },
    Secondary { aim: Aim, roll: u8 },
    Miss { target: SeatId },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attacker {
    Tribute(SeatId),
    Swarm(Menace),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dice {
    Exchange { attack: u8, defence: u8 },
    Table { roll: u32 },
}
