//! Messages as WebSocket frames, in either subprotocol.

use rollbook_protocol::record::{Mismatch, Record};
use rollbook_protocol::story::Cast;
use rollbook_protocol::view::{TableView, You};
use rollbook_protocol::wire::{ClientMessage, Delivered, ServerMessage};
use rollbook_protocol::{Hash, Refusal, RefusalKind, codec, text};
use tokio_tungstenite::tungstenite::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Bincode,
    Json,
}

impl Encoding {
    pub fn frame(self, message: &ServerMessage) -> Message {
        match self {
            Encoding::Bincode => Message::binary(codec::encode(message)),
            Encoding::Json => Message::text(json(message)),
        }
    }

    /// `record` holds only what its reader may see, so nothing else can be told of it.
    pub fn entry(self, record: Record, table: &Hash, cast: &Cast) -> Result<Message, Mismatch> {
        Ok(match self {
            Encoding::Bincode => {
                self.frame(&ServerMessage::Entry(Box::new(Delivered { record, told: None })))
            }
            Encoding::Json => Message::text(cast.entry_message(&record, &record.read(table)?)),
        })
    }

    pub fn read(self, frame: &Message) -> Result<ClientMessage, Refusal> {
        let read = match (self, frame) {
            (Encoding::Bincode, Message::Binary(bytes)) => {
                codec::decode(bytes).map_err(|error| error.to_string())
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

pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("wire types are valid JSON")
}

/// Makes `View` messages around a `TableView` that is encoded once for everybody.
pub(crate) struct Views {
    table: Vec<u8>,
    you: Vec<u8>,
}

impl Views {
    pub fn of(table: &TableView) -> Self {
        // Room for most views, since growing a buffer costs as much as filling it.
        let mut views = Self { table: Vec::with_capacity(4096), you: Vec::with_capacity(4096) };
        serde_json::to_writer(&mut views.table, table).expect("wire types are valid JSON");
        views
    }

    /// One viewer's message, in parts.
    pub fn with(&mut self, you: Option<&You>) -> [&[u8]; 5] {
        self.you.clear();
        serde_json::to_writer(&mut self.you, &you).expect("wire types are valid JSON");
        [br#"{"view":{"table":"#, &self.table, br#","you":"#, &self.you, b"}}"]
    }
}

/// One message, encoded at most once for each subprotocol.
#[derive(Default)]
pub(crate) struct Shared([Option<Message>; 2]);

impl Shared {
    pub fn get(&mut self, encoding: Encoding, encode: impl FnOnce() -> Message) -> &Message {
        self.0[encoding as usize].get_or_insert_with(encode)
    }
}
