//! Webhooks, against mock receivers on loopback.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use crate::script::{PATIENCE, Script, Site, assert_refused, unique};

struct Receiver {
    origin: String,
    requests: mpsc::UnboundedReceiver<(Value, Instant)>,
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
                let _ = sender
                    .send((serde_json::from_slice(&body).unwrap_or_default(), Instant::now()));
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

    async fn timed(&mut self) -> (Value, Instant) {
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
    let ((first, asked_at), (second, retried_at)) =
        (receiver.timed().await, receiver.timed().await);
    assert!(first == second && retried_at - asked_at >= Duration::from_millis(2500));
    wait_for_metric(&site, "rollbook_notices_failed_total 1").await;
    assert_eq!(receiver.requests.len(), 2);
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
