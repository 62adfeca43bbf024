//! sled, made durable.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use super::disk::{Disk, MAX_VALUE_BYTES, Write};
use super::folder::{self, Folder};

const CACHE_BYTES: u64 = 16 << 20;

pub(crate) struct SledDisk {
    /// Empty from a failed commit until sled has been opened again: it takes no more writes after
    /// an error, and its cache may hold some that never reached the disk.
    open: RwLock<Option<Open>>,
    path: PathBuf,
    min_free_bytes: u64,
    /// Last, so that its lock outlives sled.
    _folder: Folder,
}

struct Open {
    db: sled::Db,
    /// sled's log. Its `flush` does not sync, so we do.
    log: File,
}

impl SledDisk {
    pub fn open(folder: Folder, min_free_bytes: u64) -> io::Result<Self> {
        let path = folder.database();
        Ok(Self {
            open: RwLock::new(Some(Open::at(&path)?)),
            path,
            min_free_bytes,
            _folder: folder,
        })
    }

    /// Stopping short of a full disk keeps sled whole, and the tables readable.
    fn check_room(&self, writes: &[Write]) -> io::Result<()> {
        let bytes: usize =
            writes.iter().map(|(key, value)| key.len() + value.as_ref().map_or(0, Vec::len)).sum();
        let disk = rustix::fs::statvfs(&self.path)?;
        if disk.f_bavail.saturating_mul(disk.f_frsize)
            < self.min_free_bytes.saturating_add(bytes as u64)
        {
            return Err(io::Error::new(io::ErrorKind::StorageFull, "the disk is full"));
        }
        Ok(())
    }

    fn with_open<T>(&self, work: impl FnOnce(&Open) -> io::Result<T>) -> io::Result<T> {
        let open = self.open.read().unwrap_or_else(PoisonError::into_inner);
        work(
            open.as_ref()
                .ok_or_else(|| io::Error::other("the database is closed after a failed write"))?,
        )
    }

    fn replace(&self, with: Option<Open>) {
        let _closed_outside_the_lock = std::mem::replace(
            &mut *self.open.write().unwrap_or_else(PoisonError::into_inner),
            with,
        );
    }
}

impl Open {
    fn at(path: &Path) -> io::Result<Self> {
        let db = sled::Config::new()
            .path(path)
            .cache_capacity(CACHE_BYTES)
            .flush_every_ms(None)
            .open()?;
        db.flush()?;
        // After a crash, sled recovers writes that had reached only the page cache. Nobody may be
        // shown them before they are on disk.
        folder::seal(path)?;
        Ok(Self { db, log: File::open(path.join("db"))? })
    }

    fn commit(&self, writes: Vec<Write>) -> io::Result<()> {
        let mut batch = sled::Batch::default();
        for (key, value) in writes {
            match value {
                Some(value) => {
                    debug_assert!(value.len() <= MAX_VALUE_BYTES);
                    batch.insert(key, value);
                }
                None => batch.remove(key),
            }
        }
        self.db.apply_batch(batch)?;
        self.db.flush()?;
        self.log.sync_data()
    }
}

impl Disk for SledDisk {
    fn scan(
        &self,
        from: &[u8],
        to: &[u8],
        visit: &mut dyn FnMut(&[u8], &[u8]) -> bool,
    ) -> io::Result<()> {
        self.with_open(|open| {
            for pair in open.db.range(from..to) {
                let (key, value) = pair?;
                if !visit(&key, &value) {
                    break;
                }
            }
            Ok(())
        })
    }

    fn commit(&self, writes: Vec<Write>) -> io::Result<()> {
        self.check_room(&writes)?;
        if self.with_open(|_| Ok(())).is_err() {
            self.replace(Some(Open::at(&self.path)?));
        }
        self.with_open(|open| open.commit(writes)).inspect_err(|_| self.replace(None))
    }
}
