//! One WebSocket to a server. It checks nothing that it hears.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use rollbook_protocol::game::GameInfo;
use rollbook_protocol::table::TooNew;
use rollbook_protocol::wire::{self, ClientMessage, ServerMessage};
use rollbook_protocol::{PublicKey, Refusal, codec, limits};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::{HeaderValue, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::{Error, ServerUrl};

const CONNECT_TIME: Duration = Duration::from_secs(8);
const CLOSE_TIME: Duration = Duration::from_secs(2);
/// Three missed heartbeats.
pub(crate) const SILENCE: Duration = Duration::from_secs(30);
/// The largest entry, spelled out as JSON.
const MESSAGE_BYTES: usize = 8 * limits::ENTRY_BYTES;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// The endpoint's subprotocols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    Bincode,
    Json,
}

impl Encoding {
    /// From protocol 1 up.
    fn subprotocols(self) -> [&'static str; 2] {
        match self {
            Self::Bincode => [wire::BINCODE, wire::BINCODE_2],
            Self::Json => [wire::JSON, wire::JSON_2],
        }
    }
}

/// What a server says first.
#[derive(Clone, Debug)]
pub(crate) struct Hello {
    pub key: PublicKey,
    pub now: u64,
    pub public_url: Option<ServerUrl>,
    /// The version that both sides speak.
    pub protocol: u32,
}

/// A socket that speaks [`wire`] messages. It neither reconnects nor checks the server's key.
pub struct Connection {
    socket: Socket,
    server: ServerUrl,
    encoding: Encoding,
    pub(crate) hello: Hello,
}

impl Connection {
    /// Connects and reads the server's `Hello`, or gives up within a few seconds. It speaks
    /// protocol 1, so the server treats its program as one of release 1.
    pub async fn open(server: &ServerUrl, encoding: Encoding) -> Result<Self, Error> {
        Self::offering(server, encoding, 1).await
    }

    /// The same, in the newest protocol that the server speaks too.
    pub(crate) async fn newest(server: &ServerUrl, encoding: Encoding) -> Result<Self, Error> {
        Self::offering(server, encoding, 2).await
    }

    async fn offering(
        server: &ServerUrl,
        encoding: Encoding,
        newest: usize,
    ) -> Result<Self, Error> {
        let greeted = async {
            let dialled = dial(server, &encoding.subprotocols()[..newest]).await;
            let (mut socket, protocol) = dialled.map_err(|e| lost(server, &e))?;
            let hello = match read(&mut socket, server).await? {
                ServerMessage::Hello { server_key, now, public_url, .. } => {
                    let public_url = public_url.and_then(|url| url.try_into().ok());
                    Hello { key: server_key, now, public_url, protocol }
                }
                ServerMessage::Refused { refusal, .. } => return Err(refusal.into()),
                _ => return Err(unreachable(server, "it did not say hello")),
            };
            Ok(Self { socket, server: server.clone(), encoding, hello })
        };
        let late = |_| Err(unreachable(server, "it did not answer in time"));
        timeout(CONNECT_TIME, greeted).await.unwrap_or_else(late)
    }

    /// The key that the server claims to have.
    pub fn server_key(&self) -> PublicKey {
        self.hello.key
    }

    pub async fn send(&mut self, message: &ClientMessage) -> Result<(), Error> {
        let frame = match self.encoding {
            Encoding::Bincode => Message::binary(codec::encode(message)),
            Encoding::Json => Message::text(serde_json::to_string(message).unwrap_or_default()),
        };
        match timeout(SILENCE, self.socket.send(frame)).await {
            Ok(sent) => sent.map_err(|error| lost(&self.server, &error)),
            Err(_) => Err(unreachable(&self.server, "it has stopped listening")),
        }
    }

    /// The next message of a kind that this release knows. It is cancel-safe. The server's pings
    /// are answered only while this is being awaited.
    pub async fn receive(&mut self) -> Result<ServerMessage, Error> {
        read(&mut self.socket, &self.server).await
    }

    /// Sends a message, and waits for its answer or its refusal.
    pub(crate) async fn ask<T>(
        &mut self,
        message: &ClientMessage,
        answer: impl Fn(ServerMessage) -> Option<T>,
    ) -> Result<T, Error> {
        self.send(message).await?;
        let answered = timeout(SILENCE, async {
            loop {
                match self.receive().await? {
                    ServerMessage::Refused { refusal, .. } => return Err(refusal.into()),
                    other => match answer(other) {
                        Some(answer) => return Ok(answer),
                        None => continue,
                    },
                }
            }
        });
        answered.await.unwrap_or_else(|_| Err(unreachable(&self.server, "it did not answer")))
    }

    pub(crate) async fn games(&mut self) -> Result<Vec<GameInfo>, Error> {
        let listed = |message| match message {
            ServerMessage::Games(games) => Some(games),
            _ => None,
        };
        self.ask(&ClientMessage::Games, listed).await
    }

    /// Leaves on purpose. A socket that is only dropped counts as a lost connection.
    pub async fn close(mut self) {
        let goodbye = async {
            if self.socket.close(None).await.is_ok() {
                // Closing with unread data resets the connection, which can lose the Close frame.
                while let Some(Ok(_)) = self.socket.next().await {}
            }
        };
        timeout(CLOSE_TIME, goodbye).await.ok();
    }
}

/// Offers these subprotocols, and gives the number of the one that the server chose.
async fn dial(server: &ServerUrl, known: &[&str]) -> Result<(Socket, u32), tungstenite::Error> {
    // This fails only if the program has chosen a provider already, and that one serves as well.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is simple to build")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let mut request = server.socket().into_client_request()?;
    let newest_first: Vec<&str> = known.iter().rev().copied().collect();
    let offer = HeaderValue::from_str(&newest_first.join(", "))?;
    request.headers_mut().insert(header::SEC_WEBSOCKET_PROTOCOL, offer);
    let config = WebSocketConfig::default()
        .read_buffer_size(4096)
        .write_buffer_size(0)
        .max_message_size(Some(MESSAGE_BYTES))
        .max_frame_size(Some(MESSAGE_BYTES));
    let (socket, response) = connect_async_with_config(request, Some(config), true).await?;
    let chosen = response.headers().get(header::SEC_WEBSOCKET_PROTOCOL);
    let chosen = (1..).zip(known).find(|(_, name)| chosen.is_some_and(|chosen| chosen == **name));
    Ok((socket, chosen.map_or(1, |(number, _)| number)))
}

async fn read(socket: &mut Socket, server: &ServerUrl) -> Result<ServerMessage, Error> {
    loop {
        let decoded = match socket.next().await {
            Some(Ok(Message::Binary(bytes))) => from_bincode(&bytes),
            Some(Ok(Message::Text(text))) => from_json(&text),
            Some(Ok(Message::Close(Some(frame)))) if !frame.reason.is_empty() => {
                let why = format!("it closed the connection ({})", frame.reason);
                return Err(unreachable(server, why));
            }
            Some(Ok(Message::Close(_))) | None => {
                return Err(unreachable(server, "it closed the connection"));
            }
            Some(Ok(_)) => continue,
            Some(Err(error)) => return Err(lost(server, &error)),
        };
        if let Some(known) = decoded {
            return known.map_err(|unread| match unread {
                Unread::Newer => {
                    Refusal::from(TooNew("something that the server sent".into())).into()
                }
                Unread::Garbled(why) => Error::Garbled { server: server.clone(), why },
            });
        }
    }
}

#[derive(Debug)]
enum Unread {
    /// It holds a variant from a later release.
    Newer,
    Garbled(String),
}

/// `None` for a kind of message from a later release.
fn from_bincode(bytes: &[u8]) -> Option<Result<ServerMessage, Unread>> {
    match codec::decode_prefix(bytes) {
        Ok(message) => Some(Ok(message)),
        Err(error) if !error.is_unknown_variant() => Some(Err(Unread::Garbled(error.to_string()))),
        Err(_) => {
            let kind = codec::decode_prefix::<ServerMessage>(&bytes[..1]);
            (!kind.is_err_and(|error| error.is_unknown_variant())).then_some(Err(Unread::Newer))
        }
    }
}

fn from_json(text: &str) -> Option<Result<ServerMessage, Unread>> {
    let why = match serde_json::from_str(text) {
        Ok(message) => return Some(Ok(message)),
        Err(error) => error.to_string(),
    };
    let kind = text.split('"').nth(1).unwrap_or_default();
    match why.strip_prefix("unknown variant ") {
        Some(variant) if variant.starts_with(&format!("`{kind}`")) => None,
        Some(_) => Some(Err(Unread::Newer)),
        None => Some(Err(Unread::Garbled(why))),
    }
}

pub(crate) fn unreachable(server: &ServerUrl, why: impl Into<String>) -> Error {
    Error::Unreachable { server: server.clone(), why: why.into() }
}

fn lost(server: &ServerUrl, error: &tungstenite::Error) -> Error {
    let why = match error {
        tungstenite::Error::Io(io) if io.kind() == std::io::ErrorKind::ConnectionRefused => {
            "nothing is listening there".into()
        }
        tungstenite::Error::Io(io) => io.to_string(),
        tungstenite::Error::Http(response) => format!("it answered HTTP {}", response.status()),
        other => other.to_string(),
    };
    unreachable(server, why)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_kind_of_message_is_skipped_but_a_damaged_one_is_an_error() {
        assert!(from_bincode(&[200, 1, 2]).is_none());
        assert!(from_json(r#"{"confetti":{"colour":"red"}}"#).is_none());
        assert!(from_bincode(&[0, 1]).unwrap().is_err());
        assert!(from_json(r#"{"caught_up":{"seq":"one"}}"#).unwrap().is_err());
        assert!(from_json(r#"{"caught_up":{"seq":1}}"#).unwrap().is_ok());
    }

    #[test]
    fn a_later_variant_inside_a_known_message_is_no_damage() {
        let chat = r#"{"chat":{"cursor":1,"from":0,"name":"Ann","channel":"gallery"}}"#;
        assert!(matches!(from_json(chat), Some(Err(Unread::Newer))));
        // A chat message's tag, cursor, number, sender and name, and then a channel.
        assert!(matches!(from_bincode(&[10, 1, 0, 0, 1, b'A', 99]), Some(Err(Unread::Newer))));
    }
}
