//! Chat messages and written posts.

use std::collections::{BTreeMap, HashMap};

use rollbook_protocol::view::View;
use rollbook_protocol::wire::{Channel, ChatMessage};

use super::paint::{ACCENT, BOLD, DIM, GOOD, PLAIN, Row, SECRET, piece, wrap};

#[derive(Default)]
pub(super) struct Chat {
    /// By cursor.
    messages: BTreeMap<u64, ChatMessage>,
    /// The cursor of each entry's post.
    posts: HashMap<u64, u64>,
}

impl Chat {
    /// An erased message takes the place of what it was.
    pub fn add(&mut self, message: ChatMessage) {
        if let Channel::Post(seq) = message.channel {
            self.posts.insert(seq, message.cursor);
        }
        self.messages.insert(message.cursor, message);
    }

    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &ChatMessage> {
        self.messages.values()
    }

    pub fn post_rows(&self, seq: u64, view: &View, width: usize) -> Vec<Row> {
        let post = self.posts.get(&seq).and_then(|cursor| self.messages.get(cursor));
        post.map(|post| message_rows(post, view, width)).unwrap_or_default()
    }

    /// At least the last `most` rows. Posts are left to the story.
    pub fn rows(&self, view: &View, width: usize, most: usize) -> Vec<Row> {
        let said = self.messages.values().filter(|said| !matches!(said.channel, Channel::Post(_)));
        let rows = said.rev().flat_map(|said| message_rows(said, view, width).into_iter().rev());
        let mut rows: Vec<Row> = rows.take(most).collect();
        rows.reverse();
        rows
    }
}

/// Every row is marked, so that none can pass for the table's own or for another message.
fn message_rows(message: &ChatMessage, view: &View, width: usize) -> Vec<Row> {
    let is_you = |id| view.you.as_ref().is_some_and(|you| you.member == id);
    let channel = match message.channel {
        Channel::Team => piece("[team] ", GOOD),
        Channel::Private(to) if is_you(to) => piece("[to you] ", SECRET),
        Channel::Private(to) => {
            let to = view.table.member(to).map_or("somebody", |to| to.name.as_str());
            piece(format!("[to {to}] "), SECRET)
        }
        Channel::Post(_) => piece("[post] ", ACCENT),
        _ => "".into(),
    };
    let number = message.number.map(|number| format!("#{number} ")).unwrap_or_default();
    let text = message.text.as_ref().map_or(piece("(erased)", DIM), |text| piece(text, PLAIN));
    wrap(
        [piece(number, DIM), channel, piece(format!("{}: ", message.name), BOLD), text],
        "┆ ",
        width,
    )
}
