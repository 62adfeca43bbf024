//! Tables on a [`Disk`] that one server has to itself.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use async_trait::async_trait;
use rollbook_protocol::record::Record;
use rollbook_protocol::wire::Listing;
use rollbook_protocol::{SecretKey, TableCode};
use tokio::sync::{Mutex, MutexGuard, Semaphore};

use super::disk::{Disk, Write};
use super::{Change, Cover, Database, House, PAGE_BYTES, Standing, StoreError, StoredChat, layout};
use crate::clock::Time;

const RUN_BYTES: usize = 16 * 1024;
/// Each thread that has used sled keeps megabytes of its garbage, so few may read at once.
const READERS: usize = 4;

pub(crate) struct Local {
    disk: Arc<dyn Disk>,
    /// Held for the whole of each commit.
    turn: Mutex<()>,
    readers: Semaphore,
    retired: AtomicBool,
}

impl Local {
    pub fn new(disk: Arc<dyn Disk>) -> Self {
        let readers = Semaphore::new(READERS);
        Self { disk, turn: Mutex::default(), readers, retired: AtomicBool::default() }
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
    async fn house(&self) -> Result<House, StoreError> {
        self.read(|disk| {
            Ok(House {
                key: layout::get(disk, layout::IDENTITY)?,
                time: layout::get(disk, layout::CLOCK)?,
                standing: layout::get(disk, layout::STANDING)?.unwrap_or_default(),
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
            changes.iter().try_for_each(|change| lay_out(disk, change, writes))?;
            Ok(Vec::new())
        })
        .await
    }

    async fn cover(&self, table: TableCode) -> Result<Option<Cover>, StoreError> {
        self.read(move |disk| layout::get(disk, &layout::cover(table))).await
    }

    async fn records(&self, table: TableCode, from: u64) -> Result<Vec<Record>, StoreError> {
        self.read(move |disk| {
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
        self.read(move |disk| {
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

    async fn listings(&self, most: usize) -> Result<Vec<Listing>, StoreError> {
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
            let mut firsts = Vec::new();
            // A table that has lost its cover still has records.
            for kind in [layout::COVERS, layout::RUNS] {
                let past = after.map(|table| layout::after(&[kind, table.as_bytes()].concat()));
                disk.scan(past.as_deref().unwrap_or(kind), &layout::after(kind), &mut |key, _| {
                    let table = key.get(..=TableCode::LEN).and_then(layout::code_in);
                    firsts.extend(table);
                    table.is_none()
                })?;
            }
            Ok(firsts.into_iter().min_by_key(|table| *table.as_bytes()))
        })
        .await
    }

    async fn hold_still(&self) -> Option<MutexGuard<'_, ()>> {
        Some(self.turn.lock().await)
    }

    async fn delete(&self, table: TableCode) -> Result<bool, StoreError> {
        self.write(self.turn.lock().await, move |disk, writes| {
            let cover = layout::cover(table);
            layout::remove(disk, writes, &cover, &cover)?;
            for key in [layout::run, layout::chat] {
                layout::remove(disk, writes, &key(table, 0), &key(table, u64::MAX))?;
            }
            // The cover may be damaged, so it is not asked where the table is indexed.
            for index in [layout::WAKES, layout::LISTINGS] {
                disk.scan(index, &layout::after(index), &mut |key, _| {
                    if indexed_table(key) == Some(table) {
                        writes.push((key.to_vec(), None));
                    }
                    true
                })?;
            }
            Ok(!writes.is_empty())
        })
        .await
    }

    async fn change_standing(&self, from: &Standing, to: &Standing) -> Result<(), StoreError> {
        let turn = self.turn.lock().await;
        if self.house().await?.standing != *from {
            return Err(StoreError::overtaken());
        }
        // First, because a commit that fails may have been stored all the same.
        self.retired.fetch_or(to.is_retired(), Relaxed);
        let to = to.clone();
        self.write(turn, move |disk, writes| {
            layout::remove(disk, writes, layout::STANDING, layout::STANDING)?;
            layout::put(writes, layout::STANDING, &to);
            Ok(())
        })
        .await
    }

    async fn move_in(&self, key: SecretKey, time: Time) -> Result<(), StoreError> {
        self.write(self.turn.lock().await, move |disk, writes| {
            layout::remove(disk, writes, layout::STANDING, layout::STANDING)?;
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

fn lay_out(disk: &dyn Disk, change: &Change, writes: &mut Vec<Write>) -> Result<(), StoreError> {
    let table = change.table;
    if let (true, Some(first), Some(last)) =
        (change.repack, change.records.first(), change.records.last())
    {
        layout::remove(
            disk,
            writes,
            &layout::run(table, first.seq),
            &layout::run(table, last.seq),
        )?;
    }
    let mut rest = change.records.as_slice();
    while !rest.is_empty() {
        let (run, later) = rest.split_at(run_length(rest));
        layout::put(writes, &layout::run(table, run[run.len() - 1].seq), run);
        rest = later;
    }
    for stored in &change.chat {
        let key = layout::chat(table, stored.message.cursor);
        if stored.message.text.is_none() {
            layout::remove(disk, writes, &key, &key)?;
        }
        layout::put(writes, &key, stored);
    }
    let Some(cover) = &change.cover else { return Ok(()) };
    let key = layout::cover(table);
    // A damaged cover must not fail the whole group. It leaves at worst a needless waking behind.
    let old: Option<Cover> = match layout::get(disk, &key) {
        Err(StoreError::Damaged(_)) => None,
        read => read?,
    };
    let old_wake = old.as_ref().and_then(|old| old.wake).map(|wake| layout::wake(wake, table));
    let old_listing = old.as_ref().and_then(|old| old.listing.as_ref()).map(layout::listing);
    for outdated in [old_wake, old_listing, old.map(|_| key.clone())].into_iter().flatten() {
        layout::remove(disk, writes, &outdated, &outdated)?;
    }
    layout::put(writes, &key, cover);
    if let Some(wake) = cover.wake {
        layout::put(writes, &layout::wake(wake, table), &());
    }
    if let Some(listing) = &cover.listing {
        layout::put(writes, &layout::listing(listing), listing);
    }
    Ok(())
}

/// How many of these records go into the next run: at least one.
fn run_length(records: &[Record]) -> usize {
    let mut bytes = 0;
    let fitting = records.iter().take_while(|record| {
        bytes += super::weight(record);
        bytes <= RUN_BYTES
    });
    fitting.count().max(1)
}
