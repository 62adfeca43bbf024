//! Group commit: all the changes that arrive during one sync share the next.

use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::record::Record;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, timeout};

use super::disk::{Disk, Write};
use super::{Change, Cover, StoreError, layout, on_disk};
use crate::clock::Clock;
use crate::metrics::Metrics;

const GROUP: usize = 1024;
/// An idle server still stores its clock this often. A crash gives players up to this much extra.
const PULSE: Duration = Duration::from_secs(2);
/// How soon a failed disk is tried again.
const RETRY: Duration = Duration::from_millis(500);
const RUN_BYTES: usize = 16 * 1024;

pub(super) enum Job {
    Commit(Box<Change>, oneshot::Sender<Result<(), StoreError>>),
    /// Stores the clock, and ends the writer.
    Close(oneshot::Sender<()>),
}

pub(super) struct Writer {
    pub disk: Arc<dyn Disk>,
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
            let (mut changes, mut answers) = (Vec::new(), Vec::new());
            for job in group {
                match job {
                    Job::Commit(change, answer) => {
                        changes.push(*change);
                        answers.push(answer);
                    }
                    Job::Close(answer) => closed.push(answer),
                }
            }
            let result = self.commit(changes).await;
            for answer in answers {
                let _ = answer.send(result.clone());
            }
        }
        drop(self);
        closed.into_iter().for_each(|answer| answer.send(()).unwrap_or_default());
    }

    async fn commit(&self, changes: Vec<Change>) -> Result<(), StoreError> {
        let (time, began) = (self.clock.read(), Instant::now());
        let result = on_disk(&self.disk, move |disk| {
            let mut writes = Vec::new();
            layout::put(&mut writes, layout::CLOCK, &time);
            for change in &changes {
                lay_out(disk, change, &mut writes)?;
            }
            Ok(disk.commit(writes)?)
        })
        .await;
        self.metrics.commit_micros.add(began.elapsed().as_micros() as u64);
        if result.is_ok() { &self.metrics.commits } else { &self.metrics.failed_commits }.add(1);
        if result.is_err() != self.failure.borrow().is_some() {
            match &result {
                Ok(()) => tracing::info!("the store can be written again"),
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

fn lay_out(disk: &dyn Disk, change: &Change, writes: &mut Vec<Write>) -> Result<(), StoreError> {
    let table = change.table;
    if let (true, Some(first), Some(last)) =
        (change.repack, change.records.first(), change.records.last())
    {
        layout::remove(
            disk,
            writes,
            &layout::run(table, first.seq),
            &layout::run(table, last.seq),
        )?;
    }
    let mut rest = change.records.as_slice();
    while !rest.is_empty() {
        let (run, later) = rest.split_at(run_length(rest));
        layout::put(writes, &layout::run(table, run[run.len() - 1].seq), run);
        rest = later;
    }
    for stored in &change.chat {
        let key = layout::chat(table, stored.message.cursor);
        if stored.message.text.is_none() {
            layout::remove(disk, writes, &key, &key)?;
        }
        layout::put(writes, &key, stored);
    }
    let Some(cover) = &change.cover else { return Ok(()) };
    let key = layout::cover(table);
    // A damaged cover must not fail the whole group. It leaves at worst a needless waking behind.
    let old: Option<Cover> = match layout::get(disk, &key) {
        Err(StoreError::Damaged(_)) => None,
        read => read?,
    };
    let old_wake = old.as_ref().and_then(|old| old.wake).map(|wake| layout::wake(wake, table));
    let old_listing = old.as_ref().and_then(|old| old.listing.as_ref()).map(layout::listing);
    for outdated in [old_wake, old_listing, old.map(|_| key.clone())].into_iter().flatten() {
        layout::remove(disk, writes, &outdated, &outdated)?;
    }
    layout::put(writes, &key, cover);
    if let Some(wake) = cover.wake {
        layout::put(writes, &layout::wake(wake, table), &());
    }
    if let Some(listing) = &cover.listing {
        layout::put(writes, &layout::listing(listing), listing);
    }
    Ok(())
}

/// How many of these records go into the next run: at least one.
fn run_length(records: &[Record]) -> usize {
    let mut bytes = 0;
    let fitting = records.iter().take_while(|record| {
        bytes += super::weight(record);
        bytes <= RUN_BYTES
    });
    fitting.count().max(1)
}
