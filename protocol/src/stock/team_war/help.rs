//! What classes, moves and maneuvers do, in the words that go with their offers.

use super::event::{Deed, Landing};
use super::state::TeamWar;
use super::terms::{Class, Skill, Tactic};
use crate::game::{Arg, Names, SeatId, Verb, count};

pub const LEADING: &str = "You assign the classes, and the team falls if you die.";

impl TeamWar {
    pub(super) fn class_help(&self, class: Class) -> String {
        let does = match class {
            Class::Attacker => "Deals 3, or 5 at the risk of taking double",
            Class::Defender => "Takes the blows meant for the Leader or a teammate, or deals 2",
            Class::Shooter => "Deals 4, or 2 each to two enemies. With a Tank, allows a Drive-by",
            Class::Tank => {
                "Aims, then deals 6 a day. With a Defender, allows a Cannon Ball. Cannot guard"
            }
            Class::Medic if self.rules.first_aid => {
                "Heals 3, and once a day also keeps a teammate from dying"
            }
            Class::Medic => "Heals 3, gives a Tank shells, or deals 1",
            Class::Leader => LEADING,
        };
        let (bars, moves) =
            (class.bars(self.rules.leader_bars), count(class.moves_a_day(), "move"));
        format!("{bars} bars, {moves} a day. {does}.")
    }

    pub(super) fn skill_help(&self, troop: SeatId, skill: Skill, names: &Names) -> String {
        let player = &self.players[troop];
        match skill {
            Skill::Attack => {
                format!("Deal {}.", count(player.class.map_or(0, Class::attack), "bar"))
            }
            Skill::Special => "Deal 5 bars, but take double from the next attack.".into(),
            Skill::Defend => {
                "Take a teammate's damage until the next move. On the Leader, it lasts.".into()
            }
            Skill::LongRange => "Deal 2 bars to each of two enemies.".into(),
            Skill::PointBlank => "Deal 4 bars, but take double from that enemy's next hit.".into(),
            Skill::Aim => "Choose the target to Fire at. It holds until they die.".into(),
            Skill::Fire => format!("Spend a shell to deal 6 bars to {}.", names.list(player.aim)),
            Skill::Heal => "Give 3 bars to anybody on the same side, the Medic included.".into(),
            Skill::Tweak => "Give a Tank 3 bars or 2 shells.".into(),
        }
    }

    /// Notes each target on whom the move would do something that its help does not say.
    pub(super) fn with_forecasts(
        &self,
        verb: Verb,
        troop: SeatId,
        skill: Skill,
        names: &Names,
    ) -> Verb {
        let targets = self.targets(troop, skill).iter().filter(|_| skill != Skill::Fire);
        targets.fold(verb, |verb, target| {
            match self.forecast(troop, Deed::of(skill, target), target, names) {
                Some(text) => verb.note(Arg::Seat(target), text),
                None => verb,
            }
        })
    }

    fn forecast(&self, troop: SeatId, deed: Deed, target: SeatId, names: &Names) -> Option<String> {
        match deed {
            Deed::Defend(_) if self.leads(target) => {
                return Some("You count as a guard, and keep defending while you attack.".into());
            }
            Deed::Aim(_) if self.fully_guarded().contains(target) => {
                return Some("Safe from Fire while they have three guards.".into());
            }
            _ => {}
        }
        let blow = deed.blow(troop, self.players[troop].class?)?;
        let Some(hit) = self.likely_hits(&blow, target).pop() else {
            return Some("Back-to-back: it would be warded off, and cost you 1 bar.".into());
        };
        Some(match hit.landing {
            Landing::Guard => "Has three guards, so one of them would take it.".into(),
            Landing::Defender => format!("The Defender {} would take it.", names[hit.taker]),
            _ if hit.left == 0 && self.rescuer(target).is_some() => {
                "It would kill, but a Medic has first aid ready.".into()
            }
            _ if hit.left == 0 => "It would kill.".into(),
            _ if hit.doubled.is_some() => {
                format!("It would be doubled, to {}.", count(hit.damage, "bar"))
            }
            _ => return None,
        })
    }
}

/// Other words from the move's full name.
pub fn skill_aliases(class: Option<Class>, skill: Skill) -> &'static [&'static str] {
    match (skill, class) {
        (Skill::Attack, Some(Class::Attacker)) => &["regular", "regular-attack"],
        (Skill::Attack, Some(Class::Medic)) => &["weak", "weak-attack"],
        (Skill::Special, _) => &["special-attack"],
        (Skill::Defend, _) => &["protect", "guard"],
        (Skill::LongRange, _) => &["long-range-shot"],
        _ => &[],
    }
}

pub fn tactic_help(tactic: Tactic) -> &'static str {
    match tactic {
        Tactic::Rally => {
            "Name your guards. With three, they take every attack on you. Fewer take none."
        }
        Tactic::BackToBack => "Pair two Attackers, who ward off attacks until either moves.",
        Tactic::DefenderSwap => "Have two Defenders exchange their wards and guard slots.",
        Tactic::DriveBy => "Deal 1 bar to every enemy but a fully guarded Leader.",
        Tactic::CannonBall => "Launch a Defender, who loses 4 bars, to deal 8.",
        Tactic::Ambush => "Three Attackers deal 10 bars to a Tank. One of them loses 5.",
    }
}
