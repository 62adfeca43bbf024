//! Team war: Leaders and their troops fight until one team is left. The rules page is `rules.md`.
//!
//! [`terms`] has the classes and their numbers, [`legal`] says who may do what to whom, [`blow`]
//! is the path of every attack, [`flow`] runs the days and ends the game, and [`sealed`] carries out
//! a day's sealed moves. [`version_1`] is this same code with the newer rulings turned off.

mod blow;
mod board;
mod bot;
mod check;
mod event;
mod flow;
mod fold;
mod help;
mod legal;
mod maneuvers;
mod narrate;
mod options;
mod plan;
mod prompt;
mod reserves;
mod results;
mod sealed;
mod setup;
mod state;
mod terms;
#[cfg(test)]
mod tests;
mod traits;
mod troops;
mod version_1;

pub(crate) use state::TeamWar;

use crate::game::{
    Board, Bot, Fact, Game, GameInfo, Move, Names, Options, Prompt, Refusal, SeatId, SeatSet,
    Sentence, Turn, Viewer,
};
use event::{Choice, Deed, Event, Maneuver, Plan};
use options::Rules;
use terms::{Class, Team};

/// A move or ruling that has been checked.
pub(crate) enum Action {
    Enlist { seat: SeatId, team: Team, leads: bool },
    Assign { leader: SeatId, troops: SeatSet, class: Class },
    DealClasses { leader: SeatId },
    Troop { troop: SeatId, deed: Deed, ordered_by: Option<SeatId> },
    Maneuver { leader: SeatId, maneuver: Maneuver },
    Seal { seat: SeatId, plan: Plan },
    Pass { seat: SeatId },
    Choose { seat: SeatId, choice: Choice },
    Health { seat: SeatId, change: i32, reason: String },
}

impl Game for TeamWar {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        options::info()
    }

    fn check_start(options: &Options, seats: usize, _refereed: bool) -> Result<(), Refusal> {
        let teams: usize = options.number("teams");
        if seats < 2 * teams {
            let needed = 2 * teams;
            return Err(format!(
                "{teams} teams need {needed} players, a Leader and a troop each. \
                 The table has {seats}."
            )
            .into());
        }
        Ok(())
    }

    fn likely_length(options: &Options) -> Option<String> {
        Some(Rules::of(options).likely_length())
    }

    fn goal(_options: &Options) -> Option<String> {
        Some("Kill the enemy Leader and guard your own. The last team standing wins.".into())
    }

    fn warning(options: &Options, seats: Option<usize>) -> Option<String> {
        Rules::of(options).warning(seats)
    }

    fn new(options: &Options, seats: usize) -> Self {
        Self::before_start(Rules::of(options), seats)
    }

    fn fold(&mut self, event: &Event) {
        self.apply(event);
    }

    fn start(turn: &mut Turn<Self>) {
        turn.emit(Event::EnlistingBegan { teams: turn.rules.teams });
        turn.ask();
    }

    fn check(&self, seat: SeatId, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::Checker { war: self, words, names }.action(seat)
    }

    fn is_secret(action: &Action) -> bool {
        matches!(action, Action::Seal { .. })
    }

    fn play(turn: &mut Turn<Self>, action: Action) {
        flow::play(turn, action);
    }

    fn play_default(turn: &mut Turn<Self>, seat: SeatId) {
        flow::play_default(turn, seat);
    }

    fn quit(turn: &mut Turn<Self>, seat: SeatId) {
        flow::quit(turn, seat);
    }

    fn waiting_on(&self) -> SeatSet {
        self.living.filter(|seat| self.owes(seat))
    }

    fn prompt(&self, seat: SeatId, names: &Names) -> Option<Prompt> {
        self.question(seat, names)
    }

    fn rulings(&self, _names: &Names) -> Option<Prompt> {
        self.host_question()
    }

    fn check_ruling(&self, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::Checker { war: self, words, names }.ruling()
    }

    fn board(&self, names: &Names) -> Board {
        self.show(names)
    }

    fn secrets(&self, viewer: Viewer, names: &Names) -> Vec<Fact> {
        match viewer {
            Viewer::Seat(seat) => {
                self.secret_of(seat).into_iter().chain(self.plans_known_to(seat, names)).collect()
            }
            Viewer::Referee => Vec::new(),
        }
    }

    fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
        narrate::tell(event, names)
    }

    fn team(&self, seat: SeatId) -> SeatSet {
        self.players[seat].team.map_or(SeatSet::EMPTY, |team| self.army(team).members)
    }

    fn roles(&self, seat: SeatId) -> Vec<String> {
        self.played_as(seat)
    }

    fn ranking(&self) -> Vec<SeatSet> {
        self.places()
    }

    fn fate(&self, seat: SeatId, names: &Names) -> Option<String> {
        self.fate_of(seat, names)
    }

    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        self.bot_move(seat, bot)
    }
}
