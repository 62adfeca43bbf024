//! The second half of a round: the Leader rolls, then each player in turn.

use super::super::event::Fate;
use super::super::rules::{
    Attempt, BATTLE_DIE, Choice, LEADERS_ROLLS, STANDARD_DIE, SUSPECTED_DIE, SUSPECTS_BATTLE_DIE,
    Variant,
};
use super::{Event, FollowTheLeader, Turn, battle, end_if_won, leader, pick, succession};
use crate::game::SeatId;

pub fn begin(turn: &mut Turn) {
    let leader = leader(turn);
    loop {
        let roll = turn.roll(leader, 1..=STANDARD_DIE, "Leader's roll");
        if LEADERS_ROLLS.contains(&roll) {
            turn.emit(Event::LeaderRolled { leader, roll });
            return go_on(turn);
        }
        turn.emit(Event::LeaderRerolled { leader, roll });
    }
}

/// Stops early only to ask a failed suspect for a scapegoat.
fn go_on(turn: &mut Turn) {
    while !end_if_won(turn) {
        let Some(seat) = pick(turn, turn.yet_to_roll(), "spotlight") else {
            return succession::end_round(turn);
        };
        let attempt = roll_for(turn, seat);
        let fate = fate(turn, seat, attempt);
        turn.emit(Event::Spotlit { seat, attempt, fate });
        match fate {
            Fate::Cornered => return turn.ask(),
            Fate::Coup => depose_leader(turn, seat, attempt.roll),
            Fate::Survives | Fate::Immune | Fate::Out => {}
        }
    }
}

fn roll_for(turn: &mut Turn, seat: SeatId) -> Attempt {
    let choice = turn.choices[seat].expect("every choice is in before the spotlight");
    let against = turn.round.leaders_roll.expect("the Leader rolls first");
    let die = match turn.variant {
        Variant::TugOfWar => choice.tug(turn.round.last_die),
        _ if turn.round.suspect == Some(seat) => SUSPECTED_DIE,
        _ => STANDARD_DIE,
    };
    Attempt { choice, die, roll: turn.roll(seat, 1..=die, choice.verb()), against }
}

fn fate(game: &FollowTheLeader, seat: SeatId, attempt: Attempt) -> Fate {
    if attempt.succeeds() {
        let coup = game.variant == Variant::NoMercy && attempt.choice == Choice::Rebel;
        if coup { Fate::Coup } else { Fate::Survives }
    } else if attempt.ties() && !game.round.few {
        Fate::Immune
    } else if game.round.suspect == Some(seat) && !game.scapegoats().is_empty() {
        Fate::Cornered
    } else {
        Fate::Out
    }
}

fn depose_leader(turn: &mut Turn, by: SeatId, roll: u32) {
    let leader = leader(turn);
    turn.emit(Event::Deposed { leader, immune: turn.round.carried.contains(leader), by, roll });
    if !turn.round.tied.is_empty() {
        turn.emit(Event::ImmunityCancelled { seats: turn.round.tied.to_vec() });
    }
}

pub fn blame(turn: &mut Turn, suspect: SeatId, scapegoat: Option<SeatId>) {
    match scapegoat {
        Some(scapegoat) => fight_scapegoat(turn, suspect, scapegoat),
        None => turn.emit(Event::NoScapegoat { suspect }),
    }
    go_on(turn);
}

fn fight_scapegoat(turn: &mut Turn, suspect: SeatId, scapegoat: SeatId) {
    let unshown = turn.choices[scapegoat];
    turn.emit(Event::Scapegoated { suspect, scapegoat });
    let loser = battle(turn, [(suspect, SUSPECTS_BATTLE_DIE), (scapegoat, BATTLE_DIE)], "battle");
    if let Some(choice) = unshown.filter(|_| loser == scapegoat) {
        turn.emit(Event::Unmasked { seat: scapegoat, choice });
    }
}

/// Somebody has quit while the suspect was deciding: perhaps the suspect, or the last scapegoat.
pub fn go_on_if_settled(turn: &mut Turn) {
    match turn.round.suspect.filter(|&suspect| turn.alive.contains(suspect)) {
        None => go_on(turn),
        Some(suspect) if turn.scapegoats().is_empty() => blame(turn, suspect, None),
        Some(_) => {}
    }
}
