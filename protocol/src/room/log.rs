//! A room's hash chain, and the server's receipts for it.

use serde::{Deserialize, Serialize};

use super::{Action, Founding, Input};
use crate::record::bytes::hash;
use crate::record::{Mismatch, Signer, Verifier};
use crate::table::TooNew;
use crate::{Hash, PublicKey, RoomCode, Signature, text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub seq: u64,
    pub at: u64,
    pub input: Input,
}

/// An entry as it is stored, sent and exported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomRecord {
    pub seq: u64,
    pub hash: Hash,
    /// The entry as JSON.
    pub raw: String,
}

fn entry_hash(previous: &Hash, raw: &str) -> Hash {
    hash("room entry", &[&previous.0, raw.as_bytes()])
}

impl RoomRecord {
    pub fn link(previous: &Hash, entry: &Entry) -> Self {
        let raw = serde_json::to_string(entry).unwrap_or_default();
        Self { seq: entry.seq, hash: entry_hash(previous, &raw), raw }
    }

    /// Checks that this is entry `seq` and follows `previous`, and reads it.
    pub fn read(&self, seq: u64, previous: &Hash) -> Result<Entry, Mismatch> {
        if self.seq != seq {
            let what = format!("expected entry {seq} here, but found entry {}", self.seq);
            return Err(Mismatch { seq, what });
        }
        if self.hash != entry_hash(previous, &self.raw) {
            return Err(self.mismatch("its hash is not the one that the chain gives"));
        }
        match serde_json::from_str::<Entry>(&self.raw) {
            Ok(entry) if entry.seq == seq => Ok(entry),
            Ok(entry) => {
                Err(self.mismatch(format!("its text says that it is entry {}", entry.seq)))
            }
            Err(error) => {
                Err(self
                    .mismatch(format!("it cannot be read: {}", text::quote(&error.to_string()))))
            }
        }
    }

    /// Whether a record that could not be folded is merely from a later release.
    pub fn too_new(&self, previous: &Hash) -> Option<TooNew> {
        let unknown = |error: serde_json::Error| error.to_string().starts_with("unknown ");
        let is_newer = self.hash == entry_hash(previous, &self.raw)
            && serde_json::from_str(&self.raw).map_or_else(unknown, |entry: Entry| {
                match entry.input {
                    Input::Found(Founding { rules, .. }) => rules > 1,
                    Input::Act(act) => {
                        serde_json::from_str::<Action>(&act.text).is_err_and(unknown)
                    }
                    _ => false,
                }
            });
        is_newer.then(|| TooNew(format!("what entry {} of the room holds", self.seq)))
    }

    pub(crate) fn mismatch(&self, what: impl Into<String>) -> Mismatch {
        Mismatch { seq: self.seq, what: what.into() }
    }
}

/// The server's signed word that a room's entry `seq` has this hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomReceipt {
    pub room: RoomCode,
    pub seq: u64,
    pub hash: Hash,
    pub key: PublicKey,
    pub signature: Signature,
}

impl RoomReceipt {
    pub fn sign(signer: &Signer, room: RoomCode, seq: u64, hash: Hash) -> Self {
        let signature = signer.sign(&Self::digest(room, seq, &hash));
        Self { room, seq, hash, key: signer.public_key(), signature }
    }

    /// Whether the key that it names really signed it.
    pub fn is_signed(&self) -> bool {
        let digest = Self::digest(self.room, self.seq, &self.hash);
        Verifier::new(&self.key).is_some_and(|key| key.verifies(&digest, &self.signature))
    }

    fn digest(room: RoomCode, seq: u64, entry: &Hash) -> Hash {
        hash("room receipt", &[room.as_bytes(), &seq.to_be_bytes(), &entry.0])
    }
}
