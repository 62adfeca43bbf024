//! The messages of the WebSocket endpoint. Both subprotocols carry the same ones.
//!
//! In bincode, fields and variants go by position: no field is ever added, and variants are only
//! appended. A client ignores a message whose variant it does not know.

mod compact;
mod create;
mod follow;
mod growable;
mod notices;
mod patch;
mod room;
mod setup_file;
mod submission;
mod submit;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[doc(hidden)]
pub use compact::{Compact, CompactLine};
pub use create::{Create, Open, Rematch, Settings, Setup};
pub use follow::{Follow, Subscribe};
pub use notices::{NoticeSetting, Webhook, WebhookFormat};
#[doc(hidden)]
pub use patch::Patch;
#[doc(hidden)]
pub use room::{RoomAnswer, RoomAsk, RoomNotice, RoomRequest};
pub use submission::{Intent, Post, Signed, Submission, Submit};

use crate::game::{GameInfo, Move};
pub use crate::present::chat::{Channel, ChatMessage};
use crate::present::story::Line;
use crate::present::view::{About, Phase, View};
use crate::record::{Pace, Reading, Receipt, Record, Share};
use crate::table::Roster;
use crate::transcript::readable::ReadableEntry;
use crate::{InputId, PublicKey, Refusal, TableCode, codec};

/// The endpoint's path.
pub const PATH: &str = "/ws";
/// Binary frames, for clients that fold events themselves.
pub const BINCODE: &str = "rollbook.1.bincode";
/// Text frames, with sentences, board and prompt added. The default.
pub const JSON: &str = "rollbook.1.json";
/// A subprotocol's number is how a client says what it understands. It offers its newest first.
pub const BINCODE_2: &str = "rollbook.2.bincode";
pub const JSON_2: &str = "rollbook.2.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// Answered by `Created`.
    Create(Box<Create>),
    /// Follows a table, in place of any other. Answered by `Subscribed`, the history, `CaughtUp`,
    /// and then whatever happens.
    Subscribe(Subscribe),
    /// Acts at the followed table, with the subscription's token. Answered by `Accepted`, after
    /// the entry itself.
    Act(Box<Submission>),
    /// Chats there. Answered by `Done`.
    Say { id: InputId, to: Channel, text: String },
    /// Sets where notices go. Answered by `Done`.
    Notify { id: InputId, setting: NoticeSetting },
    /// Answered at once by a `Receipt` for the latest entry.
    Receipt,
    /// Answered by `Games`.
    Games,
    /// Answered by `Tables`: the public ones that have not ended, newest first.
    Tables,
    /// Answered by `Heartbeat`.
    Ping,

    // The rest need protocol 2.
    /// As `Create`, with the newest rules unless it names others.
    Open(#[serde(with = "growable")] Box<Open>),
    /// As `Subscribe`.
    Follow(#[serde(with = "growable")] Follow),
    /// As `Act`.
    Submit(#[serde(with = "growable")] Box<Submit>),
    /// Has typed words read against the follower's verbs, so that it can sign them. Answered by
    /// `Understood`, and changes nothing.
    Read { id: InputId, words: String },
    /// Answered by `Room`.
    #[doc(hidden)]
    Room(#[serde(with = "growable")] Box<RoomRequest>),
    /// A witness answers a hold at the followed table. It needs no token. Answered by `Done`.
    Share { id: InputId, share: Share },
}

impl ClientMessage {
    /// Only canonical bytes are taken, except that JSON inside a message may be laid out freely.
    #[doc(hidden)]
    pub fn from_bincode(bytes: &[u8]) -> Result<Self, codec::DecodeError> {
        codec::decode(bytes).or_else(|error| match codec::decode_prefix(bytes)? {
            growable @ (Self::Open(_) | Self::Follow(_) | Self::Submit(_) | Self::Room(_)) => {
                Ok(growable)
            }
            _ => Err(error),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The first message on a connection. A table's link is `public_url`, `/t/` and its code.
    Hello {
        server_key: PublicKey,
        now: u64,
        version: String,
        public_url: Option<String>,
    },
    Created {
        id: InputId,
        about: Box<About>,
    },
    Subscribed {
        about: Box<About>,
    },
    Entry(Box<Delivered>),
    Receipt(Receipt),
    /// The history has been sent, up to and including entry `seq`.
    CaughtUp {
        seq: u64,
    },
    /// JSON only. It comes before `CaughtUp`, and after each run of live entries.
    View(Box<View>),
    Accepted {
        id: InputId,
        seq: u64,
    },
    /// Without an id, it answers a message that has none or could not be read.
    Refused {
        id: Option<InputId>,
        refusal: Refusal,
    },
    Done {
        id: InputId,
    },
    /// A message that is erased comes again, without its text.
    Chat(ChatMessage),
    Games(Vec<GameInfo>),
    Tables(Vec<Listing>),
    /// Comes at least every ten seconds, with the server's clock.
    Heartbeat {
        now: u64,
    },
    /// `echo` is the move as it would best be typed.
    Understood {
        id: InputId,
        words: Move,
        echo: String,
    },
    #[doc(hidden)]
    Room(#[serde(with = "growable")] Box<RoomAnswer>),
}

/// An entry on its way to one subscriber.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivered {
    pub record: Record,
    /// JSON only.
    pub told: Option<Told>,
}

/// The server's account of an entry. Unlike the record, it is covered by no hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Told {
    pub at: u64,
    /// As in a transcript.
    pub input: Value,
    pub events: Vec<Value>,
    pub lines: Vec<Line>,
}

impl Roster {
    pub fn told(&self, reading: &Reading) -> Told {
        let (input, events) = (self.readable_input(reading), self.readable_events(reading));
        Told { at: reading.entry.at, input, events, lines: self.lines(reading) }
    }

    /// The JSON message that delivers a record with [`Self::told`], made without its `Value`s.
    pub fn entry_message(&self, record: &Record, reading: &Reading) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "snake_case")]
        enum Message<'a> {
            Entry { record: &'a Record, told: Told<'a> },
        }
        #[derive(Serialize)]
        struct Told<'a> {
            #[serde(flatten)]
            readable: ReadableEntry<'a>,
            lines: Vec<Line>,
        }
        let told = Told { readable: self.readable(reading), lines: self.lines(reading) };
        let mut json = Vec::with_capacity(2048);
        serde_json::to_writer(&mut json, &Message::Entry { record, told }).expect("it is JSON");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

/// A public table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub table: TableCode,
    pub game: String,
    pub title: String,
    pub phase: Phase,
    pub pace: Pace,
    pub players: u8,
    pub seat_cap: u8,
    pub locked: bool,
    pub created_at: u64,
}
