//! Players of rivals/boardgame.cjs, in Socket.IO's packets.

use anyhow::{Result, ensure};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::{Player, SEATS, post, target, text};
use crate::load::{Heard, Seat, Table};
use crate::socket::Socket;

const OPEN: &str = "0";
const CONNECT: &str = "40/arena,";
const EVENT: &str = "42/arena,";

struct Tribute {
    table: String,
    seat: String,
    credentials: String,
}

pub async fn table(http: &reqwest::Client, address: &str) -> Result<Table> {
    let lobby = format!("http://{address}/games/arena");
    let created = post(http, format!("{lobby}/create"), json!({ "numPlayers": SEATS })).await?;
    let (table, mut seats) = (text(&created, "matchID")?, Vec::new());
    for seat in (0..SEATS).map(|seat| seat.to_string()) {
        let who = json!({ "playerID": seat, "playerName": format!("Player {seat}") });
        let joined = post(http, format!("{lobby}/{table}/join"), who).await?;
        let credentials = text(&joined, "playerCredentials")?;
        let path = "/socket.io/?EIO=4&transport=websocket";
        let mut socket = Socket::connect(address, path, None).await?;
        skip_to(&mut socket, OPEN).await?;
        socket.send(CONNECT).await?;
        skip_to(&mut socket, CONNECT).await?;
        socket.send(format!("{EVENT}{}", json!(["sync", table, seat, credentials, SEATS]))).await?;
        // This comes once the player is known to be connected, and so will hear of moves.
        skip_to(&mut socket, &format!(r#"{EVENT}["matchData""#)).await?;
        let tribute = Tribute { table: table.into(), seat, credentials: credentials.into() };
        seats.push(Seat::new(socket, tribute));
    }
    Ok(Table::new(table, seats))
}

async fn skip_to(socket: &mut Socket, start: &str) -> Result<()> {
    while !socket.next().await?.starts_with(start.as_bytes()) {}
    Ok(())
}

impl Player for Tribute {
    fn attack(&mut self, moves: u64) -> Result<Message> {
        let Self { table, seat, credentials } = self;
        let payload = json!({
            "type": "attack", "args": [target(moves)], "playerID": seat, "credentials": credentials,
        });
        let update =
            json!(["update", { "type": "MAKE_MOVE", "payload": payload }, moves, table, seat]);
        Ok(format!("{EVENT}{update}").into())
    }

    /// An illegal move is an update too, but the next is then out of turn, and is never answered.
    fn hear(&mut self, message: &[u8]) -> Result<Heard> {
        if message == b"2" {
            return Ok(Heard::Ping("3"));
        }
        ensure!(message.starts_with(EVENT.as_bytes()), "boardgame.io says {message:?}");
        let is_update = message[EVENT.len()..].starts_with(br#"["update""#);
        Ok(if is_update { Heard::Move } else { Heard::Other })
    }
}
