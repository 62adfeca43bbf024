//! Bringing a table into memory, and tidying up as it leaves.

use std::sync::Arc;

use rollbook_protocol::record::Charter;
use rollbook_protocol::table::Table;
use rollbook_protocol::{Refusal, Seed};
use tokio::time::Instant;

use super::{LINGER, Runner};
use crate::limits::{Address, Rate};
use crate::rooms::Rooms;
use crate::services::Services;
use crate::store::{self, Change, Claim, NoticeSettings, StoreError, StoredWebhook, TableMeta};

impl Runner {
    pub(super) async fn create(
        services: &Arc<Services>,
        rooms: &Arc<Rooms>,
        claim: &Claim,
        charter: Charter,
        creator: Address,
        webhook: Option<StoredWebhook>,
    ) -> Result<Self, Refusal> {
        services.store.check_writable()?;
        let (code, seed, time) =
            (charter.table, Seed(services.random.bytes()), services.clock.read());
        let (table, first) = Table::open(&services.games, charter, seed, time.now)?;
        if let Some(room) = table.state().room() {
            services.limiter.check(creator, Rate::Guesses)?;
            let check = |_| rooms.check_charter(room, table.state().charter());
            Box::pin(services.limiter.look_up(creator, check)).await?;
        }
        services.limiter.open_table(code, creator)?;
        let meta = TableMeta {
            seed,
            down: time.down,
            wake: None,
            listing: None,
            entries: 0,
            packed: 0,
            chat: Default::default(),
            notices: NoticeSettings { table: webhook, ..Default::default() },
        };
        let mut runner = Self::new(services, claim, table, meta, time.now).in_its_room(rooms);
        runner.record_bytes = store::weight(&first) as u64;
        runner.linger = Instant::now() + LINGER;
        let change =
            Change { records: vec![first], meta: runner.changed_meta(time), ..claim.change() };
        services.store.commit(change).await.inspect_err(|_| services.limiter.close_table(code))?;
        runner.stored = Some(runner.meta.clone());
        services.metrics.entries.add(1);
        tracing::info!(game = runner.table.state().charter().game, "a table is created");
        Ok(runner)
    }

    /// Rebuilds a table by folding its events, a page at a time so that other tables carry on.
    pub(super) async fn load(
        services: &Arc<Services>,
        claim: &Claim,
    ) -> Result<Option<Self>, StoreError> {
        let code = claim.table;
        let meta = services.store.meta(code).await?;
        let mut page = services.store.records(code, 0).await?.into_iter();
        let (meta, first) = match (meta, page.next()) {
            (None, None) => return Ok(None),
            (Some(meta), Some(first)) => (meta, first),
            (None, Some(_)) => return Err(StoreError::Damaged("its seed is missing".into())),
            (Some(_), None) => return Err(StoreError::Damaged("its entries are missing".into())),
        };
        let mut table = Table::reopen(&services.games, meta.seed, &first)?;
        let created_at = table.state().at();
        let mut record_bytes = store::weight(&first);
        loop {
            for record in page {
                record_bytes += store::weight(&record);
                table.absorb(&record)?;
            }
            page = services.store.records(code, table.ledger().next_seq()).await?.into_iter();
            if page.len() == 0 {
                break;
            }
        }
        if table.ledger().next_seq() < meta.entries || table.state().charter().table != code {
            return Err(StoreError::Damaged(
                "its last entries are missing, or they are another table's".into(),
            ));
        }
        let mut runner = Self::new(services, claim, table, meta.clone(), created_at);
        (runner.stored, runner.record_bytes) = (Some(meta), record_bytes as u64);
        runner.recall_chat().await?;
        Ok(Some(runner))
    }

    /// Rewrites a finished game in long runs. The time that sled takes to recover grows with its
    /// number of values.
    pub(super) async fn pack(&mut self) -> Result<(), StoreError> {
        let finished = self.table.state().outcome().is_some();
        while finished
            && self.services.store.cluster.is_none()
            && self.meta.packed < self.table.ledger().next_seq()
            && self.services.store.check_writable().is_ok()
        {
            let records = self.services.store.records(self.code, self.meta.packed).await?;
            let Some(last) = records.last() else { break };
            self.meta.packed = last.seq + 1;
            let meta = Some(self.meta.clone());
            self.services
                .store
                .commit(Change { records, repack: true, meta, ..self.claim.change() })
                .await?;
        }
        Ok(())
    }
}
