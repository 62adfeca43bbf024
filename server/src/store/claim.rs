//! A runner's right to its table. A server that is alone has that right for good.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use rollbook_protocol::TableCode;

use super::{Change, Postgres, Store, StoreError};
use crate::clock::Time;

#[derive(Clone)]
pub(crate) struct Claim {
    pub table: TableCode,
    cluster: Option<Arc<Postgres>>,
    epoch: i64,
    /// The uptime at which the table lost its last node, until its players have that time back.
    stranded: Option<u64>,
    /// How much of this node's lost time they have had back.
    repaid: u64,
}

impl Store {
    /// [`StoreError::Moved`] if another node runs the table.
    pub async fn claim(&self, table: TableCode) -> Result<Claim, StoreError> {
        let cluster = self.cluster.clone();
        let (repaid, (epoch, stranded)) = match &cluster {
            Some(cluster) => (cluster.lease.lost(), Box::pin(cluster.claim(table)).await?),
            None => (0, (0, None)),
        };
        Ok(Claim { table, cluster, epoch, stranded, repaid })
    }
}

impl Claim {
    /// An empty change, which is stored only if the claim still holds.
    pub fn change(&self) -> Change {
        Change { epoch: self.epoch, ..Change::new(self.table) }
    }

    /// Does `work` until the lease may have been lost. That is asked before each of its steps,
    /// because a process that was frozen can wake to a request before it wakes to its timers.
    pub async fn during(
        &self,
        work: impl Future<Output = Result<(), StoreError>>,
    ) -> Result<(), StoreError> {
        let mut work = pin!(work);
        let Some(cluster) = &self.cluster else { return work.await };
        let mut lapse = pin!(cluster.lease.lapse(self.epoch, self.epoch));
        poll_fn(|context| {
            if cluster.lease.epoch() != self.epoch || lapse.as_mut().poll(context).is_ready() {
                return Poll::Ready(Err(StoreError::Moved));
            }
            work.as_mut().poll(context)
        })
        .await
    }

    /// Downtime that this table has had and the others have not. It is given once.
    pub fn take_downtime(&mut self, time: Time) -> u64 {
        let lost = self.lost().max(self.repaid);
        let stranded = self.stranded.take();
        let stranded = stranded.map_or(0, |since| time.uptime_at(time.now).saturating_sub(since));
        stranded + lost - std::mem::replace(&mut self.repaid, lost)
    }

    /// Whether the table can be let go without its players losing time.
    pub fn owes_nothing(&self) -> bool {
        let Some(cluster) = &self.cluster else { return true };
        self.stranded.is_none() && cluster.lease.check().is_ok() && self.lost() == self.repaid
    }

    fn lost(&self) -> u64 {
        self.cluster.as_ref().map_or(0, |cluster| cluster.lease.lost())
    }

    pub async fn release(&self) {
        if let Some(cluster) = &self.cluster {
            Box::pin(cluster.release(self.table, self.epoch)).await;
        }
    }
}
