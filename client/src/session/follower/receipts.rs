//! What a follower keeps in its home: the latest receipt, and the evidence of a mismatch.

use std::time::Duration;

use rollbook_protocol::Refusal;
use rollbook_protocol::record::{Mismatch, Receipt, Record};
use serde_json::json;
use tokio::time::Instant;

use crate::Error;
use crate::home::TableFiles;
use crate::story::{Story, too_new_among};

/// Each save waits for the disk, so a run of receipts shares one.
const SAVE_AFTER: Duration = Duration::from_millis(500);

pub(super) struct Receipts {
    pub files: TableFiles,
    receipt: Option<Receipt>,
    save_at: Option<Instant>,
}

impl Receipts {
    /// They must be read before subscribing, or another command may keep a receipt that is later
    /// than the history.
    pub fn read(files: TableFiles) -> Result<Self, Error> {
        let receipt = files.read()?.and_then(|known| known.receipt);
        Ok(Self { files, receipt, save_at: None })
    }

    pub fn latest(&self) -> Option<Receipt> {
        self.receipt
    }

    pub fn save_at(&self) -> Option<Instant> {
        self.save_at
    }

    /// Checks that the story is this table's and this server's, and holds the receipted entry.
    pub fn check_history(&self, story: &Story) -> Result<(), Mismatch> {
        let (charter, last) = (story.state().charter(), story.state().seq());
        if (charter.table, charter.server_key) != (self.files.table, self.files.server_key) {
            let what = format!(
                "it opens table {} under key {}, and not table {} under key {}",
                charter.table, charter.server_key, self.files.table, self.files.server_key
            );
            return Err(Mismatch { seq: 0, what });
        }
        match self.receipt {
            Some(Receipt { seq, .. }) if seq > last => Err(shortened(seq, last)),
            Some(receipt) => story.replica.check_receipt(&receipt),
            None => Ok(()),
        }
    }

    pub fn note(&mut self, story: &Story, receipt: Receipt) -> Result<(), Mismatch> {
        story.replica.check_receipt(&receipt)?;
        let is_later = self.receipt.is_none_or(|kept| kept.seq < receipt.seq);
        if is_later && receipt.seq <= story.state().seq() {
            self.receipt = Some(receipt);
            self.save_at.get_or_insert_with(|| Instant::now() + SAVE_AFTER);
        }
        Ok(())
    }

    /// Keeps the latest receipt, but never in place of one that contradicts the story.
    pub fn save(&mut self, story: &Story) -> Result<(), Error> {
        self.save_at = None;
        let saved = self.files.update(|known| {
            if let Some(kept) = known.receipt {
                story.replica.check_receipt(&kept)?;
            }
            let seq = |receipt: Option<Receipt>| receipt.map(|receipt| receipt.seq);
            if seq(known.receipt) < seq(self.receipt) {
                known.receipt = self.receipt;
            }
            known.finished |= story.state().outcome().is_some();
            Ok(())
        })?;
        saved.map_err(|mismatch| self.accuse(mismatch, &story.evidence(), &[], &[]))
    }

    /// Saves the evidence: the entries that were `held`, and what the server then offered. An
    /// entry that is merely from a later release is no ground to accuse anybody.
    pub fn accuse(
        &self,
        mismatch: Mismatch,
        held: &[Record],
        offered: &[&Record],
        offered_receipts: &[Receipt],
    ) -> Error {
        if let Some(too_new) = too_new_among(offered.iter().copied().chain(held), mismatch.seq) {
            return Refusal::from(too_new).into();
        }
        let kept = self.files.read().ok().flatten().and_then(|k| k.receipt);
        let evidence = json!({
            "server": self.files.server,
            "server_key": self.files.server_key,
            "table": self.files.table,
            "mismatch": mismatch,
            "receipt": self.receipt,
            "kept_receipt": kept,
            "entries": held,
            "offered_entries": offered,
            "offered_receipts": offered_receipts,
        });
        let evidence = self.files.keep_evidence(&evidence).ok();
        Error::Mismatch { table: self.files.table, mismatch, evidence }
    }
}

pub(super) fn shortened(seq: u64, last: u64) -> Mismatch {
    let what = format!("the server had it before, but its history now ends at entry {last}");
    Mismatch { seq, what }
}
