//! Which moves are legal, and why the others are not.

use super::HungerGames;
use super::event::{Gift, Orders};
use crate::game::{Arg, Move, Names, Refusal, SeatId, SeatSet};
use crate::stock::chase::event::Menace;
use crate::stock::chase::{self, Pack};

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
    Revive {
        seat: SeatId,
        reason: String,
    },
    Swarm(Menace, SeatSet),
    /// A move or a ruling within a Swarm.
    Chase(chase::check::Action),
    Subside,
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
    let is_side_move = ["force-gift", "orders", "cancel-orders"].contains(&words.verb.as_str());
    if let Some(pack) = game.pack.as_ref().filter(|_| !is_side_move) {
        return move_in_swarm(game, pack, seat, words, names);
    }
    match words.parts() {
        ("attack" | "flee" | "pass", _) if !game.yet_to_post.contains(seat) => {
            Err("You have no post left in this round.".into())
        }
        ("attack", &[Arg::Seat(target)]) => attack(game, seat, target, names),
        ("attack", []) if game.targets(seat).is_empty() => {
            Err("After the flight, nobody is within your reach.".into())
        }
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

fn move_in_swarm(
    game: &HungerGames,
    pack: &Pack,
    seat: SeatId,
    words: &Move,
    names: &Names,
) -> Result<Action, Refusal> {
    if !pack.living.contains(seat) {
        return Err("You are clear of the Swarm. The day goes on when it subsides.".into());
    }
    if words.verb == "flee" {
        return Err("Nobody can flee a Swarm. Keep running until it subsides.".into());
    }
    if let [Arg::Seat(target)] = words.args[..] {
        in_pack(game, pack, target, names)?;
    }
    let choice = chase::check::player_move(pack, seat, words, names)?;
    Ok(Action::Chase(chase::check::Action::Move(seat, choice)))
}

pub(super) fn in_pack(
    game: &HungerGames,
    pack: &Pack,
    seat: SeatId,
    names: &Names,
) -> Result<(), Refusal> {
    alive(game, seat, names)?;
    if !pack.living.contains(seat) {
        return Err(format!("{} is clear of the Swarm.", names[seat]).into());
    }
    Ok(())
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

fn rival(game: &HungerGames, seat: SeatId, target: SeatId, names: &Names) -> Result<(), Refusal> {
    if target == seat {
        return Err("You cannot attack yourself.".into());
    }
    alive(game, target, names)
}

pub(super) fn alive(game: &HungerGames, seat: SeatId, names: &Names) -> Result<(), Refusal> {
    if game.living.contains(seat) {
        return Ok(());
    }
    let fate = if game.tributes[seat].quit { "has left the game" } else { "is dead" };
    Err(format!("{} {fate}.", names[seat]).into())
}
