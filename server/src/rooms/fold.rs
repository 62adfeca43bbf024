//! A room in memory, kept equal to its log in the store.

use std::collections::HashMap;

use rollbook_protocol::replica::Replica;
use rollbook_protocol::room::{Applied, Input, Room, RoomRecord};
use rollbook_protocol::{Hash, Refusal, RoomCode, TableCode};

use super::overtaken;
use crate::services::Services;
use crate::store::{RoomChange, Store, StoreError};

pub(super) struct Fold {
    pub room: Room,
    /// The stored size of its log.
    pub bytes: u64,
    /// Copies of its open tables that exist. `None` stands for one that is damaged.
    pub tables: HashMap<TableCode, Option<Replica>>,
}

/// Roughly a record's stored size.
pub(super) fn weight(record: &RoomRecord) -> u64 {
    64 + record.raw.len() as u64
}

impl Fold {
    /// Leaves `None` if there is no such room. It is cancel-safe.
    pub async fn catch_up(
        fold: &mut Option<Self>,
        store: &Store,
        code: RoomCode,
    ) -> Result<(), StoreError> {
        let was_loaded = fold.is_some();
        match Self::read_on(fold, store, code).await {
            // It may have been deleted meanwhile, and even founded again.
            Err(StoreError::Damaged(_)) if was_loaded => {
                *fold = None;
                Self::read_on(fold, store, code).await
            }
            read => read,
        }
    }

    async fn read_on(
        fold: &mut Option<Self>,
        store: &Store,
        code: RoomCode,
    ) -> Result<(), StoreError> {
        let Some(head) = store.room_head(code).await? else {
            *fold = None;
            return Ok(());
        };
        loop {
            let next = fold.as_ref().map_or(0, |fold| fold.room.next_seq());
            if next >= head.entries {
                break;
            }
            let page = store.room_records(code, next).await?;
            if page.is_empty() {
                return Err(StoreError::Damaged(format!("entry {next} is missing")));
            }
            for record in &page {
                Self::absorb(fold, record)?;
            }
        }
        let room = fold.as_ref().map(|fold| &fold.room).filter(|room| room.code() == code);
        match room.and_then(|room| room.hash(head.entries.checked_sub(1)?)) {
            Some(hash) if hash == head.hash => Ok(()),
            _ => Err(StoreError::Damaged("its log is not the one that was stored".into())),
        }
    }

    fn absorb(fold: &mut Option<Self>, record: &RoomRecord) -> Result<(), StoreError> {
        match fold {
            Some(fold) => {
                fold.room.absorb(record)?;
                fold.bytes += weight(record);
            }
            None => {
                let (room, bytes) = (Room::reopen(record)?, weight(record));
                *fold = Some(Self { room, bytes, tables: HashMap::new() });
            }
        }
        Ok(())
    }

    /// Decides an input, and returns once its entry is synced. Gives the bytes that it added.
    /// Only what is stored is folded, so after a lost race it is enough to read on.
    pub async fn enter(&mut self, services: &Services, input: Input) -> Result<u64, Refusal> {
        services.store.check_writable()?;
        let (code, after) = (self.room.code(), self.room.head());
        let Applied::New(record) = self.room.propose(services.clock.read().now, input)? else {
            return Ok(0);
        };
        let bytes = weight(&record);
        store_record(services, code, after, record.clone()).await?;
        self.room.absorb(&record).map_err(StoreError::from)?;
        self.bytes += bytes;
        Ok(bytes)
    }
}

pub(super) async fn store_record(
    services: &Services,
    room: RoomCode,
    after: Hash,
    record: RoomRecord,
) -> Result<(), Refusal> {
    store_change(services, RoomChange { records: vec![record], ..RoomChange::new(room, after) })
        .await?;
    services.metrics.room_entries.add(1);
    Ok(())
}

pub(super) async fn store_change(services: &Services, change: RoomChange) -> Result<(), Refusal> {
    services.store.check_writable()?;
    let stored = services.store.change_room(change).await;
    services.metrics.failed_commits.add(stored.is_err().into());
    stored?.then_some(()).ok_or_else(overtaken)
}
