//! One client's WebSocket.

mod following;
mod relaying;
mod requests;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, OptionFuture};
use futures_util::{FutureExt, SinkExt, StreamExt};
use rollbook_protocol::wire::ServerMessage;
use rollbook_protocol::{InputId, Refusal, RefusalKind};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::{Instant, MissedTickBehavior, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::cluster::{Guest, Relay};
use crate::frame::Encoding;
use crate::gate::Address;
use crate::hub::Hub;
use crate::limits::reached;
use following::Following;
pub(crate) use requests::READ_COST;

/// Enough for a move. tungstenite's own choice would cost 128 KiB a connection.
const READ_BYTES: usize = 1024;
/// History is written in pieces of about this size.
const WRITE_BYTES: usize = 16 * 1024;

/// Why a connection is over.
#[derive(Clone, Copy, PartialEq)]
enum End {
    /// The client said goodbye.
    Closed,
    /// It vanished, fell silent or stopped reading.
    Lost,
    /// We hang up.
    Dismissed(CloseCode),
}

struct Connection<S> {
    hub: Arc<Hub>,
    socket: WebSocketStream<S>,
    /// Frames to write. tungstenite would keep a buffer as large as the longest burst for good.
    unsent: Vec<u8>,
    encoding: Encoding,
    address: Address,
    id: u64,
    following: Option<Following>,
    /// To the node that runs the followed table, if that is another.
    relay: Option<Box<Relay>>,
    /// Given if the client is another node's.
    guest: Option<Box<Guest>>,
    /// The answer to the one request under way. Until it comes, nothing more is read.
    pending: Option<BoxFuture<'static, ServerMessage>>,
    heard_at: Instant,
}

/// Serves a socket whose handshake is done. `early` is what was read beyond the handshake.
pub(crate) async fn serve<S>(
    hub: Arc<Hub>,
    stream: S,
    early: Vec<u8>,
    encoding: Encoding,
    address: Address,
) where
    S: AsyncRead + AsyncWrite + Unpin + Send,
{
    attend(hub, stream, early, (encoding, address), None).await;
}

/// Serves a client whose frames another node relays.
pub(crate) async fn serve_guest<S>(hub: Arc<Hub>, stream: S, guest: Guest)
where
    S: AsyncRead + AsyncWrite + Unpin + Send,
{
    attend(hub, stream, Vec::new(), (guest.encoding(), guest.address), Some(Box::new(guest))).await;
}

async fn attend<S: AsyncRead + AsyncWrite + Unpin + Send>(
    hub: Arc<Hub>,
    stream: S,
    early: Vec<u8>,
    (encoding, address): (Encoding, Address),
    guest: Option<Box<Guest>>,
) {
    let most = Some(hub.limits().max_message_bytes);
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BYTES)
        .max_message_size(most)
        .max_frame_size(most);
    let socket =
        WebSocketStream::from_partially_read(stream, early, Role::Server, Some(config)).await;
    let (id, heard_at) = (hub.next_connection(), Instant::now());
    let mut connection = Connection {
        hub: hub.clone(),
        socket,
        unsent: Vec::new(),
        encoding,
        address,
        id,
        following: None,
        relay: None,
        guest,
        pending: None,
        heard_at,
    };
    let end = tokio::select! {
        biased;
        () = hub.stopped() => End::Dismissed(CloseCode::Restart),
        // A game's code runs here too. After a panic in it, the table must still hear that we left.
        ended = AssertUnwindSafe(connection.run()).catch_unwind() => {
            ended.map_or(End::Dismissed(CloseCode::Error), |Err(end)| end)
        }
    };
    connection.unfollow(end == End::Lost);
    if let Some(mut relay) = connection.relay.take().filter(|_| end != End::Lost) {
        Box::pin(relay.hang_up()).await;
    }
    let goodbye = match end {
        End::Lost => return hub.metrics.dropped_connections.add(1),
        End::Closed => None,
        End::Dismissed(code) => Some(CloseFrame { code, reason: Default::default() }),
    };
    let _ = timeout(Duration::from_secs(1), connection.hang_up(goodbye)).await;
}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Connection<S> {
    async fn run(&mut self) -> Result<std::convert::Infallible, End> {
        let hello = ServerMessage::Hello {
            server_key: self.hub.signer.public_key(),
            now: self.hub.clock.read().now,
            version: env!("CARGO_PKG_VERSION").into(),
            public_url: self.hub.config.public_url.clone(),
        };
        self.queue(self.encoding.frame(&hello)).await?;
        let period = self.hub.limits().heartbeat();
        let mut heartbeat = tokio::time::interval_at(Instant::now() + period, period);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            self.flush().await?;
            let (reading, feed) =
                (self.pending.is_none(), self.following.as_mut().map(Following::next));
            let relayed = self.relay.as_mut().map(|relay| Box::pin(relay.next()));
            tokio::select! {
                biased;
                due = heartbeat.tick() => self.beat(due).await?,
                Some(answer) = OptionFuture::from(self.pending.as_mut()) => self.answer(answer).await?,
                frame = self.socket.next(), if reading => self.hear(frame).await?,
                Some(frame) = OptionFuture::from(relayed) => Box::pin(self.pass_back(frame)).await?,
                Some(push) = OptionFuture::from(feed) => {
                    self.forward(push).await?;
                    // An answer that is ready shares the packet of its entry.
                    if let Some(answer) = self.pending.as_mut().and_then(FutureExt::now_or_never) {
                        self.answer(answer).await?;
                    }
                }
            }
            // However fast the client writes, it is still sent what happens.
            self.forward_all().await?;
        }
    }

    async fn beat(&mut self, due: Instant) -> Result<(), End> {
        // If we were not listening, or were stopped ourselves, the silence is not the client's.
        if self.pending.is_some() || due.elapsed() > self.hub.limits().heartbeat() {
            self.heard_at = Instant::now();
        }
        if self.heard_at.elapsed() > self.hub.limits().silence_time {
            return Err(End::Lost);
        }
        self.queue(Message::Ping(Default::default())).await?;
        self.send(ServerMessage::Heartbeat { now: self.hub.clock.read().now }).await
    }

    async fn hear(&mut self, frame: Option<Result<Message, Error>>) -> Result<(), End> {
        self.heard_at = Instant::now();
        match frame {
            Some(Ok(frame @ (Message::Text(_) | Message::Binary(_)))) => {
                self.take_request(&frame).await
            }
            Some(Ok(Message::Close(_))) => Err(End::Closed),
            Some(Ok(_)) => Ok(()),
            Some(Err(Error::Capacity(_))) => {
                let most = self.hub.limits().max_message_bytes;
                self.refuse(None, reached(format!("A message has at most {most} bytes."))).await?;
                Err(End::Dismissed(CloseCode::Size))
            }
            Some(Err(Error::Utf8(_))) => {
                self.refuse(
                    None,
                    Refusal::new(RefusalKind::Malformed, "A text frame must be UTF-8."),
                )
                .await?;
                Err(End::Dismissed(CloseCode::Invalid))
            }
            Some(Err(_)) | None => Err(End::Lost),
        }
    }

    /// The entries that a request caused were pushed before it was answered, and go first.
    async fn answer(&mut self, answer: ServerMessage) -> Result<(), End> {
        self.pending = None;
        self.forward_all().await?;
        self.send(answer).await
    }

    async fn refuse(&mut self, id: Option<InputId>, refusal: Refusal) -> Result<(), End> {
        self.send(ServerMessage::Refused { id, refusal }).await
    }

    async fn send(&mut self, message: ServerMessage) -> Result<(), End> {
        if let ServerMessage::Refused { refusal, .. } = &message {
            self.hub.metrics.refusals.add(1);
            self.hub.metrics.limits_reached.add((refusal.kind == RefusalKind::Limit).into());
        }
        self.queue(self.encoding.frame(&message)).await
    }

    /// Writes only when the buffer is full. A client that takes nothing for too long is dropped.
    async fn queue(&mut self, frame: Message) -> Result<(), End> {
        let opcode = match frame {
            Message::Text(_) => OpCode::Data(Data::Text),
            Message::Ping(_) => OpCode::Control(Control::Ping),
            _ => OpCode::Data(Data::Binary),
        };
        let (header, payload) = (FrameHeader { opcode, ..Default::default() }, frame.into_data());
        self.unsent.reserve(header.len(payload.len() as u64) + payload.len());
        header.format(payload.len() as u64, &mut self.unsent).map_err(|_| End::Lost)?;
        self.unsent.extend_from_slice(&payload);
        if self.unsent.len() < WRITE_BYTES { Ok(()) } else { self.flush().await }
    }

    async fn flush(&mut self) -> Result<(), End> {
        let written = timeout(self.hub.limits().silence_time, self.write_unsent()).await;
        written.ok().and_then(Result::ok).ok_or(End::Lost)
    }

    /// It can be cancelled and called again.
    async fn write_unsent(&mut self) -> Result<(), Error> {
        // tungstenite may be halfway through a pong.
        self.socket.flush().await?;
        let stream = self.socket.get_mut();
        while !self.unsent.is_empty() {
            match stream.write(&self.unsent).await? {
                0 => return Err(Error::ConnectionClosed),
                written => drop(self.unsent.drain(..written)),
            }
        }
        self.unsent = Vec::new();
        Ok(stream.flush().await?)
    }

    async fn hang_up(&mut self, goodbye: Option<CloseFrame>) {
        let dismissed = goodbye.is_some();
        let _ = self.write_unsent().await;
        let _ = self.socket.close(goodbye).await;
        let _ = self.socket.flush().await;
        if dismissed {
            // Closing with input unread would reset the connection, and lose our last words.
            let stream = self.socket.get_mut();
            let _ = stream.shutdown().await;
            let _ = tokio::io::copy(stream, &mut tokio::io::sink()).await;
        }
    }
}
