//! The rules of a tribute's turn, and of the host's rulings.

use std::ops::RangeInclusive;

use super::check::{Action, Choice};
use super::event::{Aim, Attacker, Deed, Dice, Event, Held};
use super::pack::Step;
use super::{Turn, round};
use crate::game::SeatId;
use crate::stock::exchange::exchange;

const PRIMARY: RangeInclusive<u32> = 5..=25;
const SECONDARY: RangeInclusive<u32> = 5..=15;
const PRIMARY_REROLLS_FROM: u8 = 22;
const SECONDARY_REROLLS_FROM: u8 = 14;

/// What an aid gives or an impede takes: three quarters of the roll, rounded up.
pub fn effect(roll: u8) -> u8 {
    roll - roll / 4
}

pub fn action(turn: &mut Turn, action: Action) {
    let waited_on = turn.to_move();
    match action {
        Action::Move(seat, choice) => {
            choose(turn, seat, choice);
            return round::go_on(turn, waited_on, Some(seat));
        }
        Action::Health { seat, change, reason } => {
            let before = turn.tributes[seat].health;
            let health = before.saturating_add_signed(change).min(turn.setup.health);
            turn.emit(Event::HealthRuled { seat, before, health, reason });
            die_at_zero(turn, seat);
        }
        Action::Stamina { seat, change, reason } => {
            let before = turn.tributes[seat].stamina;
            let stamina = before.saturating_add(change);
            turn.emit(Event::StaminaRuled { seat, before, stamina, reason });
        }
    }
    round::go_on(turn, waited_on, None);
}

/// Finishes the turn with no secondary and no reroll. A secondary already rolled takes effect.
pub fn silence(turn: &mut Turn, seat: SeatId) {
    let waited_on = turn.to_move();
    loop {
        match turn.tributes[seat].step {
            Step::Primary => {
                let roll = primary(turn, seat);
                run(turn, seat, roll);
            }
            Step::Secondary => choose(turn, seat, Choice::Pass),
            Step::Holding(held) => choose(turn, seat, Choice::Keep(held)),
            Step::Done => return round::go_on(turn, waited_on, Some(seat)),
        }
    }
}

pub fn quit(turn: &mut Turn, seat: SeatId) {
    if turn.living.contains(seat) {
        let waited_on = turn.to_move();
        turn.emit(Event::Quit { seat, starters: turn.starters().len() as u8 - 1 });
        round::go_on(turn, waited_on, None);
    }
}

fn choose(turn: &mut Turn, seat: SeatId, choice: Choice) {
    match choice {
        Choice::Run => {
            let roll = primary(turn, seat);
            if roll < PRIMARY_REROLLS_FROM || !offer_reroll(turn, seat, Held::Primary { roll }) {
                run(turn, seat, roll);
            }
        }
        Choice::Secondary(aim) => {
            let roll = secondary(turn, seat, aim);
            let held = Held::Secondary { aim, roll };
            if roll < SECONDARY_REROLLS_FROM || !offer_reroll(turn, seat, held) {
                spend(turn, seat, aim, roll);
            }
        }
        Choice::Pass => turn.emit(Event::Passed { seat }),
        Choice::Reroll(held) => reroll(turn, seat, held),
        Choice::Keep(held) => keep(turn, seat, held),
    }
}

fn primary(turn: &mut Turn, seat: SeatId) -> u8 {
    turn.roll(seat, PRIMARY, "run") as u8
}

fn secondary(turn: &mut Turn, seat: SeatId, aim: Aim) -> u8 {
    turn.roll(seat, SECONDARY, aim.deed.verb()) as u8
}

/// Whether the tribute has a reroll to be offered.
fn offer_reroll(turn: &mut Turn, seat: SeatId, roll: Held) -> bool {
    let has_one = turn.tributes[seat].rerolls > 0;
    if has_one {
        turn.emit(Event::RerollOffered { seat, roll });
    }
    has_one
}

/// The second result stands.
fn reroll(turn: &mut Turn, seat: SeatId, held: Held) {
    turn.emit(Event::Rerolled { seat, left: turn.tributes[seat].rerolls - 1 });
    match held {
        Held::Primary { .. } => {
            let roll = primary(turn, seat);
            run(turn, seat, roll);
        }
        Held::Secondary { aim, .. } => {
            let roll = secondary(turn, seat, aim);
            spend(turn, seat, aim, roll);
        }
        Held::Miss { target } => _ = attack(turn, Attacker::Tribute(seat), target),
    }
}

fn keep(turn: &mut Turn, seat: SeatId, held: Held) {
    turn.emit(Event::Kept { seat });
    match held {
        Held::Primary { roll } => run(turn, seat, roll),
        Held::Secondary { aim, roll } => spend(turn, seat, aim, roll),
        Held::Miss { .. } => {}
    }
}

fn run(turn: &mut Turn, seat: SeatId, roll: u8) {
    let stamina = turn.tributes[seat].stamina.saturating_sub(roll.into());
    turn.emit(Event::Ran { seat, roll, stamina });
}

/// The whole roll is paid, even if the target died or left while it was held.
fn spend(turn: &mut Turn, seat: SeatId, aim: Aim, roll: u8) {
    let stamina = turn.tributes[seat].stamina.saturating_sub(roll.into());
    turn.emit(Event::Spent { seat, aim, roll, stamina });
    let (target, effect) = (aim.target, effect(roll));
    let theirs = turn.tributes[target].stamina;
    match aim.deed {
        _ if !turn.living.contains(target) => turn.emit(Event::LeftWithoutTarget { seat }),
        Deed::Aid => {
            let stamina = theirs.saturating_add(effect.into());
            turn.emit(Event::Aided { target, roll, effect, stamina });
        }
        Deed::Impede => {
            let stamina = theirs.saturating_sub(effect.into());
            turn.emit(Event::Impeded { target, roll, effect, stamina });
        }
        Deed::Attack => {
            if attack(turn, Attacker::Tribute(seat), target) == 0 {
                offer_reroll(turn, seat, Held::Miss { target });
            }
        }
    }
}

/// Gives the damage done. An attack that does none is a miss.
pub fn attack(turn: &mut Turn, by: Attacker, target: SeatId) -> u32 {
    let (dice, mut damage) = roll_damage(turn, by, target);
    if let (Attacker::Tribute(seat), 1..) = (by, damage) {
        damage += turn.tributes[seat].bonus;
    }
    let health = turn.tributes[target].health.saturating_sub(damage);
    turn.emit(Event::Attacked { by, target, dice, damage, health });
    die_at_zero(turn, target);
    damage
}

fn roll_damage(turn: &mut Turn, by: Attacker, target: SeatId) -> (Dice, u32) {
    let (roller, why) = match by {
        Attacker::Tribute(seat) => (Some(seat), "strike"),
        Attacker::Swarm(_) => (None, "the Swarm's attack"),
    };
    if let Some(table) = turn.setup.attack_table.clone() {
        let roll = turn.roll(roller, 1..=table.sides(), why);
        return (Dice::Table { roll }, table.damage(roll));
    }
    let attack = turn.roll(roller, 1..=20, why) as u8;
    let defence = turn.roll(target, 1..=20, "defence") as u8;
    (Dice::Exchange { attack, defence }, exchange(attack, defence).into())
}

fn die_at_zero(turn: &mut Turn, seat: SeatId) {
    if turn.tributes[seat].health == 0 {
        turn.emit(Event::DiedOfWounds { seat });
    }
}
