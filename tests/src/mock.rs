//! A release 1 server for one table, which says whatever a test puts in its mouth.

use std::io::ErrorKind;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Entry, Receipt, Record};
use rollbook_protocol::sandbox::{Person, Sandbox};
use rollbook_protocol::wire::{
    self, ClientMessage, Delivered, ServerMessage, Settings, Setup, Submission,
};
use rollbook_protocol::{Hash, Token, codec};
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::tungstenite::{self, Error, Message};

const POLL: Duration = Duration::from_millis(5);

/// Answers an input. `None` cuts the connection.
type OnAct = Box<dyn FnMut(&mut Sandbox, Token, &Submission) -> Option<ServerMessage> + Send>;
type OnSend = Box<dyn FnMut(&mut ServerMessage) + Send>;

/// What the mock serves. Subscribers get whatever is in the sandbox's `records`, without secrets,
/// and receipts from its `server`.
pub struct MockState {
    pub sandbox: Sandbox,
    pub on_act: OnAct,
    /// May change each message on its way out.
    pub on_send: OnSend,
    /// Every message that clients have sent.
    pub heard: Vec<ClientMessage>,
    /// Connections that ended with a Close frame.
    pub goodbyes: usize,
    cuts: u32,
}

impl MockState {
    /// What an honest server does with an input.
    pub fn apply(sandbox: &mut Sandbox, token: Token, sent: &Submission) -> Option<ServerMessage> {
        Some(match sandbox.submit(&Person { token, signer: None }, sent) {
            Ok(()) => ServerMessage::Accepted { id: sent.id, seq: sandbox.state().seq() },
            Err(refusal) => ServerMessage::Refused { id: Some(sent.id), refusal },
        })
    }

    /// Changes the last entry, and hashes it again so that the chain holds.
    pub fn forge_last(&mut self, change: impl FnOnce(&mut Entry)) {
        let records = &mut self.sandbox.records;
        let mut entry = records.pop().unwrap().entry().unwrap();
        change(&mut entry);
        let previous = records.last().map_or(Hash::ZERO, |record| record.hash);
        records.push(Record::link(&previous, &entry, Vec::new()));
    }

    pub fn cut_connections(&mut self) {
        self.cuts += 1;
    }

    fn receipt(&self) -> ServerMessage {
        let (table, last) = (self.sandbox.state().charter().table, self.sandbox.records.last());
        let Record { seq, hash, .. } = *last.unwrap();
        ServerMessage::Receipt(Receipt::sign(&self.sandbox.server, table, seq, hash))
    }
}

/// It stops when this is dropped.
pub struct Mock {
    url: String,
    state: Arc<Mutex<MockState>>,
}

impl Mock {
    /// With an empty lobby of this game, at the manual pace.
    pub fn start(game: &str) -> Self {
        Self::open(&Games::stock().for_release_1(), game, false)
    }

    /// The same with witnessed dice. Shares only go to `heard`, so a hold stays until a test ends it.
    pub fn witnessed(game: &str) -> Self {
        Self::open(&Games::stock(), game, true)
    }

    fn open(games: &Games, game: &str, witnessed: bool) -> Self {
        let pace = rollbook_protocol::record::Pace::Manual;
        let mut setup = Setup::from(Settings { game: game.into(), pace, ..Settings::default() });
        setup.witnessed = witnessed;
        let state = Arc::new(Mutex::new(MockState {
            sandbox: Sandbox::open(games, setup, Hash([1; 32]), true).unwrap(),
            on_act: Box::new(MockState::apply),
            on_send: Box::new(|_| {}),
            heard: Vec::new(),
            goodbyes: 0,
            cuts: 0,
        }));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (url, shared) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::downgrade(&state));
        std::thread::spawn(move || {
            while shared.strong_count() > 0 {
                match (listener.accept(), shared.clone()) {
                    (Ok((stream, _)), state) => {
                        drop(std::thread::spawn(move || serve(stream, &state)))
                    }
                    _ => std::thread::sleep(POLL),
                }
            }
        });
        Self { url, state }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn table(&self) -> String {
        self.state().sandbox.state().charter().table.to_string()
    }

    /// Nothing new is sent while this is held.
    pub fn state(&self) -> MutexGuard<'_, MockState> {
        self.state.lock().unwrap()
    }
}

#[derive(Default)]
struct Peer {
    json: bool,
    token: Option<Token>,
    /// The next entry to send, once subscribed.
    next: Option<usize>,
    outbox: Vec<ServerMessage>,
}

impl Peer {
    fn catch_up(&mut self, state: &MockState, even_if_nothing_is_new: bool) {
        let (Some(next), table) = (self.next, state.sandbox.state()) else { return };
        let new = state.sandbox.records.get(next..).unwrap_or_default();
        for record in new {
            let record = Record { openings: Vec::new(), ..record.clone() };
            let told = self.json.then(|| table.roster().told(&record.read(&table.id()).unwrap()));
            self.outbox.push(ServerMessage::Entry(Box::new(Delivered { record, told })));
        }
        if even_if_nothing_is_new || !new.is_empty() {
            self.outbox.push(state.receipt());
            self.outbox.extend(self.json.then(|| ServerMessage::View(Box::new(table.view(None)))));
        }
        self.next = Some(next + new.len());
    }

    fn answer(&mut self, state: &mut MockState, message: ClientMessage) -> Option<()> {
        state.heard.push(message.clone());
        let about = Box::new(state.sandbox.state().about());
        let answer = match message {
            ClientMessage::Create(create) => ServerMessage::Created { id: create.id, about },
            ClientMessage::Subscribe(wanted) => {
                let from = wanted.from.map_or(state.sandbox.records.len(), |from| from as usize);
                (self.token, self.next) = (wanted.token, Some(from));
                self.outbox.push(ServerMessage::Subscribed { about });
                self.catch_up(state, true);
                ServerMessage::CaughtUp { seq: state.sandbox.records.len() as u64 - 1 }
            }
            ClientMessage::Act(sent) => {
                let answer = (state.on_act)(&mut state.sandbox, self.token?, &sent)?;
                self.catch_up(state, false);
                answer
            }
            ClientMessage::Share { id, .. } => ServerMessage::Done { id },
            ClientMessage::Receipt => state.receipt(),
            _ => ServerMessage::Heartbeat { now: state.sandbox.now },
        };
        self.outbox.push(answer);
        Some(())
    }
}

#[allow(clippy::result_large_err, reason = "the handshake's callback has tungstenite's signature")]
fn serve(stream: TcpStream, state: &Weak<Mutex<MockState>>) -> Option<()> {
    let mut peer = Peer::default();
    stream.set_nonblocking(false).and(stream.set_nodelay(true)).ok()?;
    let agree = |request: &Request, mut response: Response| {
        let offered = request.headers()["sec-websocket-protocol"].to_str().unwrap();
        let mut offered = offered.split(',').map(str::trim);
        let subprotocol = offered.find(|name| [wire::JSON, wire::BINCODE].contains(name)).unwrap();
        peer.json = subprotocol == wire::JSON;
        response.headers_mut().insert("sec-websocket-protocol", subprotocol.parse().unwrap());
        Ok(response)
    };
    let mut socket = tungstenite::accept_hdr(stream, agree).ok()?;
    socket.get_ref().set_read_timeout(Some(POLL)).ok()?;
    let mut cuts = None;
    loop {
        let frame = socket.read();
        let state = state.upgrade()?;
        let mut held = state.lock().ok()?;
        let state = &mut *held;
        if cuts.is_none() {
            let (server_key, now) = (state.sandbox.server.public_key(), state.sandbox.now);
            let version = "mock".into();
            peer.outbox.push(ServerMessage::Hello { server_key, now, version, public_url: None });
        }
        (*cuts.get_or_insert(state.cuts) == state.cuts).then_some(())?;
        match frame {
            Ok(Message::Binary(bytes)) => peer.answer(state, codec::decode(&bytes).ok()?)?,
            Ok(Message::Text(text)) => peer.answer(state, serde_json::from_str(&text).ok()?)?,
            Ok(Message::Close(_)) => {
                state.goodbyes += 1;
                return None;
            }
            Err(Error::Io(io))
                if matches!(io.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
            _ => return None,
        }
        peer.catch_up(state, false);
        peer.outbox.iter_mut().for_each(|message| (state.on_send)(message));
        // A client that is slow to read must not hold up its other connections.
        drop(held);
        for message in peer.outbox.drain(..) {
            let frame = match peer.json {
                true => Message::text(serde_json::to_string(&message).ok()?),
                false => Message::binary(codec::encode(&message)),
            };
            socket.send(frame).ok()?;
        }
    }
}
