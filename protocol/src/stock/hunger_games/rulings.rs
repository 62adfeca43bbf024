//! Which of the host's rulings are legal, and why the others are not.

use super::HungerGames;
use super::check::{Action, alive, in_pack};
use super::event::Gift;
use crate::game::{Arg, Move, Names, Refusal, SeatId, SeatSet};
use crate::limits;
use crate::stock::chase::{self, event::Menace};

/// The most tributes that one `swarm` can name, beside its kind.
pub(super) const MOST_NAMED: usize = limits::MOVE_ARGS - 1;

pub(super) fn check(game: &HungerGames, words: &Move, names: &Names) -> Result<Action, Refusal> {
    let needs_roll = words.verb == "no-gift" || (game.version_1 && words.verb == "gift");
    match words.parts() {
        (verb @ ("revive" | "swarm"), _) if game.version_1 => {
            Err(format!("This table plays rules version 1, which has no `{verb}`.").into())
        }
        ("swarm" | "stamina" | "subside", _) => swarm_ruling(game, words, names),
        ("night", []) if game.pack.is_some() => {
            Err("The day stands still until the Swarm is over. End it with `subside`.".into())
        }
        ("night", []) => Ok(Action::Night),
        _ if needs_roll && !game.setup.host_sends_gifts => {
            Err("The gift table answers sponsor rolls here. A host does with `gifts=host`.".into())
        }
        (_, []) if needs_roll && game.unsettled.is_empty() => {
            Err("No sponsor roll is waiting.".into())
        }
        (_, &[Arg::Seat(seat), ..]) if needs_roll && !game.unsettled.contains(seat) => {
            alive(game, seat, names)?;
            Err(format!("{} has no sponsor roll waiting.", names[seat]).into())
        }
        ("gift", [Arg::Seat(seat), Arg::Word(kind)]) => gift(game, *seat, kind, "", names),
        ("gift", [Arg::Seat(seat), Arg::Word(kind), Arg::Text(name)]) => {
            gift(game, *seat, kind, name, names)
        }
        ("revive", _) if game.revivable().is_empty() => {
            Err("Nobody is dead and still at the table.".into())
        }
        ("revive", &[Arg::Seat(seat), Arg::Text(ref reason)]) => {
            if game.revivable().contains(seat) {
                return Ok(Action::Revive { seat, reason: reason.clone() });
            }
            alive(game, seat, names)?;
            Err(format!("{} is alive.", names[seat]).into())
        }
        ("no-gift", &[Arg::Seat(seat)]) if game.has_forced(seat) => {
            Err(format!("{} forced this gift, so something must be sent.", names[seat]).into())
        }
        ("no-gift", &[Arg::Seat(seat)]) => Ok(Action::NoGift(seat)),
        ("health", &[Arg::Seat(seat), Arg::Number(change), Arg::Text(ref reason)]) => {
            alive(game, seat, names)?;
            let most = game.setup.hp;
            if change.unsigned_abs() > most.into() {
                return Err(format!("The change can be from -{most} to {most}.").into());
            }
            Ok(Action::Health { seat, change, reason: reason.clone() })
        }
        _ => Err(words.unknown()),
    }
}

fn swarm_ruling(game: &HungerGames, words: &Move, names: &Names) -> Result<Action, Refusal> {
    match (words.parts(), &game.pack) {
        (("swarm", [Arg::Word(kind), named @ ..]), None) => {
            let kind =
                Menace::named(kind).ok_or("A Swarm is nakom, spider-elephant or avalanche.")?;
            Ok(Action::Swarm(kind, runners(game, named, names)?))
        }
        (("swarm", named), None) => {
            Ok(Action::Swarm(Menace::Avalanche, runners(game, named, names)?))
        }
        (_, None) => Err("No Swarm is loose.".into()),
        (("swarm", _), Some(_)) => Err("A Swarm is already loose.".into()),
        (("subside", []), Some(_)) => Ok(Action::Subside),
        (("stamina", &[Arg::Seat(seat), ..]), Some(pack)) => {
            in_pack(game, pack, seat, names)?;
            chase::check::ruling(pack, words, names).map(Action::Chase)
        }
        _ => Err(words.unknown()),
    }
}

fn runners(game: &HungerGames, named: &[Arg], names: &Names) -> Result<SeatSet, Refusal> {
    let mut runners = SeatSet::EMPTY;
    for arg in named {
        let &Arg::Seat(seat) = arg else { return Err("Name the kind, then the tributes.".into()) };
        alive(game, seat, names)?;
        if runners.contains(seat) {
            return Err(format!("{} is named twice.", names[seat]).into());
        }
        runners.insert(seat);
    }
    match runners.len() {
        0 => Ok(game.living),
        2..=MOST_NAMED => Ok(runners),
        _ => Err(format!("Name 2 to {MOST_NAMED} tributes, or nobody for all the living.").into()),
    }
}

fn gift(
    game: &HungerGames,
    seat: SeatId,
    kind: &str,
    name: &str,
    names: &Names,
) -> Result<Action, Refusal> {
    alive(game, seat, names)?;
    let known = Gift::BY_HOST.into_iter().find(|(word, _)| *word == kind);
    let (_, gift) = known.ok_or("A gift is food, water, medicine, a weapon or a tool.")?;
    Ok(Action::Gift { seat, gift, name: name.into() })
}
