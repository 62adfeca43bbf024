//! Players of Rollbook's Hunger Games.

use anyhow::{Result, ensure};
use rollbook_protocol::game::Move;
use rollbook_protocol::wire::{Intent, ServerMessage, Settings};
use rollbook_protocol::{MemberId, SeatId, TableCode, codec};
use tokio_tungstenite::tungstenite::Message;

use super::rollbook_client::Person;
use super::{Client, Encoding, Player, SEATS, target};
use crate::load::{Heard, Seat, Table};

/// Nobody dies, and the days do not run out.
const LONG_GAME: [(&str, &str); 3] =
    [("hp", "1000000"), ("rounds_per_day", "100"), ("day_limit", "10000")];

/// The tag of `entry` in bincode.
const ENTRY: u8 = 3;

struct Tribute {
    encoding: Encoding,
    person: Person,
}

/// The host plays too. The players connect to `nodes` in turn.
pub async fn table(nodes: &[&str], encoding: Encoding, signed: bool) -> Result<Table> {
    let mut clients = Vec::new();
    for node in nodes.iter().cycle().take(SEATS) {
        clients.push(Client::connect(node, encoding, signed).await?);
    }
    let options = LONG_GAME.map(|(name, value)| (name.into(), value.into())).into();
    let settings = Settings { game: "hunger-games".into(), options, ..Settings::default() };
    let code = clients[0].create(settings).await?;
    clients[0].person.place.by = Some(MemberId(0));
    for (member, client) in (0..).zip(&mut clients) {
        client.subscribe(code, Some(0)).await?;
        client.join(format!("Player {member}")).await?;
        client.person.place.by = Some(MemberId(member));
    }
    let start = clients[0].start().await?;
    for client in &mut clients[1..] {
        let has_started = |message: &ServerMessage| match message {
            ServerMessage::Entry(entry) => {
                encoding == Encoding::Bincode && entry.record.seq == start
            }
            ServerMessage::View(view) => view.table.seq == start,
            _ => false,
        };
        client.until(|message| has_started(message).then_some(())).await?;
    }
    Ok(Table::new(code, clients.into_iter().map(seat).collect()))
}

pub async fn spectator(address: &str, encoding: Encoding, table: &str) -> Result<Seat> {
    let mut client = Client::connect(address, encoding, false).await?;
    client.person.seen.0 = client.subscribe(code(table)?, None).await?;
    Ok(seat(client))
}

pub fn code(table: &str) -> Result<TableCode> {
    table.parse().map_err(anyhow::Error::msg)
}

fn seat(Client { socket, encoding, person, .. }: Client) -> Seat {
    Seat::new(socket, Tribute { encoding, person })
}

impl Player for Tribute {
    fn attack(&mut self, moves: u64) -> Result<Message> {
        // Each round is one prompt.
        let prompt = u32::try_from(moves / SEATS as u64 + 1)?;
        let attack = Move::new("attack").seat(SeatId::new(target(moves)));
        self.encoding.write(&self.person.act(Some(prompt), Intent::Move(attack))?)
    }

    fn hear(&mut self, message: &[u8]) -> Result<Heard> {
        match (self.encoding, message) {
            (Encoding::Bincode, [ENTRY, record @ ..]) => {
                let next = self.person.seen.0 + 1;
                self.person.seen = codec::decode_prefix(record)?;
                ensure!(self.person.seen.0 == next, "entry {next} never came");
                Ok(Heard::Move)
            }
            // A browser has a move once it has the view that follows the entry.
            (Encoding::Json, _) if message.starts_with(br#"{"view""#) => Ok(Heard::Move),
            (Encoding::Json, _) if message.starts_with(br#"{"entry""#) => Ok(Heard::Other),
            _ => self.encoding.read(message).map(|_| Heard::Other),
        }
    }
}
