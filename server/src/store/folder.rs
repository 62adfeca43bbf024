//! The data folder: its lock, its format version, and who may read it.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const FORMAT_FILE: &str = "FORMAT";
const FORMAT_PREFIX: &str = "rollbook data ";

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
        let lock = File::open(path)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                io::Error::new(io::ErrorKind::ResourceBusy, "another Rollbook server is using it")
            }
            TryLockError::Error(error) => error,
        })?;
        let folder = Self { path: path.into(), _lock: lock };
        match fs::read_to_string(path.join(FORMAT_FILE)) {
            Ok(stamp) => check_format(&stamp)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => folder.stamp()?,
            Err(error) => return Err(error),
        }
        private_folder(&folder.database())?;
        File::open(path)?.sync_all()?;
        for new in created.iter().filter(|new| new.exists()) {
            File::open(new.join(".."))?.sync_all()?;
        }
        Ok(folder)
    }

    pub fn database(&self) -> PathBuf {
        self.path.join("sled")
    }

    fn stamp(&self) -> io::Result<()> {
        let draft = self.path.join("FORMAT.new");
        let mut file = File::create(&draft)?;
        file.set_permissions(Permissions::from_mode(0o600))?;
        writeln!(file, "{FORMAT_PREFIX}{FORMAT}")?;
        file.sync_all()?;
        fs::rename(draft, self.path.join(FORMAT_FILE))
    }
}

fn check_format(stamp: &str) -> io::Result<()> {
    let problem = match stamp
        .trim()
        .strip_prefix(FORMAT_PREFIX)
        .and_then(|number| number.parse::<u32>().ok())
    {
        Some(FORMAT) => return Ok(()),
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
