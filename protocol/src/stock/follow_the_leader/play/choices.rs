//! The first half of a round: the players rebel or follow in secret, then the Leader may suspect.

use super::super::rules::{Choice, Dice};
use super::{Event, Turn, begin_round, end_if_won, leader, spotlight};
use crate::game::{SeatId, To};

pub fn open(turn: &mut Turn) {
    if turn.exposed().is_empty() { skip_round(turn) } else { turn.ask() }
}

pub fn choose(turn: &mut Turn, seat: SeatId, choice: Choice) {
    turn.emit(Event::Chose { seat, again: turn.answered.contains(seat) });
    turn.emit_secret(To::Player(seat), Event::SecretChoice { seat, choice });
    close_if_all_in(turn);
}

/// The table announces the miss and the rules give its default, so there is nothing to seal.
pub fn miss(turn: &mut Turn, seat: SeatId) {
    let forfeits = turn.is_away(seat);
    turn.emit(if forfeits { Event::Forfeited { seat } } else { Event::FollowedByDefault { seat } });
    if !end_if_won(turn) {
        close_if_all_in(turn);
    }
}

pub fn close_if_all_in(turn: &mut Turn) {
    if turn.unanswered().is_empty() {
        close(turn);
    }
}

pub fn close(turn: &mut Turn) {
    if turn.exposed().is_empty() {
        skip_round(turn);
    } else if turn.allows_suspecting() {
        turn.emit(Event::SuspectSought { leader: leader(turn) });
        turn.ask();
    } else {
        spotlight::begin(turn);
    }
}

pub fn suspect(turn: &mut Turn, leader: SeatId, suspect: Option<SeatId>) {
    let Dice { suspect: die, standard: usual, .. } = turn.setup.dice;
    turn.emit(match suspect {
        Some(suspect) if !turn.version_1 => Event::SuspectMarked { leader, suspect, die, usual },
        _ => Event::Suspected { leader, suspect },
    });
    spotlight::begin(turn);
}

fn skip_round(turn: &mut Turn) {
    turn.emit(Event::RoundSkipped { leader: leader(turn) });
    begin_round(turn);
}
