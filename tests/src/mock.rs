//! A server for one table that says whatever a test puts in its mouth.

use std::io::ErrorKind;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Entry, Receipt, Record};
use rollbook_protocol::sandbox::{Person, Sandbox};
use rollbook_protocol::wire::{
    self, ClientMessage, Delivered, ServerMessage, Settings, Submission,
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
pub struct Stage {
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

impl Stage {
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
    stage: Arc<Mutex<Stage>>,
}

impl Mock {
    /// With an empty lobby of this game, at the manual pace.
    pub fn start(game: &str) -> Self {
        let pace = rollbook_protocol::record::Pace::Manual;
        let settings = Settings { game: game.into(), pace, ..Settings::default() };
        let stage = Arc::new(Mutex::new(Stage {
            sandbox: Sandbox::open(&Games::stock(), &settings, Hash([1; 32]), true).unwrap(),
            on_act: Box::new(Stage::apply),
            on_send: Box::new(|_| {}),
            heard: Vec::new(),
            goodbyes: 0,
            cuts: 0,
        }));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (url, shared) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::downgrade(&stage));
        std::thread::spawn(move || {
            while shared.strong_count() > 0 {
                match (listener.accept(), shared.clone()) {
                    (Ok((stream, _)), stage) => {
                        drop(std::thread::spawn(move || serve(stream, &stage)))
                    }
                    _ => std::thread::sleep(POLL),
                }
            }
        });
        Self { url, stage }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn table(&self) -> String {
        self.stage().sandbox.state().charter().table.to_string()
    }

    /// Nothing is sent while this is held.
    pub fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap()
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
    fn catch_up(&mut self, stage: &Stage, even_if_nothing_is_new: bool) {
        let (Some(next), state) = (self.next, stage.sandbox.state()) else { return };
        let new = stage.sandbox.records.get(next..).unwrap_or_default();
        for record in new {
            let record = Record { openings: Vec::new(), ..record.clone() };
            let told = self.json.then(|| state.cast().told(&record.read(&state.id()).unwrap()));
            self.outbox.push(ServerMessage::Entry(Box::new(Delivered { record, told })));
        }
        if even_if_nothing_is_new || !new.is_empty() {
            self.outbox.push(stage.receipt());
            self.outbox.extend(self.json.then(|| ServerMessage::View(Box::new(state.view(None)))));
        }
        self.next = Some(next + new.len());
    }

    fn answer(&mut self, stage: &mut Stage, message: ClientMessage) -> Option<()> {
        stage.heard.push(message.clone());
        let about = Box::new(stage.sandbox.state().about());
        let answer = match message {
            ClientMessage::Create(create) => ServerMessage::Created { id: create.id, about },
            ClientMessage::Subscribe(wanted) => {
                (self.token, self.next) = (wanted.token, wanted.from.map(|from| from as usize));
                self.outbox.push(ServerMessage::Subscribed { about });
                self.catch_up(stage, true);
                ServerMessage::CaughtUp { seq: stage.sandbox.records.len() as u64 - 1 }
            }
            ClientMessage::Act(sent) => {
                let answer = (stage.on_act)(&mut stage.sandbox, self.token?, &sent)?;
                self.catch_up(stage, false);
                answer
            }
            ClientMessage::Receipt => stage.receipt(),
            _ => ServerMessage::Heartbeat { now: stage.sandbox.now },
        };
        self.outbox.push(answer);
        Some(())
    }
}

#[allow(clippy::result_large_err, reason = "the handshake's callback has tungstenite's signature")]
fn serve(stream: TcpStream, stage: &Weak<Mutex<Stage>>) -> Option<()> {
    let mut peer = Peer::default();
    stream.set_nonblocking(false).and(stream.set_nodelay(true)).ok()?;
    let agree = |request: &Request, mut response: Response| {
        let subprotocol = &request.headers()["sec-websocket-protocol"];
        peer.json = subprotocol == wire::JSON;
        response.headers_mut().insert("sec-websocket-protocol", subprotocol.clone());
        Ok(response)
    };
    let mut socket = tungstenite::accept_hdr(stream, agree).ok()?;
    socket.get_ref().set_read_timeout(Some(POLL)).ok()?;
    let mut cuts = None;
    loop {
        let frame = socket.read();
        let stage = stage.upgrade()?;
        let stage = &mut *stage.lock().ok()?;
        if cuts.is_none() {
            let (server_key, now) = (stage.sandbox.server.public_key(), stage.sandbox.now);
            let version = "mock".into();
            peer.outbox.push(ServerMessage::Hello { server_key, now, version, public_url: None });
        }
        (*cuts.get_or_insert(stage.cuts) == stage.cuts).then_some(())?;
        match frame {
            Ok(Message::Binary(bytes)) => peer.answer(stage, codec::decode(&bytes).ok()?)?,
            Ok(Message::Text(text)) => peer.answer(stage, serde_json::from_str(&text).ok()?)?,
            Ok(Message::Close(_)) => {
                stage.goodbyes += 1;
                return None;
            }
            Err(Error::Io(io))
                if matches!(io.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
            _ => return None,
        }
        peer.catch_up(stage, false);
        for mut message in peer.outbox.drain(..) {
            (stage.on_send)(&mut message);
            let frame = match peer.json {
                true => Message::text(serde_json::to_string(&message).ok()?),
                false => Message::binary(codec::encode(&message)),
            };
            socket.send(frame).ok()?;
        }
    }
}
