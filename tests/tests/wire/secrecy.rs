//! Two games that differ only in a pending secret look the same to every other viewer.

use serde_json::{Value, json};

use crate::script::{Script, Site, unique};

/// Blanks what differs between any two tables: hashes, keys, codes, ids and times. The lengths stay.
fn blank(value: &mut Value, code: &str) {
    match value {
        Value::String(text) if text.len() >= 32 && !text.contains(' ') => {
            *text = text.len().to_string()
        }
        Value::String(text) => *text = text.replace(code, "CODE"),
        Value::Number(number) if number.as_u64() > Some(1 << 40) => *value = "time".into(),
        Value::Array(items) => items.iter_mut().for_each(|item| blank(item, code)),
        Value::Object(fields) => fields.values_mut().for_each(|field| blank(field, code)),
        _ => {}
    }
}

/// What came whenever it did: receipts and heartbeats go by the clock.
fn heard(script: &Script) -> Vec<&Value> {
    script
        .heard
        .iter()
        .filter(|message| message.get("receipt").is_none() && message.get("heartbeat").is_none())
        .collect()
}

/// Ann plays `secret`. Gives all that the others can then get, on every path, and what Ann got.
async fn observe(settings: Value, secret: &str, probes: &[&str]) -> (Value, String) {
    let site = Site::new().await;
    let (host, mut players) = site.game(settings, &["Ann", "Bob", "Cy", "Di"]).await;
    let (table, mut ann) = (host.table.clone(), players.remove(0));
    let mut others = vec![site.follow(&table, &unique(32)).await, host];
    others.append(&mut players);
    for other in &mut others {
        other.sync().await;
        other.heard.retain(|message| message.get("view").is_some());
        other.heard.drain(..other.heard.len() - 1);
    }
    ann.play(secret).await.unwrap();

    let mut seen = Vec::new();
    for other in &mut others {
        for probe in probes {
            other.play(probe).await.unwrap_err();
        }
        let catching_up = site.follow(&table, &other.token).await;
        seen.push(json!({"live": heard(other), "catch_up": heard(&catching_up)}));
    }
    let (_, transcript) = site.get(&format!("/api/tables/{table}/transcript")).await;
    seen.extend(transcript.lines().map(|line| serde_json::from_str(line).unwrap()));
    for export in ["summary", "timeline"] {
        seen.push(json!(site.get(&format!("/api/tables/{table}/{export}")).await));
    }
    let mut seen = Value::from(seen);
    blank(&mut seen, &table);
    (seen, ann.story())
}

#[tokio::test]
async fn a_pending_vote_shows_on_no_path() {
    let settings = json!({"game": "follow-the-leader", "options": {"first_leader": "vote"}});
    let probes = ["suspect Ann", "rebel", "vote Nobody", "substitute Ann, bot"];
    let (for_bob, told_of_bob) = observe(settings.clone(), "vote Bob", &probes).await;
    let (for_cy, told_of_cy) = observe(settings, "vote Cy", &probes).await;
    assert_eq!(for_bob, for_cy);
    assert!(for_bob.to_string().contains("Ann has voted"), "the others do hear that she voted");
    assert!(told_of_bob.contains("for Bob") && told_of_cy.contains("for Cy"), "{told_of_bob}");
}

#[tokio::test]
async fn a_sponsor_roll_goes_to_its_player_and_a_host_who_is_not_playing_until_the_end() {
    let site = Site::new().await;
    let (mut host, players) = site.game(json!({"game": "hunger-games"}), &["Ann", "Bob"]).await;
    let rolled_for = |script: &Script| -> Vec<Value> {
        let events = script
            .all("entry")
            .into_iter()
            .flat_map(|entry| entry["told"]["events"].as_array().unwrap());
        events.filter(|event| event["lane"] == "secret").map(|event| event["who"].clone()).collect()
    };
    assert_eq!(rolled_for(&host), ["Ann", "Bob"]);
    assert_eq!(rolled_for(&players[1]), ["Bob"]);
    assert_eq!(rolled_for(&site.follow(&host.table, &players[0].token).await), ["Ann"]);
    assert!(rolled_for(&site.follow(&host.table, &unique(32)).await).is_empty());
    host.play("abort").await.unwrap();
    assert_eq!(rolled_for(&site.follow(&host.table, &unique(32)).await), ["Ann", "Bob"]);
}
