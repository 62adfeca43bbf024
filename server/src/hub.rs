//! What all connections share, and the way from a table's code to its runner.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rollbook_protocol::game::Games;
use rollbook_protocol::record::Signer;
use rollbook_protocol::{Refusal, RefusalKind, TableCode};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinHandle;

use crate::clock::{self, Clock, Wall};
use crate::cluster::Link;
use crate::gate::{Address, Gate, Rate};
use crate::metrics::Metrics;
use crate::notices::Courier;
use crate::random::Random;
use crate::runner::{self, Reply, Request};
use crate::store::{Change, Disk, Opened, Postgres, Store, StoreError};
use crate::{Config, Limits, lock};

/// The most tables woken in one tick, so that a backlog does not fill memory.
const WAKINGS: usize = 256;
const RECOUNT: std::time::Duration = std::time::Duration::from_secs(5);

struct Running {
    inbox: mpsc::UnboundedSender<Request>,
    task: JoinHandle<()>,
}

pub(crate) struct Hub {
    pub config: Config,
    pub games: Games,
    pub store: Store,
    pub clock: Arc<Clock>,
    pub signer: Signer,
    /// In a cluster.
    pub link: Option<Link>,
    pub random: Random,
    pub gate: Arc<Gate>,
    pub metrics: Arc<Metrics>,
    pub courier: Courier,
    /// Turns true once, when the server stops.
    pub stopping: watch::Sender<bool>,
    /// A connection has one request under way at a time, which is what bounds these queues.
    runners: Mutex<HashMap<TableCode, Running>>,
    /// Until the next start.
    set_aside: Mutex<HashMap<TableCode, Refusal>>,
    connections: AtomicU64,
}

impl Hub {
    pub async fn start(
        config: Config,
        games: Games,
        disk: Arc<dyn Disk>,
        wall: Wall,
        random: Random,
    ) -> Result<Arc<Self>, StoreError> {
        let metrics = Arc::new(Metrics::default());
        let opened = Store::open(disk, wall, &random, metrics.clone()).await?;
        Ok(Self::on(opened, config, games, random, metrics))
    }

    /// Starts as one node of a cluster, which the others reach at `address`.
    pub async fn join(
        config: Config,
        games: Games,
        postgres: Postgres,
        address: String,
    ) -> Result<Arc<Self>, StoreError> {
        let (metrics, random) = (Arc::new(Metrics::default()), Random::system());
        let opened = Store::join(postgres, address, &random, metrics.clone()).await?;
        Ok(Self::on(opened, config, games, random, metrics))
    }

    fn on(
        Opened { store, clock, key, unfinished_tables, evictions }: Opened,
        config: Config,
        games: Games,
        random: Random,
        metrics: Arc<Metrics>,
    ) -> Arc<Self> {
        let hub = Arc::new(Self {
            gate: Arc::new(Gate::new(config.limits.clone(), unfinished_tables)),
            courier: Courier::new(&config, metrics.clone()),
            link: store.cluster.as_ref().map(|_| Link::new(&key)),
            config,
            games,
            store,
            clock,
            signer: Signer::new(&key),
            random,
            metrics,
            stopping: watch::Sender::new(false),
            runners: Mutex::default(),
            set_aside: Mutex::default(),
            connections: AtomicU64::new(0),
        });
        hub.spawn(hub.clone().keep_time());
        hub.spawn(hub.clone().keep_count());
        hub.spawn(hub.clone().wake_tables());
        if let Some(evictions) = evictions {
            hub.spawn(hub.clone().obey(evictions));
        }
        hub
    }

    pub fn limits(&self) -> &Limits {
        &self.config.limits
    }

    pub async fn stopped(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }

    /// Runs a task until it is done or the server stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.spawn_task(task);
    }

    fn spawn_task(&self, task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        let mut stopping = self.stopping.subscribe();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = stopping.wait_for(|stopping| *stopping) => {}
                () = task => {}
            }
        })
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
        let task = self.spawn_task(runner::run(self.clone(), table, inbox));
        runners.insert(table, Running { inbox: runner, task });
    }

    /// Deletes a table, and says whether there was one. Its visitors are told that there is none.
    pub async fn delete(&self, table: TableCode) -> Result<bool, StoreError> {
        self.evict(table).await;
        let deleted = async {
            // The runner may have left a commit in the queue.
            self.store.commit(Change::new(table)).await?;
            let was_unfinished =
                matches!(self.store.cover(table).await, Ok(Some(cover)) if cover.wake.is_some());
            let deleted = self.store.delete(table).await?;
            if was_unfinished {
                self.gate.close_table(table);
            }
            Ok(deleted)
        };
        let deleted = deleted.await;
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
        futures_util::FutureExt::map(answer, |answer| answer.unwrap_or_else(|_| Err(interrupted())))
    }

    /// Looks a table up for an address that may be guessing. Once its guesses are used up it
    /// learns nothing, unless `look` shows that it is one of the table's own.
    pub async fn look_up<T, F: Future<Output = Result<T, Refusal>>>(
        &self,
        address: Address,
        look: impl FnOnce(Option<Refusal>) -> F,
    ) -> Result<T, Refusal> {
        // Paid for afterwards, so guesses made at the same moment may overdraw, but only once.
        let barred = self.gate.check(address, Rate::Guesses).err();
        look(barred.clone()).await.map_err(|refusal| {
            let is_guess = refusal.kind == RefusalKind::NotFound;
            barred
                .or_else(|| is_guess.then(|| self.gate.spend(address, Rate::Guesses, 1).err())?)
                .unwrap_or(refusal)
        })
    }

    /// Lets a runner end, unless a request has come for it meanwhile.
    pub fn retire(&self, table: TableCode, inbox: &mpsc::UnboundedReceiver<Request>) -> bool {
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
        lock(&self.set_aside).len()
    }

    pub fn next_connection(&self) -> u64 {
        self.connections.fetch_add(1, Relaxed)
    }

    async fn obey(self: Arc<Self>, mut evictions: mpsc::UnboundedReceiver<TableCode>) {
        while let Some(table) = evictions.recv().await {
            self.evict(table).await;
            lock(&self.set_aside).remove(&table);
        }
        self.stopping.send_replace(true);
    }

    /// Tables begin and end without the gate's knowing: on other nodes, and in commits that seemed
    /// to fail.
    async fn recount(&self) -> Result<(), StoreError> {
        if let Some(cluster) = &self.store.cluster {
            for table in cluster.ended(&self.gate.created()).await? {
                self.gate.close_table(table);
            }
        }
        self.gate.set_tables(self.store.unfinished().await?);
        Ok(())
    }

    async fn keep_count(self: Arc<Self>) {
        let mut failures = 0;
        loop {
            tokio::time::sleep(RECOUNT).await;
            let so_far = self.metrics.failed_commits.get();
            if (self.store.cluster.is_some() || so_far > failures) && self.recount().await.is_ok() {
                failures = so_far;
            }
        }
    }

    async fn keep_time(self: Arc<Self>) {
        for ticks in 0u64.. {
            tokio::time::sleep(clock::TICK).await;
            self.clock.read();
            if ticks % 64 == 0 {
                self.gate.tidy();
            }
        }
    }

    /// Deadlines fire for tables that are not in memory, from an index of when each is due.
    async fn wake_tables(self: Arc<Self>) {
        loop {
            tokio::time::sleep(clock::TICK).await;
            if self.store.check_writable().is_err() {
                continue;
            }
            let (time, skip) = (self.clock.read(), lock(&self.set_aside).keys().copied().collect());
            for table in
                self.store.due(time.uptime_at(time.now), WAKINGS, skip).await.unwrap_or_default()
            {
                self.send(table, Request::Wake);
            }
        }
    }
}

pub(crate) fn interrupted() -> Refusal {
    Refusal::new(
        RefusalKind::Unavailable,
        "The server was interrupted. Sending the same again is safe.",
    )
}

pub(crate) fn not_found(table: TableCode) -> Refusal {
    Refusal::new(RefusalKind::NotFound, format!("There is no table {table} on this server."))
}
