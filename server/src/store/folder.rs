//! The data folder: its lock, its format version, and who may read it.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::damage::Damage;

const FIRST_FORMAT: u32 = 1;
/// It adds rooms. A folder keeps the first format until it has one.
const FORMAT: u32 = 2;
const FORMAT_FILE: &str = "FORMAT";
const FORMAT_PREFIX: &str = "rollbook data ";
pub(super) const LOG_FILE: &str = "db";
pub(super) const SYNC_COUNT_FILE: &str = "synced";
const DATABASE: &str = "sled";
/// A rewrite fills the first, and moves the database to the second to put that in its place.
const COPY: &str = "sled.new";
const REPLACED: &str = "sled.old";

/// A data folder that this process alone is using.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Creates the folder if need be. A refusal changes nothing in it.
    pub fn claim(path: &Path) -> io::Result<Self> {
        let created: Vec<&Path> = path.ancestors().take_while(|folder| !folder.exists()).collect();
        private_folder(path)?;
        let folder = Self::lock(path)?;
        let (database, is_stamped) = (folder.database(), folder.format()?.is_some());
        // Before the stamp, so that a stamped folder without them has lost them.
        if !is_stamped && !database.join(LOG_FILE).try_exists()? {
            private_folder(&database)?;
            File::create(database.join(SYNC_COUNT_FILE))?;
            seal(&database)?;
            File::open(path)?.sync_all()?;
        }
        folder.check_database()?;
        if !database.join(SYNC_COUNT_FILE).try_exists()? {
            return Err(Damage::lost_count().into());
        }
        if !is_stamped {
            folder.stamp(FIRST_FORMAT)?;
        }
        folder.settle()?;
        for new in created.iter().filter(|new| new.exists()) {
            File::open(new.join(".."))?.sync_all()?;
        }
        Ok(folder)
    }

    /// For reading only.
    pub fn inspect(path: &Path) -> io::Result<Self> {
        let folder = Self::lock(path)?;
        folder.format()?;
        folder.check_database().map(|()| folder)
    }

    fn lock(path: &Path) -> io::Result<Self> {
        let lock = File::open(path)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                io::Error::new(io::ErrorKind::ResourceBusy, "another Rollbook server is using it")
            }
            TryLockError::Error(error) => error,
        })?;
        Ok(Self { path: path.into(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn database(&self) -> PathBuf {
        let (usual, replaced) = (self.path.join(DATABASE), self.path.join(REPLACED));
        if !usual.exists() && replaced.exists() { replaced } else { usual }
    }

    pub(super) fn admits_rooms(&self) -> bool {
        matches!(self.format(), Ok(Some(FORMAT)))
    }

    pub(super) fn admit_rooms(&self) -> io::Result<()> {
        if !self.admits_rooms() {
            self.stamp(FORMAT)?;
        }
        File::open(&self.path)?.sync_all()
    }

    /// `None` if it is not stamped.
    fn format(&self) -> io::Result<Option<u32>> {
        match fs::read_to_string(self.path.join(FORMAT_FILE)) {
            Ok(stamp) => check_format(&stamp).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Only a first start that died has a count of no commits, and no log.
    fn check_database(&self) -> io::Result<()> {
        let database = self.database();
        let is_new = database.join(SYNC_COUNT_FILE).metadata().is_ok_and(|count| count.len() == 0);
        let missing = match (database.try_exists()?, database.join(LOG_FILE).try_exists()?) {
            (false, _) => "sled/",
            (true, false) if !is_new => "sled/db",
            _ => return Ok(()),
        };
        Err(io::Error::new(
            io::ErrorKind::NotFound,
            format!(
                "it has been used, but {missing} is missing, which held its games and its key. \
                 Put that back, or restore a backup into a new folder. To start afresh, remove the whole folder"
            ),
        ))
    }

    pub(super) fn begin_copy(&self) -> io::Result<PathBuf> {
        self.settle()?;
        let copy = self.path.join(COPY);
        private_folder(&copy).map(|()| copy)
    }

    pub(super) fn swap_in_copy(&self) -> io::Result<()> {
        seal(&self.path.join(COPY))?;
        for (from, to) in [(DATABASE, REPLACED), (COPY, DATABASE)] {
            fs::rename(self.path.join(from), self.path.join(to))?;
            File::open(&self.path)?.sync_all()?;
        }
        Ok(())
    }

    /// Clears up after a rewrite, however far it got.
    pub(super) fn settle(&self) -> io::Result<()> {
        fs::rename(self.database(), self.path.join(DATABASE))?;
        File::open(&self.path)?.sync_all()?;
        let leftovers = [COPY, REPLACED].map(|name| self.path.join(name));
        leftovers.into_iter().filter(|path| path.exists()).try_for_each(fs::remove_dir_all)
    }

    fn stamp(&self, format: u32) -> io::Result<()> {
        let draft = self.path.join("FORMAT.new");
        let mut file = File::create(&draft)?;
        file.set_permissions(Permissions::from_mode(0o600))?;
        writeln!(file, "{FORMAT_PREFIX}{format}")?;
        file.sync_all()?;
        fs::rename(draft, self.path.join(FORMAT_FILE))
    }
}

fn check_format(stamp: &str) -> io::Result<u32> {
    let problem = match stamp
        .trim()
        .strip_prefix(FORMAT_PREFIX)
        .and_then(|number| number.parse::<u32>().ok())
    {
        Some(known @ FIRST_FORMAT..=FORMAT) => return Ok(known),
        Some(newer) if newer > FORMAT => {
            format!(
                "its data is in format {newer}, from a newer Rollbook, and this one reads format {FORMAT}. Upgrade the server"
            )
        }
        _ => format!("its {FORMAT_FILE} file is not Rollbook's"),
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, problem))
}

fn private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Makes a folder and all that is in it private to its owner, and syncs it.
pub(super) fn seal(path: &Path) -> io::Result<()> {
    let file = File::open(path)?;
    let is_folder = file.metadata()?.is_dir();
    if is_folder {
        for entry in fs::read_dir(path)? {
            seal(&entry?.path())?;
        }
    }
    file.set_permissions(Permissions::from_mode(if is_folder { 0o700 } else { 0o600 }))?;
    file.sync_all()
}
