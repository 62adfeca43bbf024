//! What can be asked of a table's runner.

use std::sync::Arc;

use rollbook_protocol::game::Move;
use rollbook_protocol::record::{Charter, Lens, Receipt, Share};
use rollbook_protocol::table::Roster;
use rollbook_protocol::view::About;
use rollbook_protocol::wire::{Channel, NoticeSetting, Submit};
use rollbook_protocol::{Hash, InputId, Refusal, RefusalKind, TableCode};
use tokio::sync::oneshot;

use crate::limits::Address;
use crate::notices::DeadWebhook;
use crate::socket::FrameSender;
use crate::socket::frame::Feed;
use crate::socket::views::Shown;
use crate::store::StoredWebhook;

pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

/// No answer is given before all that it reflects is on disk.
pub(crate) enum Request {
    Create {
        charter: Box<Charter>,
        creator: Address,
        /// For a rematch: the earlier table's.
        webhook: Option<StoredWebhook>,
        reply: Reply<Snapshot>,
    },
    /// Starts a subscription, or starts it again. With `barred`, only for a member.
    Attach {
        subscriber: Subscriber,
        barred: Option<Refusal>,
        reply: Reply<Snapshot>,
    },
    /// `lost`: the connection ended without a goodbye.
    Detach {
        connection: u64,
        lost: bool,
    },
    /// For a spectator who does not subscribe.
    Look {
        reply: Reply<Snapshot>,
    },
    Act {
        sent: Sent,
        reply: Reply<Acted>,
    },
    /// A witness's answer to a hold.
    Share {
        share: Box<Share>,
        reply: Reply<()>,
    },
    /// Answered with the move, and the words that it is best typed in.
    Read {
        token_hash: Hash,
        words: String,
        reply: Reply<(Move, String)>,
    },
    Say {
        sender: Address,
        token_hash: Hash,
        id: InputId,
        to: Channel,
        text: String,
        reply: Reply<()>,
    },
    Notify {
        token_hash: Hash,
        setting: NoticeSetting,
        reply: Reply<()>,
    },
    DropWebhook(DeadWebhook),
    /// The index says that something may be due.
    Wake,
}

impl Request {
    pub fn refuse(self, refusal: &Refusal) {
        match self {
            Request::Create { reply, .. }
            | Request::Attach { reply, .. }
            | Request::Look { reply } => {
                drop(reply.send(Err(refusal.clone())));
            }
            Request::Act { reply, .. } => drop(reply.send(Err(refusal.clone()))),
            Request::Read { reply, .. } => drop(reply.send(Err(refusal.clone()))),
            Request::Say { reply, .. }
            | Request::Notify { reply, .. }
            | Request::Share { reply, .. } => drop(reply.send(Err(refusal.clone()))),
            Request::Detach { .. } | Request::DropWebhook(_) | Request::Wake => {}
        }
    }
}

/// An input, and where it came from.
pub(crate) struct Sent {
    pub sender: Address,
    pub token_hash: Hash,
    pub submit: Box<Submit>,
}

#[derive(Debug)]
pub(crate) enum Acted {
    /// As the entry with this sequence number.
    Entered(u64),
    /// For a hold's release. The sequence number, or the refusal, comes later.
    Waits(oneshot::Receiver<Result<u64, Refusal>>),
}

/// How far a table's stored history goes, and what it takes to read it as one viewer.
pub(crate) struct Snapshot {
    pub about: About,
    /// For the last entry.
    pub receipt: Receipt,
    /// The first entry's hash.
    pub id: Hash,
    pub roster: Arc<Roster>,
    pub lens: Lens,
    pub last_chat: u64,
    /// The stored size of its entries.
    pub record_bytes: u64,
}

pub(crate) struct Subscriber {
    pub connection: u64,
    pub token_hash: Option<Hash>,
    /// It never counts as a player being there.
    pub look: bool,
    pub feed: Feed,
    pub shown: Shown,
    /// Of the protocol that the client understands.
    pub version: u32,
    /// The runner drops it when it is full. The connection then reads on from the store.
    pub sender: Option<FrameSender>,
}

pub(crate) fn interrupted() -> Refusal {
    Refusal::new(
        RefusalKind::Unavailable,
        "The server was interrupted. Sending the same again is safe.",
    )
}

pub(crate) fn not_found(table: TableCode) -> Refusal {
    Refusal::new(RefusalKind::NotFound, format!("There is no table {table} on this server."))
}
