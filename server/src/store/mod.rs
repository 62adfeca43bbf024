//! Storage. A commit returns only when its change is synced to disk.

mod claim;
mod damage;
mod database;
mod disk;
mod error;
mod folder;
mod layout;
mod local;
mod postgres;
mod rooms;
mod sled_disk;
mod stored;
mod stored_wire;
mod table_copy;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use rollbook_protocol::record::Record;
use rollbook_protocol::{SecretKey, TableCode};
use tokio::sync::{mpsc, oneshot, watch};

pub(crate) use claim::Claim;
pub(crate) use damage::Damage;
pub(crate) use database::{Database, ServerMeta};
pub(crate) use disk::Disk;
pub(crate) use error::StoreError;
pub(crate) use folder::Folder;
pub(crate) use local::Local;
#[cfg(test)]
pub(crate) use postgres::throwaway::Throwaway;
pub(crate) use postgres::{Peer, Postgres, Whose};
pub(crate) use rooms::{RoomChange, RoomHead, RoomSetting, RoomStore};
pub(crate) use sled_disk::{LogReader, SledDisk};
pub(crate) use stored::{Change, ChatMarks, Lifecycle, NoticeSettings, StoredChat, TableMeta};
pub(crate) use stored_wire::{StoredListing, StoredMessage, StoredWebhook};

use crate::clock::{Clock, Wall};
use crate::metrics::Metrics;
use crate::random::Random;
use error::decode;
use postgres::LeaseRenewer;
use writer::{Job, Writer};

/// About how much one read returns, so that no reader holds much memory or a thread for long.
const PAGE_BYTES: usize = 64 * 1024;

/// Roughly a record's stored size.
pub(crate) fn weight(record: &Record) -> usize {
    40 + record.raw.0.len()
        + record.openings.iter().map(|opening| 20 + opening.bytes.0.len()).sum::<usize>()
}

/// Reads can show a change whose sync is still under way. So a reader goes no further into a table
/// than that table's runner has told it to.
pub(crate) struct Store {
    database: Arc<dyn Database>,
    /// The same database, if other nodes may share it.
    pub cluster: Option<Arc<Postgres>>,
    jobs: mpsc::UnboundedSender<Job>,
    failure: watch::Receiver<Option<StoreError>>,
    erasures: AtomicU64,
}

/// Differs from an earlier one if a message may have been erased since, at any table.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ErasureCount {
    here: u64,
    /// Between two leases, other nodes may have erased some.
    epoch: i64,
}

/// A store, and what it held for the whole server.
pub(crate) struct Opened {
    pub store: Store,
    pub clock: Arc<Clock>,
    pub key: SecretKey,
    pub unfinished_tables: usize,
    /// In a cluster, the tables that have been deleted under this node. It closes when the node
    /// must stop.
    pub evictions: Option<mpsc::UnboundedReceiver<TableCode>>,
}

impl Store {
    /// Makes the server's key on first use, and starts the writer.
    pub async fn open(
        disk: Arc<dyn Disk>,
        wall: Wall,
        random: &Random,
        metrics: Arc<Metrics>,
    ) -> Result<Opened, StoreError> {
        let database: Arc<dyn Database> = Arc::new(Local::new(disk));
        let ServerMeta { time, lifecycle, .. } = database.server_meta().await?;
        lifecycle.check_open()?;
        let key = database.identity(SecretKey(random.bytes())).await?;
        let unfinished_tables = database.unfinished().await?;
        let clock = Arc::new(Clock::resume(wall, time));
        let (store, writer) = Self::new(database, None, &clock, metrics);
        tokio::spawn(writer);
        Ok(Opened { store, clock, key, unfinished_tables, evictions: None })
    }

    /// The same for a node of a cluster, which the others reach at `address`.
    pub async fn join(
        postgres: Postgres,
        address: String,
        random: &Random,
        metrics: Arc<Metrics>,
    ) -> Result<Opened, StoreError> {
        let (postgres, clock) = (Arc::new(postgres), Arc::new(Clock::follower()));
        let (evict, evictions) = mpsc::unbounded_channel();
        postgres.server_meta().await?.lifecycle.check_open()?;
        // The lease comes before the key, because it keeps a restore from changing that.
        let mut renewer = LeaseRenewer::new(postgres.clone(), address, clock.clone(), evict);
        renewer.renew().await?;
        let key = postgres.identity(SecretKey(random.bytes())).await?;
        let unfinished_tables = postgres.unfinished().await?;
        let (store, writer) = Self::new(postgres.clone(), Some(postgres), &clock, metrics);
        tokio::spawn(async move {
            tokio::select! {
                () = writer => {}
                () = renewer.run() => {}
            }
        });
        Ok(Opened { store, clock, key, unfinished_tables, evictions: Some(evictions) })
    }

    fn new(
        database: Arc<dyn Database>,
        cluster: Option<Arc<Postgres>>,
        clock: &Arc<Clock>,
        metrics: Arc<Metrics>,
    ) -> (Self, impl Future<Output = ()> + use<>) {
        let ((jobs, queue), (report, failure)) = (mpsc::unbounded_channel(), watch::channel(None));
        let writer =
            Writer { database: database.clone(), clock: clock.clone(), metrics, failure: report };
        (Self { database, cluster, jobs, failure, erasures: AtomicU64::new(0) }, writer.run(queue))
    }

    /// After an error it is not known whether the change was stored: read the table again.
    /// Each table has at most one commit under way, which is what bounds the queue.
    pub async fn commit(&self, change: Change) -> Result<(), StoreError> {
        if change.chat.iter().any(|stored| stored.message.text.is_none()) {
            self.erasures.fetch_add(1, SeqCst);
        }
        let (answer, result) = oneshot::channel();
        let _ = self.jobs.send(Job::Commit(Box::new(change), answer));
        result.await.unwrap_or_else(|_| Err(StoreError::Failed("the server is stopping".into())))
    }

    pub fn erasure_count(&self) -> ErasureCount {
        let epoch = self.cluster.as_ref().map_or(0, |cluster| cluster.lease.epoch());
        ErasureCount { here: self.erasures.load(SeqCst), epoch }
    }

    /// Finishes the commits under way, and takes no more.
    pub async fn close(&self) {
        let (answer, closed) = oneshot::channel();
        let _ = self.jobs.send(Job::Close(answer));
        let _ = closed.await;
        if let Some(cluster) = &self.cluster {
            cluster.leave().await;
        }
    }

    /// The last commit's error, or the lack of a lease. The store keeps trying by itself.
    pub fn check_writable(&self) -> Result<(), StoreError> {
        self.failure.borrow().clone().map_or(Ok(()), Err)?;
        self.cluster.as_ref().map_or(Ok(()), |cluster| cluster.lease.check())
    }
}

impl std::ops::Deref for Store {
    type Target = Arc<dyn Database>;

    fn deref(&self) -> &Self::Target {
        &self.database
    }
}
