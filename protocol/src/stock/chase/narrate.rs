//! Each event as a sentence, with its working.

use super::event::{Aim, Attacker, Dice, Event, Held, Menace};
use crate::game::{Names, SeatId, Sentence, count};

/// `health_word` is the game's word for what wounds take.
pub fn event(event: &Event, names: &Names, health_word: &str) -> Sentence {
    let (plain, good, bad) = (Sentence::plain, Sentence::good, Sentence::bad);
    match *event {
        Event::RoundBegan { round, threshold } => {
            Sentence::round(format!("Round {round}: stay above {threshold} Stamina"))
        }
        Event::OrderDrawn { ref order } => {
            plain(format!("The order of play is {}.", names.list(order.iter().copied())))
        }
        Event::RerollOffered { seat, roll } => {
            plain(format!("{} may reroll {}.", names[seat], held(roll, names)))
        }
        Event::Rerolled { seat, left } => {
            plain(format!("{} rerolls, and has {} left.", names[seat], count(left, "reroll")))
        }
        Event::Kept { seat } => plain(format!("{} lets it stand.", names[seat])),
        Event::Ran { seat, roll, stamina } => {
            plain(format!("{} runs: {}.", names[seat], less(roll, stamina)))
        }
        Event::Spent { seat, aim, roll, stamina } => {
            plain(format!("{} pays {}: {}.", names[seat], purpose(aim, names), less(roll, stamina)))
        }
        Event::Aided { target, roll, effect, stamina } => good(format!(
            "{} gains three quarters of {roll}, rounded up: {} + {effect} = {stamina} Stamina.",
            names[target],
            stamina.saturating_sub(effect.into())
        )),
        Event::Impeded { target, roll, effect, stamina } => bad(format!(
            "{} loses three quarters of {roll}, rounded up: {}.",
            names[target],
            less(effect, stamina)
        )),
        Event::Attacked { by, target, dice, damage, health } => {
            attack(by, target, dice, (damage, &format!("{health} {health_word}")), names)
        }
        Event::Passed { seat } => plain(format!("{} passes.", names[seat])),
        Event::Exhausted { seat } => {
            plain(format!("{} has no Stamina left for a secondary roll.", names[seat]))
        }
        Event::LeftWithoutTarget { seat } => plain(format!("{} has no target left.", names[seat])),
        Event::Overwhelmed { seat, by, stamina, threshold } => bad(format!(
            "The {} overwhelms {}, who dies: {stamina} Stamina is not above {threshold}.",
            swarm(by),
            names[seat]
        )),
        Event::DiedOfWounds { seat } => bad(format!("{} dies of their wounds.", names[seat])),
        Event::Caught { seat, by, stamina } => bad(format!(
            "{} is at the back of the pack with {stamina} Stamina, and takes two {}.",
            names[seat],
            attacks(by)
        )),
        Event::ThresholdDropped { from, to } => {
            plain(format!("After a death, the threshold drops from {from} to {to}."))
        }
        Event::Subsided { swarm: by } => {
            good(format!("The {} subsides: no threshold is left.", swarm(by)))
        }
        Event::SubsidedInMercy { swarm: by, dead, starters } => good(format!(
            "The {} subsides: {dead} of {starters} tributes are dead, more than half.",
            swarm(by)
        )),
        Event::Quit { starters, .. } => {
            plain(format!("That is no death. The game now counts {}.", count(starters, "starter")))
        }
        Event::HealthRuled { seat, before, health, ref reason } => plain(format!(
            "The host takes {} from {before} to {health} health: {reason}",
            names[seat]
        )),
        Event::StaminaRuled { seat, before, stamina, ref reason } => plain(format!(
            "The host takes {} from {before} to {stamina} Stamina: {reason}",
            names[seat]
        )),
    }
}

fn less(spent: u8, stamina: i32) -> String {
    format!("{} - {spent} = {stamina} Stamina", stamina.saturating_add(spent.into()))
}

fn purpose(aim: Aim, names: &Names) -> String {
    format!("to {} {}", aim.deed.verb(), names[aim.target])
}

fn held(held: Held, names: &Names) -> String {
    match held {
        Held::Primary { roll } => format!("a primary of {roll}"),
        Held::Secondary { aim, roll } => format!("a secondary of {roll} {}", purpose(aim, names)),
        Held::Miss { target } => format!("the missed attack on {}", names[target]),
    }
}

fn attack(by: Attacker, target: SeatId, dice: Dice, harm: (u32, &str), names: &Names) -> Sentence {
    let attacker = match by {
        Attacker::Tribute(seat) => names[seat].to_string(),
        Attacker::Swarm(by) => format!("The {}", swarm(by)),
    };
    let working = match dice {
        Dice::Table { roll } => format!("{roll} on the attack table"),
        Dice::Exchange { attack, defence } => match attack.abs_diff(defence) {
            0 => format!("{attack} against {defence}, no difference"),
            gap if gap % 2 == 1 => format!("{attack} against {defence}, an odd difference"),
            gap if harm.0 > gap.into() => format!(
                "{attack} against {defence}, an even difference, and a weapon adds {}",
                harm.0 - u32::from(gap)
            ),
            _ => format!("{attack} against {defence}, an even difference"),
        },
    };
    let told = format!("{attacker} attacks {}: {working}", names[target]);
    match harm {
        (0, _) => Sentence::plain(format!("{told}. A miss.")),
        (damage, left) => Sentence::bad(format!("{told}. {damage} damage leaves {left}.")),
    }
}

pub fn swarm(swarm: Menace) -> &'static str {
    match swarm {
        Menace::Nakom => "Nakom swarm",
        Menace::SpiderElephant => "Spider Elephant swarm",
        Menace::Avalanche => "avalanche",
    }
}

pub fn attacks(swarm: Menace) -> &'static str {
    match swarm {
        Menace::Nakom => "knife attacks",
        Menace::SpiderElephant => "blunt attacks",
        Menace::Avalanche => "attacks from debris",
    }
}
