//! A subscription over one connection after another. It sorts messages, and checks none.

use std::time::Duration;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::Receipt;
use rollbook_protocol::view::{About, View};
use rollbook_protocol::wire::{ChatMessage, ClientMessage, Delivered, ServerMessage, Subscribe};
use rollbook_protocol::{InputId, PublicKey, Refusal, RefusalKind, TableCode, Token};
use tokio::time::{Instant, timeout_at};

use super::pump::{Pump, Signal, back_off};
use crate::connection::{SILENCE, unreachable};
use crate::{Encoding, Error, ServerUrl};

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
    Answer(Option<InputId>, Result<Option<u64>, Refusal>),
    Failed(Error),
}

enum Stage {
    Dialling,
    /// Until `Subscribed`, messages belong to the subscription before.
    Subscribing {
        from: u64,
    },
    CatchingUp(Box<History>),
    Live,
}

pub(super) struct Feed {
    server: ServerUrl,
    public_url: Option<ServerUrl>,
    table: TableCode,
    encoding: Encoding,
    pump: Pump,
    stage: Stage,
    key: Option<PublicKey>,
    token: Option<Token>,
    failures: u32,
    /// The server's clock, and when it read so.
    clock: (u64, Instant),
    progress_at: Instant,
}

impl Feed {
    pub fn start(server: &ServerUrl, table: TableCode) -> Self {
        let encoding = Encoding::Bincode;
        Self {
            server: server.clone(),
            public_url: None,
            table,
            encoding,
            pump: Pump::start(server, encoding, Duration::ZERO),
            stage: Stage::Dialling,
            key: None,
            token: None,
            failures: 0,
            clock: (0, Instant::now()),
            progress_at: Instant::now(),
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
        matches!(self.stage, Stage::Live)
    }

    /// The one that the table is followed with.
    pub fn token(&self) -> Option<Token> {
        self.token
    }

    pub fn send(&self, message: ClientMessage) {
        self.pump.send(message);
    }

    pub fn subscribe(&mut self, from: u64, token: Option<Token>) {
        (self.stage, self.token) = (Stage::Subscribing { from }, token);
        // All the chat, because any message may have been erased meanwhile.
        let wanted = Subscribe { table: self.table, from: Some(from), token, chat_after: Some(0) };
        self.send(ClientMessage::Subscribe(wanted));
    }

    pub fn reconnect(&mut self) {
        self.dial(back_off(self.failures));
        self.failures = self.failures.saturating_add(1);
    }

    fn dial(&mut self, delay: Duration) {
        self.stage = Stage::Dialling;
        self.pump = Pump::start(&self.server, self.encoding, delay);
    }

    pub async fn close(self) {
        self.pump.close().await;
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

    /// Waits for the first history, and changes to JSON if the game is not known here.
    pub async fn history(&mut self, games: &Games) -> Result<History, Error> {
        loop {
            if let Heard::History(history) = self.hear_soon().await? {
                return Ok(*history);
            }
            if let Stage::CatchingUp(history) = &self.stage
                && games.exact(&history.about.game, history.about.rules).is_none()
                && self.encoding == Encoding::Bincode
            {
                self.encoding = Encoding::Json;
                self.dial(Duration::ZERO);
                self.greeting().await?;
                self.subscribe(0, self.token);
            }
        }
    }

    async fn hear_soon(&mut self) -> Result<Heard, Error> {
        match timeout_at(self.progress_at + SILENCE, self.hear()).await {
            Ok(Heard::Failed(error)) => Err(error),
            Ok(heard) => Ok(heard),
            Err(_) => Err(self.silent()),
        }
    }

    /// It is cancel-safe.
    pub async fn hear(&mut self) -> Heard {
        match self.pump.signal().await {
            Signal::Lost(error) => Heard::Failed(error),
            Signal::Connected(hello) => {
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
                self.progress_at = Instant::now();
                self.sort(message)
            }
        }
    }

    fn sort(&mut self, message: ServerMessage) -> Heard {
        use ServerMessage as Message;
        match (message, &mut self.stage) {
            (Message::Accepted { id, seq }, _) => return Heard::Answer(Some(id), Ok(Some(seq))),
            (Message::Done { id }, _) => return Heard::Answer(Some(id), Ok(None)),
            // The server lacks entries that it sent before. Its whole history will show how.
            (Message::Refused { id: None, refusal }, Stage::Subscribing { from: 1.. })
                if refusal.kind == RefusalKind::Illegal =>
            {
                self.subscribe(0, self.token)
            }
            (Message::Refused { id: None, refusal }, stage)
                if !matches!(stage, Stage::Live) || ends_subscription(&refusal) =>
            {
                return Heard::Failed(refusal.into());
            }
            (Message::Refused { id, refusal }, _) => return Heard::Answer(id, Err(refusal)),

            (Message::Entry(delivered), Stage::Live) => return Heard::Entry(delivered),
            (Message::View(view), Stage::Live) => return Heard::View(view),
            (Message::Receipt(receipt), Stage::Live) => return Heard::Receipt(receipt),
            (Message::Chat(message), Stage::Live) => return Heard::Chat(message),

            (Message::Subscribed { about }, &mut Stage::Subscribing { from }) => {
                let (entries, chat, receipts) = Default::default();
                let history =
                    History { about: *about, from, entries, chat, receipts, view: None, last: 0 };
                self.stage = Stage::CatchingUp(Box::new(history));
            }
            (Message::Entry(delivered), Stage::CatchingUp(past)) => past.entries.push(*delivered),
            (Message::View(view), Stage::CatchingUp(past)) => past.view = Some(*view),
            (Message::Receipt(receipt), Stage::CatchingUp(past)) => past.receipts.push(receipt),
            (Message::Chat(message), Stage::CatchingUp(past)) => past.chat.push(message),
            (Message::CaughtUp { seq }, stage @ Stage::CatchingUp(_)) => {
                if let Stage::CatchingUp(mut history) = std::mem::replace(stage, Stage::Live) {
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
    matches!(refusal.kind, RefusalKind::NotFound | RefusalKind::Damaged | RefusalKind::Unavailable)
}
