//! What a server needs of the place where its tables are kept.

use std::collections::HashSet;

use async_trait::async_trait;
use rollbook_protocol::record::Record;
use rollbook_protocol::{SecretKey, TableCode};
use tokio::sync::MutexGuard;

use super::{
    Change, Damage, Lifecycle, RoomStore, StoreError, StoredChat, StoredListing, TableMeta,
};
use crate::clock::Time;

/// What is stored for the whole server. A new store has neither key nor time.
pub(crate) struct ServerMeta {
    pub key: Option<SecretKey>,
    pub time: Option<Time>,
    pub lifecycle: Lifecycle,
}

/// Whatever changes it returns only once the change is synced. After an error it is not known
/// whether the change was made, but it was made whole or not at all.
#[async_trait]
pub(crate) trait Database: RoomStore {
    async fn server_meta(&self) -> Result<ServerMeta, StoreError>;

    /// Gives the server's key, which is `fresh` if it had none.
    async fn identity(&self, fresh: SecretKey) -> Result<SecretKey, StoreError>;

    /// Stores a group of changes, at most one for each table. It gives the tables whose changes
    /// were turned down, because they are no longer this server's to make.
    async fn append(&self, time: Time, changes: Vec<Change>) -> Result<Vec<TableCode>, StoreError>;

    async fn meta(&self, table: TableCode) -> Result<Option<TableMeta>, StoreError>;

    /// A page of records, from `from` to the end of some run. It is empty past the last.
    async fn records(&self, table: TableCode, from: u64) -> Result<Vec<Record>, StoreError>;

    /// A page of the messages with cursors in `after + 1..=last`.
    async fn chat(
        &self,
        table: TableCode,
        after: u64,
        last: u64,
    ) -> Result<Vec<StoredChat>, StoreError>;

    /// Up to `most` tables that this server should wake now, other than those in `skip`.
    async fn due(
        &self,
        uptime: u64,
        most: usize,
        skip: HashSet<TableCode>,
    ) -> Result<Vec<TableCode>, StoreError>;

    /// The newest public tables that have not ended.
    async fn listings(&self, most: usize) -> Result<Vec<StoredListing>, StoreError>;

    /// How many tables have not ended.
    async fn unfinished(&self) -> Result<usize, StoreError>;

    /// Walks all the tables, damaged ones too, in the order of their codes.
    async fn next_table(&self, after: Option<TableCode>) -> Result<Option<TableCode>, StoreError>;

    /// While this is held, reads show nothing whose sync is still under way.
    async fn hold_still(&self) -> Option<MutexGuard<'_, ()>>;

    /// Removes all of a table, and says whether there was any.
    async fn delete(&self, table: TableCode) -> Result<bool, StoreError>;

    /// Gives back the room of what has been deleted or erased, and leaves no trace of it.
    async fn compact(&self) -> Result<(), StoreError>;

    /// Finishes deletions that were interrupted, and reads everything at leisure, to find damage.
    async fn tend(&self) -> Result<(), StoreError> {
        Ok(())
    }

    /// What has been found wrong with the store's files, as opposed to one table's contents.
    fn damage(&self) -> Option<Damage> {
        None
    }

    /// Changes the lifecycle if it is still `from`. Once that has left [`Lifecycle::Open`], no
    /// server appends anything.
    async fn change_lifecycle(&self, from: &Lifecycle, to: &Lifecycle) -> Result<(), StoreError>;

    /// Ends a restore: takes on the backup's key and clock, and opens.
    async fn move_in(&self, key: SecretKey, time: Time) -> Result<(), StoreError>;
}
