//! Players of rivals/colyseus.js.

use anyhow::{Result, bail};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::{Player, SEATS, post, target, text};
use crate::load::{Heard, Seat, Table};
use crate::socket::Socket;

// A message's first byte, from `Protocol` in @colyseus/shared-types.
const JOIN_ROOM: u8 = 10;
const ROOM_DATA: u8 = 13;
const ROOM_STATE: u8 = 14;
const ROOM_STATE_PATCH: u8 = 15;
const PING: u8 = 18;

struct Tribute;

pub async fn table(http: &reqwest::Client, address: &str) -> Result<Table> {
    let (mut room, mut seats) = (String::new(), Vec::new());
    for seat in 0..SEATS {
        let method = if seat == 0 { "create/arena".into() } else { format!("joinById/{room}") };
        let place = post(http, format!("http://{address}/matchmake/{method}"), json!({})).await?;
        room = text(&place, "roomId")?.into();
        let (process, session) = (text(&place, "processId")?, text(&place, "sessionId")?);
        let path = format!("/{process}/{room}?sessionId={session}");
        let mut socket = Socket::connect(address, &path, None).await?;
        skip_to(&mut socket, JOIN_ROOM).await?;
        socket.send(vec![JOIN_ROOM]).await?;
        skip_to(&mut socket, ROOM_STATE).await?;
        seats.push(Seat::new(socket, Tribute));
    }
    // The joins were patches too, and must not be taken for moves.
    for seat in &mut seats {
        seat.socket.send(vec![PING]).await?;
        skip_to(&mut seat.socket, PING).await?;
    }
    Ok(Table::new(room, seats))
}

async fn skip_to(socket: &mut Socket, code: u8) -> Result<()> {
    while socket.next().await?.first() != Some(&code) {}
    Ok(())
}

impl Player for Tribute {
    fn attack(&mut self, moves: u64) -> Result<Message> {
        // In MessagePack, a short string and a small number.
        Ok([&[ROOM_DATA, 0xa6], &b"attack"[..], &[target(moves) as u8]].concat().into())
    }

    fn hear(&mut self, message: &[u8]) -> Result<Heard> {
        match message {
            [ROOM_STATE_PATCH, ..] => Ok(Heard::Move),
            _ => bail!("Colyseus says {:?}", String::from_utf8_lossy(message)),
        }
    }
}
