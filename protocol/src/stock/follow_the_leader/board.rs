//! What everybody sees, and what a player sees of their own secret.

use super::placings::Exit;
use super::rules::{Attempt, Choice};
use super::state::{FollowTheLeader, Phase, Round};
use crate::game::{Board, Card, Fact, Group, Icon, Names, SeatId, SeatSet};

pub fn board(game: &FollowTheLeader, names: &Names) -> Board {
    let group = |name, seats: SeatSet| Group::new(name, seats.iter().map(|seat| card(game, seat)));
    let groups = [group("In the game", game.alive), group("Out", game.seats() - game.alive)];
    let mut board = Board::new(title(game), game.round.number, groups);
    if let Some(leader) = sitting_leader(game) {
        board = board.fact("Leader", &names[leader]);
    }
    if let Some(round) = latest_rolls(game)
        && let Some(roll) = round.leaders_roll
    {
        board = board.fact(format!("Leader's roll{}", when(game, round)), roll);
    }
    board.fact("Players left", game.alive.len())
}

fn title(game: &FollowTheLeader) -> String {
    let step = match game.phase {
        _ if game.winner().is_some() => return "Game over".into(),
        Phase::Vote => return "The vote for the first Leader".into(),
        Phase::Final => return "The final".into(),
        Phase::Choices => "rebel or follow",
        Phase::Suspicion => "the Leader may suspect",
        Phase::Scapegoat => "the suspect may name a scapegoat",
        Phase::Rolling => "the spotlight",
    };
    format!("Round {}: {step}", game.round.number)
}

fn sitting_leader(game: &FollowTheLeader) -> Option<SeatId> {
    game.living_leader().filter(|_| game.winner().is_none())
}

/// A round's rolls and the start of the next come in one step, so the rolls stay up until the
/// Leader rolls again.
fn latest_rolls(game: &FollowTheLeader) -> Option<&Round> {
    if game.round.leaders_roll.is_some() { Some(&game.round) } else { game.previous.as_ref() }
}

fn when(game: &FollowTheLeader, round: &Round) -> String {
    if round.number == game.round.number {
        String::new()
    } else {
        format!(" in round {}", round.number)
    }
}

fn card(game: &FollowTheLeader, seat: SeatId) -> Card {
    let card = if game.winner() == Some(seat) {
        Card::new(seat).role("True Survivor").tag(Icon::Crown, "last one standing")
    } else if game.alive.contains(seat) {
        living_card(game, seat)
    } else {
        let gave_up = game.exits[seat].is_some_and(Exit::gave_up);
        Card::new(seat).out(true).tag_if(gave_up, Icon::Flag, "gave up")
    };
    let Some(round) = latest_rolls(game) else { return card };
    let Some(Attempt { choice, die, roll, .. }) = round.attempts[seat] else { return card };
    let (icon, chose) = match choice {
        Choice::Rebel => (Icon::Sword, "rebelled"),
        Choice::Follow => (Icon::Dice, "followed"),
    };
    card.tag(icon, format!("{chose}{}: {roll} on a d{die}", when(game, round)))
}

fn living_card(game: &FollowTheLeader, seat: SeatId) -> Card {
    let (round, leads) = (&game.round, game.leader == Some(seat));
    let answer = if game.phase == Phase::Vote { "has voted" } else { "has chosen" };
    Card::new(seat)
        .role(if leads { "Leader" } else { "" })
        .tag_if(leads, Icon::Crown, "wears the crown")
        .tag_if(round.carried.contains(seat), Icon::Shield, "immune this round")
        .tag_if(round.tied.contains(seat), Icon::Shield, "immune this round and next")
        .tag_if(round.suspect == Some(seat), Icon::Target, "suspect")
        .tag_if(game.answered.contains(seat), Icon::Check, answer)
}

pub fn secret(game: &FollowTheLeader, seat: SeatId, names: &Names) -> Option<Fact> {
    if game.winner().is_some() {
        return None;
    }
    if game.round.inherited.contains(seat) {
        return Some(Fact::new("Your choice", "made before you came, and sealed until you roll"));
    }
    if let Some(candidate) = game.votes[seat] {
        let void = if game.alive.contains(candidate) { "" } else { ", who has left" };
        return Some(Fact::new("Your vote", format!("{}{void}", names[candidate])));
    }
    game.choices[seat].map(|choice| Fact::new("Your choice", choice.verb()))
}
