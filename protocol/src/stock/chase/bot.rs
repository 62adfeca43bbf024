//! A bot. It hoards Stamina, and spends it only to bring the threshold down or when it is lost.

use super::Pack;
use super::check::Choice;
use super::event::{Aim, Deed, Held};
use super::pack::Step;
use super::play::effect;
use crate::game::SeatId;

const AVERAGE_RUN: i32 = 15;
const DEAREST_SECONDARY: u8 = 15;
/// Most secondary rolls move a tribute at least this far.
const LIKELY_EFFECT: i32 = 7;
/// Most hits do at least this much.
const LIKELY_DAMAGE: u32 = 4;

pub fn choose(pack: &Pack, seat: SeatId) -> Choice {
    match pack.tributes[seat].step {
        Step::Primary | Step::Done => Choice::Run,
        Step::Holding(held) if should_reroll(pack, seat, held) => Choice::Reroll(held),
        Step::Holding(held) => Choice::Keep(held),
        Step::Secondary => match rescue(pack, seat).or_else(|| sacrifice(pack, seat)) {
            Some((deed, target)) => Choice::Secondary(Aim { deed, target }),
            None => Choice::Pass,
        },
    }
}

/// A high secondary is kept unless it is what would kill.
fn should_reroll(pack: &Pack, seat: SeatId, held: Held) -> bool {
    match held {
        Held::Primary { .. } | Held::Miss { .. } => true,
        Held::Secondary { roll, .. } => (1..=roll.into()).contains(&margin(pack, seat)),
    }
}

/// How far above the threshold a tribute is likely to end the round.
fn margin(pack: &Pack, seat: SeatId) -> i32 {
    let tribute = &pack.tributes[seat];
    let to_pay = match tribute.step {
        Step::Primary | Step::Holding(Held::Primary { .. }) => AVERAGE_RUN,
        _ => 0,
    };
    tribute.stamina.saturating_sub(to_pay + pack.threshold)
}

/// A bot that is past saving gives what it has left to somebody who is not.
fn rescue(pack: &Pack, seat: SeatId) -> Option<(Deed, SeatId)> {
    let nobody_can_help = pack.unfinished().without(seat).is_empty();
    let reach = if nobody_can_help { 0 } else { effect(DEAREST_SECONDARY).into() };
    if margin(pack, seat) > -reach {
        return None;
    }
    let others = pack.living.without(seat).iter();
    let in_reach = others.filter(|&other| (1 - LIKELY_EFFECT..=0).contains(&margin(pack, other)));
    Some((Deed::Aid, in_reach.max_by_key(|&other| margin(pack, other))?))
}

/// A round with no death leaves the threshold where it is, so one death is worth paying for.
fn sacrifice(pack: &Pack, seat: SeatId) -> Option<(Deed, SeatId)> {
    let others = pack.living.without(seat);
    let closest = others.iter().min_by_key(|&other| margin(pack, other))?;
    let death_is_coming = pack.death_this_round || margin(pack, closest) <= 0;
    let pays = pack.setup.step > DEAREST_SECONDARY.into();
    if death_is_coming || !pays || margin(pack, seat) <= DEAREST_SECONDARY.into() {
        return None;
    }
    if margin(pack, closest) <= LIKELY_EFFECT {
        return Some((Deed::Impede, closest));
    }
    let weakest = others.iter().min_by_key(|&other| pack.tributes[other].health)?;
    let has_second_try = pack.tributes[seat].rerolls > 0;
    (has_second_try && pack.tributes[weakest].health <= LIKELY_DAMAGE)
        .then_some((Deed::Attack, weakest))
}
