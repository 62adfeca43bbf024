//! Copying what sled holds into new files, while commits go on. sled itself never gives room back,
//! and leaves old values lying in its log.

use std::io;
use std::ops::Range;

use super::SledDisk;
use super::log::SEGMENT_BYTES;
use super::open::{self, Open};
use crate::locks::lock;
use crate::store::disk::{self, END_OF_KEYS};

impl SledDisk {
    pub(super) fn copy_and_swap(
        &self,
        without: &[Range<Vec<u8>>],
        is_wanted: &dyn Fn() -> bool,
    ) -> io::Result<()> {
        self.check_room_for_copy()?;
        let new = {
            let mut copy = lock(&self.copy);
            let new = Open::at(&self.folder.begin_copy()?)?;
            *copy = Some(new.db.clone());
            new
        };
        let starts = [&[][..]].into_iter().chain(without.iter().map(|range| &range.end[..]));
        let ends = without.iter().map(|range| &range.start[..]).chain([END_OF_KEYS]);
        for (start, end) in starts.zip(ends) {
            let mut next = Some(start.to_vec());
            while let Some(from) = next {
                if !is_wanted() {
                    return Err(io::ErrorKind::Interrupted.into());
                }
                self.check_room_for_copy()?;
                next = self.copy_step(&from, end)?;
                new.sync()?;
            }
        }

        let mut copy = lock(&self.copy);
        copy.take().ok_or_else(given_up)?;
        lock(&new.count).commits = self.with_open(|old| Ok(lock(&old.count).commits))?;
        new.commit(&[])?;
        // After an error it is not known which files are in place, so the next commit looks.
        self.folder.swap_in_copy().inspect_err(|_| self.replace(None))?;
        self.replace(Some(new));
        Ok(())
    }

    fn copy_step(&self, from: &[u8], to: &[u8]) -> io::Result<Option<Vec<u8>>> {
        let (copy, mut writes) = (lock(&self.copy), Vec::new());
        let next = disk::step(self, from, to, |key, value| {
            writes.push((key.to_vec(), Some(value.to_vec())))
        })?;
        copy.as_ref().ok_or_else(given_up)?.apply_batch(open::batch(&writes))?;
        Ok(next)
    }

    /// The copy gives way before moves would be refused.
    fn check_room_for_copy(&self) -> io::Result<()> {
        let cause = "the disk has no room for a second copy of what is kept. Nothing has changed";
        self.room.check(8 * SEGMENT_BYTES).map_err(|_| io::Error::other(cause))
    }
}

fn given_up() -> io::Error {
    io::Error::other("a write failed meanwhile. Nothing has changed")
}
