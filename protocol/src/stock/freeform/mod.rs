//! The free-form table: Rollbook does the clerical work, and the host does the judging.
//! The rules page is `rules.md`.

mod board;
mod check;
mod event;
mod narrate;
mod offer;
mod options;
mod phrases;
mod play;
mod state;
#[cfg(test)]
mod tests;

use check::Action;
use event::Event;
use options::Theme;
pub(crate) use state::Freeform;

use crate::game::{
    Arg, Board, Bot, Fact, Game, GameInfo, Move, Names, Options, Prompt, Refusal, SeatId, SeatSet,
    Sentence, Viewer,
};

type Turn<'a, 'table> = crate::game::Turn<'a, 'table, Freeform>;

impl Game for Freeform {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        options::info()
    }

    fn check_options(options: &Options) -> Result<(), Refusal> {
        Theme::new(options).check()
    }

    fn title(options: &Options) -> Option<String> {
        options::given(options, "name").map(Into::into)
    }

    fn goal(options: &Options) -> Option<String> {
        let otherwise = "Play by the host's rules. The host names the winner.";
        Some(options::given(options, "goal").unwrap_or(otherwise).into())
    }

    fn rules_card(options: &Options) -> Option<Vec<Fact>> {
        Some(options::rules_card(options))
    }

    fn new(options: &Options, seats: usize) -> Self {
        Self::before_round_1(Theme::new(options), seats)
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
        matches!(action, Action::Answer(..))
    }

    fn play(turn: &mut Turn, action: Action) {
        play::action(turn, action);
    }

    fn play_default(turn: &mut Turn, seat: SeatId) {
        play::questions::silence(turn, seat);
    }

    fn quit(turn: &mut Turn, seat: SeatId) {
        play::quit(turn, seat);
    }

    fn substitute(turn: &mut Turn, seat: SeatId) {
        // A roll was made in the open, and stands.
        if turn.open.as_ref().is_some_and(|open| open.dice().is_none()) {
            turn.emit(Event::AnswerWithdrawn { seat });
        }
    }

    fn waiting_on(&self) -> SeatSet {
        self.open.as_ref().map_or(SeatSet::EMPTY, state::Open::waiting_on)
    }

    fn prompt(&self, seat: SeatId, _names: &Names) -> Option<Prompt> {
        self.present.contains(seat).then(|| offer::player::prompt(self, seat))
    }

    fn rulings(&self, names: &Names) -> Option<Prompt> {
        Some(offer::rulings(self, names))
    }

    fn check_ruling(&self, words: &Move, names: &Names) -> Result<Action, Refusal> {
        check::ruling(self, words, names)
    }

    fn board(&self, names: &Names) -> Board {
        board::board(self, names)
    }

    fn secrets(&self, viewer: Viewer, names: &Names) -> Vec<Fact> {
        board::secrets(self, viewer, names)
    }

    fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
        narrate::event(event, names)
    }

    fn team(&self, seat: SeatId) -> SeatSet {
        self.teams[seat].map_or(SeatSet::EMPTY, |team| self.members_of(team))
    }

    fn ranking(&self) -> Vec<SeatSet> {
        let others = [self.living].into_iter().chain(self.exits.iter().rev().copied());
        let tiers = [self.winners].into_iter().chain(others.map(|tied| tied - self.winners));
        tiers.filter(|tied| !tied.is_empty()).collect()
    }

    fn fate(&self, seat: SeatId, _names: &Names) -> Option<String> {
        let left = self
            .first_count()
            .map(|count| format!(", with {} {}", count.counter.name, count.value(Some(seat))));
        self.fates[seat].clone().or(Some(format!("still in{}", left.unwrap_or_default())))
    }

    /// It gives what was asked for, at random.
    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        if self.open.as_ref()?.question.kind == phrases::Kind::Text {
            return Some(Move::new("answer").with(Arg::Text("I pass.".into())));
        }
        let mut prompt = offer::player::prompt(self, seat);
        prompt.verbs.truncate(1);
        bot.any_move(&prompt)
    }
}
