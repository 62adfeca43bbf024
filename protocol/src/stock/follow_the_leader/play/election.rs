//! The vote for the first Leader.

use super::{Claim, Event, Turn, begin_round, best, crown_at_random, throw};
use crate::game::{SeatId, SeatSet, To};

pub fn open(turn: &mut Turn) {
    turn.emit(Event::VoteOpened);
    turn.ask();
}

pub fn vote(turn: &mut Turn, seat: SeatId, candidate: SeatId) {
    turn.emit(Event::Voted { seat, again: turn.answered.contains(seat) });
    turn.emit_secret(To::Player(seat), Event::SecretVote { seat, candidate });
    count_if_all_in(turn);
}

pub fn abstain(turn: &mut Turn, seat: SeatId) {
    turn.emit(Event::Abstained { seat });
    count_if_all_in(turn);
}

pub fn count_if_all_in(turn: &mut Turn) {
    if !turn.unanswered().is_empty() {
        return;
    }
    match best(&tally(turn)) {
        Some((_, ahead)) => elect(turn, ahead),
        None => crown_at_random(turn, Claim::PickedForLackOfVotes),
    }
    begin_round(turn);
}

/// Shows every vote, and counts those for players who are still in the game.
fn tally(turn: &mut Turn) -> Vec<(SeatId, usize)> {
    let mut counts = Vec::new();
    for candidate in turn.seats() {
        let voters = turn.votes.seats_where(|vote| *vote == Some(candidate));
        if voters.is_empty() {
            continue;
        }
        let void = !turn.alive.contains(candidate);
        turn.emit(Event::Tallied { candidate, voters: voters.to_vec(), void });
        if !void {
            counts.push((candidate, voters.len()));
        }
    }
    counts
}

fn elect(turn: &mut Turn, mut ahead: SeatSet) {
    let claim = if ahead.len() > 1 { Claim::WonRollOff } else { Claim::Elected };
    while ahead.len() > 1 {
        ahead = roll_off(turn, ahead);
    }
    if let Some(seat) = ahead.first() {
        turn.emit(Event::Crowned { seat, claim });
    }
}

/// Returns those who roll highest.
fn roll_off(turn: &mut Turn, tied: SeatSet) -> SeatSet {
    let die = turn.setup.dice.battle;
    let throws: Vec<_> = tied.iter().map(|seat| throw(turn, seat, die, "tied vote")).collect();
    let rolls: Vec<_> = throws.iter().map(|throw| (throw.seat, throw.roll)).collect();
    turn.emit(Event::RolledOff { throws });
    best(&rolls).unwrap_or_default().1
}
