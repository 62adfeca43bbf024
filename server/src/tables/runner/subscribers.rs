//! A table's subscribers: what each is sent, and who is still there.

use std::borrow::Borrow;
use std::time::Duration;

use rollbook_protocol::MemberId;
use rollbook_protocol::record::{Lens, Receipt, Record, Signer};
use rollbook_protocol::table::State;
use rollbook_protocol::wire::ServerMessage;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::Data;

use crate::limits::Limits;
use crate::socket::frame::{Feed, Shared};
use crate::socket::views::{Shown, Views};
use crate::socket::{Advance, FrameSender};
use crate::store::StoredChat;
use crate::tables::request::Subscriber;

/// Signing costs as much as a move, so a busy table's receipt covers all the entries of this long.
const RECEIPT_SPACING: Duration = Duration::from_millis(500);
/// How much longer a receipt waits for an entry whose packet it can share.
const RECEIPT_PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Subscribers {
    all: Vec<Subscriber>,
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
        self.member(state).filter(|&member| !self.look && state.seat_of(member).is_some())
    }

    fn push<M: Borrow<Message>>(&mut self, advance: Advance, frame: impl FnOnce(Feed) -> M) {
        self.sender.take_if(|sender| !sender.push(advance, frame(self.feed).borrow()));
    }

    /// `views` is made by the first who needs it.
    fn push_view(&mut self, state: &State, member: Option<MemberId>, views: &mut Option<Views>) {
        self.sender.take_if(|sender| {
            if self.feed == Feed::Bincode {
                return false;
            }
            let views = views.get_or_insert_with(|| Views::of(&state.table_view()));
            let you = member.and_then(|member| state.you(member));
            !match self.feed {
                Feed::Compact => {
                    sender.push_parts(Data::Binary, &views.patched(you.as_ref(), &mut self.shown))
                }
                _ => sender.push_parts(Data::Text, &views.whole(you.as_ref())),
            }
        });
    }
}

impl Subscribers {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Counts a connection as present. It is sent frames from [`Self::attach`] on.
    pub fn expect(&mut self, subscriber: &Subscriber) {
        self.all.retain(|known| known.connection != subscriber.connection);
        self.all.push(Subscriber { sender: None, shown: Shown::default(), ..*subscriber });
    }

    pub fn attach(&mut self, state: &State, mut subscriber: Subscriber, receipt: Receipt) {
        subscriber.push(Advance::None, |feed| feed.frame(&ServerMessage::Receipt(receipt)));
        subscriber.push_view(state, subscriber.member(state), &mut None);
        subscriber.push(Advance::CaughtUp, |feed| {
            feed.frame(&ServerMessage::CaughtUp { seq: state.seq() })
        });
        if let Some(expected) =
            self.all.iter_mut().find(|known| known.connection == subscriber.connection)
        {
            *expected = subscriber;
        }
    }

    pub fn detach(&mut self, state: &State, connection: u64, lost: bool) {
        let Some(index) = self.all.iter().position(|known| known.connection == connection) else {
            return;
        };
        let Some(player) = self.all.swap_remove(index).player(state) else { return };
        self.lost.retain(|(member, _)| *member != player);
        if lost {
            self.lost.push((player, Instant::now()));
            self.just_lost = true;
        }
    }

    /// A look does not count.
    pub fn has(&self, state: &State, member: MemberId) -> bool {
        self.all.iter().any(|it| !it.look && it.member(state) == Some(member))
    }

    pub fn has_a_player(&self, state: &State) -> bool {
        self.all.iter().any(|subscriber| subscriber.player(state).is_some())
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
        if self.all.is_empty() || (records.is_empty() && chat.is_empty()) {
            return;
        }
        let lenses: Vec<Lens> =
            self.all.iter().map(|subscriber| state.lens(subscriber.member(state))).collect();
        for record in records {
            self.tell_entry(state, record, &lenses);
        }
        for stored in chat {
            let (message, mut shared) =
                (ServerMessage::Chat(stored.message.clone().into()), Shared::default());
            for (subscriber, _) in
                self.all.iter_mut().zip(&lenses).filter(|(_, lens)| stored.is_for(lens.member))
            {
                subscriber.push(Advance::Chat(stored.message.cursor), |feed| {
                    shared.get(feed, || feed.frame(&message))
                });
            }
        }
        if !records.is_empty() {
            self.tell_views(state, &lenses);
            self.owes_receipt = true;
        }
    }

    fn tell_entry(&mut self, state: &State, record: &Record, lenses: &[Lens]) {
        let encode = |feed: Feed, seen: Record| {
            feed.entry(seen, &state.id(), state.roster()).expect("a table reads its own entry")
        };
        let with_secrets = (!record.openings.is_empty())
            .then(|| record.entry().expect("a table reads its own entry"));
        let (mut sealed, mut opened) = (Shared::default(), Shared::default());
        for (subscriber, lens) in self.all.iter_mut().zip(lenses) {
            let (advance, seen) = (Advance::Entry(record.seq), with_secrets.as_ref());
            match seen.filter(|_| !lens.everything).map(|entry| record.through(lens, entry)) {
                None => {
                    subscriber.push(advance, |to| opened.get(to, || encode(to, record.clone())))
                }
                Some(seen) if seen.openings.is_empty() => {
                    subscriber.push(advance, |to| sealed.get(to, || encode(to, seen)));
                }
                Some(seen) => subscriber.push(advance, |to| encode(to, seen)),
            }
        }
    }

    fn tell_views(&mut self, state: &State, lenses: &[Lens]) {
        let mut views = None;
        for (subscriber, lens) in self.all.iter_mut().zip(lenses) {
            subscriber.push_view(state, lens.member, &mut views);
        }
    }

    /// Sends all that has been told.
    pub fn flush(&mut self) {
        self.all
            .iter_mut()
            .flat_map(|subscriber| &mut subscriber.sender)
            .for_each(FrameSender::flush);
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
        // No witness answers a hold before it has the receipt.
        let can_wait = state.outcome().is_none() && state.hold().is_none();
        if can_wait && Instant::now() + early < due {
            return;
        }
        (self.owes_receipt, self.receipt_sent_at) = (false, Some(Instant::now()));
        let (message, mut shared) =
            (ServerMessage::Receipt(self.receipt(state, signer)), Shared::default());
        for subscriber in &mut self.all {
            subscriber.push(Advance::None, |feed| shared.get(feed, || feed.frame(&message)));
        }
    }
}
