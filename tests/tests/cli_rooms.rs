//! Rooms and rematches from the command line.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use rollbook_tests::{Person, Running, Server, strings, wait_until};
use serde_json::{Value, json};

const NAMES: [&str; 5] = ["Ann", "Bob", "=Cy", "Mary Lou", "Éowyn"];

fn text(value: &Value) -> String {
    value.as_str().expect("a string").into()
}

/// A room whose owner is called Olga, and its link.
fn club(server: &Server) -> (Person, String) {
    let owner = server.person();
    let link = text(&owner.json("room create Dice Club")["url"]);
    owner.run(&format!("room join {link} --name Olga")).ok().says("You are Olga (owner)");
    (owner, link)
}

fn member(server: &Server, room: &str, name: &str) -> Person {
    let person = server.person();
    person.run(&format!("room join {room} --name '{name}'")).ok();
    person
}

fn points(person: &Person, room: &str) -> Vec<(String, i64)> {
    let standings = person.json(&format!("room standings {room}"));
    let rows = standings["standings"].as_array().unwrap().iter();
    rows.map(|row| (text(&row["name"]), row["points"].as_i64().unwrap())).collect()
}

#[test]
fn five_members_play_three_games_across_crashes_and_the_standings_audit() {
    let mut server = Server::start();
    let owner = server.person();
    let created = owner.json("room create 'Dice Club'");
    let (room, link) = (text(&created["room"]), text(&created["url"]));
    let people = NAMES.map(|name| member(&server, &link, name));
    let stranger = server.person();
    stranger.run(&format!("room join {link} --name aNN")).exits(1).says("taken");
    stranger.run(&format!("room join {link} --name \u{410}nn")).exits(1).says("taken");

    let (mut tables, mut winners) = (Vec::new(), Vec::new());
    for game in ["follow-the-leader", "hunger-games", "swarm"] {
        let table = owner.create(&format!("{game} --room {room} --turn-time 10m"));
        stranger.run(&format!("join {table} --name Ann")).exits(1).says("for members");
        stranger.run(&format!("join {table}")).exits(1).says("not a member");
        for (person, name) in people.iter().zip(NAMES) {
            assert_eq!(person.json(&format!("join {table}"))["name"], name);
        }
        owner.run(&format!("host {table} start")).ok();
        // The last player comes only after the crash, so it falls in the middle of the game.
        let play = |person: &Person| person.spawn(&format!("bot {table}"));
        let mut bots: Vec<Running> = people[..4].iter().map(play).collect();
        bots.iter_mut().for_each(|bot| _ = bot.wait_for("is a bot at"));
        server.restart();
        bots.push(play(&people[4]));
        bots.into_iter().for_each(|bot| _ = bot.wait().ok());
        server.restart();
        winners.extend(strings(&owner.status(&table)["winners"]));
        tables.push(table);
    }

    let standings = stranger.json(&format!("room standings {room}"))["standings"].clone();
    for name in NAMES {
        let row = standings.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap();
        let wins = winners.iter().filter(|winner| *winner == name).count();
        assert_eq!([&row["games"], &row["wins"], &row["points"]], [3, wins, wins], "{standings}");
    }
    let csv = stranger.run(&format!("room standings {room} --format csv")).ok().says(",'=Cy,");
    let url = format!("{}/api/rooms/{room}/standings?format=csv", server.url());
    let served = async { reqwest::get(url).await?.bytes().await };
    let served = tokio::runtime::Runtime::new().unwrap().block_on(served).unwrap();
    assert_eq!(served, csv.stdout.as_bytes());
    assert!(csv.stdout.starts_with("\u{feff}rank,"), "Excel would garble Éowyn");

    let auditor = Person::without_a_server();
    let export = format!("room export {link} -o '{}'", auditor.file("club").display());
    assert_eq!(stranger.json(&export)["fetched"], 3);
    let again = stranger.json(&export);
    assert_eq!([&again["games"], &again["fetched"]], [3, 0]);
    server.kill();
    let report = auditor.json("room audit club");
    assert_eq!((&report["verdict"], &report["standings"]), (&json!("complete"), &standings));
    auditor.run("audit club").ok().says("3 passed");
    auditor.run(&format!("room audit club --server-key {}", "11".repeat(32))).exits(1);

    // Files as Windows saves them, and under other names.
    let log = fs::read_to_string(auditor.file("club/room.jsonl")).unwrap();
    let windows = format!("\u{feff}{}", log.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(auditor.file("club/room.jsonl"), utf16).unwrap();
    let (game, moved) = (format!("club/{}.jsonl", tables[1]), auditor.file("club/final.txt"));
    fs::rename(auditor.file(&game), &moved).unwrap();
    auditor.run("room audit club").ok().says("PASSED").says("Éowyn");

    let honest = fs::read_to_string(&moved).unwrap();
    fs::remove_file(moved).unwrap();
    auditor.run("room audit club").exits(1).says("FAILED").says(&tables[1]);
    let shortened: Vec<&str> = honest.lines().take(honest.lines().count() - 2).collect();
    for changed in [honest.replace("Mary Lou", "Mary Sue"), shortened.join("\n")] {
        fs::write(auditor.file(&game), changed).unwrap();
        auditor.run("room audit club").exits(1).says("FAILED").says(&tables[1]);
    }
    fs::write(auditor.file(&game), honest).unwrap();
    fs::write(auditor.file("club/room.jsonl"), &log[..log.len() - 20]).unwrap();
    auditor.run("room audit club").exits(3).says("INCOMPLETE");
    fs::write(auditor.file("club/room.jsonl"), format!("```\n{log}```\n")).unwrap();
    for reading in [
        "room audit club",
        "create --setup club/room.jsonl",
        "audit club --receipt club/room.jsonl",
    ] {
        auditor.run(reading).exits(2).says("Markdown code fence");
    }
}

#[test]
fn a_name_follows_its_key_from_device_to_device() {
    let server = Server::start();
    let (owner, room) = club(&server);
    let (ann, phone) = (member(&server, &room, "Ann"), server.person());
    ann.run(&format!("room join {room} --name ann")).ok().says("You are Ann");
    let table = owner.create(&format!("swarm --room {room}"));
    ann.run(&format!("join {table}")).ok();
    ann.run(&format!("link {table}")).ok().says("key to the room");
    ann.run("tables").ok().says("Dice Club");

    let private = text(&ann.json(&format!("room link {room}"))["link"]);
    owner.run(&format!("adopt {private}")).exits(1).says("already in the room, as Olga");
    phone.run(&format!("adopt {private} --rotate")).ok().says("You are Ann");
    assert_eq!(phone.status(&table)["name"], "Ann");
    let (laptop, owners_link) = (server.person(), owner.json(&format!("room link {room}")));
    laptop.run(&format!("adopt {}", text(&owners_link["link"]))).ok();
    laptop.run(&format!("host {table} lock")).ok();
    ann.run(&format!("room rename {room} Eve")).exits(1).says("has been replaced");
    phone.run(&format!("adopt {private}")).exits(1).says("no longer works");
    phone.run(&format!("room rename {room} Annie")).ok();

    let restored = text(&owner.json(&format!("room restore {room} annie"))["link"]);
    ann.run(&format!("adopt {restored}")).ok().says("You are Annie").says("never saw");
    owner.run(&format!("room rename {restored} Eve")).exits(1).says("has been replaced");
    ann.run("room list").ok().says("Dice Club").says("Annie (member)");
    ann.run(&format!("room show {room}")).ok().says(&table).says("you have a seat");
    ann.run(&format!("room leave {room}")).ok();
    owner.run(&format!("room members {room}")).ok().says("has left");
    owner.run(&format!("room show {room}")).ok().says("It has 1 member,");
}

#[test]
fn owners_decide_who_joins_and_who_hosts() {
    let server = Server::start();
    let (owner, room) = club(&server);
    let run = |person: &Person, line: &str| person.run(&line.replace("ROOM", &room));
    let (ann, bob) = (server.person(), server.person());
    run(&owner, "room set ROOM --entry invitation").ok();
    run(&ann, "room join ROOM --name Ann").exits(1).says("by invitation");
    let invite = || text(&run(&owner, "room invite ROOM --json").ok().json()["link"]);
    let (first, second) = (invite(), invite());
    ann.run(&format!("room join {first} --name Ann")).ok();
    bob.run(&format!("room join {first} --name Bob")).exits(1).says("used or withdrawn");
    run(&owner, "room uninvite ROOM").ok();
    bob.run(&format!("room join {second} --name Bob")).exits(1).says("used or withdrawn");

    run(&ann, "create swarm --room ROOM").exits(1).says("hosts");
    run(&ann, "room role ROOM Ann owner").exits(1).says("Only an owner");
    run(&owner, "room role ROOM ann Host").ok();
    run(&ann, "create swarm --room ROOM --set nonsense=1").exits(1).says("nonsense");
    let table = ann.create(&format!("swarm --room {room} --guests --set stamina=77"));
    bob.run(&format!("join {table} --name olga")).exits(1).says("is a member");
    bob.run(&format!("join {table} --name Bob")).ok();
    bob.run(&format!("room take-over {table}")).exits(1).says("Only an owner");
    owner.run(&format!("room take-over {table}")).exits(1).says("acted lately");
    ann.run(&format!("status {table}")).ok().says("Dice Club").never_says("On the bench");

    run(&ann, &format!("room save ROOM 'Big Swarm' {table}")).ok();
    let started = run(&owner, "room start ROOM big swarm --json").ok().json();
    assert_eq!(started["options"]["stamina"], "77");
    run(&ann, "room forget ROOM Big Swarm").ok();
    run(&owner, "room start ROOM Big Swarm").exits(1).says("no set-up");

    run(&owner, "room ban ROOM Ann too loud").ok();
    ann.run(&format!("join {}", text(&started["table"]))).exits(1).says("banned");
    run(&owner, "room unban ROOM Ann").ok();
    run(&owner, "room notify ROOM --mention '<@123>'").ok().says("will mention you");
    run(&owner, "room hand-over ROOM Ann").ok();
    run(&owner, "room season ROOM").exits(1).says("Only an owner");
}

#[test]
fn points_are_adjusted_voided_and_kept_by_season() {
    let server = Server::start();
    let (owner, room) = club(&server);
    let run = |line: &str| owner.run(&line.replace("ROOM", &room)).ok();
    let table = owner.create(&format!("follow-the-leader --room {room} --bots 3"));
    owner.run(&format!("join {table}")).ok().says("You are Olga");
    run(&format!("host {table} start"));
    run(&format!("bot {table}"));
    run("room scheme ROOM 5,5,5,5");
    run("room adjust ROOM olga -2 came late");
    assert_eq!(points(&owner, &room), [("Olga".into(), 3)]);
    run(&format!("room void ROOM {table} only bots"));
    assert_eq!(points(&owner, &room), [("Olga".into(), -2)]);
    run("room member ROOM Olga").says("came late").says("void: only bots");
    run("room season ROOM Spring");
    assert_eq!(points(&owner, &room), []);
    run("room standings ROOM --season 1 --format bbcode").says("1. Olga: -2 points");
    run("room games ROOM --season 1").says(&table);
    run("room export ROOM -o club");
    run("room audit club").says("voids game").says("-2: came late");
    // The home has now seen an entry that the folder lacks.
    run("room season ROOM");
    owner.run("room audit club").exits(3);
}

#[test]
fn a_log_that_has_been_shortened_is_a_mismatch() {
    let mut server = Server::start();
    let (owner, room) = club(&server);
    let code = text(&owner.json(&format!("room show {room}"))["room"]);
    let backup = owner.file("backup");
    let operate = |server: &Server, verb: &str| {
        let mut command = rollbook_tests::command("rollbook-server");
        Running::spawn(command.arg(verb).arg(&backup).arg("--data").arg(server.data())).wait().ok();
    };
    server.kill();
    operate(&server, "backup");
    server.restart();
    owner.run(&format!("room adjust {code} Olga 5 a prize")).ok();
    server.kill();
    fs::remove_dir_all(server.data()).unwrap();
    operate(&server, "restore");
    server.restart();
    owner.run(&format!("room standings {code}")).exits(1).says("MISMATCH").says("room trust");
    owner.run(&format!("room trust {code}")).ok();
    assert_eq!(points(&owner, &code), []);
}

#[test]
fn a_rematch_takes_one_command_and_no_name() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("swarm --set stamina=77");
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.person().join(&table, name));
    host.run(&format!("host {table} abort")).ok();
    ann.run(&format!("rematch {table}")).exits(1).says("No rematch");
    let next = host.json(&format!("rematch {table} --set stamina=88"));
    assert_eq!(next["options"]["stamina"], "88");
    let next = text(&next["table"]);
    host.run(&format!("rematch {table} --set stamina=99")).exits(1).says(&next);
    ann.run(&format!("status {table}")).ok().says(&format!("rollbook rematch {table}"));
    ann.run(&format!("rematch {table}")).ok();
    bob.run(&format!("join {next}")).ok();
    assert_eq!(strings(&host.status(&next)["players"]), ["Ann", "Bob"]);
    server.person().run(&format!("join {next}")).exits(2).says("--name NAME");

    let (owner, room) = club(&server);
    let table = owner.json(&format!("create swarm --room {room}"));
    let next = owner.json(&format!("rematch {} hunger-games", text(&table["table"])));
    assert_eq!((&next["game"], &next["room"]), (&json!("hunger-games"), &table["room"]));
}

#[test]
fn a_rematch_keeps_the_webhook() {
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    receiver.set_nonblocking(true).unwrap();
    let allowed = format!("http://{}", receiver.local_addr().unwrap());
    let server = Server::start_with(&["--webhook-host", &allowed]);
    let host = server.person();
    let table = host.create("swarm");
    host.run(&format!("notify {table} --table --webhook {allowed}/hook")).ok();
    let next = text(&host.json(&format!("rematch {table}"))["table"]);
    let (request, _) = wait_until("a notice comes", || receiver.accept().ok());
    request.set_nonblocking(false).unwrap();
    let notice = BufReader::new(request).split(b'}').next().unwrap().unwrap();
    assert!(String::from_utf8_lossy(&notice).contains(&next));
}

#[test]
fn a_ban_does_not_guess_where_a_name_ends() {
    let server = Server::start();
    let (owner, room) = club(&server);
    let _members = ["Mary", "Mary Jane"].map(|name| member(&server, &room, name));
    owner.run(&format!("room ban {room} Mary Jane keeps spamming")).exits(2).says("quotation");
    owner.run(&format!("room ban {room} 'Mary Jane' keeps spamming")).ok().says("Mary Jane is");
    owner.run(&format!("room ban {room} Mary 'Jane told on her'")).ok().says("Mary is");
}

#[test]
fn a_new_key_takes_no_second_seat() {
    let server = Server::start();
    let (owner, room) = club(&server);
    let (table, phone) = (owner.create(&format!("swarm --room {room}")), server.person());
    member(&server, &room, "Ann").run(&format!("join {table}")).ok();
    let restored = text(&owner.json(&format!("room restore {room} Ann"))["link"]);
    phone.run(&format!("adopt {restored}")).ok();
    phone.run(&format!("room rename {room} Annie")).ok();
    phone.run(&format!("join {table}")).exits(1).says("earlier key");
    owner.run(&format!("host {table} kick Ann")).ok();
    phone.run(&format!("join {table}")).ok();
}

#[test]
fn a_named_game_keeps_its_name_and_its_guest_and_host_type_none_again() {
    let server = Server::start();
    let (owner, room) = club(&server);
    let table = owner.create(&format!("freeform --room {room} --guests --set 'name=Sudden Death'"));
    let guest = server.person().join(&table, "Gus");
    owner.run(&format!("host {table} abort")).ok();
    owner.run(&format!("room games {room}")).ok().says("Sudden Death");
    let next = text(&owner.json(&format!("rematch {table} swarm"))["table"]);
    guest.run(&format!("rematch {table}")).ok().says("You are Gus");
    let mut terminal = owner.spawn(&format!("play {next}"));
    terminal.wait_for("Gus joins.");
    terminal.type_line("/join");
    terminal.wait_for("Olga joins.");
}

#[test]
fn a_members_witness_of_another_name_is_found_again_without_it() {
    let server = Server::start();
    let (owner, room) = club(&server);
    let table = owner.create(&format!("swarm --room {room} --witnessed"));
    let ann = member(&server, &room, "Ann");
    ann.spawn(&format!("witness {table} --name Wit")).wait_for("Wit is witnessing");
    ann.spawn(&format!("witness {table}")).wait_for("Wit is witnessing");
    assert_eq!(strings(&owner.status(&table)["witnesses"]), ["Wit"]);
    ann.run(&format!("notify {table} --mention 42")).ok();
    ann.run("tables").ok().says("Wit");
}
