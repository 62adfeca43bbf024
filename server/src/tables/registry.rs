//! Which tables have a runner, and which are set aside.

use std::collections::{HashMap, HashSet};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use rollbook_protocol::{Refusal, RefusalKind, TableCode};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::request::{Reply, Request, interrupted, not_found};
use super::runner;
use crate::locks::lock;
use crate::rooms::Rooms;
use crate::services::Services;
use crate::store::{Change, StoreError};

struct Running {
    inbox: mpsc::UnboundedSender<Request>,
    task: JoinHandle<()>,
}

pub(crate) struct Tables {
    pub(super) services: Arc<Services>,
    pub(super) rooms: Arc<Rooms>,
    /// A connection has one request under way at a time, which is what bounds these queues.
    runners: Mutex<HashMap<TableCode, Running>>,
    /// Until the next start.
    set_aside: Mutex<HashMap<TableCode, Refusal>>,
}

impl Tables {
    pub(super) fn new(services: Arc<Services>, rooms: Arc<Rooms>) -> Self {
        Self { services, rooms, runners: Mutex::default(), set_aside: Mutex::default() }
    }

    /// Hands a request to a table's runner, starting one if need be.
    pub fn send(self: &Arc<Self>, table: TableCode, request: Request) {
        let mut runners = lock(&self.runners);
        let unsent = match runners.get(&table) {
            Some(runner) => runner.inbox.send(request).err().map(|unsent| unsent.0),
            None => Some(request),
        };
        let Some(request) = unsent else { return };
        if let Some(refusal) = lock(&self.set_aside).get(&table) {
            return request.refuse(refusal);
        }
        let (runner, inbox) = mpsc::unbounded_channel();
        let _ = runner.send(request);
        let task = self.services.spawn_task(self.clone().run(table, inbox));
        runners.insert(table, Running { inbox: runner, task });
    }

    /// Deletes a table, and says whether there was one. Its visitors are told that there is none.
    pub async fn delete(&self, table: TableCode) -> Result<bool, StoreError> {
        let store = &self.services.store;
        if store.cluster.is_some() {
            // The database tells whichever node runs it.
            return store.delete(table).await;
        }
        self.evict(table).await;
        // The runner may have left a commit in the queue. Once this one has been tried, so has that.
        let _ = store.commit(Change::new(table)).await;
        let was_unfinished =
            matches!(store.meta(table).await, Ok(Some(meta)) if meta.wake.is_some());
        let deleted = store.delete(table).await;
        if was_unfinished && deleted.is_ok() {
            self.services.limiter.close_table(table);
        }
        lock(&self.set_aside).remove(&table);
        deleted
    }

    /// Ends a table's runner, and sets the table aside as if there were none.
    async fn evict(&self, table: TableCode) {
        lock(&self.set_aside).insert(table, not_found(table));
        let running = lock(&self.runners).remove(&table);
        if let Some(Running { task, inbox: _open_until_it_ends }) = running {
            task.abort();
            let _ = task.await;
        }
    }

    /// Sends a request at once, and gives its answer to wait for.
    pub fn ask<T, F: FnOnce(Reply<T>) -> Request>(
        self: &Arc<Self>,
        table: TableCode,
        request: F,
    ) -> impl Future<Output = Result<T, Refusal>> + Unpin + use<T, F> {
        let (reply, answer) = oneshot::channel();
        self.send(table, request(reply));
        answer.map(|answer| answer.unwrap_or_else(|_| Err(interrupted())))
    }

    /// Lets a runner end, unless a request has come for it meanwhile.
    fn retire(&self, table: TableCode, inbox: &UnboundedReceiver<Request>) -> bool {
        let mut runners = lock(&self.runners);
        inbox.is_empty() && runners.remove(&table).is_some()
    }

    /// Keeps a table from being loaded again, and gives the refusal that its visitors get.
    pub fn set_aside(&self, table: TableCode, why: &str) -> Refusal {
        tracing::error!(%table, why, "a table is set aside");
        let reason = format!(
            "Table {table} is set aside, because it cannot be run. The server's operator can find out why."
        );
        let refusal = Refusal::new(RefusalKind::Damaged, reason);
        lock(&self.set_aside).insert(table, refusal.clone());
        refusal
    }

    pub fn loaded(&self) -> usize {
        lock(&self.runners).len()
    }

    pub fn set_aside_count(&self) -> usize {
        lock(&self.set_aside).values().filter(|why| why.kind == RefusalKind::Damaged).count()
    }

    pub(super) fn set_aside_codes(&self) -> HashSet<TableCode> {
        lock(&self.set_aside).keys().copied().collect()
    }

    /// Ends the runner of a table that was deleted elsewhere.
    pub(super) async fn forget(&self, table: TableCode) {
        self.evict(table).await;
        lock(&self.set_aside).remove(&table);
    }

    /// Runs a table for as long as anybody wants it.
    async fn run(self: Arc<Self>, code: TableCode, mut inbox: UnboundedReceiver<Request>) {
        let mut refusal: Option<Refusal> = None;
        loop {
            if refusal.as_ref().is_none_or(|refusal| refusal.kind != RefusalKind::Damaged) {
                let served = AssertUnwindSafe(runner::claim_and_serve(
                    &self.services,
                    &self.rooms,
                    code,
                    &mut inbox,
                ))
                .catch_unwind();
                refusal = match served.await {
                    Ok(Ok(())) => None,
                    Ok(Err(StoreError::Damaged(why))) => Some(self.set_aside(code, &why)),
                    Ok(Err(error)) => Some(error.into()),
                    Err(_) => Some(self.set_aside(code, "its rules panicked")),
                };
            }
            while let Some(refusal) = &refusal
                && let Ok(request) = inbox.try_recv()
            {
                request.refuse(refusal);
            }
            if self.retire(code, &inbox) {
                return;
            }
        }
    }
}
