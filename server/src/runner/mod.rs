//! One task for each table in memory. It alone decides, stores and tells, in that order.

mod audience;
mod chat;
mod inputs;
mod load;
mod notify;
mod request;
mod step;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use rollbook_protocol::game::Bot;
use rollbook_protocol::table::Table;
use rollbook_protocol::{Hash, Refusal, RefusalKind, TableCode};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::Instant;

pub(crate) use request::{Reply, Request, Snapshot, Subscriber};

use crate::hub::{Hub, not_found};
use crate::store::{Cover, StoreError, Tenure};
use audience::Audience;
use chat::RecentChat;

/// The most requests that share one commit.
const BATCH: usize = 128;
/// How long a table stays in memory after its last visitor, so that the next finds it there.
const LINGER: Duration = Duration::from_secs(10);

struct Runner {
    hub: Arc<Hub>,
    code: TableCode,
    tenure: Tenure,
    table: Table,
    cover: Cover,
    /// The cover as it is on disk.
    stored: Option<Cover>,
    created_at: u64,
    audience: Audience,
    recent_chat: RecentChat,
    bot: Bot,
    /// The last step stopped before the bots had all moved.
    bots_have_more: bool,
    /// Until when to stay in memory without a subscriber.
    linger: Instant,
}

/// Runs a table for as long as anybody wants it.
pub(crate) async fn run(hub: Arc<Hub>, code: TableCode, mut inbox: UnboundedReceiver<Request>) {
    let mut refusal: Option<Refusal> = None;
    loop {
        if refusal.as_ref().is_none_or(|refusal| refusal.kind != RefusalKind::Damaged) {
            let served = AssertUnwindSafe(claim_and_serve(&hub, code, &mut inbox)).catch_unwind();
            refusal = match served.await {
                Ok(Ok(())) => None,
                Ok(Err(StoreError::Damaged(why))) => Some(hub.set_aside(code, &why)),
                Ok(Err(error)) => Some(error.into()),
                Err(_) => Some(hub.set_aside(code, "its rules panicked")),
            };
        }
        while let Some(refusal) = &refusal
            && let Ok(request) = inbox.try_recv()
        {
            request.refuse(refusal);
        }
        if hub.retire(code, &inbox) {
            return;
        }
    }
}

async fn claim_and_serve(
    hub: &Arc<Hub>,
    code: TableCode,
    inbox: &mut UnboundedReceiver<Request>,
) -> Result<(), StoreError> {
    let tenure = hub.store.claim(code).await?;
    tenure.during(Box::pin(load_and_serve(hub, &tenure, inbox))).await?;
    tenure.release().await;
    Ok(())
}

/// On an error, whatever was decided but not stored is forgotten with the runner. Its subscribers
/// attach again, to a table read afresh.
async fn load_and_serve(
    hub: &Arc<Hub>,
    tenure: &Tenure,
    inbox: &mut UnboundedReceiver<Request>,
) -> Result<(), StoreError> {
    if let Some(runner) = Runner::load(hub, tenure).await? {
        return runner.serve(inbox).await;
    }
    while let Ok(request) = inbox.try_recv() {
        let Request::Create { charter, creator, reply } = request else {
            request.refuse(&not_found(tenure.table));
            continue;
        };
        match Runner::create(hub, tenure, *charter, creator).await {
            Ok(mut runner) => {
                let _ = reply.send(Ok(runner.snapshot(None)));
                return runner.serve(inbox).await;
            }
            // The table may have been stored after all, so look again before answering anybody.
            Err(refusal) => {
                let _ = reply.send(Err(refusal));
                break;
            }
        }
    }
    Ok(())
}

impl Runner {
    fn new(hub: &Arc<Hub>, tenure: &Tenure, table: Table, cover: Cover, created_at: u64) -> Self {
        Self {
            hub: hub.clone(),
            code: table.state().charter().table,
            tenure: tenure.clone(),
            audience: Audience::default(),
            table,
            stored: None,
            cover,
            created_at,
            recent_chat: RecentChat::default(),
            bot: Bot::new(Hash(hub.random.bytes())),
            bots_have_more: false,
            linger: Instant::now(),
        }
    }

    async fn serve(mut self, inbox: &mut UnboundedReceiver<Request>) -> Result<(), StoreError> {
        let mut requests = Vec::new();
        let alarm = tokio::time::sleep(Duration::ZERO);
        tokio::pin!(alarm);
        loop {
            while requests.len() < BATCH
                && let Ok(request) = inbox.try_recv()
            {
                requests.push(request);
            }
            self.step(&mut requests).await?;
            if self.bots_have_more {
                continue;
            }
            if self.may_leave() && inbox.is_empty() && Instant::now() >= self.linger {
                return self.pack().await;
            }
            // An alarm that rings early costs less than moving it for every move.
            let next = self.next_alarm();
            if next < alarm.deadline() || alarm.is_elapsed() {
                alarm.as_mut().reset(next);
            }
            tokio::select! {
                biased;
                _ = inbox.recv_many(&mut requests, BATCH) => {}
                () = &mut alarm => {}
            }
        }
    }

    fn may_leave(&self) -> bool {
        self.audience.is_empty() && self.tenure.owes_nothing()
    }

    fn next_alarm(&self) -> Instant {
        let (instant, now) = (Instant::now(), self.hub.clock.read().now);
        let wait = match self.hub.store.check_writable() {
            Ok(()) if !self.tenure.owes_nothing() => 0,
            Ok(()) => self.next_due().map_or(u64::MAX, |due| due.saturating_sub(now)),
            // There will be downtime to log, and perhaps a table to resume.
            Err(_) => 1000,
        };
        let wait = wait.clamp(1, 3_600_000);
        let leave = self.may_leave().then_some(self.linger);
        [leave, self.audience.receipt_due()]
            .into_iter()
            .flatten()
            .fold(instant + Duration::from_millis(wait), Instant::min)
    }

    /// When time alone next gives the table something to do.
    fn next_due(&self) -> Option<u64> {
        let due = self.table.state().next_due().map(|(due, _)| due);
        due.into_iter().chain(self.warning_due()).min()
    }
}
