//! A chase's prompts, and its part of a board.

use super::check::MOST_CHANGE;
use super::event::{Deed, Held};
use super::pack::Step;
use super::{Pack, narrate, play};
use crate::game::{Arg, Board, Card, Gauge, Icon, Names, Prompt, SeatId, Verb, count};

/// `health_word` is the game's word for what wounds take.
pub fn prompt(pack: &Pack, seat: SeatId, names: &Names, health_word: &str) -> Option<Prompt> {
    if !pack.to_move().contains(seat) {
        return None;
    }
    let (tribute, standing) = (&pack.tributes[seat], standing(pack, seat));
    Some(match tribute.step {
        Step::Primary => {
            let run = Verb::new("run", "Make your primary roll, and spend 5 to 25 Stamina.");
            let prompt =
                Prompt::new(format!("{standing} Run!"), [run.alias("primary")], "run, then pass");
            let after = |prompt: Prompt, deed: Deed| prompt.without(deed.verb(), "Run first.");
            Deed::ALL.into_iter().fold(prompt, after)
        }
        Step::Secondary => {
            let deeds = Deed::ALL.map(|deed| secondary(pack, seat, deed, health_word));
            let pass = Verb::new("pass", "Save your Stamina.").alias("skip");
            let verbs = deeds.into_iter().chain([pass]);
            Prompt::new(format!("{standing} Spend some on another tribute?"), verbs, "pass")
        }
        Step::Holding(held) => {
            let left = count(tribute.rerolls, "reroll");
            let verbs = [
                Verb::new("reroll", format!("Roll again, for better or worse. You have {left}.")),
                Verb::new("keep", "Let it stand, and save your reroll.").alias("stand"),
            ];
            Prompt::new(format!("{standing} {} Reroll it?", stakes(held, names)), verbs, "keep")
        }
        Step::Done => return None,
    })
}

pub fn standing(pack: &Pack, seat: SeatId) -> String {
    let (stamina, threshold) = (pack.tributes[seat].stamina, pack.threshold);
    format!("You have {stamina} Stamina and must end the round above {threshold}.")
}

fn secondary(pack: &Pack, seat: SeatId, deed: Deed, health_word: &str) -> Verb {
    let (effect, aliases) = match deed {
        Deed::Aid => (". They gain three quarters of it".into(), ["help", "assist"]),
        Deed::Impede => (". They lose three quarters of it".into(), ["push", "hinder"]),
        Deed::Attack => {
            (format!(", hit or miss, to attack their {health_word}"), ["hit", "strike"])
        }
    };
    let targets = pack.living.without(seat);
    let verb = Verb::new(deed.verb(), format!("Spend 5 to 15 Stamina{effect}."));
    let verb = aliases.into_iter().fold(verb.seat("target", targets), Verb::alias);
    targets.iter().fold(verb, |verb, target| {
        let tribute = &pack.tributes[target];
        let note = match tribute.stamina.saturating_sub(pack.threshold) {
            _ if deed == Deed::Attack => format!("Has {} {health_word}.", tribute.health),
            _ if !has_run(pack, target) => {
                format!("Has {} Stamina, and has yet to run.", tribute.stamina)
            }
            margin @ ..=0 => format!("Dies unless they gain {}.", margin.unsigned_abs() + 1),
            margin => format!("Dies if they lose {margin}."),
        };
        verb.note(Arg::Seat(target), note)
    })
}

fn has_run(pack: &Pack, seat: SeatId) -> bool {
    !matches!(pack.tributes[seat].step, Step::Primary | Step::Holding(Held::Primary { .. }))
}

fn stakes(held: Held, names: &Names) -> String {
    match held {
        Held::Primary { roll } => format!("This run would cost you {roll}."),
        Held::Secondary { aim, roll } => {
            let (target, effect) = (&names[aim.target], play::effect(roll));
            match aim.deed {
                Deed::Aid => format!("It would cost you {roll} to give {target} {effect}."),
                Deed::Impede => format!("It would cost you {roll} to take {effect} from {target}."),
                Deed::Attack => format!("It would cost you {roll} to attack {target}."),
            }
        }
        Held::Miss { target } => format!("Your attack on {} missed.", names[target]),
    }
}

/// `what` is "health" or "Stamina".
pub fn ruling(pack: &Pack, what: &str) -> Verb {
    Verb::new(
        &what.to_ascii_lowercase(),
        format!("Take {what} away (-5) or give it (5), in public."),
    )
    .seat("player", pack.living)
    .number("change", -MOST_CHANGE..=MOST_CHANGE)
    .text("reason")
    .example("a twisted ankle")
}

pub fn with_facts(board: Board, pack: &Pack, names: &Names) -> Board {
    let mut board = board
        .fact("Swarm", format!("The {}", narrate::swarm(pack.setup.swarm)))
        .fact("Threshold", pack.threshold)
        .fact("Dead", format!("{} of {}", pack.dead.len(), pack.starters().len()));
    if pack.setup.mercy {
        board = board.fact("Mercy", format!("at {} dead", pack.deaths_for_mercy()));
    }
    let unfinished = pack.unfinished();
    let to_come = pack.order.iter().copied().filter(|&seat| unfinished.contains(seat));
    if pack.setup.in_turns && !unfinished.is_empty() {
        board = board.fact("Still to move", names.list(to_come));
    }
    board
}

pub fn stamina(pack: &Pack, seat: SeatId) -> Gauge {
    Gauge::new("Stamina", pack.tributes[seat].stamina, pack.setup.stamina).danger(pack.threshold)
}

/// For the card of a living tribute.
pub fn with_tags(card: Card, pack: &Pack) -> Card {
    if pack.subsided {
        return card;
    }
    let (tribute, has_run) = (&pack.tributes[card.seat], has_run(pack, card.seat));
    card.tag_if(tribute.stamina <= pack.threshold, Icon::Warning, "needs aid")
        .tag_if(has_run, Icon::Check, "has run")
        .tag_if(tribute.rerolls > 0, Icon::Dice, &count(tribute.rerolls, "reroll"))
}
