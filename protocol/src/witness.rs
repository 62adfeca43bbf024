//! Being a witness: which share to give for a hold, and when to give none.
//!
//! It stores and sends nothing. A client wraps it with both.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::record::bytes::hash;
use crate::record::{Receipt, Share, Signer};
use crate::table::replica::Replica;
use crate::table::{Hold, State};
use crate::wire::Intent;
use crate::{Hash, MemberId, PublicKey, SecretKey, Seed, Signature, dice};

/// One witness at one table.
#[derive(Clone)]
pub struct Witness {
    seed: Seed,
    table: Hash,
    signer: Signer,
}

/// The last hold that a witness answered. It must outlive a crash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answered {
    pub hold: u64,
    /// The hold's entry, and its hash.
    pub seq: u64,
    pub hash: Hash,
    /// For that entry or a later one.
    pub receipt: Receipt,
}

/// The server signed one history that the witness answered, and another that lacks that hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fork {
    pub answered: Answered,
    pub shown: Receipt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// No hold waits for this witness, or no receipt covers it yet.
    Nothing,
    /// Store `remember` durably, and only then send the share.
    Answer { remember: Answered, share: Share },
    /// This very hold was answered before, so the share can be sent again.
    Again(Share),
    /// Keep it, show it, and answer nothing more at this table.
    Fork(Box<Fork>),
    /// Why it is not safe to answer, as a sentence.
    Refuse(String),
}

impl Witness {
    /// `table` is the first entry's hash, so that one seed can serve many tables.
    pub fn new(seed: &Seed, table: Hash) -> Self {
        let signer = Signer::new(&SecretKey(hash("witness", &[&seed.0, &table.0]).0));
        Self { seed: *seed, table, signer }
    }

    pub fn key(&self) -> PublicKey {
        self.signer.public_key()
    }

    /// How it joins. `member_key` signs that input, as for a seat.
    pub fn intent(&self, name: &str, member_key: Option<PublicKey>) -> Intent {
        let promise = dice::promise(&self.value(0));
        Intent::Witness { name: name.into(), key: member_key, witness_key: self.key(), promise }
    }

    /// Who it is at the table, unless it has not joined or was dropped.
    pub fn member(&self, state: &State) -> Option<MemberId> {
        let key = self.key();
        state.witnesses.remaining.iter().find(|it| it.key == key).map(|it| it.member)
    }

    /// The answer to a hold, unchecked. An honest witness gives only what [`Self::decide`] does.
    pub fn share(&self, member: MemberId, hold: &Hold) -> Share {
        let mut share = Share {
            witness: member,
            hold: hold.n,
            value: self.value(hold.n),
            next_promise: dice::promise(&self.value(hold.n + 1)),
            signature: Signature([0; 64]),
        };
        share.signature = self.signer.sign(&share.digest(&self.table, &hold.hash));
        share
    }

    /// `replica` must be one that checks, `receipt` is the latest, and `last` is what was stored.
    pub fn decide(
        &self,
        replica: &Replica,
        receipt: Option<&Receipt>,
        last: Option<&Answered>,
    ) -> Decision {
        let (state, ledger) = (replica.state(), replica.ledger());
        let Some(receipt) = receipt.filter(|receipt| receipt.seq < ledger.next_seq()) else {
            return Decision::Nothing;
        };
        let member = self.member(state).filter(|&id| state.awaited_witnesses().any(|it| it == id));
        let asked = member.zip(state.hold().filter(|hold| hold.seq <= receipt.seq));
        let forked = last.filter(|last| {
            let is_rewritten = last.seq <= receipt.seq && ledger.hash(last.seq) != Some(last.hash);
            // A shorter history is only behind, unless it has come as far in its holds.
            let is_ahead = asked.is_some_and(|(_, it)| it.n >= last.hold && it.seq < last.seq);
            is_rewritten || is_ahead
        });
        if asked.is_none() && forked.is_none() {
            return Decision::Nothing;
        }
        if let Err(mismatch) = replica.check_receipt(receipt) {
            return Decision::Refuse(format!(
                "The server's receipt does not hold: {}.",
                mismatch.what
            ));
        }
        if let Some(&answered) = forked {
            return Decision::Fork(Box::new(Fork { answered, shown: *receipt }));
        }
        let Some((member, hold)) = asked else { return Decision::Nothing };
        let next = last.map_or(0, |last| last.hold.saturating_add(1));
        if last.is_some_and(|last| last.hash == hold.hash) {
            Decision::Again(self.share(member, hold))
        } else if hold.n == next {
            let remember =
                Answered { hold: hold.n, seq: hold.seq, hash: hold.hash, receipt: *receipt };
            Decision::Answer { remember, share: self.share(member, hold) }
        } else if hold.n < next {
            Decision::Nothing
        } else {
            Decision::Refuse(
                "This witness has answered from another copy, or has lost what it stored, so it \
                 cannot be sure of answering only once. Use the other copy, or have the host drop it."
                    .into(),
            )
        }
    }

    fn value(&self, n: u64) -> Hash {
        hash("share", &[&self.seed.0, &self.table.0, &n.to_be_bytes()])
    }
}

impl fmt::Display for Fork {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { answered: Answered { hold, seq, hash, .. }, shown } = self;
        write!(
            f,
            "The server has signed two histories of table {}. This witness gave share {hold} for \
             entry {seq} with the hash {hash}, and was then shown another history, whose entry {} \
             has the hash {}.",
            shown.table, shown.seq, shown.hash
        )
    }
}
