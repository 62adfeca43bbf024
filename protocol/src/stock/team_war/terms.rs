//! The game's words and numbers: teams, classes, moves, maneuvers and traits.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const FULL_GUARD: usize = 3;
/// Two maneuvers and an Order.
pub const LEADER_SEALS: u32 = 3;
pub const SHELLS: u32 = 5;

pub const SPECIAL: u32 = 5;
pub const LONG_RANGE: u32 = 2;
pub const POINT_BLANK: u32 = 4;
pub const FIRE: u32 = 6;
/// The bars that a Heal or a Tweak gives.
pub const HEAL: u32 = 3;
pub const TWEAK_SHELLS: u32 = 2;

pub const DRIVE_BY: u32 = 1;
pub const COUNTER: u32 = 1;
pub const CANNON_BALL: u32 = 8;
pub const LAUNCH: u32 = 4;
pub const AMBUSH: u32 = 10;
pub const AMBUSHERS: usize = 3;
pub const CHAOS: u32 = 5;

pub const SECOND_WIND: u32 = 3;
pub const LAST_STAND: u32 = 2;
pub const THICK_SKIN_DAY: u32 = 3;

/// The most bars that one ruling gives or takes.
pub const RULING: i64 = 99;

/// Each team's word and name, in the order in which clients colour them.
const COLOURS: [(&str, &str); 8] = [
    ("red", "Red"),
    ("blue", "Blue"),
    ("green", "Green"),
    ("yellow", "Yellow"),
    ("purple", "Purple"),
    ("orange", "Orange"),
    ("teal", "Teal"),
    ("pink", "Pink"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Team(u8);

impl Team {
    pub const MOST: u8 = COLOURS.len() as u8;

    /// The first `count` teams.
    pub fn first(count: u8) -> impl Iterator<Item = Team> + Clone {
        (0..count.min(Self::MOST)).map(Team)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn word(self) -> &'static str {
        COLOURS[self.index()].0
    }
}

impl TryFrom<u8> for Team {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        if number < Self::MOST { Ok(Self(number)) } else { Err("no such team") }
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(COLOURS[self.index()].1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Attacker,
    Defender,
    Shooter,
    Tank,
    Medic,
    Leader,
}

impl Class {
    /// In the order of the die that deals them.
    pub const TROOPS: [Class; 5] =
        [Self::Attacker, Self::Defender, Self::Shooter, Self::Tank, Self::Medic];

    pub fn name(self) -> &'static str {
        self.spellings().1
    }

    pub fn word(self) -> &'static str {
        self.spellings().0
    }

    /// "an Attacker", "a Tank".
    pub fn with_article(self) -> String {
        format!("{} {}", if self == Self::Attacker { "an" } else { "a" }, self.name())
    }

    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Attacker => ("attacker", "Attacker"),
            Self::Defender => ("defender", "Defender"),
            Self::Shooter => ("shooter", "Shooter"),
            Self::Tank => ("tank", "Tank"),
            Self::Medic => ("medic", "Medic"),
            Self::Leader => ("leader", "Leader"),
        }
    }

    pub fn bars(self, leader_bars: u32) -> u32 {
        match self {
            Self::Attacker => 7,
            Self::Defender => 16,
            Self::Shooter => 11,
            Self::Tank => 24,
            Self::Medic => 9,
            Self::Leader => leader_bars,
        }
    }

    /// A Leader's are maneuvers, and the Order comes on top.
    pub fn moves_a_day(self) -> u32 {
        match self {
            Self::Attacker | Self::Defender | Self::Leader => 2,
            Self::Shooter | Self::Tank | Self::Medic => 1,
        }
    }

    pub fn skills(self) -> &'static [Skill] {
        match self {
            Self::Attacker => &[Skill::Attack, Skill::Special],
            Self::Defender => &[Skill::Attack, Skill::Defend],
            Self::Shooter => &[Skill::LongRange, Skill::PointBlank],
            Self::Tank => &[Skill::Aim, Skill::Fire],
            Self::Medic => &[Skill::Attack, Skill::Heal, Skill::Tweak],
            Self::Leader => &[],
        }
    }

    /// The damage of a Regular Attack, a Defender's Attack or a Weak Attack.
    pub fn attack(self) -> u32 {
        match self {
            Self::Attacker => 3,
            Self::Defender => 2,
            Self::Medic => 1,
            Self::Shooter | Self::Tank | Self::Leader => 0,
        }
    }
}

/// A troop's move, without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    Attack,
    Special,
    Defend,
    LongRange,
    PointBlank,
    Aim,
    Fire,
    Heal,
    Tweak,
}

impl Skill {
    pub fn named(verb: &str) -> Option<Self> {
        let mut all = Class::TROOPS.iter().flat_map(|class| class.skills());
        all.find(|skill| skill.verb() == verb).copied()
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Special => "special",
            Self::Defend => "defend",
            Self::LongRange => "long-range",
            Self::PointBlank => "point-blank",
            Self::Aim => "aim",
            Self::Fire => "fire",
            Self::Heal => "heal",
            Self::Tweak => "tweak",
        }
    }

    pub fn suits_muster(self) -> bool {
        matches!(self, Self::Defend | Self::Aim)
    }
}

/// A maneuver, without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tactic {
    Rally,
    BackToBack,
    DefenderSwap,
    DriveBy,
    CannonBall,
    Ambush,
}

impl Tactic {
    pub const ALL: [Tactic; 6] = [
        Self::Rally,
        Self::BackToBack,
        Self::DefenderSwap,
        Self::DriveBy,
        Self::CannonBall,
        Self::Ambush,
    ];

    pub fn named(verb: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tactic| tactic.verb() == verb)
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Rally => "rally",
            Self::BackToBack => "back-to-back",
            Self::DefenderSwap => "defender-swap",
            Self::DriveBy => "drive-by",
            Self::CannonBall => "cannon-ball",
            Self::Ambush => "ambush",
        }
    }

    pub fn suits_muster(self) -> bool {
        matches!(self, Self::Rally | Self::BackToBack)
    }

    pub fn attacks(self) -> bool {
        matches!(self, Self::DriveBy | Self::CannonBall | Self::Ambush)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    SecondWind,
    Veteran,
    ThickSkin,
    LastStand,
}

impl Trait {
    /// In the order of the die that deals them.
    pub const ALL: [Trait; 4] = [Self::SecondWind, Self::Veteran, Self::ThickSkin, Self::LastStand];

    pub fn name(self) -> &'static str {
        match self {
            Self::SecondWind => "Second Wind",
            Self::Veteran => "Veteran",
            Self::ThickSkin => "Thick Skin",
            Self::LastStand => "Last Stand",
        }
    }

    /// When it unlocks and what it does, as told to its holder.
    pub fn promise(self) -> &'static str {
        match self {
            Self::SecondWind => {
                "the first time a blow leaves you alive with half your bars or fewer, you regain 3"
            }
            Self::Veteran => "after your first kill, your attacks deal 1 more to each target",
            Self::ThickSkin => "from day 3, every blow that you take deals 1 less, but at least 1",
            Self::LastStand => {
                "if an attack kills you, the killer loses 2 bars, but not their last"
            }
        }
    }
}
