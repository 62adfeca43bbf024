//! What each version of the protocol may create and follow, and what version 2 adds.

use rollbook_protocol::audit::{Expected, Verdict, audit};
use rollbook_protocol::transcript::Transcript;
use rollbook_tests::with_high_roll;
use serde_json::{Value, json};

use crate::script::{Script, Site, assert_refused, unique};

/// The host of a new table, on protocol 2.
async fn open(site: &Site, setup: Value) -> Script {
    let mut host = site.connect_2("", &unique(32)).await;
    let created = host.ask("open", json!({"token": host.token, "setup": setup})).await.unwrap();
    host.table = created["about"]["table"].as_str().unwrap().into();
    host.subscribe(0).await;
    host
}

async fn follow(site: &Site, table: &str, token: &str, more: Value) -> Script {
    let mut script = site.connect_2(table, token).await;
    let mut wanted = json!({"table": table, "from": 0, "token": token});
    wanted.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    script.send(json!({"follow": wanted})).await;
    script.hear("caught_up").await;
    script
}

#[tokio::test]
async fn a_game_is_played_under_each_of_its_rules_and_both_audit() {
    let site = Site::new().await;
    for (rules, die) in [(1, "on a d6"), (2, "on a d20")] {
        let setup = json!({"settings": {"game": "high-roll", "bots": 1}, "rules": rules});
        let mut host = open(&site, setup).await;
        let mut ann = site.join(&host.table, "Ann").await;
        host.play("start").await.unwrap();
        ann.play("throw").await.unwrap();
        ann.hear_of("The seed was").await;
        assert!(ann.story().contains(die), "{}", ann.story());

        let (_, text) = site.get(&format!("/api/tables/{}/transcript", host.table)).await;
        let transcript = Transcript::read(text.as_bytes()).unwrap();
        let report = audit(&with_high_roll(), &transcript, &Expected::default());
        assert_eq!(report.verdict, Verdict::Complete);
    }
}

#[tokio::test]
async fn a_release_1_client_lists_and_creates_the_rules_that_it_can_audit() {
    let site = Site::new().await;
    let mut old = site.create(json!({"game": "high-roll"})).await;
    let mut new = open(&site, json!({"settings": {"game": "high-roll"}})).await;
    for (script, version) in [(&mut old, 1), (&mut new, 3)] {
        assert_eq!(script.all("created")[0]["about"]["rules"], version);
        script.send(json!("games")).await;
        let games = script.hear("games").await;
        assert_eq!(games.as_array().unwrap().last().unwrap()["version"], version);
    }
    let unknown =
        json!({"token": unique(32), "setup": {"settings": {"game": "high-roll"}, "rules": 9}});
    assert_refused(new.ask("open", unknown).await, "illegal", "It has 1, 2 and 3.");
}

#[tokio::test]
async fn a_client_that_is_too_old_is_told_to_update_before_it_can_sit_down() {
    let site = Site::new().await;
    let newer_rules = json!({"settings": {"game": "high-roll"}});
    let witnessed = json!({"settings": {"game": "high-roll"}, "rules": 1, "witnessed": true});
    for setup in [newer_rules, witnessed] {
        let host = open(&site, setup).await;
        let mut old = site.connect(&host.table, &unique(32)).await;
        old.send(json!({"subscribe": {"table": host.table, "from": 0, "token": old.token}})).await;
        assert_refused(Err(old.hear("refused").await["refusal"].clone()), "outdated", "update");
        assert!(old.all("entry").is_empty());
        let join = json!({"intent": {"join": {"name": "Ann", "entropy": unique(32)}}});
        assert_refused(old.act(join).await, "malformed", "Subscribe to a table first");
    }
}

#[tokio::test]
async fn a_look_wakes_no_table() {
    let site = Site::new().await;
    let (mut host, players) = site.game(json!({"game": "hunger-games"}), &["Ann", "Bob"]).await;
    let token = players[0].token.clone();
    drop(players);
    host.hear_of("The game pauses until one returns.").await;

    let mut look = follow(&site, &host.table, &token, json!({"look": true})).await;
    look.sync().await;
    assert_eq!(look.view()["you"]["seat"], 0);
    assert_eq!(look.view()["table"]["paused"]["by_host"], false);
    follow(&site, &host.table, &token, json!({})).await;
    look.hear_of("A player is back").await;
}

#[tokio::test]
async fn a_manual_game_that_everybody_is_away_from_waits_for_its_host() {
    let site = Site::new().await;
    let settings = json!({"game": "hunger-games", "pace": "manual"});
    let (mut host, _players) = site.game(settings, &["Ann", "Bob"]).await;
    for _ in 0..2 {
        host.play("force").await.unwrap();
    }
    let before = host.view()["table"].clone();
    assert_eq!(before["waits_for_host"], true);
    // Longer than the table would linger.
    tokio::time::sleep(std::time::Duration::from_millis(2500)).await;
    host.sync().await;
    assert_eq!(host.view()["table"], before);
}

#[tokio::test]
async fn the_host_sees_and_moves_as_a_proxy_across_a_restart() {
    let mut site = Site::new().await;
    let mut host = open(&site, json!({"settings": {"game": "high-roll"}, "rules": 2})).await;
    let ann = site.join(&host.table, "Ann").await;
    host.play("add-player Dave").await.unwrap();
    host.play("start").await.unwrap();
    site = site.restart().await;

    let as_dave = json!({"as": 2});
    let stranger = follow(&site, &host.table, &ann.token, as_dave.clone()).await;
    assert_eq!(stranger.view()["you"], Value::Null);
    let mut dave = follow(&site, &host.table, &host.token, as_dave).await;
    assert!(dave.is_waited_on());
    dave.play("throw").await.unwrap();
    assert!(dave.story().contains("Dave, throw: "));
}

#[tokio::test]
async fn words_are_read_without_acting_and_an_extension_is_refused() {
    let site = Site::new().await;
    let mut host = open(&site, json!({"settings": {"game": "high-roll"}})).await;
    let read = host.ask("read", json!({"words": " Add Bots  2"})).await.unwrap();
    assert_eq!(read["echo"], "add-bots 2");
    assert_eq!(host.seqs(), [0]);

    for (extension, accepted) in [("ff", false), ("", true)] {
        let submission = json!({"id": unique(16), "intent": {"move": read["words"]}});
        host.send(json!({"submit": {"submission": submission, "extension": extension}})).await;
        let answer = host.hear(if accepted { "accepted" } else { "refused" }).await;
        assert!(accepted || answer.to_string().contains("has no extensions"));
    }
    assert_eq!(host.seqs(), [0, 1]);
}
