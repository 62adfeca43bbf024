//! Subscriptions, receipts, retries, deadlines and restarts.

use futures_util::{SinkExt, StreamExt};
use rollbook_protocol::codec;
use rollbook_protocol::record::Receipt;
use rollbook_protocol::wire::{self, ClientMessage, ServerMessage, Subscribe};
use serde_json::json;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};

use crate::script::{Site, assert_refused, unique};

#[tokio::test]
async fn a_subscription_from_any_entry_has_no_gap_and_no_repeat_while_the_game_runs() {
    let site = Site::new().await;
    let mut host =
        site.create(json!({"game": "hunger-games", "bots": 6, "options": {"hp": "200"}})).await;
    host.play("start").await.unwrap();
    let mut watchers = Vec::new();
    for from in [0, 1, 2, 17, 64] {
        let mut watcher = site.connect(&host.table, &unique(32)).await;
        watcher.subscribe(from).await;
        watchers.push((from, watcher));
    }
    host.hear_of("The seed was").await;
    let last = *host.seqs().last().unwrap();
    assert!(last > 300);
    for (from, watcher) in watchers.iter_mut() {
        watcher.sync().await;
        assert_eq!(watcher.seqs(), (*from..=last).collect::<Vec<_>>());
        assert_eq!(watcher.all("caught_up").len(), 1);
    }
    host.send(json!({"subscribe": {"table": host.table, "from": last + 2}})).await;
    assert!(host.hear("refused").await["refusal"]["reason"].as_str().unwrap().contains("no entry"));
}

#[tokio::test]
async fn both_subprotocols_carry_the_same_records() {
    let site = Site::new().await;
    let mut host = site.create(json!({"game": "follow-the-leader", "bots": 5})).await;
    host.play("start").await.unwrap();
    host.hear_of("The seed was").await;
    let json = site.follow(&host.table, &unique(32)).await;

    let request = ClientRequestBuilder::new(site.socket_url().parse().unwrap())
        .with_sub_protocol(wire::BINCODE);
    let (mut socket, _) = tokio_tungstenite::connect_async(request).await.unwrap();
    let wanted = Subscribe {
        table: host.table.parse().unwrap(),
        from: Some(0),
        token: None,
        chat_after: None,
    };
    socket.send(Message::binary(codec::encode(&ClientMessage::Subscribe(wanted)))).await.unwrap();
    let mut records = Vec::new();
    loop {
        let Message::Binary(bytes) = socket.next().await.unwrap().unwrap() else { continue };
        match codec::decode(&bytes).unwrap() {
            ServerMessage::Entry(entry) => records.push(json!(entry.record)),
            ServerMessage::CaughtUp { .. } => break,
            _ => {}
        }
    }
    assert_eq!(
        records,
        json.all("entry").iter().map(|entry| entry["record"].clone()).collect::<Vec<_>>()
    );

    let request = ClientRequestBuilder::new(site.socket_url().parse().unwrap())
        .with_sub_protocol("rollbook.9.xml");
    assert!(
        tokio_tungstenite::connect_async(request).await.unwrap_err().to_string().contains("400")
    );
}

#[tokio::test]
async fn the_last_of_a_run_of_entries_gets_a_receipt_unasked() {
    let site = Site::new().await;
    let mut host = site.create(json!({"game": "swarm"})).await;
    for words in ["lock", "unlock", "lock"] {
        host.play(words).await.unwrap();
    }
    while host.all("receipt").last().unwrap()["seq"] != 3 {
        host.hear("receipt").await;
    }
    let receipt: Receipt =
        serde_json::from_value((*host.all("receipt").last().unwrap()).clone()).unwrap();
    assert!(receipt.is_signed());
    assert_eq!(json!(receipt.hash), host.all("entry")[3]["record"]["hash"]);
    assert_eq!(json!(receipt.key), host.all("hello")[0]["server_key"]);
}

#[tokio::test]
async fn a_refused_move_gets_its_reason_and_the_legal_moves() {
    let site = Site::new().await;
    let (_host, mut players) = site.game(json!({"game": "hunger-games"}), &["Ann", "Bob"]).await;
    let refusal = players[0].play("flee").await.unwrap_err();
    assert!(refusal["reason"].as_str().unwrap().contains("fight"), "{refusal}");
    assert!(refusal["alternatives"].as_array().unwrap().contains(&json!("attack Bob")));

    let first_prompt = players[0].view()["you"]["prompt"].clone();
    for player in &mut players {
        player.play("pass").await.unwrap();
    }
    let late =
        players[0].act(json!({"prompt": first_prompt, "intent": {"words": "attack Bob"}})).await;
    assert_refused(late, "late", "Too late");
    assert_refused(
        players[0].act(json!({"intent": {"words": "attack Bob"}})).await,
        "malformed",
        "name the prompt",
    );
}

#[tokio::test]
async fn a_restart_keeps_tokens_and_retries_and_gives_back_the_time_left() {
    let site = Site::new().await;
    let (_host, mut players) = site.game(json!({"game": "hunger-games"}), &["Ann", "Bob"]).await;
    let ann = &mut players[0];
    let attack = json!({"id": unique(16), "prompt": ann.view()["you"]["prompt"], "intent": {"words": "attack Bob"}});
    let first_answer = ann.act(attack.clone()).await.unwrap();
    let deadline = ann.view()["table"]["timer"]["deadline"].as_u64().unwrap();

    let site = site.restart().await;
    let mut ann = site.follow(&ann.table, &ann.token).await;
    assert_eq!(ann.act(attack).await.unwrap(), first_answer);
    assert_eq!(ann.story().matches("Ann, attack").count(), 1);
    assert!(ann.story().contains("That time is charged to nobody."));
    let downtimes =
        ann.all("entry").into_iter().filter(|entry| entry["told"]["input"]["type"] == "downtime");
    let down: u64 = downtimes.map(|entry| entry["told"]["input"]["ms"].as_u64().unwrap()).sum();
    assert_eq!(ann.view()["table"]["timer"]["deadline"], deadline + down);
}

#[tokio::test]
async fn after_a_restart_a_game_that_nobody_visits_still_ends() {
    let site = Site::new().await;
    let (host, _players) = site
        .game(
            json!({"game": "follow-the-leader", "turn_ms": 1000, "public": true}),
            &["Ann", "Bob", "Cy"],
        )
        .await;
    let site = site.restart().await;
    let mut visitor = site.connect("", "").await;
    let gone_from_the_list = async {
        loop {
            visitor.send(json!("tables")).await;
            if visitor.hear("tables").await == json!([]) {
                return;
            }
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    };
    tokio::time::timeout(crate::script::PATIENCE, gone_from_the_list).await.unwrap();
    let story = site.follow(&host.table, &host.token).await.story();
    assert!(story.contains("did not answer in time") && story.contains("wins."), "{story}");
}

#[tokio::test]
async fn a_retried_creation_gives_the_same_table() {
    let site = Site::new().await;
    let create = json!({"id": unique(16), "token": unique(32), "settings": {"game": "swarm"}});
    let first = site.connect("", "").await.ask("create", create.clone()).await.unwrap();
    let site = site.restart().await;
    assert_eq!(site.connect("", "").await.ask("create", create).await.unwrap(), first);
}
