//! A table's record as a file: JSON Lines with a header, a line for each entry, and a receipt.

pub(crate) mod readable;
mod reader;
mod typed;

use std::borrow::Cow;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

pub use reader::Outline;
pub(crate) use reader::Reader;

use crate::game::Games;
use crate::record::bytes::as_base64;
use crate::record::{Charter, Mismatch, Opening, Reading, Receipt, Record};
use crate::table::Roster;
use crate::table::replica::{Replica, survive};
use crate::{Blob, Hash, PublicKey, TableCode};

const VERSION: u32 = 1;

/// A file that cannot be read as a transcript.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    #[error("it is not a Rollbook transcript: {0}")]
    NotATranscript(&'static str),
    #[error(
        "it is a version {0} transcript, which is unsupported: this release reads version {VERSION}"
    )]
    Unsupported(u64),
    #[error("line {line} is not part of a transcript: {why}")]
    BadLine { line: usize, why: String },
    /// Its source failed.
    #[error("{0}")]
    Io(String),
}

impl Unreadable {
    pub(crate) fn from_io(error: io::Error) -> Self {
        Self::Io(error.to_string())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    rollbook_transcript: u32,
    pub table: TableCode,
    pub game: String,
    pub rules: u32,
    pub server_key: PublicKey,
}

impl Header {
    pub fn of(charter: &Charter) -> Self {
        let Charter { table, game, rules, server_key, .. } = charter.clone();
        Self { rollbook_transcript: VERSION, table, game, rules, server_key }
    }
}

/// What an entry's line says besides its bytes, as it is written there.
#[derive(Clone, Debug)]
pub(crate) struct Readable {
    pub at: u64,
    pub input: Box<RawValue>,
    pub events: Vec<Box<RawValue>>,
}

#[derive(Deserialize)]
struct EntryLine {
    seq: u64,
    at: u64,
    input: Box<RawValue>,
    events: Vec<Box<RawValue>>,
    hash: Hash,
    #[serde(with = "as_base64")]
    raw: Blob,
    openings: Vec<Opening>,
}

#[derive(Serialize, Deserialize)]
struct ReceiptLine {
    receipt: Receipt,
}

/// A transcript as it was read. Nothing in it has been checked: that is the audit's work.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub(crate) outline: Outline,
    pub(crate) records: Vec<Record>,
    pub(crate) readable: Vec<Readable>,
}

impl Transcript {
    /// Writes the records, with whatever openings they have. It refuses those that a client would.
    pub fn write(
        games: &Games,
        records: &[Record],
        receipt: Option<&Receipt>,
    ) -> Result<String, Mismatch> {
        let first = records.first().ok_or(Mismatch { seq: 0, what: "it is missing".into() })?;
        let (mut writer, mut text) = (Writer::new(Replica::new(games, first)?), String::new());
        for record in records {
            text += &writer.lines(record)?;
        }
        text.extend(receipt.copied().map(Writer::last_line));
        Ok(text)
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark. Spacing, line ends and key order are free.
    pub fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        Self::read_from(bytes)
    }

    #[doc(hidden)]
    pub fn read_from(source: impl Read) -> Result<Self, Unreadable> {
        let (mut records, mut readable) = (Vec::new(), Vec::new());
        let outline = Outline::read_with(source, |record, stated| {
            records.push(record.clone());
            readable.push(stated);
        })?;
        Ok(Self { outline, records, readable })
    }

    pub fn table(&self) -> TableCode {
        self.outline.table()
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }
}

/// Writes a transcript a record at a time.
#[doc(hidden)]
pub struct Writer(Replica);

impl Writer {
    /// The replica must have accepted nothing yet.
    pub fn new(replica: Replica) -> Self {
        Self(replica)
    }

    /// The next record's line, which for the first comes with the header.
    pub fn lines(&mut self, record: &Record) -> Result<String, Mismatch> {
        let reading = self.0.accept(record)?;
        let state = self.0.state();
        let entry = survive(record.seq, || entry_line(state.roster(), record, &reading))?;
        Ok(if record.seq == 0 { line(&Header::of(state.charter())) + &entry } else { entry })
    }

    pub fn last_line(receipt: Receipt) -> String {
        line(&ReceiptLine { receipt })
    }
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

fn entry_line(roster: &Roster, record: &Record, reading: &Reading) -> String {
    #[derive(Serialize)]
    struct Written<'a> {
        seq: u64,
        #[serde(flatten)]
        readable: readable::ReadableEntry<'a>,
        hash: Hash,
        raw: String,
        openings: &'a [Opening],
    }
    let Record { seq, hash, ref raw, ref openings } = *record;
    let readable = roster.readable(reading);
    line(&Written { seq, readable, hash, raw: as_base64::text(raw), openings })
}

/// Writes records that nobody has checked, as a dishonest server would.
#[doc(hidden)]
pub fn write_unchecked(
    charter: &Charter,
    roster: &Roster,
    records: &[Record],
    receipt: Receipt,
) -> String {
    let id = records.first().map_or(Hash::ZERO, |first| first.hash);
    let entries = records.iter().filter_map(|record| {
        let sealed = || Record { openings: Vec::new(), ..record.clone() }.read(&id);
        Some(entry_line(roster, record, &record.read(&id).or_else(|_| sealed()).ok()?))
    });
    line(&Header::of(charter)) + &entries.collect::<String>() + &line(&ReceiptLine { receipt })
}

fn first_value<T: serde::de::DeserializeOwned>(
    bytes: &[u8],
) -> Result<(T, usize), serde_json::Error> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter();
    let value = values.next().unwrap_or_else(|| serde_json::from_slice(b""))?;
    Ok((value, values.byte_offset()))
}

fn read_header(bytes: &[u8]) -> Result<(Header, usize), Unreadable> {
    if bytes.trim_ascii().is_empty() {
        return Err(Unreadable::NotATranscript("it is empty"));
    }
    let no_header = || {
        let otherwise = "it does not begin with a transcript's header";
        Unreadable::NotATranscript(wrapping(bytes).unwrap_or(otherwise))
    };
    let (value, length) = first_value::<Value>(bytes).map_err(|_| no_header())?;
    match value.get("rollbook_transcript").and_then(Value::as_u64).ok_or_else(no_header)? {
        version if version == u64::from(VERSION) => {
            serde_json::from_value(value).map(|header| (header, length)).map_err(|error| {
                Unreadable::BadLine { line: 1, why: crate::text::one_line(&error.to_string()) }
            })
        }
        version => Err(Unreadable::Unsupported(version)),
    }
}

/// Why JSON cannot be read, if the cause is what a chat or a forum has put round it.
#[doc(hidden)]
pub fn wrapping(bytes: &[u8]) -> Option<&'static str> {
    bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start).find_map(|line| {
        if line.starts_with(b"```") || line.starts_with(b"~~~") {
            return Some(
                "it is inside a Markdown code fence. Delete the fence, and all outside it",
            );
        }
        let is_tag = line.get(..5).is_some_and(|tag| tag.eq_ignore_ascii_case(b"[code"));
        is_tag.then_some("it is inside a forum's [code] tags. Delete them")
    })
}

/// Windows PowerShell and Notepad save text as UTF-16, or with a byte-order mark.
#[doc(hidden)]
pub fn utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (rest, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => return rest.into(),
    };
    let units: Vec<u16> = rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
    String::from_utf16_lossy(&units).into_bytes().into()
}
