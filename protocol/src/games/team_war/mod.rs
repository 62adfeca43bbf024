//! Team war: Leaders and their troops fight until one team is left. The rules page is `rules.md`.
//!
//! [`terms`] has the classes and their numbers, [`legal`] says who may do what to whom, [`blow`]
//! is the path of every attack, and [`flow`] runs the days and ends the game.

mod blow;
mod board;
mod bot;
mod check;
mod event;
mod flow;
mod fold;
mod legal;
mod maneuvers;
mod narrate;
mod prompt;
mod setup;
mod state;
mod terms;
#[cfg(test)]
mod tests;
mod traits;
mod troops;

pub(crate) use state::TeamWar;

use crate::game::{
    Board, Bot, Fact, Game, GameInfo, Move, Names, OptionSpec, Options, Prompt, Refusal, SeatId,
    SeatSet, Sentence, Turn, Viewer, count,
};
use event::{Choice, Deed, Event, Maneuver};
use terms::{Class, Team};

/// A move or ruling that has been checked.
pub(crate) enum Action {
    Enlist { seat: SeatId, team: Team, leads: bool },
    Assign { leader: SeatId, troops: SeatSet, class: Class },
    DealClasses { leader: SeatId },
    Troop { troop: SeatId, deed: Deed, ordered_by: Option<SeatId> },
    Maneuver { leader: SeatId, maneuver: Maneuver },
    Pass { seat: SeatId },
    Choose { seat: SeatId, choice: Choice },
    Health { seat: SeatId, change: i32, reason: String },
}

impl Game for TeamWar {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        let blurb = "Leaders and their troops fight day by day until one team is left.";
        let muster = "Give every team a round to form up before day 1.";
        let order = "Whether the teams take turns within a day, or all move at once.";
        let traits = "How many troops of each team get a secret trait.";
        let exiles = "Count each exile as a team of one.";
        GameInfo::new("team-war", 1, "Team War", blurb)
            .rules(include_str!("rules.md"))
            .seats(4..=crate::limits::SEATS)
            .option(OptionSpec::number("teams", 2..=Team::MOST.into(), 2, "How many teams fight."))
            .option(OptionSpec::flag("muster", true, muster))
            .option(OptionSpec::choice("order", &["turns", "free"], "turns", order))
            .option(OptionSpec::number("leader_bars", 1..=99, 5, "A Leader's bars at the start."))
            .option(OptionSpec::number("traits", 0..=31, 1, traits))
            .option(OptionSpec::flag("exiles_can_win", false, exiles))
            .option(OptionSpec::number("day_limit", 1..=365, 30, "The last day before a draw."))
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
        let (least, most) = Self::before_start(options, 0).rules.likely_days().into_inner();
        let days = count(most, "day");
        let span = if least < most { format!("{least} to {days}") } else { days };
        Some(format!("About {span} of the game. Large teams finish sooner."))
    }

    fn new(options: &Options, seats: usize) -> Self {
        Self::before_start(options, seats)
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

    fn secrets(&self, viewer: Viewer, _names: &Names) -> Vec<Fact> {
        match viewer {
            Viewer::Seat(seat) => self.secret_of(seat).into_iter().collect(),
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
        let player = &self.players[seat];
        let start = self.opener.zip(player.first_team).map(|(opener, team)| {
            if opener == team { "Team that moves first" } else { "Team that moves later" }
        });
        player.class.map(Class::name).into_iter().chain(start).map(String::from).collect()
    }

    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        self.bot_move(seat, bot)
    }
}
