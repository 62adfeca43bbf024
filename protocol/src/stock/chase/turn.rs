//! What a chase needs of the game that it runs in.

use std::ops::{Deref, RangeInclusive};

use super::Pack;
use super::event::Event;
use crate::game::{self, Game, SeatId, SeatSet};

pub trait Chased: Game {
    /// Asked only while a chase is on.
    fn pack(&self) -> &Pack;

    fn wrap(event: Event) -> Self::Event;

    /// Whether the game has its result, so that the chase stops where it is.
    fn is_decided(&self) -> bool {
        false
    }
}

/// A game at a real table, or a trial with none.
pub trait Ground {
    fn pack(&self) -> &Pack;
    fn is_decided(&self) -> bool;
    fn emit(&mut self, event: Event);
    fn roll(&mut self, seat: Option<SeatId>, range: RangeInclusive<u32>, why: &str) -> u32;
    fn pick(&mut self, among: SeatSet, why: &str) -> Option<SeatId>;
    /// A new prompt for the table, or for one seat.
    fn ask(&mut self, only: Option<SeatId>);
}

impl<G: Chased> Ground for game::Turn<'_, '_, G> {
    fn pack(&self) -> &Pack {
        G::pack(self)
    }

    fn is_decided(&self) -> bool {
        G::is_decided(self)
    }

    fn emit(&mut self, event: Event) {
        game::Turn::emit(self, G::wrap(event));
    }

    fn roll(&mut self, seat: Option<SeatId>, range: RangeInclusive<u32>, why: &str) -> u32 {
        game::Turn::roll(self, seat, range, why)
    }

    fn pick(&mut self, among: SeatSet, why: &str) -> Option<SeatId> {
        game::Turn::pick(self, among, why)
    }

    fn ask(&mut self, only: Option<SeatId>) {
        match only {
            Some(seat) => self.ask_again(seat),
            None => game::Turn::ask(self),
        }
    }
}

/// Reads as the pack, as a game's own turn reads as its state.
pub struct Turn<'a>(pub &'a mut dyn Ground);

impl Deref for Turn<'_> {
    type Target = Pack;

    fn deref(&self) -> &Pack {
        self.0.pack()
    }
}

impl Turn<'_> {
    pub(super) fn emit(&mut self, event: Event) {
        self.0.emit(event);
    }

    pub(super) fn roll(
        &mut self,
        seat: impl Into<Option<SeatId>>,
        range: RangeInclusive<u32>,
        why: &str,
    ) -> u32 {
        self.0.roll(seat.into(), range, why)
    }
}
