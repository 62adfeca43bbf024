//! Group commit: all the changes that arrive during one sync share the next.

use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::TableCode;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, timeout};

use super::{Change, Database, StoreError};
use crate::clock::Clock;
use crate::metrics::Metrics;

const GROUP: usize = 1024;
/// The longest that a group waits for others to join it.
const GATHERING: Duration = Duration::from_millis(10);
/// An idle server still stores its clock this often. A crash gives players up to this much extra.
const PULSE: Duration = Duration::from_secs(2);
/// How soon a failed disk is tried again.
const RETRY: Duration = Duration::from_millis(500);
/// Nobody can move while a commit hangs, so one that takes longer than this is downtime.
const SLOW: Duration = Duration::from_secs(1);

pub(super) enum Job {
    Commit(Box<Change>, oneshot::Sender<Result<(), StoreError>>),
    /// Stores the clock, and ends the writer.
    Close(oneshot::Sender<()>),
}

pub(super) struct Writer {
    pub database: Arc<dyn Database>,
    pub clock: Arc<Clock>,
    pub metrics: Arc<Metrics>,
    pub failure: watch::Sender<Option<StoreError>>,
}

impl Writer {
    pub async fn run(self, mut jobs: mpsc::UnboundedReceiver<Job>) {
        let mut closed = Vec::new();
        while closed.is_empty() {
            let mut group = Vec::new();
            let patience = if self.failure.borrow().is_some() { RETRY } else { PULSE };
            if timeout(patience, jobs.recv_many(&mut group, GROUP)).await == Ok(0) {
                return;
            }
            gather(&mut jobs, &mut group).await;
            let (mut changes, mut answers) = (Vec::new(), Vec::new());
            for job in group {
                match job {
                    Job::Commit(change, answer) => {
                        answers.push((change.table, answer));
                        changes.push(*change);
                    }
                    Job::Close(answer) => closed.push(answer),
                }
            }
            let result = self.commit(changes).await;
            for (table, answer) in answers {
                let _ = answer.send(match &result {
                    Ok(turned_down) if turned_down.contains(&table) => Err(StoreError::Moved),
                    Ok(_) => Ok(()),
                    Err(error) => Err(error.clone()),
                });
            }
        }
        drop(self);
        closed.into_iter().for_each(|answer| answer.send(()).unwrap_or_default());
    }

    async fn commit(&self, changes: Vec<Change>) -> Result<Vec<TableCode>, StoreError> {
        let (time, began) = (self.clock.read(), Instant::now());
        let mut append = self.database.append(time, changes);
        let result = match timeout(SLOW, &mut append).await {
            Ok(result) => result,
            Err(_) => {
                self.clock.stall_since(time);
                let result = append.await;
                self.clock.set_stalled(result.is_err());
                result
            }
        };
        self.metrics.commit_micros.add(began.elapsed().as_micros() as u64);
        if result.is_ok() { &self.metrics.commits } else { &self.metrics.failed_commits }.add(1);
        if result.is_err() != self.failure.borrow().is_some() {
            match &result {
                Ok(_) => tracing::info!("the store can be written again"),
                Err(error) => {
                    tracing::error!(%error, "the store cannot be written, so moves are refused")
                }
            }
            self.clock.set_stalled(result.is_err());
            self.failure.send_replace(result.clone().err());
        }
        result
    }
}

/// Lets the tables that are ready run first, until a turn brings nothing more. A sync costs as much
/// CPU as several moves, so a busy server makes fewer, and an idle one does not wait.
async fn gather(jobs: &mut mpsc::UnboundedReceiver<Job>, group: &mut Vec<Job>) {
    let (began, mut gathered) = (Instant::now(), 0);
    while gathered < group.len() && began.elapsed() < GATHERING {
        gathered = group.len();
        tokio::task::yield_now().await;
        group.extend(std::iter::from_fn(|| jobs.try_recv().ok()).take(GROUP - gathered));
    }
}
