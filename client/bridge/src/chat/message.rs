//! A message, in terms that suit any chat.

use serde::{Deserialize, Serialize};

use super::Account;

/// The adapter splits one that is too long for its service, and drops nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub lines: Vec<Line>,
    /// At most [`Self::ROWS`].
    pub rows: Vec<Row>,
    /// What to type instead, shown only by a chat that cannot show the rows.
    pub typed: Vec<Line>,
}

impl Message {
    pub const ROWS: usize = 5;

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.rows.is_empty()
    }
}

pub type Line = Vec<Span>;

/// Any string here may hold players' words, so the adapter escapes them all. None holds a line
/// break or another control character, but one may begin with `/` or `!`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Span {
    Text(String),
    Strong(String),
    /// The only thing that may notify somebody.
    Mention(Account),
    /// The label is the bridge's own, and the address is the Rollbook server's.
    Link {
        label: String,
        url: String,
    },
    /// Words to type, which the adapter shows after its prefix.
    Command(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Row {
    /// From one to [`Self::BUTTONS`].
    Buttons(Vec<Button>),
    /// From one to [`Self::OPTIONS`], none of which asks for text. Picking one presses it.
    Menu { label: String, options: Vec<Button> },
}

impl Row {
    pub const BUTTONS: usize = 5;
    pub const OPTIONS: usize = 25;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    /// From 1 to 80 characters.
    pub label: String,
    /// What pressing it sends, as a request's words: at most 90 ASCII characters, with no quote,
    /// `|`, `<`, `>` or `&`. No two in a message are the same. A move of several parts is built
    /// a press at a time, each answered with the next choices.
    pub command: String,
    /// One line on what it does, of 100 characters at most. It may be empty.
    pub help: String,
    pub weight: Weight,
    /// Pressing it first asks for text, which is sent after the command and a space.
    pub ask: Option<Ask>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weight {
    Plain,
    Suggested,
    Dangerous,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ask {
    /// From 1 to 45 characters.
    pub label: String,
    /// In characters, and at most 4,000.
    pub max: usize,
    /// A written post, which may have several lines.
    pub is_long: bool,
}
