//! Webhooks, against mock receivers on loopback.

use std::time::{Duration, Instant};

use rollbook_protocol::wire::{RoomNotice, Webhook};
use rollbook_tests::{Identity, Visitor};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use crate::holds::{at, witnessed_game};
use crate::script::{PATIENCE, Script, Site, assert_refused, unique};

struct Receiver {
    origin: String,
    /// Each one's body, time and first line.
    requests: mpsc::UnboundedReceiver<(Value, Instant, String)>,
}

impl Receiver {
    /// Gives these answers in turn, and then 204. An empty one is never given.
    async fn new(answers: Vec<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (origin, (sender, requests)) =
            (format!("http://{}", listener.local_addr().unwrap()), mpsc::unbounded_channel());
        tokio::spawn(async move {
            let mut unanswered = Vec::new();
            for answer in answers.into_iter().chain(std::iter::repeat("204 No Content".into())) {
                let mut stream = BufReader::new(listener.accept().await.unwrap().0);
                let mut head = String::new();
                while stream.read_line(&mut head).await.unwrap() > 2 {}
                let length = head
                    .lines()
                    .find_map(|line| line.strip_prefix("content-length: "))
                    .unwrap_or("0");
                let mut body = vec![0; length.parse().unwrap()];
                stream.read_exact(&mut body).await.unwrap();
                let (body, line) = (serde_json::from_slice(&body), head.lines().next().unwrap());
                let _ = sender.send((body.unwrap_or_default(), Instant::now(), line.into()));
                if answer.is_empty() {
                    unanswered.push(stream);
                } else {
                    let response = format!(
                        "HTTP/1.1 {answer}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
                    );
                    stream.write_all(response.as_bytes()).await.unwrap();
                }
            }
        });
        Self { origin, requests }
    }

    async fn timed(&mut self) -> (Value, Instant, String) {
        tokio::time::timeout(PATIENCE, self.requests.recv()).await.expect("a notice").unwrap()
    }

    async fn next(&mut self) -> Value {
        self.timed().await.0
    }

    fn webhook(&self, format: &str) -> Value {
        json!({"url": format!("{}/hook/s3cret-path", self.origin), "format": format})
    }
}

async fn site(allowed: &[&Receiver]) -> Site {
    Site::with(|config| {
        config.webhook_hosts = allowed.iter().map(|receiver| receiver.origin.clone()).collect();
        config.public_url = Some("https://dice.example".into());
    })
    .await
}

async fn set(script: &mut Script, setting: Value) -> Result<Value, Value> {
    script.ask("notify", json!({"setting": setting})).await
}

/// A duel at the post pace, not yet started, whose table sends to `receiver`.
async fn duel(
    site: &Site,
    receiver: &Receiver,
    format: &str,
    turn_ms: u64,
) -> (Script, Script, Script) {
    let mut host =
        site.create(json!({"game": "hunger-games", "pace": "post", "turn_ms": turn_ms})).await;
    set(&mut host, json!({"table_webhook": receiver.webhook(format)})).await.unwrap();
    let (ann, bob) =
        (site.join(&host.table, "Ann").await, site.join(&host.table, "@everyone").await);
    (host, ann, bob)
}

/// The host of a new table with the newest rules.
async fn open(site: &Site, settings: Value) -> Script {
    let mut host = site.connect_2("", &unique(32)).await;
    let open = json!({"token": host.token, "setup": {"settings": settings}});
    host.table = host.ask("open", open).await.unwrap()["about"]["table"].as_str().unwrap().into();
    host.subscribe(0).await;
    host
}

async fn wait_for_metric(site: &Site, line: &str) {
    let reached = async {
        while !site.get("/metrics").await.1.lines().any(|found| found == line) {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::time::timeout(PATIENCE, reached).await.expect(line);
}

#[tokio::test]
async fn a_table_gives_notice_of_moves_nudges_deadlines_and_the_result_and_of_no_secret() {
    let mut receiver = Receiver::new(vec![]).await;
    let site = site(&[&receiver]).await;
    let (host, mut ann, _bob) = duel(&site, &receiver, "json", 10_000).await;
    set(&mut ann, json!({"mention": " <@1234> "})).await.unwrap();
    let site = site.restart().await;
    let (mut host, mut ann) =
        (site.follow(&host.table, &host.token).await, site.follow(&host.table, &ann.token).await);
    host.play("start").await.unwrap();

    let mut notice = receiver.next().await;
    assert!(notice["text"].take().as_str().unwrap().starts_with("Your move, Ann and @everyone. "));
    let expected = json!({
        "kind": "your_move",
        "table": host.table,
        "game": "Hunger Games",
        "url": format!("https://dice.example/t/{}", host.table),
        "text": null,
        "players": [{"name": "Ann", "mention": "1234"}, {"name": "@everyone", "mention": null}],
        "deadline": host.view()["table"]["timer"]["deadline"],
    });
    assert_eq!(notice, expected);
    ann.play("orders @everyone, 30").await.unwrap();
    ann.play("pass").await.unwrap();
    host.play("nudge").await.unwrap();
    for kind in ["nudge", "deadline_warning"] {
        let notice = receiver.next().await;
        assert_eq!(
            (&notice["kind"], &notice["players"]),
            (&json!(kind), &json!([{"name": "@everyone", "mention": null}]))
        );
    }
    host.play("abort out of time").await.unwrap();
    while notice["kind"] != "result" {
        notice = receiver.next().await;
    }
    assert_eq!(notice["text"], "The host aborts the game: out of time");

    let (_, transcript) = site.get(&format!("/api/tables/{}/transcript", host.table)).await;
    let shown = transcript + &json!(site.follow(&host.table, &unique(32)).await.heard).to_string();
    let in_hex: String = "s3cret".bytes().map(|byte| format!("{byte:02x}")).collect();
    assert!(!shown.contains("s3cret") && !shown.contains(&in_hex));
}

#[tokio::test]
async fn discord_and_a_players_own_slack_get_their_formats() {
    let (mut discord, mut slack) = (Receiver::new(vec![]).await, Receiver::new(vec![]).await);
    let site = site(&[&discord, &slack]).await;
    let (mut host, mut ann, mut bob) = duel(&site, &discord, "discord", 3_600_000).await;
    set(&mut bob, json!({"mention": "42"})).await.unwrap();
    set(&mut ann, json!({"mention": "u012ab3cd"})).await.unwrap();
    set(&mut ann, json!({"own_webhook": slack.webhook("slack")})).await.unwrap();
    host.play("start").await.unwrap();

    let message = discord.next().await;
    let content = message["content"].as_str().unwrap();
    assert!(
        content.contains("<@42>")
            && content.contains("Your move")
            && !content.contains("@everyone"),
        "{content}"
    );
    assert_eq!(message["allowed_mentions"], json!({"parse": [], "users": ["42"]}));
    assert!(slack.next().await["text"].as_str().unwrap().contains("<@U012AB3CD>"));
}

#[tokio::test]
async fn only_the_operators_hosts_are_accepted() {
    let (allowed, other) = (Receiver::new(vec![]).await, Receiver::new(vec![]).await);
    let site = site(&[&allowed]).await;
    let (mut host, mut ann, _bob) = duel(&site, &allowed, "json", 60_000).await;
    let disguised = format!("{}@{}/", allowed.origin, other.origin.trim_start_matches("http://"));
    for url in [
        other.origin.clone(),
        disguised,
        allowed.origin.replace("http:", "ftp:"),
        allowed.origin.replace("//", "//me:pw@"),
    ] {
        let refused =
            set(&mut host, json!({"table_webhook": {"url": url, "format": "json"}})).await;
        assert!(refused.is_err(), "{url}");
    }
    assert_refused(
        set(&mut ann, json!({"own_webhook": other.webhook("json")})).await,
        "forbidden",
        &allowed.origin,
    );
    assert_refused(
        set(&mut ann, json!({"table_webhook": allowed.webhook("json")})).await,
        "forbidden",
        "Only the host",
    );
    for mention in ["everyone", "&123", "!here", "1> <@2"] {
        assert_refused(set(&mut ann, json!({"mention": mention})).await, "illegal", "user id");
    }
    let closed = Site::new().await;
    let mut host = closed.create(json!({"game": "swarm"})).await;
    assert_refused(
        set(&mut host, json!({"table_webhook": allowed.webhook("json")})).await,
        "forbidden",
        "sends no notices",
    );
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let mut elsewhere = Receiver::new(vec![]).await;
    let receiver =
        Receiver::new(vec![format!("307 Temporary Redirect\r\nlocation: {}/", elsewhere.origin)])
            .await;
    let site = site(&[&receiver, &elsewhere]).await;
    duel(&site, &receiver, "json", 3_600_000).await.0.play("start").await.unwrap();
    wait_for_metric(&site, "rollbook_notices_failed_total 1").await;
    assert!(elsewhere.requests.try_recv().is_err());
}

#[tokio::test]
async fn retries_wait_as_asked_and_stop_after_four() {
    let answers = ["429 Too Many Requests\r\nretry-after: 2.5", "500 Oops", "502 Oops", "503 Oops"];
    let mut receiver = Receiver::new(answers.map(String::from).into()).await;
    let site = site(&[&receiver]).await;
    duel(&site, &receiver, "slack", 3_600_000).await.0.play("start").await.unwrap();
    let ((first, asked_at, _), (second, retried_at, _)) =
        (receiver.timed().await, receiver.timed().await);
    assert!(first == second && retried_at - asked_at >= Duration::from_millis(2500));
    wait_for_metric(&site, "rollbook_notices_failed_total 1").await;
    assert_eq!(receiver.requests.len(), 2);
}

#[tokio::test]
async fn a_dead_webhook_is_never_used_again_and_whoever_set_it_is_told() {
    let mut receiver = Receiver::new(vec!["404 Not Found".into()]).await;
    let site = site(&[&receiver]).await;
    let (mut host, mut ann, mut bob) = duel(&site, &receiver, "discord", 3_600_000).await;
    set(&mut ann, json!({"own_webhook": receiver.webhook("discord")})).await.unwrap();
    let (mut other_host, ..) = duel(&site, &receiver, "discord", 3_600_000).await;
    host.play("start").await.unwrap();
    receiver.next().await;
    other_host.play("start").await.unwrap();
    for (owner, whose) in
        [(&mut host, "The table's"), (&mut ann, "Your"), (&mut other_host, "The table's")]
    {
        while owner.chat().is_empty() {
            owner.hear("chat").await;
        }
        let told = format!("{whose} webhook is turned off, because it answered 404");
        assert!(owner.chat()[0].starts_with(&told), "{:?}", owner.chat());
    }
    bob.sync().await;
    assert!(bob.chat().is_empty());
    let again = set(&mut host, json!({"table_webhook": receiver.webhook("discord")})).await;
    assert_refused(again, "illegal", "answered 404");

    let site = site.restart().await;
    let mut host = site.follow(&host.table, &host.token).await;
    assert_eq!(host.chat().len(), 1);
    host.play("nudge").await.unwrap();
    set(&mut host, json!({"table_webhook": receiver.webhook("json")})).await.unwrap();
    assert_eq!(receiver.next().await["kind"], "your_move", "nothing came before it");
}

#[tokio::test]
async fn a_global_limit_holds_back_every_webhook_of_its_host() {
    let limit = "429 Too Many Requests\r\nretry-after: 4\r\nx-ratelimit-global: true";
    let mut receiver = Receiver::new(vec!["204 No Content".into(), limit.into()]).await;
    let site = site(&[&receiver]).await;
    let (mut host, mut ann, _bob) = duel(&site, &receiver, "json", 3_600_000).await;
    host.play("start").await.unwrap();
    host.play("nudge").await.unwrap();
    receiver.next().await;
    let limited_at = receiver.timed().await.1;
    // Until the server has read the answer.
    tokio::time::sleep(Duration::from_secs(1)).await;
    let own = json!({"url": format!("{}/hook/other", receiver.origin), "format": "json"});
    set(&mut ann, json!({"own_webhook": own})).await.unwrap();
    host.play("nudge").await.unwrap();
    assert!(receiver.timed().await.1 - limited_at >= Duration::from_secs(4));
}

#[tokio::test]
async fn the_threads_of_a_webhook_get_their_own_notices_at_its_pace() {
    let mut receiver = Receiver::new(vec![]).await;
    let site = site(&[&receiver]).await;
    let (mut host, mut ann, _bob) = duel(&site, &receiver, "discord", 3_600_000).await;
    let origin = receiver.origin.clone();
    let thread = |id| json!({"url": format!("{origin}/hook?thread_id={id}"), "format": "discord"});
    assert_refused(
        set(&mut ann, json!({"own_webhook": thread("dice")})).await,
        "illegal",
        "number",
    );
    set(&mut ann, json!({"own_webhook": thread("11")})).await.unwrap();
    set(&mut host, json!({"table_webhook": thread("22")})).await.unwrap();
    host.play("start").await.unwrap();
    let (first, second) = (receiver.timed().await, receiver.timed().await);
    assert!(first.2.contains("/hook?thread_id=11 ") && second.2.contains("/hook?thread_id=22 "));
    assert!(second.1 - first.1 >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_receiver_that_never_answers_holds_up_no_move_and_no_other_receiver() {
    let (mut dead, mut healthy) =
        (Receiver::new(vec![String::new(); 50]).await, Receiver::new(vec![]).await);
    let site = site(&[&dead, &healthy]).await;
    let (mut host, mut ann, mut bob) = duel(&site, &dead, "json", 3_600_000).await;
    set(&mut ann, json!({"own_webhook": healthy.webhook("json")})).await.unwrap();
    host.play("start").await.unwrap();
    dead.next().await;
    for _ in 0..5 {
        ann.play("pass").await.unwrap();
        bob.play("pass").await.unwrap();
    }
    host.play("abort").await.unwrap();
    while healthy.next().await["kind"] != "result" {}
    assert!(
        site.get("/metrics").await.1.contains("rollbook_notices_failed_total 0"),
        "the first is still being tried"
    );
}

#[tokio::test]
async fn a_channel_can_follow_a_game_by_its_narration_and_recaps() {
    let mut receiver = Receiver::new(vec![]).await;
    let site = site(&[&receiver]).await;
    let mut host = open(&site, json!({"game": "follow-the-leader", "pace": "post"})).await;
    let url = format!("{}/hook#recaps", receiver.origin);
    set(&mut host, json!({"table_webhook": {"url": url, "format": "json"}})).await.unwrap();
    set(&mut host, json!({"mention": "1234"})).await.unwrap();
    for text in ["It was a dark night.", "The crown lay in the dust."] {
        let post = json!({"text": text, "salt": unique(16)});
        host.act(json!({"intent": {"words": "narrate"}, "post": post})).await.unwrap();
    }
    let (notice, _, request) = receiver.timed().await;
    assert_eq!((&notice["kind"], request.as_str()), (&json!("narration"), "POST /hook HTTP/1.1"));
    assert_eq!(notice["players"][0]["mention"], Value::Null);
    assert_eq!(receiver.next().await["text"], "The crown lay in the dust.");

    host.play("add-bots 3").await.unwrap();
    host.play("start").await.unwrap();
    let mut recaps = Vec::new();
    while !recaps.last().is_some_and(|text: &String| text.contains("\n1st: ")) {
        let notice = receiver.next().await;
        recaps.extend((notice["kind"] == "recap").then(|| notice["text"].as_str().unwrap().into()));
    }
    assert!(recaps[0].starts_with("Round 1: ") && !recaps.concat().contains("secretly"));
    host.sync().await;
    assert_eq!(host.view()["table"]["board"]["round"], recaps.len());
    let path = format!("/api/tables/{}/summary?format=markdown", host.table);
    let told = site.get(&path).await.1;
    assert!(told.contains("**The host narrates:**\n> It was a dark night."), "{told}");
}

#[tokio::test]
async fn a_rooms_webhook_and_mentions_serve_its_tables() {
    let mut receiver = Receiver::new(Vec::new()).await;
    let site = site(&[&receiver]).await;
    let mut visitor = Visitor::connect(&site.url(), true).await;
    let (ann, bob) = (Identity::new("Ann"), Identity::new("Bob"));
    let room = visitor.found(&ann, "Dice Club").await.unwrap();
    for member in [&ann, &bob] {
        visitor.join(room, member).await.unwrap();
    }
    let webhook: Webhook = serde_json::from_value(receiver.webhook("json")).unwrap();
    let webhook = RoomNotice::RoomWebhook(Some(webhook));
    let refusal = visitor.notify(room, &bob, webhook.clone()).await.unwrap_err();
    assert!(refusal.reason.contains("Only an owner"));
    visitor.notify(room, &ann, webhook).await.unwrap();
    visitor.notify(room, &bob, RoomNotice::Mention(Some("4242".into()))).await.unwrap();

    let host = visitor.duel(room, &ann, &bob).await;
    let sign_up = receiver.next().await;
    assert_eq!(sign_up["kind"], "sign_up");
    assert_eq!(sign_up["url"], format!("https://dice.example/t/{}", host.table));
    let players = json!([{"name": "Ann", "mention": null}, {"name": "Bob", "mention": "4242"}]);
    assert_eq!(receiver.next().await["players"], players);
    visitor.command(host, "kick Bob").await.unwrap();
    assert_eq!(receiver.next().await["kind"], "result");
    let standings = receiver.next().await;
    assert_eq!(standings["text"], "Dice Club, Season 1: 1. Ann (1 point), 2. Bob (0 points).");
    assert_eq!(standings["url"], format!("https://dice.example/r/{room}"));
}

#[tokio::test]
async fn a_rooms_dead_webhook_is_turned_off_and_the_host_is_told() {
    let mut receiver = Receiver::new(vec!["404 Not Found".into()]).await;
    let site = site(&[&receiver]).await;
    let (mut visitor, ann) = (Visitor::connect(&site.url(), true).await, Identity::new("Ann"));
    let room = visitor.found(&ann, "Dice Club").await.unwrap();
    let webhook: Webhook = serde_json::from_value(receiver.webhook("json")).unwrap();
    let setting = RoomNotice::RoomWebhook(Some(webhook));
    visitor.notify(room, &ann, setting.clone()).await.unwrap();
    let seat = visitor.host(room, &ann).await.unwrap();
    assert_eq!(receiver.next().await["kind"], "sign_up");

    let token = json!(seat.token);
    let mut host = site.connect_2(&seat.table.to_string(), token.as_str().unwrap()).await;
    host.subscribe(0).await;
    while host.chat().is_empty() {
        host.hear("chat").await;
    }
    assert!(host.chat()[0].starts_with("The room's webhook is turned off"), "{:?}", host.chat());
    let refusal = visitor.notify(room, &ann, setting).await.unwrap_err();
    assert!(refusal.reason.contains("does not work"), "{refusal}");

    // A restart forgets which webhooks are dead, so only the room's setting keeps this one quiet.
    let site = site.restart().await;
    let mut visitor = Visitor::connect(&site.url(), true).await;
    visitor.host(room, &ann).await.unwrap();
    let mut marker = open(&site, json!({"game": "swarm"})).await;
    set(&mut marker, json!({"table_webhook": receiver.webhook("json")})).await.unwrap();
    marker.play("abort").await.unwrap();
    assert_eq!(receiver.next().await["kind"], "result");
}

#[tokio::test]
async fn a_rematch_keeps_the_webhook_for_its_host_only() {
    let mut receiver = Receiver::new(Vec::new()).await;
    let site = site(&[&receiver]).await;
    let (earlier, ann, _bob) = duel(&site, &receiver, "json", 3_600_000).await;
    let mut host = site.connect_2("", &unique(32)).await;
    let open = |token: &str| {
        let (setup, of) = (
            json!({"settings": {"game": "swarm"}}),
            json!({"table": earlier.table, "token": token}),
        );
        json!({"id": unique(16), "token": host.token, "setup": setup, "rematch_of": of})
    };
    let (as_a_player, as_its_host) = (open(&ann.token), open(&earlier.token));
    assert_refused(host.ask("open", as_a_player).await, "forbidden", "Only a table's host");
    // A retry announces nothing.
    for _ in 0..2 {
        let created = host.ask("open", as_its_host.clone()).await.unwrap();
        host.table = created["about"]["table"].as_str().unwrap().into();
    }
    assert_eq!(receiver.next().await["text"], "Sign-up is open for a rematch.");
    host.subscribe(0).await;
    host.play("abort").await.unwrap();
    let result = receiver.next().await;
    assert_eq!((&result["kind"], &result["table"]), (&json!("result"), &json!(host.table)));
}

#[tokio::test]
async fn the_host_is_told_once_a_prompt_that_a_ruling_is_due_and_not_what_it_is() {
    let mut receiver = Receiver::new(vec![]).await;
    let site = site(&[&receiver]).await;
    let settings = json!({"game": "hunger-games", "pace": "post", "options": {"gifts": "host"}});
    let mut host = open(&site, settings).await;
    set(&mut host, json!({"own_webhook": receiver.webhook("json")})).await.unwrap();
    set(&mut host, json!({"mention": "1234"})).await.unwrap();
    let _players = (site.join(&host.table, "Ann").await, site.join(&host.table, "Bob").await);
    host.play("start").await.unwrap();
    let notice = receiver.next().await;
    assert_eq!(notice["kind"], "ruling_due");
    assert_eq!(notice["text"], "A ruling by the host is due.");
    assert_eq!(notice["players"], json!([{"name": "Host", "mention": "1234"}]));

    // Bob's roll still waits, in this prompt and in the next.
    host.play("no-gift Ann").await.unwrap();
    let post = json!({"text": "The gong sounds.", "salt": unique(16)});
    host.act(json!({"intent": {"words": "narrate"}, "post": post})).await.unwrap();
    assert_eq!(receiver.next().await["kind"], "narration");
    host.play("force").await.unwrap();
    assert_eq!(receiver.next().await["kind"], "ruling_due");
}

#[tokio::test]
async fn a_missing_witness_is_told_once_and_the_host_can_still_abort() {
    let mut receiver = Receiver::new(vec![]).await;
    let site = Site::with(|config| {
        config.webhook_hosts = vec![receiver.origin.clone()];
        config.limits.witness_grace = Duration::from_millis(100);
    })
    .await;
    let witness = Identity::new("Wit");
    let (mut host, players) = witnessed_game(&site, &witness).await;
    let token = json!(at(&witness, &host).token);
    let mut wit = site.connect_2(&host.table, token.as_str().unwrap()).await;
    wit.subscribe(0).await;
    set(&mut wit, json!({"mention": "1234"})).await.unwrap();
    set(&mut host, json!({"table_webhook": receiver.webhook("json")})).await.unwrap();
    assert_eq!(receiver.next().await["kind"], "your_move");
    host.play("roll d6").await.unwrap();
    let notice = receiver.next().await;
    assert_eq!(
        (&notice["kind"], &notice["players"], &notice["deadline"]),
        (&json!("witness_missing"), &json!([{"name": "Wit", "mention": "1234"}]), &Value::Null)
    );

    let site = site.restart().await;
    let mut ann = site.connect_2(&host.table, &players[0].token).await;
    ann.subscribe(0).await;
    assert_refused(ann.play("pass").await, "held", "Wit");
    let mut host = site.connect_2(&host.table, &host.token).await;
    host.subscribe(0).await;
    host.play("abort").await.unwrap();
    assert_eq!(receiver.next().await["kind"], "result");
}
