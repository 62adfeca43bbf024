//! The conformance suite passes a sound game, and fails it for each flaw that it claims to find.

use rollbook_protocol::game::*;
use rollbook_protocol::testing::conformance;
use serde::{Deserialize, Serialize};

const SOUND: u8 = 0;
const NEVER_ENDS: u8 = 1;
const REFUSES_AN_OFFERED_MOVE: u8 = 2;
const ACCEPTS_A_MOVE_NOT_OFFERED: u8 = 3;
const SHOWS_A_SECRET_ON_THE_BOARD: u8 = 4;
const RECORDS_A_SECRET_IN_PUBLIC: u8 = 5;
const BOT_PEEKS: u8 = 6;
const SEALS_ONLY_FOR_THE_LUCKY: u8 = 7;
const WAITS_ON_WHO_LEFT: u8 = 8;

/// Everybody calls a coin in secret, three times over.
#[derive(Clone, Debug, PartialEq)]
struct Coins<const FLAW: u8> {
    playing: SeatSet,
    called: SeatSet,
    heads: SeatSet,
    round: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Round,
    Called(SeatId),
    Call(SeatId, bool),
    Luck,
    Quit(SeatId),
}

impl<const FLAW: u8> Coins<FLAW> {
    fn go_on(turn: &mut Turn<Self>) {
        if turn.playing.is_empty()
            || (turn.round == 3 && turn.waiting_on().is_empty() && FLAW != NEVER_ENDS)
        {
            turn.end(Outcome::Draw);
        } else if turn.waiting_on().is_empty() {
            turn.emit(Event::Round);
            turn.ask();
        }
    }
}

impl<const FLAW: u8> Game for Coins<FLAW> {
    type Action = (SeatId, bool);
    type Event = Event;

    fn info() -> GameInfo {
        GameInfo::new("coins", 1, "Coins", "Call a coin.").seats(2..=3)
    }

    fn new(_: &Options, seats: usize) -> Self {
        Self {
            playing: PerSeat::new(seats, ()).seats(),
            called: SeatSet::EMPTY,
            heads: SeatSet::EMPTY,
            round: 0,
        }
    }

    fn fold(&mut self, event: &Event) {
        match *event {
            Event::Round => {
                (self.round, self.called, self.heads) =
                    (self.round + 1, SeatSet::EMPTY, SeatSet::EMPTY)
            }
            Event::Called(seat) => self.called.insert(seat),
            Event::Call(seat, true) => self.heads.insert(seat),
            Event::Quit(_) if FLAW == WAITS_ON_WHO_LEFT => {}
            Event::Quit(seat) => self.playing.remove(seat),
            Event::Call(..) | Event::Luck => {}
        }
    }

    fn start(turn: &mut Turn<Self>) {
        let lucky = turn.pick_secret(To::Nobody, turn.playing, "luck");
        for seat in
            turn.playing.filter(|seat| FLAW != SEALS_ONLY_FOR_THE_LUCKY || Some(seat) == lucky)
        {
            turn.emit_secret(To::Seat(seat), Event::Luck);
        }
        turn.emit(Event::Round);
        turn.ask();
    }

    fn check(&self, seat: SeatId, words: &Move, _: &Names) -> Result<Self::Action, Refusal> {
        match words.parts() {
            _ if self.called.contains(seat) && FLAW != ACCEPTS_A_MOVE_NOT_OFFERED => {
                Err("You have called.".into())
            }
            ("heads", []) => Ok((seat, true)),
            ("tails", []) if FLAW != REFUSES_AN_OFFERED_MOVE => Ok((seat, false)),
            _ => Err(words.unknown()),
        }
    }

    fn is_secret(_: &Self::Action) -> bool {
        true
    }

    fn play(turn: &mut Turn<Self>, (seat, heads): Self::Action) {
        turn.emit(Event::Called(seat));
        match FLAW {
            RECORDS_A_SECRET_IN_PUBLIC => turn.emit(Event::Call(seat, heads)),
            _ => turn.emit_secret(To::Seat(seat), Event::Call(seat, heads)),
        }
        Self::go_on(turn);
    }

    fn play_default(turn: &mut Turn<Self>, seat: SeatId) {
        turn.emit(Event::Called(seat));
        Self::go_on(turn);
    }

    fn quit(turn: &mut Turn<Self>, seat: SeatId) {
        turn.emit(Event::Quit(seat));
        Self::go_on(turn);
    }

    fn waiting_on(&self) -> SeatSet {
        self.playing - self.called
    }

    fn prompt(&self, seat: SeatId, _: &Names) -> Option<Prompt> {
        let verbs = ["heads", "tails"].map(|side| Verb::new(side, "Call it.").secret());
        self.waiting_on().contains(seat).then(|| Prompt::new("Heads or tails?", verbs, "no call"))
    }

    fn board(&self, names: &Names) -> Board {
        let shown = if FLAW == SHOWS_A_SECRET_ON_THE_BOARD { self.heads.len() } else { 0 };
        Board::new("Calls", self.round, [Group::new("", names.seats().iter().map(Card::new))])
            .fact("Heads", shown)
    }

    fn narrate(event: &Event, _: &Names) -> Option<Sentence> {
        matches!(event, Event::Round).then(|| Sentence::round("A new round"))
    }

    fn bot(&self, _: SeatId, _: &mut Bot) -> Option<Move> {
        Some(Move::new(if FLAW == BOT_PEEKS && !self.heads.is_empty() { "tails" } else { "heads" }))
    }
}

#[test]
fn a_sound_game_passes() {
    conformance::<Coins<SOUND>>();
}

macro_rules! fails {
    ($($test:ident: $flaw:ident, $message:literal;)*) => {$(
        #[test]
        #[should_panic(expected = $message)]
        fn $test() {
            conformance::<Coins<$flaw>>();
        }
    )*};
}

fails! {
    a_game_that_never_ends_fails: NEVER_ENDS, "does not end";
    refusing_an_offered_move_fails: REFUSES_AN_OFFERED_MOVE, "\"tails\"";
    accepting_a_move_that_is_not_offered_fails: ACCEPTS_A_MOVE_NOT_OFFERED, "gets Ok(true) at None";
    a_secret_on_the_board_fails: SHOWS_A_SECRET_ON_THE_BOARD, "board";
    a_secret_in_a_public_event_fails: RECORDS_A_SECRET_IN_PUBLIC, "the record tells";
    a_bot_that_peeks_fails: BOT_PEEKS, "the bot's move depends on a secret";
    sealing_only_for_the_holder_fails: SEALS_ONLY_FOR_THE_LUCKY, "gives a secret roll away";
    waiting_on_a_player_who_left_fails: WAITS_ON_WHO_LEFT, "has left";
}
