//! Faults around chat that chance seldom meets, each set up by hand.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use futures_util::{SinkExt, StreamExt};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::Pace;
use rollbook_protocol::wire::{
    Channel, ClientMessage, Create, Intent, ServerMessage, Settings, Submission, Subscribe,
};
use rollbook_protocol::{InputId, TableCode, Token, codec};
use tokio::io::DuplexStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::chance::Chance;
use super::disk::SimDisk;
use crate::clock::system_wall;
use crate::config::Config;
use crate::hub::Hub;
use crate::random::Random;
use crate::socket::frame::Encoding;
use crate::store::{Folder, Postgres, SledDisk, Throwaway};

const HOST: Token = Token([1; 32]);

/// A connection through a narrow pipe, which the server fills as soon as nobody reads.
struct Member {
    socket: WebSocketStream<DuplexStream>,
    /// The text that it shows, by cursor.
    chat: BTreeMap<u64, Option<String>>,
}

impl Member {
    async fn connect(hub: &Arc<Hub>) -> Self {
        let (ours, theirs) = tokio::io::duplex(4096);
        let address = std::net::IpAddr::from([127, 0, 0, 1]).into();
        let encoding = Encoding::Bincode;
        tokio::spawn(crate::net::connection::serve(hub.clone(), theirs, vec![], encoding, address));
        let socket = WebSocketStream::from_raw_socket(ours, Role::Client, None).await;
        Self { socket, chat: BTreeMap::new() }
    }

    async fn follow(hub: &Arc<Hub>, table: TableCode, chat_after: u64) -> Self {
        let mut member = Self::connect(hub).await;
        let wanted =
            Subscribe { table, from: Some(0), token: Some(HOST), chat_after: Some(chat_after) };
        member.ask(ClientMessage::Subscribe(wanted)).await;
        member
    }

    async fn ask(&mut self, message: ClientMessage) {
        use ServerMessage::{Accepted, CaughtUp, Created, Done};
        self.socket.send(Message::binary(codec::encode(&message))).await.unwrap();
        while !matches!(
            self.hear().await,
            Accepted { .. } | CaughtUp { .. } | Created { .. } | Done { .. }
        ) {}
    }

    async fn hear(&mut self) -> ServerMessage {
        loop {
            let Message::Binary(bytes) = self.socket.next().await.unwrap().unwrap() else {
                continue;
            };
            let message = codec::decode_prefix(&bytes).unwrap();
            match &message {
                ServerMessage::Chat(chat) => drop(self.chat.insert(chat.cursor, chat.text.clone())),
                ServerMessage::Refused { refusal, .. } => panic!("{refusal}"),
                _ => {}
            }
            return message;
        }
    }

    async fn say(&mut self, id: u8, text: &str) {
        self.ask(ClientMessage::Say {
            id: InputId([id; 16]),
            to: Channel::Table,
            text: text.into(),
        })
        .await;
    }
}

async fn create(hub: &Arc<Hub>) -> TableCode {
    let settings = Settings { game: "swarm".into(), pace: Pace::Manual, ..Settings::default() };
    let create =
        Create { id: InputId([0; 16]), token: HOST, key: None, settings, create_key: None };
    Member::connect(hub).await.ask(ClientMessage::Create(Box::new(create.clone()))).await;
    create.code()
}

fn config() -> Config {
    let mut config = Config::new("");
    config.limits.silence_time = std::time::Duration::from_secs(600);
    config
}

/// A restarted table recalls its latest messages by their number, however long ago they were said.
#[tokio::test(start_paused = true)]
async fn chat_that_is_sent_again_after_a_long_outage_is_stored_once() {
    let (disk, now) =
        (Arc::new(SimDisk::new(Chance::new(0), false)), Arc::new(AtomicU64::new(1 << 40)));
    let mut table = None;
    for (id, text) in [(1, "before"), (2, "after"), (1, "before")] {
        let now = now.clone();
        now.fetch_add(86_400_000, Relaxed);
        let wall = Arc::new(move || now.load(Relaxed));
        let hub = Hub::start(config(), Games::stock(), disk.clone(), wall, Random::system());
        let hub = hub.await.unwrap();
        if table.is_none() {
            table = Some(create(&hub).await);
        }
        let mut host = Member::follow(&hub, table.unwrap(), 0).await;
        host.say(id, text).await;
        let said = host.chat.values().filter(|said| said.as_deref() == Some(text));
        assert_eq!(said.count(), 1);
        hub.stopping.send_replace(true);
        hub.store.close().await;
    }
}

async fn nobody_who_was_behind_misses_an_erasure(hub: Arc<Hub>) {
    let table = create(&hub).await;
    let mut host = Member::follow(&hub, table, 0).await;
    host.say(1, "Regrettable").await;
    let mut slow = Member::follow(&hub, table, 0).await;
    let (&cursor, text) = slow.chat.first_key_value().unwrap();
    assert!(text.is_some());

    // More than is kept for a subscriber who does not read.
    for id in 2..50 {
        host.say(id, &"\u{1f3b2}".repeat(1000)).await;
    }
    let erase = Submission::new(InputId([50; 16]), None, Intent::Words("erase 1".into()));
    host.ask(ClientMessage::Act(Box::new(erase))).await;
    host.say(51, "The last").await;
    while slow.chat.len() < host.chat.len() {
        slow.hear().await;
    }
    assert_eq!(slow.chat[&cursor], None);

    let back = Member::follow(&hub, table, *host.chat.last_key_value().unwrap().0).await;
    assert_eq!(back.chat, BTreeMap::from([(cursor, None)]));
    hub.stopping.send_replace(true);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_erasure_is_missed_on_sled() {
    let folder = tempfile::tempdir().unwrap();
    let disk = Arc::new(SledDisk::open(Folder::claim(folder.path()).unwrap(), 0).unwrap());
    let hub = Hub::start(config(), Games::stock(), disk, system_wall(), Random::system()).await;
    nobody_who_was_behind_misses_an_erasure(hub.unwrap()).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn no_erasure_is_missed_on_postgres() {
    let database = Throwaway::start();
    let postgres = Postgres::connect(&database.url(), true).await.unwrap();
    let hub = Hub::join(config(), Games::stock(), postgres, "127.0.0.1:1".into()).await;
    nobody_who_was_behind_misses_an_erasure(hub.unwrap()).await;
}
