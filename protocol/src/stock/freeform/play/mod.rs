//! Carrying out what the host and the players do.

mod battles;
mod counters;
mod deals;
pub(super) mod questions;

use super::Turn;
use super::check::Action;
use super::event::Event;
use crate::dice::notation::{Dice, Throw};
use crate::game::{Outcome, SeatId, SeatSet};

pub(super) fn start(turn: &mut Turn) {
    begin_round(turn, String::new());
    for counter in turn.theme.counters.0.clone() {
        counters::add(turn, &counter);
    }
}

pub(super) fn action(turn: &mut Turn, action: Action) {
    match action {
        Action::Answer(seat, answer) => questions::answer(turn, seat, answer),
        Action::Roll(seat, dice) => questions::roll(turn, seat, &dice),
        Action::Record(event) => turn.emit(event),
        Action::Round(title) => begin_round(turn, title),
        Action::Ask(question, named) => questions::ask(turn, question, named),
        Action::Address(seats) => questions::address(turn, seats),
        Action::Reveal => questions::reveal(turn),
        Action::Cancel => {
            turn.emit(Event::Cancelled);
            turn.ask();
        }
        Action::Battle(seats, terms) => battles::battle(turn, seats, &terms),
        Action::BattleAll => battles::all_challenges(turn),
        Action::AddCounter(counter) => counters::add(turn, &counter),
        Action::Change(counter, seats, change) => counters::change(turn, &counter, seats, &change),
        Action::GiveAtRandom(marker) => {
            let holder = turn.pick(turn.living, "marker");
            turn.emit(Event::MarkerMoved { marker, holder });
        }
        Action::Someone => {
            if let Some(seat) = turn.pick(turn.living, "pick") {
                turn.emit(Event::Picked { seat });
            }
        }
        Action::Order => {
            let seats = shuffled(turn, turn.living, "order");
            turn.emit(Event::Ordered { seats });
        }
        Action::Teams(teams) => draw_teams(turn, teams),
        Action::Deal(deck) => deals::deal(turn, &deck),
        Action::SecretRoll(dice) => deals::secret_roll(turn, dice),
        Action::Show(SeatSet::EMPTY) => deals::show(turn, |holder| holder.is_none()),
        Action::Show(seats) => {
            deals::show(turn, |holder| holder.is_some_and(|s| seats.contains(s)))
        }
        Action::End(winners) => return end(turn, winners),
    }
    questions::reveal_if_due(turn);
}

pub(super) fn quit(turn: &mut Turn, seat: SeatId) {
    turn.emit(Event::Left { seat });
    if turn.present.is_empty() {
        return end(turn, SeatSet::EMPTY);
    }
    questions::reveal_if_due(turn);
}

fn begin_round(turn: &mut Turn, title: String) {
    turn.emit(Event::RoundBegan { round: turn.round + 1, title });
    turn.ask();
}

fn end(turn: &mut Turn, named: SeatSet) {
    let winners = named.filter(|seat| !turn.has_left(seat));
    if winners != named {
        turn.emit(Event::CannotWin { seats: (named - winners).to_vec() });
        if winners.is_empty() {
            // A new prompt closes their seats, and the host judges again.
            return turn.ask();
        }
    }
    for seat in turn.living.filter(|seat| turn.has_left(seat)) {
        turn.emit(Event::Left { seat });
    }
    deals::show(turn, |_| true);
    turn.emit(Event::WinnersNamed { seats: winners.to_vec() });
    turn.end(match winners {
        SeatSet::EMPTY if turn.living.is_empty() => Outcome::NoSurvivors,
        SeatSet::EMPTY => Outcome::Draw,
        _ => Outcome::Won(winners.to_vec()),
    });
}

fn draw_teams(turn: &mut Turn, teams: u8) {
    if turn.teams.iter().any(|(_, team)| team.is_some()) {
        turn.emit(Event::TeamsDisbanded);
    }
    let drawn = shuffled(turn, turn.living, "teams");
    for team in 0..teams {
        let seats = drawn.iter().copied().skip(team.into()).step_by(teams.into()).collect();
        turn.emit(Event::TeamJoined { team, seats });
    }
}

fn shuffled(turn: &mut Turn, mut left: SeatSet, why: &str) -> Vec<SeatId> {
    let mut order = Vec::new();
    while left.len() > 1
        && let Some(next) = turn.pick(left, why)
    {
        left.remove(next);
        order.push(next);
    }
    order.extend(left);
    order
}

fn throw(turn: &mut Turn, seat: Option<SeatId>, dice: &Dice, why: &str) -> Throw {
    dice.throw(|range| turn.roll(seat, range, why))
}
