//! The messages of the WebSocket endpoint. Both subprotocols carry the same ones.
//!
//! In bincode, fields and variants go by position: no field is ever added, and variants are only
//! appended. A client ignores a message whose variant it does not know.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::game::{GameInfo, Move};
use crate::record::{Action, Credential, Pace, Place, Receipt, Record, Signer, post_hash};
use crate::story::Line;
use crate::view::{About, Phase, View};
use crate::{
    Entropy, Hash, InputId, MemberId, Name, PublicKey, Refusal, RefusalKind, Salt, Signature,
    TableCode, Token, codec, text,
};

/// The endpoint's path.
pub const PATH: &str = "/ws";
/// Binary frames, for clients that fold events themselves.
pub const BINCODE: &str = "rollbook.1.bincode";
/// Text frames, with sentences, board and prompt added. The default.
pub const JSON: &str = "rollbook.1.json";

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

impl crate::story::Cast {
    pub fn told(&self, reading: &crate::record::Reading) -> Told {
        let (input, events) = (self.readable_input(reading), self.readable_events(reading));
        Told { at: reading.entry.at, input, events, lines: self.lines(reading) }
    }
}

/// The same `id` and `token` give the same table again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Create {
    pub id: InputId,
    /// The host's.
    pub token: Token,
    pub key: Option<PublicKey>,
    pub settings: Settings,
    /// For a server whose operator asks for one.
    pub create_key: Option<String>,
}

impl Create {
    /// As unguessable as the token, and the same for a retry.
    #[doc(hidden)]
    pub fn code(&self) -> TableCode {
        TableCode::from_random(&crate::bytes::hash("code", &[&self.token.0, &self.id.0]).0)
    }
}

/// What a host chooses for a new table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub game: String,
    /// As typed. `preset` names a set of values.
    pub options: BTreeMap<String, String>,
    pub pace: Pace,
    /// The pace's own if absent.
    pub turn_ms: Option<u64>,
    /// The game's most if absent.
    pub seat_cap: Option<u8>,
    pub bots: u8,
    pub public: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subscribe {
    pub table: TableCode,
    /// The first entry wanted. If absent, only those still to come.
    pub from: Option<u64>,
    /// One that the table does not know watches as a spectator, until it joins.
    pub token: Option<Token>,
    /// Chat after this [`ChatMessage::cursor`] is wanted. If absent, only what is still to come.
    pub chat_after: Option<u64>,
}

/// Something that a member wants to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Submission {
    /// Random. Sending it again never acts twice.
    pub id: InputId,
    /// The prompt that it answers. A move and `force` must give it.
    pub prompt: Option<u32>,
    pub intent: Intent,
    pub post: Option<Post>,
    /// Random. The server makes one for a sender who does not sign.
    pub salt: Option<Salt>,
    pub signed: Option<Signed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Intent {
    /// `entropy` must be made after the first entry has been seen. A name that is signed must be
    /// tidy already: in NFC, with single spaces.
    Join {
        name: String,
        entropy: Entropy,
        key: Option<PublicKey>,
    },
    Bench {
        name: String,
        key: Option<PublicKey>,
    },
    /// Signed with the old key. Subscribe again with the new token afterwards.
    Rekey {
        token: Token,
        key: Option<PublicKey>,
    },
    Move(Move),
    /// A move or command for the server to read. It cannot be signed.
    Words(String),
}

/// What a player wrote to go with a move. The record keeps only its hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub text: String,
    /// Random.
    pub salt: Salt,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signed {
    pub count: u32,
    /// The sequence number of the last entry seen.
    pub seen: u64,
    pub signature: Signature,
}

impl Intent {
    /// What the record will hold.
    pub(crate) fn action(&self, token_hash: &Hash, post: Option<&Post>) -> Result<Action, Refusal> {
        let malformed = |reason: &str| Refusal::new(RefusalKind::Malformed, reason);
        let credential =
            |key: &Option<PublicKey>| Credential { token_hash: *token_hash, key: *key };
        if let Some(post) = post {
            let unsafe_text = post.text.chars().any(|c| c != '\n' && text::is_unsafe(c));
            if unsafe_text || !matches!(self, Intent::Move(_)) {
                return Err(malformed(
                    "A post goes with a move, and holds no control character but line feeds.",
                ));
            }
        }
        Ok(match self {
            Intent::Join { name, entropy, key } => Action::Join {
                name: name.parse::<Name>()?,
                entropy: *entropy,
                credential: credential(key),
            },
            Intent::Bench { name, key } => {
                Action::Bench { name: name.parse::<Name>()?, credential: credential(key) }
            }
            Intent::Rekey { token, key } => {
                Action::Rekey { credential: Credential { token_hash: token.hash(), key: *key } }
            }
            Intent::Move(words) => Action::Move {
                words: words.clone(),
                post: post.map(|post| post_hash(&post.salt, &post.text)),
            },
            Intent::Words(_) => {
                return Err(malformed("Words must be read before they can be signed."));
            }
        })
    }
}

impl Submission {
    pub fn new(id: InputId, prompt: Option<u32>, intent: Intent) -> Self {
        Self { id, prompt, intent, post: None, salt: None, signed: None }
    }

    /// Signs it as the sender's next input. `seen` is the last entry that they have seen.
    pub fn sign(
        &mut self,
        signer: &Signer,
        token: &Token,
        salt: Salt,
        place: Place,
        (seen, seen_hash): (u64, Hash),
    ) -> Result<(), Refusal> {
        let action = self.intent.action(&token.hash(), self.post.as_ref())?;
        let seal = place.seal(&salt, &codec::encode(&action));
        let digest = place.digest(self.prompt.unwrap_or(0), &seen_hash, &seal, &self.id, &[]);
        self.salt = Some(salt);
        self.signed = Some(Signed { count: place.count, seen, signature: signer.sign(&digest) });
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Channel {
    Table,
    /// The sender's team as it is then.
    Team,
    Private(MemberId),
    /// The written post of the move in this entry. It is sent with the move, never said.
    Post(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatMessage {
    /// Identifies and orders a table's messages. It is the time of sending, made unique, so that
    /// no gap tells of a private message.
    pub cursor: u64,
    /// Public messages count from 1. The host erases one by its number.
    pub number: Option<u64>,
    pub from: MemberId,
    pub name: Name,
    pub channel: Channel,
    /// Absent once erased.
    pub text: Option<String>,
    /// A post's, to check it against its hash. Erased with the text.
    pub salt: Option<Salt>,
}

/// An absent value turns the setting off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoticeSetting {
    /// The host's to set.
    TableWebhook(Option<Webhook>),
    /// The sender's own notices.
    OwnWebhook(Option<Webhook>),
    /// The sender's Discord or Slack user id, to be mentioned by.
    Mention(Option<String>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Webhook {
    pub url: String,
    pub format: WebhookFormat,
}

/// The URL is a secret.
impl std::fmt::Debug for Webhook {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Webhook").field("format", &self.format).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WebhookFormat {
    Json,
    Discord,
    Slack,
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
