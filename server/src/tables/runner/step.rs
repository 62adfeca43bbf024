//! One turn of a runner: decide some requests, store what they did, and only then tell anybody.

use rollbook_protocol::game::Move;
use rollbook_protocol::record::{Input, Record};
use rollbook_protocol::view::Phase;
use rollbook_protocol::{Hash, Refusal, RefusalKind};
use tokio::time::Instant;

use super::{LINGER, Runner};
use crate::clock::Time;
use crate::store::{Change, StoreError, StoredChat, StoredListing, TableMeta};
use crate::tables::request::{Acted, Reply, Request, Snapshot, Subscriber};

/// The most bot moves in one commit.
const BOT_MOVES: usize = 64;

/// What has been decided and is not yet on disk.
pub(super) struct Batch {
    pub time: Time,
    pub records: Vec<Record>,
    pub chat: Vec<StoredChat>,
    pub answers: Vec<Answer>,
}

/// Even a refusal waits for the commit, because it can tell of an entry in the same batch.
pub(super) enum Answer {
    Acted(Reply<Acted>, Result<u64, Refusal>),
    /// For an input that has waited.
    Seq(Reply<u64>, Result<u64, Refusal>),
    Read(Reply<(Move, String)>, Result<(Move, String), Refusal>),
    Done(Reply<()>, Result<(), Refusal>),
    Snapshot(Reply<Snapshot>, Option<Subscriber>),
}

impl Runner {
    pub(super) async fn step(&mut self, requests: &mut Vec<Request>) -> Result<(), StoreError> {
        // Before the time is read, which by then includes any downtime that has just ended.
        let writable = self.services.store.check_writable().map_err(Refusal::from);
        let mut batch = Batch {
            time: self.services.clock.read(),
            records: Vec::new(),
            chat: Vec::new(),
            answers: Vec::new(),
        };
        let (awaited, round) = (self.awaited(), self.round_to_recap());
        match &writable {
            Ok(()) => self.apply_what_is_due(&mut batch),
            Err(refusal) => self.holds.refuse_waiting(refusal),
        }
        for request in requests.drain(..) {
            self.decide(&mut batch, request, &writable).await;
            // At once, so that no later input overtakes them.
            if self.holds.has_waiting() {
                Box::pin(self.act_on_waiting(&mut batch)).await;
            }
        }
        self.bots_have_more = false;
        if writable.is_ok() {
            self.pause_or_resume_for_connections(&mut batch);
            self.move_bots(&mut batch);
            self.wind_up(&mut batch);
            // The table may have ended in a hold, or its witness gone missing.
            if self.holds.has_waiting() {
                Box::pin(self.act_on_waiting(&mut batch)).await;
            }
            let notices = self.draft_notices(&awaited, &batch);
            if let Err(error) = self.commit(&batch).await {
                let refusal = Refusal::from(error.clone());
                batch.answers.into_iter().for_each(|answer| answer.refuse(&refusal));
                return Err(error);
            }
            self.send_notices(notices);
        }
        self.subscribers.tell(self.table.state(), &batch.records, &batch.chat);
        self.subscribers.send_receipt_if_due(
            self.table.state(),
            &self.services.signer,
            &batch.records,
        );
        if !batch.records.is_empty() {
            // The tables of one commit all make their frames, and then all send them. Taking turns
            // at the two costs a tenth more.
            tokio::task::yield_now().await;
        }
        for answer in batch.answers {
            self.answer(answer);
        }
        self.subscribers.flush();
        if let Some(first) = batch.records.first()
            && round.is_some_and(|round| self.round_to_recap() != Some(round))
        {
            Box::pin(self.send_recaps(first.seq)).await;
        }
        Ok(())
    }

    /// Downtime first, so that no deadline passes while the server is down.
    fn apply_what_is_due(&mut self, batch: &mut Batch) {
        let (Time { now, down }, state) = (batch.time, self.table.state());
        let own = self.claim.take_downtime(batch.time);
        if state.outcome().is_some() {
            return;
        }
        let ms = (own + down.saturating_sub(self.meta.down)).min(now.saturating_sub(state.at()));
        if let Some(warned_of) = &mut self.meta.notices.warned_of
            && state.hold().is_none()
        {
            // The deadline moves on the scale of uptime, but it is the same deadline.
            *warned_of += ms.saturating_sub(down.saturating_sub(self.meta.down));
        }
        self.meta.down = down;
        if ms > 0 {
            self.tick(batch, Input::Downtime { ms });
        }
        // Bots that were held back have not had their time.
        if !self.bots_have_more
            && !self.pacer.holds(now)
            && let Some((_, input)) =
                self.table.state().next_scheduled().filter(|(due, _)| *due <= now)
            && let Ok(record) = self.table.tick(now, input)
        {
            self.enter_paced(batch, record);
        }
    }

    pub(super) fn tick(&mut self, batch: &mut Batch, input: Input) {
        if let Ok(record) = self.table.tick(batch.time.now, input) {
            self.enter(batch, record);
        }
    }

    async fn decide(
        &mut self,
        batch: &mut Batch,
        request: Request,
        writable: &Result<(), Refusal>,
    ) {
        if !matches!(request, Request::Wake) {
            self.linger = Instant::now()
                + if self.table.state().outcome().is_some() { LINGER / 10 } else { LINGER };
        }
        let state = self.table.state();
        let answer = match (request, writable) {
            (Request::Wake, _) => return,
            (Request::Detach { connection, lost }, _) => {
                return self.subscribers.detach(state, connection, lost);
            }
            (Request::Look { reply }, _) => Answer::Snapshot(reply, None),
            (Request::Attach { subscriber, barred, reply }, _) => {
                let member =
                    subscriber.token_hash.and_then(|token_hash| state.member_with(&token_hash));
                if let Some(refusal) = barred.filter(|_| member.is_none()) {
                    return drop(reply.send(Err(refusal)));
                }
                if subscriber.version < state.oldest_protocol() {
                    let reason =
                        "This table needs a newer client than yours. Please update Rollbook.";
                    return drop(reply.send(Err(Refusal::new(RefusalKind::Outdated, reason))));
                }
                self.subscribers.expect(&subscriber);
                Answer::Snapshot(reply, Some(subscriber))
            }
            (Request::Create { charter, reply, .. }, _) if charter.host == state.charter().host => {
                Answer::Snapshot(reply, None)
            }
            (request @ Request::Create { .. }, _) => {
                return request.refuse(&"That id was used for another table.".into());
            }
            (Request::Read { token_hash, words, reply }, _) => {
                Answer::Read(reply, self.read(&token_hash, &words))
            }
            (request, Err(refusal)) => return request.refuse(refusal),
            (Request::Act { sent, reply }, Ok(())) => {
                return self.act_or_wait(batch, sent, reply).await;
            }
            (Request::Share { share, reply }, Ok(())) => {
                Answer::Done(reply, self.take_share(batch, &share))
            }
            (Request::Say { sender, token_hash, id, to, text, reply }, Ok(())) => {
                Answer::Done(reply, self.say(batch, sender, &token_hash, id, to, &text).await)
            }
            (Request::DropWebhook(dead), Ok(())) => return self.drop_webhook(batch, &dead),
            (Request::Notify { token_hash, setting, reply }, Ok(())) => {
                Answer::Done(reply, self.set_notices(&token_hash, setting))
            }
        };
        batch.answers.push(answer);
    }

    fn pause_or_resume_for_connections(&mut self, batch: &mut Batch) {
        let state = self.table.state();
        // Or players who come and go could grow the record for ever.
        let has_room = !self.has_grown(1);
        if state.awaits_return() && self.subscribers.has_a_player(state) {
            self.tick(batch, Input::Returned);
        } else if self.subscribers.all_dropped_together(state, self.services.limits())
            || (std::mem::take(&mut self.owes_pause) && !self.subscribers.has_a_player(state))
        {
            self.owes_pause = state.hold().is_some();
            if has_room && !self.owes_pause {
                self.tick(batch, Input::Dropped);
            }
        }
    }

    fn move_bots(&mut self, batch: &mut Batch) {
        for _ in 0..BOT_MOVES {
            if self.table.state().waiting_bots().next().is_none() || self.has_grown(1) {
                return;
            }
            if self.pacer.holds(batch.time.now) {
                break;
            }
            match self.table.move_a_bot(
                batch.time.now,
                &mut self.bot,
                &Hash(self.services.random.bytes()),
            ) {
                Some(record) => self.enter_paced(batch, record),
                None => return,
            }
        }
        self.bots_have_more = true;
    }

    async fn commit(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let (records, chat) = (batch.records.clone(), batch.chat.clone());
        let change =
            Change { records, chat, meta: self.changed_meta(batch.time), ..self.claim.change() };
        if change.is_empty() {
            return Ok(());
        }
        let meta = change.meta.clone();
        self.services.store.commit(change).await?;
        self.stored = meta.or(self.stored.take());
        self.services.metrics.entries.add(batch.records.len() as u64);
        if let Some(outcome) = self.table.state().outcome().filter(|_| !batch.records.is_empty()) {
            self.services.limiter.close_table(self.code);
            tracing::info!(
                game = self.table.state().charter().game,
                outcome = outcome.label(),
                "a table has ended"
            );
        }
        Ok(())
    }

    /// Brings the metadata up to date, and gives it if it must be stored.
    pub(super) fn changed_meta(&mut self, time: Time) -> Option<TableMeta> {
        let state = self.table.state();
        let due =
            self.next_due().map(|due| if self.bots_have_more { due.max(time.now) } else { due });
        // Waking early does no harm, so most moves leave the metadata and its index alone.
        let still_to_come = self.meta.wake.filter(|&wake| wake > time.uptime_at(time.now));
        self.meta.wake = due.map(|due| time.uptime_at(due).min(still_to_come.unwrap_or(u64::MAX)));
        self.meta.listing =
            (state.is_public() && state.phase() != Phase::Finished).then(|| StoredListing {
                table: self.code,
                game: state.charter().game.clone(),
                title: state.title(),
                phase: state.phase(),
                pace: state.charter().pace,
                players: state.players().len() as u8,
                seat_cap: state.seat_cap(),
                locked: state.is_locked(),
                created_at: self.created_at,
            });
        (self.stored.as_ref() != Some(&self.meta)).then(|| {
            self.meta.entries = self.table.ledger().next_seq();
            self.meta.clone()
        })
    }

    fn answer(&mut self, answer: Answer) {
        match answer {
            Answer::Acted(reply, seq) => drop(reply.send(seq.map(Acted::Entered))),
            Answer::Seq(reply, seq) => drop(reply.send(seq)),
            Answer::Read(reply, read) => drop(reply.send(read)),
            Answer::Done(reply, done) => drop(reply.send(done)),
            Answer::Snapshot(reply, subscriber) => {
                let snapshot =
                    self.snapshot(subscriber.as_ref().and_then(|subscriber| subscriber.token_hash));
                if let Some(subscriber) = subscriber {
                    self.subscribers.attach(self.table.state(), subscriber, snapshot.receipt);
                }
                let _ = reply.send(Ok(snapshot));
            }
        }
    }

    pub(super) fn snapshot(&mut self, token_hash: Option<Hash>) -> Snapshot {
        let state = self.table.state();
        Snapshot {
            about: state.about(),
            receipt: self.subscribers.receipt(state, &self.services.signer),
            id: state.id(),
            roster: state.roster().clone(),
            lens: state.lens(token_hash.and_then(|token_hash| state.member_with(&token_hash))),
            last_chat: self.meta.chat.last_cursor,
            record_bytes: self.record_bytes,
        }
    }
}

impl Answer {
    fn refuse(self, refusal: &Refusal) {
        match self {
            Answer::Acted(reply, _) => drop(reply.send(Err(refusal.clone()))),
            Answer::Seq(reply, _) => drop(reply.send(Err(refusal.clone()))),
            Answer::Read(reply, _) => drop(reply.send(Err(refusal.clone()))),
            Answer::Done(reply, _) => drop(reply.send(Err(refusal.clone()))),
            Answer::Snapshot(reply, _) => drop(reply.send(Err(refusal.clone()))),
        }
    }
}
