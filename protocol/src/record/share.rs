//! A witness's answer to a hold.

use serde::{Deserialize, Serialize};

use crate::record::bytes::hash;
use crate::{Hash, MemberId, Signature};

/// A secret that the server learns only once the input that it serves is in the chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Share {
    pub witness: MemberId,
    /// Counts a table's holds from 0.
    pub hold: u64,
    pub value: Hash,
    pub next_promise: Hash,
    pub signature: Signature,
}

impl Share {
    /// What the witness signs. `table` is the first entry's hash, and `held` that of the hold's.
    pub fn digest(&self, table: &Hash, held: &Hash) -> Hash {
        let (witness, hold) = (u64::from(self.witness.0).to_be_bytes(), self.hold.to_be_bytes());
        hash("answer", &[&table.0, &witness, &hold, &held.0, &self.value.0, &self.next_promise.0])
    }
}
