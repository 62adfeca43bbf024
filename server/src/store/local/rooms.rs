//! Rooms on a disk.
//!
//! A deletion first leaves a head of no entries, which hides the room until the rest is swept away.

use std::sync::atomic::Ordering::Relaxed;

use async_trait::async_trait;
use rollbook_protocol::room::RoomRecord;
use rollbook_protocol::{Hash, RoomCode, TableCode};

use super::upkeep::{despite_damage, is_deleted};
use super::{Local, next_code};
use crate::store::disk::{self, Disk, Write};
use crate::store::{PAGE_BYTES, RoomChange, RoomHead, RoomSetting, RoomStore, StoreError, layout};

const HIDDEN: RoomHead = RoomHead { entries: 0, hash: Hash::ZERO };

fn records(disk: &dyn Disk, room: RoomCode, from: u64) -> Result<Vec<RoomRecord>, StoreError> {
    let (first, last) = (layout::room_record(room, from), layout::room_record(room, u64::MAX));
    let page = layout::read(disk, &first, &last, PAGE_BYTES)?;
    Ok(page.into_iter().map(|(_, record)| record).collect())
}

/// A hidden room's too.
fn head(disk: &dyn Disk, room: RoomCode) -> Result<Option<RoomHead>, StoreError> {
    match layout::get(disk, &layout::room_head(room))? {
        None if !records(disk, room, 0)?.is_empty() => {
            Err(StoreError::Damaged("it is not known where its log ends".into()))
        }
        head => Ok(head),
    }
}

/// The removal of the next part of a hidden room, or at last of its head. Says if there is more.
fn sweeping(disk: &dyn Disk, room: RoomCode) -> Result<(Vec<Write>, bool), StoreError> {
    let mut writes = Vec::new();
    for kind in [layout::ROOM_RECORDS, layout::ROOM_SETTINGS, layout::ROOM_HEADS] {
        let keys = layout::under(&[kind, room.as_bytes()].concat());
        disk::step(disk, &keys.start, &keys.end, |key, _| writes.push((key.to_vec(), None)))
            .map_err(StoreError::reading)?;
        if !writes.is_empty() {
            return Ok((writes, kind != layout::ROOM_HEADS));
        }
    }
    Ok((writes, false))
}

impl Local {
    /// As with tables, nothing is swept on a damaged disk.
    async fn sweep_room(&self, room: RoomCode) -> Result<(), StoreError> {
        while self.disk.damage().is_none()
            && despite_damage(self.remove(move |disk| sweeping(disk, room)).await, false)?
        {}
        self.on_disk(|disk| Ok(disk.give_room_back()?)).await
    }

    /// Finishes the deletions of rooms that were interrupted.
    pub(super) async fn sweep_rooms(&self) -> Result<(), StoreError> {
        let (_upkeep, mut last) = (self.upkeep.lock().await, None);
        while let Some(room) = despite_damage(self.next_room(last).await, None)? {
            if despite_damage(self.read(move |disk| head(disk, room)).await, None)? == Some(HIDDEN)
            {
                self.sweep_room(room).await?;
            }
            last = Some(room);
        }
        Ok(())
    }
}

#[async_trait]
impl RoomStore for Local {
    async fn room_head(&self, room: RoomCode) -> Result<Option<RoomHead>, StoreError> {
        self.read(move |disk| Ok(head(disk, room)?.filter(|head| *head != HIDDEN))).await
    }

    async fn room_records(&self, room: RoomCode, from: u64) -> Result<Vec<RoomRecord>, StoreError> {
        self.read(move |disk| records(disk, room, from)).await
    }

    async fn room_settings(
        &self,
        room: RoomCode,
        slots: Vec<u64>,
    ) -> Result<Vec<RoomSetting>, StoreError> {
        self.read(move |disk| {
            let get = |slot| layout::get(disk, &layout::room_setting(room, slot)).transpose();
            slots.into_iter().filter_map(get).collect()
        })
        .await
    }

    async fn change_room(&self, change: RoomChange) -> Result<bool, StoreError> {
        let turn = self.turn.lock().await;
        if self.retired.load(Relaxed) {
            return Err(StoreError::Retired);
        }
        self.write(turn, move |disk, writes| {
            let room = change.room;
            match head(disk, room)? {
                None if change.after == Hash::ZERO => disk.admit_rooms()?,
                Some(head) if head != HIDDEN && head.hash == change.after => {}
                _ => return Ok(false),
            }
            for record in &change.records {
                layout::put(writes, &layout::room_record(room, record.seq), record);
            }
            if let Some(head) = change.head() {
                layout::put(writes, &layout::room_head(room), &head);
            }
            for setting in &change.settings {
                let key = layout::room_setting(room, setting.slot());
                layout::remove(disk, writes, &key, &key)?;
                layout::put(writes, &key, setting);
            }
            Ok(true)
        })
        .await
    }

    async fn next_room(&self, after: Option<RoomCode>) -> Result<Option<RoomCode>, StoreError> {
        self.read(move |disk| {
            let kinds = [layout::ROOM_HEADS, layout::ROOM_RECORDS];
            match next_code(disk, kinds, after.map(|room| *room.as_bytes())) {
                // The damage is where rooms would lie, if there were any.
                Err(StoreError::Damaged(_)) if !disk.admits_rooms() => Ok(None),
                next => Ok(next?.and_then(|code| code.to_string().parse().ok())),
            }
        })
        .await
    }

    async fn room_count(&self) -> Result<usize, StoreError> {
        self.read(|disk| {
            let (heads, mut count) = (layout::under(layout::ROOM_HEADS), 0);
            let mut next = Some(heads.start);
            while let Some(from) = next {
                next = disk::step(disk, &from, &heads.end, |_, _| count += 1)?;
            }
            Ok(count)
        })
        .await
    }

    async fn delete_room(&self, room: RoomCode) -> Result<bool, StoreError> {
        let _upkeep = self.upkeep.lock().await;
        let hide = move |disk: &dyn Disk| {
            let mut writes = Vec::new();
            let exists = despite_damage(head(disk, room).map(|head| head.is_some()), true)?;
            if exists {
                layout::put(&mut writes, &layout::room_head(room), &HIDDEN);
            }
            Ok((writes, exists))
        };
        let existed = self.remove(hide).await?;
        if existed {
            self.sweep_room(room).await?;
        }
        Ok(existed)
    }

    async fn missing_tables(&self, tables: Vec<TableCode>) -> Result<Vec<TableCode>, StoreError> {
        self.read(move |disk| {
            let mut missing = Vec::new();
            for table in tables {
                let (keys, mut exists) = (layout::under(&layout::meta(table)), false);
                let scanned = disk.scan(&keys.start, &keys.end, &mut |_, _| {
                    exists = true;
                    false
                });
                // A damaged table may yet be salvaged.
                let read = scanned.map(|()| exists).map_err(StoreError::reading);
                if !despite_damage(read, true)? || is_deleted(disk, table)? {
                    missing.push(table);
                }
            }
            Ok(missing)
        })
        .await
    }
}
