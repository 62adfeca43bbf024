//! A compact follower learns what a follower of whole messages does: no less, and no more.

use rollbook_protocol::codec;
use rollbook_protocol::game::Games;
use rollbook_protocol::view::View;
use rollbook_protocol::wire::Compact;
use serde_json::{Value, json};

use crate::script::{Script, Site, unique};

#[derive(Default)]
pub struct Expander {
    parts: [Vec<u8>; 2],
    /// The size of each view's frame.
    sizes: Vec<usize>,
}

impl Expander {
    /// The frame must hold nothing but what this gives.
    pub fn expand(&mut self, frame: &[u8]) -> Value {
        match codec::decode(frame).unwrap() {
            Compact::Entry { record, lines } => {
                json!({"entry": {"record": record, "told": {"lines": lines}}})
            }
            Compact::View { table, you } => {
                self.sizes.push(frame.len());
                self.parts =
                    [(table, 0), (you, 1)].map(|(it, n)| it.apply(&self.parts[n]).unwrap());
                let [table, you] =
                    self.parts.each_ref().map(|it| serde_json::from_slice::<Value>(it).unwrap());
                json!({"view": {"table": table, "you": you}})
            }
        }
    }
}

async fn follow(site: &Site, table: &str, token: &str, compact: bool) -> Script {
    let mut script = site.connect_2(table, token).await;
    let wanted = json!({"table": table, "from": 0, "token": token, "compact": compact});
    script.send(json!({"follow": wanted})).await;
    script.hear("caught_up").await;
    script
}

/// Records, the lines that tell no roll, and views.
fn learned(script: &Script) -> Vec<Value> {
    let entries = script.all("entry").into_iter().map(|entry| {
        let lines = entry["told"]["lines"].as_array().unwrap().iter();
        let lines = lines.filter(|line| line["roll"].is_null()).map(|line| {
            json!([
                line["text"],
                line["tone"],
                line["secret"],
                line["event"],
                line["choice"] == true
            ])
        });
        json!([entry["record"], lines.collect::<Vec<_>>()])
    });
    entries.chain(script.all("view").into_iter().cloned()).collect()
}

async fn play_a_turn(host: &mut Script, player: &mut Script, turn: usize) {
    player.sync().await;
    let view: View = serde_json::from_value(player.view().clone()).unwrap();
    let moves = view.moves(20);
    // A refusal changes nothing, and does no harm here.
    let _ = match moves.get(turn % moves.len().max(1)).filter(|_| turn % 7 != 6) {
        Some(words) => player.play(words).await,
        None => host.play(["ask-for-player", "force", "roll d20"][turn % 3]).await,
    };
}

#[tokio::test]
async fn patches_add_up_to_each_viewers_own_whole_views_in_every_game() {
    let site = Site::with(|config| config.limits.inputs_per_minute = 100_000).await;
    let games: Vec<_> = Games::stock().newest().map(|rules| rules.info().id.clone()).collect();
    assert!(games.len() >= 5);
    for game in games {
        let mut host = site.connect_2("", &unique(32)).await;
        let setup = json!({"settings": {"game": game, "pace": "manual"}});
        host.send(json!({"open": {"id": unique(16), "token": host.token, "setup": setup}})).await;
        let table = host.hear("created").await["about"]["table"].as_str().unwrap().to_owned();
        let mut host = follow(&site, &table, &host.token, false).await;
        let mut players = Vec::new();
        for name in ["Ann", "Bob", "Zoë", "李"] {
            let mut player = follow(&site, &table, &unique(32), false).await;
            let join = json!({"intent": {"join": {"name": name, "entropy": unique(32)}}});
            player.act(join).await.unwrap();
            players.push(player);
        }
        let mut twins = Vec::new();
        for token in [&host.token, &players[0].token, &players[3].token, &unique(32)] {
            let whole = follow(&site, &table, token, false).await;
            twins.push([whole, follow(&site, &table, token, true).await]);
        }
        host.play("start").await.unwrap();
        for turn in 0..30 {
            play_a_turn(&mut host, &mut players[turn % 4], turn).await;
            // One who falls behind would skip views.
            for twin in twins.iter_mut().flatten() {
                twin.sync().await;
            }
        }
        // Refused if the dice have ended it already.
        let _ = host.play("abort").await;

        for [whole, compact] in &mut twins {
            for script in [&mut *whole, &mut *compact] {
                script.sync().await;
                assert_eq!(script.view()["table"]["phase"], "finished");
            }
            let (from_patches, from_views) = (learned(compact), learned(whole));
            assert_eq!(from_patches.len(), from_views.len(), "{game}");
            for (from_patch, from_view) in from_patches.iter().zip(&from_views) {
                assert_eq!(from_patch, from_view, "{game}");
            }
            let sent: usize = compact.expander.sizes[1..].iter().sum();
            let in_full: usize = whole.all("view")[1..].iter().map(|it| it.to_string().len()).sum();
            assert!(2 * sent < in_full, "{game}: {sent} bytes for {in_full}");
        }
    }
}

#[tokio::test]
async fn each_subscription_begins_with_a_view_that_needs_no_earlier_one() {
    let site = Site::new().await;
    let (host, players) = site.game(json!({"game": "hunger-games"}), &["Ann", "Bob"]).await;
    let mut script = follow(&site, &host.table, &players[0].token, true).await;
    script.expander = Expander::default();
    script.send(json!({"follow": {"table": host.table, "compact": true}})).await;
    let view = script.hear("view").await;
    assert_eq!(view, json!({"table": host.view()["table"], "you": null}));
}
