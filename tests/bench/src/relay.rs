//! The floor: a WebSocket server that passes each message on to everybody at the same path.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::Request;

type Room = Arc<Mutex<Vec<UnboundedSender<Message>>>>;
type Rooms = Arc<Mutex<HashMap<String, Room>>>;

pub async fn serve() -> Result<()> {
    let (listener, rooms) = (TcpListener::bind("127.0.0.1:0").await?, Rooms::default());
    println!("listening on http://{}", listener.local_addr()?);
    loop {
        tokio::spawn(relay(listener.accept().await?.0, rooms.clone()));
    }
}

#[allow(clippy::result_large_err, reason = "tungstenite sets the handshake's error type")]
async fn relay(stream: TcpStream, rooms: Rooms) -> Result<()> {
    stream.set_nodelay(true)?;
    let ((sender, mut feed), mut room) = (unbounded_channel(), Room::default());
    let enter = |request: &Request, response| {
        room = rooms.lock().unwrap().entry(request.uri().path().into()).or_default().clone();
        room.lock().unwrap().push(sender);
        Ok(response)
    };
    let mut socket =
        accept_hdr_async_with_config(stream, enter, Some(crate::socket::config())).await?;
    loop {
        tokio::select! {
            biased;
            Some(message) = feed.recv() => socket.send(message).await?,
            message = socket.next() => {
                let Some(message) = message.transpose()? else { return Ok(()) };
                room.lock().unwrap().retain(|member| member.send(message.clone()).is_ok());
            }
        }
    }
}
