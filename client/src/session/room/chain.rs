//! Checking that a room's log only ever grows.

use rollbook_protocol::Hash;
use rollbook_protocol::record::Mismatch;
use rollbook_protocol::room::{Input, RoomReceipt, RoomRecord, SignedText};
use rollbook_protocol::wire::RoomAsk;
use serde_json::json;

use super::RoomClient;
use crate::Error;

/// An entry from a later release is no mismatch, as long as the chain holds.
fn check_link(record: &RoomRecord, seq: u64, previous: &Hash) -> Result<(), Mismatch> {
    match record.read(seq, previous) {
        Err(_) if record.seq == seq && record.too_new(previous).is_some() => Ok(()),
        read => read.map(drop),
    }
}

/// Whether these are the records from the first to the one that the receipt is for.
pub(crate) fn is_whole(records: &[RoomRecord], receipt: &RoomReceipt) -> bool {
    let head = (0..).zip(records).try_fold(Hash::ZERO, |previous, (seq, record)| {
        check_link(record, seq, &previous).map(|()| record.hash)
    });
    head.is_ok_and(|head| head == receipt.hash) && receipt.is_signed()
}

impl RoomClient {
    /// Adds what `records`, which are the start of the log, lack. The receipt is for the last.
    pub async fn complete_log(
        &mut self,
        records: &mut Vec<RoomRecord>,
    ) -> Result<RoomReceipt, Error> {
        // Asking from the start also has the server own up to any game that it has lost.
        let receipt = self.ask(RoomAsk::Log { from: 0 }).await?.receipt;
        let held = records.last().map(|last| (last.seq, last.hash));
        records.extend(self.records_after(held, &receipt).await?);
        Ok(receipt)
    }

    /// Takes the log as it now is, whatever was seen of it before.
    pub(crate) async fn trust_afresh(&mut self) -> Result<RoomReceipt, Error> {
        let receipt = self.exchange(RoomAsk::Log { from: u64::from(u32::MAX) }).await?.receipt;
        self.receipt = None;
        self.advance_to(receipt).await?;
        self.files.update(|known| known.receipt = Some(receipt))?;
        Ok(receipt)
    }

    pub(super) async fn check_entered(
        &mut self,
        act: &SignedText,
        receipt: RoomReceipt,
    ) -> Result<u64, Error> {
        let mut previous = self.receipt.map_or(Hash::ZERO, |seen| seen.hash);
        for record in self.advance_to(receipt).await? {
            let entry = record.read(record.seq, &previous);
            if entry.is_ok_and(|entry| matches!(entry.input, Input::Act(held) if held == *act)) {
                return Ok(record.seq);
            }
            previous = record.hash;
        }
        let what = "the server said that it holds your action, but left that out".into();
        Err(self.accuse(Mismatch { seq: receipt.seq, what }, &receipt))
    }

    /// Keeps a receipt that follows from the last one, and gives the records between them.
    pub(super) async fn advance_to(
        &mut self,
        receipt: RoomReceipt,
    ) -> Result<Vec<RoomRecord>, Error> {
        if (receipt.room, receipt.key) != (self.code(), self.files.server_key)
            || !receipt.is_signed()
        {
            let what = "its receipt is not signed by this server for this room".into();
            return Err(self.accuse(Mismatch { seq: receipt.seq, what }, &receipt));
        }
        let between = match self.receipt {
            Some(last) => self.records_after(Some((last.seq, last.hash)), &receipt).await?,
            None => Vec::new(),
        };
        self.files.update(|known| {
            // Another command may have got further meanwhile.
            if known.receipt.is_none_or(|kept| kept.seq < receipt.seq) {
                known.receipt = Some(receipt);
            }
        })?;
        self.receipt = Some(receipt);
        Ok(between)
    }

    async fn records_after(
        &mut self,
        mut head: Option<(u64, Hash)>,
        end: &RoomReceipt,
    ) -> Result<Vec<RoomRecord>, Error> {
        let (mut records, mut page) = (Vec::new(), Vec::new().into_iter());
        while head.is_none_or(|(seq, _)| seq < end.seq) {
            let (seq, previous) = head.map_or((0, Hash::ZERO), |(seq, hash)| (seq + 1, hash));
            if page.as_slice().is_empty() {
                page = self.exchange(RoomAsk::Log { from: seq }).await?.records.into_iter();
            }
            let withheld = Mismatch { seq, what: "the server withholds it".into() };
            let record: RoomRecord = page.next().ok_or_else(|| self.accuse(withheld, end))?;
            check_link(&record, seq, &previous).map_err(|wrong| self.accuse(wrong, end))?;
            head = Some((seq, record.hash));
            records.push(record);
        }
        let (seq, what) = match head {
            Some((seq, _)) if seq > end.seq => (seq, "the server once had it, and now has not"),
            Some((seq, hash)) if hash != end.hash => (seq, "the server has signed another history"),
            _ => return Ok(records),
        };
        Err(self.accuse(Mismatch { seq, what: what.into() }, end))
    }

    fn accuse(&self, mismatch: Mismatch, offered: &RoomReceipt) -> Error {
        let evidence =
            json!({ "mismatch": mismatch.to_string(), "kept": self.receipt, "offered": offered });
        let evidence = self.files.keep_evidence(&evidence).ok();
        Error::RoomMismatch { room: self.code(), mismatch, evidence }
    }
}
