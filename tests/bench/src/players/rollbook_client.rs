//! A plain client of Rollbook, for everything but the moves that are timed.

use anyhow::{Result, bail};
use rollbook_protocol::game::{Move, Scope};
use rollbook_protocol::record::{Place, Signer};
use rollbook_protocol::view::View;
use rollbook_protocol::wire::{
    self, ClientMessage, Create, Follow, Intent, Open, ServerMessage, Settings, Submission,
    Subscribe,
};
use rollbook_protocol::{Entropy, Hash, InputId, Salt, SecretKey, TableCode, Token, codec};
use tokio_tungstenite::tungstenite::Message;

use crate::socket::Socket;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Bincode,
    Json,
}

impl Encoding {
    pub(super) fn write(self, message: &ClientMessage) -> Result<Message> {
        Ok(match self {
            Self::Bincode => codec::encode(message).into(),
            Self::Json => serde_json::to_string(message)?.into(),
        })
    }

    /// A refusal is an error.
    pub(super) fn read(self, bytes: &[u8]) -> Result<ServerMessage> {
        match match self {
            Self::Bincode => codec::decode_prefix(bytes)?,
            Self::Json => serde_json::from_slice(bytes)?,
        } {
            ServerMessage::Refused { refusal, .. } => bail!("Rollbook refuses: {refusal}"),
            message => Ok(message),
        }
    }
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    bytes
}

/// Somebody's credentials, and what they need to sign.
pub struct Person {
    pub token: Token,
    signer: Option<Signer>,
    pub(super) place: Place,
    /// The last entry.
    pub(super) seen: (u64, Hash),
}

impl Person {
    pub(super) fn act(&mut self, prompt: Option<u32>, intent: Intent) -> Result<ClientMessage> {
        let mut submission = Submission::new(InputId(random()), prompt, intent);
        if let Some(signer) = &self.signer {
            submission.sign(signer, &self.token, Salt(random()), self.place, self.seen)?;
        }
        self.place.count += 1;
        Ok(ClientMessage::Act(Box::new(submission)))
    }
}

pub struct Client {
    pub(super) socket: Socket,
    pub(super) encoding: Encoding,
    pub person: Person,
    /// The latest, on JSON.
    pub view: Option<Box<View>>,
}

impl Client {
    pub async fn connect(address: &str, encoding: Encoding, signed: bool) -> Result<Self> {
        let subprotocol = if encoding == Encoding::Json { wire::JSON_2 } else { wire::BINCODE_2 };
        let socket = Socket::connect(address, wire::PATH, Some(subprotocol)).await?;
        let person = Person {
            token: Token(random()),
            signer: signed.then(|| Signer::new(&SecretKey(random()))),
            place: Place { table: Hash::ZERO, by: None, count: 0 },
            seen: (0, Hash::ZERO),
        };
        Ok(Self { socket, encoding, person, view: None })
    }

    pub fn last_seen(&self) -> u64 {
        self.person.seen.0
    }

    /// Reads until `wanted` gives something.
    pub async fn until<T>(
        &mut self,
        mut wanted: impl FnMut(&ServerMessage) -> Option<T>,
    ) -> Result<T> {
        loop {
            let message = self.encoding.read(&self.socket.next().await?)?;
            let found = wanted(&message);
            match message {
                ServerMessage::Entry(entry) => {
                    self.person.seen = (entry.record.seq, entry.record.hash);
                    if entry.record.seq == 0 {
                        self.person.place.table = entry.record.hash;
                    }
                }
                ServerMessage::View(view) => self.view = Some(view),
                _ => {}
            }
            if let Some(found) = found {
                return Ok(found);
            }
        }
    }

    pub async fn ask<T>(
        &mut self,
        request: ClientMessage,
        answer: impl FnMut(&ServerMessage) -> Option<T>,
    ) -> Result<T> {
        self.socket.send(self.encoding.write(&request)?).await?;
        self.until(answer).await
    }

    pub async fn create(&mut self, settings: Settings) -> Result<TableCode> {
        self.ask_for_table(ClientMessage::Create(Box::new(self.creation(settings)))).await
    }

    /// With the same rules.
    pub async fn create_witnessed(&mut self, settings: Settings) -> Result<TableCode> {
        let mut open = Open::from(self.creation(settings));
        (open.setup.rules, open.setup.witnessed) = (Some(1), true);
        self.ask_for_table(ClientMessage::Open(Box::new(open))).await
    }

    fn creation(&self, settings: Settings) -> Create {
        let (token, key) = (self.person.token, self.person.signer.as_ref().map(Signer::public_key));
        Create { id: InputId(random()), token, key, settings, create_key: None }
    }

    async fn ask_for_table(&mut self, request: ClientMessage) -> Result<TableCode> {
        self.ask(request, |message| match message {
            ServerMessage::Created { about, .. } => Some(about.table),
            _ => None,
        })
        .await
    }

    /// Returns once caught up, with the number of the last entry.
    pub async fn subscribe(&mut self, table: TableCode, from: Option<u64>) -> Result<u64> {
        let wanted = Subscribe { table, from, token: Some(self.person.token), chat_after: None };
        self.ask(ClientMessage::Subscribe(wanted), |message| match message {
            ServerMessage::CaughtUp { seq } => Some(*seq),
            _ => None,
        })
        .await
    }

    /// Follows the table from here on as the page does, in frames that `until` cannot read.
    pub(super) async fn follow_compactly(&mut self, table: TableCode) -> Result<()> {
        let wanted =
            Subscribe { table, from: None, token: Some(self.person.token), chat_after: Some(0) };
        let mut wanted = Follow::from(wanted);
        wanted.compact = true;
        self.socket.send(self.encoding.write(&ClientMessage::Follow(wanted))?).await?;
        while !self.socket.next().await?.starts_with(br#"{"caught_up""#) {}
        Ok(())
    }

    /// Gives the number of its entry.
    pub async fn act(&mut self, prompt: Option<u32>, intent: Intent) -> Result<u64> {
        let request = self.person.act(prompt, intent)?;
        self.ask(request, |message| match message {
            ServerMessage::Accepted { seq, .. } => Some(*seq),
            _ => None,
        })
        .await
    }

    pub async fn join(&mut self, name: String) -> Result<u64> {
        let key = self.person.signer.as_ref().map(Signer::public_key);
        self.act(None, Intent::Join { name, entropy: Entropy(random()), key }).await
    }

    pub async fn start(&mut self) -> Result<u64> {
        self.act(None, start()).await
    }

    /// Bots can play a whole game before the start is answered.
    pub async fn start_until(&mut self, done: impl Fn(&ServerMessage) -> bool) -> Result<()> {
        let (request, mut is_done, mut is_accepted) =
            (self.person.act(None, start())?, false, false);
        self.ask(request, |message| {
            is_done |= done(message);
            is_accepted |= matches!(message, ServerMessage::Accepted { .. });
            (is_done && is_accepted).then_some(())
        })
        .await
    }
}

fn start() -> Intent {
    Intent::Move(Move { scope: Scope::Table, ..Move::new("start") })
}
