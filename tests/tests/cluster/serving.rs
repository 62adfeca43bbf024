//! Any node serves any table.

use rollbook_client::{Connection, Encoding};
use rollbook_protocol::record::Input;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::{ClientMessage, Create, ServerMessage, Settings, Subscribe};
use rollbook_protocol::{InputId, TableCode, Token};
use rollbook_tests::Person;

use crate::faults::downtime;
use crate::nodes::{Cluster, Node};
use crate::{get, now, until};

async fn connect(node: &Node, encoding: Encoding) -> Connection {
    Connection::open(&node.url().parse().unwrap(), encoding).await.unwrap()
}

async fn hear<T>(connection: &mut Connection, wanted: impl Fn(ServerMessage) -> Option<T>) -> T {
    let heard = async {
        loop {
            if let Some(it) = wanted(connection.receive().await.unwrap()) {
                return it;
            }
        }
    };
    tokio::time::timeout(rollbook_tests::PATIENCE, heard).await.unwrap()
}

fn creation(id: u8) -> ClientMessage {
    let settings = Settings { game: "swarm".into(), public: true, ..Settings::default() };
    let (id, token) = (InputId([id; 16]), Token([2; 32]));
    ClientMessage::Create(Box::new(Create { id, token, key: None, settings, create_key: None }))
}

fn created(message: ServerMessage) -> Option<TableCode> {
    if let ServerMessage::Created { about, .. } = message { Some(about.table) } else { None }
}

fn following(table: TableCode) -> ClientMessage {
    ClientMessage::Subscribe(Subscribe { table, from: Some(0), token: None, chat_after: None })
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn nodes_share_one_key_one_lobby_and_every_table() {
    let mut cluster = Cluster::start().await;
    let (mut visitors, mut tables) = (Vec::new(), Vec::new());
    for (node, encoding) in cluster.nodes.iter().zip([Encoding::Bincode, Encoding::Json].repeat(2))
    {
        visitors.push(connect(node, encoding).await);
    }
    assert!(visitors.iter().all(|visitor| visitor.server_key() == visitors[0].server_key()));
    for (id, visitor) in visitors.iter_mut().enumerate() {
        visitor.send(&creation(id as u8)).await.unwrap();
        tables.push(hear(visitor, created).await);
    }
    for visitor in &mut visitors {
        for (id, &table) in tables.iter().enumerate() {
            // Sent together: the answers keep their order, and none is lost between tables.
            for request in [following(table), creation(id as u8), ClientMessage::Tables] {
                visitor.send(&request).await.unwrap();
            }
        }
        for &table in &tables {
            let subscribed = |message| match message {
                ServerMessage::Subscribed { about } => Some(about.table),
                _ => None,
            };
            assert_eq!(hear(visitor, subscribed).await, table);
            assert_eq!(hear(visitor, created).await, table, "a retry gives the same table");
            let listed = |it| if let ServerMessage::Tables(all) = it { Some(all) } else { None };
            assert_eq!(hear(visitor, listed).await.len(), 3);
        }
    }

    let table = tables[2];
    for export in ["transcript", "summary", "invite.svg"] {
        for node in &cluster.nodes {
            let (status, body) = get(&format!("{}/api/tables/{table}/{export}", node.url())).await;
            assert_eq!(status, 200, "{body}");
        }
    }
    assert!(get(&format!("{}/metrics", cluster.nodes[2].url())).await.1.contains("nodes 3\n"));
    assert_eq!(get(&format!("{}/relay", cluster.nodes[0].url())).await.0, 404);

    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("backup").display().to_string();
    cluster.nodes[0].run(&["backup", &file]).ok().says("3 tables");
    cluster.nodes[0].run(&["restore", &file]).exits(1).says("not empty");
    cluster.nodes[0].run(&["delete", &table.to_string()]).ok();
    for (visitor, node) in visitors.iter_mut().zip(&cluster.nodes) {
        let refused =
            |it| if let ServerMessage::Refused { refusal, .. } = it { Some(refusal) } else { None };
        assert!(hear(visitor, refused).await.reason.contains("no table"));
        assert_eq!(get(&format!("{}/api/tables/{table}/transcript", node.url())).await.0, 404);
    }
    cluster.check();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_deadline_waits_for_a_failover_and_fires_once_with_nobody_connected() {
    let mut cluster = Cluster::start().await;
    let ann = Person::at(&cluster.nodes[0].url());
    let table = ann.create("follow-the-leader --bots 4 --turn-time 3s");
    let ann = ann.join(&table, "Ann");
    ann.run(&format!("host {table} start")).ok();
    cluster.nodes[0].process.kill();
    let killed_at = now();
    let wake = format!("SELECT wake IS NULL FROM rollbook.tables WHERE code = '{table}'");
    until("the game has ended by its deadlines", async || cluster.database.sql(&wake) == "t").await;

    let export = format!("{}/api/tables/{table}/transcript", cluster.nodes[1].url());
    let transcript = Transcript::read(get(&export).await.1.as_bytes()).unwrap();
    let entries: Vec<_> = transcript.records().iter().map(|it| it.entry().unwrap()).collect();
    let is_late_timeout =
        |it: &rollbook_protocol::record::Entry| it.input == Input::Timeout && it.at > killed_at;
    let first = entries.iter().position(is_late_timeout).unwrap();
    assert!(downtime(&entries[..first], killed_at) >= 2500);
    // The audit fails a timeout that is early or repeated.
    Person::at(&cluster.nodes[2].url()).run(&format!("audit {table}")).ok();
    cluster.check();
}
