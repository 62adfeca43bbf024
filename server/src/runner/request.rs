//! What can be asked of a table's runner.

use std::sync::Arc;

use rollbook_protocol::record::{Charter, Lens, Receipt};
use rollbook_protocol::story::Cast;
use rollbook_protocol::view::About;
use rollbook_protocol::wire::{Channel, NoticeSetting, Submission};
use rollbook_protocol::{Hash, InputId, Refusal};
use tokio::sync::oneshot;

use crate::frame::Encoding;
use crate::gate::Address;
use crate::outlet::Feed;

pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

/// No answer is given before all that it reflects is on disk.
pub(crate) enum Request {
    Create {
        charter: Box<Charter>,
        creator: Address,
        reply: Reply<Snapshot>,
    },
    /// Starts a connection's feed, or starts it again. With `barred`, only for a member.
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
    /// For a spectator who wants no feed.
    Look {
        reply: Reply<Snapshot>,
    },
    /// Answered with the entry's sequence number.
    Act {
        token_hash: Hash,
        submission: Box<Submission>,
        reply: Reply<u64>,
    },
    Say {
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
            Request::Say { reply, .. } | Request::Notify { reply, .. } => {
                drop(reply.send(Err(refusal.clone())))
            }
            Request::Detach { .. } | Request::Wake => {}
        }
    }
}

/// How far a table's stored history goes, and what it takes to read it as one viewer.
pub(crate) struct Snapshot {
    pub about: About,
    /// For the last entry.
    pub receipt: Receipt,
    /// The first entry's hash.
    pub id: Hash,
    pub cast: Arc<Cast>,
    pub lens: Lens,
    pub last_chat: u64,
}

pub(crate) struct Subscriber {
    pub connection: u64,
    pub token_hash: Option<Hash>,
    pub encoding: Encoding,
    /// The runner drops it when it is full. The connection then reads on from the store.
    pub feed: Option<Feed>,
}
