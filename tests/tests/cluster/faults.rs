//! Games go on through the loss of a node or of the database, and through moving house.

use std::time::{Duration, Instant};

use rollbook_client::{Connection, Encoding};
use rollbook_protocol::record::{Entry, Input};
use rollbook_protocol::wire::{Channel, ClientMessage, ServerMessage, Subscribe};
use rollbook_protocol::{InputId, RefusalKind};

use crate::nodes::{Cluster, Node, spawn};
use crate::players::Club;
use crate::throwaway::Throwaway;
use crate::wire::Flow;
use crate::{get, now, until};

/// A lease lasts at least this long past its node's end, less a margin for taking the time.
const LEASE_MS: u64 = 2500;

/// The downtime that a table has logged since a time.
pub fn downtime(entries: &[Entry], since: u64) -> u64 {
    let logged = entries.iter().filter(|entry| entry.at >= since);
    logged.map(|entry| if let Input::Downtime { ms } = entry.input { ms } else { 0 }).sum()
}

/// The first game runs on the node given.
async fn scene() -> (Cluster, Club, usize) {
    let cluster = Cluster::start().await;
    let club = Club::open(&cluster.ports()).await;
    let owner = cluster.owner(club.tables[0].code).unwrap();
    (cluster, club, owner)
}

fn others(cluster: &Cluster, node: usize) -> Vec<u16> {
    cluster.ports().into_iter().filter(|&port| port != cluster.nodes[node].port).collect()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn games_go_on_elsewhere_when_a_node_is_killed() {
    let (mut cluster, club, owner) = scene().await;
    club.stir();
    cluster.nodes[owner].process.kill();
    let (killed, killed_at) = (Instant::now(), now());
    club.play_on().await;
    println!("every game had taken a new move {:.1?} after the kill", killed.elapsed());
    assert!(cluster.owner(club.tables[0].code).is_some_and(|new| new != owner));

    let records = club.finish(&cluster.nodes[(owner + 1) % 3].url()).await;
    assert!(downtime(&records[0], killed_at) >= LEASE_MS);
    cluster.check();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_wakes_after_its_lease_writes_and_signs_nothing() {
    let (mut cluster, club, owner) = scene().await;
    let (table, token) = (club.tables[0].code, Some(club.tables[0].token));
    let say = ClientMessage::Say { id: InputId([1; 16]), to: Channel::Table, text: "Boo".into() };
    // Until the receipt for the last move has gone out.
    tokio::time::sleep(Duration::from_secs(1)).await;
    let mut visitors = Vec::new();
    for request in [ClientMessage::Receipt, say] {
        let server = cluster.nodes[owner].url().parse().unwrap();
        let mut visitor = Connection::open(&server, Encoding::Bincode).await.unwrap();
        let wanted = Subscribe { table, from: None, token, chat_after: None };
        visitor.send(&ClientMessage::Subscribe(wanted)).await.unwrap();
        while !matches!(visitor.receive().await.unwrap(), ServerMessage::CaughtUp { .. }) {}
        visitors.push((visitor, request));
    }

    cluster.nodes[owner].signal("STOP");
    let frozen_at = now();
    club.use_only(&others(&cluster, owner));
    club.play_on().await;
    for (visitor, request) in &mut visitors {
        // What it sent before it froze.
        while tokio::time::timeout(Duration::from_millis(100), visitor.receive()).await.is_ok() {}
        visitor.send(request).await.unwrap();
    }
    cluster.nodes[owner].signal("CONT");
    for (visitor, request) in &mut visitors {
        while let Ok(message) = visitor.receive().await {
            match message {
                ServerMessage::Refused { refusal, .. } => {
                    assert_eq!(refusal.kind, RefusalKind::Unavailable)
                }
                ServerMessage::Heartbeat { .. } => {}
                // It may have frozen between storing something and telling of it.
                ServerMessage::Chat(said) if said.cursor <= frozen_at => {}
                other => panic!("the woken node answered {request:?} with {other:?}"),
            }
        }
    }
    let spoke = "SELECT count(*) FROM rollbook.chat WHERE position('\\003Boo' IN message) > 0";
    assert_eq!(cluster.database.sql(spoke), "0");
    assert_ne!(cluster.database.sql(&spoke.replace("\\003Boo", "1: ")), "0", "chat can be found");

    club.use_only(&cluster.ports());
    let records = club.finish(&cluster.nodes[owner].url()).await;
    assert!(downtime(&records[0], frozen_at) >= LEASE_MS);
    cluster.check();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_is_cut_off_from_the_database_gives_way() {
    let (mut cluster, club, _) = scene().await;
    let (table, mut cuts) = (club.tables[0].code, Vec::new());
    // First its commits arrive unanswered. Then they arrive after another node has taken over.
    for flow in [Flow::Outward, Flow::Neither] {
        let owner = cluster.owner(table).unwrap();
        let ready = format!("{}/readyz", cluster.nodes[owner].url());
        cluster.cables[owner].set(flow);
        cuts.push(now());
        club.stir();
        until("it says that it is not ready", async || get(&ready).await.0 == 503).await;
        club.use_only(&others(&cluster, owner));
        club.play_on().await;
        assert_ne!(cluster.owner(table), Some(owner));

        cluster.cables[owner].set(Flow::Both);
        until("it is ready again", async || get(&ready).await.0 == 200).await;
        club.use_only(&cluster.ports());
        club.play_on().await;
    }
    let records = club.finish(&cluster.nodes[0].url()).await;
    assert!(downtime(&records[0], cuts[0]) >= downtime(&records[0], cuts[1]) + LEASE_MS);
    assert!(downtime(&records[0], cuts[1]) >= LEASE_MS);
    cluster.check();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_crash_of_the_database_loses_nothing_and_costs_nobody_time() {
    let (mut cluster, club, _) = scene().await;
    club.stir();
    cluster.database.crash();
    let crashed_at = now();
    tokio::time::sleep(Duration::from_secs(5)).await;
    let outage = now() - crashed_at;
    cluster.database.restart();
    club.play_on().await;
    for entries in club.finish(&cluster.nodes[0].url()).await {
        assert!(downtime(&entries, crashed_at) >= outage);
    }
    cluster.check();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn every_node_can_be_restarted_in_turn() {
    let (mut cluster, club, _) = scene().await;
    for node in 0..3 {
        club.stir();
        cluster.nodes[node].signal("TERM");
        cluster.nodes[node].wait_for_exit();
        cluster.nodes[node].start_again();
        club.use_only(&cluster.ports());
        club.play_on().await;
    }
    club.finish(&cluster.nodes[0].url()).await;
    cluster.check();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn games_go_on_from_sled_to_postgres_and_back() {
    let (scratch, database) = (tempfile::tempdir().unwrap(), Throwaway::start());
    let [old, new, there, back] =
        ["old", "new", "there", "back"].map(|name| scratch.path().join(name).display().to_string());
    let mut alone = Node::start(["--data", &old]);
    let club = Club::open(&[alone.port]).await;

    club.stir();
    alone.run(&["backup", &there, "--retire"]).ok().says("4 tables");
    alone.wait_for_exit();
    let left_at = now();
    let restore = || spawn(&["restore", &there, "--database", &database.url()]).wait();
    restore().ok().says("Running games go on");
    // As if it had died between marking the file and opening the store.
    let file = std::fs::read_to_string(&there).unwrap();
    let mark = &file.split_once("\"used\":\"").unwrap().1[..32];
    database
        .sql(&format!("UPDATE rollbook.house SET standing = 'restoring', detail = '\\x{mark}'"));
    restore().ok().says("Running games go on");
    let on_the_road = now() - left_at;
    let mut cluster = Cluster::on(database).await;
    club.use_only(&cluster.ports());
    club.play_on().await;

    club.stir();
    cluster.nodes[1].run(&["backup", &back, "--retire"]).ok().says("4 tables");
    cluster.nodes.iter_mut().for_each(Node::wait_for_exit);
    cluster.nodes[0].run(&["--listen", "127.0.0.1:0"]).exits(1).says("retired for good");
    spawn(&["restore", &back, "--data", &new]).wait().ok().says("games go on");
    let alone = Node::start(["--data", &new]);
    club.use_only(&[alone.port]);
    for entries in club.finish(&alone.url()).await {
        assert!(downtime(&entries, left_at) >= on_the_road);
    }
    alone.run(&["check"]).ok();
}
