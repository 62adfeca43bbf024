//! Everything needed to write a game.
//!
//! A game checks a move (which may refuse, and changes nothing), plays it (which rolls and emits
//! events, and cannot fail) and folds an event (which cannot fail, and rolls nothing). It also
//! describes itself in general terms, so that no client has to know it.

mod bot;
mod describe;
pub(crate) mod erased;
mod options;
mod prompt;
mod registry;
mod slot;
mod turn;
mod verb;
mod written;

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};

pub use bot::Bot;
pub use describe::{Board, Card, Fact, Gauge, Group, Icon, Sentence, Tag, Tone};
pub use options::{GameInfo, OptionKind, OptionSpec, Options, Preset};
pub use prompt::{Prompt, Unavailable};
pub use registry::{Games, Rules};
pub use slot::Slot;
pub(crate) use turn::{Die, Recorder};
pub use turn::{To, Turn};
pub use verb::{Holds, Note, Verb};
pub(crate) use written::WrittenOptions;

pub use crate::record::Outcome;
pub use crate::record::moves::{Arg, Move, Scope};
pub use crate::text::count;
pub use crate::{Names, PerSeat, Refusal, SeatId, SeatSet};

/// A game's state and rules.
///
/// The server's copy folds every event. A client's copy folds only those that its viewer may see,
/// so whatever is shown to a viewer must come out the same from both. The conformance suite in
/// [`crate::testing`] checks this, and the other duties named below.
pub trait Game: Clone + PartialEq + Debug + Send + Sync + 'static {
    /// A move that has passed [`Game::check`] or [`Game::check_ruling`].
    type Action: 'static;

    /// An enum with `#[serde(rename_all = "snake_case")]` and no other serde attribute. Its names
    /// and the order of its variants and fields are stored, so a change needs a new rules version.
    type Event: Serialize + DeserializeOwned;

    fn info() -> GameInfo;

    /// Refuses options that are each in range but make no sense together.
    fn check_options(_options: &Options) -> Result<(), Refusal> {
        Ok(())
    }

    /// Refuses a start that these options do not allow. `refereed`: the host is not playing.
    fn check_start(_options: &Options, _seats: usize, _refereed: bool) -> Result<(), Refusal> {
        Ok(())
    }

    /// A sentence on how long a game with these options is likely to run.
    fn likely_length(_options: &Options) -> Option<String> {
        None
    }

    /// What a table with these options is called, if not by the game's title. A room records it, so
    /// it must stay the same for a rules version.
    fn title(_options: &Options) -> Option<String> {
        None
    }

    /// What the rules card says in place of the list of options. A value may have several lines.
    fn rules_card(_options: &Options) -> Option<Vec<Fact>> {
        None
    }

    /// What a player is trying to do, in one line.
    fn goal(_options: &Options) -> Option<String> {
        None
    }

    /// Why a host may regret these options, in a sentence. `seats` is given once somebody has joined.
    fn warning(_options: &Options, _seats: Option<usize>) -> Option<String> {
        None
    }

    /// The state before the first event.
    fn new(options: &Options, seats: usize) -> Self;

    fn fold(&mut self, event: &Self::Event);

    /// Sets the game going, up to its first [`Turn::ask`].
    fn start(turn: &mut Turn<Self>);

    /// Accepts exactly the moves that [`Game::prompt`] offers, and gives the reason for any other.
    /// Every seat that `words` names exists.
    fn check(&self, seat: SeatId, words: &Move, names: &Names) -> Result<Self::Action, Refusal>;

    /// Whether the record holds only a seal of this move until the game ends.
    fn is_secret(_action: &Self::Action) -> bool {
        false
    }

    /// Plays a checked move or ruling.
    fn play(turn: &mut Turn<Self>, action: Self::Action);

    /// Answers for a seat that is waited on and silent. Afterwards the game must no longer wait
    /// on that seat, unless it has asked a new prompt.
    fn play_default(turn: &mut Turn<Self>, seat: SeatId);

    /// The deadline has passed, nobody is waited on any more and the same prompt is still open.
    /// Only a game that leaves a prompt open with nobody to wait on needs this.
    fn time_up(_turn: &mut Turn<Self>) {}

    /// The seat's player quit or was removed, in whatever role, alive or not. Happens once a seat.
    fn quit(turn: &mut Turn<Self>, seat: SeatId);

    /// A substitute has taken the seat. Withdraw whatever was sent [`To::Player`], in a public
    /// event that does not tell whether there was anything.
    fn substitute(_turn: &mut Turn<Self>, _seat: SeatId) {}

    /// The seats that owe an answer. This is public.
    fn waiting_on(&self) -> SeatSet;

    /// What the seat can do now. A seat that is not waited on may have one too, to change a choice.
    fn prompt(&self, seat: SeatId, names: &Names) -> Option<Prompt>;

    /// What a host who is not playing can do now. The game never waits for it.
    fn rulings(&self, _names: &Names) -> Option<Prompt> {
        None
    }

    /// Accepts exactly what [`Game::rulings`] offers.
    fn check_ruling(&self, words: &Move, _names: &Names) -> Result<Self::Action, Refusal> {
        Err(words.unknown())
    }

    /// Hosting has passed to a player, so there will be no more rulings.
    fn referee_left(_turn: &mut Turn<Self>) {}

    /// What everybody sees.
    fn board(&self, names: &Names) -> Board;

    /// What only this viewer sees.
    fn secrets(&self, _viewer: Viewer, _names: &Names) -> Vec<Fact> {
        Vec::new()
    }

    /// Tells an event, with its working, to those who may see it. `None` for bookkeeping.
    fn narrate(event: &Self::Event, names: &Names) -> Option<Sentence>;

    /// The seats that share this seat's team chat, itself included. This is public.
    fn team(&self, _seat: SeatId) -> SeatSet {
        SeatSet::EMPTY
    }

    /// What the seat played as, for the simulator's win rates. Asked when the game has ended.
    fn roles(&self, _seat: SeatId) -> Vec<String> {
        Vec::new()
    }

    /// The seats from best to worst, with ties together, whether or not the game ran its course.
    /// Winners come first in any case. Seats that are not named come last, those still in first.
    fn ranking(&self) -> Vec<SeatSet> {
        Vec::new()
    }

    /// How the seat's game ended, such as "killed by Bob on day 3". Asked when the table has ended.
    fn fate(&self, _seat: SeatId, _names: &Names) -> Option<String> {
        None
    }

    /// A bot's move for a seat that is waited on, from no more than that seat may see.
    /// `None` holds back, and is allowed only while [`Bot::people_are_deciding`].
    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        let prompt = self.prompt(seat, bot.names())?;
        bot.any_move(&prompt)
    }
}

/// Somebody who may know a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Seat(SeatId),
    /// A host who is not playing.
    Referee,
}
