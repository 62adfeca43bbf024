//! One turn of a runner: decide some requests, store what they did, and only then tell anybody.

use rollbook_protocol::record::{Input, Record};
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::Listing;
use rollbook_protocol::{Hash, Refusal};
use tokio::time::Instant;

use super::{LINGER, Reply, Request, Runner, Snapshot, Subscriber};
use crate::clock::Time;
use crate::store::{Change, Cover, StoreError, StoredChat};

/// The most bot moves in one commit.
const BOT_MOVES: usize = 64;

/// What has been decided and is not yet on disk.
pub(super) struct Batch {
    pub time: Time,
    pub records: Vec<Record>,
    pub chat: Vec<StoredChat>,
    answers: Vec<Answer>,
}

/// Even a refusal waits for the commit, because it can tell of an entry in the same batch.
enum Answer {
    Seq(Reply<u64>, Result<u64, Refusal>),
    Done(Reply<()>, Result<(), Refusal>),
    Snapshot(Reply<Snapshot>, Option<Subscriber>),
}

impl Runner {
    pub(super) async fn step(&mut self, requests: &mut Vec<Request>) -> Result<(), StoreError> {
        // Before the time is read, which by then includes any downtime that has just ended.
        let writable = self.hub.store.check_writable().map_err(Refusal::from);
        let mut batch = Batch {
            time: self.hub.clock.read(),
            records: Vec::new(),
            chat: Vec::new(),
            answers: Vec::new(),
        };
        let awaited = self.awaited();
        if writable.is_ok() {
            self.apply_what_is_due(&mut batch);
        }
        for request in requests.drain(..) {
            self.decide(&mut batch, request, &writable).await;
        }
        self.bots_have_more = false;
        if writable.is_ok() {
            self.pause_or_resume_for_connections(&mut batch);
            self.move_bots(&mut batch);
            let notices = self.draft_notices(&awaited, &batch.records, batch.time.now);
            if let Err(error) = self.commit(&batch).await {
                let refusal = Refusal::from(error.clone());
                batch.answers.into_iter().for_each(|answer| answer.refuse(&refusal));
                return Err(error);
            }
            self.send_notices(notices);
        }
        self.audience.tell(self.table.state(), &batch.records, &batch.chat);
        self.audience.send_receipt_if_due(self.table.state(), &self.hub.signer, &batch.records);
        for answer in batch.answers {
            self.answer(answer);
        }
        self.audience.flush();
        Ok(())
    }

    /// Downtime first, so that no deadline passes while the server is down.
    fn apply_what_is_due(&mut self, batch: &mut Batch) {
        let (Time { now, down }, state) = (batch.time, self.table.state());
        let own = self.tenure.take_downtime(batch.time);
        if state.outcome().is_some() {
            return;
        }
        let ms = (own + down.saturating_sub(self.cover.down)).min(now.saturating_sub(state.at()));
        if let Some(warned_of) = &mut self.cover.notices.warned_of {
            // The deadline moves on the scale of uptime, but it is the same deadline.
            *warned_of += ms.saturating_sub(down.saturating_sub(self.cover.down));
        }
        self.cover.down = down;
        if ms > 0 {
            self.tick(batch, Input::Downtime { ms });
        }
        if let Some((_, input)) = self.table.state().next_due().filter(|(due, _)| *due <= now) {
            self.tick(batch, input);
        }
    }

    pub(super) fn tick(&mut self, batch: &mut Batch, input: Input) {
        batch.records.extend(self.table.tick(batch.time.now, input).ok());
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
                return self.audience.detach(state, connection, lost);
            }
            (Request::Look { reply }, _) => Answer::Snapshot(reply, None),
            (Request::Attach { subscriber, barred, reply }, _) => {
                let member =
                    subscriber.token_hash.and_then(|token_hash| state.member_with(&token_hash));
                if let Some(refusal) = barred.filter(|_| member.is_none()) {
                    return drop(reply.send(Err(refusal)));
                }
                self.audience.expect(&subscriber);
                Answer::Snapshot(reply, Some(subscriber))
            }
            (Request::Create { charter, reply, .. }, _) if charter.host == state.charter().host => {
                Answer::Snapshot(reply, None)
            }
            (request @ Request::Create { .. }, _) => {
                return request.refuse(&"That id was used for another table.".into());
            }
            (request, Err(refusal)) => return request.refuse(refusal),
            (Request::Act { token_hash, submission, reply }, Ok(())) => {
                Answer::Seq(reply, self.act(batch, &token_hash, &submission).await)
            }
            (Request::Say { token_hash, id, to, text, reply }, Ok(())) => {
                Answer::Done(reply, self.say(batch, &token_hash, id, to, &text))
            }
            (Request::Notify { token_hash, setting, reply }, Ok(())) => {
                Answer::Done(reply, self.set_notices(&token_hash, setting))
            }
        };
        batch.answers.push(answer);
    }

    fn pause_or_resume_for_connections(&mut self, batch: &mut Batch) {
        let state = self.table.state();
        // Or players who come and go could grow the record for ever.
        let has_room = self.table.ledger().next_seq() < self.hub.limits().max_entries;
        if state.awaits_return() && self.audience.has_a_player(state) {
            self.tick(batch, Input::Returned);
        } else if self.audience.all_dropped_together(state, self.hub.limits()) && has_room {
            self.tick(batch, Input::Dropped);
        }
    }

    fn move_bots(&mut self, batch: &mut Batch) {
        for _ in 0..BOT_MOVES {
            if self.table.state().waiting_bots().next().is_none() {
                return;
            }
            match self.table.move_a_bot(
                batch.time.now,
                &mut self.bot,
                &Hash(self.hub.random.bytes()),
            ) {
                Some(record) => batch.records.push(record),
                None => return,
            }
        }
        self.bots_have_more = true;
    }

    async fn commit(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let (records, chat) = (batch.records.clone(), batch.chat.clone());
        let change =
            Change { records, chat, cover: self.changed_cover(batch.time), ..self.tenure.change() };
        if change.is_empty() {
            return Ok(());
        }
        let cover = change.cover.clone();
        self.hub.store.commit(change).await?;
        self.stored = cover.or(self.stored.take());
        self.hub.metrics.entries.add(batch.records.len() as u64);
        if let Some(outcome) = self.table.state().outcome().filter(|_| !batch.records.is_empty()) {
            self.hub.gate.close_table(self.code);
            tracing::info!(
                game = self.table.state().charter().game,
                outcome = outcome.label(),
                "a table has ended"
            );
        }
        Ok(())
    }

    /// Brings the cover up to date, and gives it if it must be stored.
    pub(super) fn changed_cover(&mut self, time: Time) -> Option<Cover> {
        let state = self.table.state();
        let due = self.next_due().map(|due| if self.bots_have_more { time.now } else { due });
        // Waking early does no harm, so most moves leave the cover and its index alone.
        let still_to_come = self.cover.wake.filter(|&wake| wake > time.uptime_at(time.now));
        self.cover.wake = due.map(|due| time.uptime_at(due).min(still_to_come.unwrap_or(u64::MAX)));
        self.cover.listing =
            (state.is_public() && state.phase() != Phase::Finished).then(|| Listing {
                table: self.code,
                game: state.charter().game.clone(),
                title: state.rules().map(|rules| rules.info().title.clone()).unwrap_or_default(),
                phase: state.phase(),
                pace: state.charter().pace,
                players: state.players().len() as u8,
                seat_cap: state.seat_cap(),
                locked: state.is_locked(),
                created_at: self.created_at,
            });
        (self.stored.as_ref() != Some(&self.cover)).then(|| {
            self.cover.entries = self.table.ledger().next_seq();
            self.cover.clone()
        })
    }

    fn answer(&mut self, answer: Answer) {
        match answer {
            Answer::Seq(reply, seq) => drop(reply.send(seq)),
            Answer::Done(reply, done) => drop(reply.send(done)),
            Answer::Snapshot(reply, subscriber) => {
                let snapshot =
                    self.snapshot(subscriber.as_ref().and_then(|subscriber| subscriber.token_hash));
                if let Some(subscriber) = subscriber {
                    self.audience.attach(self.table.state(), subscriber, snapshot.receipt);
                }
                let _ = reply.send(Ok(snapshot));
            }
        }
    }

    pub(super) fn snapshot(&mut self, token_hash: Option<Hash>) -> Snapshot {
        let state = self.table.state();
        Snapshot {
            about: state.about(),
            receipt: self.audience.receipt(state, &self.hub.signer),
            id: state.id(),
            cast: state.cast().clone(),
            lens: state.lens(token_hash.and_then(|token_hash| state.member_with(&token_hash))),
            last_chat: self.cover.chat.last_cursor,
        }
    }
}

impl Answer {
    fn refuse(self, refusal: &Refusal) {
        match self {
            Answer::Seq(reply, _) => drop(reply.send(Err(refusal.clone()))),
            Answer::Done(reply, _) => drop(reply.send(Err(refusal.clone()))),
            Answer::Snapshot(reply, _) => drop(reply.send(Err(refusal.clone()))),
        }
    }
}
