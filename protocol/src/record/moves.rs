//! Moves, as they are recorded.

use serde::{Deserialize, Serialize};

use crate::{MemberId, Refusal, SeatId, text};

/// A verb and its arguments: what `long-range Bob, Cy` means once the names are resolved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move {
    #[serde(default)]
    pub scope: Scope,
    pub verb: String,
    #[serde(default)]
    pub args: Vec<Arg>,
}

/// Whose verb it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The game's, for a player.
    #[default]
    Seat,
    /// The table's own, such as `pause` or `leave`.
    Table,
    /// The game's, for a host who is not playing.
    Referee,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Arg {
    Seat(SeatId),
    /// Only in the table's own verbs.
    Member(MemberId),
    Word(String),
    /// Also a duration, in seconds.
    Number(i64),
    /// One line, not empty.
    Text(String),
}

impl Move {
    pub fn new(verb: &str) -> Self {
        Self { scope: Scope::Seat, verb: verb.into(), args: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, arg: Arg) -> Self {
        self.args.push(arg);
        self
    }

    #[must_use]
    pub fn seat(self, seat: SeatId) -> Self {
        self.with(Arg::Seat(seat))
    }

    #[must_use]
    pub fn word(self, word: &str) -> Self {
        self.with(Arg::Word(word.into()))
    }

    /// For `match words.parts() { ("attack", &[Arg::Seat(target)]) => … }`.
    pub fn parts(&self) -> (&str, &[Arg]) {
        (&self.verb, &self.args)
    }

    /// The refusal for a verb that the game lacks, or arguments that do not fit it.
    pub fn unknown(&self) -> Refusal {
        Refusal::illegal(format!("You cannot play {} like that now.", text::quote(&self.verb)))
    }
}
