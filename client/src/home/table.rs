//! One table's files in a home.

use std::fs::File;
use std::path::PathBuf;

use rollbook_protocol::{PublicKey, RoomCode, TableCode};
use serde::{Deserialize, Serialize};

use super::{Home, KnownRoom, KnownTable, RoomFiles, files};
use crate::{Error, ServerUrl};

/// Where a person left off at a table. It has a file of its own, because release 1 would drop
/// from the table's file whatever it does not know.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bookmark {
    /// The last entry that they were shown.
    pub seen: Option<u64>,
    /// A post that has not gone with a move yet.
    pub post: String,
    pub unsent: Option<UnsentMove>,
    /// The table that they opened as this one's rematch.
    pub rematch: Option<TableCode>,
}

/// It is worth offering again only while both numbers are still the player's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnsentMove {
    pub words: String,
    pub prompt: u32,
    /// How many inputs the player had made.
    pub count: u32,
}

#[derive(Clone)]
pub(crate) struct TableFiles {
    pub(super) home: Home,
    pub server: ServerUrl,
    pub server_key: PublicKey,
    pub table: TableCode,
}

impl TableFiles {
    /// Refuses a server whose key is not the pinned one.
    pub fn open(
        home: &Home,
        server: &ServerUrl,
        server_key: PublicKey,
        table: TableCode,
    ) -> Result<Self, Error> {
        home.check_key(server, server_key)?;
        Ok(Self { home: home.clone(), server: server.clone(), server_key, table })
    }

    pub fn read(&self) -> Result<Option<KnownTable>, Error> {
        self.home.read(self.server_key, self.table)
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut KnownTable) -> T) -> Result<T, Error> {
        self.home.update(&self.server, self.server_key, self.table, change)
    }

    /// What is known of a room on the same server.
    pub fn room(&self, room: RoomCode) -> Result<Option<KnownRoom>, Error> {
        let Self { home, server, server_key, .. } = self.clone();
        RoomFiles { home, server, server_key, room }.read()
    }

    pub fn keep_evidence(&self, evidence: &impl Serialize) -> Result<PathBuf, Error> {
        self.home.keep_evidence(self.table, evidence)
    }

    pub fn bookmark(&self) -> Result<Bookmark, Error> {
        Ok(files::read(&self.bookmark_path("json")?)?.unwrap_or_default())
    }

    pub fn update_bookmark(&self, change: impl FnOnce(&mut Bookmark)) -> Result<(), Error> {
        let _lock = self.home.lock()?;
        let before = self.bookmark()?;
        let mut bookmark = before.clone();
        change(&mut bookmark);
        if bookmark == before {
            return Ok(());
        }
        files::write(&self.bookmark_path("json")?, &bookmark)
    }

    /// Waits until no other command is opening a rematch, and holds the others back until dropped.
    pub fn lock_for_rematch(&self) -> Result<File, Error> {
        let path = self.bookmark_path("lock")?;
        let file = files::lock_file(&path)?;
        file.lock().map_err(|error| files::failed(&path, error))?;
        Ok(file)
    }

    fn bookmark_path(&self, extension: &str) -> Result<PathBuf, Error> {
        let folder = self.home.folder.join("bookmarks");
        files::make_folder(&folder)?;
        Ok(folder.join(format!("{}-{}.{extension}", self.table, self.server_key)))
    }
}
