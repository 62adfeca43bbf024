//! Following a table: its history from the store, then its runner's feed, with no gap or repeat.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rollbook_protocol::record::Record;
use rollbook_protocol::wire::{ServerMessage, Subscribe};
use rollbook_protocol::{Hash, Refusal, RefusalKind, TableCode};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::{Connection, End};
use crate::outlet::Position;
use crate::runner::{Request, Snapshot, Subscriber};
use crate::store::StoreError;

#[derive(Clone, Copy)]
pub(super) struct Following {
    pub table: TableCode,
    pub token_hash: Option<Hash>,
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
    pub(super) async fn follow(&mut self, wanted: Subscribe) -> Result<(), End> {
        self.unfollow(false);
        let (table, token_hash) = (wanted.table, wanted.token.map(|token| token.hash()));
        // Set first, so that the runner is told of our leaving however this ends.
        self.following = Some(Following { table, token_hash });
        let subscriber = self.subscriber(token_hash);
        let hub = self.hub.clone();
        let barred_there = self.guest.as_ref().and_then(|guest| guest.barred.clone());
        let attach = |barred: Option<Refusal>| {
            let barred = barred.or(barred_there);
            hub.ask(table, |reply| Request::Attach { subscriber, barred, reply })
        };
        let snapshot =
            hub.look_up(self.address, attach).await.and_then(|snapshot| match wanted.from {
                Some(from) if from > snapshot.receipt.seq + 1 => {
                    let reason = format!(
                        "There is no entry {from} to follow from: the last is {}.",
                        snapshot.receipt.seq
                    );
                    Err(Refusal::new(RefusalKind::Illegal, reason))
                }
                _ => Ok(snapshot),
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
        let sent = self.send_history(&snapshot, from).await;
        self.carry_on(sent).await
    }

    fn subscriber(&self, token_hash: Option<Hash>) -> Subscriber {
        let feed = Some(self.outlet.feed());
        Subscriber { connection: self.id, token_hash, encoding: self.encoding, feed }
    }

    pub(super) fn unfollow(&mut self, lost: bool) {
        if let Some(following) = self.following.take() {
            self.outlet.unsubscribe();
            self.hub.send(following.table, Request::Detach { connection: self.id, lost });
        }
    }

    /// Reads on from the store if we fell behind, or the runner started afresh.
    pub(super) async fn mend_feed(&mut self) -> Result<(), End> {
        let Some((following, from)) = self.following.zip(self.outlet.cut_at()) else {
            return Ok(());
        };
        let attached = Box::pin(self.attach_again(following, from)).await;
        self.carry_on(attached).await
    }

    async fn attach_again(&mut self, following: Following, from: Position) -> Result<(), Broken> {
        self.flush().await?;
        let subscriber = self.subscriber(following.token_hash);
        let attach = |reply| Request::Attach { subscriber, barred: None, reply };
        let snapshot = self.hub.ask(following.table, attach).await;
        self.send_history(&snapshot.map_err(Broken::Table)?, from).await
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

    async fn send_history(&mut self, snapshot: &Snapshot, from: Position) -> Result<(), Broken> {
        let (table, last) = (snapshot.about.table, snapshot.receipt.seq);
        let Position { mut next_seq, last_chat: mut after } = from;
        while next_seq <= last {
            let page = self.hub.store.records(table, next_seq).await?;
            if page.first().is_none_or(|first| first.seq != next_seq) {
                return Err(self.damaged(table, &format!("entry {next_seq} is missing")));
            }
            for record in page.into_iter().take_while(|record| record.seq <= last) {
                if record.seq != next_seq {
                    break;
                }
                let frame = self.stored_entry(snapshot, record)?;
                self.queue(frame).await?;
                next_seq += 1;
                // A socket that always has room would never let other tables run.
                tokio::task::coop::consume_budget().await;
            }
        }
        loop {
            let page = self.hub.store.chat(table, after, snapshot.last_chat).await?;
            let Some(latest) = page.last() else { break };
            after = latest.message.cursor;
            for stored in page.into_iter().filter(|stored| stored.is_for(snapshot.lens.member)) {
                self.send(ServerMessage::Chat(stored.message)).await?;
            }
        }
        self.outlet.go_live(Position { next_seq, last_chat: snapshot.last_chat });
        // We were writing, not listening.
        self.heard_at = Instant::now();
        Ok(())
    }

    fn stored_entry(&self, snapshot: &Snapshot, mut record: Record) -> Result<Message, Broken> {
        let encode = || {
            if !record.openings.is_empty() {
                record = record.through(&snapshot.lens, &record.entry()?);
            }
            self.encoding.entry(record, &snapshot.id, &snapshot.cast)
        };
        let table = snapshot.about.table;
        catch_unwind(AssertUnwindSafe(encode))
            .map_err(|_| self.damaged(table, "its rules panicked"))?
            .map_err(|mismatch| self.damaged(table, &mismatch.to_string()))
    }

    fn damaged(&self, table: TableCode, why: &str) -> Broken {
        Broken::Table(self.hub.set_aside(table, why))
    }
}
