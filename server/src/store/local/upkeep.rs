//! Long work on a disk, in steps that hold no table up: deleting, rewriting, looking for damage.
//!
//! A deletion is one small commit that hides the table. Its bulk is swept away afterwards.

use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::TableCode;
use tokio::sync::MutexGuard;

use super::{Local, indexed_table};
use crate::store::disk::{self, Disk, END_OF_KEYS, Write};
use crate::store::{StoreError, TableMeta, layout};

/// Between two steps of reading through, which keeps that under 50 MB a second.
const BREATHER: Duration = Duration::from_millis(5);

/// `otherwise` stands in for what damage keeps from being read.
pub(super) fn despite_damage<T>(
    read: Result<T, StoreError>,
    otherwise: T,
) -> Result<T, StoreError> {
    match read {
        Err(StoreError::Damaged(_)) => Ok(otherwise),
        read => read,
    }
}

pub(super) fn is_deleted(disk: &dyn Disk, table: TableCode) -> Result<bool, StoreError> {
    Ok(despite_damage(layout::get::<()>(disk, &layout::deleted(table)), None)?.is_some())
}

fn deleted_tables(disk: &dyn Disk) -> Result<Vec<TableCode>, StoreError> {
    let marks = layout::read::<()>(disk, layout::DELETED, layout::DELETED, usize::MAX)?;
    Ok(marks.iter().filter_map(|(key, ())| layout::code_in(key)).collect())
}

/// No writes, if there is no such table.
fn hiding(disk: &dyn Disk, table: TableCode) -> Result<Vec<Write>, StoreError> {
    let mut exists = false;
    for keys in layout::all_of(table) {
        let scanned =
            disk.scan(&keys.start, &keys.end, &mut |_, _| !std::mem::replace(&mut exists, true));
        exists |= despite_damage(scanned.map(|()| false).map_err(StoreError::reading), true)?;
    }
    let mut writes = Vec::new();
    if !exists || is_deleted(disk, table)? {
        return Ok(writes);
    }
    layout::put(&mut writes, &layout::deleted(table), &());
    let meta = despite_damage(layout::get::<TableMeta>(disk, &layout::meta(table)), None)?;
    // A finished table is in no index. Of any other, the metadata may be wrong about where.
    if meta.is_none_or(|meta| meta.wake.is_some() || meta.listing.is_some()) {
        for index in [layout::WAKES, layout::LISTINGS] {
            let scanned = disk.scan(index, &layout::after(index), &mut |key, _| {
                if indexed_table(key) == Some(table) {
                    writes.push((key.to_vec(), None));
                }
                true
            });
            despite_damage(scanned.map_err(StoreError::reading), ())?;
        }
    }
    Ok(writes)
}

/// The removal of the next part of a hidden table, or at last of its mark. Says if there is more.
fn sweeping(disk: &dyn Disk, table: TableCode) -> Result<(Vec<Write>, bool), StoreError> {
    let mut writes = Vec::new();
    for keys in layout::all_of(table) {
        disk::step(disk, &keys.start, &keys.end, |key, _| writes.push((key.to_vec(), None)))
            .map_err(StoreError::reading)?;
        if !writes.is_empty() {
            return Ok((writes, true));
        }
    }
    layout::remove(disk, &mut writes, &layout::deleted(table), &layout::deleted(table))?;
    Ok((writes, false))
}

impl Local {
    /// Commits whatever `draft` gives, even on a full disk.
    pub(super) async fn remove(
        &self,
        draft: impl FnOnce(&dyn Disk) -> Result<(Vec<Write>, bool), StoreError> + Send + 'static,
    ) -> Result<bool, StoreError> {
        let _turn = self.turn.lock().await;
        self.on_disk(|disk| {
            // After a failed commit nothing can be read until one has succeeded.
            if disk.scan(layout::CLOCK, layout::CLOCK, &mut |_, _| false).is_err() {
                disk.commit_deletion(Vec::new())?;
            }
            let (writes, answer) = draft(disk)?;
            if !writes.is_empty() {
                disk.commit_deletion(writes)?;
            }
            Ok(answer)
        })
        .await
    }

    pub(super) async fn hide_and_sweep(&self, table: TableCode) -> Result<bool, StoreError> {
        let upkeep = self.upkeep.lock().await;
        let hide = move |disk: &dyn Disk| {
            let writes = hiding(disk, table)?;
            let existed = !writes.is_empty();
            Ok((writes, existed))
        };
        let existed = self.remove(hide).await?;
        self.sweep(&upkeep).await.map(|()| existed)
    }

    /// On a damaged disk the tables stay hidden until a rewrite: as sled merges an emptied page
    /// into a damaged one, it makes their neighbours unreadable too.
    pub(super) async fn sweep(&self, _upkeep: &MutexGuard<'_, ()>) -> Result<(), StoreError> {
        let tables = self.read(deleted_tables).await?;
        for &table in &tables {
            while self.disk.damage().is_none()
                && despite_damage(self.remove(move |disk| sweeping(disk, table)).await, false)?
            {
            }
        }
        if !tables.is_empty() {
            self.on_disk(|disk| Ok(disk.give_room_back()?)).await?;
        }
        Ok(())
    }

    pub(super) async fn rewrite(&self) -> Result<(), StoreError> {
        let (_upkeep, waiting) = (self.upkeep.lock().await, Arc::new(()));
        let waiter = Arc::downgrade(&waiting);
        self.on_disk(move |disk| {
            let mut without: Vec<_> =
                deleted_tables(disk)?.into_iter().flat_map(layout::all_of).collect();
            without.push(layout::under(layout::DELETED));
            without.sort_by(|one, other| one.start.cmp(&other.start));
            Ok(disk.rewrite(&without, &|| waiter.strong_count() > 0)?)
        })
        .await
    }

    /// The disk itself notes and reports what it meets.
    pub(super) async fn read_through(&self) -> Result<(), StoreError> {
        let mut next = Some(Vec::new());
        while let Some(from) = next {
            let step = move |disk: &dyn Disk| {
                disk::step(disk, &from, END_OF_KEYS, |_, _| {}).map_err(StoreError::reading)
            };
            next = despite_damage(self.read(step).await, None)?;
            tokio::time::sleep(BREATHER).await;
        }
        Ok(())
    }
}
