//! What is stored of a table besides its records. These are encoded by position: a change to one
//! is a new data format.

use std::collections::BTreeMap;

use rollbook_protocol::record::Record;
use rollbook_protocol::{InputId, MemberId, Seed, TableCode};
use serde::{Deserialize, Serialize};

use super::{StoreError, StoredListing, StoredMessage, StoredWebhook};

/// Whether a server may run on a store.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Lifecycle {
    #[default]
    Open,
    /// A restore has begun. It leaves this mark on a retiring backup.
    Restoring { mark: [u8; 16] },
    /// Nothing changes any more, and the retiring backup is still to be finished.
    Retiring,
    /// The retiring backup was written to this file.
    Retired { file: String },
}

impl Lifecycle {
    pub fn is_retired(&self) -> bool {
        matches!(self, Self::Retiring | Self::Retired { .. })
    }

    pub fn check_open(&self) -> Result<(), StoreError> {
        Err(StoreError::Failed(match self {
            Self::Open => return Ok(()),
            Self::Restoring { .. } => {
                "a restore into it has not finished. Run `rollbook-server restore` again".into()
            }
            Self::Retiring => "it has retired, but its last backup is not finished. \
                Run `rollbook-server backup FILE --retire` again"
                .into(),
            Self::Retired { file } => format!(
                "it has retired for good: its games moved house in the backup {file}, \
                 and running them here too would fork them"
            ),
        }))
    }
}

/// What must be known of a table without folding it, and what its record must not hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TableMeta {
    pub seed: Seed,
    /// The clock's downtime as of the last entry.
    pub down: u64,
    /// The uptime at which to load the table, which may be early. A finished table has none.
    pub wake: Option<u64>,
    pub listing: Option<StoredListing>,
    /// There are at least this many entries. The metadata is not rewritten for each.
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
    pub table: Option<StoredWebhook>,
    pub own: BTreeMap<MemberId, StoredWebhook>,
    pub mentions: BTreeMap<MemberId, String>,
    /// The uptime of the last deadline that was warned of. In a hold, where no deadline runs, it is
    /// the hold's entry once its missing witnesses have been told.
    pub warned_of: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredChat {
    pub id: InputId,
    /// Who may read it, for good. Everybody, if absent.
    pub readers: Option<Vec<MemberId>>,
    pub message: StoredMessage,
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
    /// In a cluster, the lease that it was decided under.
    pub epoch: i64,
    /// The next records. Or, with `repack`, whole runs that are stored already.
    pub records: Vec<Record>,
    pub repack: bool,
    pub meta: Option<TableMeta>,
    /// New messages, and erased ones again.
    pub chat: Vec<StoredChat>,
}

impl Change {
    pub fn new(table: TableCode) -> Self {
        Self { table, epoch: 0, records: Vec::new(), repack: false, meta: None, chat: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.meta.is_none() && self.chat.is_empty()
    }
}
