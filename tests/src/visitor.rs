//! A program's view of rooms and witnessing: signed requests over one socket, with none of the client's code.

use std::hash::{BuildHasher, RandomState};

use futures_util::{SinkExt, StreamExt};
use rollbook_protocol::audit::room::{LogLine, RoomReport, audit_room};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Event, Lane, Pace, Place, Record, Share, Signer};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::room::{Action, SignedText, seat_token};
use rollbook_protocol::room_view::{RoomQuery, RoomView};
use rollbook_protocol::table::State;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::{
    self, ClientMessage, Create, Intent, Open, RoomAnswer, RoomAsk, RoomNotice, RoomRequest,
    ServerMessage, Settings, Submission, Subscribe,
};
use rollbook_protocol::witness::Witness;
use rollbook_protocol::{
    Entropy, InputId, PublicKey, Refusal, RoomCode, Salt, SecretKey, Seed, TableCode, Token, codec,
};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::PATIENCE;

fn fresh<const N: usize>() -> [u8; N] {
    let keys = RandomState::new();
    std::array::from_fn(|index| keys.hash_one(index) as u8)
}

/// A name and a key, in a room or not yet.
pub struct Identity {
    pub name: String,
    secret: SecretKey,
    signer: Signer,
}

/// Somebody's token at one table.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub who: &'a Identity,
    pub table: TableCode,
    pub token: Token,
}

impl Identity {
    pub fn new(name: &str) -> Self {
        let secret = SecretKey(fresh());
        Self { name: name.into(), signer: Signer::new(&secret), secret }
    }

    pub fn key(&self) -> PublicKey {
        self.signer.public_key()
    }

    pub fn at(&self, table: TableCode) -> Seat<'_> {
        Seat { who: self, table, token: seat_token(&self.secret, table) }
    }

    fn witness(&self, table: &State) -> Witness {
        Witness::new(&Seed(self.secret.0), table.id())
    }

    /// A Hunger Games that they would host.
    pub fn table_in(&self, room: Option<RoomCode>) -> Open {
        let settings =
            Settings { game: "hunger-games".into(), pace: Pace::Post, ..Settings::default() };
        let (id, token, key) = (InputId(fresh()), Token(fresh()), Some(self.key()));
        let mut open = Open::from(Create { id, token, key, settings, create_key: None });
        open.setup.room = room;
        open
    }
}

pub struct Visitor {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    is_json: bool,
    games: Games,
}

impl Visitor {
    /// `url` is such as `http://127.0.0.1:41234`.
    pub async fn connect(url: &str, is_json: bool) -> Self {
        let url = url.replacen("http", "ws", 1) + wire::PATH;
        let request = ClientRequestBuilder::new(url.parse().unwrap())
            .with_sub_protocol(if is_json { wire::JSON_2 } else { wire::BINCODE_2 });
        let (socket, _) = connect_async_with_config(request, None, true).await.unwrap();
        Self { socket, is_json, games: Games::stock() }
    }

    /// Sends a request, and reads until `answer` gives something or it is refused.
    async fn request<T>(
        &mut self,
        request: ClientMessage,
        mut answer: impl FnMut(ServerMessage) -> Option<T>,
    ) -> Result<T, Refusal> {
        let frame = match self.is_json {
            true => Message::text(serde_json::to_string(&request).unwrap()),
            false => Message::binary(codec::encode(&request)),
        };
        self.socket.send(frame).await.unwrap();
        let hearing = async {
            loop {
                let message = match self.socket.next().await.expect("an open socket").unwrap() {
                    Message::Text(text) => serde_json::from_str(&text).unwrap(),
                    Message::Binary(bytes) => codec::decode_prefix(&bytes).unwrap(),
                    _ => continue,
                };
                if let ServerMessage::Refused { refusal, .. } = message {
                    return Err(refusal);
                }
                if let Some(answer) = answer(message) {
                    return Ok(answer);
                }
            }
        };
        tokio::time::timeout(PATIENCE, hearing).await.expect("an answer")
    }

    pub async fn ask(&mut self, room: RoomCode, ask: RoomAsk) -> Result<RoomAnswer, Refusal> {
        let request = RoomRequest { id: InputId(fresh()), room, ask };
        self.request(ClientMessage::Room(Box::new(request)), |message| match message {
            ServerMessage::Room(answer) => Some(*answer),
            _ => None,
        })
        .await
    }

    pub async fn found(&mut self, owner: &Identity, name: &str) -> Result<RoomCode, Refusal> {
        let found = Action::Found { name: name.into() };
        let act = SignedText::sign(&owner.signer, InputId(fresh()), None, &found);
        let answer = self.ask(act.room_code(), RoomAsk::Found { act, create_key: None }).await?;
        Ok(answer.receipt.room)
    }

    pub async fn sign(
        &mut self,
        room: RoomCode,
        who: &Identity,
        said: &impl serde::Serialize,
    ) -> Result<SignedText, Refusal> {
        let last = self.ask(room, RoomAsk::Log { from: u64::MAX }).await?.receipt;
        Ok(SignedText::sign(&who.signer, InputId(fresh()), Some((last.seq, last.hash)), said))
    }

    pub async fn act(
        &mut self,
        room: RoomCode,
        who: &Identity,
        action: Action,
    ) -> Result<(), Refusal> {
        let act = self.sign(room, who, &action).await?;
        self.ask(room, RoomAsk::Act(act)).await.map(drop)
    }

    pub async fn notify(
        &mut self,
        room: RoomCode,
        who: &Identity,
        wanted: RoomNotice,
    ) -> Result<(), Refusal> {
        let signed = self.sign(room, who, &wanted).await?;
        self.ask(room, RoomAsk::Notify(signed)).await.map(drop)
    }

    pub async fn join(&mut self, room: RoomCode, who: &Identity) -> Result<(), Refusal> {
        self.act(room, who, Action::Join { name: who.name.parse().unwrap(), key: None }).await
    }

    pub async fn view(&mut self, room: RoomCode) -> Result<RoomView, Refusal> {
        Ok(self.ask(room, RoomAsk::View(RoomQuery::default())).await?.view.expect("a view"))
    }

    pub async fn open<'a>(&mut self, who: &'a Identity, open: Open) -> Result<Seat<'a>, Refusal> {
        let seat = Seat { who, table: open.code(), token: open.token };
        let created = |message| matches!(message, ServerMessage::Created { .. }).then_some(seat);
        self.request(ClientMessage::Open(Box::new(open)), created).await
    }

    /// Announces a table in a room, and creates it.
    pub async fn host<'a>(
        &mut self,
        room: RoomCode,
        who: &'a Identity,
    ) -> Result<Seat<'a>, Refusal> {
        let open = who.table_in(Some(room));
        self.act(room, who, Action::OpenTable { table: open.code() }).await?;
        self.open(who, open).await
    }

    /// Follows a table from its first entry, and goes on following it.
    pub async fn follow(
        &mut self,
        table: TableCode,
        token: Option<Token>,
    ) -> Result<Vec<Record>, Refusal> {
        let (wanted, mut records) =
            (Subscribe { table, from: Some(0), token, chat_after: None }, Vec::new());
        self.request(ClientMessage::Follow(wanted.into()), |message| {
            match message {
                // Whatever came before is of the table that was followed until now.
                ServerMessage::Subscribed { .. } => records.clear(),
                ServerMessage::Entry(entry) => records.push(entry.record),
                ServerMessage::CaughtUp { .. } => return Some(()),
                _ => {}
            }
            None
        })
        .await?;
        Ok(records)
    }

    async fn copy(&mut self, seat: Seat<'_>) -> Result<Replica, Refusal> {
        let records = self.follow(seat.table, Some(seat.token)).await?;
        let mut replica = Replica::new(&self.games, &records[0]).unwrap().trusting();
        records.iter().for_each(|record| drop(replica.accept(record).unwrap()));
        Ok(replica)
    }

    async fn submit(
        &mut self,
        seat: Seat<'_>,
        intent: impl FnOnce(&State) -> Result<Intent, Refusal>,
    ) -> Result<(), Refusal> {
        let replica = self.copy(seat).await?;
        let state = replica.state();
        let by = state.member_with(&seat.token.hash());
        let count = by.and_then(|by| state.member(by)).map_or(0, |member| member.count);
        let (place, seen) = (Place { table: state.id(), by, count }, (state.seq(), state.head()));
        let mut submission =
            Submission::new(InputId(fresh()), by.map(|by| state.prompt_for(by)), intent(state)?);
        submission.sign(&seat.who.signer, &seat.token, Salt(fresh()), place, seen)?;
        let accepted = |message| matches!(message, ServerMessage::Accepted { .. }).then_some(());
        self.request(ClientMessage::Act(Box::new(submission)), accepted).await
    }

    pub async fn sit(&mut self, seat: Seat<'_>) -> Result<(), Refusal> {
        let (name, key) = (seat.who.name.clone(), Some(seat.who.key()));
        self.submit(seat, |_| Ok(Intent::Join { name, entropy: Entropy(fresh()), key })).await
    }

    /// A command such as `kick Bob`, whether or not the table offers it.
    pub async fn command(&mut self, seat: Seat<'_>, typed: &str) -> Result<(), Refusal> {
        self.submit(seat, |state| {
            Ok(Intent::Move(match typed {
                "take-over" => rollbook_protocol::table::TableVerb::TakeOver.to_move(),
                _ => state.view(state.member_with(&seat.token.hash())).parse(typed)?,
            }))
        })
        .await
    }

    pub async fn enlist(&mut self, seat: Seat<'_>) -> Result<(), Refusal> {
        let Identity { name, signer, .. } = seat.who;
        let key = Some(signer.public_key());
        self.submit(seat, |state| Ok(seat.who.witness(state).intent(name, key))).await
    }

    /// A witness's answer to the open hold, if there is one.
    pub async fn share(&mut self, seat: Seat<'_>) -> Option<Share> {
        let replica = self.copy(seat).await.unwrap();
        let (state, witness) = (replica.state(), seat.who.witness(replica.state()));
        Some(witness.share(witness.member(state)?, state.hold()?))
    }

    /// To the table that was last followed.
    pub async fn send_share(&mut self, share: Share) -> Result<(), Refusal> {
        let done = |message| matches!(message, ServerMessage::Done { .. }).then_some(());
        self.request(ClientMessage::Share { id: InputId(fresh()), share }, done).await
    }

    /// As a table's only witness, answers until nothing is held.
    pub async fn release(&mut self, seat: Seat<'_>) {
        while let Some(share) = self.share(seat).await {
            self.send_share(share).await.unwrap();
        }
    }

    /// Starts a witnessed game whose host does not play, and leaves it in the hold of a free roll.
    pub async fn hold_a_roll<'a>(
        &mut self,
        host: &'a Identity,
        witness: &'a Identity,
    ) -> (Seat<'a>, Seat<'a>) {
        let mut open = host.table_in(None);
        open.setup.witnessed = true;
        let host = self.open(host, open).await.unwrap();
        for name in ["Ann", "Bob"] {
            self.sit(Identity::new(name).at(host.table)).await.unwrap();
        }
        let witness = witness.at(host.table);
        self.enlist(witness).await.unwrap();
        self.command(host, "start").await.unwrap();
        self.release(witness).await;
        self.command(host, "roll 4d1000000").await.unwrap();
        (host, witness)
    }

    /// The free rolls so far, which must pass a client's checks.
    pub async fn free_rolls(&mut self, table: TableCode) -> Vec<u32> {
        let records = self.follow(table, None).await.unwrap();
        let mut replica = Replica::new(&self.games, &records[0]).unwrap();
        let events = records.iter().flat_map(|record| replica.accept(record).unwrap().entry.events);
        let free = |event| match event {
            Event::Rolled(roll) if roll.lane == Lane::Free => Some(roll.value),
            _ => None,
        };
        events.filter_map(free).collect()
    }

    /// Starts a game of two in a room. Kicking the other then makes the host its winner.
    pub async fn duel<'a>(
        &mut self,
        room: RoomCode,
        host: &'a Identity,
        other: &Identity,
    ) -> Seat<'a> {
        let seat = self.host(room, host).await.unwrap();
        self.sit(seat).await.unwrap();
        self.sit(other.at(seat.table)).await.unwrap();
        self.command(seat, "start").await.unwrap();
        seat
    }

    /// Exports a room, and audits that.
    pub async fn audit(&mut self, room: RoomCode) -> RoomReport {
        let (mut log, mut transcripts) = (Vec::new(), Vec::new());
        loop {
            let page = self.ask(room, RoomAsk::Log { from: log.len() as u64 }).await.unwrap();
            if page.records.is_empty() {
                log.push(LogLine::Receipt { receipt: page.receipt });
                break;
            }
            log.extend(page.records.into_iter().map(LogLine::Record));
        }
        for game in self.view(room).await.unwrap().games.rows.iter().filter(|game| !game.lost) {
            let records = self.follow(game.table, None).await.unwrap();
            let receipt = |message| match message {
                ServerMessage::Receipt(receipt) => Some(receipt),
                _ => None,
            };
            let receipt = self.request(ClientMessage::Receipt, receipt).await.unwrap();
            transcripts.push((
                game.table,
                Transcript::write(&self.games, &records, Some(&receipt)).unwrap(),
            ));
        }
        audit_room(&self.games, &log, None, &[], |table| {
            let found = transcripts.iter().find(|(code, _)| *code == table);
            Ok(found.ok_or(std::io::ErrorKind::NotFound)?.1.as_bytes())
        })
    }
}
