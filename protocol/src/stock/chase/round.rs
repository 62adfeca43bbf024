//! The rules of a round: whose turn it is, what the Swarm does, and when it subsides.

use super::event::{Attacker, Event, Held};
use super::pack::Step;
use super::{Turn, play};
use crate::game::{SeatId, SeatSet};

const SWARM_ATTACKS: usize = 2;

pub fn begin(turn: &mut Turn) {
    turn.emit(Event::RoundBegan { round: turn.round + 1, threshold: turn.threshold });
    if turn.setup.in_turns {
        let order = shuffle(turn, turn.living, "order of play");
        turn.emit(Event::OrderDrawn { order });
    }
    turn.0.ask(None);
}

/// Asks whatever comes next. `waited_on` is who was asked until now.
pub fn go_on(turn: &mut Turn, waited_on: SeatSet, answered: Option<SeatId>) {
    if turn.0.is_decided() {
        return;
    }
    end_idle_turns(turn);
    let to_move = turn.to_move();
    if to_move.is_empty() {
        end(turn);
    } else if turn.setup.in_turns {
        if answered.is_some() || to_move != waited_on {
            turn.0.ask(None);
        }
    } else if let Some(seat) = answered.filter(|&seat| to_move.contains(seat)) {
        turn.0.ask(Some(seat));
    }
}

/// Nobody is asked a question that leaves no choice.
fn end_idle_turns(turn: &mut Turn) {
    for seat in turn.living {
        let tribute = &turn.tributes[seat];
        turn.emit(match tribute.step {
            Step::Secondary if tribute.stamina <= 0 => Event::Exhausted { seat },
            Step::Secondary if turn.living.len() == 1 => Event::LeftWithoutTarget { seat },
            Step::Holding(Held::Miss { target }) if !turn.living.contains(target) => {
                Event::LeftWithoutTarget { seat }
            }
            _ => continue,
        });
    }
}

fn end(turn: &mut Turn) {
    overwhelm(turn);
    if !turn.0.is_decided() {
        attack_the_last(turn);
    }
    if turn.living.is_empty() || turn.0.is_decided() {
        return;
    }
    if turn.death_this_round {
        let from = turn.threshold;
        turn.emit(Event::ThresholdDropped { from, to: from - turn.setup.step });
    }
    let (swarm, dead) = (turn.setup.swarm, turn.dead.len());
    if turn.threshold <= 0 {
        turn.emit(Event::Subsided { swarm });
    } else if turn.setup.mercy && dead >= turn.deaths_for_mercy() {
        let starters = turn.starters().len() as u8;
        turn.emit(Event::SubsidedInMercy { swarm, dead: dead as u8, starters });
    } else {
        begin(turn);
    }
}

fn overwhelm(turn: &mut Turn) {
    let (by, threshold) = (turn.setup.swarm, turn.threshold);
    for seat in turn.living {
        let stamina = turn.tributes[seat].stamina;
        if stamina <= threshold {
            turn.emit(Event::Overwhelmed { seat, by, stamina, threshold });
        }
    }
}

fn attack_the_last(turn: &mut Turn) {
    let least = turn.living.iter().map(|seat| turn.tributes[seat].stamina).min();
    let Some(stamina) = least else { return };
    let Some(seat) = draw(turn, turn.with_stamina(stamina), "back of the pack") else { return };
    let by = turn.setup.swarm;
    turn.emit(Event::Caught { seat, by, stamina });
    for _ in 0..SWARM_ATTACKS {
        if turn.living.contains(seat) {
            play::attack(turn, Attacker::Swarm(by), seat);
        }
    }
}

/// By Stamina, with ties in a random order.
pub fn rank_survivors(turn: &mut Turn) -> Vec<SeatId> {
    let mut ranked = Vec::new();
    for seat in turn.ladder(turn.living) {
        if !ranked.contains(&seat) {
            let tied = turn.with_stamina(turn.tributes[seat].stamina);
            ranked.extend(shuffle(turn, tied, "tie among survivors"));
        }
    }
    ranked
}

fn shuffle(turn: &mut Turn, mut seats: SeatSet, why: &str) -> Vec<SeatId> {
    let mut order = Vec::with_capacity(seats.len());
    while let Some(seat) = draw(turn, seats, why) {
        seats.remove(seat);
        order.push(seat);
    }
    order
}

/// No die is rolled for a lone candidate.
fn draw(turn: &mut Turn, among: SeatSet, why: &str) -> Option<SeatId> {
    match among.len() {
        0 | 1 => among.first(),
        _ => turn.0.pick(among, why),
    }
}
