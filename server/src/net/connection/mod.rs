//! One client's WebSocket.

mod following;
mod relaying;
mod requests;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, SinkExt, StreamExt};
use rollbook_protocol::wire::{ServerMessage, Submit};
use rollbook_protocol::{InputId, Refusal, RefusalKind};
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, MissedTickBehavior, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::cluster::{Guest, Relay};
use crate::hub::Hub;
use crate::limits::{Address, reached};
use crate::socket::frame::{Encoding, Subprotocol};
use crate::socket::{SocketWriter, Stream};
use crate::tables::interrupted;
use following::Following;
pub(crate) use requests::READ_COST;
use requests::{Answer, Answered, WaitingInput};

/// Enough for a move. tungstenite's own choice would cost 128 KiB a connection.
const READ_BYTES: usize = 1024;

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

struct Connection {
    hub: Arc<Hub>,
    socket: WebSocketStream<SocketWriter>,
    writer: SocketWriter,
    encoding: Encoding,
    /// The version of the protocol that the client understands.
    version: u32,
    address: Address,
    id: u64,
    following: Option<Following>,
    /// The input to play when the subscription ends.
    will: Option<Box<Submit>>,
    /// To the node that runs the followed table, if that is another.
    relay: Option<Box<Relay>>,
    /// Given if the client is another node's.
    guest: Option<Box<Guest>>,
    /// The answer to the one request under way. Until it comes, nothing more is read.
    pending: Option<Answer>,
    waiting: FuturesUnordered<WaitingInput>,
    heard_at: Instant,
}

/// Serves a socket whose handshake is done. `early` is what was read beyond the handshake.
pub(crate) async fn serve(
    hub: Arc<Hub>,
    stream: impl Stream,
    early: Vec<u8>,
    spoken: impl Into<Subprotocol>,
    address: Address,
) {
    attend(hub, SocketWriter::new(stream), early, (spoken.into(), address), None).await;
}

/// Serves a client whose frames another node relays.
pub(crate) async fn serve_guest(hub: Arc<Hub>, stream: impl Stream, guest: Guest) {
    let client =
        (Subprotocol { encoding: guest.encoding(), version: guest.version }, guest.address);
    attend(hub, SocketWriter::new(stream), Vec::new(), client, Some(Box::new(guest))).await;
}

async fn attend(
    hub: Arc<Hub>,
    writer: SocketWriter,
    early: Vec<u8>,
    (Subprotocol { encoding, version }, address): (Subprotocol, Address),
    guest: Option<Box<Guest>>,
) {
    let most = Some(hub.limits().max_message_bytes);
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BYTES)
        .max_message_size(most)
        .max_frame_size(most);
    let socket =
        WebSocketStream::from_partially_read(writer.clone(), early, Role::Server, Some(config))
            .await;
    let (id, heard_at) = (hub.next_connection(), Instant::now());
    let mut connection = Connection {
        hub: hub.clone(),
        socket,
        writer,
        encoding,
        version,
        address,
        id,
        following: None,
        will: None,
        relay: None,
        guest,
        pending: None,
        waiting: FuturesUnordered::new(),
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
    // A server that is stopping charges nobody for the time, so it plays no will.
    if !*hub.stopping.borrow() {
        connection.play_will();
    }
    connection.unfollow(end == End::Lost);
    if let Some(mut relay) = connection.relay.take().filter(|_| end != End::Lost) {
        Box::pin(relay.hang_up()).await;
    }
    let goodbye = match end {
        End::Lost => return hub.metrics.dropped_connections.add(1),
        End::Closed => None,
        // The table's runner may have heard of the stop before we did.
        End::Dismissed(_) if *hub.stopping.borrow() => Some(CloseCode::Restart),
        End::Dismissed(code) => Some(code),
    };
    let goodbye = goodbye.map(|code| CloseFrame { code, reason: Default::default() });
    let _ = timeout(Duration::from_secs(1), connection.hang_up(goodbye)).await;
}

impl Connection {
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
            let (reading, waits) = (self.pending.is_none(), !self.waiting.is_empty());
            let relayed = self.relay.as_mut().map(|relay| Box::pin(relay.next()));
            tokio::select! {
                biased;
                due = heartbeat.tick() => self.beat(due).await?,
                Some(answer) = self.waiting.next(), if waits => Box::pin(self.answer_late(answer)).await?,
                Some(answer) = OptionFuture::from(self.pending.as_mut()) => self.answer(answer).await?,
                frame = self.socket.next(), if reading => self.hear(frame).await?,
                Some(frame) = OptionFuture::from(relayed) => Box::pin(self.pass_back(frame)).await?,
                () = self.writer.needs_care() => {}
            }
            // However fast the client writes, it is still sent what happens.
            self.mend_subscription().await?;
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
            Some(Ok(Message::Close(_))) => {
                // A relay says goodbye whenever its client subscribes anew, and passes these on.
                for WaitingInput { id, .. } in std::mem::take(&mut self.waiting) {
                    let refusal = interrupted();
                    self.writer.queue(
                        &self.encoding.frame(&ServerMessage::Refused { id: Some(id), refusal }),
                    );
                }
                Err(End::Closed)
            }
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
    async fn answer(&mut self, answer: Answered) -> Result<(), End> {
        self.pending = None;
        self.mend_subscription().await?;
        self.writer.set_answering(false);
        match answer {
            Answered::Now(message) => return self.send(message).await,
            Answered::Later(input) => self.waiting.push(input),
        }
        Ok(())
    }

    async fn answer_late(&mut self, answer: ServerMessage) -> Result<(), End> {
        self.mend_subscription().await?;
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
        if self.writer.queue(&frame) { self.flush().await } else { Ok(()) }
    }

    async fn flush(&mut self) -> Result<(), End> {
        let written = match self.writer.flush().now_or_never() {
            Some(written) => Ok(written),
            None => timeout(self.hub.limits().silence_time, self.writer.flush()).await,
        };
        written.ok().and_then(Result::ok).ok_or(End::Lost)
    }

    async fn hang_up(&mut self, goodbye: Option<CloseFrame>) {
        let dismissed = goodbye.is_some();
        let _ = self.socket.close(goodbye).await;
        let _ = self.socket.flush().await;
        let _ = self.writer.flush().await;
        if dismissed {
            // Closing with input unread would reset the connection, and lose our last words.
            let stream = self.socket.get_mut();
            let _ = stream.shutdown().await;
            let _ = tokio::io::copy(stream, &mut tokio::io::sink()).await;
        }
    }
}
