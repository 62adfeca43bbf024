//! The number of commits known to be synced, in a file beside the log.
//!
//! sled takes damage in the middle of its log for the log's end, and silently forgets all that
//! follows. Playing on from there would fork games. The file is written after each sync and never
//! waited for, so it may be behind the log but is never ahead of a whole one.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::store::damage::Damage;
use crate::store::folder::SYNC_COUNT_FILE;

pub(super) struct SyncCount {
    file: File,
    pub commits: u64,
}

impl SyncCount {
    /// `None` if the file is missing. A torn one counts as 0.
    pub fn read(folder: &Path) -> io::Result<Option<u64>> {
        let bytes = match fs::read(folder.join(SYNC_COUNT_FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read?,
        };
        let halves = bytes.first_chunk().zip(bytes.last_chunk());
        Ok(Some(match halves.map(|(count, inverse)| [*count, *inverse].map(u64::from_be_bytes)) {
            Some([count, inverse]) if count == !inverse => count,
            _ => 0,
        }))
    }

    /// For a log that holds this many commits.
    pub fn open(folder: &Path, commits: u64) -> io::Result<Self> {
        if let Some(synced) = Self::read(folder)?.filter(|&synced| synced > commits) {
            return Err(Damage::lost_commits(synced - commits).into());
        }
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(SYNC_COUNT_FILE))?;
        let count = Self { file, commits };
        count.write()?;
        Ok(count)
    }

    pub fn write(&self) -> io::Result<()> {
        self.file
            .write_all_at([self.commits, !self.commits].map(u64::to_be_bytes).as_flattened(), 0)
    }
}

#[test]
fn only_a_whole_count_that_is_ahead_of_the_log_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for commits in [0, 7, 7, 9] {
        SyncCount::open(folder.path(), commits).unwrap();
    }
    let refusal = SyncCount::open(folder.path(), 6).err().unwrap().to_string();
    assert!(refusal.contains("lost its last 3 commits"), "{refusal}");
    for torn in [&[0; 16][..], &[0xff; 16], &[1; 5]] {
        fs::write(folder.path().join(SYNC_COUNT_FILE), torn).unwrap();
        SyncCount::open(folder.path(), 0).unwrap();
    }
}
