//! Hunger Games, on the THG d20 system. The rules page is `rules.md`.

mod board;
mod bot;
mod check;
mod event;
mod narrate;
mod odds;
mod options;
mod outbreak;
mod placings;
mod play;
mod prompt;
mod rulings;
mod sponsors;
mod state;
#[cfg(test)]
mod tests;

use check::Action;
use event::Event;
pub(crate) use state::HungerGames;

use crate::game::{
    Board, Bot, Fact, Game, GameInfo, Move, Names, Options, Prompt, Refusal, SeatId, SeatSet,
    Sentence, Viewer,
};
use crate::stock::version_1::Revised;

type Turn<'a, 'table> = crate::game::Turn<'a, 'table, HungerGames>;

impl Revised for HungerGames {
    const FIXED: &[(&str, &str)] = &[("swarm_order", "turns")];

    fn into_version_1(mut self) -> Self {
        self.version_1 = true;
        self
    }
}

impl Game for HungerGames {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        options::info()
    }

    fn check_start(options: &Options, _seats: usize, refereed: bool) -> Result<(), Refusal> {
        options::Setup::new(options).check_start(refereed)
    }

    fn likely_length(options: &Options) -> Option<String> {
        Some(options::Setup::new(options).likely_length())
    }

    fn goal(_options: &Options) -> Option<String> {
        Some("Be the last one alive: wear the others down to 0 HP.".into())
    }

    fn new(options: &Options, seats: usize) -> Self {
        Self::before_dawn(options::Setup::new(options), seats)
    }

    fn fold(&mut self, event: &Event) {
        self.apply(event);
    }

    fn start(turn: &mut Turn) {
        play::start(turn);
    }

    fn check(&self, seat: SeatId, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::player_move(self, seat, words, names)
    }

    fn is_secret(action: &Action) -> bool {
        matches!(action, Action::Orders(..))
    }

    fn play(turn: &mut Turn, action: Action) {
        play::action(turn, action);
    }

    fn play_default(turn: &mut Turn, seat: SeatId) {
        play::silence(turn, seat);
    }

    fn time_up(turn: &mut Turn) {
        play::end_round(turn);
    }

    fn quit(turn: &mut Turn, seat: SeatId) {
        play::quit(turn, seat);
    }

    fn substitute(turn: &mut Turn, seat: SeatId) {
        turn.emit(Event::OrdersWithdrawn { seat });
    }

    fn waiting_on(&self) -> SeatSet {
        self.waited_on()
    }

    fn prompt(&self, seat: SeatId, names: &Names) -> Option<Prompt> {
        prompt::prompt(self, seat, names)
    }

    fn rulings(&self, names: &Names) -> Option<Prompt> {
        Some(prompt::rulings(self, names))
    }

    fn check_ruling(&self, words: &Move, names: &Names) -> Result<Action, Refusal> {
        rulings::check(self, words, names)
    }

    fn referee_left(turn: &mut Turn) {
        sponsors::leave_to_the_table(turn);
    }

    fn board(&self, names: &Names) -> Board {
        board::board(self, names)
    }

    fn secrets(&self, viewer: Viewer, names: &Names) -> Vec<Fact> {
        match viewer {
            Viewer::Seat(seat) => board::own_secrets(self, seat, names),
            Viewer::Referee => board::sponsor_queue(self, names),
        }
    }

    fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
        narrate::event(event, names)
    }

    fn roles(&self, seat: SeatId) -> Vec<String> {
        vec![if self.tributes[seat].armed { "armed" } else { "unarmed" }.into()]
    }

    fn ranking(&self) -> Vec<SeatSet> {
        placings::ranking(self)
    }

    fn fate(&self, seat: SeatId, names: &Names) -> Option<String> {
        Some(placings::fate(self, seat, names))
    }

    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        Some(bot::choose(self, seat, bot))
    }
}
