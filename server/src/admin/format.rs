//! The backup file, as docs/backup.md describes it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::os::unix::fs::FileExt;

use anyhow::{Context, anyhow, bail, ensure};
use rollbook_protocol::record::Record;
use rollbook_protocol::wire::Listing;
use rollbook_protocol::{Hash, SecretKey, Seed, TableCode, limits};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::clock::Time;
use crate::frame::json;
use crate::store::{NoticeSettings, StoredChat};

const VERSION: u64 = 1;
/// The largest entry with its openings, spelled out as JSON.
const LINE_BYTES: u64 = 8 * limits::ENTRY_BYTES as u64;

/// Which restore has used a retiring backup.
pub(super) type Mark = [u8; 16];
pub(super) const UNUSED: Mark = [0; 16];

/// Every line but the first.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Line {
    Server(Server),
    Table(Box<Heading>),
    Entry(Record),
    Chat(StoredChat),
    /// The table could not be read to its end. Whatever came before of it does not count.
    Unreadable {
        table: TableCode,
        why: String,
    },
    End {
        sha256: Hash,
    },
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
    pub listing: Option<Listing>,
    pub notices: NoticeSettings,
}

/// The mark is written in place, so it has a fixed length and a checksum of its own.
fn spell(mark: Mark) -> String {
    hex::encode([&mark, &Sha256::digest(mark)[..8]].concat())
}

pub(super) fn first_line() -> String {
    format!(r#"{{"rollbook_backup":{VERSION},"used":"{}"}}"#, spell(UNUSED))
}

/// Of the lines between the first and the last, without their ends.
#[derive(Default)]
pub(super) struct Checksum(Sha256);

impl Checksum {
    fn add(&mut self, line: &[u8]) {
        self.0.update(line);
        self.0.update(b"\n");
    }

    pub fn spell(&mut self, line: &Line) -> String {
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
    pub mark: Mark,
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
        let Some(Line::Server(server)) = lines.next()? else { bail!("it is damaged at line 2") };
        Ok(Self { lines, server, mark, mark_at })
    }

    pub fn next(&mut self) -> anyhow::Result<Option<Line>> {
        self.lines.next()
    }

    /// Reads to the end, and gives the number of whole tables and a line for each of the others.
    pub fn verify(&mut self) -> anyhow::Result<(usize, Vec<String>)> {
        let (mut tables, mut current, mut unreadable) = (0, None, Vec::new());
        while let Some(line) = self.next()? {
            match line {
                Line::Table(heading) => (tables, current) = (tables + 1, Some(heading.table)),
                Line::Unreadable { table, why } => {
                    tables -= usize::from(current.take() == Some(table));
                    unreadable.push(left_out(table, &why));
                }
                Line::Entry(_) | Line::Chat(_) if current.is_some() => {}
                _ => bail!("it is damaged at line {}", self.lines.number),
            }
        }
        Ok((tables, unreadable))
    }

    /// Records in the file that it has been restored.
    pub fn leave_mark(&self, mark: Mark) -> std::io::Result<()> {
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

fn read_first_line(line: &str) -> anyhow::Result<(Mark, u64)> {
    let fields: serde_json::Value =
        serde_json::from_str(line.trim_start_matches('\u{feff}')).unwrap_or_default();
    let version = fields["rollbook_backup"].as_u64().context("it is not a Rollbook backup")?;
    ensure!(
        version == VERSION,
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

    fn next(&mut self) -> anyhow::Result<Option<Line>> {
        let text = self.read()?;
        // The parser's own message could quote a secret.
        let line = serde_json::from_slice(&text).map_err(|_| match text.last() {
            Some(b'\n') => anyhow!("it is damaged at line {}", self.number),
            _ => anyhow!("it is cut off at line {}", self.number),
        })?;
        let Line::End { sha256 } = line else {
            self.checksum.add(text.trim_ascii());
            return Ok(Some(line));
        };
        ensure!(sha256 == self.checksum.so_far(), "it is damaged: its checksum is wrong");
        ensure!(self.read()?.is_empty(), "it is damaged: something follows its end");
        Ok(None)
    }
}
