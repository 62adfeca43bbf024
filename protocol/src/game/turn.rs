//! A game's handle on the table while it plays.

use std::ops::{Deref, RangeInclusive};

use super::{Game, Outcome};
use crate::record::{Audience, Event, Lane};
use crate::{Blob, MemberId, Names, SeatId, SeatSet, codec};

/// A roll that is about to be made.
pub(crate) struct Die<'a> {
    pub lane: Lane,
    pub range: RangeInclusive<u32>,
    pub seat: Option<SeatId>,
    pub why: &'a str,
    /// The candidates, if it is a pick.
    pub among: &'a [SeatId],
}

/// What a game needs of its table while it plays.
pub(crate) trait Recorder: Send + Sync {
    fn emit(&mut self, event: Event);
    fn emit_sealed(&mut self, audience: Audience, secret: &Event);
    /// Draws and records a roll, sealed if it has an audience.
    fn roll(&mut self, die: Die, audience: Option<Audience>) -> u32;
    fn ask(&mut self);
    fn ask_again(&mut self, seat: SeatId);
    fn end(&mut self, outcome: Outcome);
    fn holder(&self, seat: SeatId) -> MemberId;
    fn is_away(&self, seat: SeatId) -> bool;
    fn has_left(&self, seat: SeatId) -> bool;
    fn names(&self) -> &Names;
}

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
    /// The person in the seat now, and a host who is not playing.
    PlayerAndReferee(SeatId),
    /// Only a host who is not playing.
    Referee,
}

/// Rolls dice and emits events. It reads as the game's state, which only events can change.
pub struct Turn<'a, 'table, G> {
    pub(crate) game: &'a mut G,
    pub(crate) table: &'a mut (dyn Recorder + 'table),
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
        self.table.emit(Event::Game(Blob(codec::encode(&event))));
    }

    /// Records a sealed event and folds it at once.
    pub fn emit_secret(&mut self, to: To, event: G::Event) {
        self.game.fold(&event);
        let audience = self.audience(to);
        self.table.emit_sealed(audience, &Event::Game(Blob(codec::encode(&event))));
    }

    /// An open roll. `why` is a word or two, such as "attack".
    pub fn roll(
        &mut self,
        seat: impl Into<Option<SeatId>>,
        range: RangeInclusive<u32>,
        why: &str,
    ) -> u32 {
        self.table.roll(Die { lane: Lane::Open, range, seat: seat.into(), why, among: &[] }, None)
    }

    /// A roll that only its audience sees.
    pub fn roll_secret(
        &mut self,
        to: To,
        seat: impl Into<Option<SeatId>>,
        range: RangeInclusive<u32>,
        why: &str,
    ) -> u32 {
        let die = Die { lane: Lane::Secret, range, seat: seat.into(), why, among: &[] };
        self.table.roll(die, Some(self.audience(to)))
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
        self.table.ask();
    }

    /// Puts a new question to one seat under the running deadline, while the others carry on.
    pub fn ask_again(&mut self, seat: SeatId) {
        self.table.ask_again(seat);
    }

    /// Whether the seat has missed two prompts in a row, counting one being defaulted now.
    pub fn is_away(&self, seat: SeatId) -> bool {
        self.table.is_away(seat)
    }

    /// Whether the seat's player has gone, though it may still be open for a substitute.
    pub fn has_left(&self, seat: SeatId) -> bool {
        self.table.has_left(seat)
    }

    /// Who holds each seat now. Compare names exactly: what looks alike changes with Unicode.
    pub fn names(&self) -> &Names {
        self.table.names()
    }

    /// Ends the game. Nothing may be emitted or rolled afterwards.
    pub fn end(&mut self, outcome: Outcome) {
        self.table.end(outcome);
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
        let die = Die { lane, range: 1..=among.len() as u32, seat: None, why, among: &among };
        Some(among[self.table.roll(die, audience) as usize - 1])
    }

    fn audience(&self, to: To) -> Audience {
        let nobody = Audience::default();
        match to {
            To::Nobody => nobody,
            To::Player(seat) => Audience { member: Some(self.table.holder(seat)), ..nobody },
            To::Seat(seat) => Audience { seats: vec![seat], ..nobody },
            To::SeatAndReferee(seat) => Audience { seats: vec![seat], referee: true, ..nobody },
            To::PlayerAndReferee(seat) => {
                Audience { referee: true, ..self.audience(To::Player(seat)) }
            }
            To::Referee => Audience { referee: true, ..nobody },
            To::Seats(seats) => Audience { seats: seats.to_vec(), ..nobody },
        }
    }
}
