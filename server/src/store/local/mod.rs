//! Tables on a [`Disk`] that one server has to itself.

mod changes;
mod rooms;
mod upkeep;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use async_trait::async_trait;
use rollbook_protocol::record::Record;
use rollbook_protocol::{SecretKey, TableCode};
use tokio::sync::{Mutex, MutexGuard, Semaphore};

use super::disk::{Disk, Write};
use super::{
    Change, Damage, Database, Lifecycle, PAGE_BYTES, ServerMeta, StoreError, StoredChat,
    StoredListing, TableMeta, layout,
};
use crate::clock::Time;
use changes::lay_out;
use upkeep::is_deleted;

/// Each thread that has used sled keeps megabytes of its garbage, so few may read at once.
const READERS: usize = 4;

pub(crate) struct Local {
    disk: Arc<dyn Disk>,
    /// Held for the whole of each commit.
    turn: Mutex<()>,
    /// Held for the whole of a deletion or a rewrite.
    upkeep: Mutex<()>,
    readers: Semaphore,
    retired: AtomicBool,
}

impl Local {
    pub fn new(disk: Arc<dyn Disk>) -> Self {
        let readers = Semaphore::new(READERS);
        Self {
            disk,
            turn: Mutex::default(),
            upkeep: Mutex::default(),
            readers,
            retired: AtomicBool::default(),
        }
    }

    async fn on_disk<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Disk) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        if !self.disk.blocks() {
            return work(&*self.disk);
        }
        let disk = self.disk.clone();
        let done = tokio::task::spawn_blocking(move || work(&*disk)).await;
        done.unwrap_or_else(|error| Err(StoreError::Failed(error.to_string())))
    }

    async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Disk) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let _reading = self.readers.acquire().await;
        self.on_disk(work).await
    }

    /// Gives nothing of a deleted table.
    async fn read_table<T: Default + Send + 'static>(
        &self,
        table: TableCode,
        work: impl FnOnce(&dyn Disk) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.read(move |disk| if is_deleted(disk, table)? { Ok(T::default()) } else { work(disk) })
            .await
    }

    /// Commits whatever `draft` writes.
    async fn write<T: Send + 'static>(
        &self,
        _turn: MutexGuard<'_, ()>,
        draft: impl FnOnce(&dyn Disk, &mut Vec<Write>) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.on_disk(|disk| {
            let mut writes = Vec::new();
            let drafted = draft(disk, &mut writes)?;
            if !writes.is_empty() {
                disk.commit(writes)?;
            }
            Ok(drafted)
        })
        .await
    }
}

#[async_trait]
impl Database for Local {
    async fn server_meta(&self) -> Result<ServerMeta, StoreError> {
        self.read(|disk| {
            Ok(ServerMeta {
                key: layout::get(disk, layout::IDENTITY)?,
                time: layout::get(disk, layout::CLOCK)?,
                lifecycle: layout::get(disk, layout::LIFECYCLE)?.unwrap_or_default(),
            })
        })
        .await
    }

    async fn identity(&self, fresh: SecretKey) -> Result<SecretKey, StoreError> {
        self.write(self.turn.lock().await, move |disk, writes| {
            Ok(layout::get(disk, layout::IDENTITY)?.unwrap_or_else(|| {
                layout::put(writes, layout::IDENTITY, &fresh);
                fresh
            }))
        })
        .await
    }

    async fn append(&self, time: Time, changes: Vec<Change>) -> Result<Vec<TableCode>, StoreError> {
        let turn = self.turn.lock().await;
        if self.retired.load(Relaxed) {
            return Err(StoreError::Retired);
        }
        self.write(turn, move |disk, writes| {
            layout::put(writes, layout::CLOCK, &time);
            let mut turned_down = Vec::new();
            for change in &changes {
                // A table that is created again would be swept away with the last of its code.
                let is_new = change.records.first().is_some_and(|first| first.seq == 0);
                if is_new && is_deleted(disk, change.table)? {
                    turned_down.push(change.table);
                } else {
                    lay_out(disk, change, writes)?;
                }
            }
            Ok(turned_down)
        })
        .await
    }

    async fn meta(&self, table: TableCode) -> Result<Option<TableMeta>, StoreError> {
        self.read_table(table, move |disk| layout::get(disk, &layout::meta(table))).await
    }

    async fn records(&self, table: TableCode, from: u64) -> Result<Vec<Record>, StoreError> {
        self.read_table(table, move |disk| {
            let (first, last) = (layout::run(table, from), layout::run(table, u64::MAX));
            let runs = layout::read::<Vec<Record>>(disk, &first, &last, PAGE_BYTES)?;
            let records = runs.into_iter().flat_map(|(_, run)| run);
            Ok(records.skip_while(|record| record.seq < from).collect())
        })
        .await
    }

    async fn chat(
        &self,
        table: TableCode,
        after: u64,
        last: u64,
    ) -> Result<Vec<StoredChat>, StoreError> {
        if after >= last {
            return Ok(Vec::new());
        }
        self.read_table(table, move |disk| {
            let (first, last) = (layout::chat(table, after + 1), layout::chat(table, last));
            let page = layout::read(disk, &first, &last, PAGE_BYTES)?;
            Ok(page.into_iter().map(|(_, stored)| stored).collect())
        })
        .await
    }

    async fn due(
        &self,
        uptime: u64,
        most: usize,
        skip: HashSet<TableCode>,
    ) -> Result<Vec<TableCode>, StoreError> {
        self.read(move |disk| {
            let mut due = Vec::new();
            let last = layout::after(&[layout::WAKES, &uptime.to_be_bytes()].concat());
            disk.scan(layout::WAKES, &last, &mut |key, _| {
                due.extend(indexed_table(key).filter(|table| !skip.contains(table)));
                due.len() < most
            })?;
            Ok(due)
        })
        .await
    }

    async fn listings(&self, most: usize) -> Result<Vec<StoredListing>, StoreError> {
        self.read(move |disk| {
            let page = layout::read(disk, layout::LISTINGS, layout::LISTINGS, most * 128)?;
            Ok(page.into_iter().map(|(_, listing)| listing).take(most).collect())
        })
        .await
    }

    async fn unfinished(&self) -> Result<usize, StoreError> {
        self.read(|disk| {
            let mut unfinished = 0;
            disk.scan(layout::WAKES, &layout::after(layout::WAKES), &mut |_, _| {
                unfinished += 1;
                true
            })?;
            Ok(unfinished)
        })
        .await
    }

    async fn next_table(&self, after: Option<TableCode>) -> Result<Option<TableCode>, StoreError> {
        self.read(move |disk| {
            let mut next = next_stored(disk, after)?;
            while let Some(table) = next
                && is_deleted(disk, table)?
            {
                next = next_stored(disk, next)?;
            }
            Ok(next)
        })
        .await
    }

    async fn hold_still(&self) -> Option<MutexGuard<'_, ()>> {
        Some(self.turn.lock().await)
    }

    async fn delete(&self, table: TableCode) -> Result<bool, StoreError> {
        self.hide_and_sweep(table).await
    }

    async fn compact(&self) -> Result<(), StoreError> {
        self.rewrite().await
    }

    async fn tend(&self) -> Result<(), StoreError> {
        self.read_through().await?;
        self.sweep_rooms().await?;
        self.sweep(&self.upkeep.lock().await).await
    }

    fn damage(&self) -> Option<Damage> {
        self.disk.damage()
    }

    async fn change_lifecycle(&self, from: &Lifecycle, to: &Lifecycle) -> Result<(), StoreError> {
        let turn = self.turn.lock().await;
        if self.server_meta().await?.lifecycle != *from {
            return Err(StoreError::overtaken());
        }
        // First, because a commit that fails may have been stored all the same.
        self.retired.fetch_or(to.is_retired(), Relaxed);
        let to = to.clone();
        self.write(turn, move |disk, writes| {
            layout::remove(disk, writes, layout::LIFECYCLE, layout::LIFECYCLE)?;
            layout::put(writes, layout::LIFECYCLE, &to);
            Ok(())
        })
        .await
    }

    async fn move_in(&self, key: SecretKey, time: Time) -> Result<(), StoreError> {
        self.write(self.turn.lock().await, move |disk, writes| {
            layout::remove(disk, writes, layout::LIFECYCLE, layout::LIFECYCLE)?;
            layout::put(writes, layout::IDENTITY, &key);
            layout::put(writes, layout::CLOCK, &time);
            Ok(())
        })
        .await
    }
}

fn indexed_table(key: &[u8]) -> Option<TableCode> {
    layout::code_in(&key[..key.len().saturating_sub(2)])
}

fn next_stored(disk: &dyn Disk, after: Option<TableCode>) -> Result<Option<TableCode>, StoreError> {
    next_code(disk, [layout::TABLE_METAS, layout::RUNS], after.map(|table| *table.as_bytes()))
}

/// A table or room that has lost its metadata still has records, and the other way round. So where
/// one of the two kinds of key cannot be read, the other leads the way past the damage.
fn next_code(
    disk: &dyn Disk,
    kinds: [&[u8]; 2],
    after: Option<[u8; TableCode::LEN]>,
) -> Result<Option<TableCode>, StoreError> {
    let [by_meta, by_runs] = kinds.map(|kind| {
        let past = after.map(|code| layout::after(&[kind, &code].concat()));
        let mut first = None;
        let scanned =
            disk.scan(past.as_deref().unwrap_or(kind), &layout::after(kind), &mut |key, _| {
                first = key.get(..=TableCode::LEN).and_then(layout::code_in);
                first.is_none()
            });
        scanned.map(|()| first).map_err(StoreError::reading)
    });
    match (by_meta, by_runs) {
        (Err(StoreError::Damaged(_)), other) | (other, Err(StoreError::Damaged(_))) => other,
        (one, other) => Ok(one?.into_iter().chain(other?).min_by_key(|table| *table.as_bytes())),
    }
}
