//! Under table rules 2, the server itself ends a table that has grown too large.

use rollbook_protocol::audit::{Expected, Report, Verdict, audit};
use rollbook_protocol::game::Games;
use rollbook_protocol::transcript::Transcript;
use serde_json::json;

use crate::script::{Script, Site, assert_refused, unique};

const REASON: &str = "the table has reached the server's limit on size";

/// No dice can end this game within the few entries that these tests allow it.
async fn open(site: &Site, bots: u8) -> Script {
    let mut host = site.connect_2("", &unique(32)).await;
    let settings = json!({"game": "hunger-games", "pace": "manual", "bots": bots});
    let wanted = json!({"token": host.token, "setup": {"settings": settings, "rules": 2}});
    host.table = host.ask("open", wanted).await.unwrap()["about"]["table"].as_str().unwrap().into();
    host.subscribe(0).await;
    host
}

async fn report(site: &Site, host: &mut Script) -> Report {
    host.hear_of(REASON).await;
    let (_, text) = site.get(&format!("/api/tables/{}/transcript", host.table)).await;
    let transcript = Transcript::read(text.as_bytes()).unwrap();
    let report = audit(&Games::stock(), &transcript, &Expected::default());
    assert_eq!(report.verdict, Verdict::Complete);
    assert_eq!(report.host_actions.last().unwrap().host.as_str(), "the server");
    assert!(report.not_proved.iter().any(|doubt| doubt.contains("reached a limit")));
    report
}

#[tokio::test]
async fn a_game_with_bots_is_ended_at_the_limit_and_any_other_at_twice_that() {
    let site = Site::with(|config| config.limits.max_entries = 10).await;
    let mut host = open(&site, 30).await;
    host.play("start").await.unwrap();
    assert_eq!(report(&site, &mut host).await.entries, 10 + 1);

    let (mut host, mut players) = (open(&site, 0).await, Vec::new());
    for name in ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"] {
        players.push(site.join(&host.table, name).await);
    }
    host.play("start").await.unwrap();
    for turn in 0..10 {
        players[turn % 8].play("pass").await.unwrap();
    }
    assert_eq!(report(&site, &mut host).await.entries, 2 * 10 + 1);
}

#[tokio::test]
async fn nobody_else_can_send_the_servers_abort() {
    let site = Site::new().await;
    let host = open(&site, 3).await;
    let mut stranger = site.follow(&host.table, &unique(32)).await;
    let abort = json!({"scope": "table", "verb": "abort", "args": [{"text": REASON}]});
    let sent = stranger.act(json!({"prompt": 0, "intent": {"move": abort}})).await;
    assert_refused(sent, "forbidden", "not its host");
}
