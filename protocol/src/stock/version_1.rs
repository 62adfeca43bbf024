//! Version 1 of a game whose version 2 only appended events and options, and so runs the same code.

use crate::game::{
    Board, Bot, Fact, Game, GameInfo, Move, Names, Options, Prompt, Refusal, SeatId, SeatSet,
    Sentence, Turn, Viewer,
};

/// On a rules page, it marks a line or a whole section that does not hold for version 1.
const MARK: &str = "(version 2)";

pub(super) trait Revised: Game {
    /// The options that version 1 lacks, each with the value that it plays by.
    const FIXED: &[(&str, &str)] = &[];

    /// Takes out whatever else version 1 did not say of itself.
    fn version_1_info(info: GameInfo) -> GameInfo {
        info
    }

    /// Turns a new game's state into version 1's.
    fn into_version_1(self) -> Self {
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Version1<G>(G);

impl<G: Revised> Version1<G> {
    fn complete(options: &Options) -> Options {
        let mut options = options.clone();
        options.0.extend(G::FIXED.iter().map(|&(name, value)| (name.into(), value.into())));
        options
    }

    fn cue(turn: &mut Turn<Self>, play: impl FnOnce(&mut Turn<G>)) {
        play(&mut Turn { game: &mut turn.game.0, table: &mut *turn.table });
    }
}

/// A rules page without what is marked as new.
fn page(newest: &str) -> String {
    let mut in_new_section = false;
    let kept = newest.lines().filter(|line| {
        if line.starts_with("## ") {
            in_new_section = line.contains(MARK);
        }
        !in_new_section && !line.contains(MARK)
    });
    kept.flat_map(|line| [line, "\n"]).collect()
}

impl<G: Revised> Game for Version1<G> {
    type Action = G::Action;
    type Event = G::Event;

    fn info() -> GameInfo {
        let mut info = G::info().table_rules(1);
        (info.version, info.rules) = (1, page(&info.rules));
        info.options.retain(|option| G::FIXED.iter().all(|(name, _)| option.name != *name));
        G::version_1_info(info)
    }

    fn check_options(options: &Options) -> Result<(), Refusal> {
        G::check_options(&Self::complete(options))
    }

    fn check_start(options: &Options, seats: usize, refereed: bool) -> Result<(), Refusal> {
        G::check_start(&Self::complete(options), seats, refereed)
    }

    fn likely_length(options: &Options) -> Option<String> {
        G::likely_length(&Self::complete(options))
    }

    fn goal(options: &Options) -> Option<String> {
        G::goal(&Self::complete(options))
    }

    fn warning(options: &Options, seats: Option<usize>) -> Option<String> {
        G::warning(&Self::complete(options), seats)
    }

    fn new(options: &Options, seats: usize) -> Self {
        Self(G::new(&Self::complete(options), seats).into_version_1())
    }

    fn fold(&mut self, event: &G::Event) {
        self.0.fold(event);
    }

    fn start(turn: &mut Turn<Self>) {
        Self::cue(turn, G::start);
    }

    fn check(&self, seat: SeatId, words: &Move, names: &Names) -> Result<G::Action, Refusal> {
        self.0.check(seat, words, names)
    }

    fn is_secret(action: &G::Action) -> bool {
        G::is_secret(action)
    }

    fn play(turn: &mut Turn<Self>, action: G::Action) {
        Self::cue(turn, |turn| G::play(turn, action));
    }

    fn play_default(turn: &mut Turn<Self>, seat: SeatId) {
        Self::cue(turn, |turn| G::play_default(turn, seat));
    }

    fn time_up(turn: &mut Turn<Self>) {
        Self::cue(turn, G::time_up);
    }

    fn quit(turn: &mut Turn<Self>, seat: SeatId) {
        Self::cue(turn, |turn| G::quit(turn, seat));
    }

    fn substitute(turn: &mut Turn<Self>, seat: SeatId) {
        Self::cue(turn, |turn| G::substitute(turn, seat));
    }

    fn waiting_on(&self) -> SeatSet {
        self.0.waiting_on()
    }

    fn prompt(&self, seat: SeatId, names: &Names) -> Option<Prompt> {
        self.0.prompt(seat, names)
    }

    fn rulings(&self, names: &Names) -> Option<Prompt> {
        self.0.rulings(names)
    }

    fn check_ruling(&self, words: &Move, names: &Names) -> Result<G::Action, Refusal> {
        self.0.check_ruling(words, names)
    }

    fn referee_left(turn: &mut Turn<Self>) {
        Self::cue(turn, G::referee_left);
    }

    fn board(&self, names: &Names) -> Board {
        self.0.board(names)
    }

    fn secrets(&self, viewer: Viewer, names: &Names) -> Vec<Fact> {
        self.0.secrets(viewer, names)
    }

    fn narrate(event: &G::Event, names: &Names) -> Option<Sentence> {
        G::narrate(event, names)
    }

    fn team(&self, seat: SeatId) -> SeatSet {
        self.0.team(seat)
    }

    fn roles(&self, seat: SeatId) -> Vec<String> {
        self.0.roles(seat)
    }

    fn ranking(&self) -> Vec<SeatSet> {
        self.0.ranking()
    }

    fn fate(&self, seat: SeatId, names: &Names) -> Option<String> {
        self.0.fate(seat, names)
    }

    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        self.0.bot(seat, bot)
    }
}

/// Checks that a game's page names every kind of event and option, and that version 1's page names
/// none of the `new` words.
#[cfg(test)]
pub(super) fn assert_pages<G: Revised>(new: &[&str]) {
    let (newest, first) = (G::info(), Version1::<G>::info());
    let unknown = serde_json::from_str::<G::Event>("\"?\"").err().unwrap().to_string();
    let events: Vec<&str> = unknown.split('`').skip(3).step_by(2).collect();
    assert!(events.len() > 10, "{unknown}");
    let options = newest.options.iter().map(|option| option.name.as_str());
    for word in events.into_iter().chain(options).chain(new.iter().copied()) {
        let has =
            |page: &str| ["`", " ", "="].iter().any(|end| page.contains(&format!("`{word}{end}")));
        assert!(has(&newest.rules), "the page lacks `{word}`");
        assert_eq!(has(&first.rules), !new.contains(&word), "`{word}` on version 1's page");
    }
}
