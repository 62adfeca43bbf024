//! A move as a value: whom it names, its words, and how it is spoken of.

use super::event::{Deed, Maneuver, Plan};
use super::terms::{Skill, Tactic};
use crate::game::{Move, Names, SeatId};

impl Deed {
    pub(super) fn skill(self) -> Skill {
        match self {
            Self::Attack(_) => Skill::Attack,
            Self::Special(_) => Skill::Special,
            Self::Defend(_) => Skill::Defend,
            Self::LongRange(..) => Skill::LongRange,
            Self::PointBlank(_) => Skill::PointBlank,
            Self::Aim(_) => Skill::Aim,
            Self::Fire(_) => Skill::Fire,
            Self::Heal(_) => Skill::Heal,
            Self::TweakBars(_) | Self::TweakShells(_) => Skill::Tweak,
        }
    }

    /// The skill used on one player. A Tweak gives shells.
    pub(super) fn of(skill: Skill, seat: SeatId) -> Self {
        match skill {
            Skill::Attack => Self::Attack(seat),
            Skill::Special => Self::Special(seat),
            Skill::Defend => Self::Defend(seat),
            Skill::LongRange => Self::LongRange(seat, None),
            Skill::PointBlank => Self::PointBlank(seat),
            Skill::Aim => Self::Aim(seat),
            Skill::Fire => Self::Fire(seat),
            Skill::Heal => Self::Heal(seat),
            Skill::Tweak => Self::TweakShells(seat),
        }
    }

    pub(super) fn named(self) -> Vec<SeatId> {
        match self {
            Self::Defend(seat)
            | Self::Aim(seat)
            | Self::Heal(seat)
            | Self::TweakBars(seat)
            | Self::TweakShells(seat) => vec![seat],
            attack => attack.attacked().to_vec(),
        }
    }

    fn words(self) -> Move {
        let verb = Move::new(self.skill().verb());
        match self {
            Self::Fire(_) => verb,
            Self::TweakBars(tank) => verb.seat(tank).word("bars"),
            Self::TweakShells(tank) => verb.seat(tank).word("shells"),
            _ => self.named().into_iter().fold(verb, Move::seat),
        }
    }

    fn describe(self, names: &Names) -> String {
        let what = match self {
            Self::Attack(_) => "an attack on",
            Self::Special(_) => "a Special Attack on",
            Self::Defend(_) => "a Defend of",
            Self::LongRange(..) => "a Long-Range Shot at",
            Self::PointBlank(_) => "a Point Blank at",
            Self::Aim(_) => "an Aim at",
            Self::Fire(_) => "a shell for",
            Self::Heal(_) => "a Heal for",
            Self::TweakBars(_) => "a Tweak of bars for",
            Self::TweakShells(_) => "a Tweak of shells for",
        };
        format!("{what} {}", names.list(self.named()))
    }
}

impl Maneuver {
    pub(super) fn tactic(&self) -> Tactic {
        match self {
            Self::Rally(_) => Tactic::Rally,
            Self::BackToBack(..) => Tactic::BackToBack,
            Self::DefenderSwap(..) => Tactic::DefenderSwap,
            Self::DriveBy => Tactic::DriveBy,
            Self::CannonBall { .. } => Tactic::CannonBall,
            Self::Ambush { .. } => Tactic::Ambush,
        }
    }

    /// In the order in which they are typed.
    pub(super) fn named(&self) -> Vec<SeatId> {
        match *self {
            Self::Rally(ref troops) => troops.clone(),
            Self::BackToBack(one, other) | Self::DefenderSwap(one, other) => vec![one, other],
            Self::DriveBy => Vec::new(),
            Self::CannonBall { defender, target } => vec![defender, target],
            Self::Ambush { ref attackers, tank } => [attackers, &[tank][..]].concat(),
        }
    }

    fn describe(&self, names: &Names) -> String {
        let named = names.list(self.named());
        match *self {
            Self::Rally(_) => format!("a Rally of {named}"),
            Self::BackToBack(..) => format!("a Back-to-back of {named}"),
            Self::DefenderSwap(..) => format!("a Defender Swap of {named}"),
            Self::DriveBy => "a Drive-by".into(),
            Self::CannonBall { defender, target } => {
                format!("a Cannon Ball of {} at {}", names[defender], names[target])
            }
            Self::Ambush { tank, .. } => format!("an Ambush of {}", names[tank]),
        }
    }
}

impl Plan {
    pub(super) fn attacks(&self) -> bool {
        match self {
            Self::Deed(deed) | Self::Order { deed, .. } => !deed.attacked().is_empty(),
            Self::Maneuver(maneuver) => maneuver.tactic().attacks(),
        }
    }

    pub(super) fn words(&self) -> Move {
        match *self {
            Self::Deed(deed) => deed.words(),
            Self::Maneuver(ref maneuver) => {
                maneuver.named().into_iter().fold(Move::new(maneuver.tactic().verb()), Move::seat)
            }
            Self::Order { troop, deed } => {
                let words = deed.words();
                words
                    .args
                    .into_iter()
                    .fold(Move::new("order").seat(troop).word(&words.verb), Move::with)
            }
        }
    }

    /// Such as "a Special Attack on Bob".
    pub(super) fn describe(&self, names: &Names) -> String {
        match *self {
            Self::Deed(deed) => deed.describe(names),
            Self::Maneuver(ref maneuver) => maneuver.describe(names),
            Self::Order { troop, deed } => {
                format!("an Order to {} for {}", names[troop], deed.describe(names))
            }
        }
    }
}
