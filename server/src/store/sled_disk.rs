//! sled, made durable.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};

use super::disk::{Disk, MAX_VALUE_BYTES, Write};
use super::folder::{self, Folder};

const CACHE_BYTES: u64 = 16 << 20;
/// sled grows its log by this much at a time.
const SEGMENT_BYTES: u64 = 512 << 10;
/// Holds the number of commits. No scan shows it.
const COMMITS_KEY: &[u8] = b"";
const MARK_FILE: &str = "synced";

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
    mark: Mutex<Mark>,
    /// sled's iterators are no snapshots, so a scan and a batch must take turns.
    turn: RwLock<()>,
}

/// The number of commits known to be synced, in a file beside the log.
///
/// sled takes damage in the middle of its log for the log's end, and silently forgets all that
/// follows. Playing on from there would fork games. The file is written after each sync and never
/// waited for, so it may be behind the log but is never ahead of a whole one.
struct Mark {
    file: File,
    commits: u64,
}

impl Mark {
    fn open(path: &Path, commits: u64) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let mut halves = [[0; 8]; 2];
        let read = file.read_exact_at(halves.as_flattened_mut(), 0);
        let [marked, inverse] = halves.map(u64::from_be_bytes);
        if read.is_ok() && marked == !inverse && marked > commits {
            let problem = format!(
                "the database is damaged, and has lost its last {} commits, which players may have seen. Restore a backup. To save what is left, remove {}, make a backup and restore that",
                marked - commits,
                path.display()
            );
            return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
        }
        let mark = Self { file, commits };
        mark.write()?;
        Ok(mark)
    }

    fn write(&self) -> io::Result<()> {
        self.file
            .write_all_at([self.commits, !self.commits].map(u64::to_be_bytes).as_flattened(), 0)
    }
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
        self.check_free(self.min_free_bytes.saturating_add(bytes as u64))
    }

    fn check_free(&self, bytes: u64) -> io::Result<()> {
        let disk = rustix::fs::statvfs(&self.path)?;
        if disk.f_bavail.saturating_mul(disk.f_frsize) < bytes {
            return Err(io::Error::new(io::ErrorKind::StorageFull, "the disk is full"));
        }
        Ok(())
    }

    /// sled's errors lose their kind on the way, so the disk is asked whether it is full.
    fn explain(&self, error: io::Error) -> io::Error {
        self.check_free(SEGMENT_BYTES).err().unwrap_or(error)
    }

    fn with_open<T>(&self, work: impl FnOnce(&Open) -> io::Result<T>) -> io::Result<T> {
        let open = self.open.read().unwrap_or_else(PoisonError::into_inner);
        let closed =
            || self.explain(io::Error::other("the database is closed after a failed write"));
        work(open.as_ref().ok_or_else(closed)?)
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
        forget_cached_pages(&path.join("db"))?;
        remove_snapshot_drafts(path)?;
        let db = sled::Config::new()
            .path(path)
            .cache_capacity(CACHE_BYTES)
            .flush_every_ms(None)
            .open()
            .map_err(|error| match error {
                sled::Error::Corruption { .. } => io::Error::new(
                    io::ErrorKind::InvalidData,
                    "the database is damaged. Restore a backup",
                ),
                error => error.into(),
            })?;
        db.flush()?;
        let commits = db.get(COMMITS_KEY)?.and_then(|count| (*count).try_into().ok());
        let log = File::open(path.join("db"))?;
        log.sync_data()?;
        let mark = Mark::open(&path.join(MARK_FILE), commits.map_or(0, u64::from_be_bytes))?;
        // After a crash, sled recovers writes that had reached only the page cache. Nobody may be
        // shown them before they are on disk.
        folder::seal(path)?;
        Ok(Self { db, log, mark: Mutex::new(mark), turn: RwLock::default() })
    }

    fn commit(&self, writes: Vec<Write>) -> io::Result<()> {
        let (mut mark, mut batch) = (crate::lock(&self.mark), sled::Batch::default());
        batch.insert(COMMITS_KEY, &(mark.commits + 1).to_be_bytes());
        for (key, value) in writes {
            match value {
                Some(value) => {
                    debug_assert!(value.len() <= MAX_VALUE_BYTES);
                    batch.insert(key, value);
                }
                None => batch.remove(key),
            }
        }
        let turn = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        self.db.apply_batch(batch)?;
        drop(turn);
        self.db.flush()?;
        self.log.sync_data()?;
        mark.commits += 1;
        // The commit stands without it.
        let _ = mark.write();
        Ok(())
    }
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

/// sled panics at some errors of the disk.
fn caught<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(io::Error::other("sled panicked")))
}

impl Disk for SledDisk {
    fn scan(
        &self,
        from: &[u8],
        to: &[u8],
        visit: &mut dyn FnMut(&[u8], &[u8]) -> bool,
    ) -> io::Result<()> {
        self.with_open(|open| {
            let _turn = open.turn.read().unwrap_or_else(PoisonError::into_inner);
            for pair in open.db.range(from..to) {
                let (key, value) = pair?;
                if key != COMMITS_KEY && !visit(&key, &value) {
                    break;
                }
            }
            Ok(())
        })
    }

    fn commit(&self, writes: Vec<Write>) -> io::Result<()> {
        self.check_room(&writes)?;
        if self.with_open(|_| Ok(())).is_err() {
            let reopened = caught(|| Open::at(&self.path));
            self.replace(Some(reopened.map_err(|error| self.explain(error))?));
        }
        self.with_open(|open| caught(|| open.commit(writes))).map_err(|error| {
            self.replace(None);
            self.explain(error)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(path: &Path) -> io::Result<SledDisk> {
        SledDisk::open(Folder::claim(path)?, 0)
    }

    fn values(disk: &SledDisk) -> Vec<u8> {
        let mut values = Vec::new();
        let mut visit = |_: &[u8], value: &[u8]| {
            values.extend(value);
            true
        };
        disk.scan(&[], &[0xff], &mut visit).unwrap();
        values
    }

    #[test]
    fn a_scan_sees_a_commit_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let disk = open(folder.path()).unwrap();
        let set_all =
            |value| disk.commit((0..100).map(|key| (vec![key], Some(vec![value]))).collect());
        set_all(0).unwrap();
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| (1..30).try_for_each(set_all).unwrap());
            while !writer.is_finished() {
                let seen = values(&disk);
                assert_eq!(seen, [seen[0]; 100]);
            }
        });
    }

    #[test]
    fn a_death_while_sled_writes_its_snapshot_is_no_damage() {
        for draft in [&[][..], &[7; 100]] {
            let folder = tempfile::tempdir().unwrap();
            open(folder.path()).unwrap().commit(vec![(vec![1], Some(vec![9]))]).unwrap();
            std::fs::write(folder.path().join("sled/snap.0000000000000100.generating"), draft)
                .unwrap();
            // sled's threads may hold its lock for a moment longer.
            let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
            let disk = (0..500).find_map(|_| open(folder.path()).inspect_err(|_| pause()).ok());
            assert_eq!(values(&disk.unwrap()), [9]);
        }
    }

    #[test]
    fn only_a_whole_mark_that_is_ahead_of_the_log_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(MARK_FILE);
        for commits in [0, 7, 7, 9] {
            Mark::open(&path, commits).unwrap();
        }
        let refusal = Mark::open(&path, 6).err().unwrap().to_string();
        assert!(refusal.contains("lost its last 3 commits"), "{refusal}");
        for torn in [&[0; 16][..], &[0xff; 16], &[1; 5]] {
            std::fs::write(&path, torn).unwrap();
            Mark::open(&path, 0).unwrap();
        }
    }
}
