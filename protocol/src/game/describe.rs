//! The general terms in which a game shows itself: a board, and sentences.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::SeatId;

/// The public state of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Board {
    /// Where the game stands, such as "Round 3: choices".
    pub title: String,
    /// How many [`Sentence::round`]s there have been.
    pub round: u32,
    pub facts: Vec<Fact>,
    /// Every seat is in exactly one group.
    pub groups: Vec<Group>,
    /// Options that the host has changed in play. A saved set-up has these in place of the table's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub changed_options: BTreeMap<String, String>,
    /// What the game calls a round, if it has another word, such as "day".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round_word: Option<String>,
}

impl Board {
    /// Drops empty groups.
    pub fn new(
        title: impl Into<String>,
        round: u32,
        groups: impl IntoIterator<Item = Group>,
    ) -> Self {
        let groups = groups.into_iter().filter(|group| !group.cards.is_empty()).collect();
        Self { title: title.into(), round, groups, ..Self::default() }
    }

    #[must_use]
    pub fn fact(mut self, label: impl Into<String>, value: impl ToString) -> Self {
        self.facts.push(Fact::new(label, value));
        self
    }

    pub fn cards(&self) -> impl Iterator<Item = &Card> {
        self.groups.iter().flat_map(|group| &group.cards)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fact {
    pub label: String,
    pub value: String,
}

impl Fact {
    pub fn new(label: impl Into<String>, value: impl ToString) -> Self {
        Self { label: label.into(), value: value.to_string() }
    }
}

/// A team, a fight, or just everybody.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// May be empty.
    pub name: String,
    /// A team's number from 0, which gives it its colour: red, blue, green, yellow, purple, orange,
    /// teal, pink, and round again.
    pub team: Option<u8>,
    /// In the order to show them.
    pub cards: Vec<Card>,
}

impl Group {
    pub fn new(name: impl Into<String>, cards: impl IntoIterator<Item = Card>) -> Self {
        Self { name: name.into(), team: None, cards: cards.into_iter().collect() }
    }

    #[must_use]
    pub fn team(self, team: u8) -> Self {
        Self { team: Some(team), ..self }
    }
}

/// One seat on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Card {
    pub seat: SeatId,
    /// Such as "Leader" or "Tank". May be empty.
    pub role: String,
    /// Dead, eliminated or gone.
    pub out: bool,
    /// The first is the one that decides the game.
    pub gauges: Vec<Gauge>,
    pub tags: Vec<Tag>,
}

impl Card {
    pub fn new(seat: SeatId) -> Self {
        Self { seat, role: String::new(), out: false, gauges: Vec::new(), tags: Vec::new() }
    }

    #[must_use]
    pub fn role(self, role: impl Into<String>) -> Self {
        Self { role: role.into(), ..self }
    }

    #[must_use]
    pub fn out(self, out: bool) -> Self {
        Self { out, ..self }
    }

    #[must_use]
    pub fn gauge(mut self, gauge: Gauge) -> Self {
        self.gauges.push(gauge);
        self
    }

    #[must_use]
    pub fn tag(mut self, icon: Icon, text: impl Into<String>) -> Self {
        self.tags.push(Tag { icon, text: text.into() });
        self
    }

    #[must_use]
    pub fn tag_if(self, holds: bool, icon: Icon, text: &str) -> Self {
        if holds { self.tag(icon, text) } else { self }
    }
}

/// Health, Stamina, a score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gauge {
    pub label: String,
    /// May lie above `full` or below zero.
    pub value: i64,
    pub full: i64,
    /// A line to stay above.
    pub danger: Option<i64>,
}

impl Gauge {
    pub fn new(label: &str, value: impl Into<i64>, full: impl Into<i64>) -> Self {
        Self { label: label.into(), value: value.into(), full: full.into(), danger: None }
    }

    #[must_use]
    pub fn danger(self, line: impl Into<i64>) -> Self {
        Self { danger: Some(line.into()), ..self }
    }
}

/// A few words on a seat's condition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tag {
    pub icon: Icon,
    pub text: String,
}

/// A hint for drawing a tag. The tag's text must do without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Icon {
    Crown,
    Shield,
    Sword,
    Target,
    Skull,
    Star,
    Dice,
    Check,
    Warning,
    Flag,
    #[serde(other)]
    Plain,
}

/// One event, told.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sentence {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    /// The heading of a new round or day. Summaries are cut at these.
    Round,
    Good,
    Bad,
    /// A die.
    Roll,
    /// The table's own business: joins, pauses, host actions.
    Table,
    /// How the table ended.
    Result,
    #[serde(other)]
    Plain,
}

impl Sentence {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), tone: Tone::Plain }
    }

    pub fn good(text: impl Into<String>) -> Self {
        Self { text: text.into(), tone: Tone::Good }
    }

    pub fn bad(text: impl Into<String>) -> Self {
        Self { text: text.into(), tone: Tone::Bad }
    }

    /// The heading of a new round or day.
    pub fn round(text: impl Into<String>) -> Self {
        Self { text: text.into(), tone: Tone::Round }
    }
}
