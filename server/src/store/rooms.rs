//! What is stored of a room: its log, how far that goes, and its notice settings.

use async_trait::async_trait;
use rollbook_protocol::room::{RoomMemberId, RoomRecord};
use rollbook_protocol::{Hash, RoomCode, TableCode};
use serde::{Deserialize, Serialize};

use super::{StoreError, StoredWebhook};

/// Where a room's log ends. It is kept apart from the log, so that a lost end shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RoomHead {
    pub entries: u64,
    pub hash: Hash,
}

/// These stay out of the log, which is public. `None` is a setting that has been turned off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoomSetting {
    Webhook(Option<StoredWebhook>),
    Mention(RoomMemberId, Option<String>),
}

impl RoomSetting {
    pub const WEBHOOK_SLOT: u64 = 0;

    pub fn mention_slot(member: RoomMemberId) -> u64 {
        u64::from(member.0) + 1
    }

    /// A setting replaces the one in its slot.
    pub fn slot(&self) -> u64 {
        match self {
            Self::Webhook(_) => Self::WEBHOOK_SLOT,
            Self::Mention(member, _) => Self::mention_slot(*member),
        }
    }
}

/// All that one room stores at once.
pub(crate) struct RoomChange {
    pub room: RoomCode,
    /// The hash of the last entry that it was decided on, which is zero for a new room.
    pub after: Hash,
    pub records: Vec<RoomRecord>,
    pub settings: Vec<RoomSetting>,
}

impl RoomChange {
    pub fn new(room: RoomCode, after: Hash) -> Self {
        Self { room, after, records: Vec::new(), settings: Vec::new() }
    }

    /// `None` if it leaves the log as it is.
    pub fn head(&self) -> Option<RoomHead> {
        self.records.last().map(|last| RoomHead { entries: last.seq + 1, hash: last.hash })
    }
}

/// The part of a [`super::Database`] that keeps rooms. No node owns a room.
#[async_trait]
pub(crate) trait RoomStore: Send + Sync {
    async fn room_head(&self, room: RoomCode) -> Result<Option<RoomHead>, StoreError>;

    /// A page of records, which is empty past the last.
    async fn room_records(&self, room: RoomCode, from: u64) -> Result<Vec<RoomRecord>, StoreError>;

    /// Those of these slots that hold something.
    async fn room_settings(
        &self,
        room: RoomCode,
        slots: Vec<u64>,
    ) -> Result<Vec<RoomSetting>, StoreError>;

    /// Stores a change if the log still ends where it did, and says whether that was so.
    async fn change_room(&self, change: RoomChange) -> Result<bool, StoreError>;

    /// Walks all the rooms, damaged ones too, in the order of their codes.
    async fn next_room(&self, after: Option<RoomCode>) -> Result<Option<RoomCode>, StoreError>;

    async fn room_count(&self) -> Result<usize, StoreError>;

    /// Removes a room, but not its tables, and says whether there was one.
    async fn delete_room(&self, room: RoomCode) -> Result<bool, StoreError>;

    /// Those of these tables that the store does not have.
    async fn missing_tables(&self, tables: Vec<TableCode>) -> Result<Vec<TableCode>, StoreError>;
}
