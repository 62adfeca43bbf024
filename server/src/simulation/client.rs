//! A member who plays over a real connection, and who drops, repeats and reorders when told to.

use std::sync::Arc;

use futures_util::{FutureExt, SinkExt, StreamExt};
use rollbook_protocol::game::Bot;
use rollbook_protocol::replica::Replica;
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::{
    Channel, ClientMessage, Create, Intent, ServerMessage, Submission, Subscribe,
};
use rollbook_protocol::{Entropy, Hash, InputId, Refusal, RefusalKind, TableCode, Token, codec};
use tokio::io::DuplexStream;
use tokio::task::unconstrained;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::chance::Chance;
use super::checker::Checker;
use crate::frame::{self, Encoding};
use crate::hub::Hub;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Idle,
    Asking,
    CaughtUp,
}

pub(super) struct Client {
    chance: Chance,
    table: TableCode,
    token: Token,
    /// The host's.
    create: Option<Create>,
    encoding: Encoding,
    socket: Option<WebSocketStream<DuplexStream>>,
    stage: Stage,
    replica: Option<Replica>,
    /// The entry that the subscription must bring next.
    next_seq: u64,
    last_chat: u64,
    chat_number: u64,
    bot: Bot,
    /// Every input so far, any of which may be sent again.
    sent: Vec<(InputId, ClientMessage)>,
    /// The input that has no final answer yet, and whether this connection is carrying it.
    unanswered: Option<(usize, bool)>,
    /// For how many more turns it reads nothing.
    stalled: usize,
}

fn at_once<T>(work: impl Future<Output = T>) -> Option<T> {
    unconstrained(work).now_or_never()
}

impl Client {
    pub fn new(chance: &Chance, create: &Create, hosts: bool) -> Self {
        Self {
            chance: chance.clone(),
            table: create.code(),
            token: if hosts { create.token } else { Token(chance.bytes()) },
            create: hosts.then(|| create.clone()),
            encoding: if chance.one_in(8) { Encoding::Json } else { Encoding::Bincode },
            socket: None,
            stage: Stage::Idle,
            replica: None,
            next_seq: 0,
            last_chat: 0,
            chat_number: 0,
            bot: Bot::new(Hash(chance.bytes())),
            sent: Vec::new(),
            unanswered: None,
            stalled: 0,
        }
    }

    pub fn has_seen_the_end(&self) -> bool {
        self.replica.as_ref().is_some_and(|replica| replica.state().outcome().is_some())
    }

    /// Does the next thing that a well-behaved client would.
    pub fn take_turn(&mut self, hub: &Arc<Hub>, checker: &Checker) {
        let exists = checker.tables.contains_key(&self.table);
        match (self.stage, self.unanswered) {
            _ if self.socket.is_none() => self.connect(hub),
            (Stage::Idle, _) if exists => self.subscribe(),
            (Stage::Idle, _) => {
                if let Some(create) = self.create.clone() {
                    self.stage = Stage::Asking;
                    self.send(&ClientMessage::Create(Box::new(create)));
                }
            }
            (Stage::Asking, _) | (Stage::CaughtUp, Some((_, true))) => {}
            (Stage::CaughtUp, Some((index, false))) => self.send_input(index),
            (Stage::CaughtUp, None) => {
                let id = InputId(self.chance.bytes());
                if let Some(input) = self.choose(id) {
                    self.sent.push((id, input));
                    self.send_input(self.sent.len() - 1);
                }
            }
        }
    }

    /// Cuts the connection, with whatever is unread. Each fault says whether it could happen.
    pub fn drop_connection(&mut self) -> bool {
        self.stage = Stage::Idle;
        self.unanswered = self.unanswered.map(|(index, _)| (index, false));
        self.socket.take().is_some()
    }

    pub fn click_twice(&mut self) -> bool {
        self.sent.len().checked_sub(1).is_some_and(|last| self.send_again(last))
    }

    pub fn send_an_old_input(&mut self) -> bool {
        self.sent.len() > 1 && self.send_again(self.chance.below(self.sent.len() - 1))
    }

    /// Makes the next input and keeps it back, so that later ones overtake it.
    pub fn hold_an_input_back(&mut self) -> bool {
        let id = InputId(self.chance.bytes());
        self.choose(id).map(|input| self.sent.push((id, input))).is_some()
    }

    pub fn stall(&mut self) -> bool {
        self.stalled = self.chance.below(60);
        self.socket.is_some()
    }

    /// Reads all that the server wrote before it died.
    pub fn read_last_words(&mut self, hub: &Arc<Hub>, checker: &mut Checker) {
        self.stalled = 0;
        self.read(hub, checker);
        self.drop_connection();
    }

    pub fn read(&mut self, hub: &Arc<Hub>, checker: &mut Checker) {
        self.stalled = self.stalled.saturating_sub(1);
        while self.stalled == 0
            && let Some(frame) = self.socket.as_mut().and_then(|socket| at_once(socket.next()))
        {
            let (message, bytes) = match frame {
                Some(Ok(Message::Binary(bytes))) => (codec::decode_prefix(&bytes).unwrap(), bytes),
                Some(Ok(Message::Text(line))) => {
                    (serde_json::from_str(&line).unwrap(), line.into())
                }
                Some(Ok(Message::Ping(_))) => continue,
                _ => {
                    self.drop_connection();
                    return;
                }
            };
            checker.note(self.table, &bytes, &message);
            self.hear(hub, message);
        }
    }

    fn connect(&mut self, hub: &Arc<Hub>) {
        // A narrow pipe leaves the server in the middle of a write when the next fault comes.
        let (ours, theirs) = tokio::io::duplex(self.chance.pick(&[700, 16_000, 16_000]));
        let address = std::net::IpAddr::from([127, 0, 0, 1]).into();
        tokio::spawn(crate::connection::serve(hub.clone(), theirs, vec![], self.encoding, address));
        let config = WebSocketConfig::default().read_buffer_size(1024);
        self.socket = at_once(WebSocketStream::from_raw_socket(ours, Role::Client, Some(config)));
    }

    fn subscribe(&mut self) {
        let known = self.replica.as_ref().map_or(0, |replica| replica.ledger().next_seq());
        let again = if self.chance.one_in(10) { self.chance.below(20) as u64 } else { 0 };
        (self.stage, self.next_seq) = (Stage::Asking, known.saturating_sub(again));
        self.send(&ClientMessage::Subscribe(Subscribe {
            table: self.table,
            from: Some(self.next_seq),
            token: Some(self.token),
            chat_after: Some(self.last_chat),
        }));
    }

    fn choose(&mut self, id: InputId) -> Option<ClientMessage> {
        let state = self.replica.as_ref()?.state();
        let me = state.member_with(&self.token.hash());
        let hosts = self.create.is_some();
        let words = |words: &str| Intent::Words(words.into());
        let intent = match (state.phase(), me) {
            (Phase::Lobby, None) => Intent::Join {
                name: format!("P{}", &self.token.hash().to_string()[..6]),
                entropy: Entropy(self.chance.bytes()),
                key: None,
            },
            (_, None) => return None,
            _ if self.chance.one_in(40) => {
                let text = id.to_string();
                return Some(ClientMessage::Say { id, to: Channel::Table, text });
            }
            (Phase::Lobby, _)
                if hosts && state.players().len() == usize::from(state.seat_cap()) =>
            {
                words("start")
            }
            (Phase::Playing, _) if hosts && state.is_paused() => words("resume"),
            (Phase::Playing, _) if hosts && self.chance.one_in(10) => words(self.chance.pick(&[
                "roll 2d6",
                "roll 2d6",
                "roll 100d6",
                "pause",
                "extend 1s",
            ])),
            (Phase::Playing, Some(me)) => {
                let seat = state.seat_of(me).filter(|&seat| state.waiting_on().contains(seat))?;
                Intent::Move(state.bot_move(seat, &mut self.bot)?)
            }
            _ => return None,
        };
        let prompt = me.map(|me| state.prompt_for(me));
        Some(ClientMessage::Act(Box::new(Submission::new(id, prompt, intent))))
    }

    fn send_input(&mut self, index: usize) {
        self.unanswered = Some((index, true));
        self.send_again(index);
    }

    fn send_again(&mut self, index: usize) -> bool {
        let can = self.stage == Stage::CaughtUp;
        if can {
            self.send(&self.sent[index].1.clone());
        }
        can
    }

    fn send(&mut self, message: &ClientMessage) {
        let frame = match self.encoding {
            Encoding::Bincode => Message::binary(codec::encode(message)),
            Encoding::Json => Message::text(frame::json(message)),
        };
        // A full pipe cuts the connection in the middle of a frame.
        if !matches!(self.socket.as_mut().and_then(|s| at_once(s.send(frame))), Some(Ok(()))) {
            self.drop_connection();
        }
    }

    fn hear(&mut self, hub: &Hub, message: ServerMessage) {
        match message {
            ServerMessage::Created { .. } => self.stage = Stage::Idle,
            ServerMessage::Entry(entry) => {
                let record = &entry.record;
                assert_eq!(record.seq, self.next_seq, "a gap or a repeat");
                self.next_seq += 1;
                let first = || Replica::new(&hub.games, record).unwrap();
                let replica = self.replica.get_or_insert_with(first);
                if record.seq == replica.ledger().next_seq() {
                    replica.accept(record).expect("an earlier entry was lost or changed");
                }
            }
            ServerMessage::CaughtUp { seq } => {
                assert_eq!(seq + 1, self.next_seq, "caught up with entries missing");
                self.stage = Stage::CaughtUp;
            }
            ServerMessage::Chat(chat) => {
                assert_eq!(chat.number, Some(self.chat_number + 1), "chat was lost or changed");
                (self.last_chat, self.chat_number) = (chat.cursor, self.chat_number + 1);
            }
            ServerMessage::Accepted { id, seq } => {
                let own = self.replica.as_ref().and_then(|replica| replica.ledger().seq_of(&id));
                assert_eq!(own, Some(seq), "an answer came before its entry");
                self.answered(id, false);
            }
            ServerMessage::Done { id } => self.answered(id, false),
            ServerMessage::Refused { id, refusal } => self.refused(id, &refusal),
            _ => {}
        }
    }

    fn refused(&mut self, id: Option<InputId>, refusal: &Refusal) {
        let try_again = refusal.kind == RefusalKind::Unavailable;
        let by_the_rules = matches!(
            refusal.kind,
            RefusalKind::Illegal | RefusalKind::Late | RefusalKind::Forbidden
        );
        match id.filter(|&id| self.sent.iter().any(|(sent, _)| *sent == id)) {
            Some(id) if try_again || by_the_rules => {
                let acted = self.replica.as_ref().and_then(|replica| replica.ledger().seq_of(&id));
                assert!(try_again || acted.is_none(), "a retry was refused: {refusal}");
                self.answered(id, try_again);
            }
            _ if try_again => _ = self.drop_connection(),
            _ => panic!("something was lost or changed: {refusal}"),
        }
    }

    fn answered(&mut self, id: InputId, try_again: bool) {
        if let Some((index, _)) = self.unanswered.filter(|(index, _)| self.sent[*index].0 == id) {
            self.unanswered = try_again.then_some((index, false));
        }
    }
}
