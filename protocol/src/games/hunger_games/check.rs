//! Which moves and rulings are legal, and why the others are not.

use super::HungerGames;
use super::event::{Gift, Orders};
use crate::game::{Arg, Move, Names, Refusal, SeatId};

pub(crate) enum Action {
    Post(SeatId, Post),
    ForceGift(SeatId),
    /// `None` cancels them.
    Orders(SeatId, Option<Orders>),
    Night,
    Gift {
        seat: SeatId,
        gift: Gift,
        name: String,
    },
    NoGift(SeatId),
    Health {
        seat: SeatId,
        change: i64,
        reason: String,
    },
}

/// A player's one action of the round.
#[derive(Clone, Copy)]
pub(crate) enum Post {
    Attack(SeatId),
    Flee,
    Pass,
}

pub(super) fn player_move(
    game: &HungerGames,
    seat: SeatId,
    words: &Move,
    names: &Names,
) -> Result<Action, Refusal> {
    if !game.living.contains(seat) {
        return Err("You are dead, and can only watch.".into());
    }
    match words.parts() {
        ("attack" | "flee" | "pass", _) if !game.yet_to_post.contains(seat) => {
            Err("You have had your one post of this round.".into())
        }
        ("attack", &[Arg::Seat(target)]) => attack(game, seat, target, names),
        ("flee", []) if game.foes(seat).is_empty() => {
            Err("You are in no fight, so there is nothing to flee from.".into())
        }
        ("flee", []) => Ok(Action::Post(seat, Post::Flee)),
        ("pass", []) => Ok(Action::Post(seat, Post::Pass)),
        ("force-gift", []) if game.has_forced(seat) => {
            Err("You have already forced a gift today.".into())
        }
        ("force-gift", []) => Ok(Action::ForceGift(seat)),
        ("orders", &[Arg::Seat(target)]) => orders(game, seat, target, 0, names),
        ("orders", &[Arg::Seat(target), Arg::Number(hp)]) => orders(game, seat, target, hp, names),
        ("cancel-orders", []) if game.tributes[seat].orders.is_none() => {
            Err("You have no standing orders.".into())
        }
        ("cancel-orders", []) => Ok(Action::Orders(seat, None)),
        _ => Err(words.unknown()),
    }
}

fn attack(
    game: &HungerGames,
    seat: SeatId,
    target: SeatId,
    names: &Names,
) -> Result<Action, Refusal> {
    if game.targets(seat).contains(target) {
        return Ok(Action::Post(seat, Post::Attack(target)));
    }
    rival(game, seat, target, names)?;
    let (name, tribute) = (&names[target], &game.tributes[seat]);
    Err(Refusal::illegal(if tribute.apart.contains(target) {
        let round = game.round + 1 + u32::from(tribute.apart_next_round.contains(target));
        format!("After the flight, you and {name} cannot attack each other before round {round}.")
    } else {
        let foes = names.list(game.foes(seat));
        format!("You are fighting {foes}. To attack {name}, flee from that fight first.")
    }))
}

fn orders(
    game: &HungerGames,
    seat: SeatId,
    target: SeatId,
    flee_under: i64,
    names: &Names,
) -> Result<Action, Refusal> {
    rival(game, seat, target, names)?;
    let most = game.setup.hp;
    let flee_under = u32::try_from(flee_under).ok().filter(|&hp| hp <= most);
    let flee_under = flee_under.ok_or_else(|| format!("The HP to flee under is 0 to {most}."))?;
    Ok(Action::Orders(seat, Some(Orders { target, flee_under })))
}

pub(super) fn ruling(game: &HungerGames, words: &Move, names: &Names) -> Result<Action, Refusal> {
    match words.parts() {
        ("night", []) => Ok(Action::Night),
        ("gift" | "no-gift", _) if !game.setup.host_sends_gifts => {
            Err("The gift table sends the gifts here. A host does so with `gifts=host`.".into())
        }
        ("gift" | "no-gift", &[Arg::Seat(seat), ..]) if !game.unsettled.contains(seat) => {
            alive(game, seat, names)?;
            Err(format!("{} has no sponsor roll waiting.", names[seat]).into())
        }
        ("gift", [Arg::Seat(seat), Arg::Word(kind)]) => gift(*seat, kind, ""),
        ("gift", [Arg::Seat(seat), Arg::Word(kind), Arg::Text(name)]) => gift(*seat, kind, name),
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

fn gift(seat: SeatId, kind: &str, name: &str) -> Result<Action, Refusal> {
    let known = Gift::BY_HOST.into_iter().find(|(word, _)| *word == kind);
    let (_, gift) = known.ok_or("A gift is food, water, medicine, a weapon or a tool.")?;
    Ok(Action::Gift { seat, gift, name: name.into() })
}

fn rival(game: &HungerGames, seat: SeatId, target: SeatId, names: &Names) -> Result<(), Refusal> {
    if target == seat {
        return Err("You cannot attack yourself.".into());
    }
    alive(game, target, names)
}

fn alive(game: &HungerGames, seat: SeatId, names: &Names) -> Result<(), Refusal> {
    if game.living.contains(seat) {
        return Ok(());
    }
    let fate = if game.tributes[seat].quit { "has left the game" } else { "is dead" };
    Err(format!("{} {fate}.", names[seat]).into())
}
