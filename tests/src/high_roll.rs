//! A game in three versions, for tests of what happens between them.

use rollbook_protocol::game::{
    Board, Card, Game, GameInfo, Games, Group, Move, Names, Options, Outcome, PerSeat, Prompt,
    Refusal, SeatId, SeatSet, Sentence, Turn, Verb,
};
use serde::{Deserialize, Serialize};

/// Everybody throws once, and the highest wins. Version 1 has a d6 and the others a d20. Version 3
/// is for clients of protocol 2 alone.
#[derive(Clone, Debug, PartialEq)]
struct HighRoll<const V: u32>(PerSeat<Option<u32>>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Threw { seat: SeatId, value: u32 },
}

/// The stock games, and `high-roll`.
pub fn with_high_roll() -> Games {
    Games::stock().with::<HighRoll<1>>().with::<HighRoll<2>>().with::<HighRoll<3>>()
}

impl<const V: u32> Game for HighRoll<V> {
    type Action = SeatId;
    type Event = Event;

    fn info() -> GameInfo {
        let info = GameInfo::new("high-roll", V, "High Roll", "The highest throw wins.");
        info.table_rules(V.min(2)).needs_protocol(if V == 3 { 2 } else { 1 })
    }

    fn new(_: &Options, seats: usize) -> Self {
        Self(PerSeat::new(seats, None))
    }

    fn fold(&mut self, &Event::Threw { seat, value }: &Event) {
        self.0[seat] = Some(value);
    }

    fn start(turn: &mut Turn<Self>) {
        turn.ask();
    }

    fn check(&self, seat: SeatId, words: &Move, _: &Names) -> Result<SeatId, Refusal> {
        let is_legal = words.parts() == ("throw", &[]) && self.0[seat].is_none();
        is_legal.then_some(seat).ok_or_else(|| words.unknown())
    }

    fn play(turn: &mut Turn<Self>, seat: SeatId) {
        let value = turn.roll(seat, 1..=if V == 1 { 6 } else { 20 }, "throw");
        turn.emit(Event::Threw { seat, value });
        if turn.waiting_on().is_empty() {
            let best = turn.0.iter().map(|(_, value)| *value).max().flatten();
            turn.end(Outcome::Won(turn.0.seats_where(|value| *value == best).to_vec()));
        }
    }

    fn play_default(turn: &mut Turn<Self>, seat: SeatId) {
        Self::play(turn, seat);
    }

    fn quit(turn: &mut Turn<Self>, seat: SeatId) {
        if turn.0[seat].is_none() {
            Self::play(turn, seat);
        }
    }

    fn waiting_on(&self) -> SeatSet {
        self.0.seats_where(Option::is_none)
    }

    fn prompt(&self, seat: SeatId, _: &Names) -> Option<Prompt> {
        let throw = || Prompt::new("Throw.", [Verb::new("throw", "Throw the die.")], "throw");
        self.0[seat].is_none().then(throw)
    }

    fn board(&self, _: &Names) -> Board {
        Board::new("High Roll", 0, [Group::new("", self.0.seats().iter().map(Card::new))])
    }

    fn narrate(_: &Event, _: &Names) -> Option<Sentence> {
        None
    }
}
