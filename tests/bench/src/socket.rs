//! The client's end of a WebSocket.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Bytes, ClientRequestBuilder, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

/// tungstenite clears its whole read buffer for each read, so a small one is faster.
pub fn config() -> WebSocketConfig {
    WebSocketConfig::default().read_buffer_size(4096)
}

static RECEIVED: AtomicUsize = AtomicUsize::new(0);

/// In the messages of all sockets so far, without their frames' headers.
pub fn bytes_received() -> usize {
    RECEIVED.load(Relaxed)
}

pub struct Socket(WebSocketStream<TcpStream>);

impl Socket {
    pub async fn connect(address: &str, path: &str, subprotocol: Option<&str>) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let request = ClientRequestBuilder::new(format!("ws://{address}{path}").parse()?);
        let request =
            subprotocol.into_iter().fold(request, ClientRequestBuilder::with_sub_protocol);
        Ok(Self(client_async_with_config(request, stream, Some(config())).await?.0))
    }

    pub async fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        Ok(self.0.send(message.into()).await?)
    }

    /// The next text or binary message. Pings are answered on the way.
    pub async fn next(&mut self) -> Result<Bytes> {
        loop {
            match self.0.next().await.transpose()? {
                Some(message @ (Message::Text(_) | Message::Binary(_))) => {
                    RECEIVED.fetch_add(message.len(), Relaxed);
                    return Ok(message.into_data());
                }
                Some(Message::Close(_)) | None => bail!("the server hung up"),
                Some(_) => {}
            }
        }
    }
}
