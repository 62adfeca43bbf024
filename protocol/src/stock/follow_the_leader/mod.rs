//! Follow the Leader, from a theme by pasmal. `rules.md` is its rules page.
//!
//! [`rules`] has the dice and what a roll means, [`check`] which moves are legal, and [`play`] the
//! course of a game. The rest keep its state and show it.

mod board;
mod bot;
mod check;
mod event;
mod named_leader;
mod narrate;
mod options;
mod placings;
mod play;
mod prompt;
mod rules;
mod state;
#[cfg(test)]
mod tests;

use self::check::Action;
use self::event::Event;
use self::options::Setup;
pub(crate) use self::state::FollowTheLeader;
use crate::game::{
    Board, Bot, Fact, Game, GameInfo, Move, Names, Options, Prompt, Refusal, SeatId, SeatSet,
    Sentence, Turn, Viewer,
};
use crate::stock::version_1::Revised;
use crate::text;

/// Players, and the mean number of rounds that bots take in any variant, the final included.
const LIKELY_ROUNDS: [(usize, u32); 3] = [(5, 2), (8, 3), (16, 4)];

impl Revised for FollowTheLeader {
    const FIXED: &[(&str, &str)] = &[
        ("leader", ""),
        ("die", "150"),
        ("suspect_die", "120"),
        ("suspect_battle_die", "70"),
        ("battle_die", "100"),
        ("final_die", "100"),
    ];

    fn into_version_1(self) -> Self {
        Self { version_1: true, ..self }
    }
}

impl Game for FollowTheLeader {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        options::info()
    }

    fn check_options(options: &Options) -> Result<(), Refusal> {
        Setup::new(options).check()
    }

    fn goal(_options: &Options) -> Option<String> {
        Some("Be the last one in: rebel to roll over the Leader, or follow to roll under.".into())
    }

    fn likely_length(_options: &Options) -> Option<String> {
        let lengths = LIKELY_ROUNDS
            .map(|(players, rounds)| format!("{rounds} rounds with {players} players"));
        Some(format!("About {}.", text::list(lengths, "and")))
    }

    fn new(options: &Options, seats: usize) -> Self {
        Self::seated(seats, Setup::new(options))
    }

    fn fold(&mut self, event: &Event) {
        self.apply(event);
    }

    fn start(turn: &mut Turn<Self>) {
        play::start(turn);
    }

    fn check(&self, seat: SeatId, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::check(self, seat, words, names)
    }

    fn is_secret(action: &Action) -> bool {
        matches!(action, Action::Vote { .. } | Action::Choose { .. })
    }

    fn play(turn: &mut Turn<Self>, action: Action) {
        play::act(turn, action);
    }

    fn play_default(turn: &mut Turn<Self>, seat: SeatId) {
        play::stay_silent(turn, seat);
    }

    fn quit(turn: &mut Turn<Self>, seat: SeatId) {
        play::quit(turn, seat);
    }

    fn substitute(turn: &mut Turn<Self>, seat: SeatId) {
        play::substitute(turn, seat);
    }

    fn waiting_on(&self) -> SeatSet {
        self.unanswered()
    }

    fn prompt(&self, seat: SeatId, names: &Names) -> Option<Prompt> {
        prompt::prompt(self, seat, names)
    }

    fn board(&self, names: &Names) -> Board {
        board::board(self, names)
    }

    fn secrets(&self, viewer: Viewer, names: &Names) -> Vec<Fact> {
        let Viewer::Seat(seat) = viewer else { return Vec::new() };
        board::secret(self, seat, names).into_iter().collect()
    }

    fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
        narrate::narrate(event, names)
    }

    fn roles(&self, seat: SeatId) -> Vec<String> {
        vec![if self.first_leader == Some(seat) { "first Leader" } else { "others" }.into()]
    }

    fn ranking(&self) -> Vec<SeatSet> {
        placings::ranking(self)
    }

    fn fate(&self, seat: SeatId, names: &Names) -> Option<String> {
        Some(placings::fate(self, seat, names))
    }

    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        bot::decide(self, seat, bot)
    }
}
