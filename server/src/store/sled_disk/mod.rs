//! sled, made durable.

mod log;
mod open;
mod rewrite;
mod room;
mod sync_count;
#[cfg(test)]
mod tests;

use std::io;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, RwLock};

pub(crate) use log::LogReader;

use super::damage::{ADVICE, Damage};
use super::disk::{Disk, Write};
use super::folder::{Folder, LOG_FILE};
use crate::locks::lock;
use open::Open;
use room::Room;

pub(crate) struct SledDisk {
    /// Empty from a failed commit until sled has been opened again: it takes no more writes after
    /// an error, and its cache may hold some that never reached the disk.
    open: RwLock<Option<Open>>,
    /// The copy that a rewrite is making, which gets every commit too. Its lock orders all writes.
    copy: Mutex<Option<sled::Db>>,
    room: Room,
    /// Last, so that its lock outlives sled.
    folder: Folder,
}

impl SledDisk {
    pub fn open(folder: Folder, min_free_bytes: u64) -> io::Result<Self> {
        let room = Room::new(folder.path(), min_free_bytes);
        // sled writes as it starts, and even fills the segments that were given back.
        let log = folder.database().join(LOG_FILE).metadata();
        if room.is_short()
            || log.is_ok_and(|log| log.blocks() * 512 + log::SEGMENT_BYTES < log.len())
        {
            room.spend_reserve()?;
        }
        let open = caught(|| Open::at(&folder.database())).map_err(|error| room.explain(error))?;
        let disk = Self { open: RwLock::new(Some(open)), copy: Mutex::default(), room, folder };
        if disk.room.is_short() {
            disk.punch_dead_segments()?;
        }
        disk.room.keep_reserve();
        Ok(disk)
    }

    fn punch_dead_segments(&self) -> io::Result<()> {
        self.with_dead_segments(|open, dead| room::punch(&open.log, &dead))
    }

    /// Reads the whole log, to learn of damage that sled has not met yet.
    pub fn look_for_damage(&self) -> io::Result<()> {
        self.with_dead_segments(|_, _| Ok(()))
    }

    fn with_dead_segments(
        &self,
        work: impl FnOnce(&Open, Vec<u64>) -> io::Result<()>,
    ) -> io::Result<()> {
        let _writing = lock(&self.copy);
        self.with_open(|open| {
            // Even a scan can write, by splitting a page.
            let _turn = open.turn.write().unwrap_or_else(PoisonError::into_inner);
            open.sync()?;
            match log::dead_segments(&open.log, lock(&open.count).commits)? {
                Some(dead) => return work(open, dead),
                None => open.note_damage(),
            }
            Ok(())
        })
    }

    fn with_open<T>(&self, work: impl FnOnce(&Open) -> io::Result<T>) -> io::Result<T> {
        let open = self.open.read().unwrap_or_else(PoisonError::into_inner);
        let closed =
            || self.room.explain(io::Error::other("the database is closed after a failed write"));
        caught(|| work(open.as_ref().ok_or_else(closed)?))
    }

    fn replace(&self, with: Option<Open>) {
        let _closed_outside_the_lock = std::mem::replace(
            &mut *self.open.write().unwrap_or_else(PoisonError::into_inner),
            with,
        );
    }

    fn write(&self, writes: &[Write]) -> io::Result<()> {
        let mut copy = lock(&self.copy);
        if self.with_open(|_| Ok(())).is_err() {
            self.folder.settle()?;
            let reopened = caught(|| Open::at(&self.folder.database()));
            self.replace(Some(reopened.map_err(|error| self.room.explain(error))?));
        }
        self.with_open(|open| open.check_pages(writes))?;
        if let Err(error) = self.with_open(|open| open.commit(writes)) {
            *copy = None;
            self.replace(None);
            return Err(self.room.explain(error));
        }
        // A copy that fails is given up, and the commit stands.
        copy.take_if(|copy| caught(|| Ok(copy.apply_batch(open::batch(writes))?)).is_err());
        Ok(())
    }
}

/// sled panics at some errors of the disk, and at some damage.
fn caught<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let panicked = |_| Err(io::Error::other(format!("sled panicked. If that lasts: {ADVICE}")));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked)
}

impl Disk for SledDisk {
    fn scan(
        &self,
        from: &[u8],
        to: &[u8],
        visit: &mut dyn FnMut(&[u8], &[u8]) -> bool,
    ) -> io::Result<()> {
        self.with_open(|open| open.scan(from, to, visit))
    }

    fn commit(&self, writes: Vec<Write>) -> io::Result<()> {
        let bytes: usize =
            writes.iter().map(|(key, value)| key.len() + value.as_ref().map_or(0, Vec::len)).sum();
        self.room.check(bytes as u64)?;
        self.write(&writes)
    }

    fn commit_deletion(&self, writes: Vec<Write>) -> io::Result<()> {
        if self.room.is_short() {
            self.room.spend_reserve()?;
        }
        self.write(&writes)
    }

    fn give_room_back(&self) -> io::Result<()> {
        if self.room.is_short() {
            self.punch_dead_segments()?;
            // Without a rewrite, sled needs that room again each time that it starts.
            if !self.room.is_short()
                && let Err(error) = self.rewrite(&[], &|| true)
            {
                tracing::warn!(%error, "run `rollbook-server compact` when there is room");
            }
        }
        self.room.keep_reserve();
        Ok(())
    }

    fn rewrite(&self, without: &[Range<Vec<u8>>], is_wanted: &dyn Fn() -> bool) -> io::Result<()> {
        let rewritten = caught(|| self.copy_and_swap(without, is_wanted));
        let mut copy = lock(&self.copy);
        *copy = None;
        rewritten.and(self.folder.settle())
    }

    fn admit_rooms(&self) -> io::Result<()> {
        self.folder.admit_rooms()
    }

    fn admits_rooms(&self) -> bool {
        self.folder.admits_rooms()
    }

    fn damage(&self) -> Option<Damage> {
        self.with_open(|open| Ok(open.damaged.load(Relaxed))).ok()?.then(Damage::unreadable)
    }
}
