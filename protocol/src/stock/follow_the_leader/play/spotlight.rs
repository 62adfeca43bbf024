//! The second half of a round: the Leader rolls, then each player in turn.

use super::super::event::Fate;
use super::super::rules::{Attempt, Choice, Dice, Variant};
use super::{Event, FollowTheLeader, Turn, battle, end_if_won, leader, pick, succession, throw};
use crate::game::SeatId;

pub fn begin(turn: &mut Turn) {
    let (leader, dice) = (leader(turn), turn.setup.dice);
    let (least, most) = dice.leaders_rolls().into_inner();
    while turn.round.leaders_roll.is_none() {
        let throw = throw(turn, leader, dice.standard, "Leader's roll");
        turn.emit(match throw.roll {
            _ if !turn.version_1 => Event::LeaderThrew { throw, least, most },
            roll if (least..=most).contains(&roll) => Event::LeaderRolled { leader, roll },
            roll => Event::LeaderRerolled { leader, roll },
        });
    }
    go_on(turn);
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
    let dice = turn.setup.dice;
    let die = match turn.setup.variant {
        Variant::TugOfWar => dice.tug(choice, turn.round.last_die.unwrap_or(dice.standard)),
        _ if turn.round.suspect == Some(seat) => dice.suspect,
        _ => dice.standard,
    };
    Attempt { choice, die, roll: turn.roll(seat, 1..=die, choice.verb()), against }
}

fn fate(game: &FollowTheLeader, seat: SeatId, attempt: Attempt) -> Fate {
    if attempt.succeeds() {
        let coup = game.setup.variant == Variant::NoMercy && attempt.choice == Choice::Rebel;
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
    let Dice { suspect_in_battle: own, battle: theirs, .. } = turn.setup.dice;
    let loser = battle(turn, [(suspect, own), (scapegoat, theirs)], "battle");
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
