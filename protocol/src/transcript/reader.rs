//! Reading a transcript a line at a time, however large it is.

use std::io::Read;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{EntryLine, Header, Readable, ReceiptLine, Unreadable, first_value, read_header, utf8};
use crate::TableCode;
use crate::record::{Receipt, Record};

const BLOCK_BYTES: usize = 256 << 10;
const LONGEST_LINE_MIB: usize = 32;

/// What a transcript holds besides its entries' lines, and what an audit needs ahead of them.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Outline {
    pub(crate) header: Header,
    pub(crate) last: Option<Record>,
    pub(crate) receipts: Vec<Receipt>,
    /// It stops in the middle of a line.
    pub(crate) cut_off: bool,
}

impl Outline {
    /// Reads a whole transcript, and keeps none of its entries but the last.
    pub fn read(source: impl Read) -> Result<Self, Unreadable> {
        Self::read_with(source, |_, _| {})
    }

    pub(super) fn read_with(
        source: impl Read,
        mut keep: impl FnMut(&Record, Readable),
    ) -> Result<Self, Unreadable> {
        let (mut reader, header) = Reader::open(source)?;
        let mut last = None;
        while let Some((record, readable)) = reader.next_entry()? {
            keep(last.insert(record), readable);
        }
        Ok(Self { header, last, receipts: reader.receipts, cut_off: reader.cut_off })
    }

    pub fn table(&self) -> TableCode {
        self.header.table
    }
}

pub(crate) struct Reader<R> {
    source: R,
    is_exhausted: bool,
    /// Of UTF-16: the byte-order mark, and then half a pair that the last block ended with.
    undecoded: Vec<u8>,
    /// UTF-8, of which all before `start` has been read.
    window: Vec<u8>,
    start: usize,
    lines_before_window: usize,
    receipts: Vec<Receipt>,
    cut_off: bool,
}

enum Line {
    Entry(EntryLine),
    Receipt(Receipt),
}

impl<R: Read> Reader<R> {
    pub fn open(mut source: R) -> Result<(Self, Header), Unreadable> {
        let mut head = Vec::new();
        (&mut source).take(4).read_to_end(&mut head).map_err(Unreadable::from_io)?;
        let is_utf16 = matches!(head[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let (undecoded, window) =
            if is_utf16 { (head, Vec::new()) } else { (Vec::new(), utf8(&head).into_owned()) };
        let mut reader = Self {
            source,
            is_exhausted: false,
            undecoded,
            window,
            start: 0,
            lines_before_window: 0,
            receipts: Vec::new(),
            cut_off: false,
        };
        reader.read_more()?;
        let (header, length) = read_header(&reader.window)?;
        reader.start = length;
        Ok((reader, header))
    }

    /// Receipts are kept as they pass.
    pub fn next_entry(&mut self) -> Result<Option<(Record, Readable)>, Unreadable> {
        loop {
            self.start = self.window.len() - self.window[self.start..].trim_ascii_start().len();
            let rest = self.window[self.start..].trim_ascii_end();
            match read_line(rest) {
                Ok((Line::Entry(entry), length)) => {
                    self.start += length;
                    let EntryLine { seq, at, input, events, hash, raw, openings } = entry;
                    let readable = Readable { at, input, events };
                    return Ok(Some((Record { seq, hash, raw, openings }, readable)));
                }
                Ok((Line::Receipt(receipt), length)) => {
                    self.start += length;
                    self.receipts.push(receipt);
                }
                Err(error) if !error.is_eof() => {
                    return Err(self.bad_line(error.line().max(1), &why_not(rest, &error)));
                }
                Err(_) if self.is_exhausted => {
                    self.cut_off = !rest.is_empty();
                    return Ok(None);
                }
                Err(_) => self.read_more()?,
            }
        }
    }

    fn lines_read(&self) -> usize {
        let read = &self.window[..self.start];
        self.lines_before_window + read.iter().filter(|&&byte| byte == b'\n').count()
    }

    fn bad_line(&self, ahead: usize, why: &str) -> Unreadable {
        Unreadable::BadLine { line: self.lines_read() + ahead, why: crate::text::one_line(why) }
    }

    fn read_more(&mut self) -> Result<(), Unreadable> {
        self.lines_before_window = self.lines_read();
        self.window.drain(..std::mem::take(&mut self.start));
        if self.window.len() >= LONGEST_LINE_MIB << 20 {
            return Err(
                self.bad_line(1, &format!("it is over the limit of {LONGEST_LINE_MIB} MiB"))
            );
        }
        // A long line is parsed again with each block, so the blocks grow with it.
        let wanted = self.window.len().max(1).next_multiple_of(BLOCK_BYTES);
        let into = if self.undecoded.is_empty() { &mut self.window } else { &mut self.undecoded };
        let read = (&mut self.source).take(wanted as u64).read_to_end(into);
        self.is_exhausted = read.map_err(Unreadable::from_io)? < wanted;
        if let [0xff, .., 0xd8..=0xdb] | [0xfe, .., 0xd8..=0xdb, _] = self.undecoded[..] {
            self.decode(self.undecoded.len() - 2);
        } else if !self.undecoded.is_empty() {
            self.decode(self.undecoded.len());
        }
        Ok(())
    }

    fn decode(&mut self, end: usize) {
        self.window.extend_from_slice(&utf8(&self.undecoded[..end]));
        self.undecoded.drain(2..end);
    }
}

/// The next line and its length. One that is not all there gives an error that `is_eof`.
fn read_line(rest: &[u8]) -> Result<(Line, usize), serde_json::Error> {
    #[derive(Deserialize)]
    struct Kind {
        receipt: Option<IgnoredAny>,
    }
    let not_an_entry = match first_value(rest) {
        Ok((entry, length)) => return Ok((Line::Entry(entry), length)),
        Err(error) => error,
    };
    // A number that is cut off after its sign or its point would pass for a wrong one.
    let cut = rest.iter().rev().take_while(|byte| b"-+.eE".contains(byte)).count();
    first_value::<IgnoredAny>(if rest.starts_with(b"{") {
        &rest[..rest.len() - cut]
    } else {
        rest
    })?;
    match first_value(rest) {
        Ok((Kind { receipt: Some(_) }, _)) => first_value(rest)
            .map(|(ReceiptLine { receipt }, length)| (Line::Receipt(receipt), length)),
        _ => Err(not_an_entry),
    }
}

fn why_not(line: &[u8], error: &serde_json::Error) -> String {
    if line.starts_with(b"```") || line.starts_with(b"~~~") {
        return "it is a Markdown code fence. Delete it".into();
    }
    error.to_string().split(" at line ").next().unwrap_or_default().into()
}
