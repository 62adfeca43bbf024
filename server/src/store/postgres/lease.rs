//! A node's lease, and the tables that it holds under it.
//!
//! The database alone decides whose writes count. The node's own reckoning is stricter, so that
//! it has fallen silent by the time that another may take its tables.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rollbook_protocol::TableCode;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep};

use super::pools::PoolKind;
use super::{Postgres, codes};
use crate::clock::{Clock, GAP_MS, Time};
use crate::locks::lock;
use crate::store::StoreError;

/// How long the database honours a renewal.
const LEASE: Duration = Duration::from_secs(4);
/// How long the node does, from when it asked.
const TRUST: Duration = Duration::from_secs(3);
const RENEW_EVERY: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Lease {
    term: Mutex<Option<Term>>,
    /// It changes only when a node comes or goes, because every runner and relay watches it.
    roll: watch::Sender<Roll>,
    /// When the append under way began.
    writing_since: Mutex<Option<Instant>>,
}

struct Term {
    epoch: i64,
    asked_at: Instant,
    /// When players were last known to be able to move: by our clock, and as uptime.
    served: (Instant, u64),
    /// The time for which this node alone stood still, without losing the lease.
    lost: u64,
}

#[derive(Default, PartialEq)]
struct Roll {
    /// 0 between leases.
    own: i64,
    live: Vec<i64>,
    newest: i64,
}

/// Another node.
pub(crate) struct Peer {
    pub epoch: i64,
    pub address: String,
}

pub(crate) enum Whose {
    /// This node holds the table, or there is no such table.
    Ours,
    Nobodys,
    Theirs(Peer),
}

fn out_of_touch() -> StoreError {
    StoreError::Database("this node holds no lease".into())
}

impl Lease {
    fn current<T>(&self, read: impl FnOnce(&Term) -> T) -> Option<T> {
        lock(&self.term).as_ref().filter(|term| term.asked_at.elapsed() < TRUST).map(read)
    }

    /// 0 if the node may have lost its lease.
    pub fn epoch(&self) -> i64 {
        self.current(|term| term.epoch).unwrap_or(0)
    }

    pub fn lost(&self) -> u64 {
        self.current(|term| term.lost).unwrap_or(0)
    }

    pub fn nodes(&self) -> usize {
        self.roll.borrow().live.len()
    }

    /// After a gap, no deadline may pass until the next renewal has said how much was downtime.
    pub fn check(&self) -> Result<(), StoreError> {
        let fresh = self.current(|term| term.served.0.elapsed().as_millis() <= GAP_MS.into());
        fresh.unwrap_or(false).then_some(()).ok_or_else(out_of_touch)
    }

    /// Waits for the lease `own` to end, or the lease `other`.
    pub async fn lapse(&self, own: i64, other: i64) {
        let has_lapsed =
            |roll: &Roll| roll.own != own || (other <= roll.newest && !roll.live.contains(&other));
        let _ = self.roll.subscribe().wait_for(has_lapsed).await;
    }

    fn give_up(&self, epoch: i64) {
        let mut term = lock(&self.term);
        if term.take_if(|term| term.epoch == epoch).is_some() {
            self.roll.send_modify(|roll| (roll.own, roll.live) = (0, Vec::new()));
        }
    }

    /// A write that fails may yet take effect. So the lease is given up, and its tables are read
    /// again only after a new lease has claimed them, which that write cannot follow.
    pub(super) async fn write<T>(
        &self,
        epoch: i64,
        write: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        *lock(&self.writing_since) = Some(Instant::now());
        let is_a_node = self.roll.borrow().newest != 0;
        let written = tokio::select! {
            biased;
            () = self.lapse(epoch, epoch), if is_a_node => Err(out_of_touch()),
            written = write => written,
        };
        *lock(&self.writing_since) = None;
        written.inspect_err(|_| self.give_up(epoch))
    }

    /// Takes in a renewal, unless the lease was given up or ran out meanwhile.
    fn extend(&self, asked_for: i64, mut new: Term, live: Vec<i64>) -> Result<(), StoreError> {
        let mut term = lock(&self.term);
        if asked_for != 0 {
            let old = term.as_ref().filter(|term| term.asked_at.elapsed() < TRUST);
            let old = old.ok_or_else(out_of_touch)?;
            let gap = new.served.1.saturating_sub(old.served.1);
            new.lost = old.lost + if gap > GAP_MS { gap } else { 0 };
        }
        self.roll.send_if_modified(|roll| {
            let newest = live.last().map_or(roll.newest, |&last| roll.newest.max(last));
            let now = Roll { own: new.epoch, live, newest };
            std::mem::replace(roll, now) != *roll
        });
        *term = Some(new);
        Ok(())
    }
}

impl Postgres {
    /// Gives the epoch that now holds the table, and the uptime at which it lost its last node.
    pub async fn claim(&self, table: TableCode) -> Result<(i64, Option<u64>), StoreError> {
        let epoch = self.lease.current(|term| term.epoch).ok_or_else(out_of_touch)?;
        let sql = "SELECT * FROM rollbook.claim($1, $2)";
        let row = self.pools.row(PoolKind::Tables, sql, &[&table.to_string(), &epoch]).await?;
        let since: Option<i64> = row.try_get("since")?;
        let granted: bool = row.try_get("granted")?;
        granted.then_some((epoch, since.map(|since| since as u64))).ok_or(StoreError::Moved)
    }

    pub async fn release(&self, table: TableCode, epoch: i64) {
        let sql =
            "UPDATE rollbook.tables SET owner = 0, stranded = NULL WHERE code = $1 AND owner = $2";
        if self.pools.rows(PoolKind::Tables, sql, &[&table.to_string(), &epoch]).await.is_err() {
            // It might take effect after we had claimed the table again.
            self.lease.give_up(epoch);
        }
    }

    pub async fn whose(&self, table: TableCode) -> Result<Whose, StoreError> {
        let own = self.lease.current(|term| term.epoch).ok_or_else(out_of_touch)?;
        let sql = "SELECT epoch, address FROM rollbook.tables
            LEFT JOIN rollbook.nodes ON epoch = owner AND NOT lapsed WHERE code = $1";
        let rows = self.pools.rows(PoolKind::Tables, sql, &[&table.to_string()]).await?;
        let Some(row) = rows.first() else { return Ok(Whose::Ours) };
        Ok(match row.try_get("epoch")? {
            None => Whose::Nobodys,
            Some(epoch) if epoch == own => Whose::Ours,
            Some(epoch) => Whose::Theirs(Peer { epoch, address: row.try_get("address")? }),
        })
    }

    /// Ends the lease early, so that the other nodes need not wait for it to run out.
    pub async fn leave(&self) {
        let epoch = self.lease.epoch();
        self.lease.give_up(epoch);
        let sql = "UPDATE rollbook.nodes SET lapsed = true WHERE epoch = $1";
        let _ = self.pools.rows(PoolKind::Lease, sql, &[&epoch]).await;
    }
}

/// Keeps a node's lease, and its clock with the database's.
pub(crate) struct LeaseRenewer {
    postgres: Arc<Postgres>,
    address: String,
    clock: Arc<Clock>,
    evictions: mpsc::UnboundedSender<TableCode>,
    /// The last lease taken.
    epoch: i64,
    /// A restore brings another key, so a node must not outlive one.
    restores: Option<i64>,
}

impl LeaseRenewer {
    /// Deleted tables are sent to `evictions`, which closes when the node must stop.
    pub fn new(
        postgres: Arc<Postgres>,
        address: String,
        clock: Arc<Clock>,
        evictions: mpsc::UnboundedSender<TableCode>,
    ) -> Self {
        Self { postgres, address, clock, evictions, epoch: 0, restores: None }
    }

    /// Renews the lease, or takes a new one.
    pub async fn renew(&mut self) -> Result<(), StoreError> {
        let lease = &self.postgres.lease;
        let (held, asked_at) = (lease.epoch(), Instant::now());
        let ended = if held == 0 { self.epoch } else { 0 };
        lease.give_up(ended);
        let served_at = lock(&lease.writing_since).unwrap_or(asked_at).min(asked_at);
        let [lease_ms, stuck_ms] = [LEASE, asked_at - served_at].map(|it| it.as_millis() as i64);
        let sql = "SELECT * FROM rollbook.renew($1, $2, $3, $4, $5, $6)";
        let parameters: super::pools::Parameters =
            &[&held, &ended, &self.address, &lease_ms, &(GAP_MS as i64), &stuck_ms];
        let trusted_until = lease.current(|term| term.asked_at).unwrap_or(asked_at) + TRUST;
        let asked = self.postgres.pools.row(PoolKind::Lease, sql, parameters);
        let late = |_| StoreError::Database("it did not renew the lease in time".into());
        let row = tokio::time::timeout_at(trusted_until, asked).await.map_err(late)??;

        let restores = row.try_get("restored")?;
        if !row.try_get::<_, bool>("is_open")? || *self.restores.get_or_insert(restores) != restores
        {
            return Err(StoreError::Retired);
        }
        let number = |column| row.try_get(column).map(|number: i64| number as u64);
        self.epoch = row.try_get::<_, Option<i64>>("held")?.ok_or_else(out_of_touch)?;
        self.clock.follow(Time { now: number("now_ms")?, down: number("down_ms")? });
        let served = (served_at, number("served_ms")?);
        let term = Term { epoch: self.epoch, asked_at, served, lost: 0 };
        for table in codes(row.try_get("evicted")?) {
            let _ = self.evictions.send(table);
        }
        lease.extend(held, term, row.try_get("live")?)
    }

    /// Ends when the database has retired.
    pub async fn run(mut self) {
        let mut in_touch = true;
        loop {
            sleep(if in_touch { RENEW_EVERY } else { RETRY }).await;
            let (before, renewed) = (self.epoch, self.renew().await);
            let Err(error) = renewed else {
                if self.epoch != before {
                    tracing::warn!(epoch = self.epoch, "this node has taken a new lease");
                }
                in_touch = true;
                continue;
            };
            self.postgres.lease.give_up(self.epoch);
            self.postgres.pools.drop_idle();
            if matches!(error, StoreError::Retired) {
                return tracing::info!("the database has retired or been restored into");
            }
            if std::mem::take(&mut in_touch) {
                tracing::error!(%error, "this node has lost its lease, and serves no table");
            }
        }
    }
}
