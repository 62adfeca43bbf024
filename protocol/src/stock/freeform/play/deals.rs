//! Secret roles and numbers.

use std::iter::repeat_n;

use super::super::Turn;
use super::super::event::{Event, Peek};
use super::super::phrases::Deck;
use crate::dice::notation::Dice;
use crate::game::{SeatId, To};

pub(super) fn deal(turn: &mut Turn, deck: &Deck) {
    let (seats, host_sees) = (turn.living.to_vec(), turn.peek == Peek::AnswersAndDeals);
    let label = deck.label().to_owned();
    turn.emit(Event::Dealing {
        label: label.clone(),
        deck: deck.to_string(),
        seats: seats.clone(),
        host_sees,
    });
    let mut pile = pile(deck, seats.len());
    let mut taken: Vec<i64> = Vec::new();
    for seat in seats {
        let to = if host_sees { To::SeatAndReferee(seat) } else { To::Seat(seat) };
        // A place in the pile would hint at what has gone from it, so not even the holder sees it.
        let mut place =
            |size: usize| turn.roll_secret(To::Nobody, seat, 1..=size as u32, "deal") as usize - 1;
        let card = match deck {
            Deck::Cards { .. } => pile.remove(place(pile.len())),
            Deck::AnyOf(cards) => cards[place(cards.len())].clone(),
            Deck::Numbers { low, high, .. } => {
                let nth_free = low + place((high - low + 1) as usize - taken.len()) as i64;
                let number = taken.iter().fold(nth_free, |n, &gone| n + i64::from(gone <= n));
                taken.insert(taken.partition_point(|&gone| gone < number), number);
                number.to_string()
            }
            Deck::Dice(dice) => {
                dice.throw(|range| turn.roll_secret(to, seat, range, "deal")).total.to_string()
            }
        };
        turn.emit_secret(to, Event::Dealt { holder: Some(seat), label: label.clone(), card });
    }
}

fn pile(deck: &Deck, players: usize) -> Vec<String> {
    let Deck::Cards { cards, rest } = deck else { return Vec::new() };
    let copies = cards.iter().flat_map(|(copies, card)| repeat_n(card.clone(), *copies as usize));
    let mut pile: Vec<String> = copies.collect();
    if let Some(rest) = rest {
        pile.resize(pile.len().max(players), rest.clone());
    }
    pile
}

pub(super) fn secret_roll(turn: &mut Turn, dice: Dice) {
    let (deck, label) = (dice.sum(), Deck::Dice(dice.clone()).label().to_owned());
    turn.emit(Event::Dealing { label: label.clone(), deck, seats: Vec::new(), host_sees: true });
    let throw = dice.throw(|range| turn.roll_secret(To::Referee, None, range, "secret roll"));
    let card = throw.total.to_string();
    turn.emit_secret(To::Referee, Event::Dealt { holder: None, label, card });
}

pub(super) fn show(turn: &mut Turn, is_meant: impl Fn(Option<SeatId>) -> bool) {
    let meant: Vec<_> = turn.hidden().filter(|held| is_meant(held.holder)).cloned().collect();
    for held in meant {
        turn.emit(Event::Shown { holder: held.holder, label: held.label, card: held.card });
    }
}
