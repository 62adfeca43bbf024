//! Players of Rollbook's Hunger Games.

use anyhow::{Result, ensure};
use rollbook_protocol::game::Move;
use rollbook_protocol::record::{Event, Record};
use rollbook_protocol::wire::{Intent, ServerMessage, Settings};
use rollbook_protocol::{MemberId, SeatId, TableCode, codec};
use tokio_tungstenite::tungstenite::Message;

use super::rollbook_client::Person;
use super::{Client, Encoding, Player, SEATS};
use crate::load::{Heard, Seat, Table};

/// Nobody dies, and the days do not run out.
const LONG_GAME: [(&str, &str); 3] =
    [("hp", "1000000"), ("rounds_per_day", "100"), ("day_limit", "10000")];

/// The tag of `entry` in bincode.
const ENTRY: u8 = 3;
/// The tags of the page's frames.
const COMPACT_ENTRY: u8 = 0;
const COMPACT_VIEW: u8 = 1;

/// How players talk to the server.
#[derive(Clone, Copy)]
pub struct Manner {
    pub encoding: Encoding,
    pub signed: bool,
    pub compact: bool,
}

struct Tribute {
    encoding: Encoding,
    person: Person,
    players: u64,
    /// At a witnessed table: whether the last entry was a hold.
    held: Option<bool>,
}

/// Players who have sat down. The first is also the host.
pub struct Lobby {
    pub code: TableCode,
    clients: Vec<Client>,
    compact: bool,
    witnessed: bool,
}

pub async fn table(nodes: &[&str], manner: Manner, players: usize) -> Result<Table> {
    Lobby::open(nodes, manner, players, false).await?.start().await
}

fn has_event(record: &Record, wanted: fn(&Event) -> bool) -> bool {
    record.entry().is_ok_and(|entry| entry.events.iter().any(wanted))
}

fn is_hold(record: &Record) -> bool {
    has_event(record, |event| matches!(event, Event::Held { .. }))
}

impl Lobby {
    /// The players connect to `nodes` in turn. At a witnessed table they must speak bincode.
    pub async fn open(
        nodes: &[&str],
        manner: Manner,
        players: usize,
        witnessed: bool,
    ) -> Result<Self> {
        let Manner { encoding, signed, compact } = manner;
        let mut clients = Vec::new();
        for node in nodes.iter().cycle().take(players) {
            clients.push(Client::connect(node, encoding, signed).await?);
        }
        let options = LONG_GAME.map(|(name, value)| (name.into(), value.into())).into();
        let settings = Settings { game: "hunger-games".into(), options, ..Settings::default() };
        let code = match witnessed {
            true => clients[0].create_witnessed(settings).await?,
            false => clients[0].create(settings).await?,
        };
        clients[0].person.place.by = Some(MemberId(0));
        for (member, client) in (0..).zip(&mut clients) {
            client.subscribe(code, Some(0)).await?;
            client.join(format!("Player {member}")).await?;
            client.person.place.by = Some(MemberId(member));
        }
        Ok(Self { code, clients, compact, witnessed })
    }

    /// A witnessed game waits for its witness first.
    pub async fn start(self) -> Result<Table> {
        let Self { code, mut clients, compact, witnessed } = self;
        if witnessed {
            let enlists = |message: &ServerMessage| {
                matches!(message, ServerMessage::Entry(entry)
                    if has_event(&entry.record, |event| matches!(event, Event::WitnessJoined { .. })))
            };
            clients[0].until(|message| enlists(message).then_some(())).await?;
        }
        let (mut last, encoding) = (clients[0].start().await?, clients[0].encoding);
        for client in &mut clients[1..] {
            let has_started = |message: &ServerMessage| match message {
                ServerMessage::Entry(entry) if encoding == Encoding::Bincode => {
                    entry.record.seq >= last && !is_hold(&entry.record)
                }
                ServerMessage::View(view) => view.table.seq == last,
                _ => false,
            };
            client.until(|message| has_started(message).then_some(())).await?;
            last = client.last_seen();
        }
        // The start itself may have been held.
        while clients[0].last_seen() < last {
            clients[0].until(|_| Some(())).await?;
        }
        for client in clients.iter_mut().filter(|_| compact) {
            client.follow_compactly(code).await?;
        }
        let players = clients.len();
        let seats = clients.into_iter().map(|client| seat(client, players, witnessed));
        Ok(Table::new(code, seats.collect()))
    }
}

pub async fn spectator(address: &str, manner: Manner, table: &str) -> Result<Seat> {
    let mut client = Client::connect(address, manner.encoding, false).await?;
    client.person.seen.0 = client.subscribe(code(table)?, None).await?;
    if manner.compact {
        client.follow_compactly(code(table)?).await?;
    }
    Ok(seat(client, SEATS, false))
}

pub fn code(table: &str) -> Result<TableCode> {
    table.parse().map_err(anyhow::Error::msg)
}

fn seat(Client { socket, encoding, person, .. }: Client, players: usize, witnessed: bool) -> Seat {
    let (players, held) = (players as u64, witnessed.then_some(false));
    Seat::new(socket, Tribute { encoding, person, players, held })
}

impl Tribute {
    fn see(&mut self, record: &[u8]) -> Result<()> {
        let next = self.person.seen.0 + 1;
        self.person.seen = codec::decode_prefix(record)?;
        ensure!(self.person.seen.0 == next, "entry {next} never came");
        Ok(())
    }

    /// At a witnessed table a move takes two entries, and is done with the second.
    fn judge(&mut self, record: &[u8]) -> Result<Heard> {
        let Some(held) = &mut self.held else { return Ok(Heard::Move) };
        let was_held = std::mem::replace(held, is_hold(&codec::decode_prefix(record)?));
        ensure!(was_held != *held, "an entry is neither a hold nor its release");
        Ok(if was_held { Heard::Move } else { Heard::Other })
    }
}

impl Player for Tribute {
    fn attack(&mut self, moves: u64) -> Result<Message> {
        // Each round is one prompt.
        let prompt = u32::try_from(moves / self.players + 1)?;
        let attack = Move::new("attack").seat(SeatId::new((moves % self.players) as usize ^ 1));
        self.encoding.write(&self.person.act(Some(prompt), Intent::Move(attack))?)
    }

    fn hear(&mut self, message: &[u8]) -> Result<Heard> {
        match (self.encoding, message) {
            (Encoding::Bincode, [ENTRY, record @ ..]) => {
                self.see(record).and_then(|()| self.judge(record))
            }
            (Encoding::Json, [COMPACT_ENTRY, record @ ..]) => {
                self.see(record).map(|()| Heard::Other)
            }
            // A browser has a move once it has the view that follows the entry.
            (Encoding::Json, [COMPACT_VIEW, ..]) => Ok(Heard::Move),
            (Encoding::Json, _) if message.starts_with(br#"{"view""#) => Ok(Heard::Move),
            (Encoding::Json, _) if message.starts_with(br#"{"entry""#) => Ok(Heard::Other),
            _ => self.encoding.read(message).map(|_| Heard::Other),
        }
    }
}
