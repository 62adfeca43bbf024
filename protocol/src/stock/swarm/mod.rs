//! Swarm, on the mechanic by aya: one chase, which is the whole game. The rules page is `rules.md`.

mod board;
mod forecast;
mod options;
mod placings;
#[cfg(test)]
mod tests;

use crate::game::{
    Board, Bot, Game, GameInfo, Move, Names, Options, Outcome, PerSeat, Prompt, Refusal, SeatId,
    SeatSet, Sentence, Turn,
};
use crate::stock::chase::check::{self, Action};
use crate::stock::chase::event::Event;
use crate::stock::chase::{self, Chased, Pack, bot, narrate, play, round, show};
use crate::stock::version_1::Revised;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Swarm(Pack);

/// Version 2 changed only the table's own rules.
impl Revised for Swarm {}

impl Chased for Swarm {
    fn pack(&self) -> &Pack {
        &self.0
    }

    fn wrap(event: Event) -> Event {
        event
    }
}

/// Plays a step of the chase, and ends the game if that was its last.
fn step(turn: &mut Turn<Swarm>, play: impl FnOnce(&mut chase::Turn)) {
    let chase = &mut chase::Turn(turn);
    play(chase);
    if chase.subsided {
        let survivors = round::rank_survivors(chase);
        turn.end(Outcome::Survived(survivors));
    } else if chase.living.is_empty() {
        turn.end(Outcome::NoSurvivors);
    }
}

impl Game for Swarm {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        options::info()
    }

    fn check_options(options: &Options) -> Result<(), Refusal> {
        options::check(&options::setup(options))
    }

    fn likely_length(options: &Options) -> Option<String> {
        Some(forecast::likely_length(&options::setup(options)))
    }

    fn goal(_options: &Options) -> Option<String> {
        Some("Keep your Stamina above the threshold until the Swarm subsides.".into())
    }

    fn warning(options: &Options, seats: Option<usize>) -> Option<String> {
        forecast::warning(&options::setup(options), seats)
    }

    fn new(options: &Options, seats: usize) -> Self {
        Self(Pack::new(options::setup(options), seats, PerSeat::new(seats, ()).seats()))
    }

    fn fold(&mut self, event: &Event) {
        self.0.apply(event);
    }

    fn start(turn: &mut Turn<Self>) {
        step(turn, round::begin);
    }

    fn check(&self, seat: SeatId, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::player_move(&self.0, seat, words, names).map(|choice| Action::Move(seat, choice))
    }

    fn play(turn: &mut Turn<Self>, action: Action) {
        step(turn, |chase| play::action(chase, action));
    }

    fn play_default(turn: &mut Turn<Self>, seat: SeatId) {
        step(turn, |chase| play::silence(chase, seat));
    }

    fn quit(turn: &mut Turn<Self>, seat: SeatId) {
        step(turn, |chase| play::quit(chase, seat));
    }

    fn waiting_on(&self) -> SeatSet {
        self.0.to_move()
    }

    fn prompt(&self, seat: SeatId, names: &Names) -> Option<Prompt> {
        show::prompt(&self.0, seat, names, "health")
    }

    fn rulings(&self, _names: &Names) -> Option<Prompt> {
        let verbs = ["health", "Stamina"].map(|what| show::ruling(&self.0, what));
        Some(Prompt::new("You may step in at any time.", verbs, ""))
    }

    fn check_ruling(&self, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::ruling(&self.0, words, names)
    }

    fn board(&self, names: &Names) -> Board {
        board::board(&self.0, names)
    }

    fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
        Some(narrate::event(event, names, "health"))
    }

    fn roles(&self, seat: SeatId) -> Vec<String> {
        match self.0.tributes[seat].deeds.as_slice() {
            [] => vec!["only ran".into()],
            deeds => deeds.iter().map(|deed| format!("chose to {}", deed.verb())).collect(),
        }
    }

    fn ranking(&self) -> Vec<SeatSet> {
        placings::ranking(&self.0)
    }

    fn fate(&self, seat: SeatId, names: &Names) -> Option<String> {
        Some(placings::fate(&self.0, seat, names))
    }

    fn bot(&self, seat: SeatId, _bot: &mut Bot) -> Option<Move> {
        Some(bot::choose(&self.0, seat).words())
    }
}
