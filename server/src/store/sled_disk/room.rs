//! Free space: stopping short of a full disk, and getting out of one.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::log::SEGMENT_BYTES;

/// sled must write in order to delete, so this much is held in a file that can be given up.
const RESERVE_BYTES: u64 = 4 << 20;
const RESERVE_FILE: &str = "reserve";

pub(super) struct Room {
    folder: PathBuf,
    min_free_bytes: u64,
}

impl Room {
    pub fn new(folder: &Path, min_free_bytes: u64) -> Self {
        Self { folder: folder.into(), min_free_bytes }
    }

    /// Stopping short of a full disk keeps sled whole, and the tables readable.
    pub fn check(&self, bytes: u64) -> io::Result<()> {
        self.check_free(self.min_free_bytes.saturating_add(bytes))
    }

    pub fn is_short(&self) -> bool {
        self.check(2 * RESERVE_BYTES).is_err()
    }

    fn check_free(&self, bytes: u64) -> io::Result<()> {
        let disk = rustix::fs::statvfs(&self.folder)?;
        if disk.f_bavail.saturating_mul(disk.f_frsize) < bytes {
            return Err(io::Error::new(io::ErrorKind::StorageFull, "the disk is full"));
        }
        Ok(())
    }

    /// sled's errors lose their kind on the way, so the disk is asked whether it is full.
    pub fn explain(&self, error: io::Error) -> io::Error {
        self.check_free(SEGMENT_BYTES).err().unwrap_or(error)
    }

    /// A file system that cannot set room aside gets no reserve.
    pub fn keep_reserve(&self) {
        if !self.is_short() {
            let path = self.folder.join(RESERVE_FILE);
            let file =
                File::options().write(true).create(true).truncate(false).mode(0o600).open(path);
            let _ = file.and_then(|file| allocate(&file));
        }
    }

    pub fn spend_reserve(&self) -> io::Result<()> {
        let path = self.folder.join(RESERVE_FILE);
        if path.exists() {
            fs::remove_file(path)?;
            // Some file systems count the room as free only once that is synced.
            File::open(&self.folder)?.sync_all()?;
        }
        Ok(())
    }
}

#[cfg(target_os = "linux")]
fn allocate(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, RESERVE_BYTES)?)
}

/// Gives the file system the segments at these offsets, which sled then takes for unused ones.
#[cfg(target_os = "linux")]
pub(super) fn punch(log: &File, segments: &[u64]) -> io::Result<()> {
    use rustix::fs::{FallocateFlags, fallocate};
    let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
    match segments.iter().try_for_each(|&offset| fallocate(log, hole, offset, SEGMENT_BYTES)) {
        Ok(()) | Err(rustix::io::Errno::OPNOTSUPP) => log.sync_all(),
        Err(error) => Err(error.into()),
    }
}

#[cfg(not(target_os = "linux"))]
fn allocate(_: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn punch(_: &File, _: &[u64]) -> io::Result<()> {
    Ok(())
}
