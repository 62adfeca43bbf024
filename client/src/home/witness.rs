//! A witness's files in a home: its seed, and a log of what it has answered.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use rollbook_protocol::witness::{Answered, Fork};
use rollbook_protocol::{PublicKey, Seed, TableCode, text};
use serde::{Deserialize, Serialize};

use super::{Home, TableFiles, files};
use crate::{Error, random};

/// More than a line that was cut off and a whole one before it.
const TAIL_BYTES: u64 = 8192;

/// They have a file of their own, so that nothing that shares a seat can carry one.
#[derive(Default, Serialize, Deserialize)]
struct Seeds {
    /// By the folded name that each first enlisted under.
    seeds: BTreeMap<String, Seed>,
}

/// One line of the log.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Testimony {
    Answered(Answered),
    /// Nothing follows it.
    Fork(Box<Fork>),
}

/// A log that no other program can read or add to until this is dropped.
pub(crate) struct WitnessLog {
    path: PathBuf,
    file: File,
}

impl Home {
    /// Whether anybody has enlisted, or tried to, at this table from here.
    pub(crate) fn has_witnessed(&self, table: TableCode) -> Result<bool, Error> {
        let known = self.table(table)?;
        Ok(known.is_some_and(|known| self.witness_path(known.server_key, table, ".json").exists()))
    }

    /// The folded name of a witness that this home runs there as a member of its own.
    pub(crate) fn witness_apart(&self, table: TableCode) -> Result<Option<String>, Error> {
        let Some(known) = self.table(table)? else { return Ok(None) };
        let path = self.witness_path(known.server_key, table, ".json");
        let kept: Seeds = files::read(&path)?.unwrap_or_default();
        Ok(kept.seeds.into_keys().find(|name| known.bots.contains_key(name)))
    }

    fn witness_path(&self, server_key: PublicKey, table: TableCode, ending: &str) -> PathBuf {
        self.folder.join("witnessing").join(format!("{table}-{server_key}{ending}"))
    }
}

impl TableFiles {
    pub fn witness_seeds(&self) -> Result<Vec<Seed>, Error> {
        let kept: Seeds = files::read(&self.witness_path(".json"))?.unwrap_or_default();
        Ok(kept.seeds.into_values().collect())
    }

    /// The seed for a witness of this name. It is on disk before anything that follows from it is
    /// sent.
    pub fn witness_seed(&self, name: &str) -> Result<Seed, Error> {
        let (_lock, path) = (self.home.lock()?, self.witness_path(".json"));
        let mut kept: Seeds = files::read(&path)?.unwrap_or_default();
        let seed = *kept.seeds.entry(text::fold(name)).or_insert_with(|| Seed(random::bytes()));
        files::make_folder(&self.home.folder.join("witnessing"))?;
        files::write(&path, &kept).map(|()| seed)
    }

    pub fn witness_log(&self, key: PublicKey) -> Result<WitnessLog, Error> {
        let path = self.witness_path(&format!("-{}.log", &key.to_string()[..16]));
        let file = files::lock_file(&path)?;
        file.lock().map_err(|error| files::failed(&path, error))?;
        Ok(WitnessLog { path, file })
    }

    fn witness_path(&self, ending: &str) -> PathBuf {
        self.home.witness_path(self.server_key, self.table, ending)
    }
}

impl WitnessLog {
    pub fn last(&mut self) -> Result<Option<Testimony>, Error> {
        let line = self.last_line().map_err(|error| files::failed(&self.path, error))?;
        let damaged = |error| files::failed(&self.path, format!("it is damaged ({error})"));
        line.map(|line| serde_json::from_slice(&line).map_err(damaged)).transpose()
    }

    /// A line that a crash cut off was never synced, so nothing was sent on its word. It goes.
    fn last_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let start = self.file.metadata()?.len().saturating_sub(TAIL_BYTES);
        let mut tail = Vec::new();
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_to_end(&mut tail)?;
        let whole = tail.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        if whole == 0 && start > 0 {
            return Err(io::Error::other("it is damaged"));
        }
        if whole < tail.len() {
            self.file.set_len(start + whole as u64)?;
        }
        Ok(tail[..whole].split_inclusive(|&byte| byte == b'\n').next_back().map(Vec::from))
    }

    /// Call [`Self::last`] first, and [`Self::sync`] before acting on it.
    pub fn add(&mut self, testimony: &Testimony) -> Result<(), Error> {
        let mut add = || {
            // Before the first line, so that whoever finds one can count on the file's name.
            if self.file.metadata()?.len() == 0 {
                files::sync_folder_of(&self.path)?;
            }
            self.file.write_all((serde_json::to_string(testimony)? + "\n").as_bytes())
        };
        add().map_err(|error| files::failed(&self.path, error))
    }

    pub fn sync(&self) -> Result<(), Error> {
        self.file.sync_data().map_err(|error| files::failed(&self.path, error))
    }
}
