//! What following a table yields.

use rollbook_protocol::wire::ChatMessage;
use rollbook_protocol::{InputId, Refusal};

use crate::Entry;

/// Something that has happened. By the time that it is yielded, it has been checked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Update {
    /// The next entry. Each comes once, in order, starting with the history.
    Entry(Entry),
    /// All the entries so far once more, with the secrets that this viewer may now see: the game
    /// has ended, or they have taken over a seat or the table.
    Retold(Vec<Entry>),
    /// [`Session::view`](crate::Session::view) has changed. It follows each run of entries.
    View,
    /// A message or post, safe to print. One that is erased comes again without its text.
    Chat(ChatMessage),
    /// What became of something that was sent, with its entry if it made one. It follows that
    /// entry and its view.
    Answer { id: InputId, result: Result<Option<u64>, Refusal> },
    /// The connection is gone. Whatever is sent meanwhile waits for it.
    Lost { why: String },
    /// It is back, and what was missed follows.
    Back,
    /// The table has ended, and its whole record and last receipt are here. Chat may go on.
    Over,
}
