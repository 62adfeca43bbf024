//! Swarm, on the mechanic by aya. The rules page is `rules.md`.

mod attack_table;
mod bot;
mod check;
mod event;
mod narrate;
mod options;
mod play;
mod round;
mod show;
mod state;
#[cfg(test)]
mod tests;

use check::Action;
use event::Event;
use options::Setup;
pub(crate) use state::Swarm;

use crate::game::{
    Board, Bot, Game, GameInfo, Move, Names, Options, Prompt, Refusal, SeatId, SeatSet, Sentence,
};

type Turn<'a, 'table> = crate::game::Turn<'a, 'table, Swarm>;

impl Game for Swarm {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        options::info()
    }

    fn check_options(options: &Options) -> Result<(), Refusal> {
        Setup::new(options).check()
    }

    fn likely_length(options: &Options) -> Option<String> {
        Some(Setup::new(options).likely_length())
    }

    fn new(options: &Options, seats: usize) -> Self {
        Self::at_the_start(Setup::new(options), seats)
    }

    fn fold(&mut self, event: &Event) {
        self.apply(event);
    }

    fn start(turn: &mut Turn) {
        round::begin(turn);
    }

    fn check(&self, seat: SeatId, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::player_move(self, seat, words, names).map(|choice| Action::Move(seat, choice))
    }

    fn play(turn: &mut Turn, action: Action) {
        play::action(turn, action);
    }

    fn play_default(turn: &mut Turn, seat: SeatId) {
        play::silence(turn, seat);
    }

    fn quit(turn: &mut Turn, seat: SeatId) {
        play::quit(turn, seat);
    }

    fn waiting_on(&self) -> SeatSet {
        self.to_move()
    }

    fn prompt(&self, seat: SeatId, names: &Names) -> Option<Prompt> {
        show::prompt(self, seat, names)
    }

    fn rulings(&self, _names: &Names) -> Option<Prompt> {
        Some(show::rulings(self))
    }

    fn check_ruling(&self, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::ruling(self, words, names)
    }

    fn board(&self, names: &Names) -> Board {
        show::board(self, names)
    }

    fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
        Some(narrate::event(event, names))
    }

    fn roles(&self, seat: SeatId) -> Vec<String> {
        match self.tributes[seat].deeds.as_slice() {
            [] => vec!["only ran".into()],
            deeds => deeds.iter().map(|deed| format!("chose to {}", deed.verb())).collect(),
        }
    }

    fn bot(&self, seat: SeatId, _bot: &mut Bot) -> Option<Move> {
        Some(bot::choose(self, seat))
    }
}
