//! Where each thing lies on the disk.
//!
//! | Key | Document |
//! |---|---|
//! | `i` | the server's secret key |
//! | `t` | the clock |
//! | `s` | the lifecycle, unless it is open |
//! | `c`, code | a table's metadata |
//! | `e`, code, last sequence number | a run of its records |
//! | `m`, code, cursor | a chat message |
//! | `u`, code | nothing: the table is deleted, but some of it may still lie here |
//! | `w`, uptime, code | nothing: an index of when to look at each unfinished table |
//! | `l`, creation time inverted, code | the listing of a public table |
//! | `r`, code | where a room's log ends |
//! | `q`, code, sequence number | one of its records |
//! | `p`, code, slot | one of its notice settings |
//!
//! Numbers are 8 bytes, big-endian. A document is bincode, cut into values of at most 4 KiB whose
//! keys end in the part's number, in 2 bytes.

use std::io;
use std::ops::Range;

use rollbook_protocol::{RoomCode, TableCode, codec};
use serde::{Serialize, de::DeserializeOwned};

use super::disk::{Disk, MAX_VALUE_BYTES, Write};
use super::{StoreError, StoredListing};

pub(super) const IDENTITY: &[u8] = b"i";
pub(super) const CLOCK: &[u8] = b"t";
pub(super) const LIFECYCLE: &[u8] = b"s";
pub(super) const TABLE_METAS: &[u8] = b"c";
pub(super) const RUNS: &[u8] = b"e";
const CHAT: &[u8] = b"m";
/// It sorts next to the clock, whose page every commit proves to be sound.
pub(super) const DELETED: &[u8] = b"u";
pub(super) const WAKES: &[u8] = b"w";
pub(super) const LISTINGS: &[u8] = b"l";
pub(super) const ROOM_HEADS: &[u8] = b"r";
pub(super) const ROOM_RECORDS: &[u8] = b"q";
pub(super) const ROOM_SETTINGS: &[u8] = b"p";

pub(super) fn meta(table: TableCode) -> Vec<u8> {
    [TABLE_METAS, table.as_bytes()].concat()
}

/// All of a table's keys, but for those in the indexes.
pub(super) fn all_of(table: TableCode) -> [Range<Vec<u8>>; 3] {
    [TABLE_METAS, RUNS, CHAT].map(|kind| under(&[kind, table.as_bytes()].concat()))
}

pub(super) fn under(prefix: &[u8]) -> Range<Vec<u8>> {
    prefix.to_vec()..after(prefix)
}

pub(super) fn deleted(table: TableCode) -> Vec<u8> {
    [DELETED, table.as_bytes()].concat()
}

pub(super) fn run(table: TableCode, last_seq: u64) -> Vec<u8> {
    [RUNS, table.as_bytes(), &last_seq.to_be_bytes()].concat()
}

pub(super) fn chat(table: TableCode, cursor: u64) -> Vec<u8> {
    [CHAT, table.as_bytes(), &cursor.to_be_bytes()].concat()
}

pub(super) fn wake(uptime: u64, table: TableCode) -> Vec<u8> {
    [WAKES, &uptime.to_be_bytes(), table.as_bytes()].concat()
}

pub(super) fn listing(listing: &StoredListing) -> Vec<u8> {
    [LISTINGS, &(!listing.created_at).to_be_bytes(), listing.table.as_bytes()].concat()
}

pub(super) fn room_head(room: RoomCode) -> Vec<u8> {
    [ROOM_HEADS, room.as_bytes()].concat()
}

pub(super) fn room_record(room: RoomCode, seq: u64) -> Vec<u8> {
    [ROOM_RECORDS, room.as_bytes(), &seq.to_be_bytes()].concat()
}

pub(super) fn room_setting(room: RoomCode, slot: u64) -> Vec<u8> {
    [ROOM_SETTINGS, room.as_bytes(), &slot.to_be_bytes()].concat()
}

/// The code that a document's key ends in.
pub(super) fn code_in(key: &[u8]) -> Option<TableCode> {
    str::from_utf8(key.last_chunk::<{ TableCode::LEN }>()?).ok()?.parse().ok()
}

/// A bound above every key that begins with `prefix`.
pub(super) fn after(prefix: &[u8]) -> Vec<u8> {
    [prefix, &[0xff; 24]].concat()
}

/// Writes a document that is new, or no shorter than the one that it replaces.
pub(super) fn put<T: Serialize + ?Sized>(writes: &mut Vec<Write>, key: &[u8], document: &T) {
    let bytes = codec::encode(document);
    let parts = bytes.len().div_ceil(MAX_VALUE_BYTES).max(1);
    let mut chunks = bytes.chunks(MAX_VALUE_BYTES);
    for part in 0..u16::try_from(parts).expect("no document comes near 256 MiB") {
        writes.push((
            [key, &part.to_be_bytes()].concat(),
            Some(chunks.next().unwrap_or_default().to_vec()),
        ));
    }
}

/// Removes the documents with keys in `first..=last`. A later write to one of them stands.
pub(super) fn remove(
    disk: &dyn Disk,
    writes: &mut Vec<Write>,
    first: &[u8],
    last: &[u8],
) -> io::Result<()> {
    disk.scan(first, &after(last), &mut |key, _| {
        writes.push((key.to_vec(), None));
        true
    })
}

/// The documents with keys in `first..=last`, each with its key, until `bytes` have been read.
/// One that is damaged is an error only when it comes first.
pub(super) fn read<T: DeserializeOwned>(
    disk: &dyn Disk,
    first: &[u8],
    last: &[u8],
    bytes: usize,
) -> Result<Vec<(Vec<u8>, T)>, StoreError> {
    let mut documents: Vec<(Vec<u8>, Vec<u8>)> = Vec::new();
    let mut so_far = 0;
    disk.scan(first, &after(last), &mut |key, value| {
        let document_key = &key[..key.len().saturating_sub(2)];
        match documents.last_mut() {
            Some((begun, parts)) if begun == document_key => parts.extend_from_slice(value),
            _ if so_far >= bytes => return false,
            _ => documents.push((document_key.to_vec(), value.to_vec())),
        }
        so_far += key.len() + value.len();
        true
    })
    .map_err(StoreError::reading)?;
    let mut read = Vec::new();
    for (key, bytes) in documents {
        match super::decode(&bytes) {
            Ok(document) => read.push((key, document)),
            Err(error) if read.is_empty() => return Err(error),
            Err(_) => break,
        }
    }
    Ok(read)
}

pub(super) fn get<T: DeserializeOwned>(
    disk: &dyn Disk,
    key: &[u8],
) -> Result<Option<T>, StoreError> {
    Ok(read(disk, key, key, 1)?.pop().map(|(_, document)| document))
}
