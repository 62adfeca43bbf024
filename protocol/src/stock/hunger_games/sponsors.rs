//! The rules of sponsors and their gifts.

use super::Turn;
use super::event::{Event, Gift};
use crate::game::{SeatId, To};

/// The gift table.
pub(super) fn gift_for(roll: u8, forced: bool) -> Option<Gift> {
    match roll {
        ..=5 => forced.then_some(Gift::FoodOrWater),
        6..=7 => Some(Gift::FoodOrWater),
        8..=9 => Some(Gift::Medicine),
        10.. => Some(Gift::Weapon),
    }
}

/// The most HP that a gift restores.
pub(super) fn healing(gift: Gift, starting_hp: u32) -> u32 {
    let percent = match gift {
        Gift::FoodOrWater | Gift::Food | Gift::Water => 2,
        Gift::Medicine => 10,
        Gift::Weapon | Gift::Tool => 0,
    };
    (starting_hp * percent).div_ceil(100)
}

pub(super) fn roll(turn: &mut Turn, seat: SeatId) {
    let to = To::SeatAndReferee(seat);
    let roll = turn.roll_secret(to, seat, 1..=10, "sponsors") as u8;
    turn.emit_secret(to, Event::SponsorRolled { seat, roll });
}

pub(super) fn force(turn: &mut Turn, seat: SeatId) {
    turn.emit(Event::GiftForced { seat });
    roll(turn, seat);
    if !turn.setup.host_sends_gifts {
        settle_by_table(turn, seat);
    }
}

pub(super) fn settle_by_table(turn: &mut Turn, seat: SeatId) {
    let roll = turn.tributes[seat].sponsor_roll;
    match roll.and_then(|roll| gift_for(roll, turn.has_forced(seat))) {
        Some(gift) => send(turn, seat, gift, String::new()),
        None => turn.emit(Event::NothingSent { seat }),
    }
}

fn send(turn: &mut Turn, seat: SeatId, gift: Gift, name: String) {
    let (restored, hp) = restore(turn, seat, gift);
    turn.emit(Event::GiftSent { seat, gift, name, restored, hp });
}

/// It answers the tribute's sponsor roll, if one waits for the host.
pub(super) fn send_by_host(turn: &mut Turn, seat: SeatId, gift: Gift, name: String) {
    if turn.waiting_for_host().contains(seat) {
        return send(turn, seat, gift, name);
    }
    let (restored, hp) = restore(turn, seat, gift);
    turn.emit(Event::GiftGiven { seat, gift, name, restored, hp });
}

/// The HP that a gift restores, and the HP after it.
fn restore(turn: &Turn, seat: SeatId, gift: Gift) -> (u32, u32) {
    let (before, full) = (turn.tributes[seat].hp, turn.setup.hp);
    let hp = full.min(before + healing(gift, full));
    (hp - before, hp)
}

/// Forced gifts do not wait under the gift table, so any in the host's queue arrive now.
pub(super) fn leave_to_the_table(turn: &mut Turn) {
    if turn.setup.host_sends_gifts {
        turn.emit(Event::GiftsLeftToTable);
        for seat in turn.unsettled.filter(|seat| turn.has_forced(seat)) {
            settle_by_table(turn, seat);
        }
    }
}
