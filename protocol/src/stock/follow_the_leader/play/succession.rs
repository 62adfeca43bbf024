//! The end of a round: Rebellion or Peaceful Handover, and who leads the next.

use std::cmp::Reverse;

use super::super::rules::Attempt;
use super::{Claim, Event, Turn, begin_round, best, crown_at_random, end_if_won, leader, pick};
use crate::game::{SeatId, SeatSet};

pub fn end_round(turn: &mut Turn) {
    if turn.round.coup {
        turn.emit(Event::Crowned { seat: leader(turn), claim: Claim::KeptAfterCoup });
    } else {
        settle_rebellion(turn);
        if end_if_won(turn) {
            return;
        }
        pass_crown(turn);
    }
    begin_round(turn);
}

fn settle_rebellion(turn: &mut Turn) {
    let round = &turn.round;
    let (Some(leader), Some(roll)) = (turn.living_leader(), round.leaders_roll) else { return };
    if round.rebels.is_empty() {
        return;
    }
    let rolled_higher = |rebel| round.attempts[rebel].is_some_and(Attempt::succeeds);
    turn.emit(if round.rebels.iter().all(rolled_higher) {
        Event::RebellionWon { leader, roll, immune: round.carried.contains(leader) }
    } else {
        Event::RebellionFailed { leader, roll }
    });
}

fn pass_crown(turn: &mut Turn) {
    if let Some((heirs, claim)) = heirs(turn)
        && let Some(seat) = pick(turn, heirs, "Leader")
    {
        turn.emit(Event::Crowned { seat, claim });
    } else if let Some(seat) = turn.living_leader() {
        turn.emit(Event::Crowned { seat, claim: Claim::Kept });
    } else {
        crown_at_random(turn, Claim::PickedForLackOfHeirs);
    }
}

/// The surviving rollers with the highest roll, or with the lowest if nobody rebelled.
fn heirs(turn: &Turn) -> Option<(SeatSet, Claim)> {
    let roll_of = |seat: SeatId| Some((seat, turn.round.attempts[seat]?.roll));
    let rolls = turn.alive.iter().filter_map(roll_of);
    if turn.round.rebels.is_empty() {
        let rolls: Vec<_> = rolls.map(|(seat, roll)| (seat, Reverse(roll))).collect();
        let (Reverse(roll), heirs) = best(&rolls)?;
        Some((heirs, Claim::LowestRoll { roll, shared: heirs.len() > 1 }))
    } else {
        let (roll, heirs) = best(&rolls.collect::<Vec<_>>())?;
        Some((heirs, Claim::HighestRoll { roll, shared: heirs.len() > 1 }))
    }
}
