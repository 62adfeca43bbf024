//! Following a table: its history from the store, then its runner's feed, with no gap or repeat.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rollbook_protocol::record::Record;
use rollbook_protocol::wire::{ServerMessage, Subscribe};
use rollbook_protocol::{Hash, Refusal, RefusalKind, TableCode};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::{self, error::TryRecvError};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::{Connection, End};
use crate::runner::{Mark, Push, Request, Snapshot, Subscriber};
use crate::store::StoreError;

/// How many frames a subscriber may be behind before it must read from the store.
const FEED: usize = 256;

pub(super) struct Following {
    pub table: TableCode,
    pub token_hash: Option<Hash>,
    feed: mpsc::Receiver<Push>,
    next_seq: u64,
    last_chat: u64,
    caught_up: bool,
}

impl Following {
    /// `None` when the runner has cut the feed.
    pub async fn next(&mut self) -> Option<Push> {
        self.feed.recv().await
    }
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

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Connection<S> {
    pub(super) async fn follow(&mut self, wanted: Subscribe) -> Result<(), End> {
        self.unfollow(false);
        let (table, token_hash) = (wanted.table, wanted.token.map(|token| token.hash()));
        let (sender, feed) = mpsc::channel(FEED);
        // Set first, so that the runner is told of our leaving however this ends.
        self.following = Some(Following {
            table,
            token_hash,
            feed,
            next_seq: 0,
            last_chat: 0,
            caught_up: false,
        });
        let subscriber = Subscriber {
            connection: self.id,
            token_hash,
            encoding: self.encoding,
            feed: Some(sender),
        };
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
        let from = wanted.from.unwrap_or(snapshot.receipt.seq + 1);
        let sent = self
            .send_history(&snapshot, from, wanted.chat_after.unwrap_or(snapshot.last_chat))
            .await;
        self.carry_on(sent).await
    }

    pub(super) fn unfollow(&mut self, lost: bool) {
        if let Some(following) = self.following.take() {
            self.hub.send(following.table, Request::Detach { connection: self.id, lost });
        }
    }

    pub(super) async fn forward(&mut self, push: Option<Push>) -> Result<(), End> {
        let Some(following) = &mut self.following else { return Ok(()) };
        let Some(Push { frame, mark }) = push else {
            let attached = Box::pin(self.attach_again()).await;
            return self.carry_on(attached).await;
        };
        match mark {
            Mark::Entry(seq) => following.next_seq = seq + 1,
            Mark::Chat(cursor) => following.last_chat = following.last_chat.max(cursor),
            Mark::CaughtUp if std::mem::replace(&mut following.caught_up, true) => return Ok(()),
            Mark::CaughtUp | Mark::None => {}
        }
        self.queue(frame).await
    }

    /// Forwards what the feed holds now.
    pub(super) async fn forward_all(&mut self) -> Result<(), End> {
        for _ in 0..FEED + 2 {
            match self.following.as_mut().map(|following| following.feed.try_recv()) {
                Some(Ok(push)) => self.forward(Some(push)).await?,
                Some(Err(TryRecvError::Disconnected)) => self.forward(None).await?,
                Some(Err(TryRecvError::Empty)) | None => break,
            }
        }
        Ok(())
    }

    /// We fell behind, or the runner started afresh.
    async fn attach_again(&mut self) -> Result<(), Broken> {
        let Some(following) = &mut self.following else { return Ok(()) };
        let (sender, feed) = mpsc::channel(FEED);
        following.feed = feed;
        let Following { table, token_hash, next_seq, last_chat, .. } = *following;
        let subscriber = Subscriber {
            connection: self.id,
            token_hash,
            encoding: self.encoding,
            feed: Some(sender),
        };
        let snapshot =
            self.hub.ask(table, |reply| Request::Attach { subscriber, barred: None, reply }).await;
        self.send_history(&snapshot.map_err(Broken::Table)?, next_seq, last_chat).await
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

    async fn send_history(
        &mut self,
        snapshot: &Snapshot,
        from: u64,
        chat_after: u64,
    ) -> Result<(), Broken> {
        let (table, last) = (snapshot.about.table, snapshot.receipt.seq);
        let mut next_seq = from;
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
        let mut after = chat_after;
        loop {
            let page = self.hub.store.chat(table, after, snapshot.last_chat).await?;
            let Some(latest) = page.last() else { break };
            after = latest.message.cursor;
            for stored in page.into_iter().filter(|stored| stored.is_for(snapshot.lens.member)) {
                self.send(ServerMessage::Chat(stored.message)).await?;
            }
        }
        if let Some(following) = &mut self.following {
            (following.next_seq, following.last_chat) = (next_seq, snapshot.last_chat);
        }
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
