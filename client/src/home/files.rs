//! Private, versioned JSON files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

pub(super) fn failed(path: &Path, why: impl ToString) -> Error {
    Error::Home { path: path.into(), why: why.to_string() }
}

pub(super) fn make_folder(path: &Path) -> Result<(), Error> {
    if path.is_dir() {
        return Ok(());
    }
    if path.is_file() {
        return Err(failed(path, "it is a file, and not a folder"));
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(path).and_then(|()| sync_folder_of(path));
    made.map_err(|error| failed(path, error))
}

/// Opens a file that serves only to be locked.
pub(super) fn lock_file(path: &Path) -> Result<File, Error> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).read(true).open(path).map_err(|error| failed(path, error))
}

pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| failed(path, error))?,
    };
    let bytes = rollbook_protocol::transcript::utf8(&bytes);
    let damaged = |error| failed(path, format!("it is damaged ({error})"));
    if serde_json::from_slice::<Versioned<Anything>>(&bytes).map_err(damaged)?.version != VERSION {
        return Err(failed(path, "a later release wrote it. Update Rollbook"));
    }
    serde_json::from_slice(&bytes).map(|file: Versioned<T>| Some(file.content)).map_err(damaged)
}

/// Returns once the new content is on disk.
pub(super) fn write(path: &Path, content: &impl Serialize) -> Result<(), Error> {
    let replace = || {
        let json = serde_json::to_string_pretty(&Versioned { version: VERSION, content })?;
        // Only its owner can read a temporary file, and it keeps that mode.
        let mut file = tempfile::NamedTempFile::new_in(folder_of(path))?;
        file.write_all((json + "\n").as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        sync_folder_of(path)
    };
    replace().map_err(|error| failed(path, error))
}

/// The JSON files in a folder, by name.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(|error| failed(folder, error))?;
    let mut paths: Vec<PathBuf> = entries.iter().map(fs::DirEntry::path).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    Ok(paths)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn sync_folder_of(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder_of(path))?.sync_all() } else { Ok(()) }
}
