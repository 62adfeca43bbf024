//! The course of a game, a module for each part of it. Each step runs on until somebody must be
//! asked something, or one player is left.

mod choices;
mod election;
mod spotlight;
mod succession;

use super::check::Action;
use super::event::{Claim, Event};
use super::named_leader;
use super::rules::{self, FEW_PLAYERS, Throw};
use super::state::{FollowTheLeader, Phase};
use crate::game::{Outcome, SeatId, SeatSet};

type Turn<'a, 'table> = crate::game::Turn<'a, 'table, FollowTheLeader>;

pub fn start(turn: &mut Turn) {
    let name = turn.setup.leader.clone();
    if let Some(seat) = named_leader::find(&name, turn.names()) {
        turn.emit(Event::Crowned { seat, claim: Claim::Named });
        return begin_round(turn);
    }
    if !name.is_empty() {
        turn.emit(Event::NamedLeaderAbsent { name });
    }
    if turn.setup.holds_vote {
        election::open(turn);
    } else {
        crown_at_random(turn, Claim::Picked);
        begin_round(turn);
    }
}

pub fn act(turn: &mut Turn, action: Action) {
    match action {
        Action::Vote { seat, candidate } => election::vote(turn, seat, candidate),
        Action::Choose { seat, choice } => choices::choose(turn, seat, choice),
        Action::Suspect { leader, suspect } => choices::suspect(turn, leader, suspect),
        Action::Scapegoat { suspect, scapegoat } => spotlight::blame(turn, suspect, scapegoat),
    }
}

pub fn stay_silent(turn: &mut Turn, seat: SeatId) {
    match turn.phase {
        Phase::Vote => election::abstain(turn, seat),
        Phase::Choices => choices::miss(turn, seat),
        Phase::Suspicion => choices::suspect(turn, seat, None),
        Phase::Scapegoat => spotlight::blame(turn, seat, None),
        Phase::Rolling | Phase::Final => {}
    }
}

pub fn quit(turn: &mut Turn, seat: SeatId) {
    if !turn.alive.contains(seat) {
        return;
    }
    turn.emit(Event::Quit { seat });
    if end_if_won(turn) {
        return;
    }
    let needs_stand_in = turn.leader == Some(seat) && turn.round.leaders_roll.is_none();
    if needs_stand_in {
        crown_at_random(turn, Claim::StandIn);
    }
    match turn.phase {
        Phase::Vote if turn.alive.len() == 2 => begin_round(turn),
        Phase::Vote => election::count_if_all_in(turn),
        Phase::Choices => choices::close_if_all_in(turn),
        Phase::Suspicion if needs_stand_in || turn.exposed().is_empty() => choices::close(turn),
        Phase::Scapegoat => spotlight::go_on_if_settled(turn),
        Phase::Suspicion | Phase::Rolling | Phase::Final => {}
    }
}

pub fn substitute(turn: &mut Turn, seat: SeatId) {
    if turn.answered.contains(seat) {
        turn.emit(match turn.phase {
            Phase::Vote | Phase::Choices => Event::AnswerWithdrawn { seat },
            _ => Event::ChoiceInherited { seat },
        });
    }
}

fn begin_round(turn: &mut Turn) {
    if let [one, other] = turn.alive.to_vec()[..] {
        return play_final(turn, [one, other]);
    }
    let (number, players) = (turn.round.number + 1, turn.alive.len());
    let immune = (turn.round.tied & turn.alive).to_vec();
    turn.emit(Event::RoundBegan { number, leader: leader(turn), players: players as u32 });
    if players <= FEW_PLAYERS {
        turn.emit(Event::FewLeft { cancelled: immune });
    } else if !immune.is_empty() {
        turn.emit(Event::ImmunityCarried { seats: immune });
    }
    choices::open(turn);
}

fn play_final(turn: &mut Turn, finalists: [SeatId; 2]) {
    turn.emit(Event::FinalBegan { finalists });
    let die = turn.setup.dice.finalist;
    battle(turn, finalists.map(|seat| (seat, die)), "final");
    end_if_won(turn);
}

/// Two players roll their dice until one is lower, and is out. Returns the loser.
fn battle(turn: &mut Turn, sides: [(SeatId, u32); 2], why: &str) -> SeatId {
    loop {
        let throws = sides.map(|(seat, die)| throw(turn, seat, die, why));
        let loser = rules::loser(throws);
        turn.emit(Event::Battled { throws, loser });
        if let Some(loser) = loser {
            return loser;
        }
    }
}

fn throw(turn: &mut Turn, seat: SeatId, die: u32, why: &str) -> Throw {
    Throw { seat, die, roll: turn.roll(seat, 1..=die, why) }
}

/// Asked after each elimination, so that the last player alive is never eliminated.
fn end_if_won(turn: &mut Turn) -> bool {
    let Some(winner) = turn.winner() else { return false };
    turn.end(Outcome::Won(vec![winner]));
    true
}

fn leader(turn: &Turn) -> SeatId {
    turn.leader.expect("a Leader is crowned before the first round")
}

fn crown_at_random(turn: &mut Turn, claim: Claim) {
    if let Some(seat) = pick(turn, turn.alive, "Leader") {
        turn.emit(Event::Crowned { seat, claim });
    }
}

/// A lone candidate needs no die.
fn pick(turn: &mut Turn, among: SeatSet, why: &str) -> Option<SeatId> {
    if among.len() == 1 { among.first() } else { turn.pick(among, why) }
}

/// The top score, and all who share it.
fn best<S: Ord + Copy>(scores: &[(SeatId, S)]) -> Option<(S, SeatSet)> {
    let top = scores.iter().map(|&(_, score)| score).max()?;
    Some((top, scores.iter().filter(|(_, score)| *score == top).map(|&(seat, _)| seat).collect()))
}
