//! What is remembered of every entry: its hash, and its input's id.

use std::collections::HashMap;

use super::State;
use super::edition::Format;
use crate::record::{Act, Action, Input, Mismatch, Reading, Receipt, Record};
use crate::{Hash, InputId, MemberId};

#[derive(Clone, Debug)]
pub struct Ledger {
    format: Format,
    hashes: Vec<Hash>,
    accepted: HashMap<InputId, Accepted>,
}

#[derive(Clone, Copy, Debug)]
struct Accepted {
    seq: u64,
    /// Enough of the sender's token hash to tell a retry from another sender's clashing id.
    sender: [u8; 16],
    by: Option<MemberId>,
}

impl Ledger {
    pub(super) fn new(table: &State) -> Self {
        Self { format: table.edition.format, hashes: Vec::new(), accepted: HashMap::new() }
    }

    /// The number of entries, which is the next one's sequence number.
    pub fn next_seq(&self) -> u64 {
        self.hashes.len() as u64
    }

    pub fn hash(&self, seq: u64) -> Option<Hash> {
        self.hashes.get(usize::try_from(seq).ok()?).copied()
    }

    pub fn head(&self) -> Hash {
        self.hashes.last().copied().unwrap_or(Hash::ZERO)
    }

    /// The entry that holds the input with this id.
    pub fn seq_of(&self, id: &InputId) -> Option<u64> {
        self.accepted.get(id).map(|accepted| accepted.seq)
    }

    /// The same, if it was sent with this token, or as the member whom the token stands for.
    pub fn retry_of(&self, id: &InputId, token_hash: &Hash, by: Option<MemberId>) -> Option<u64> {
        let own = self.accepted.get(id).filter(|accepted| {
            accepted.sender == token_hash.first_half() || (by.is_some() && accepted.by == by)
        });
        own.map(|accepted| accepted.seq)
    }

    /// Checks a receipt's hash against the chain. One for a later entry passes.
    pub(crate) fn check_against(&self, receipt: &Receipt) -> Result<(), Mismatch> {
        match self.hash(receipt.seq) {
            Some(hash) if hash != receipt.hash => Err(Mismatch {
                seq: receipt.seq,
                what: format!(
                    "the server signed a receipt for the hash {}, but this history has {hash}",
                    receipt.hash
                ),
            }),
            _ => Ok(()),
        }
    }

    /// Checks that `record` comes next in the chain, and reads it.
    pub(crate) fn read_next(&self, record: &Record) -> Result<Reading, Mismatch> {
        record.check_link(self.next_seq(), &self.head())?;
        self.format.read(record, &self.hash(0).unwrap_or(record.hash))
    }

    /// `before` is the state that the entry has not yet changed.
    pub(crate) fn push(
        &mut self,
        hash: Hash,
        input: &Input,
        action: Option<&Action>,
        before: &State,
    ) {
        if let Input::Act(act) = input {
            self.note(act, action, before);
        }
        self.push_hash(hash);
    }

    pub(super) fn push_hash(&mut self, hash: Hash) {
        self.hashes.push(hash);
    }

    pub(super) fn note(&mut self, act: &Act, action: Option<&Action>, before: &State) {
        let sender = before.credential_for(act.by, action).map_or(Hash::ZERO, |c| c.token_hash);
        let accepted = Accepted { seq: self.next_seq(), sender: sender.first_half(), by: act.by };
        self.accepted.insert(act.id, accepted);
    }
}
