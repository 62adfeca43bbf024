//! The parts of hosting that live in the server: sockets, the public list, bots and idle tables.

use std::time::Duration;

use serde_json::json;

use crate::script::{Site, assert_refused, unique};

#[tokio::test]
async fn a_replaced_players_open_socket_stops_working_and_the_substitute_gets_no_choice_or_chat() {
    let site = Site::new().await;
    let settings = json!({"game": "follow-the-leader", "options": {"first_leader": "vote"}});
    let (mut host, mut players) = site.game(settings, &["Ann", "Bob", "Cy"]).await;
    players[0].play("vote Bob").await.unwrap();
    players[1].say(json!({"private": 1}), "for Ann alone").await.unwrap();
    let mut sam = site.follow(&host.table, &unique(32)).await;
    sam.act(json!({"intent": {"bench": {"name": "Sam"}}})).await.unwrap();
    assert_refused(host.play("substitute Ann, Sam").await, "forbidden", "consent");
    players[0].play("consent yes").await.unwrap();
    host.play("substitute Ann, Sam").await.unwrap();

    assert_refused(players[0].play("vote Cy").await, "forbidden", "no seat");
    assert_refused(players[0].say(json!("table"), "hello").await, "forbidden", "Only the host");
    assert!(players[0].view()["you"].is_null());
    let mut sam = site.follow(&host.table, &sam.token).await;
    assert!(sam.is_waited_on() && sam.chat().is_empty());
    assert!(sam.all("entry").iter().all(|entry| entry["record"]["openings"] == json!([])));
    sam.play("vote Cy").await.unwrap();
    players[0].sync().await;
    assert_eq!(players[0].all("entry").last().unwrap()["record"]["openings"], json!([]));
}

#[tokio::test]
async fn a_live_table_pauses_when_all_its_players_drop_and_resumes_when_one_returns() {
    let site = Site::new().await;
    let (mut host, players) =
        site.game(json!({"game": "hunger-games"}), &["Ann", "Bob", "Cy"]).await;
    let token = players[0].token.clone();
    drop(players);
    host.hear_of("The game pauses until one returns.").await;
    let ann = site.follow(&host.table, &token).await;
    assert!(
        ann.story().ends_with("A player is back, and the game goes on.\n") && ann.is_waited_on()
    );
}

#[tokio::test]
async fn goodbyes_a_single_loss_and_the_post_pace_pause_nothing() {
    let site = Site::new().await;
    let mut hosts = Vec::new();
    for (pace, goodbyes) in [("live", 3), ("live", 2), ("post", 0)] {
        let settings = json!({"game": "hunger-games", "pace": pace, "turn_ms": 1500});
        let (host, players) = site.game(settings, &["Ann", "Bob", "Cy"]).await;
        for player in players.into_iter().take(goodbyes) {
            player.say_goodbye().await;
        }
        hosts.push(host);
    }
    for host in &mut hosts {
        host.hear_of("Ann did not answer in time.").await;
        assert!(!host.story().contains("pauses"));
    }
}

#[tokio::test]
async fn the_public_list_has_listed_tables_until_they_end() {
    let site = Site::new().await;
    let mut unlisted = site.create(json!({"game": "swarm"})).await;
    let mut public =
        site.create(json!({"game": "team-war", "public": true, "bots": 2, "seat_cap": 6})).await;
    let mut visitor = site.connect("", "").await;
    let mut list = async || {
        visitor.send(json!("tables")).await;
        let tables = visitor.hear("tables").await;
        let row = |table: &serde_json::Value| {
            json!([table["table"], table["title"], table["players"], table["seat_cap"]])
        };
        tables.as_array().unwrap().iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(list().await, [json!([public.table, "Team War", 2, 6])]);
    public.play("abort").await.unwrap();
    unlisted.play("list").await.unwrap();
    assert_eq!(list().await, [json!([unlisted.table, "Swarm", 0, 64])]);
    unlisted.play("unlist").await.unwrap();
    assert!(list().await.is_empty());
}

#[tokio::test]
async fn an_idle_lobby_is_warned_and_then_closed_with_its_seed_revealed() {
    let site = Site::with(|config| config.limits.idle_time_live = Duration::from_secs(1)).await;
    let mut host = site.create(json!({"game": "swarm"})).await;
    host.hear_of("The seed was").await;
    let story = host.story();
    assert!(story.find("It closes in").unwrap() < story.find("closed for lying idle").unwrap());
}

#[tokio::test]
async fn seated_bots_play_every_game_to_an_end_that_audits_and_survives_packing() {
    use rollbook_protocol::audit::{Verdict, audit};
    use rollbook_protocol::{game::Games, transcript::Transcript};
    let site = Site::new().await;
    let mut transcripts = Vec::new();
    for (game, options) in [
        ("follow-the-leader", json!({})),
        ("team-war", json!({})),
        ("swarm", json!({})),
        ("hunger-games", json!({"preset": "quick"})),
    ] {
        let mut host = site.create(json!({"game": game, "options": options, "bots": 8})).await;
        host.play("start").await.unwrap();
        host.hear_of("The seed was").await;
        let path = format!("/api/tables/{}/transcript", host.table);
        let (_, text) = site.get(&path).await;
        let report = audit(
            &Games::stock(),
            &Transcript::read(text.as_bytes()).unwrap(),
            &Default::default(),
        );
        assert_eq!((report.verdict, report.bots.len()), (Verdict::Complete, 8));
        transcripts.push((path, text));
    }
    let unloaded = async {
        while !site.get("/metrics").await.1.contains("rollbook_tables_loaded 0") {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::time::timeout(crate::script::PATIENCE, unloaded).await.unwrap();
    for (path, text) in transcripts {
        assert_eq!(site.get(&path).await.1, text);
    }
}
