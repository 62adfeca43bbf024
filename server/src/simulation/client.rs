//! A member who plays over a real connection, and who drops, repeats and reorders when told to.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::{FutureExt, SinkExt, StreamExt};
use rollbook_protocol::record::Event;
use rollbook_protocol::replica::Replica;
use rollbook_protocol::wire::{ChatMessage, ClientMessage, Create, Open, ServerMessage, Subscribe};
use rollbook_protocol::{InputId, Refusal, RefusalKind, TableCode, Token, codec};
use tokio::io::DuplexStream;
use tokio::task::unconstrained;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::chance::Chance;
use super::checker::Checker;
use super::inputs::{Author, Part};
use super::witness::{SHARE, SimWitness};
use crate::hub::Hub;
use crate::socket::frame::{self, Encoding, Subprotocol};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Idle,
    Asking,
    CaughtUp,
}

pub(super) struct Client {
    chance: Chance,
    table: TableCode,
    author: Author,
    /// The host's.
    create: Option<ClientMessage>,
    /// At an ordinary table it is a release 1 client.
    witnessed: bool,
    witness: Option<SimWitness>,
    encoding: Encoding,
    socket: Option<WebSocketStream<DuplexStream>>,
    progress: Progress,
    replica: Option<Replica>,
    /// The entry that the subscription must bring next.
    next_seq: u64,
    last_chat: u64,
    /// Whether it shows each message's text, in the order of their numbers.
    chat: Vec<bool>,
    /// The numbers of the messages that the record says are erased.
    erased: BTreeSet<u64>,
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
    pub fn new(chance: &Chance, create: &Create, witnessed: bool, part: Part) -> Self {
        let hosts = part == Part::Host;
        let token = if hosts { create.token } else { Token(chance.bytes()) };
        let author = Author::new(chance, token, part);
        let request = Create { key: author.key(), ..create.clone() };
        let request = if witnessed {
            let mut open = Open::from(request);
            open.setup.witnessed = true;
            ClientMessage::Open(Box::new(open))
        } else {
            ClientMessage::Create(Box::new(request))
        };
        let witnesses = witnessed && (part == Part::Witness || chance.one_in(5));
        Self {
            chance: chance.clone(),
            table: create.code(),
            create: hosts.then_some(request),
            witnessed,
            witness: witnesses.then(|| SimWitness::new(chance)),
            author,
            encoding: if chance.one_in(8) { Encoding::Json } else { Encoding::Bincode },
            socket: None,
            progress: Progress::Idle,
            replica: None,
            next_seq: 0,
            last_chat: 0,
            chat: Vec::new(),
            erased: BTreeSet::new(),
            sent: Vec::new(),
            unanswered: None,
            stalled: 0,
        }
    }

    pub fn has_seen_the_end(&self) -> bool {
        self.replica.as_ref().is_some_and(|replica| replica.state().outcome().is_some())
    }

    /// Does the next thing that a well-behaved client would.
    pub fn take_turn(&mut self, hub: &Arc<Hub>, checker: &mut Checker) {
        self.answer_a_hold();
        let exists = checker.tables.contains_key(&self.table);
        match (self.progress, self.unanswered) {
            _ if self.socket.is_none() => self.connect(hub),
            (Progress::Idle, _) if exists => self.subscribe(),
            (Progress::Idle, _) => {
                if let Some(create) = self.create.clone() {
                    self.progress = Progress::Asking;
                    self.send(&create);
                }
            }
            (Progress::Asking, _) | (Progress::CaughtUp, Some((_, true))) => {}
            (Progress::CaughtUp, Some((index, false))) => self.send_input(index),
            (Progress::CaughtUp, None) => {
                let id = InputId(self.chance.bytes());
                if let Some(input) = self.choose(id, checker) {
                    self.sent.push((id, input));
                    self.send_input(self.sent.len() - 1);
                }
            }
        }
    }

    /// On the connection that may be carrying an input which waits for this very share.
    fn answer_a_hold(&mut self) {
        if self.progress == Progress::CaughtUp
            && let Some((witness, replica)) = self.witness.as_mut().zip(self.replica.as_ref())
            && let Some(share) = witness.answer(replica)
        {
            self.send(&ClientMessage::Share { id: SHARE, share });
        }
    }

    /// Cuts the connection, with whatever is unread. Each fault says whether it could happen.
    pub fn drop_connection(&mut self) -> bool {
        self.progress = Progress::Idle;
        self.unanswered = self.unanswered.map(|(index, _)| (index, false));
        self.witness.iter_mut().for_each(|witness| witness.in_flight = None);
        self.socket.take().is_some()
    }

    pub fn click_twice(&mut self) -> bool {
        self.sent.len().checked_sub(1).is_some_and(|last| self.send_again(last))
    }

    pub fn send_an_old_input(&mut self) -> bool {
        self.sent.len() > 1 && self.send_again(self.chance.below(self.sent.len() - 1))
    }

    /// Makes the next input and keeps it back, so that later ones overtake it.
    pub fn hold_an_input_back(&mut self, checker: &mut Checker) -> bool {
        let id = InputId(self.chance.bytes());
        self.choose(id, checker).map(|input| self.sent.push((id, input))).is_some()
    }

    pub fn forget_that_a_share_was_sent(&mut self) -> bool {
        self.witness.as_mut().and_then(|witness| witness.in_flight.take()).is_some()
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
            self.hear(hub, checker, message);
        }
        if self.chance.one_in(2) {
            self.answer_a_hold();
        }
    }

    fn connect(&mut self, hub: &Arc<Hub>) {
        // A narrow pipe leaves the server in the middle of a write when the next fault comes.
        let (ours, theirs) = tokio::io::duplex(self.chance.pick(&[700, 16_000, 16_000]));
        let address = std::net::IpAddr::from([127, 0, 0, 1]).into();
        tokio::spawn(crate::net::connection::serve(
            hub.clone(),
            theirs,
            vec![],
            Subprotocol { encoding: self.encoding, version: 1 + u32::from(self.witnessed) },
            address,
        ));
        let config = WebSocketConfig::default().read_buffer_size(1024);
        self.socket = at_once(WebSocketStream::from_raw_socket(ours, Role::Client, Some(config)));
    }

    fn subscribe(&mut self) {
        let known = self.replica.as_ref().map_or(0, |replica| replica.ledger().next_seq());
        let again = if self.chance.one_in(10) { self.chance.below(20) as u64 } else { 0 };
        (self.progress, self.next_seq) = (Progress::Asking, known.saturating_sub(again));
        self.send(&ClientMessage::Subscribe(Subscribe {
            table: self.table,
            from: Some(self.next_seq),
            token: Some(self.author.token),
            chat_after: Some(self.last_chat),
        }));
    }

    fn choose(&mut self, id: InputId, checker: &mut Checker) -> Option<ClientMessage> {
        let state = self.replica.as_ref()?.state();
        let messages = self.chat.len() as u64;
        let (input, erases) = self.author.choose(id, state, messages, self.witness.as_ref())?;
        checker.erasures.extend(erases.map(|number| (id, number)));
        Some(input)
    }

    fn send_input(&mut self, index: usize) {
        self.unanswered = Some((index, true));
        self.send_again(index);
    }

    fn send_again(&mut self, index: usize) -> bool {
        let can = self.progress == Progress::CaughtUp;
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

    fn hear(&mut self, hub: &Hub, checker: &Checker, message: ServerMessage) {
        match message {
            ServerMessage::Created { .. } => self.progress = Progress::Idle,
            ServerMessage::Entry(entry) => {
                let record = &entry.record;
                assert_eq!(record.seq, self.next_seq, "a gap or a repeat");
                self.next_seq += 1;
                let first = || Replica::new(&hub.games, record).unwrap();
                let replica = self.replica.get_or_insert_with(first);
                if record.seq == replica.ledger().next_seq() {
                    let read =
                        replica.accept(record).expect("an earlier entry was lost or changed");
                    for event in &read.entry.events {
                        if let Event::Erased { message } = event {
                            self.erased.insert(*message);
                        }
                    }
                }
            }
            ServerMessage::CaughtUp { seq } => {
                assert_eq!(seq + 1, self.next_seq, "caught up with entries missing");
                self.progress = Progress::CaughtUp;
            }
            ServerMessage::Chat(message) => self.hear_chat(&message),
            // A receipt follows the chat of the entries that it covers.
            ServerMessage::Receipt(receipt) => {
                self.witness.iter_mut().for_each(|witness| witness.receipt = Some(receipt));
                let is_shown = |number: &&u64| self.chat.get(**number as usize - 1) == Some(&true);
                assert_eq!(self.erased.iter().find(is_shown), None, "an erasure was missed");
            }
            ServerMessage::Accepted { id, seq } => {
                let own = self.replica.as_ref().and_then(|replica| replica.ledger().seq_of(&id));
                let needs_no_entry = self.has_seen_the_end() && checker.erasures.contains_key(&id);
                assert!(own == Some(seq) || needs_no_entry, "an answer came before its entry");
                self.answered(id, false);
            }
            ServerMessage::Done { id } => self.answered(id, false),
            ServerMessage::Refused { id, refusal } => self.refused(id, &refusal),
            _ => {}
        }
    }

    fn hear_chat(&mut self, message: &ChatMessage) {
        let index = message.number.expect("all chat here is public") as usize - 1;
        if index < self.chat.len() {
            assert_eq!(message.text, None, "chat was lost or changed");
            self.chat[index] = false;
        } else {
            assert_eq!(index, self.chat.len(), "chat was lost or changed");
            self.chat.push(message.text.is_some());
            self.last_chat = message.cursor;
        }
    }

    fn refused(&mut self, id: Option<InputId>, refusal: &Refusal) {
        let try_again = refusal.kind == RefusalKind::Unavailable;
        let is_over = self.has_seen_the_end();
        let by_the_rules = matches!(
            refusal.kind,
            RefusalKind::Illegal | RefusalKind::Late | RefusalKind::Stale | RefusalKind::Forbidden
        );
        match id.filter(|&id| self.sent.iter().any(|(sent, _)| *sent == id)) {
            Some(id) if refusal.kind == RefusalKind::Held => self.answered(id, true),
            Some(id) if try_again || by_the_rules => {
                let acted = self.replica.as_ref().and_then(|replica| replica.ledger().seq_of(&id));
                // Of two copies that wait, the first may be refused and the second then be legal.
                let is_right = try_again || acted.is_none() || self.witnessed;
                assert!(is_right, "a retry was refused: {refusal}");
                self.answered(id, try_again);
            }
            _ if try_again => _ = self.drop_connection(),
            _ if id == Some(SHARE) && (is_over || !self.is_a_witness()) => {}
            _ => panic!("something was lost or changed: {refusal}"),
        }
    }

    fn is_a_witness(&self) -> bool {
        let both = self.witness.as_ref().zip(self.replica.as_ref());
        both.is_some_and(|(witness, replica)| witness.member(replica.state()).is_some())
    }

    fn answered(&mut self, id: InputId, try_again: bool) {
        if let Some((index, _)) = self.unanswered.filter(|(index, _)| self.sent[*index].0 == id) {
            self.unanswered = try_again.then_some((index, false));
        }
    }
}
