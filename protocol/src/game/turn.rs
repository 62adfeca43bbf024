//! A game's handle on the table while it plays.

use std::ops::{Deref, RangeInclusive};

use super::{Game, Outcome};
use crate::record::{Audience, Event, Lane};
use crate::table::Stage;
use crate::{Blob, SeatId, SeatSet, codec};

/// Who learns a secret before the game ends. The record shows who it is, so give a secret to all
/// who might have had one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum To {
    Nobody,
    /// The person in the seat now, and no substitute: for a pending choice.
    Player(SeatId),
    /// Whoever holds the seat, now or later: for a role.
    Seat(SeatId),
    /// The same, and a host who is not playing.
    SeatAndReferee(SeatId),
    Seats(SeatSet),
}

/// Rolls dice and emits events. It reads as the game's state, which only events can change.
pub struct Turn<'a, 'table, G> {
    pub(crate) game: &'a mut G,
    pub(crate) stage: &'a mut Stage<'table>,
}

impl<G> Deref for Turn<'_, '_, G> {
    type Target = G;

    fn deref(&self) -> &G {
        self.game
    }
}

impl<G: Game> Turn<'_, '_, G> {
    /// Records a public event and folds it at once.
    pub fn emit(&mut self, event: G::Event) {
        self.game.fold(&event);
        self.stage.emit(Event::Game(Blob(codec::encode(&event))));
    }

    /// Records a sealed event and folds it at once.
    pub fn emit_secret(&mut self, to: To, event: G::Event) {
        self.game.fold(&event);
        let audience = self.audience(to);
        self.stage.emit_sealed(audience, &Event::Game(Blob(codec::encode(&event))));
    }

    /// An open roll. `why` is a word or two, such as "attack".
    pub fn roll(
        &mut self,
        seat: impl Into<Option<SeatId>>,
        range: RangeInclusive<u32>,
        why: &str,
    ) -> u32 {
        let roll = self.stage.draw(Lane::Open, range, seat.into(), why, &[]);
        self.stage.emit_roll(roll, None)
    }

    /// A roll that only its audience sees.
    pub fn roll_secret(
        &mut self,
        to: To,
        seat: impl Into<Option<SeatId>>,
        range: RangeInclusive<u32>,
        why: &str,
    ) -> u32 {
        let roll = self.stage.draw(Lane::Secret, range, seat.into(), why, &[]);
        self.stage.emit_roll(roll, Some(self.audience(to)))
    }

    /// An open pick: a roll from 1 to the number of candidates, in the order given. With no
    /// candidate, nothing is rolled.
    pub fn pick(&mut self, among: impl IntoIterator<Item = SeatId>, why: &str) -> Option<SeatId> {
        self.pick_for(None, among.into_iter().collect(), why)
    }

    /// A pick that only its audience sees.
    pub fn pick_secret(
        &mut self,
        to: To,
        among: impl IntoIterator<Item = SeatId>,
        why: &str,
    ) -> Option<SeatId> {
        self.pick_for(Some(self.audience(to)), among.into_iter().collect(), why)
    }

    /// Opens a new prompt with a new deadline. Answers to the last one are late from now on.
    ///
    /// If nobody is waited on, the table lingers for a moment and then calls [`Game::time_up`].
    pub fn ask(&mut self) {
        self.stage.ask();
    }

    /// Puts a new question to one seat under the running deadline, while the others carry on.
    pub fn ask_again(&mut self, seat: SeatId) {
        self.stage.ask_again(seat);
    }

    /// Whether the seat has missed two prompts in a row, counting one being defaulted now.
    pub fn is_away(&self, seat: SeatId) -> bool {
        self.stage.state.away().contains(seat)
    }

    /// Ends the game. Nothing may be emitted or rolled afterwards.
    pub fn end(&mut self, outcome: Outcome) {
        self.stage.end(outcome);
    }

    fn pick_for(
        &mut self,
        audience: Option<Audience>,
        among: Vec<SeatId>,
        why: &str,
    ) -> Option<SeatId> {
        if among.is_empty() {
            return None;
        }
        let lane = if audience.is_some() { Lane::Secret } else { Lane::Open };
        let roll = self.stage.draw(lane, 1..=among.len() as u32, None, why, &among);
        Some(among[self.stage.emit_roll(roll, audience) as usize - 1])
    }

    fn audience(&self, to: To) -> Audience {
        let nobody = Audience::default();
        match to {
            To::Nobody => nobody,
            To::Player(seat) => Audience { member: Some(self.stage.state.holder(seat)), ..nobody },
            To::Seat(seat) => Audience { seats: vec![seat], ..nobody },
            To::SeatAndReferee(seat) => Audience { seats: vec![seat], referee: true, ..nobody },
            To::Seats(seats) => Audience { seats: seats.to_vec(), ..nobody },
        }
    }
}
