//! What is stored of a table besides its records. These are encoded by position: a change to one
//! is a new data format.

use std::collections::BTreeMap;

use rollbook_protocol::record::Record;
use rollbook_protocol::wire::{ChatMessage, Listing, Webhook};
use rollbook_protocol::{InputId, MemberId, Seed, TableCode};
use serde::{Deserialize, Serialize};

/// What must be known of a table without folding it, and what its record must not hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cover {
    pub seed: Seed,
    /// The clock's downtime as of the last entry.
    pub down: u64,
    /// The uptime at which to load the table, which may be early. A finished table has none.
    pub wake: Option<u64>,
    pub listing: Option<Listing>,
    /// There are at least this many entries. The cover is not rewritten for each.
    pub entries: u64,
    /// The records before this one lie in long runs.
    pub packed: u64,
    pub chat: ChatMarks,
    pub notices: NoticeSettings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChatMarks {
    pub messages: u64,
    pub last_cursor: u64,
    pub last_number: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct NoticeSettings {
    pub table: Option<Webhook>,
    pub own: BTreeMap<MemberId, Webhook>,
    pub mentions: BTreeMap<MemberId, String>,
    /// The uptime of the last deadline that was warned of.
    pub warned_of: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredChat {
    pub id: InputId,
    /// Who may read it, for good. Everybody, if absent.
    pub readers: Option<Vec<MemberId>>,
    pub message: ChatMessage,
}

impl StoredChat {
    pub fn is_for(&self, member: Option<MemberId>) -> bool {
        self.readers
            .as_ref()
            .is_none_or(|readers| member.is_some_and(|member| readers.contains(&member)))
    }
}

/// All that one table stores at once.
#[derive(Debug)]
pub(crate) struct Change {
    pub table: TableCode,
    /// The next records. Or, with `repack`, whole runs that are stored already.
    pub records: Vec<Record>,
    pub repack: bool,
    pub cover: Option<Cover>,
    /// New messages, and erased ones again.
    pub chat: Vec<StoredChat>,
}

impl Change {
    pub fn new(table: TableCode) -> Self {
        Self { table, records: Vec::new(), repack: false, cover: None, chat: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.cover.is_none() && self.chat.is_empty()
    }
}
