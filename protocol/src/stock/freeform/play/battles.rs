//! Two players roll against each other.

use super::super::Turn;
use super::super::event::Event;
use super::super::phrases::{Loss, Side, Stake, Terms};
use super::{counters, shuffled, throw};
use crate::dice::notation::{Dice, Throw};
use crate::game::{SeatId, SeatSet};
use crate::limits::FREE_SIDES;

/// A battle with this many ties is a draw. Two d1s would never end otherwise.
const TIES: u32 = 30;

pub(super) fn all_challenges(turn: &mut Turn) {
    let attackers = shuffled(turn, turn.challengers(), "order");
    turn.emit(Event::ChallengesBegan { attackers: attackers.clone() });
    let terms = turn.terms.clone();
    for attacker in attackers {
        if let Some(target) = turn.target_of(attacker) {
            battle(turn, [attacker, target], &terms);
        }
    }
}

pub(super) fn battle(turn: &mut Turn, seats: [SeatId; 2], terms: &Terms) {
    let Some(sides) = &terms.sides else { return };
    turn.emit(Event::BattleBegan { seats, terms: terms.to_string() });
    let dice = [0, 1].map(|side| dice_of(turn, seats[side], &sides[side]));
    let (mut bouts, mut ties) = ([0, 0], 0);
    while ties < TIES {
        let throws = [0, 1].map(|side| throw(turn, Some(seats[side]), &dice[side], "battle"));
        let lead = throws[0].total - throws[1].total;
        let side = usize::from((lead > 0) == terms.lowest_wins.unwrap_or(false));
        let winner = (lead.abs() >= terms.win_by.unwrap_or(1).into()).then_some(seats[side]);
        turn.emit(Event::Bout { seats, throws, winner });
        let Some(winner) = winner else {
            ties += 1;
            continue;
        };
        bouts[side] += 1;
        if bouts[side] > terms.best_of.unwrap_or(1) / 2 {
            let loser = seats[1 - side];
            turn.emit(Event::BattleWon { winner, loser, bouts: [bouts[side], bouts[1 - side]] });
            let stake = terms.stake.as_ref().unwrap_or(&Stake::Nothing);
            return pay(turn, stake, winner, loser, lead.abs());
        }
    }
    turn.emit(Event::BattleDrawn { seats });
}

fn dice_of(turn: &Turn, seat: SeatId, side: &Side) -> Dice {
    match side {
        Side::Dice(dice) => dice.clone(),
        Side::Counter(word) => {
            let size = turn.count(word).map_or(1, |count| count.value(count.owner(seat)));
            let die = format!("1d{}", size.clamp(1, FREE_SIDES.into()));
            Dice::recorded(&die).expect("one die within the limit")
        }
    }
}

fn pay(turn: &mut Turn, stake: &Stake, winner: SeatId, loser: SeatId, margin: i64) {
    match stake {
        Stake::Nothing => {}
        Stake::Out => {
            let reason = format!("beaten by {}", turn.names()[winner]);
            turn.emit(Event::WentOut { seats: vec![loser], reason, tied: false });
        }
        Stake::Marker(word) => {
            let marker = turn.marker(word).unwrap_or(word).clone();
            turn.emit(Event::MarkerMoved { marker, holder: Some(loser) });
        }
        Stake::Counter { loss, counter, to_winner } => {
            let Some(count) = turn.count(counter).cloned() else { return };
            let had = count.value(count.owner(loser));
            let (amount, by): (i64, Option<Throw>) = match loss {
                Loss::Margin => (margin, None),
                Loss::All => (had.max(0), None),
                Loss::Amount(dice) => {
                    let rolled = throw(turn, Some(loser), dice, "loss");
                    (rolled.total.max(0), counters::worth_telling(rolled))
                }
            };
            // A winner can take no more than the loser has.
            let amount = if *to_winner { amount.min(had.max(0)) } else { amount };
            counters::update(turn, counter, count.owner(loser), by, |value| value - amount);
            if *to_winner {
                counters::update(turn, counter, count.owner(winner), None, |value| value + amount);
            }
            counters::put_out_the_spent(turn, counter, SeatSet::one(loser));
        }
    }
}
