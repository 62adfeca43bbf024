//! A bot. It hoards Stamina, and spends it only to bring the threshold down or when it is lost.

use super::Swarm;
use super::event::{Deed, Held};
use super::play::effect;
use super::state::Step;
use crate::game::{Move, SeatId};

const AVERAGE_RUN: i32 = 15;
const DEAREST_SECONDARY: u8 = 15;
/// Most secondary rolls move a tribute at least this far.
const LIKELY_EFFECT: i32 = 7;
/// Most hits do at least this much.
const LIKELY_DAMAGE: u32 = 4;

pub(super) fn choose(game: &Swarm, seat: SeatId) -> Move {
    match game.tributes[seat].step {
        Step::Primary | Step::Done => Move::new("run"),
        Step::Holding(held) if should_reroll(game, seat, held) => Move::new("reroll"),
        Step::Holding(_) => Move::new("keep"),
        Step::Secondary => match rescue(game, seat).or_else(|| sacrifice(game, seat)) {
            Some((deed, target)) => Move::new(deed.verb()).seat(target),
            None => Move::new("pass"),
        },
    }
}

/// A high secondary is kept unless it is what would kill.
fn should_reroll(game: &Swarm, seat: SeatId, held: Held) -> bool {
    match held {
        Held::Primary { .. } | Held::Miss { .. } => true,
        Held::Secondary { roll, .. } => (1..=roll.into()).contains(&margin(game, seat)),
    }
}

/// How far above the threshold a tribute is likely to end the round.
fn margin(game: &Swarm, seat: SeatId) -> i32 {
    let tribute = &game.tributes[seat];
    let to_pay = match tribute.step {
        Step::Primary | Step::Holding(Held::Primary { .. }) => AVERAGE_RUN,
        _ => 0,
    };
    tribute.stamina.saturating_sub(to_pay + game.threshold)
}

/// A bot that is past saving gives what it has left to somebody who is not.
fn rescue(game: &Swarm, seat: SeatId) -> Option<(Deed, SeatId)> {
    let nobody_can_help = game.unfinished().without(seat).is_empty();
    let reach = if nobody_can_help { 0 } else { effect(DEAREST_SECONDARY).into() };
    if margin(game, seat) > -reach {
        return None;
    }
    let others = game.living.without(seat).iter();
    let in_reach = others.filter(|&other| (1 - LIKELY_EFFECT..=0).contains(&margin(game, other)));
    Some((Deed::Aid, in_reach.max_by_key(|&other| margin(game, other))?))
}

/// A round with no death leaves the threshold where it is, so one death is worth paying for.
fn sacrifice(game: &Swarm, seat: SeatId) -> Option<(Deed, SeatId)> {
    let others = game.living.without(seat);
    let closest = others.iter().min_by_key(|&other| margin(game, other))?;
    let death_is_coming = game.death_this_round || margin(game, closest) <= 0;
    let pays = game.setup.step > DEAREST_SECONDARY.into();
    if death_is_coming || !pays || margin(game, seat) <= DEAREST_SECONDARY.into() {
        return None;
    }
    if margin(game, closest) <= LIKELY_EFFECT {
        return Some((Deed::Impede, closest));
    }
    let weakest = others.iter().min_by_key(|&other| game.tributes[other].health)?;
    let has_second_try = game.tributes[seat].rerolls > 0;
    (has_second_try && game.tributes[weakest].health <= LIKELY_DAMAGE)
        .then_some((Deed::Attack, weakest))
}
