//! The backup file, as docs/backup.md describes it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::os::unix::fs::FileExt;

use anyhow::{Context, anyhow, bail, ensure};
use rollbook_protocol::record::Record;
use rollbook_protocol::room::RoomRecord;
use rollbook_protocol::{Hash, RoomCode, SecretKey, Seed, TableCode, limits};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::clock::Time;
use crate::socket::frame::json;
use crate::store::{NoticeSettings, RoomSetting, StoredChat, StoredListing};

const FIRST_VERSION: u64 = 1;
/// It adds rooms. A backup that has none is in the first version.
const VERSION: u64 = 2;
/// The largest entry with its openings, spelled out as JSON.
const LINE_BYTES: u64 = 8 * limits::ENTRY_BYTES as u64;

/// The `why` of a table that is unreadable without being damaged.
pub(super) const DELETED_MEANWHILE: &str = "it was deleted meanwhile";

/// Which restore has used a retiring backup.
pub(super) type RestoreMark = [u8; 16];
pub(super) const UNUSED: RestoreMark = [0; 16];

/// Every line but the first.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum BackupLine {
    Server(Server),
    Table(Box<Heading>),
    Entry(Record),
    Chat(StoredChat),
    /// The table could not be read to its end. Whatever came before of it does not count.
    Unreadable {
        table: TableCode,
        why: String,
    },
    Room(RoomCode),
    RoomEntry(RoomRecord),
    RoomSetting(RoomSetting),
    /// The same for a room. Without a code, no further rooms could be found.
    UnreadableRoom {
        room: Option<RoomCode>,
        why: String,
    },
    End {
        sha256: Hash,
    },
}

impl BackupLine {
    pub fn is_a_rooms(&self) -> bool {
        matches!(
            self,
            Self::Room(_) | Self::RoomEntry(_) | Self::RoomSetting(_) | Self::UnreadableRoom { .. }
        )
    }
}

/// What a backup holds whole, and a line for each table and room that it does not.
#[derive(Default)]
pub(super) struct Contents {
    pub tables: usize,
    pub rooms: usize,
    pub unreadable_tables: Vec<String>,
    pub unreadable_rooms: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Server {
    pub key: SecretKey,
    pub clock: Time,
    pub retired: bool,
}

/// What a table has besides its entries and chat, which follow it.
#[derive(Serialize, Deserialize)]
pub(super) struct Heading {
    pub table: TableCode,
    pub seed: Seed,
    pub down: u64,
    pub wake: Option<u64>,
    pub listing: Option<StoredListing>,
    pub notices: NoticeSettings,
}

/// The mark is written in place, so it has a fixed length and a checksum of its own.
fn spell(mark: RestoreMark) -> String {
    hex::encode([&mark, &Sha256::digest(mark)[..8]].concat())
}

pub(super) fn first_line(has_rooms: bool) -> String {
    let version = if has_rooms { VERSION } else { FIRST_VERSION };
    format!(r#"{{"rollbook_backup":{version},"used":"{}"}}"#, spell(UNUSED))
}

/// Of the lines between the first and the last, without their ends.
#[derive(Default)]
pub(super) struct Checksum(Sha256);

impl Checksum {
    fn add(&mut self, line: &[u8]) {
        self.0.update(line);
        self.0.update(b"\n");
    }

    pub fn spell(&mut self, line: &BackupLine) -> String {
        let text = json(line);
        self.add(text.as_bytes());
        text
    }

    pub fn so_far(&self) -> Hash {
        Hash(self.0.clone().finalize().into())
    }
}

/// Nothing that it gives can be trusted until it has given `None`.
pub(super) struct Reader<'a> {
    lines: Lines<'a>,
    pub server: Server,
    pub mark: RestoreMark,
    mark_at: u64,
}

struct Lines<'a> {
    file: BufReader<&'a File>,
    number: u64,
    checksum: Checksum,
}

impl<'a> Reader<'a> {
    pub fn new(mut file: &'a File) -> anyhow::Result<Self> {
        file.rewind()?;
        let (mut file, mut first) = (BufReader::new(file), Vec::new());
        file.by_ref().take(4096).read_until(b'\n', &mut first)?;
        let (mark, mark_at) = read_first_line(&String::from_utf8_lossy(&first))?;
        let mut lines = Lines { file, number: 1, checksum: Checksum::default() };
        let Some(BackupLine::Server(server)) = lines.next()? else {
            bail!("it is damaged at line 2")
        };
        Ok(Self { lines, server, mark, mark_at })
    }

    pub fn next(&mut self) -> anyhow::Result<Option<BackupLine>> {
        self.lines.next()
    }

    /// Reads to the end.
    pub fn verify(&mut self) -> anyhow::Result<Contents> {
        let (mut found, mut this_table, mut this_room) = (Contents::default(), None, None);
        while let Some(line) = self.next()? {
            match line {
                BackupLine::Table(heading) => {
                    (found.tables, this_table) = (found.tables + 1, Some(heading.table))
                }
                BackupLine::Room(room) => (found.rooms, this_room) = (found.rooms + 1, Some(room)),
                BackupLine::Unreadable { table, why } => {
                    found.tables -= usize::from(this_table.take() == Some(table));
                    let line = (why != DELETED_MEANWHILE).then(|| left_out(table, &why));
                    found.unreadable_tables.extend(line);
                }
                BackupLine::UnreadableRoom { room, why } => {
                    found.rooms -= usize::from(this_room.take().is_some_and(|it| Some(it) == room));
                    let line = (why != DELETED_MEANWHILE).then(|| room_left_out(room, &why));
                    found.unreadable_rooms.extend(line);
                }
                BackupLine::Entry(_) | BackupLine::Chat(_) if this_table.is_some() => {}
                BackupLine::RoomEntry(_) | BackupLine::RoomSetting(_) if this_room.is_some() => {}
                _ => bail!("it is damaged at line {}", self.lines.number),
            }
        }
        Ok(found)
    }

    /// Records in the file that it has been restored.
    pub fn leave_mark(&self, mark: RestoreMark) -> std::io::Result<()> {
        let file = self.lines.file.get_ref();
        // An interrupted restore may have left it already.
        if self.mark != mark {
            file.write_all_at(spell(mark).as_bytes(), self.mark_at)?;
        }
        file.sync_all()
    }
}

pub(super) fn left_out(table: TableCode, why: &str) -> String {
    format!("{table} is damaged, and left out: {why}")
}

pub(super) fn room_left_out(room: Option<RoomCode>, why: &str) -> String {
    match room {
        Some(room) => format!("Room {room} is damaged, and left out: {why}"),
        None => format!("Some rooms may be left out, because they cannot be found: {why}"),
    }
}

fn read_first_line(line: &str) -> anyhow::Result<(RestoreMark, u64)> {
    let fields: serde_json::Value =
        serde_json::from_str(line.trim_start_matches('\u{feff}')).unwrap_or_default();
    let version = fields["rollbook_backup"].as_u64().context("it is not a Rollbook backup")?;
    ensure!(
        (FIRST_VERSION..=VERSION).contains(&version),
        "it is in format {version}, and this Rollbook reads format {VERSION}. Upgrade the server"
    );
    let read = || {
        let used = fields["used"].as_str()?;
        let mark = *hex::decode(used).ok()?.first_chunk()?;
        (spell(mark) == used).then_some((mark, line.find(used)? as u64))
    };
    read().context("it is damaged at line 1")
}

impl Lines<'_> {
    fn read(&mut self) -> std::io::Result<Vec<u8>> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            if self.file.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            self.number += 1;
        }
        Ok(line)
    }

    fn next(&mut self) -> anyhow::Result<Option<BackupLine>> {
        let text = self.read()?;
        // The parser's own message could quote a secret.
        let line = serde_json::from_slice(&text).map_err(|_| match text.last() {
            Some(b'\n') => anyhow!("it is damaged at line {}", self.number),
            _ => anyhow!("it is cut off at line {}", self.number),
        })?;
        let BackupLine::End { sha256 } = line else {
            self.checksum.add(text.trim_ascii());
            return Ok(Some(line));
        };
        ensure!(sha256 == self.checksum.so_far(), "it is damaged: its checksum is wrong");
        ensure!(self.read()?.is_empty(), "it is damaged: something follows its end");
        Ok(None)
    }
}
