//! Storage. A commit returns only when its change is synced to disk.

mod disk;
mod folder;
mod layout;
mod sled_disk;
mod stored;
mod writer;

use std::io;
use std::sync::Arc;

use rollbook_protocol::record::Record;
use rollbook_protocol::wire::Listing;
use rollbook_protocol::{Refusal, RefusalKind, SecretKey, TableCode};
use tokio::sync::{mpsc, oneshot, watch};

pub(crate) use disk::Disk;
pub(crate) use folder::Folder;
pub(crate) use sled_disk::SledDisk;
pub(crate) use stored::{Change, Cover, NoticeSettings, StoredChat};

use crate::clock::{Clock, Time, Wall};
use crate::metrics::Metrics;
use crate::random::Random;
use writer::{Job, Writer};

/// About how much one read returns, so that no reader holds much memory or a thread for long.
const PAGE_BYTES: usize = 64 * 1024;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("the disk is full")]
    Full,
    #[error("{0}")]
    Failed(String),
    #[error("{0}")]
    Damaged(String),
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Full,
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        let cause = match error {
            StoreError::Full => "The server's disk is full",
            StoreError::Failed(_) => "The server cannot use its disk",
            StoreError::Damaged(_) => {
                return Refusal::new(
                    RefusalKind::Damaged,
                    "Something that the server stored is damaged. Tell its operator.",
                );
            }
        };
        Refusal::new(
            RefusalKind::Unavailable,
            format!("{cause}, so it can do nothing now. Deadlines wait. Try again later."),
        )
    }
}

/// Roughly a record's stored size.
pub(crate) fn weight(record: &Record) -> usize {
    40 + record.raw.0.len()
        + record.openings.iter().map(|opening| 20 + opening.bytes.0.len()).sum::<usize>()
}

async fn on_disk<T: Send + 'static>(
    disk: &Arc<dyn Disk>,
    work: impl FnOnce(&dyn Disk) -> Result<T, StoreError> + Send + 'static,
) -> Result<T, StoreError> {
    if !disk.blocks() {
        return work(&**disk);
    }
    let disk = disk.clone();
    let done = tokio::task::spawn_blocking(move || work(&*disk)).await;
    done.unwrap_or_else(|error| Err(StoreError::Failed(error.to_string())))
}

/// Reads can show a change whose sync is still under way. So a reader goes no further into a table
/// than that table's runner has told it to.
pub(crate) struct Store {
    disk: Arc<dyn Disk>,
    jobs: mpsc::UnboundedSender<Job>,
    failure: watch::Receiver<Option<StoreError>>,
}

/// A store, and what it held for the whole server.
pub(crate) struct Opened {
    pub store: Store,
    pub clock: Arc<Clock>,
    pub key: SecretKey,
    pub unfinished_tables: usize,
}

impl Store {
    /// Makes the server's key on first use, and starts the writer.
    pub async fn open(
        disk: Arc<dyn Disk>,
        wall: Wall,
        random: &Random,
        metrics: Arc<Metrics>,
    ) -> Result<Opened, StoreError> {
        let fresh_key = SecretKey(random.bytes());
        let (key, time, unfinished_tables) = on_disk(&disk, move |disk| {
            let mut unfinished = 0;
            disk.scan(layout::WAKES, &layout::after(layout::WAKES), &mut |_, _| {
                unfinished += 1;
                true
            })?;
            Ok((identity(disk, fresh_key)?, layout::get::<Time>(disk, layout::CLOCK)?, unfinished))
        })
        .await?;
        let clock = Arc::new(Clock::resume(wall, time));
        let ((jobs, queue), (report, failure)) = (mpsc::unbounded_channel(), watch::channel(None));
        tokio::spawn(
            Writer { disk: disk.clone(), clock: clock.clone(), metrics, failure: report }
                .run(queue),
        );
        Ok(Opened { store: Self { disk, jobs, failure }, clock, key, unfinished_tables })
    }

    /// After an error it is not known whether the change was stored: read the table again.
    /// Each table has at most one commit under way, which is what bounds the queue.
    pub async fn commit(&self, change: Change) -> Result<(), StoreError> {
        let (answer, result) = oneshot::channel();
        let _ = self.jobs.send(Job::Commit(Box::new(change), answer));
        result.await.unwrap_or_else(|_| Err(StoreError::Failed("the server is stopping".into())))
    }

    /// Finishes the commits under way, and takes no more.
    pub async fn close(&self) {
        let (answer, closed) = oneshot::channel();
        let _ = self.jobs.send(Job::Close(answer));
        let _ = closed.await;
    }

    /// The last commit's error. The writer keeps trying by itself.
    pub fn check_writable(&self) -> Result<(), StoreError> {
        self.failure.borrow().clone().map_or(Ok(()), Err)
    }

    pub async fn cover(&self, table: TableCode) -> Result<Option<Cover>, StoreError> {
        on_disk(&self.disk, move |disk| layout::get(disk, &layout::cover(table))).await
    }

    /// A page of records, from `from` to the end of some run. It is empty past the last.
    pub async fn records(&self, table: TableCode, from: u64) -> Result<Vec<Record>, StoreError> {
        on_disk(&self.disk, move |disk| {
            let runs = layout::read::<Vec<Record>>(
                disk,
                &layout::run(table, from),
                &layout::run(table, u64::MAX),
                PAGE_BYTES,
            )?;
            Ok(runs
                .into_iter()
                .flat_map(|(_, run)| run)
                .skip_while(|record| record.seq < from)
                .collect())
        })
        .await
    }

    /// A page of the messages with cursors in `after + 1..=last`.
    pub async fn chat(
        &self,
        table: TableCode,
        after: u64,
        last: u64,
    ) -> Result<Vec<StoredChat>, StoreError> {
        if after >= last {
            return Ok(Vec::new());
        }
        on_disk(&self.disk, move |disk| {
            let page = layout::read(
                disk,
                &layout::chat(table, after + 1),
                &layout::chat(table, last),
                PAGE_BYTES,
            )?;
            Ok(page.into_iter().map(|(_, stored)| stored).collect())
        })
        .await
    }

    /// Up to `most` of the tables that `wanted` accepts and whose time to wake has come.
    pub async fn due(
        &self,
        uptime: u64,
        most: usize,
        wanted: impl Fn(TableCode) -> bool + Send + 'static,
    ) -> Result<Vec<TableCode>, StoreError> {
        on_disk(&self.disk, move |disk| {
            let mut due = Vec::new();
            let last = layout::after(&[layout::WAKES, &uptime.to_be_bytes()].concat());
            disk.scan(layout::WAKES, &last, &mut |key, _| {
                due.extend(
                    layout::code_in(&key[..key.len().saturating_sub(2)])
                        .filter(|&table| wanted(table)),
                );
                due.len() < most
            })?;
            Ok(due)
        })
        .await
    }

    /// The newest public tables that have not ended.
    pub async fn listings(&self, most: usize) -> Result<Vec<Listing>, StoreError> {
        on_disk(&self.disk, move |disk| {
            let page = layout::read(disk, layout::LISTINGS, layout::LISTINGS, most * 128)?;
            Ok(page.into_iter().map(|(_, listing)| listing).take(most).collect())
        })
        .await
    }
}

fn identity(disk: &dyn Disk, fresh: SecretKey) -> Result<SecretKey, StoreError> {
    if let Some(key) = layout::get(disk, layout::IDENTITY)? {
        return Ok(key);
    }
    let mut writes = Vec::new();
    layout::put(&mut writes, layout::IDENTITY, &fresh);
    disk.commit(writes)?;
    Ok(fresh)
}
