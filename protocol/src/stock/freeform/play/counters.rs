//! Lives, points and the like.

use super::super::Turn;
use super::super::event::Event;
use super::super::phrases::{Change, Counter, How, MOST};
use super::throw;
use crate::dice::notation::Throw;
use crate::game::{SeatId, SeatSet};

/// `None` stands for the table.
fn owners(counter: &Counter, seats: SeatSet) -> Vec<Option<SeatId>> {
    if counter.shared { vec![None] } else { seats.iter().map(Some).collect() }
}

/// A plain number with no label speaks for itself.
pub(super) fn worth_telling(throw: Throw) -> Option<Throw> {
    (throw.dice != throw.total.to_string()).then_some(throw)
}

pub(super) fn add(turn: &mut Turn, counter: &Counter) {
    turn.emit(Event::CounterAdded { counter: counter.to_string() });
    for seat in owners(counter, turn.present) {
        let rolled = throw(turn, seat, &counter.start, &counter.name);
        let (to, by) = (rolled.total.clamp(-MOST, MOST), worth_telling(rolled));
        turn.emit(Event::Counted { counter: counter.name.clone(), seat, by, from: None, to });
    }
}

/// Dice are rolled for each player afresh.
pub(super) fn change(turn: &mut Turn, word: &str, seats: SeatSet, change: &Change) {
    let Some(counter) = turn.count(word).map(|count| count.counter.clone()) else { return };
    for owner in owners(&counter, seats) {
        let rolled = throw(turn, owner, &change.amount, &counter.name);
        let amount = rolled.total;
        update(turn, word, owner, worth_telling(rolled), |value| match change.how {
            How::Add => value + amount,
            How::Take => value - amount,
            How::Set => amount,
        });
    }
    put_out_the_spent(turn, word, seats);
}

pub(super) fn update(
    turn: &mut Turn,
    word: &str,
    seat: Option<SeatId>,
    by: Option<Throw>,
    new: impl FnOnce(i64) -> i64,
) {
    let Some(count) = turn.count(word) else { return };
    let (counter, from) = (count.counter.name.clone(), count.value(seat));
    let to = new(from).clamp(-MOST, MOST);
    turn.emit(Event::Counted { counter, seat, by, from: Some(from), to });
}

/// Those who run out together tie.
pub(super) fn put_out_the_spent(turn: &mut Turn, word: &str, seats: SeatSet) {
    let Some(count) = turn.count(word).filter(|count| count.counter.lethal) else { return };
    let seats = (seats & turn.living).filter(|seat| count.value(Some(seat)) <= 0).to_vec();
    if !seats.is_empty() {
        let reason = format!("no {} left", count.counter.name);
        turn.emit(Event::WentOut { seats, reason, tied: false });
    }
}
