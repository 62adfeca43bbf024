//! One room's file in a home.

use std::path::PathBuf;

use rollbook_protocol::room::{RoomReceipt, SignedText};
use rollbook_protocol::{PublicKey, RoomCode, SecretKey};
use serde::{Deserialize, Serialize};

use super::{Home, files};
use crate::{Error, ServerUrl};

/// What a home remembers of one room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KnownRoom {
    pub room: RoomCode,
    pub server_key: PublicKey,
    /// Where it was last reached.
    pub server: ServerUrl,
    /// As it was last seen.
    pub name: Option<String>,
    /// The latest.
    pub receipt: Option<RoomReceipt>,
    /// Absent for a room that was only read.
    pub key: Option<SecretKey>,
    /// Keys that were offered and may have been accepted, and old ones that may still hold a seat.
    pub other_keys: Vec<SecretKey>,
    /// The request for the room, until it has been answered.
    pub founding: Option<SignedText>,
}

impl KnownRoom {
    /// The likeliest first.
    pub fn keys(&self) -> impl Iterator<Item = SecretKey> {
        self.key.iter().chain(self.other_keys.iter().rev()).copied()
    }

    /// No key is ever thrown away.
    pub fn use_key(&mut self, key: SecretKey) {
        self.other_keys.extend(self.key.replace(key));
        self.other_keys.retain(|other| *other != key);
    }

    /// Any server can claim another's key, so a seat's token goes only where the room is known to be.
    pub fn is_at(&self, server: &ServerUrl) -> bool {
        self.server == *server || server.is_loopback()
    }
}

impl Home {
    pub(crate) fn rooms(&self) -> Result<Vec<KnownRoom>, Error> {
        let folder = self.folder.join("rooms");
        let paths = if folder.exists() { files::list(&folder)? } else { Vec::new() };
        paths.iter().filter_map(|path| files::read(path).transpose()).collect()
    }

    /// The room with this code, preferring one with a key if several servers have had one.
    pub(crate) fn room(&self, room: RoomCode) -> Result<Option<KnownRoom>, Error> {
        let known = self.rooms()?.into_iter().filter(|known| known.room == room);
        Ok(known.max_by_key(|known| known.key.is_some()))
    }
}

#[derive(Clone)]
pub(crate) struct RoomFiles {
    pub home: Home,
    pub server: ServerUrl,
    pub server_key: PublicKey,
    pub room: RoomCode,
}

impl RoomFiles {
    pub fn read(&self) -> Result<Option<KnownRoom>, Error> {
        files::read(&self.path())
    }

    /// Changes what is known of the room, with no other command in between.
    pub fn update<T>(&self, change: impl FnOnce(&mut KnownRoom) -> T) -> Result<T, Error> {
        let _lock = self.home.lock()?;
        let before = self.read()?;
        let mut known = before.clone().unwrap_or_else(|| KnownRoom {
            room: self.room,
            server_key: self.server_key,
            server: self.server.clone(),
            name: None,
            receipt: None,
            key: None,
            other_keys: Vec::new(),
            founding: None,
        });
        known.server = self.server.clone();
        let result = change(&mut known);
        if before.as_ref() != Some(&known) {
            files::make_folder(&self.home.folder.join("rooms"))?;
            files::write(&self.path(), &known)?;
        }
        Ok(result)
    }

    pub fn keep_evidence(&self, evidence: &impl Serialize) -> Result<PathBuf, Error> {
        self.home.keep_evidence(self.room, evidence)
    }

    fn path(&self) -> PathBuf {
        self.home.folder.join("rooms").join(format!("{}-{}.json", self.room, self.server_key))
    }
}
