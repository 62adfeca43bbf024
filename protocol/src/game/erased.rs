//! Any game behind one interface, so that a table need not know which it runs.

use std::any::Any;
use std::fmt::Debug;

use super::{Board, Bot, Fact, Game, Move, Prompt, Recorder, Scope, Turn, Viewer};
use crate::record::codec::{self, DecodeError};
use crate::{Names, Refusal, SeatId, SeatSet};

/// A move that its game has accepted.
pub(crate) struct Checked {
    pub secret: bool,
    action: Box<dyn Any>,
}

/// A cue for a game to play.
pub(crate) enum Cue {
    Start,
    Play(Checked),
    Default(SeatId),
    TimeUp,
    Quit(SeatId),
    Substitute(SeatId),
    RefereeLeft,
}

pub(crate) trait AnyGame: Any + Debug + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn AnyGame>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn fold(&mut self, event: &[u8]) -> Result<(), DecodeError>;
    fn check(&self, by: Viewer, words: &Move, names: &Names) -> Result<Checked, Refusal>;
    fn run(&mut self, table: &mut dyn Recorder, cue: Cue);
    fn waiting_on(&self) -> SeatSet;
    fn prompt(&self, viewer: Viewer, names: &Names) -> Option<Prompt>;
    fn board(&self, names: &Names) -> Board;
    fn secrets(&self, viewer: Viewer, names: &Names) -> Vec<Fact>;
    fn team(&self, seat: SeatId) -> SeatSet;
    fn roles(&self, seat: SeatId) -> Vec<String>;
    fn ranking(&self) -> Vec<SeatSet>;
    fn fate(&self, seat: SeatId, names: &Names) -> Option<String>;
    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move>;
}

impl<G: Game> AnyGame for G {
    fn boxed_clone(&self) -> Box<dyn AnyGame> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn fold(&mut self, event: &[u8]) -> Result<(), DecodeError> {
        Game::fold(self, &codec::decode(event)?);
        Ok(())
    }

    fn check(&self, by: Viewer, words: &Move, names: &Names) -> Result<Checked, Refusal> {
        let action = match by {
            Viewer::Seat(seat) => Game::check(self, seat, words, names),
            Viewer::Referee => self.check_ruling(words, names),
        }?;
        Ok(Checked { secret: G::is_secret(&action), action: Box::new(action) })
    }

    fn run(&mut self, table: &mut dyn Recorder, cue: Cue) {
        let turn = &mut Turn { game: self, table };
        match cue {
            Cue::Start => G::start(turn),
            Cue::Play(Checked { action, .. }) => {
                G::play(turn, *action.downcast().expect("this game checked the move"));
            }
            Cue::Default(seat) => G::play_default(turn, seat),
            Cue::TimeUp => G::time_up(turn),
            Cue::Quit(seat) => G::quit(turn, seat),
            Cue::Substitute(seat) => G::substitute(turn, seat),
            Cue::RefereeLeft => G::referee_left(turn),
        }
    }

    fn waiting_on(&self) -> SeatSet {
        Game::waiting_on(self)
    }

    fn prompt(&self, viewer: Viewer, names: &Names) -> Option<Prompt> {
        let (scope, mut prompt) = match viewer {
            Viewer::Seat(seat) => (Scope::Seat, Game::prompt(self, seat, names)?),
            Viewer::Referee => (Scope::Referee, self.rulings(names)?),
        };
        prompt.verbs.iter_mut().for_each(|verb| verb.scope = scope);
        (!prompt.verbs.is_empty()).then_some(prompt)
    }

    fn board(&self, names: &Names) -> Board {
        Game::board(self, names)
    }

    fn secrets(&self, viewer: Viewer, names: &Names) -> Vec<Fact> {
        Game::secrets(self, viewer, names)
    }

    fn team(&self, seat: SeatId) -> SeatSet {
        Game::team(self, seat)
    }

    fn roles(&self, seat: SeatId) -> Vec<String> {
        Game::roles(self, seat)
    }

    fn ranking(&self) -> Vec<SeatSet> {
        Game::ranking(self)
    }

    fn fate(&self, seat: SeatId, names: &Names) -> Option<String> {
        Game::fate(self, seat, names)
    }

    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        Game::bot(self, seat, bot)
    }
}

/// A game in progress.
#[derive(Debug)]
pub(crate) struct Running(pub Box<dyn AnyGame>);

impl Clone for Running {
    fn clone(&self) -> Self {
        Self(self.0.boxed_clone())
    }
}

impl PartialEq for Running {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}
