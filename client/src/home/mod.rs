//! One person's seats, pinned keys and receipts.

mod copy;
mod files;
mod room;
mod table;
#[cfg(test)]
mod tests;
mod witness;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use rollbook_protocol::record::Receipt;
use rollbook_protocol::wire::{Settings, Setup};
use rollbook_protocol::{InputId, PublicKey, RoomCode, SecretKey, TableCode};
use serde::{Deserialize, Serialize};

pub(crate) use self::copy::RecordCopy;
pub(crate) use self::room::{KnownRoom, RoomFiles};
pub(crate) use self::table::{Bookmark, TableFiles, UnsentMove};
pub(crate) use self::witness::Testimony;
use crate::{Credentials, Error, ServerUrl, random};

/// What a home remembers of one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KnownTable {
    pub table: TableCode,
    pub server_key: PublicKey,
    /// Where it was last reached.
    pub server: ServerUrl,
    /// Absent for a table that was only watched.
    pub credentials: Option<Credentials>,
    /// The latest.
    pub receipt: Option<Receipt>,
    /// Credentials that were offered in place of the present ones, and may have been accepted.
    pub(crate) offered: Vec<Credentials>,
    /// The seats of this person's bots, by folded name.
    pub(crate) bots: BTreeMap<String, Credentials>,
    /// It was seen to end.
    pub(crate) finished: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Pins {
    keys: BTreeMap<ServerUrl, PublicKey>,
}

/// A request for a table, kept until its answer has been.
#[derive(Serialize, Deserialize)]
pub(crate) struct Creation {
    server_key: PublicKey,
    settings: Settings,
    #[serde(default)]
    rules: Option<u32>,
    #[serde(default)]
    room: Option<RoomCode>,
    #[serde(default)]
    guests: bool,
    #[serde(default)]
    witnessed: bool,
    pub id: InputId,
    pub credentials: Credentials,
    /// Held while a command is at work on it.
    #[serde(skip)]
    claim: Option<File>,
}

/// A folder with one person's seats, pinned server keys and receipts. Any number of programs may
/// use it at once.
#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
}

impl Home {
    /// Makes the folder if it is not there.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref().to_owned();
        files::make_folder(&folder)?;
        files::make_folder(&folder.join("tables"))?;
        Ok(Self { folder })
    }

    /// Every table that was created, joined or watched from here.
    pub fn tables(&self) -> Result<Vec<KnownTable>, Error> {
        self.tables_named("")
    }

    /// The table with this code, preferring one with a seat if several servers have had one.
    pub fn table(&self, table: TableCode) -> Result<Option<KnownTable>, Error> {
        let known = self.tables_named(&table.to_string())?;
        Ok(known.into_iter().max_by_key(|known| known.credentials.is_some()))
    }

    /// The last few tables at which this person has a place on that server, latest first.
    pub(crate) fn latest_places(
        &self,
        server_key: PublicKey,
        most: usize,
    ) -> Result<Vec<TableCode>, Error> {
        let mut known = self.tables()?;
        known.retain(|known| known.server_key == server_key && known.credentials.is_some());
        known.sort_by_cached_key(|known| {
            self.table_path(server_key, known.table)
                .metadata()
                .and_then(|file| file.modified())
                .ok()
        });
        Ok(known.iter().rev().take(most).map(|known| known.table).collect())
    }

    /// The key that the server at this address had when it was first met.
    pub fn pinned_key(&self, server: &ServerUrl) -> Result<Option<PublicKey>, Error> {
        Ok(self.pins()?.keys.get(server).copied())
    }

    /// Expects this key at this address from now on.
    pub fn pin(&self, server: &ServerUrl, key: PublicKey) -> Result<(), Error> {
        let _lock = self.lock()?;
        self.write_pin(server, key)
    }

    /// Pins a key on first use, and refuses any other afterwards.
    pub(crate) fn check_key(&self, server: &ServerUrl, offered: PublicKey) -> Result<(), Error> {
        let _lock = self.lock()?;
        match self.pinned_key(server)? {
            None => self.write_pin(server, offered),
            Some(pinned) if pinned == offered => Ok(()),
            Some(pinned) => Err(Error::KeyChanged { server: server.clone(), pinned, offered }),
        }
    }

    pub(crate) fn read(
        &self,
        server_key: PublicKey,
        table: TableCode,
    ) -> Result<Option<KnownTable>, Error> {
        files::read(&self.table_path(server_key, table))
    }

    /// Changes what is known of a table, with no other command in between.
    pub(crate) fn update<T>(
        &self,
        server: &ServerUrl,
        server_key: PublicKey,
        table: TableCode,
        change: impl FnOnce(&mut KnownTable) -> T,
    ) -> Result<T, Error> {
        let _lock = self.lock()?;
        let before = self.read(server_key, table)?;
        let mut known = before.clone().unwrap_or_else(|| KnownTable {
            table,
            server_key,
            server: server.clone(),
            credentials: None,
            receipt: None,
            offered: Vec::new(),
            bots: BTreeMap::new(),
            finished: false,
        });
        known.server = server.clone();
        let result = change(&mut known);
        if before.as_ref() != Some(&known) {
            files::write(&self.table_path(server_key, table), &known)?;
        }
        Ok(result)
    }

    /// Saves the host's credentials for a table that has no code yet. If the same request was
    /// left unanswered before, it is taken up again, and so gives the table that it gave then.
    pub(crate) fn begin_creation(
        &self,
        server_key: PublicKey,
        setup: &Setup,
        room_key: Option<SecretKey>,
    ) -> Result<Creation, Error> {
        let (settings, rules, room, guests, witnessed) =
            (&setup.settings, setup.rules, setup.room, setup.guests, setup.witnessed);
        let _lock = self.lock()?;
        let folder = self.folder.join("creating");
        files::make_folder(&folder)?;
        for path in files::list(&folder)? {
            if let Some(earlier) = files::read::<Creation>(&path)?
                && (earlier.server_key, &earlier.settings, earlier.rules)
                    == (server_key, settings, rules)
                && (earlier.room, earlier.guests, earlier.witnessed) == (room, guests, witnessed)
                && room_key.is_none_or(|key| earlier.credentials.key == Some(key))
                && let claim @ Some(_) = try_claim(&path)?
            {
                return Ok(Creation { claim, ..earlier });
            }
        }
        let id = InputId(random::bytes());
        let credentials = room_key.map_or_else(Credentials::fresh, Credentials::as_rooms_host);
        let (path, settings) = (self.creation_path(id), settings.clone());
        let claim = try_claim(&path)?;
        let creation = Creation {
            server_key,
            settings,
            rules,
            room,
            guests,
            witnessed,
            id,
            credentials,
            claim,
        };
        files::write(&path, &creation)?;
        Ok(creation)
    }

    pub(crate) fn end_creation(&self, creation: Creation) -> Result<(), Error> {
        let _lock = self.lock()?;
        let path = self.creation_path(creation.id);
        drop(creation.claim);
        [path.with_extension("lock"), path].iter().try_for_each(|path| {
            std::fs::remove_file(path).map_err(|error| files::failed(path, error))
        })
    }

    fn keep_evidence(
        &self,
        code: impl std::fmt::Display,
        evidence: &impl Serialize,
    ) -> Result<PathBuf, Error> {
        let folder = self.folder.join("evidence");
        files::make_folder(&folder)?;
        let path = folder.join(format!("{code}-{:08x}.json", u32::from_le_bytes(random::bytes())));
        files::write(&path, evidence)?;
        Ok(path)
    }

    fn tables_named(&self, start: &str) -> Result<Vec<KnownTable>, Error> {
        let mut paths = files::list(&self.folder.join("tables"))?;
        paths.retain(|path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start))
        });
        paths.iter().filter_map(|path| files::read(path).transpose()).collect()
    }

    fn table_path(&self, server_key: PublicKey, table: TableCode) -> PathBuf {
        self.folder.join("tables").join(format!("{table}-{server_key}.json"))
    }

    fn creation_path(&self, id: InputId) -> PathBuf {
        self.folder.join("creating").join(format!("{id}.json"))
    }

    fn pins(&self) -> Result<Pins, Error> {
        Ok(files::read(&self.folder.join("servers.json"))?.unwrap_or_default())
    }

    fn write_pin(&self, server: &ServerUrl, key: PublicKey) -> Result<(), Error> {
        let mut pins = self.pins()?;
        pins.keys.insert(server.clone(), key);
        files::write(&self.folder.join("servers.json"), &pins)
    }

    /// Held until the file is dropped.
    fn lock(&self) -> Result<File, Error> {
        let path = self.folder.join("lock");
        let file = files::lock_file(&path)?;
        file.lock().map_err(|error| files::failed(&path, error))?;
        Ok(file)
    }
}

fn try_claim(creation: &Path) -> Result<Option<File>, Error> {
    let file = files::lock_file(&creation.with_extension("lock"))?;
    Ok(file.try_lock().is_ok().then_some(file))
}
