//! Bringing a table into memory, and tidying up as it leaves.

use std::sync::Arc;

use rollbook_protocol::record::{Charter, Mismatch};
use rollbook_protocol::table::Table;
use rollbook_protocol::{Refusal, Seed};
use tokio::time::Instant;

use super::{LINGER, Runner};
use crate::gate::Address;
use crate::hub::Hub;
use crate::store::{Change, Cover, StoreError, Tenure};

impl From<Mismatch> for StoreError {
    fn from(mismatch: Mismatch) -> Self {
        StoreError::Damaged(mismatch.to_string())
    }
}

impl Runner {
    pub(super) async fn create(
        hub: &Arc<Hub>,
        tenure: &Tenure,
        charter: Charter,
        creator: Address,
    ) -> Result<Self, Refusal> {
        hub.store.check_writable()?;
        let (code, seed, time) = (charter.table, Seed(hub.random.bytes()), hub.clock.read());
        let (table, first) = Table::open(&hub.games, charter, seed, time.now)?;
        hub.gate.open_table(code, creator)?;
        let cover = Cover {
            seed,
            down: time.down,
            wake: None,
            listing: None,
            entries: 0,
            packed: 0,
            chat: Default::default(),
            notices: Default::default(),
        };
        let mut runner = Self::new(hub, tenure, table, cover, time.now);
        runner.linger = Instant::now() + LINGER;
        let change =
            Change { records: vec![first], cover: runner.changed_cover(time), ..tenure.change() };
        hub.store.commit(change).await.inspect_err(|_| hub.gate.close_table(code))?;
        runner.stored = Some(runner.cover.clone());
        hub.metrics.entries.add(1);
        tracing::info!(game = runner.table.state().charter().game, "a table is created");
        Ok(runner)
    }

    /// Rebuilds a table by folding its events, a page at a time so that other tables carry on.
    pub(super) async fn load(hub: &Arc<Hub>, tenure: &Tenure) -> Result<Option<Self>, StoreError> {
        let code = tenure.table;
        let cover = hub.store.cover(code).await?;
        let mut page = hub.store.records(code, 0).await?.into_iter();
        let (cover, first) = match (cover, page.next()) {
            (None, None) => return Ok(None),
            (Some(cover), Some(first)) => (cover, first),
            (None, Some(_)) => return Err(StoreError::Damaged("its seed is missing".into())),
            (Some(_), None) => return Err(StoreError::Damaged("its entries are missing".into())),
        };
        let mut table = Table::reopen(&hub.games, cover.seed, &first)?;
        let created_at = table.state().at();
        loop {
            for record in page {
                table.absorb(&record)?;
            }
            page = hub.store.records(code, table.ledger().next_seq()).await?.into_iter();
            if page.len() == 0 {
                break;
            }
        }
        if table.ledger().next_seq() < cover.entries || table.state().charter().table != code {
            return Err(StoreError::Damaged(
                "its last entries are missing, or they are another table's".into(),
            ));
        }
        let mut runner = Self::new(hub, tenure, table, cover.clone(), created_at);
        runner.stored = Some(cover);
        runner.recall_chat().await?;
        Ok(Some(runner))
    }

    /// Rewrites a finished game in long runs. The time that sled takes to recover grows with its
    /// number of values.
    pub(super) async fn pack(&mut self) -> Result<(), StoreError> {
        let finished = self.table.state().outcome().is_some();
        while finished
            && self.hub.store.cluster.is_none()
            && self.cover.packed < self.table.ledger().next_seq()
            && self.hub.store.check_writable().is_ok()
        {
            let records = self.hub.store.records(self.code, self.cover.packed).await?;
            let Some(last) = records.last() else { break };
            self.cover.packed = last.seq + 1;
            let cover = Some(self.cover.clone());
            self.hub
                .store
                .commit(Change { records, repack: true, cover, ..self.tenure.change() })
                .await?;
        }
        Ok(())
    }
}
