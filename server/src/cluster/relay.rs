//! One client's frames, on their way to and from the node that runs their table.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use rollbook_protocol::codec;
use rollbook_protocol::wire::ServerMessage;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::tls::Dialled;
use crate::services::Services;
use crate::socket::frame::Encoding;
use crate::store::Peer;

/// Each method gives `None` once the relay is of no more use: the other node has hung up or fallen
/// silent, or the lease of either has lapsed. Dropping it tells that node that the client was lost.
pub(crate) struct Relay {
    socket: WebSocketStream<Dialled>,
    services: Arc<Services>,
    /// Ours and theirs.
    epochs: (i64, i64),
    heard_at: Instant,
}

async fn lapse(services: &Services, (own, other): (i64, i64)) {
    if let Some(cluster) = &services.store.cluster {
        cluster.lease.lapse(own, other).await;
    }
}

impl Relay {
    pub(super) async fn new(services: &Arc<Services>, peer: &Peer, stream: Dialled) -> Self {
        let config = WebSocketConfig::default().read_buffer_size(4096).max_frame_size(None);
        let own = services.store.cluster.as_ref().map_or(0, |cluster| cluster.lease.epoch());
        Self {
            socket: WebSocketStream::from_raw_socket(stream, Role::Client, Some(config)).await,
            services: services.clone(),
            epochs: (own, peer.epoch),
            heard_at: Instant::now(),
        }
    }

    pub async fn send(&mut self, frame: Message) -> Option<()> {
        tokio::select! {
            biased;
            sent = timeout(self.services.limits().silence_time, self.socket.send(frame)) => sent.ok()?.ok(),
            () = lapse(&self.services, self.epochs) => None,
        }
    }

    /// The next frame for the client. It is cancel-safe.
    pub async fn next(&mut self) -> Option<Message> {
        loop {
            let silent_at = self.heard_at + self.services.limits().silence_time;
            let frame = tokio::select! {
                biased;
                frame = timeout_at(silent_at, self.socket.next()) => frame.ok()??.ok()?,
                () = lapse(&self.services, self.epochs) => return None,
            };
            self.heard_at = Instant::now();
            match frame {
                Message::Text(_) | Message::Binary(_) => return Some(frame),
                Message::Close(_) => return None,
                _ => {}
            }
        }
    }

    pub(super) async fn answer(&mut self, encoding: Encoding) -> Option<ServerMessage> {
        loop {
            let bytes = self.next().await?.into_data();
            let message = match encoding {
                Encoding::Bincode => codec::decode_prefix(&bytes).ok()?,
                Encoding::Json => serde_json::from_slice(&bytes).ok()?,
            };
            if !matches!(message, ServerMessage::Hello { .. } | ServerMessage::Heartbeat { .. }) {
                return Some(message);
            }
        }
    }

    /// Says that the client has left on purpose. The answers that it is owed can still be read.
    pub async fn say_goodbye(&mut self) -> Option<()> {
        self.send(Message::Close(None)).await
    }

    pub async fn hang_up(&mut self) {
        // Closing with input unread would reset the connection, and could lose the goodbye.
        let _ = timeout(Duration::from_secs(1), async {
            self.say_goodbye().await;
            while self.next().await.is_some() {}
        })
        .await;
    }
}
