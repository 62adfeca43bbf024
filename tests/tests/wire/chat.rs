//! Table, team and private chat, written posts, muting and erasing.

use std::time::Duration;

use rollbook_protocol::audit::{Verdict, audit};
use rollbook_protocol::record::Signer;
use rollbook_protocol::{SecretKey, game::Games, transcript::Transcript};
use serde_json::json;

use crate::script::{Site, assert_refused, unique};

#[tokio::test]
async fn team_and_private_chat_stay_private_for_good() {
    let site = Site::new().await;
    let (mut host, mut players) =
        site.game(json!({"game": "team-war"}), &["Ann", "Bob", "Cy", "Di"]).await;
    assert_refused(players[0].say(json!("team"), "anybody?").await, "illegal", "no team");
    for (player, team) in players.iter_mut().zip(["red", "red", "blue", "blue"]) {
        player.play(&format!("join {team}")).await.unwrap();
    }
    players[0].say(json!("table"), "to all").await.unwrap();
    players[0].say(json!("team"), "to Red").await.unwrap();
    players[0].say(json!({"private": 3}), "to Cy").await.unwrap();
    let mut spectator = site.follow(&host.table, &unique(32)).await;
    assert_refused(spectator.say(json!("table"), "hi").await, "forbidden", "Only the host");
    host.play("abort").await.unwrap();

    let expected: [&[&str]; 6] = [
        &["to all", "to Red", "to Cy"],
        &["to all", "to Red"],
        &["to all", "to Cy"],
        &["to all"],
        &["to all"],
        &["to all"],
    ];
    players.extend([host, spectator]);
    for (viewer, expected) in players.iter_mut().zip(expected) {
        viewer.sync().await;
        assert_eq!(viewer.chat(), expected);
    }
    let site = site.restart().await;
    for (viewer, expected) in players.iter().zip(expected) {
        assert_eq!(site.follow(&viewer.table, &viewer.token).await.chat(), expected);
    }
}

#[tokio::test]
async fn a_message_is_tidied_and_said_once_however_often_it_is_sent() {
    let site = Site::new().await;
    let mut host = site.create(json!({"game": "swarm"})).await;
    let say = json!({"id": unique(16), "to": "table", "text": " one\u{1b}[2J\r\ntwo "});
    host.ask("say", say.clone()).await.unwrap();
    host.ask("say", say.clone()).await.unwrap();
    let site = site.restart().await;
    let mut host = site.follow(&host.table, &host.token).await;
    host.ask("say", say).await.unwrap();
    assert_eq!(host.chat(), ["one[2J\ntwo"]);
}

#[tokio::test]
async fn a_muted_player_can_move_but_neither_chat_nor_post() {
    let site = Site::new().await;
    let (mut host, mut players) = site.game(json!({"game": "hunger-games"}), &["Ann", "Bob"]).await;
    host.play("mute ann").await.unwrap();
    let ann = &mut players[0];
    assert_refused(ann.say(json!({"private": 2}), "psst").await, "forbidden", "muted");
    let post = json!({"text": "A long speech.", "salt": unique(16)});
    let posted = ann.act(json!({"prompt": ann.view()["you"]["prompt"], "intent": {"words": "pass"}, "post": post})).await;
    assert_refused(posted, "forbidden", "muted");
    ann.play("pass").await.unwrap();
    host.play("unmute ann").await.unwrap();
    ann.say(json!("table"), "sorry").await.unwrap();
    assert_eq!(ann.chat(), ["sorry"]);
}

#[tokio::test]
async fn an_erased_post_is_gone_and_the_game_still_audits() {
    let site = Site::new().await;
    let (mut host, mut players) = site.game(json!({"game": "hunger-games"}), &["Ann", "Bob"]).await;
    let (api, long) = (format!("/api/tables/{}", host.table), "She swings. ".repeat(700));
    for (player, words, text) in
        [(0, "attack Bob", long.trim()), (1, "attack Ann", "He [b]ducks[/b].")]
    {
        let (player, post) = (&mut players[player], json!({"text": text, "salt": unique(16)}));
        player.act(json!({"prompt": player.view()["you"]["prompt"], "intent": {"words": words}, "post": post})).await.unwrap();
    }
    let (_, summary) = site.get(&format!("{api}/summary?format=bbcode&round=1")).await;
    assert!(
        summary.contains("She swings.")
            && summary.contains("[spoiler")
            && summary.contains("He [b]ducks[/b]."),
        "{summary}"
    );

    assert_refused(players[1].play("erase 1").await, "forbidden", "Only the host");
    assert_refused(host.play("erase 3").await, "illegal", "no message 3");
    host.play("erase #1").await.unwrap();
    assert!(host.story().contains("The host erases message 1.") && host.chat().ends_with(&["-"]));
    let last = host.play("abort").await.unwrap()["seq"].clone();
    assert_eq!(host.play("erase 2").await.unwrap()["seq"], last);

    let site = site.restart().await;
    let reader = site.follow(&host.table, &unique(32)).await;
    assert_eq!(reader.chat(), ["-", "-"]);
    assert!(reader.all("chat").iter().all(|message| message["salt"].is_null()));
    let (_, text) = site.get(&format!("{api}/transcript")).await;
    assert!(
        !text.contains("swings") && !site.get(&format!("{api}/summary")).await.1.contains("swings")
    );
    let report =
        audit(&Games::stock(), &Transcript::read(text.as_bytes()).unwrap(), &Default::default());
    assert_eq!(report.verdict, Verdict::Complete);
}

#[tokio::test]
async fn a_host_with_a_key_must_sign_an_erasure_after_the_end_too() {
    let site = Site::with(|config| config.limits.idle_time_live = Duration::from_secs(1)).await;
    let mut host = site.connect("", &unique(32)).await;
    let key = Signer::new(&SecretKey([7; 32])).public_key();
    let settings = json!({"game": "swarm"});
    let create = json!({"id": unique(16), "token": host.token, "key": key, "settings": settings});
    host.send(json!({"create": create})).await;
    host.table = host.hear("created").await["about"]["table"].as_str().unwrap().into();
    host.subscribe(0).await;
    while host.view()["table"]["phase"] != "finished" {
        host.hear("view").await;
    }
    host.say(json!("table"), "Nobody came.").await.unwrap();
    assert_refused(host.play("erase 1").await, "forbidden", "must be signed");
    assert_eq!(host.chat(), ["Nobody came."]);
}
