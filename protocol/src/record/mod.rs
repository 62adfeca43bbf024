//! The record of a table: a hash chain of entries, and the openings of its seals.
//!
//! Variants and fields are encoded by position. Variants are only ever appended.

pub(crate) mod bytes;
#[doc(hidden)]
pub mod codec;
mod event;
mod input;
pub(crate) mod moves;
pub(crate) mod name;
mod proof;
pub(crate) mod refusal;
mod seal;
pub(crate) mod seat;
mod share;

use serde::{Deserialize, Serialize};

pub use event::{Event, Lane, Outcome, Roll, Timer};
pub use input::{Act, Action, Body, Charter, Credential, Input, Pace, Proof, Versions};
pub use proof::{Place, Receipt, Signer, Verifier, post_hash};
pub use seal::{Audience, Lens, Opening, Reading, event_seal};
pub use share::Share;

use crate::record::bytes::{as_base64, hash};
use crate::{Blob, Hash};

/// One accepted input and all that it caused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Counts from 0.
    pub seq: u64,
    /// The server's clock, in milliseconds since 1970. It never runs backwards within a table.
    pub at: u64,
    pub input: Input,
    pub events: Vec<Event>,
}

/// An entry as it is stored, sent and exported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub seq: u64,
    pub hash: Hash,
    /// The entry's bytes.
    #[serde(with = "as_base64")]
    pub raw: Blob,
    /// Those that the holder of this record may see, in order of place.
    pub openings: Vec<Opening>,
}

impl Record {
    /// Encodes `entry` and chains it to the entry before.
    pub fn link(previous: &Hash, entry: &Entry, openings: Vec<Opening>) -> Self {
        let raw = Blob(codec::encode(entry));
        Self { seq: entry.seq, hash: entry_hash(previous, &raw.0), raw, openings }
    }

    pub fn entry(&self) -> Result<Entry, Mismatch> {
        codec::decode(&self.raw.0)
            .map_err(|error| self.mismatch(format!("its bytes are not an entry: {error}")))
    }

    /// Checks that this is entry `seq` and follows the entry whose hash is `previous`.
    pub fn check_link(&self, seq: u64, previous: &Hash) -> Result<(), Mismatch> {
        if self.seq != seq {
            let what = format!("expected entry {seq} here, but found entry {}", self.seq);
            return Err(Mismatch { seq, what });
        }
        let expected = entry_hash(previous, &self.raw.0);
        if self.hash != expected {
            let found = self.hash;
            return Err(
                self.mismatch(format!("the chain gives the hash {expected}, but it has {found}"))
            );
        }
        Ok(())
    }

    pub(crate) fn mismatch(&self, what: impl Into<String>) -> Mismatch {
        Mismatch { seq: self.seq, what: what.into() }
    }
}

pub fn entry_hash(previous: &Hash, raw: &[u8]) -> Hash {
    hash("entry", &[&previous.0, raw])
}

/// An entry that is not what it must be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("entry {seq} is wrong: {what}")]
pub struct Mismatch {
    pub seq: u64,
    pub what: String,
}
