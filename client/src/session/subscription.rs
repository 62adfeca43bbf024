//! A subscription over one connection after another. It sorts messages, and checks none.

use std::time::Duration;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::Receipt;
use rollbook_protocol::table::{State, proxy_token_hash};
use rollbook_protocol::view::{About, View};
use rollbook_protocol::wire::{
    ChatMessage, ClientMessage, Delivered, Follow, ServerMessage, Subscribe,
};
use rollbook_protocol::{InputId, MemberId, PublicKey, Refusal, RefusalKind, TableCode, Token};
use tokio::time::{Instant, timeout_at};

use super::socket::{Signal, SocketTask, back_off};
use crate::connection::{SILENCE, unreachable};
use crate::{Encoding, Error, ServerUrl};

/// A history with more bytes of entries than this is long, and is taken in parts.
const PART_BYTES: usize = 256 << 10;

/// All that a subscription brings before it is live.
pub(super) struct History {
    pub about: About,
    pub from: u64,
    pub entries: Vec<Delivered>,
    pub chat: Vec<ChatMessage>,
    pub receipts: Vec<Receipt>,
    pub view: Option<View>,
    /// The last entry that the server says there is.
    pub last: u64,
    bytes: usize,
}

impl History {
    fn new(about: About, from: u64) -> Self {
        let (entries, chat, receipts) = Default::default();
        Self { about, from, entries, chat, receipts, view: None, last: 0, bytes: 0 }
    }
}

/// As whom a table is followed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Viewer {
    /// Without one, or with one that the table does not know, a spectator.
    pub token: Option<Token>,
    /// The member whom the token's holder, a host, sees and acts for.
    pub proxy: Option<MemberId>,
    /// They do not count as being at the table, so a table that paused itself stays paused.
    pub is_looking: bool,
}

impl Viewer {
    pub fn member(&self, state: &State) -> Option<MemberId> {
        let own = self.token?.hash();
        state.member_with(&self.proxy.map_or(own, |proxy| proxy_token_hash(&own, proxy)))
    }
}

/// With the entry that the request made, if it made one.
pub(super) type Answer = Result<Option<u64>, Refusal>;

/// What became of a request on its connection.
pub(super) enum Reply {
    /// One without an id is for a message that the server could not read.
    Answer(Option<InputId>, Answer),
    /// The connection was lost, so the request may never have arrived.
    Cut,
}

pub(super) enum Heard {
    Nothing,
    /// The server claims this key, and waits for a subscription.
    Connected(PublicKey),
    History(Box<History>),
    Entry(Box<Delivered>),
    View(Box<View>),
    Receipt(Receipt),
    Chat(ChatMessage),
    Answer(Option<InputId>, Answer),
    Failed(Error),
}

enum Progress {
    Dialling,
    /// Until `Subscribed`, messages belong to the subscription before.
    Subscribing {
        from: u64,
    },
    CatchingUp(Box<History>),
    Live,
}

pub(super) struct Subscription {
    server: ServerUrl,
    public_url: Option<ServerUrl>,
    table: TableCode,
    encoding: Encoding,
    protocol: u32,
    socket: SocketTask,
    progress: Progress,
    key: Option<PublicKey>,
    viewer: Viewer,
    wants_chat: bool,
    failures: u32,
    /// The server's clock, and when it read so.
    clock: (u64, Instant),
    heard_at: Instant,
}

impl Subscription {
    pub fn start(server: &ServerUrl, table: TableCode) -> Self {
        Self::new(server, table, Encoding::Bincode)
    }

    /// A second connection to the same table and server, on which the server sends views.
    pub fn beside(other: &Self) -> Self {
        let new = Self::new(&other.server, other.table, Encoding::Json);
        Self { key: other.key, wants_chat: false, ..new }
    }

    fn new(server: &ServerUrl, table: TableCode, encoding: Encoding) -> Self {
        Self {
            server: server.clone(),
            public_url: None,
            table,
            encoding,
            protocol: 1,
            socket: SocketTask::start(server, encoding, Duration::ZERO),
            progress: Progress::Dialling,
            key: None,
            viewer: Viewer::default(),
            wants_chat: true,
            failures: 0,
            clock: (0, Instant::now()),
            heard_at: Instant::now(),
        }
    }

    pub fn server(&self) -> &ServerUrl {
        &self.server
    }

    pub fn public_url(&self) -> &ServerUrl {
        self.public_url.as_ref().unwrap_or(&self.server)
    }

    pub fn now(&self) -> u64 {
        self.clock.0.saturating_add(self.clock.1.elapsed().as_millis() as u64)
    }

    pub fn is_live(&self) -> bool {
        matches!(self.progress, Progress::Live)
    }

    /// The one that the table is followed with.
    pub fn viewer(&self) -> Viewer {
        self.viewer
    }

    pub fn send(&self, message: ClientMessage) {
        self.socket.send(message);
    }

    /// Without `from`, it brings no history.
    pub fn subscribe(&mut self, from: impl Into<Option<u64>>, viewer: Viewer) {
        let from = from.into();
        self.progress = Progress::Subscribing { from: from.unwrap_or(0) };
        (self.viewer, self.heard_at) = (viewer, Instant::now());
        // All the chat, because any message may have been erased meanwhile.
        let (chat_after, token) = (self.wants_chat.then_some(0), viewer.token);
        let wanted = Subscribe { table: self.table, from, token, chat_after };
        // A release 1 server knows no look, and has no proxy seats.
        if self.protocol < 2 {
            return self.send(ClientMessage::Subscribe(wanted));
        }
        let mut follow = Follow::from(wanted);
        (follow.look, follow.proxy) = (viewer.is_looking, viewer.proxy);
        self.send(ClientMessage::Follow(follow));
    }

    /// Dials again after a failure that may pass, and says what it was. Any other is given back.
    pub fn recover(&mut self, error: Error) -> Result<String, Error> {
        let why = match error {
            Error::Unreachable { why, .. } => why,
            Error::Refused(refusal)
                if matches!(refusal.kind, RefusalKind::Unavailable | RefusalKind::Limit) =>
            {
                refusal.reason
            }
            fatal => return Err(fatal),
        };
        self.dial(back_off(self.failures));
        self.failures = self.failures.saturating_add(1);
        Ok(why)
    }

    fn dial(&mut self, delay: Duration) {
        self.progress = Progress::Dialling;
        self.socket = SocketTask::start(&self.server, self.encoding, delay);
    }

    pub async fn close(self) {
        self.socket.close().await;
    }

    pub fn silent(&self) -> Error {
        unreachable(&self.server, "it has stopped answering")
    }

    /// Waits for the first connection.
    pub async fn greeting(&mut self) -> Result<PublicKey, Error> {
        loop {
            if let Heard::Connected(key) = self.hear_soon().await? {
                return Ok(key);
            }
        }
    }

    /// Waits for the first history, and changes to JSON if the game is not known here. A long one
    /// of a known game comes in parts, of which all but the last have only entries.
    pub async fn history(&mut self, games: &Games) -> Result<History, Error> {
        loop {
            if let Heard::History(history) = self.hear_soon().await? {
                return Ok(*history);
            }
            if let Progress::CatchingUp(history) = &self.progress
                && games.exact(&history.about.game, history.about.rules).is_none()
                && self.encoding == Encoding::Bincode
            {
                self.encoding = Encoding::Json;
                self.dial(Duration::ZERO);
                self.greeting().await?;
                self.subscribe(0, self.viewer);
            }
            if let Progress::CatchingUp(history) = &mut self.progress
                && history.bytes > PART_BYTES
                && self.encoding == Encoding::Bincode
            {
                let mut part = History::new(history.about.clone(), history.from);
                (part.entries, history.bytes) = (std::mem::take(&mut history.entries), 0);
                return Ok(part);
            }
        }
    }

    pub async fn hear_soon(&mut self) -> Result<Heard, Error> {
        match timeout_at(self.heard_at + SILENCE, self.hear()).await {
            Ok(Heard::Failed(error)) => Err(error),
            Ok(heard) => Ok(heard),
            Err(_) => Err(self.silent()),
        }
    }

    /// It is cancel-safe.
    pub async fn hear(&mut self) -> Heard {
        match self.socket.signal().await {
            Signal::Lost(error) => Heard::Failed(error),
            Signal::Connected(hello) => {
                self.protocol = hello.protocol;
                (self.clock, self.public_url) = ((hello.now, Instant::now()), hello.public_url);
                match *self.key.get_or_insert(hello.key) {
                    pinned if pinned == hello.key => Heard::Connected(pinned),
                    pinned => {
                        let server = self.server.clone();
                        Heard::Failed(Error::KeyChanged { server, pinned, offered: hello.key })
                    }
                }
            }
            Signal::Heard(ServerMessage::Heartbeat { now }, at) => {
                self.clock = (now, at);
                Heard::Nothing
            }
            Signal::Heard(message, _) => {
                self.heard_at = Instant::now();
                self.sort(message)
            }
        }
    }

    fn sort(&mut self, message: ServerMessage) -> Heard {
        use ServerMessage as Message;
        match (message, &mut self.progress) {
            (Message::Accepted { id, seq }, _) => return Heard::Answer(Some(id), Ok(Some(seq))),
            (Message::Done { id }, _) => return Heard::Answer(Some(id), Ok(None)),
            // The server lacks entries that it sent before. Its whole history will show how.
            (Message::Refused { id: None, refusal }, Progress::Subscribing { from: 1.. })
                if refusal.kind == RefusalKind::Illegal =>
            {
                self.subscribe(0, self.viewer)
            }
            (Message::Refused { id: None, refusal }, progress)
                if !matches!(progress, Progress::Live) || ends_subscription(&refusal) =>
            {
                return Heard::Failed(refusal.into());
            }
            (Message::Refused { id, refusal }, _) => return Heard::Answer(id, Err(refusal)),

            (Message::Entry(delivered), Progress::Live) => return Heard::Entry(delivered),
            (Message::View(view), Progress::Live) => return Heard::View(view),
            (Message::Receipt(receipt), Progress::Live) => return Heard::Receipt(receipt),
            (Message::Chat(message), Progress::Live) => return Heard::Chat(message),

            (Message::Subscribed { about }, &mut Progress::Subscribing { from }) => {
                self.progress = Progress::CatchingUp(Box::new(History::new(*about, from)));
            }
            (Message::Entry(delivered), Progress::CatchingUp(past)) => {
                past.bytes += delivered.record.raw.0.len();
                past.entries.push(*delivered)
            }
            (Message::View(view), Progress::CatchingUp(past)) => past.view = Some(*view),
            (Message::Receipt(receipt), Progress::CatchingUp(past)) => past.receipts.push(receipt),
            (Message::Chat(message), Progress::CatchingUp(past)) => past.chat.push(message),
            (Message::CaughtUp { seq }, progress @ Progress::CatchingUp(_)) => {
                if let Progress::CatchingUp(mut history) =
                    std::mem::replace(progress, Progress::Live)
                {
                    (history.last, self.failures) = (seq, 0);
                    return Heard::History(history);
                }
            }
            _ => {}
        }
        Heard::Nothing
    }
}

fn ends_subscription(refusal: &Refusal) -> bool {
    use RefusalKind::{Damaged, NotFound, Outdated, Unavailable};
    matches!(refusal.kind, NotFound | Damaged | Unavailable | Outdated)
}
