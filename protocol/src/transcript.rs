//! A table's record as a file: JSON Lines with a header, a line for each entry, and a receipt.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::bytes::as_base64;
use crate::game::Games;
use crate::readable::Json;
use crate::record::{Charter, Mismatch, Opening, Reading, Receipt, Record};
use crate::replica::{Replica, survive};
use crate::story::Cast;
use crate::{Blob, Hash, PublicKey, TableCode};

const VERSION: u32 = 1;

/// A file that cannot be read as a transcript.
#[derive(Debug, thiserror::Error)]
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
    pub(crate) header: Header,
    pub(crate) records: Vec<Record>,
    pub(crate) readable: Vec<Readable>,
    pub(crate) receipts: Vec<Receipt>,
    /// It stops in the middle of a line.
    pub(crate) cut_off: bool,
}

impl Transcript {
    /// Writes the records, with whatever openings they have. It refuses those that a client would.
    pub fn write(
        games: &Games,
        records: &[Record],
        receipt: Option<&Receipt>,
    ) -> Result<String, Mismatch> {
        let first = records.first().ok_or(Mismatch { seq: 0, what: "it is missing".into() })?;
        let mut replica = Replica::new(games, first)?;
        let mut text = line(&Header::of(replica.state().charter()));
        for record in records {
            let reading = replica.accept(record)?;
            text += &survive(record.seq, || entry_line(replica.state().cast(), record, &reading))?;
        }
        text.extend(receipt.map(|&receipt| line(&ReceiptLine { receipt })));
        Ok(text)
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark. Spacing, line ends and key order are free.
    pub fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        let bytes = &*utf8(bytes);
        let (header, mut offset) = read_header(bytes)?;
        let mut transcript = Self {
            header,
            records: Vec::new(),
            readable: Vec::new(),
            receipts: Vec::new(),
            cut_off: false,
        };
        loop {
            let rest = bytes[offset..].trim_ascii_start();
            offset = bytes.len() - rest.len();
            if rest.is_empty() {
                return Ok(transcript);
            }
            match transcript.read_line(rest.trim_ascii_end()) {
                Ok(length) => offset += length,
                Err(error) if error.is_eof() => return Ok(Self { cut_off: true, ..transcript }),
                Err(error) => {
                    let line = error.line().max(1)
                        + bytes[..offset].iter().filter(|&&b| b == b'\n').count();
                    let why = error.to_string();
                    let why =
                        crate::text::one_line(why.split(" at line ").next().unwrap_or_default());
                    return Err(Unreadable::BadLine { line, why });
                }
            }
        }
    }

    pub fn table(&self) -> TableCode {
        self.header.table
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Returns the length of the line.
    fn read_line(&mut self, rest: &[u8]) -> Result<usize, serde_json::Error> {
        match first_value::<EntryLine>(rest) {
            Ok((EntryLine { seq, at, input, events, hash, raw, openings }, length)) => {
                self.records.push(Record { seq, hash, raw, openings });
                self.readable.push(Readable { at, input, events });
                Ok(length)
            }
            Err(not_an_entry) => match first_value::<Value>(rest)? {
                (value, _) if value.get("receipt").is_none() => Err(not_an_entry),
                _ => first_value(rest).map(|(ReceiptLine { receipt }, length)| {
                    self.receipts.push(receipt);
                    length
                }),
            },
        }
    }
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

fn entry_line(cast: &Cast, record: &Record, reading: &Reading) -> String {
    let mut json = Json::with_capacity(1024);
    json.raw(r#"{"seq":"#).value(&record.seq).raw(",").readable(cast, reading);
    json.raw(r#","hash":"#).value(&record.hash);
    json.raw(r#","raw":""#).raw(&as_base64::text(&record.raw));
    json.raw(r#"","openings":"#).value(&record.openings).raw("}\n");
    json.into_string()
}

/// Writes records that nobody has checked, as a dishonest server would.
#[doc(hidden)]
pub fn write_unchecked(
    charter: &Charter,
    cast: &Cast,
    records: &[Record],
    receipt: Receipt,
) -> String {
    let id = records.first().map_or(Hash::ZERO, |first| first.hash);
    let entries = records.iter().filter_map(|record| {
        let sealed = || Record { openings: Vec::new(), ..record.clone() }.read(&id);
        Some(entry_line(cast, record, &record.read(&id).or_else(|_| sealed()).ok()?))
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
    let no_header = || Unreadable::NotATranscript("it does not begin with a transcript's header");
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

/// Whether a file that begins so is meant to be a transcript. It reads only the header.
#[doc(hidden)]
pub fn begins_one(head: &[u8]) -> bool {
    !matches!(read_header(&utf8(head)), Err(Unreadable::NotATranscript(_)))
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
