//! A witnessed table while it waits for its witness.

use std::path::Path;

use rollbook_protocol::{Hash, MemberId};
use rollbook_tests::{Identity, Running, Seat, Server, Visitor, command};
use serde_json::{Value, json};

use crate::script::{PATIENCE, Script, Site, assert_refused, unique};

/// A witnessed Hunger Games that has started, and holds nothing: its host, and three players.
pub async fn witnessed_game(site: &Site, witness: &Identity) -> (Script, Vec<Script>) {
    let mut host = site.connect_2("", &unique(32)).await;
    let setup = json!({"settings": {"game": "hunger-games", "pace": "post"}, "witnessed": true});
    let created = host.ask("open", json!({"token": host.token, "setup": setup})).await.unwrap();
    host.table = created["about"]["table"].as_str().unwrap().into();
    host.subscribe(0).await;
    let mut players = Vec::new();
    for name in ["Ann", "Bob", "Cy"] {
        let mut player = site.connect_2(&host.table, &unique(32)).await;
        player.subscribe(0).await;
        let join = json!({"intent": {"join": {"name": name, "entropy": unique(32)}}});
        player.act(join).await.unwrap();
        players.push(player);
    }
    let (mut visitor, seat) = (Visitor::connect(&site.url(), true).await, at(witness, &host));
    visitor.enlist(seat).await.unwrap();
    host.play("start").await.unwrap();
    visitor.release(seat).await;
    (host, players)
}

pub fn at<'a>(who: &'a Identity, script: &Script) -> Seat<'a> {
    who.at(script.table.parse().unwrap())
}

/// Sends an input, and waits only until the table has had it.
async fn send_off(script: &mut Script, id: &str, intent: Value) {
    script.sync().await;
    let act = json!({"id": id, "prompt": script.view()["you"]["prompt"], "intent": intent});
    script.send(json!({"act": act})).await;
    script.sync().await;
}

/// The entries that an input was answered with, once there are this many answers.
async fn accepted(script: &mut Script, id: &str, times: usize) -> Vec<u64> {
    loop {
        let answers = script.all("accepted").into_iter().filter(|answer| answer["id"] == id);
        let seqs = Vec::from_iter(answers.map(|answer| answer["seq"].as_u64().unwrap()));
        if seqs.len() >= times {
            return seqs;
        }
        script.hear("accepted").await;
    }
}

#[tokio::test]
async fn inputs_wait_for_the_release_in_order_and_act_once() {
    let site = Site::with(|config| config.limits.witness_grace = 10 * PATIENCE).await;
    let witness = Identity::new("Wit");
    let (mut host, mut players) = witnessed_game(&site, &witness).await;
    let roll =
        json!({"move": host.ask("read", json!({"words": "roll d6"})).await.unwrap()["words"]});
    let held = host.play("roll d20").await.unwrap()["seq"].as_u64().unwrap();
    let receipt = host.all("receipt").last().unwrap()["seq"].clone();
    assert_eq!((receipt, &host.view()["table"]["hold"]["seq"]), (json!(held), &json!(held)));

    let (ann, pass, rolls) = (&mut players[0], unique(16), [(); 8].map(|()| unique(16)));
    for (index, id) in rolls.iter().enumerate() {
        send_off(&mut host, id, roll.clone()).await;
        // The second is a double click.
        if index == 2 || index == 5 {
            send_off(ann, &pass, json!({"words": "pass"})).await;
        }
    }
    assert_refused(host.act(json!({"intent": roll})).await, "held", "Wit");
    assert_eq!((host.seqs().last(), ann.all("accepted").len()), (Some(&held), 1));

    // The connection whose inputs wait carries the shares that they wait for.
    let (mut visitor, seat) = (Visitor::connect(&site.url(), false).await, at(&witness, &host));
    while let Some(share) = visitor.share(seat).await {
        host.ask("share", json!({"share": share})).await.unwrap();
    }
    let mut order = Vec::new();
    for id in &rolls {
        order.push(accepted(&mut host, id, 1).await[0] - held);
    }
    assert_eq!(order, [2, 4, 6, 9, 11, 13, 15, 17]);
    assert_eq!(accepted(ann, &pass, 2).await, [held + 8; 2]);
    assert_eq!(host.seqs().last(), Some(&(held + 18)));
    let metrics = site.get("/metrics").await.1;
    assert!(metrics.contains("\nrollbook_waiting_inputs_total 10\n"), "{metrics}");
}

#[tokio::test]
async fn a_table_in_a_hold_still_ends_at_its_limit() {
    let site = Site::with(|config| config.limits.witness_grace = 10 * PATIENCE).await;
    let (mut host, _players) = witnessed_game(&site, &Identity::new("Wit")).await;
    let held = host.play("roll d20").await.unwrap()["seq"].as_u64().unwrap();
    let site = site.restart_with(|config| config.limits.max_entries = held / 2).await;
    let mut host = site.connect_2(&host.table, &host.token).await;
    host.subscribe(0).await;
    host.hear_of("the table has reached the server's limit on size").await;
}

fn admin(data: &Path, words: &[&str]) {
    Running::spawn(command("rollbook-server").args(words).arg("--data").arg(data)).wait().ok();
}

#[tokio::test]
async fn a_copy_of_the_data_cannot_roll_and_a_hold_survives_a_kill_salvage_and_a_move() {
    let (mut server, host, witness) = (Server::start(), Identity::new("Hal"), Identity::new("Wit"));
    let mut visitor = Visitor::connect(server.url(), false).await;
    let (host, witness) = visitor.hold_a_roll(&host, &witness).await;
    let (table, share) = (host.table, visitor.share(witness).await.unwrap());
    server.kill();

    // The operator has the seed and the server's key, but no share that the table would take.
    let copy = Server::start_on(|data| {
        let mut cp = std::process::Command::new("cp");
        Running::spawn(cp.arg("-RT").args([&server.data(), data])).wait().ok();
    });
    let mut operator = Visitor::connect(copy.url(), true).await;
    assert_eq!(operator.free_rolls(table).await, [0; 0]);
    let mut wrong = [share; 5];
    (wrong[0].value, wrong[1].next_promise) = (Hash([7; 32]), Hash([7; 32]));
    wrong[2].hold += 1;
    (wrong[3].witness, wrong[4].witness) = (MemberId(0), MemberId(u16::MAX));
    for wrong in wrong {
        operator.send_share(wrong).await.unwrap_err();
    }
    assert_eq!(operator.free_rolls(table).await, [0; 0]);
    operator.command(host, "drop-witness Wit").await.unwrap();
    let foreseen = operator.free_rolls(table).await;

    let salvaged =
        Server::start_on(|new| admin(&server.data(), &["salvage", new.to_str().unwrap()]));
    let file = server.data().with_file_name("moving").display().to_string();
    admin(&server.data(), &["check"]);
    admin(&server.data(), &["backup", &file, "--retire"]);
    let moved = Server::start_on(|data| admin(data, &["restore", &file]));
    let mut rolls = Vec::new();
    for server in [&salvaged, &moved] {
        let mut visitor = Visitor::connect(server.url(), false).await;
        assert_eq!(visitor.share(witness).await, Some(share));
        for _ in 0..2 {
            visitor.send_share(share).await.unwrap();
        }
        rolls.push(visitor.free_rolls(table).await);
    }
    assert_eq!((foreseen.len(), rolls[0].len(), &rolls[0]), (4, 4, &rolls[1]));
    assert_ne!(foreseen, rolls[0]);

    // Restored a second time it is an ordinary backup, which ends the game with its roll unmade.
    let ended = Server::start_on(|data| admin(data, &["restore", &file]));
    let mut visitor = Visitor::connect(ended.url(), false).await;
    visitor.follow(table, None).await.unwrap();
    let _late = visitor.send_share(share).await;
    assert_eq!(visitor.free_rolls(table).await, [0; 0]);
    admin(&ended.data(), &["check"]);
}
