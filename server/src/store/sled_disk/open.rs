//! sled while it is open: recovering it safely, and making each batch durable.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};

use super::log;
use super::sync_count::SyncCount;
use crate::locks::lock;
use crate::store::damage::{ADVICE, Damage};
use crate::store::disk::{MAX_VALUE_BYTES, Write};
use crate::store::folder::{self, LOG_FILE};

const CACHE_BYTES: u64 = 16 << 20;
/// Holds the number of commits. No scan shows it.
pub(super) const COMMITS_KEY: &[u8] = b"";
/// How many damaged pages one batch may meet as sled moves others out of its way.
const ATTEMPTS: usize = 8;

pub(super) struct Open {
    pub db: sled::Db,
    /// sled's log. Its `flush` does not sync, so we do.
    pub log: File,
    pub count: Mutex<SyncCount>,
    /// sled's iterators are no snapshots, so a scan and a batch must take turns.
    pub turn: RwLock<()>,
    pub damaged: AtomicBool,
}

fn explain(error: sled::Error) -> io::Error {
    match error {
        sled::Error::Io(error) if error.kind() == io::ErrorKind::StorageFull => error,
        sled::Error::Io(error) => {
            io::Error::new(error.kind(), format!("{error}. If that lasts: {ADVICE}"))
        }
        _ => Damage::unreadable().into(),
    }
}

impl Open {
    pub fn at(path: &Path) -> io::Result<Self> {
        forget_cached_pages(&path.join(LOG_FILE))?;
        log::check_tail(path)?;
        remove_snapshot_drafts(path)?;
        let config =
            sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        let db = config.open().map_err(explain)?;
        db.flush()?;
        let commits =
            db.get(COMMITS_KEY).map_err(explain)?.and_then(|count| (*count).try_into().ok());
        let log = File::options().read(true).write(true).open(path.join(LOG_FILE))?;
        log.sync_data()?;
        let count = Mutex::new(SyncCount::open(path, commits.map_or(0, u64::from_be_bytes))?);
        // After a crash, sled recovers writes that had reached only the page cache. Nobody may be
        // shown them before they are on disk.
        folder::seal(path)?;
        Ok(Self { db, log, count, turn: RwLock::default(), damaged: AtomicBool::default() })
    }

    pub fn note_damage(&self) {
        if !self.damaged.swap(true, Relaxed) {
            tracing::error!("{}", Damage::unreadable());
        }
    }

    fn noting<T>(&self, result: sled::Result<T>) -> io::Result<T> {
        if let Err(sled::Error::Corruption { .. }) = result {
            self.note_damage();
        }
        result.map_err(explain)
    }

    pub fn scan(
        &self,
        from: &[u8],
        to: &[u8],
        visit: &mut dyn FnMut(&[u8], &[u8]) -> bool,
    ) -> io::Result<()> {
        let _turn = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        for pair in self.db.range(from..to) {
            let (key, value) = self.noting(pair)?;
            if key != COMMITS_KEY && !visit(&key, &value) {
                break;
            }
        }
        Ok(())
    }

    /// sled would keep the part of a batch that came before a damaged page.
    pub fn check_pages(&self, writes: &[Write]) -> io::Result<()> {
        writes.iter().try_for_each(|(key, _)| self.noting(self.db.get(key)).map(drop))
    }

    pub fn commit(&self, writes: &[Write]) -> io::Result<()> {
        let mut count = lock(&self.count);
        let apply = || {
            let mut batch = batch(writes);
            batch.insert(COMMITS_KEY, &(count.commits + 1).to_be_bytes());
            self.noting(self.db.apply_batch(batch))
        };
        let turn = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        (1..ATTEMPTS).fold(apply(), |applied, _| match applied {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => apply(),
            applied => applied,
        })?;
        drop(turn);
        self.sync()?;
        count.commits += 1;
        // The commit stands without it.
        let _ = count.write();
        Ok(())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.db.flush()?;
        self.log.sync_data()
    }
}

pub(super) fn batch(writes: &[Write]) -> sled::Batch {
    let mut batch = sled::Batch::default();
    for (key, value) in writes {
        match value {
            Some(value) => {
                debug_assert!(value.len() <= MAX_VALUE_BYTES);
                batch.insert(key.as_slice(), value.as_slice());
            }
            None => batch.remove(key.as_slice()),
        }
    }
    batch
}

/// After a failed sync, Linux keeps the pages that it could not write, and calls them clean.
/// Recovery must read what is really on the disk.
fn forget_cached_pages(log: &Path) -> io::Result<()> {
    let log = match File::open(log) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        opened => opened?,
    };
    let synced = log.sync_data();
    #[cfg(target_os = "linux")]
    rustix::fs::fadvise(&log, 0, None, rustix::fs::Advice::DontNeed)?;
    synced
}

/// sled writes a snapshot as it starts. If it dies meanwhile, it would take the draft for a damaged
/// snapshot, and never start again. The one before is still there.
fn remove_snapshot_drafts(folder: &Path) -> io::Result<()> {
    for file in std::fs::read_dir(folder)? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "generating") {
            std::fs::remove_file(path)?;
        }
    }
    Ok(())
}
