//! What a session keeps in its home: credentials, receipts and evidence.

use std::time::Duration;

use rollbook_protocol::record::{Mismatch, Receipt, Record};
use rollbook_protocol::table::State;
use rollbook_protocol::{MemberId, PublicKey, TableCode, Token, text};
use serde_json::json;
use tokio::time::Instant;

use super::Role;
use crate::story::Story;
use crate::{Credentials, Error, Home, KnownTable, ServerUrl};

/// Each save waits for the disk, so a run of receipts shares one.
const SAVE_AFTER: Duration = Duration::from_millis(500);

pub(super) struct Keeper {
    home: Home,
    server: ServerUrl,
    key: PublicKey,
    table: TableCode,
    role: Role,
    credentials: Option<Credentials>,
    offered: Vec<Credentials>,
    receipt: Option<Receipt>,
    save_at: Option<Instant>,
}

impl Keeper {
    /// It must be made before subscribing, or another command may keep a receipt that is later
    /// than the history.
    pub fn new(
        home: &Home,
        server: &ServerUrl,
        key: PublicKey,
        table: TableCode,
        role: Role,
    ) -> Result<Self, Error> {
        home.check_key(server, key)?;
        let known = home.read(key, table)?;
        let known = known.as_ref();
        let or_fresh = |kept: Option<Credentials>| Some(kept.unwrap_or_else(Credentials::fresh));
        let credentials = match &role {
            Role::Own => or_fresh(known.and_then(|known| known.credentials)),
            Role::Bot(name) => or_fresh(known.and_then(|k| k.bots.get(&text::fold(name)).copied())),
            Role::Holder(credentials) => Some(*credentials),
            Role::Spectator => None,
        };
        let offered = known.filter(|_| matches!(role, Role::Own)).map(|known| &known.offered);
        Ok(Self {
            home: home.clone(),
            server: server.clone(),
            key,
            table,
            role,
            credentials,
            offered: offered.cloned().unwrap_or_default(),
            receipt: known.and_then(|known| known.receipt),
            save_at: None,
        })
    }

    pub fn credentials(&self) -> Option<Credentials> {
        self.credentials
    }

    pub fn token(&self) -> Option<Token> {
        self.credentials.map(|credentials| credentials.token)
    }

    pub fn member(&self, state: &State) -> Option<MemberId> {
        state.member_with(&self.token()?.hash())
    }

    pub fn receipt(&self) -> Option<Receipt> {
        self.receipt
    }

    pub fn save_at(&self) -> Option<Instant> {
        self.save_at
    }

    fn update<T>(&self, change: impl FnOnce(&mut KnownTable) -> T) -> Result<T, Error> {
        self.home.update(&self.server, self.key, self.table, change)
    }

    /// Saves the credentials before a join is sent. If another command has saved some meanwhile,
    /// those serve instead.
    pub fn save_credentials(&mut self) -> Result<Option<Credentials>, Error> {
        let Some(own) = self.credentials else { return Ok(None) };
        self.credentials = Some(self.update(|known| match &self.role {
            Role::Own => *known.credentials.get_or_insert(own),
            Role::Bot(name) => *known.bots.entry(text::fold(name)).or_insert(own),
            _ => own,
        })?);
        Ok(self.credentials)
    }

    /// Makes these credentials the home's own, unless that would lose another place at the table.
    pub fn adopt(&mut self, state: &State) -> Result<Result<(), MemberId>, Error> {
        let adopted = self.update(|known| {
            let held = known.credentials.and_then(|held| state.member_with(&held.token.hash()));
            match held.filter(|&held| Some(held) != self.member(state)) {
                Some(other) => return Err(other),
                None => known.credentials = self.credentials,
            }
            Ok(())
        })?;
        if adopted.is_ok() {
            self.role = Role::Own;
        }
        Ok(adopted)
    }

    /// Saves new credentials beside the old, before they are sent. Only the home's own can change.
    pub fn offer(&mut self) -> Result<Option<Credentials>, Error> {
        if !matches!(self.role, Role::Own) {
            return Ok(None);
        }
        let fresh = Credentials::fresh();
        self.update(|known| known.offered.push(fresh))?;
        self.offered.push(fresh);
        Ok(Some(fresh))
    }

    /// Changes to offered credentials once the table has accepted them.
    pub fn take_up_offer(&mut self, state: &State) -> Result<(), Error> {
        let works = |offered: &Credentials| state.member_with(&offered.token.hash()).is_some();
        if let Some(accepted) = self.offered.iter().copied().find(works) {
            self.update(|known| {
                known.credentials = Some(accepted);
                known.offered.retain(|offered| *offered != accepted);
            })?;
            self.offered.retain(|offered| *offered != accepted);
            self.credentials = Some(accepted);
        }
        Ok(())
    }

    /// Checks that the story is this table's and this server's, and holds the receipted entry.
    pub fn check_history(&self, story: &Story) -> Result<(), Mismatch> {
        let (charter, last) = (story.state().charter(), story.state().seq());
        if (charter.table, charter.server_key) != (self.table, self.key) {
            let what = format!(
                "it opens table {} under key {}, and not table {} under key {}",
                charter.table, charter.server_key, self.table, self.key
            );
            return Err(Mismatch { seq: 0, what });
        }
        match self.receipt {
            Some(Receipt { seq, .. }) if seq > last => Err(shortened(seq, last)),
            Some(receipt) => story.replica.check_receipt(&receipt),
            None => Ok(()),
        }
    }

    pub fn note_receipt(&mut self, story: &Story, receipt: Receipt) -> Result<(), Mismatch> {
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
        let saved = self.update(|known| {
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
        saved.map_err(|mismatch| self.accuse(mismatch, &story.records, &[], &[]))
    }

    /// Saves the evidence: the entries that were `held`, and what the server then offered.
    pub fn accuse(
        &self,
        mismatch: Mismatch,
        held: &[Record],
        offered: &[&Record],
        offered_receipts: &[Receipt],
    ) -> Error {
        let kept = self.home.read(self.key, self.table).ok().flatten().and_then(|k| k.receipt);
        let evidence = json!({
            "server": self.server,
            "server_key": self.key,
            "table": self.table,
            "mismatch": mismatch,
            "receipt": self.receipt,
            "kept_receipt": kept,
            "entries": held,
            "offered_entries": offered,
            "offered_receipts": offered_receipts,
        });
        let evidence = self.home.keep_evidence(self.table, &evidence).ok();
        Error::Mismatch { table: self.table, mismatch, evidence }
    }
}

pub(super) fn shortened(seq: u64, last: u64) -> Mismatch {
    let what = format!("the server had it before, but its history now ends at entry {last}");
    Mismatch { seq, what }
}
