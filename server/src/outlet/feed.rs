//! A table's live frames for one subscriber: held back during a catch-up, and cut if they pile up.

use std::sync::{Arc, Mutex, Weak};

use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::{Line, Outlet, WRITE_BYTES, append, append_parts};
use crate::lock;

/// How far a subscriber may be behind before it must read from the store.
pub(super) const BACKLOG_BYTES: usize = 128 * 1024;

/// How far a frame takes its subscriber.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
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
    /// Only the feed with this number is heard.
    feed: u64,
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

impl Outlet {
    /// Replaces the last feed. Its frames are held until [`Self::go_live`].
    pub fn feed(&self) -> Feed {
        let subscription = &mut lock(&self.0).subscription;
        subscription.feed += 1;
        subscription.flow = Flow::Held { frames: Vec::new(), cut: false };
        Feed { line: Arc::downgrade(&self.0), number: subscription.feed, unflushed: false }
    }

    /// The history up to `position` has been queued.
    pub fn go_live(&self, position: Position) {
        let line = &mut *lock(&self.0);
        let Subscription { flow, position: fed, .. } = &mut line.subscription;
        fed.next_seq = fed.next_seq.max(position.next_seq);
        fed.last_chat = fed.last_chat.max(position.last_chat);
        if let Flow::Held { frames, cut } = flow {
            line.unsent.append(frames);
            *flow = if *cut { Flow::Cut } else { Flow::Live };
        }
    }

    /// Where to read on from, if the runner has dropped the feed.
    pub fn cut_at(&self) -> Option<Position> {
        let subscription = &lock(&self.0).subscription;
        subscription.is_cut().then_some(subscription.position)
    }

    pub fn unsubscribe(&self) {
        let subscription = &mut lock(&self.0).subscription;
        *subscription = Subscription { feed: subscription.feed + 1, ..Subscription::default() };
    }
}

/// The runner's end. It never waits, so a reader who falls behind slows nobody. Dropping it sends
/// the connection back to the store.
pub(crate) struct Feed {
    line: Weak<Mutex<Line>>,
    number: u64,
    unflushed: bool,
}

impl Feed {
    /// Says whether the frame was taken. If not, the feed must be dropped.
    #[must_use]
    pub fn push(&mut self, mark: Mark, frame: &Message) -> bool {
        self.push_with(mark, |bytes| append(bytes, frame))
    }

    /// The same for a text frame that is made of these parts.
    #[must_use]
    pub fn push_text(&mut self, parts: &[&[u8]]) -> bool {
        self.push_with(Mark::None, |bytes| append_parts(bytes, OpCode::Data(Data::Text), parts))
    }

    fn push_with(&mut self, mark: Mark, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        self.unflushed = true;
        let pushed = self.with_line(|line| {
            let Subscription { flow, position, caught_up, .. } = &mut line.subscription;
            let (frames, is_held) = match flow {
                Flow::Held { frames, .. } => (frames, true),
                _ => (&mut line.unsent, false),
            };
            // However large the view before it, a catch-up must be able to end.
            if frames.len() >= BACKLOG_BYTES && !matches!(mark, Mark::CaughtUp) {
                return false;
            }
            match mark {
                Mark::Entry(seq) => position.next_seq = seq + 1,
                Mark::Chat(cursor) => position.last_chat = position.last_chat.max(cursor),
                Mark::CaughtUp if std::mem::replace(caught_up, true) => return true,
                Mark::CaughtUp | Mark::None => {}
            }
            write(frames);
            if !is_held && frames.len() >= WRITE_BYTES {
                line.write_or_wake();
            }
            true
        });
        pushed.unwrap_or(false)
    }

    /// Sends what has been pushed.
    pub fn flush(&mut self) {
        if std::mem::take(&mut self.unflushed) {
            self.with_line(Line::write_or_wake);
        }
    }

    fn with_line<T>(&self, work: impl FnOnce(&mut Line) -> T) -> Option<T> {
        let line = self.line.upgrade()?;
        let mut line = lock(&line);
        (line.subscription.feed == self.number).then(|| work(&mut line))
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.with_line(|line| {
            match &mut line.subscription.flow {
                Flow::Held { cut, .. } => *cut = true,
                flow => *flow = Flow::Cut,
            }
            line.wake();
        });
    }
}
