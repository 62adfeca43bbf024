//! Following a table: its history from the store, then its runner's frames, with no gap or repeat.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rollbook_protocol::record::Record;
use rollbook_protocol::wire::{Follow, ServerMessage};
use rollbook_protocol::{Hash, Refusal, RefusalKind, TableCode};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::{Connection, End};
use crate::socket::Position;
use crate::socket::frame::Feed;
use crate::socket::views::Shown;
use crate::store::{ErasureCount, StoreError, StoredChat};
use crate::tables::{Request, Snapshot, Subscriber, not_found};

#[derive(Clone, Copy)]
pub(super) struct Following {
    pub table: TableCode,
    pub token_hash: Option<Hash>,
    look: bool,
    feed: Feed,
    /// As of just before it last attached to the runner.
    erasures: ErasureCount,
}

/// Why history could not be sent.
enum Broken {
    Socket(End),
    Table(Refusal),
}

impl From<End> for Broken {
    fn from(end: End) -> Self {
        Broken::Socket(end)
    }
}

impl From<StoreError> for Broken {
    fn from(error: StoreError) -> Self {
        Broken::Table(error.into())
    }
}

impl Connection {
    pub(super) async fn follow(&mut self, wanted: Follow) -> Result<(), End> {
        self.unfollow(false);
        let (table, token_hash, look) = (wanted.table, wanted.token_hash(), wanted.look);
        let feed = Feed::new(self.encoding, wanted.compact);
        let following =
            Following { table, token_hash, look, feed, erasures: self.hub.store.erasure_count() };
        // Set first, so that the runner is told of our leaving however this ends.
        self.following = Some(following);
        let subscriber = self.subscriber(following);
        let hub = self.hub.clone();
        let barred_there = self.guest.as_ref().and_then(|guest| guest.barred.clone());
        let attach = |barred: Option<Refusal>| {
            let barred = barred.or(barred_there);
            hub.tables.ask(table, |reply| Request::Attach { subscriber, barred, reply })
        };
        let snapshot = hub.limiter.look_up(self.address, attach).await.and_then(|snapshot| {
            match wanted.from {
                Some(from) if from > snapshot.receipt.seq + 1 => {
                    let reason = format!(
                        "There is no entry {from} to follow from: the last is {}.",
                        snapshot.receipt.seq
                    );
                    Err(Refusal::new(RefusalKind::Illegal, reason))
                }
                _ => Ok(snapshot),
            }
        });
        let snapshot = match snapshot {
            Ok(snapshot) => snapshot,
            Err(refusal) => {
                self.unfollow(false);
                return self.refuse(None, refusal).await;
            }
        };
        self.send(ServerMessage::Subscribed { about: Box::new(snapshot.about.clone()) }).await?;
        let from = Position {
            next_seq: wanted.from.unwrap_or(snapshot.receipt.seq + 1),
            last_chat: wanted.chat_after.unwrap_or(snapshot.last_chat),
        };
        let sent = self.send_history(&snapshot, feed, from, wanted.chat_after.is_some()).await;
        self.carry_on(sent).await
    }

    fn subscriber(&self, Following { token_hash, look, feed, .. }: Following) -> Subscriber {
        let sender = Some(self.writer.sender());
        let (connection, shown, version) = (self.id, Shown::default(), self.version);
        Subscriber { connection, token_hash, look, feed, shown, version, sender }
    }

    pub(super) fn unfollow(&mut self, lost: bool) {
        if let Some(following) = self.following.take() {
            self.writer.unsubscribe();
            self.hub.tables.send(following.table, Request::Detach { connection: self.id, lost });
        }
    }

    /// Reads on from the store if we fell behind, or the runner started afresh.
    pub(super) async fn mend_subscription(&mut self) -> Result<(), End> {
        let Some((following, from)) = self.following.zip(self.writer.cut_at()) else {
            return Ok(());
        };
        let attached = Box::pin(self.attach_again(following, from)).await;
        self.carry_on(attached).await
    }

    async fn attach_again(&mut self, following: Following, from: Position) -> Result<(), Broken> {
        self.flush().await?;
        self.following = Some(Following { erasures: self.hub.store.erasure_count(), ..following });
        let subscriber = self.subscriber(following);
        let attach = |reply| Request::Attach { subscriber, barred: None, reply };
        let snapshot = self.hub.tables.ask(following.table, attach).await;
        let missed_erasures = self.hub.store.erasure_count() != following.erasures;
        self.send_history(&snapshot.map_err(Broken::Table)?, following.feed, from, missed_erasures)
            .await
    }

    /// A subscription that cannot go on ends its connection, so that no client waits on a dead one.
    async fn carry_on(&mut self, sent: Result<(), Broken>) -> Result<(), End> {
        match sent {
            Ok(()) => Ok(()),
            Err(Broken::Socket(end)) => Err(end),
            Err(Broken::Table(refusal)) => {
                self.refuse(None, refusal).await?;
                Err(End::Dismissed(CloseCode::Again))
            }
        }
    }

    /// With `missed_erasures`, the erased messages from before `from` are sent too.
    async fn send_history(
        &mut self,
        snapshot: &Snapshot,
        feed: Feed,
        from: Position,
        missed_erasures: bool,
    ) -> Result<(), Broken> {
        let (table, last) = (snapshot.about.table, snapshot.receipt.seq);
        let mut next_seq = from.next_seq;
        while next_seq <= last {
            let page = self.hub.store.records(table, next_seq).await?;
            if page.first().is_none_or(|first| first.seq != next_seq) {
                return Err(match self.hub.store.meta(table).await? {
                    Some(_) => self.damaged(table, &format!("entry {next_seq} is missing")),
                    None => Broken::Table(not_found(table)),
                });
            }
            for record in page.into_iter().take_while(|record| record.seq <= last) {
                if record.seq != next_seq {
                    break;
                }
                let frame = self.stored_entry(snapshot, feed, record)?;
                self.queue(frame).await?;
                next_seq += 1;
                // A socket that always has room would never let other tables run.
                tokio::task::coop::consume_budget().await;
            }
        }
        let mut after = if missed_erasures { 0 } else { from.last_chat };
        let is_news = |stored: &StoredChat| {
            (stored.message.cursor > from.last_chat || stored.message.text.is_none())
                && stored.is_for(snapshot.lens.member)
        };
        loop {
            let page = self.hub.store.chat(table, after, snapshot.last_chat).await?;
            let Some(latest) = page.last() else { break };
            after = latest.message.cursor;
            for stored in page.into_iter().filter(is_news) {
                self.send(ServerMessage::Chat(stored.message.into())).await?;
            }
        }
        self.writer.go_live(Position { next_seq, last_chat: snapshot.last_chat });
        // We were writing, not listening.
        self.heard_at = Instant::now();
        Ok(())
    }

    fn stored_entry(
        &self,
        snapshot: &Snapshot,
        feed: Feed,
        mut record: Record,
    ) -> Result<Message, Broken> {
        let encode = || {
            if !record.openings.is_empty() {
                record = record.through(&snapshot.lens, &record.entry()?);
            }
            feed.entry(record, &snapshot.id, &snapshot.roster)
        };
        let table = snapshot.about.table;
        catch_unwind(AssertUnwindSafe(encode))
            .map_err(|_| self.damaged(table, "its rules panicked"))?
            .map_err(|mismatch| self.damaged(table, &mismatch.to_string()))
    }

    fn damaged(&self, table: TableCode, why: &str) -> Broken {
        Broken::Table(self.hub.tables.set_aside(table, why))
    }
}
