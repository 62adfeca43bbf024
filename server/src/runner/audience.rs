//! A table's subscribers: what each is sent, and who is still there.

use std::borrow::Borrow;
use std::time::Duration;

use rollbook_protocol::MemberId;
use rollbook_protocol::record::{Lens, Receipt, Record, Signer};
use rollbook_protocol::table::State;
use rollbook_protocol::wire::ServerMessage;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::Subscriber;
use crate::Limits;
use crate::frame::{Encoding, Shared, Views};
use crate::outlet::{Feed, Mark};
use crate::store::StoredChat;

/// Signing costs as much as a move, so a busy table's receipt covers all the entries of this long.
const RECEIPT_SPACING: Duration = Duration::from_millis(500);
/// How much longer a receipt waits for an entry whose packet it can share.
const RECEIPT_PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Audience {
    subscribers: Vec<Subscriber>,
    latest_receipt: Option<Receipt>,
    receipt_sent_at: Option<Instant>,
    /// Entries have been sent that no receipt covers yet.
    owes_receipt: bool,
    /// Players whose last connection was lost, and when.
    lost: Vec<(MemberId, Instant)>,
    just_lost: bool,
}

impl Subscriber {
    /// Looked up each time, so that a token that stops working stops on open sockets too.
    fn member(&self, state: &State) -> Option<MemberId> {
        state.member_with(self.token_hash.as_ref()?)
    }

    fn player(&self, state: &State) -> Option<MemberId> {
        self.member(state).filter(|&member| state.seat_of(member).is_some())
    }

    fn push<M: Borrow<Message>>(&mut self, mark: Mark, frame: impl FnOnce(Encoding) -> M) {
        self.feed.take_if(|feed| !feed.push(mark, frame(self.encoding).borrow()));
    }
}

impl Audience {
    pub fn is_empty(&self) -> bool {
        self.subscribers.is_empty()
    }

    /// Counts a connection as present. Its feed starts with [`Self::attach`].
    pub fn expect(&mut self, subscriber: &Subscriber) {
        self.subscribers.retain(|known| known.connection != subscriber.connection);
        self.subscribers.push(Subscriber { feed: None, ..*subscriber });
    }

    pub fn attach(&mut self, state: &State, mut subscriber: Subscriber, receipt: Receipt) {
        subscriber.push(Mark::None, |encoding| encoding.frame(&ServerMessage::Receipt(receipt)));
        if subscriber.encoding == Encoding::Json {
            let view = Box::new(state.view(subscriber.member(state)));
            subscriber.push(Mark::None, |encoding| encoding.frame(&ServerMessage::View(view)));
        }
        subscriber.push(Mark::CaughtUp, |encoding| {
            encoding.frame(&ServerMessage::CaughtUp { seq: state.seq() })
        });
        if let Some(expected) =
            self.subscribers.iter_mut().find(|known| known.connection == subscriber.connection)
        {
            *expected = subscriber;
        }
    }

    pub fn detach(&mut self, state: &State, connection: u64, lost: bool) {
        let Some(index) = self.subscribers.iter().position(|known| known.connection == connection)
        else {
            return;
        };
        let Some(player) = self.subscribers.swap_remove(index).player(state) else { return };
        self.lost.retain(|(member, _)| *member != player);
        if lost {
            self.lost.push((player, Instant::now()));
            self.just_lost = true;
        }
    }

    pub fn has_a_player(&self, state: &State) -> bool {
        self.subscribers.iter().any(|subscriber| subscriber.player(state).is_some())
    }

    /// Whether the last of two or more players has just been lost. Connections that are cut at
    /// the same moment are found dead up to a heartbeat apart.
    pub fn all_dropped_together(&mut self, state: &State, limits: &Limits) -> bool {
        if !std::mem::take(&mut self.just_lost) {
            return false;
        }
        self.lost.retain(|(_, at)| at.elapsed() <= 2 * limits.heartbeat());
        self.lost.len() >= 2 && !self.has_a_player(state)
    }

    /// Sends what has just been stored. `state` is the table after all of it.
    pub fn tell(&mut self, state: &State, records: &[Record], chat: &[StoredChat]) {
        if self.subscribers.is_empty() || (records.is_empty() && chat.is_empty()) {
            return;
        }
        let lenses: Vec<Lens> = self
            .subscribers
            .iter()
            .map(|subscriber| state.lens(subscriber.member(state)))
            .collect();
        for record in records {
            self.tell_entry(state, record, &lenses);
        }
        for stored in chat {
            let (message, mut shared) =
                (ServerMessage::Chat(stored.message.clone()), Shared::default());
            for (subscriber, _) in self
                .subscribers
                .iter_mut()
                .zip(&lenses)
                .filter(|(_, lens)| stored.is_for(lens.member))
            {
                subscriber.push(Mark::Chat(stored.message.cursor), |encoding| {
                    shared.get(encoding, || encoding.frame(&message))
                });
            }
        }
        if !records.is_empty() {
            self.tell_views(state, &lenses);
            self.owes_receipt = true;
        }
    }

    fn tell_entry(&mut self, state: &State, record: &Record, lenses: &[Lens]) {
        let encode = |encoding: Encoding, seen: Record| {
            encoding.entry(seen, &state.id(), state.cast()).expect("a table reads its own entry")
        };
        let with_secrets = (!record.openings.is_empty())
            .then(|| record.entry().expect("a table reads its own entry"));
        let (mut sealed, mut opened) = (Shared::default(), Shared::default());
        for (subscriber, lens) in self.subscribers.iter_mut().zip(lenses) {
            let (mark, seen) = (Mark::Entry(record.seq), with_secrets.as_ref());
            match seen.filter(|_| !lens.everything).map(|entry| record.through(lens, entry)) {
                None => subscriber.push(mark, |to| opened.get(to, || encode(to, record.clone()))),
                Some(seen) if seen.openings.is_empty() => {
                    subscriber.push(mark, |to| sealed.get(to, || encode(to, seen)));
                }
                Some(seen) => subscriber.push(mark, |to| encode(to, seen)),
            }
        }
    }

    fn tell_views(&mut self, state: &State, lenses: &[Lens]) {
        let mut views = None;
        for (subscriber, lens) in
            self.subscribers.iter_mut().zip(lenses).filter(|(s, _)| s.encoding == Encoding::Json)
        {
            subscriber.feed.take_if(|feed| {
                let views = views.get_or_insert_with(|| Views::of(&state.table_view()));
                let you = lens.member.and_then(|member| state.you(member));
                !feed.push_text(&views.with(you.as_ref()))
            });
        }
    }

    /// Sends all that has been told.
    pub fn flush(&mut self) {
        self.subscribers
            .iter_mut()
            .flat_map(|subscriber| &mut subscriber.feed)
            .for_each(Feed::flush);
    }

    /// For the last entry, which must be on disk.
    pub fn receipt(&mut self, state: &State, signer: &Signer) -> Receipt {
        let current = self.latest_receipt.filter(|receipt| receipt.seq == state.seq());
        let sign = || Receipt::sign(signer, state.charter().table, state.seq(), state.head());
        *self.latest_receipt.insert(current.unwrap_or_else(sign))
    }

    pub fn receipt_due(&self) -> Option<Instant> {
        let latest = |at| at + RECEIPT_SPACING + RECEIPT_PATIENCE;
        self.owes_receipt.then(|| self.receipt_sent_at.map_or_else(Instant::now, latest))
    }

    /// `told` is what has just been sent.
    pub fn send_receipt_if_due(&mut self, state: &State, signer: &Signer, told: &[Record]) {
        let Some(due) = self.receipt_due() else { return };
        let early = if told.is_empty() { Duration::ZERO } else { RECEIPT_PATIENCE };
        if Instant::now() + early < due && state.outcome().is_none() {
            return;
        }
        (self.owes_receipt, self.receipt_sent_at) = (false, Some(Instant::now()));
        let (message, mut shared) =
            (ServerMessage::Receipt(self.receipt(state, signer)), Shared::default());
        for subscriber in &mut self.subscribers {
            subscriber
                .push(Mark::None, |encoding| shared.get(encoding, || encoding.frame(&message)));
        }
    }
}
