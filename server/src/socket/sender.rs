//! A table's live frames for one subscriber: held back during a catch-up, and cut if they pile up.

use std::sync::{Arc, Mutex, Weak};

use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::{SocketWriter, WRITE_BYTES, WriterState, append, append_parts};
use crate::locks::lock;

/// How far a subscriber may be behind before it must read from the store.
pub(super) const BACKLOG_BYTES: usize = 128 * 1024;

/// How far a frame takes its subscriber.
#[derive(Clone, Copy)]
pub(crate) enum Advance {
    Entry(u64),
    Chat(u64),
    CaughtUp,
    None,
}

/// Where a subscriber will be once it has read all that is queued.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position {
    pub next_seq: u64,
    pub last_chat: u64,
}

#[derive(Default)]
pub(super) struct Subscription {
    /// Only the sender with this number is heard.
    sender: u64,
    flow: Flow,
    position: Position,
    caught_up: bool,
}

#[derive(Default)]
enum Flow {
    #[default]
    Live,
    /// These frames wait for the history before them.
    Held {
        frames: Vec<u8>,
        cut: bool,
    },
    Cut,
}

impl Subscription {
    pub fn is_cut(&self) -> bool {
        matches!(self.flow, Flow::Cut)
    }
}

impl SocketWriter {
    /// Replaces the last sender. Its frames are held until [`Self::go_live`].
    pub fn sender(&self) -> FrameSender {
        let subscription = &mut lock(&self.0).subscription;
        subscription.sender += 1;
        subscription.flow = Flow::Held { frames: Vec::new(), cut: false };
        FrameSender {
            state: Arc::downgrade(&self.0),
            number: subscription.sender,
            unflushed: false,
        }
    }

    /// The history up to `position` has been queued.
    pub fn go_live(&self, position: Position) {
        let state = &mut *lock(&self.0);
        let Subscription { flow, position: fed, .. } = &mut state.subscription;
        fed.next_seq = fed.next_seq.max(position.next_seq);
        fed.last_chat = fed.last_chat.max(position.last_chat);
        if let Flow::Held { frames, cut } = flow {
            state.unsent.append(frames);
            *flow = if *cut { Flow::Cut } else { Flow::Live };
        }
    }

    /// Where to read on from, if the runner has dropped the sender.
    pub fn cut_at(&self) -> Option<Position> {
        let subscription = &lock(&self.0).subscription;
        subscription.is_cut().then_some(subscription.position)
    }

    pub fn unsubscribe(&self) {
        let subscription = &mut lock(&self.0).subscription;
        *subscription = Subscription { sender: subscription.sender + 1, ..Subscription::default() };
    }
}

/// The runner's end. It never waits, so a reader who falls behind slows nobody. Dropping it sends
/// the connection back to the store.
pub(crate) struct FrameSender {
    state: Weak<Mutex<WriterState>>,
    number: u64,
    unflushed: bool,
}

impl FrameSender {
    /// Says whether the frame was taken. If not, the sender must be dropped.
    #[must_use]
    pub fn push(&mut self, advance: Advance, frame: &Message) -> bool {
        self.push_with(advance, |bytes| append(bytes, frame))
    }

    /// The same for a frame that is made of these parts.
    #[must_use]
    pub fn push_parts(&mut self, kind: Data, parts: &[&[u8]]) -> bool {
        self.push_with(Advance::None, |bytes| append_parts(bytes, OpCode::Data(kind), parts))
    }

    fn push_with(&mut self, advance: Advance, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        self.unflushed = true;
        let pushed = self.with_state(|state| {
            let Subscription { flow, position, caught_up, .. } = &mut state.subscription;
            let (frames, is_held) = match flow {
                Flow::Held { frames, .. } => (frames, true),
                _ => (&mut state.unsent, false),
            };
            // However large the view before it, a catch-up must be able to end.
            if frames.len() >= BACKLOG_BYTES && !matches!(advance, Advance::CaughtUp) {
                return false;
            }
            match advance {
                Advance::Entry(seq) => position.next_seq = seq + 1,
                Advance::Chat(cursor) => position.last_chat = position.last_chat.max(cursor),
                Advance::CaughtUp if std::mem::replace(caught_up, true) => return true,
                Advance::CaughtUp | Advance::None => {}
            }
            write(frames);
            if !is_held && frames.len() >= WRITE_BYTES {
                state.write_or_wake();
            }
            true
        });
        pushed.unwrap_or(false)
    }

    /// Sends what has been pushed.
    pub fn flush(&mut self) {
        if std::mem::take(&mut self.unflushed) {
            self.with_state(WriterState::write_or_wake);
        }
    }

    fn with_state<T>(&self, work: impl FnOnce(&mut WriterState) -> T) -> Option<T> {
        let state = self.state.upgrade()?;
        let mut state = lock(&state);
        (state.subscription.sender == self.number).then(|| work(&mut state))
    }
}

impl Drop for FrameSender {
    fn drop(&mut self) {
        self.with_state(|state| {
            match &mut state.subscription.flow {
                Flow::Held { cut, .. } => *cut = true,
                flow => *flow = Flow::Cut,
            }
            state.wake();
        });
    }
}
