//! A group of changes as the columns that `rollbook.append` takes.

use rollbook_protocol::codec;
use tokio_postgres::types::ToSql;

use super::signed;
use crate::store::Change;

pub(super) const APPEND: &str =
    "SELECT rollbook.append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)";

#[derive(Default)]
pub(super) struct Group {
    codes: Vec<String>,
    pub epochs: Vec<i64>,
    first_seqs: Vec<Option<i64>>,
    counts: Vec<i64>,
    metas: Vec<Option<Vec<u8>>>,
    wakes: Vec<Option<i64>>,
    listings: Vec<Option<Vec<u8>>>,
    listed_ats: Vec<Option<i64>>,
    entries: Rows,
    chat: Rows,
}

#[derive(Default)]
struct Rows {
    codes: Vec<String>,
    numbers: Vec<i64>,
    values: Vec<Vec<u8>>,
}

impl Rows {
    fn push(&mut self, code: &str, number: u64, value: &impl serde::Serialize) {
        self.codes.push(code.into());
        self.numbers.push(signed(number));
        self.values.push(codec::encode(value));
    }
}

impl Group {
    pub fn add(&mut self, change: &Change) {
        let code = change.table.to_string();
        // Each record has a row of its own, so there is nothing to repack.
        let records = if change.repack { &[] } else { change.records.as_slice() };
        records.iter().for_each(|record| self.entries.push(&code, record.seq, record));
        change.chat.iter().for_each(|said| self.chat.push(&code, said.message.cursor, said));
        let meta = change.meta.as_ref();
        let listing = meta.and_then(|meta| meta.listing.as_ref());
        self.codes.push(code);
        self.epochs.push(change.epoch);
        self.first_seqs.push(records.first().map(|record| signed(record.seq)));
        self.counts.push(records.len() as i64);
        self.metas.push(meta.map(codec::encode));
        self.wakes.push(meta.and_then(|meta| meta.wake).map(signed));
        self.listings.push(listing.map(codec::encode));
        self.listed_ats.push(listing.map(|listing| signed(listing.created_at)));
    }

    pub fn parameters(&self) -> [&(dyn ToSql + Sync); 14] {
        [
            &self.codes,
            &self.epochs,
            &self.first_seqs,
            &self.counts,
            &self.metas,
            &self.wakes,
            &self.listings,
            &self.listed_ats,
            &self.entries.codes,
            &self.entries.numbers,
            &self.entries.values,
            &self.chat.codes,
            &self.chat.numbers,
            &self.chat.values,
        ]
    }
}
