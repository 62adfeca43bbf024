//! Players of the relay, which has no game.

use anyhow::Result;
use tokio_tungstenite::tungstenite::Message;

use super::{Player, SEATS};
use crate::load::{Heard, Seat, Table};
use crate::socket::Socket;

/// About the size of an attack's entry in Rollbook.
const MOVE: &[u8] = &[7; 220];

struct Echo;

pub async fn table(address: &str, number: usize) -> Result<Table> {
    let (name, mut seats) = (number.to_string(), Vec::new());
    for _ in 0..SEATS {
        seats.push(seat(address, &name).await?);
    }
    Ok(Table::new(name, seats))
}

pub async fn seat(address: &str, table: &str) -> Result<Seat> {
    Ok(Seat::new(Socket::connect(address, &format!("/{table}"), None).await?, Echo))
}

impl Player for Echo {
    fn attack(&mut self, _: u64) -> Result<Message> {
        Ok(Message::binary(MOVE))
    }

    fn hear(&mut self, _: &[u8]) -> Result<Heard> {
        Ok(Heard::Move)
    }
}
