//! Witnessed tables, and the proof of a roll, with real servers and witnesses.

use rollbook_tests::{Running, Stored};
use serde_json::Value;

use super::*;

/// One blow cannot end it, and bots finish it soon.
const DUEL: &str = "hunger-games --set hp=40 --set day_limit=1 --pace manual";

fn witnessing(person: &Person, words: &str) -> Running {
    let mut witness = person.spawn(&format!("witness {words}"));
    witness.wait_for("is witnessing");
    witness
}

/// Waits until the game runs and nothing is held.
fn settled(person: &Person, table: &str) -> Value {
    wait_until("no input is held", || {
        let status = person.status(table);
        (status["phase"] != "lobby" && status["waiting_for_witnesses"] == json!([]))
            .then_some(status)
    })
}

fn audit_so_far(person: &Person, table: &str) -> Value {
    person.run(&format!("--json audit {table}")).exits(3).json()
}

#[test]
fn a_game_is_witnessed_across_crashes_and_a_copy_of_the_server_cannot_roll() {
    let mut server = Server::start();
    let (host, wit) = (server.person(), server.person());
    let table = host.create(&format!("{DUEL} --witnessed"));
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.person().join(&table, name));
    host.run(&format!("host {table} start")).exits(1).says("needs a witness");
    let mut witness = witnessing(&wit, &format!("{table} --name Wit"));
    host.run(&format!("host {table} start")).ok();
    assert_eq!(settled(&ann, &table)["witnesses"], json!(["Wit"]));
    let rolled = audit_so_far(&ann, &table)["open_rolls"].clone();
    let anns_link = ann.json(&format!("link {table}"))["link"].as_str().unwrap().to_owned();

    witness.kill();
    server.kill();
    let copy = Server::start_on(|data| {
        let copied =
            std::process::Command::new("cp").arg("-a").arg(server.data()).arg(data).status();
        assert!(copied.unwrap().success());
    });
    server.restart();
    let (operator, mut onlooker) = (copy.person(), bob.spawn(&format!("watch {table}")));
    let rehearsal = operator.spawn(&format!("move {anns_link} attack Bob --server {}", copy.url()));
    for sent in [ann.run(&format!("move {table} attack Bob")), rehearsal.wait()] {
        sent.ok().says("Sent: `attack Bob`").says("waiting for the witness Wit").never_says("d20");
    }
    assert_eq!(audit_so_far(&operator, &table)["open_rolls"], rolled);
    onlooker.wait_for("waiting for the witness Wit");

    // The hold outlives the server, and the witness is back before the server is.
    server.kill();
    witness = wit.spawn(&format!("witness {table} --name Wit"));
    server.restart();
    onlooker.wait_for("on a d20 [checked]");
    let bots = [&ann, &bob].map(|player| player.spawn(&format!("bot {table}")));
    bots.into_iter().for_each(|bot| _ = bot.wait().ok());
    witness.wait().ok().says("has ended");
    onlooker.wait().ok().says("┃ = expected").says("Every roll was witnessed, by Wit.");

    ann.run(&format!("export {table} -o game.jsonl")).ok();
    ann.run("audit game.jsonl").ok().says("Every roll was witnessed, by Wit.");
    let audit = ann.json("audit game.jsonl --roll 1");
    assert!(audit["open_rolls"].as_u64() > rolled.as_u64());
    assert_eq!(audit["witnessed_rolls"], audit["open_rolls"]);
    assert_eq!(
        [&audit["roll"]["checked"], &audit["roll"]["witnesses"]],
        [&json!(true), &json!(["Wit"])]
    );
}

#[test]
fn a_player_witnesses_with_one_flag_and_the_host_can_drop_them() {
    let server = Server::start();
    let [host, ann] = [0; 2].map(|_| server.person());
    let table = host.create(&format!("{DUEL} --witnessed"));
    ann.run(&format!("join {table} --name Ann --witness")).ok().says("Dice witnessed by Ann");
    let bob = server.person().join(&table, "Bob");
    let witness = witnessing(&ann, &table);
    host.run(&format!("host {table} start")).ok();
    settled(&ann, &table);
    drop(witness);

    // Her own command gives the share for her own move.
    ann.run(&format!("move {table} attack Bob")).ok();
    let witnessed = audit_so_far(&ann, &table)["witnessed_rolls"].clone();
    assert!(witnessed.as_u64() > Some(0));
    let mut terminal = bob.spawn(&format!("play {table}"));
    terminal.wait_for("Your move");
    terminal.type_line("attack Ann");
    terminal.wait_for("Sent: `attack Ann`");
    let status = bob.status(&table);
    assert_eq!([&status["sent"], &status["your_move"]], [&json!("attack Ann"), &json!(false)]);
    ann.run("tables").ok().says("WAITING FOR YOU AS ITS WITNESS");

    host.run(&format!("host {table} drop-witness Ann")).ok().says("on a d20");
    host.run(&format!("host {table} abort")).ok();
    let audit = bob.json(&format!("audit {table}"));
    assert_eq!(audit["witnessed_rolls"], witnessed);
    let last = format!("audit {table} --roll {}", audit["open_rolls"]);
    bob.run(&last).ok().says("Ann was dropped as a witness while this move was held");

    // The dice go with the set-up and the rematch.
    host.run(&format!("setup {table} -o duel.json")).ok();
    assert_eq!(host.json("create --setup duel.json")["witnessed"], true);
    assert_eq!(host.json("create --setup duel.json --not-witnessed")["witnessed"], false);
    assert_eq!(host.json(&format!("rematch {table}"))["witnessed"], true);
}

#[test]
fn a_host_who_has_lost_their_answers_can_still_drop_themselves_or_abort() {
    let server = Server::start();
    for way_out in ["drop-witness Hal", "abort"] {
        let host = server.person();
        let table = host.create(&format!("{DUEL} --witnessed"));
        server.person().join(&table, "Ann");
        host.run(&format!("join {table} --name Hal --witness")).ok();
        host.run(&format!("host {table} start")).ok();
        let older = server.person();
        let copied =
            std::process::Command::new("cp").arg("-aT").args([host.home(), older.home()]).status();
        assert!(copied.unwrap().success());
        host.run(&format!("host {table} roll d6")).ok();

        older.run(&format!("host {table} roll d6")).exits(1).says("have the host drop it");
        older.run(&format!("host {table} {way_out}")).ok();
    }
}

#[test]
fn one_witness_serves_all_the_tables_of_a_room() {
    let mut server = Server::start();
    let (owner, wit) = (server.person(), server.person());
    let room = owner.json("room create Club")["room"].as_str().unwrap().to_owned();
    owner.run(&format!("room join {room} --name Olga")).ok();
    let create = |dice: &str| owner.create(&format!("{DUEL} --bots 2 --room {room} {dice}"));
    let (ordinary, first) = (create(""), create("--witnessed"));
    let words = format!("--room {room} --name Wit");
    drop(witnessing(&wit, &words));

    // It carries on at the old table, and finds a new one even after an outage.
    let mut witness = witnessing(&wit, &words);
    server.restart();
    owner.run(&format!("room save {room} Duel {first}")).ok();
    let second =
        owner.json(&format!("room start {room} Duel"))["table"].as_str().unwrap().to_owned();
    witness.wait_for(&second);
    for table in [&first, &second] {
        owner.run(&format!("host {table} start")).ok();
        witness.wait_for(&format!("Table {table} has ended"));
        owner.run(&format!("audit {table}")).ok().says("Every roll was witnessed, by Wit.");
    }
    witness.output().never_says(&ordinary);
}

#[test]
fn any_roll_of_an_ordinary_game_has_a_proof() {
    let auditor = Person::without_a_server();
    let file = Stored::all()[0].path("transcripts/follow-the-leader-finished.jsonl");
    let audit = format!("audit '{}'", file.display());
    let listed = auditor.json(&format!("{audit} --rolls"));
    let last = listed["rolls"].as_array().unwrap().len();
    let lanes = ["open_rolls", "secret_rolls", "free_rolls"];
    assert_eq!(last as u64, lanes.iter().flat_map(|lane| listed[lane].as_u64()).sum::<u64>());
    let proof = auditor.run(&format!("{audit} --roll {last}")).ok().says("got the same number");
    proof.says("Whoever runs the server could have worked it out").says("(word mod ");
    for number in [0, last + 1] {
        auditor
            .run(&format!("{audit} --roll {number}"))
            .exits(2)
            .says(&format!("from 1 to {last}"));
    }
    let forged = std::fs::read_to_string(&file).unwrap().replacen("\"value\":", "\"value\":1", 1);
    std::fs::write(auditor.file("forged.jsonl"), forged).unwrap();
    auditor.run("audit forged.jsonl --roll 1").exits(1).says("FAILED").never_says("same number");
}
