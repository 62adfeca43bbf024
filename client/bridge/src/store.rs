//! The bridge's state: small JSON files, each replaced whole and synced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rollbook_client::Error;
use rollbook_protocol::SecretKey;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::keys;

const SECRET_FILE: &str = "secret.json";
const VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub(crate) enum Shelf {
    /// Those that have not been told to their end.
    Tables,
    /// What people have asked for, until it has been done.
    Errands,
    /// Each channel's latest set-ups, for a rematch.
    Setups,
}

impl Shelf {
    const ALL: [Self; 3] = [Self::Tables, Self::Errands, Self::Setups];

    fn name(self) -> &'static str {
        match self {
            Self::Tables => "tables",
            Self::Errands => "errands",
            Self::Setups => "setups",
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Identity {
    version: u32,
    secret: SecretKey,
}

pub(crate) struct Store {
    folder: PathBuf,
}

fn failed(path: &Path, why: impl ToString) -> Error {
    Error::Home { path: path.into(), why: why.to_string() }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    match fs::read(path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| failed(path, error)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(failed(path, error)),
    }
}

/// Only its owner can read a temporary file.
fn draft(folder: &Path, value: &impl Serialize) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(value)?)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        for shelf in Shelf::ALL {
            fs::create_dir_all(folder.join(shelf.name())).map_err(|error| failed(folder, error))?;
        }
        Ok(Self { folder: folder.into() })
    }

    /// Keeps a second bridge off the folder until this is dropped.
    pub fn lock(&self) -> Result<File, Error> {
        let file = File::create(self.folder.join("lock"));
        let file = file.map_err(|error| failed(&self.folder, error))?;
        file.try_lock().map_err(|_| failed(&self.folder, "another bridge is running on it"))?;
        Ok(file)
    }

    pub fn has_secret(folder: &Path) -> bool {
        folder.join(SECRET_FILE).exists()
    }

    /// It is made at the first start.
    pub fn secret(&self) -> Result<SecretKey, Error> {
        let path = self.folder.join(SECRET_FILE);
        match read(&path)? {
            Some(Identity { version: VERSION, secret }) => Ok(secret),
            Some(_) => Err(failed(&path, "a later release wrote it. Update Rollbook")),
            None => {
                let secret = SecretKey(keys::random());
                let write = || {
                    let file = draft(&self.folder, &Identity { version: VERSION, secret })?;
                    file.persist_noclobber(&path)?;
                    sync_folder(&self.folder)
                };
                write().map(|()| secret).map_err(|error| failed(&path, error))
            }
        }
    }

    pub fn get<T: DeserializeOwned>(&self, shelf: Shelf, name: &str) -> Result<Option<T>, Error> {
        read(&self.path(shelf, name))
    }

    /// In the order of their names.
    pub fn all<T: DeserializeOwned>(&self, shelf: Shelf) -> Result<Vec<T>, Error> {
        let folder = self.folder.join(shelf.name());
        let listed = fs::read_dir(&folder).and_then(|files| {
            files.map(|file| file.map(|file| file.path())).collect::<io::Result<Vec<_>>>()
        });
        let mut paths = listed.map_err(|error| failed(&folder, error))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        paths.sort();
        paths.iter().filter_map(|path| read(path).transpose()).collect()
    }

    pub fn put(&self, shelf: Shelf, name: &str, value: &impl Serialize) -> Result<(), Error> {
        let (folder, path) = (self.folder.join(shelf.name()), self.path(shelf, name));
        let write = || {
            draft(&folder, value)?.persist(&path)?;
            sync_folder(&folder)
        };
        write().map_err(|error| failed(&path, error))
    }

    pub fn remove(&self, shelf: Shelf, name: &str) -> Result<(), Error> {
        let path = self.path(shelf, name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed
                .and_then(|()| sync_folder(&self.folder.join(shelf.name())))
                .map_err(|error| failed(&path, error)),
        }
    }

    fn path(&self, shelf: Shelf, name: &str) -> PathBuf {
        self.folder.join(shelf.name()).join(format!("{name}.json"))
    }
}
