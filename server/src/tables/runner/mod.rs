//! One task for each table in memory. It alone decides, stores and tells, in that order.

mod bounds;
mod chat;
mod holds;
mod inputs;
mod load;
mod notify;
mod recaps;
mod room;
mod step;
mod subscribers;

use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::game::Bot;
use rollbook_protocol::summary::Recaps;
use rollbook_protocol::table::Table;
use rollbook_protocol::{Hash, TableCode};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::Instant;

use super::request::{Request, not_found};
use crate::rooms::Rooms;
use crate::services::Services;
use crate::store::{Claim, StoreError, TableMeta};
use bounds::Pacer;
use chat::RecentChat;
use holds::Holds;
use room::TablesRoom;
use subscribers::Subscribers;

/// The most requests that share one commit.
const BATCH: usize = 128;
/// How long a table stays in memory after its last visitor, so that the next finds it there.
const LINGER: Duration = Duration::from_secs(10);

struct Runner {
    services: Arc<Services>,
    code: TableCode,
    claim: Claim,
    table: Table,
    meta: TableMeta,
    /// The metadata as it is on disk.
    stored: Option<TableMeta>,
    created_at: u64,
    subscribers: Subscribers,
    room: Option<Box<TablesRoom>>,
    recent_chat: RecentChat,
    /// It has read the record as far as the last recap that was sent.
    recaps: Option<Box<Recaps>>,
    /// The stored size of the entries.
    record_bytes: u64,
    /// That of the chat, which is added up when somebody first speaks.
    chat_bytes: Option<u64>,
    holds: Holds,
    /// The players were all lost during a hold, in which a table cannot pause.
    owes_pause: bool,
    pacer: Pacer,
    bot: Bot,
    /// The last step stopped before the bots had all moved.
    bots_have_more: bool,
    /// Until when to stay in memory without a subscriber.
    linger: Instant,
}

pub(super) async fn claim_and_serve(
    services: &Arc<Services>,
    rooms: &Arc<Rooms>,
    code: TableCode,
    inbox: &mut UnboundedReceiver<Request>,
) -> Result<(), StoreError> {
    let claim = services.store.claim(code).await?;
    claim.during(Box::pin(load_and_serve(services, rooms, &claim, inbox))).await?;
    claim.release().await;
    Ok(())
}

/// On an error, whatever was decided but not stored is forgotten with the runner. Its subscribers
/// attach again, to a table read afresh.
async fn load_and_serve(
    services: &Arc<Services>,
    rooms: &Arc<Rooms>,
    claim: &Claim,
    inbox: &mut UnboundedReceiver<Request>,
) -> Result<(), StoreError> {
    if let Some(runner) = Runner::load(services, claim).await? {
        return runner.in_its_room(rooms).serve(inbox).await;
    }
    while let Ok(request) = inbox.try_recv() {
        let Request::Create { charter, creator, webhook, reply } = request else {
            request.refuse(&not_found(claim.table));
            continue;
        };
        match Runner::create(services, rooms, claim, *charter, creator, webhook).await {
            Ok(mut runner) => {
                let _ = reply.send(Ok(runner.snapshot(None)));
                Box::pin(runner.announce_sign_up()).await;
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
    fn new(
        services: &Arc<Services>,
        claim: &Claim,
        table: Table,
        meta: TableMeta,
        created_at: u64,
    ) -> Self {
        Self {
            services: services.clone(),
            code: table.state().charter().table,
            claim: claim.clone(),
            subscribers: Subscribers::default(),
            room: None,
            holds: Holds::of(table.state()),
            owes_pause: false,
            table,
            stored: None,
            meta,
            created_at,
            recent_chat: RecentChat::default(),
            recaps: None,
            record_bytes: 0,
            chat_bytes: None,
            pacer: Pacer::default(),
            bot: Bot::new(Hash(services.random.bytes())),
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
            if self.room.is_some() {
                Box::pin(self.read_room_settings()).await;
            }
            self.step(&mut requests).await?;
            self.tell_room_of_the_end();
            if self.bots_have_more && !self.pacer.holds(self.services.clock.read().now) {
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
        self.subscribers.is_empty()
            && !self.bots_have_more
            && !self.holds.has_waiting()
            && self.claim.owes_nothing()
    }

    fn next_alarm(&self) -> Instant {
        let (instant, now) = (Instant::now(), self.services.clock.read().now);
        let wait = match self.services.store.check_writable() {
            Ok(()) if !self.claim.owes_nothing() => 0,
            Ok(()) => self.next_due().map_or(u64::MAX, |due| due.saturating_sub(now)),
            // There will be downtime to log, and perhaps a table to resume.
            Err(_) => 1000,
        };
        let wait = wait.clamp(1, 3_600_000);
        let leave = self.may_leave().then_some(self.linger);
        [leave, self.subscribers.receipt_due()]
            .into_iter()
            .flatten()
            .fold(instant + Duration::from_millis(wait), Instant::min)
    }

    /// When time alone next gives the table something to do.
    fn next_due(&self) -> Option<u64> {
        let due = self.table.state().next_scheduled().map(|(due, _)| due);
        let due = due.map(|due| if self.bots_have_more { 0 } else { due });
        let due = due.map(|due| due.max(self.pacer.resumes_at));
        let missing =
            self.missing_at().filter(|_| self.holds.has_waiting() || self.owes_witness_notice());
        due.into_iter().chain(self.warning_due()).chain(missing).min()
    }
}
