//! One form of a move, as it is offered.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::options::Reader;
use super::{Arg, Move, Scope, Slot};
use crate::{SeatId, limits};

/// What one choice in a verb's slot does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    pub arg: Arg,
    pub text: String,
}

/// One form of a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verb {
    pub scope: Scope,
    /// Lower case, with hyphens for spaces.
    pub name: String,
    /// One line on what it does.
    pub help: String,
    pub slots: Vec<Slot>,
    pub secret: bool,
    /// What to ask before sending a move that cannot be taken back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirm: Option<String>,
    /// It is nothing without a written post, which is all that follows it when it is typed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_post: bool,
    /// Clients should send no post with it, although it is a game's and not secret.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_post: bool,
    /// Other words that people type for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// It is a natural next step, to be shown before the others.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub suggested: bool,
    /// What its text slot might hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
    /// How what is typed for its text slot is read. Without this, it is kept as it is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holds: Option<Holds>,
    /// Other words that people type for those in its slots, each with the word that it stands for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub word_aliases: BTreeMap<String, String>,
    /// Any of these can come before its slots' arguments, to say whom it is for. They are typed
    /// with a colon after the last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub addressees: Vec<SeatId>,
    #[serde(skip)]
    pub(crate) reader: OwnReader,
}

/// A game's own reader for a text slot. It is no part of what a view says, so all are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OwnReader(pub Option<Reader>);

impl PartialEq for OwnReader {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for OwnReader {}

/// What a text slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Holds {
    /// Two or more items. They are recorded with ", " between them, and none holds a comma.
    List,
    Dice,
    /// The name of somebody new.
    Name,
    /// Something that only the game, or a later release, can read.
    #[serde(other)]
    Other,
}

impl Verb {
    pub fn new(name: &str, help: impl Into<String>) -> Self {
        Self {
            scope: Scope::Seat,
            name: name.into(),
            help: help.into(),
            slots: Vec::new(),
            secret: false,
            confirm: None,
            needs_post: false,
            no_post: false,
            aliases: Vec::new(),
            notes: Vec::new(),
            suggested: false,
            example: None,
            holds: None,
            word_aliases: BTreeMap::new(),
            addressees: Vec::new(),
            reader: OwnReader::default(),
        }
    }

    #[must_use]
    pub fn confirm(self, question: impl Into<String>) -> Self {
        Self { confirm: Some(question.into()), ..self }
    }

    #[must_use]
    pub fn suggested(self, suggested: bool) -> Self {
        Self { suggested, ..self }
    }

    #[must_use]
    pub fn example(self, text: impl Into<String>) -> Self {
        Self { example: Some(text.into()), ..self }
    }

    /// For a move that a written post cannot go with, although it is made in public.
    #[must_use]
    pub fn without_post(self) -> Self {
        Self { no_post: true, ..self }
    }

    #[must_use]
    pub fn alias(mut self, word: &str) -> Self {
        self.aliases.push(word.into());
        self
    }

    /// Reads `alias` as `word`, wherever a slot offers that.
    #[must_use]
    pub fn word_alias(mut self, alias: &str, word: &str) -> Self {
        self.word_aliases.insert(alias.into(), word.into());
        self
    }

    /// For a verb with no slot of seats. Give every form of it the same.
    #[must_use]
    pub fn addressable(self, among: impl IntoIterator<Item = SeatId>) -> Self {
        Self { addressees: among.into_iter().collect(), ..self }
    }

    /// How many of the first of these are its addressees.
    pub(crate) fn addressed(&self, args: &[Arg]) -> usize {
        let is_addressee = |(index, arg): &(usize, &Arg)| {
            matches!(arg, Arg::Seat(seat) if self.addressees.contains(seat))
                && !args[..*index].contains(arg)
        };
        args.iter().enumerate().take_while(is_addressee).count()
    }

    #[must_use]
    pub fn holding(self, holds: Holds) -> Self {
        Self { holds: Some(holds), ..self }
    }

    /// Turns what is typed for the text slot into what is recorded, so that reading can improve
    /// without changing a replay. The game must still check the text, and needs an [`Self::example`].
    #[must_use]
    pub fn read_with(self, reader: Reader) -> Self {
        Self { reader: OwnReader(Some(reader)), holds: self.holds.or(Some(Holds::Other)), ..self }
    }

    /// Something that its text slot accepts.
    pub(super) fn sample_text(&self, label: &str) -> Arg {
        Arg::Text(self.example.as_deref().unwrap_or(label).into())
    }

    /// Says what choosing `arg` does.
    #[must_use]
    pub fn note(mut self, arg: Arg, text: impl Into<String>) -> Self {
        self.notes.push(Note { arg, text: text.into() });
        self
    }

    /// Whether a written post can go with it.
    pub fn takes_post(&self) -> bool {
        self.needs_post || (self.scope != Scope::Table && !self.secret && !self.no_post)
    }

    /// Tells clients that [`super::Game::is_secret`] holds for it.
    #[must_use]
    pub fn secret(self) -> Self {
        Self { secret: true, ..self }
    }

    #[must_use]
    pub fn seat(self, label: &str, among: impl IntoIterator<Item = SeatId>) -> Self {
        self.seats(label, among, 1..=1)
    }

    #[must_use]
    pub fn seats(
        self,
        label: &str,
        among: impl IntoIterator<Item = SeatId>,
        count: std::ops::RangeInclusive<usize>,
    ) -> Self {
        let (among, (min, max)) = (among.into_iter().collect(), count.into_inner());
        self.slot(Slot::Seats { label: label.into(), among, min, max })
    }

    /// One of some words, each in lower case with hyphens for spaces.
    #[must_use]
    pub fn word<'a>(self, label: &str, among: impl IntoIterator<Item = &'a str>) -> Self {
        let among = among.into_iter().map(Into::into).collect();
        self.slot(Slot::Word { label: label.into(), among })
    }

    #[must_use]
    pub fn number(self, label: &str, range: std::ops::RangeInclusive<i64>) -> Self {
        self.slot(Slot::Number { label: label.into(), min: *range.start(), max: *range.end() })
    }

    /// The table sees to it that the text is one safe line within the limit.
    #[must_use]
    pub fn text(self, label: &str) -> Self {
        self.slot(Slot::Text { label: label.into(), max: limits::TEXT_CHARS })
    }

    pub(crate) fn slot(mut self, slot: Slot) -> Self {
        self.slots.push(slot);
        self
    }

    /// Such as `long-range TARGET, TARGET`.
    pub fn usage(&self) -> String {
        let slots = self.slots.iter().map(|slot| match slot {
            Slot::Word { among, .. } if among.len() <= 6 => among.join("|"),
            Slot::Seats { label, min, max, .. } if min == max => {
                vec![label.to_uppercase(); (*min).min(limits::MOVE_ARGS)].join(", ")
            }
            Slot::Seats { label, .. } => format!("{}, …", label.to_uppercase()),
            _ => slot.label().to_uppercase(),
        });
        let slots = slots.chain(self.needs_post.then(|| "TEXT".into()));
        format!("{} {}", self.name, slots.collect::<Vec<_>>().join(", ")).trim_end().into()
    }

    pub(crate) fn can_be_filled(&self) -> bool {
        self.slots.iter().all(|slot| match slot {
            Slot::Seats { among, min, .. } => among.len() >= *min,
            Slot::Member { among, .. } => !among.is_empty(),
            Slot::Word { among, .. } => !among.is_empty(),
            Slot::Number { min, max, .. } | Slot::Duration { min, max, .. } => min <= max,
            Slot::Text { .. } => true,
        })
    }

    pub fn offers(&self, words: &Move) -> bool {
        let mut args = &words.args[self.addressed(&words.args)..];
        let fits = |slot: &Slot| {
            let (taken, rest) = args.split_at(slot.takes(args));
            args = rest;
            slot.admits(taken)
        };
        (self.scope, &self.name) == (words.scope, &words.verb)
            && self.slots.iter().all(fits)
            && args.is_empty()
    }

    pub(crate) fn with_args(&self, args: Vec<Arg>) -> Move {
        Move { scope: self.scope, verb: self.name.clone(), args }
    }

    pub(super) fn moves(&self, most: usize) -> Vec<Move> {
        let mut begun = vec![Vec::new()];
        for slot in &self.slots {
            let fillings = slot.fillings(self, most);
            let longer = begun.iter().flat_map(|args: &Vec<Arg>| {
                fillings.iter().map(move |filling| [args.as_slice(), filling].concat())
            });
            begun = longer.take(most).collect();
        }
        begun.into_iter().map(|args| self.with_args(args)).collect()
    }
}
