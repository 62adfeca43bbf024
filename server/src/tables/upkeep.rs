//! What happens to tables without anybody's asking: deadlines, deletions on other nodes, the count.

use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::TableCode;
use tokio::sync::mpsc;

use super::registry::Tables;
use super::request::Request;
use super::retention::Keep;
use crate::clock;
use crate::rooms::Rooms;
use crate::services::Services;
use crate::store::StoreError;

/// The most tables woken in one tick, so that a backlog does not fill memory.
const WAKINGS: usize = 256;
const RECOUNT: Duration = Duration::from_secs(5);

impl Tables {
    pub fn start(
        services: Arc<Services>,
        rooms: Arc<Rooms>,
        evictions: Option<mpsc::UnboundedReceiver<TableCode>>,
    ) -> Arc<Self> {
        let tables = Arc::new(Self::new(services.clone(), rooms));
        services.spawn(tables.clone().keep_count());
        services.spawn(tables.clone().wake_tables());
        if let Some(keep) = Keep::of(&services.config) {
            services.spawn(tables.clone().expire(keep));
        }
        if let Some(evictions) = evictions {
            services.spawn(tables.clone().obey(evictions));
        }
        tables
    }

    async fn obey(self: Arc<Self>, mut evictions: mpsc::UnboundedReceiver<TableCode>) {
        while let Some(table) = evictions.recv().await {
            self.forget(table).await;
        }
        self.services.stopping.send_replace(true);
    }

    /// Tables begin and end without the limiter's knowing: on other nodes, and in commits that seemed
    /// to fail.
    async fn recount(&self) -> Result<(), StoreError> {
        if let Some(cluster) = &self.services.store.cluster {
            for table in cluster.ended(&self.services.limiter.created()).await? {
                self.services.limiter.close_table(table);
            }
        }
        self.services.limiter.set_tables(self.services.store.unfinished().await?);
        Ok(())
    }

    async fn keep_count(self: Arc<Self>) {
        let mut failures = 0;
        loop {
            tokio::time::sleep(RECOUNT).await;
            let so_far = self.services.metrics.failed_commits.get();
            if (self.services.store.cluster.is_some() || so_far > failures)
                && self.recount().await.is_ok()
            {
                failures = so_far;
            }
        }
    }

    /// Deadlines fire for tables that are not in memory, from an index of when each is due.
    async fn wake_tables(self: Arc<Self>) {
        loop {
            tokio::time::sleep(clock::TICK).await;
            if self.services.store.check_writable().is_err() {
                continue;
            }
            let (time, skip) = (self.services.clock.read(), self.set_aside_codes());
            for table in self
                .services
                .store
                .due(time.uptime_at(time.now), WAKINGS, skip)
                .await
                .unwrap_or_default()
            {
                self.send(table, Request::Wake);
            }
        }
    }
}
