//! Messages as WebSocket frames, in either subprotocol.

use std::collections::BTreeMap;

use rollbook_protocol::record::{Mismatch, Record};
use rollbook_protocol::table::Roster;
use rollbook_protocol::wire::{self, ClientMessage, Compact, Delivered, ServerMessage};
use rollbook_protocol::{Hash, InputId, Refusal, RefusalKind, codec, text};
use tokio_tungstenite::tungstenite::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Bincode,
    Json,
}

/// What a client says that it speaks.
#[derive(Clone, Copy)]
pub(crate) struct Subprotocol {
    pub encoding: Encoding,
    pub version: u32,
}

impl Subprotocol {
    /// Newest first.
    pub const ALL: [(&str, Self); 4] = [
        (wire::JSON_2, Self { encoding: Encoding::Json, version: 2 }),
        (wire::BINCODE_2, Self { encoding: Encoding::Bincode, version: 2 }),
        (wire::JSON, Self { encoding: Encoding::Json, version: 1 }),
        (wire::BINCODE, Self { encoding: Encoding::Bincode, version: 1 }),
    ];
}

/// Silence about the version means release 1.
impl From<Encoding> for Subprotocol {
    fn from(encoding: Encoding) -> Self {
        Self { encoding, version: 1 }
    }
}

impl Encoding {
    pub fn frame(self, message: &ServerMessage) -> Message {
        match self {
            Encoding::Bincode => Message::binary(codec::encode(message)),
            Encoding::Json => Message::text(json(message)),
        }
    }

    pub fn read(self, frame: &Message) -> Result<ClientMessage, Refusal> {
        let read = match (self, frame) {
            (Encoding::Bincode, Message::Binary(bytes)) => {
                ClientMessage::from_bincode(bytes).map_err(|error| error.to_string())
            }
            (Encoding::Json, Message::Text(line)) => {
                serde_json::from_str(line.trim_start_matches('\u{feff}'))
                    .map_err(|error| error.to_string())
            }
            (Encoding::Bincode, _) => Err("the bincode subprotocol takes binary frames".into()),
            (Encoding::Json, _) => Err("the JSON subprotocol takes text frames".into()),
        };
        read.map_err(|why| {
            let why: String = text::one_line(&why).chars().take(300).collect();
            Refusal::new(RefusalKind::Malformed, format!("That message cannot be read: {why}"))
        })
    }
}

/// The id of a JSON message that cannot be read as a whole, so that its sender knows which failed.
pub(crate) fn id_in(frame: &Message) -> Option<InputId> {
    #[derive(serde::Deserialize)]
    struct Fields {
        id: Option<InputId>,
        submission: Option<Box<Fields>>,
    }
    let Message::Text(line) = frame else { return None };
    let (_, fields) = serde_json::from_str::<BTreeMap<String, Fields>>(line).ok()?.pop_first()?;
    fields.id.or(fields.submission.and_then(|inner| inner.id))
}

/// What one subscription is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feed {
    /// Entries alone.
    Bincode,
    /// Entries as they are told, and whole views.
    Json,
    /// The same in binary frames, with views as patches.
    Compact,
}

impl Feed {
    pub fn new(encoding: Encoding, compact: bool) -> Self {
        match encoding {
            Encoding::Bincode => Feed::Bincode,
            Encoding::Json if compact => Feed::Compact,
            Encoding::Json => Feed::Json,
        }
    }

    pub fn frame(self, message: &ServerMessage) -> Message {
        if self == Feed::Bincode { Encoding::Bincode } else { Encoding::Json }.frame(message)
    }

    /// `record` holds only what its reader may see, so nothing else can be told of it.
    pub fn entry(self, record: Record, table: &Hash, roster: &Roster) -> Result<Message, Mismatch> {
        Ok(match self {
            Feed::Bincode => {
                self.frame(&ServerMessage::Entry(Box::new(Delivered { record, told: None })))
            }
            Feed::Json => Message::text(roster.entry_message(&record, &record.read(table)?)),
            Feed::Compact => {
                let reading = record.read(table)?;
                Message::binary(codec::encode(&Compact::entry(roster, record, &reading)))
            }
        })
    }
}

pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("wire types are valid JSON")
}

/// One message, encoded at most once for each feed.
#[derive(Default)]
pub(crate) struct Shared([Option<Message>; 3]);

impl Shared {
    pub fn get(&mut self, feed: Feed, encode: impl FnOnce() -> Message) -> &Message {
        self.0[feed as usize].get_or_insert_with(encode)
    }
}
