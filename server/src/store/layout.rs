//! Where each thing lies on the disk.
//!
//! | Key | Document |
//! |---|---|
//! | `i` | the server's secret key |
//! | `t` | the clock |
//! | `s` | the standing, unless it is open |
//! | `c`, code | a table's cover |
//! | `e`, code, last sequence number | a run of its records |
//! | `m`, code, cursor | a chat message |
//! | `w`, uptime, code | nothing: an index of when to look at each unfinished table |
//! | `l`, creation time inverted, code | the listing of a public table |
//!
//! Numbers are 8 bytes, big-endian. A document is bincode, cut into values of at most 4 KiB whose
//! keys end in the part's number, in 2 bytes.

use std::io;

use rollbook_protocol::wire::Listing;
use rollbook_protocol::{TableCode, codec};
use serde::{Serialize, de::DeserializeOwned};

use super::StoreError;
use super::disk::{Disk, MAX_VALUE_BYTES, Write};

pub(super) const IDENTITY: &[u8] = b"i";
pub(super) const CLOCK: &[u8] = b"t";
pub(super) const STANDING: &[u8] = b"s";
pub(super) const COVERS: &[u8] = b"c";
pub(super) const RUNS: &[u8] = b"e";
pub(super) const WAKES: &[u8] = b"w";
pub(super) const LISTINGS: &[u8] = b"l";

pub(super) fn cover(table: TableCode) -> Vec<u8> {
    [COVERS, table.as_bytes()].concat()
}

pub(super) fn run(table: TableCode, last_seq: u64) -> Vec<u8> {
    [RUNS, table.as_bytes(), &last_seq.to_be_bytes()].concat()
}

pub(super) fn chat(table: TableCode, cursor: u64) -> Vec<u8> {
    [b"m".as_slice(), table.as_bytes(), &cursor.to_be_bytes()].concat()
}

pub(super) fn wake(uptime: u64, table: TableCode) -> Vec<u8> {
    [WAKES, &uptime.to_be_bytes(), table.as_bytes()].concat()
}

pub(super) fn listing(listing: &Listing) -> Vec<u8> {
    [LISTINGS, &(!listing.created_at).to_be_bytes(), listing.table.as_bytes()].concat()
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
    .map_err(|error| match error.kind() {
        // A bad checksum on a page.
        io::ErrorKind::InvalidData => StoreError::Damaged(error.to_string()),
        _ => error.into(),
    })?;
    documents.into_iter().map(|(key, bytes)| Ok((key, super::decode(&bytes)?))).collect()
}

pub(super) fn get<T: DeserializeOwned>(
    disk: &dyn Disk,
    key: &[u8],
) -> Result<Option<T>, StoreError> {
    Ok(read(disk, key, key, 1)?.pop().map(|(_, document)| document))
}
