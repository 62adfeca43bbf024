//! A bare client that remembers all that it was sent, and panics at a gap, a repeat or a change.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::{SocketAddr, TcpStream};

use rollbook_protocol::audit::{Expected, Verdict, audit};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Input, Pace, Receipt, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::table::State;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::{
    self, Channel, ClientMessage, Create, Intent, ServerMessage, Settings, Submission, Subscribe,
};
use rollbook_protocol::{Entropy, InputId, Refusal, RefusalKind, TableCode, Token, codec};
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::{self, Error, HandshakeError, Message, WebSocket};

use crate::daemon::{connect, get};
use crate::fresh;

#[derive(Debug)]
pub enum Stop {
    /// The connection ended.
    Cut,
    Refused(Refusal),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(io) if io.kind() == ErrorKind::WouldBlock => panic!("the server hangs"),
            Error::Http(response) if response.status() == 429 => {
                let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
                Stop::Refused(Refusal::new(RefusalKind::Limit, body))
            }
            _ => Stop::Cut,
        }
    }
}

#[track_caller]
pub fn refused<T>(result: Result<T, Stop>, kind: RefusalKind, text: &str) {
    match result.err() {
        Some(Stop::Refused(refusal)) if refusal.kind == kind && refusal.reason.contains(text) => {}
        other => panic!("expected {kind:?} with {text:?}, but got the error {other:?}"),
    }
}

/// Follow the Leader with no deadlines.
pub fn manual(bots: u8) -> Settings {
    Settings { game: "follow-the-leader".into(), pace: Pace::Manual, bots, ..Settings::default() }
}

pub struct Peer {
    socket: Option<WebSocket<TcpStream>>,
    pub json: bool,
    pub token: Token,
    pub table: Option<TableCode>,
    pub records: Vec<Record>,
    pub chat: BTreeMap<u64, Option<String>>,
    receipts: Vec<Receipt>,
    replica: Option<Replica>,
    next_seq: u64,
}

impl Peer {
    pub fn offline() -> Self {
        Self {
            socket: None,
            json: false,
            token: Token(fresh()),
            table: None,
            records: Vec::new(),
            chat: BTreeMap::new(),
            receipts: Vec::new(),
            replica: None,
            next_seq: 0,
        }
    }

    pub fn at(address: SocketAddr) -> Self {
        let mut peer = Self::offline();
        peer.connect(address).unwrap();
        peer
    }

    pub fn host(address: SocketAddr, settings: Settings) -> Self {
        let mut host = Self::at(address);
        host.create(&host.creation(settings)).unwrap();
        host.follow(0).unwrap();
        host
    }

    /// The host of a started game whose three players have gone away, so that it stands still.
    pub fn host_of_waiting_game(address: SocketAddr, settings: Settings) -> Self {
        let mut host = Self::host(address, settings);
        for name in ["Ann", "Bob", "Cy"] {
            host.player(address, name).leave();
        }
        host.play("start").unwrap();
        host
    }

    /// Somebody new at this peer's table, not yet connected.
    pub fn guest(&self) -> Self {
        Self { table: self.table, ..Self::offline() }
    }

    pub fn player(&self, address: SocketAddr, name: &str) -> Self {
        let mut player = self.guest();
        player.come_back(address).unwrap();
        player.ask(&player.join(name)).unwrap();
        player
    }

    pub fn connect(&mut self, address: SocketAddr) -> Result<(), Stop> {
        self.connect_for(address, None)
    }

    /// As a proxy would, for the client that it names.
    pub fn connect_for(&mut self, address: SocketAddr, client: Option<&str>) -> Result<(), Stop> {
        let mut request = ClientRequestBuilder::new(format!("ws://{address}/ws").parse().unwrap())
            .with_sub_protocol(if self.json { wire::JSON } else { wire::BINCODE });
        if let Some(client) = client {
            request = request.with_header("x-forwarded-for", client);
        }
        self.socket = match tungstenite::client(request, connect(address).or(Err(Stop::Cut))?) {
            Ok((socket, _)) => Some(socket),
            Err(HandshakeError::Failure(error)) => return Err(error.into()),
            Err(HandshakeError::Interrupted(_)) => panic!("the server hangs"),
        };
        self.receive().map(drop)
    }

    /// Connects, and follows from the last entry seen, which must still be there.
    pub fn come_back(&mut self, address: SocketAddr) -> Result<(), Stop> {
        self.connect(address)?;
        self.follow(self.records.len().saturating_sub(1) as u64)
    }

    fn leave(mut self) {
        self.socket().close(None).unwrap();
        while self.socket().read().is_ok() {}
    }

    pub fn cut(&mut self) {
        self.socket = None;
    }

    pub fn socket(&mut self) -> &mut WebSocket<TcpStream> {
        self.socket.as_mut().expect("the peer is connected")
    }

    pub fn state(&self) -> &State {
        self.replica.as_ref().expect("the peer has seen its table").state()
    }

    pub fn code(&self) -> TableCode {
        self.table.expect("the peer has a table")
    }

    pub fn inputs(&self) -> Vec<Input> {
        self.records.iter().map(|record| record.entry().unwrap().input).collect()
    }

    pub fn creation(&self, settings: Settings) -> Create {
        Create { id: InputId(fresh()), token: self.token, key: None, settings, create_key: None }
    }

    pub fn create(&mut self, create: &Create) -> Result<(), Stop> {
        self.ask(&ClientMessage::Create(Box::new(create.clone())))?;
        self.table = Some(create.code());
        Ok(())
    }

    pub fn subscribe(&mut self, from: u64) -> Result<(), Stop> {
        self.next_seq = from;
        let (table, token) = (self.code(), Some(self.token));
        let wanted = Subscribe { table, from: Some(from), token, chat_after: Some(0) };
        self.send(&ClientMessage::Subscribe(wanted))
    }

    pub fn follow(&mut self, from: u64) -> Result<(), Stop> {
        self.subscribe(from)?;
        let mut missing = self.chat.clone();
        loop {
            match self.receive()? {
                ServerMessage::Chat(chat) => drop(missing.remove(&chat.cursor)),
                ServerMessage::CaughtUp { seq } => {
                    assert!(seq + 1 >= self.records.len() as u64, "entries were lost");
                    assert!(missing.is_empty(), "chat was lost");
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    pub fn submission(&self, intent: Intent) -> Submission {
        let me = self.state().member_with(&self.token.hash());
        Submission::new(InputId(fresh()), me.map(|me| self.state().prompt_for(me)), intent)
    }

    pub fn input(&self, intent: Intent) -> ClientMessage {
        ClientMessage::Act(Box::new(self.submission(intent)))
    }

    pub fn join(&self, name: &str) -> ClientMessage {
        self.input(Intent::Join { name: name.into(), entropy: Entropy(fresh()), key: None })
    }

    pub fn words(&self, words: &str) -> ClientMessage {
        self.input(Intent::Words(words.into()))
    }

    /// What a bot would play, if the table waits on this peer.
    pub fn next_move(&self) -> Option<Intent> {
        let state = self.state();
        let seat = state.seat_of(state.member_with(&self.token.hash())?)?;
        let mut bot = crate::seeded(self.records.len());
        state.waiting_on().contains(seat).then(|| state.bot_move(seat, &mut bot))?.map(Intent::Move)
    }

    /// Gives the entry's sequence number.
    pub fn play(&mut self, words: &str) -> Result<u64, Stop> {
        self.act(&self.words(words))
    }

    pub fn act(&mut self, input: &ClientMessage) -> Result<u64, Stop> {
        match self.ask(input)? {
            ServerMessage::Accepted { seq, .. } => Ok(seq),
            other => panic!("an input was answered by {other:?}"),
        }
    }

    pub fn say(&mut self, text: &str) -> Result<(), Stop> {
        let (id, text) = (InputId(fresh()), text.into());
        self.ask(&ClientMessage::Say { id, to: Channel::Table, text }).map(drop)
    }

    pub fn ask(&mut self, message: &ClientMessage) -> Result<ServerMessage, Stop> {
        self.send(message)?;
        self.answer()
    }

    pub fn answer(&mut self) -> Result<ServerMessage, Stop> {
        use ServerMessage::{Accepted, Created, Done, Tables};
        loop {
            if let answer @ (Accepted { .. } | Created { .. } | Done { .. } | Tables(_)) =
                self.receive()?
            {
                return Ok(answer);
            }
        }
    }

    pub fn read_until(&mut self, done: impl Fn(&Self) -> bool) {
        let began = std::time::Instant::now();
        while !done(self) {
            assert!(began.elapsed() < rollbook_tests::PATIENCE, "it never came");
            self.receive().unwrap();
        }
    }

    pub fn send(&mut self, message: &ClientMessage) -> Result<(), Stop> {
        let frame = match self.json {
            true => Message::text(serde_json::to_string(message).unwrap()),
            false => Message::binary(codec::encode(message)),
        };
        Ok(self.socket().send(frame)?)
    }

    pub fn receive(&mut self) -> Result<ServerMessage, Stop> {
        let message = loop {
            match self.socket().read()? {
                Message::Binary(bytes) => break codec::decode_prefix(&bytes).unwrap(),
                Message::Text(line) => break serde_json::from_str(&line).unwrap(),
                _ => {}
            }
        };
        match &message {
            ServerMessage::Refused { refusal, .. } => return Err(Stop::Refused(refusal.clone())),
            ServerMessage::Entry(entry) => self.note(&entry.record),
            ServerMessage::Receipt(receipt) => self.receipts.push(*receipt),
            ServerMessage::Chat(chat) => {
                let first = self.chat.entry(chat.cursor).or_insert_with(|| chat.text.clone());
                assert!(*first == chat.text, "a chat message changed");
            }
            ServerMessage::Accepted { id, seq } => {
                let seen = self.replica.as_ref().and_then(|replica| replica.ledger().seq_of(id));
                assert_eq!(seen, Some(*seq), "an answer names an entry that is not the input's");
            }
            _ => {}
        }
        Ok(message)
    }

    fn note(&mut self, record: &Record) {
        assert_eq!(record.seq, self.next_seq, "a gap or a repeat");
        self.next_seq += 1;
        if let Some(seen) = self.records.get(record.seq as usize) {
            return assert_eq!(seen.hash, record.hash, "entry {} was lost or changed", record.seq);
        }
        let first = || Replica::new(&Games::stock(), record).unwrap();
        self.replica.get_or_insert_with(first).accept(record).unwrap();
        self.records.push(record.clone());
    }

    /// The finished table must audit, and agree with every receipt that this peer was given.
    pub fn audit(&self, address: SocketAddr) {
        let (status, text) = get(address, &format!("/api/tables/{}/transcript", self.code()), "");
        assert_eq!(status, 200, "{text}");
        let mut expected = Expected::default();
        expected.receipts = self.receipts.clone();
        let report = audit(&Games::stock(), &Transcript::read(text.as_bytes()).unwrap(), &expected);
        assert_eq!(report.verdict, Verdict::Complete);
    }
}
