//! Creating, joining and playing from the command line.

mod witnessed;

use rollbook_tests::{Person, Server, strings, wait_until};
use serde_json::json;

const GAME: &str = "follow-the-leader --set first_leader=vote";
const NAMES: [&str; 4] = ["Ann", "Anna Lee", "Bob", "李 小龍"];

/// A game in which all four have a secret vote to roster.
fn voting(server: &Server, options: &str) -> (Person, String, [Person; 4]) {
    let host = server.person();
    let table = host.create(&format!("{GAME} {options}"));
    let players = NAMES.map(|name| server.person().join(&table, name));
    host.run(&format!("host {table} start")).ok().says("The game starts with Ann, Anna Lee");
    (host, table, players)
}

#[test]
fn create_prints_the_rules_card_the_link_and_what_to_do_next() {
    let server = Server::start();
    let created = server.person().run("create Follow The Leader --turn-time '1 MIN 30s'").ok();
    let created =
        created.says("1m 30s a prompt").says("Likely length").says("only on this machine");
    created.says(&format!("{}/t/", server.url())).says("rollbook host ").never_says("█");

    let public = Server::start_with(&["--public-url", "https://dice.example"]);
    let host = public.person();
    let created = host.json("create swarm");
    let (table, url) = (created["table"].as_str().unwrap(), created["url"].as_str().unwrap());
    assert_eq!(url, format!("https://dice.example/t/{table}"));
    host.run("create swarm").ok().never_says("only on this machine");
}

#[test]
fn create_refuses_what_is_wrong_and_names_it() {
    let server = Server::start_with(&["--create-key", "sesame"]);
    let host = server.person();
    host.run("create swarm").exits(1).says("key");
    let create = |options: &str| host.run(&format!("create {options} --create-key sesame"));
    create("swarn").exits(1).says("Did you mean `swarm`?");
    create("swarm --set stamina=-5").exits(1).says("`stamina`").says("10 to 1000");
    create("swarm --set health=5 --set health=6").exits(1).says("twice");
    create("swarm --set stamina").exits(2).says("KEY=VALUE");
    create("swarm --turn-time soon").exits(2).says("90s");
    create("swarm --pace brisk").exits(2).says("live, post or manual");
    create("swarm --bots 9 --seats 4").exits(1).says("do not fit");
    let from_the_environment =
        host.command("create swarm").env("ROLLBOOK_CREATE_KEY", "sesame").output();
    assert!(from_the_environment.unwrap().status.success());
    assert_eq!(host.json("tables")["tables"].as_array().unwrap().len(), 1);
}

#[test]
fn joining_twice_is_harmless_and_a_clash_is_refused() {
    let server = Server::start();
    let table = server.person().create(&format!("{GAME} --seats 4 --bots 2"));
    let ann = server.person();
    let at_once = [(); 3].map(|()| ann.spawn(&format!("join {table} --name ' Mary  Ann '")));
    at_once.into_iter().for_each(|join| _ = join.wait().ok().says("You are Mary Ann"));
    ann.run(&format!("join {table} --name maryann")).ok();
    ann.run(&format!("join {table} --name Bob")).exits(1).says("as Mary Ann").says("--home");
    let bob = server.person();
    bob.run(&format!("join {table} --name 'MARY ANN'")).exits(1).says("is taken");
    bob.run(&format!("join {table} --name 'Bob, Jr'")).exits(1).says("comma");
    bob.run(&format!("join {table} --name Bob")).ok();
    let late = server.person();
    late.run(&format!("join {table} --name Cy")).exits(1).says("full");
    late.run(&format!("join {table} --name Cy --bench")).ok().says("on the bench");
    let status = ann.status(&table);
    assert_eq!((&status["phase"], &status["seq"]), (&json!("lobby"), &json!(3)));
    assert_eq!(strings(&status["players"]), ["Bot 1", "Bot 2", "Mary Ann", "Bob"]);
    bob.run(&format!("leave {table}")).ok().says("Bob leaves.");
    bob.run(&format!("leave {table}")).exits(1).says("no place");
}

#[test]
fn a_table_is_named_by_its_code_or_link_as_pasted_and_its_server_is_remembered() {
    let server = Server::start();
    let table = server.person().create(GAME);
    let (guest, address) = (Person::without_a_server(), server.url().replace("http://", ""));
    guest.run(&format!("join '<{}/t/{table}>.' --name Ann", server.url())).ok();
    let spaced = format!("' {}-{} '", &table[..5].to_lowercase(), &table[5..]);
    for named in
        [spaced, format!("{address}/t/{table}/"), format!("{table} --server ws://{address}/ws")]
    {
        assert_eq!(guest.status(&named)["name"], "Ann", "{named}");
    }
    // The environment names another server, which does not have the table.
    let other = Server::start();
    let status =
        guest.command(&format!("status {table}")).env("ROLLBOOK_SERVER", other.url()).output();
    assert!(status.unwrap().status.success());
    other.person().run(&format!("status {table}")).exits(1).says("There is no table");
    guest.run("status nonsense").exits(2).says("not a table code");
}

#[test]
fn a_move_is_read_as_typed_and_a_refusal_says_what_would_do() {
    let server = Server::start();
    let (host, table, [ann, lee, bob, li]) = voting(&server, "--pace manual");
    let status = bob.status(&table);
    assert_eq!(
        (&status["phase"], strings(&status["waiting_on"])),
        (&json!("playing"), NAMES.map(Into::into).into())
    );
    assert!(strings(&status["moves"]).contains(&"vote 李 小龍".into()));
    assert_eq!(
        (strings(&status["winners"]), strings(&host.status(&table)["moves"])),
        (vec![], vec![])
    );
    bob.run(&format!("status {table}")).ok().says("Your move (prompt 1").says("Bob (you)");

    bob.run(&format!("move {table} vote an")).exits(1).says("Ann").says("Anna Lee");
    bob.run(&format!("move {table} vot Ann"))
        .exits(1)
        .says("Did you mean `vote`?")
        .says("You can play: ");
    let refused = bob.run(&format!("move {table} vote Ann --prompt 7 --json")).exits(1).json();
    assert_eq!(refused["error"]["kind"], "late");
    assert!(strings(&refused["error"]["alternatives"]).contains(&"vote Ann".into()));
    bob.run(&format!("move {table} VOTE ann --prompt 1")).ok().says("Bob secretly votes for Ann.");
    ann.run(&format!("move {table} ' vote  anna '")).ok().says("votes for Anna Lee.");
    lee.run(&format!("move {table} vote 李")).ok().says("Waiting on 李 小龍");
    for viewer in [&li, &host, &server.person()] {
        viewer
            .run(&format!("replay {table}"))
            .ok()
            .says("Bob has voted.")
            .never_says("secretly votes");
    }
    li.run(&format!("move {table} vote Ann")).ok().says("== Round 1: Ann leads");
    bob.run(&format!("move {table} vote Ann --prompt 1")).exits(1).says("Too late");
    server.person().run(&format!("move {table} rebel")).exits(1).says("rollbook join");
}

#[test]
fn a_post_comes_from_an_option_or_from_a_file_however_it_was_saved() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("hunger-games --pace manual");
    let players = ["Ann", "Bob", "Cy", "Di"].map(|name| (name, server.person().join(&table, name)));
    host.run(&format!("host {table} start")).ok();
    let utf16 =
        "\u{feff}Über\r\n\r\n[b]alles[/b] @everyone\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let file = host.file("post.txt");
    std::fs::write(&file, utf16.collect::<Vec<u8>>()).unwrap();
    let play = |post: &str| {
        let waited_on = strings(&host.status(&table)["waiting_on"]).remove(0);
        let (_, player) = players.iter().find(|(name, _)| *name == waited_on).unwrap();
        let words = strings(&player.status(&table)["moves"]).remove(0);
        player.run(&format!("move {table} {words} {post}"))
    };
    play("--post-file missing.txt").exits(2).says("missing.txt");
    play(&format!("--post {}", "x".repeat(10_001))).exits(1).says("at most 10000");
    play(&format!("--post-file '{}'", file.display())).ok();
    play("--post '- I wait.'").ok();
    let chat = server.person().json(&format!("chat {table}"));
    assert_eq!(chat["messages"][0]["text"], "Über\n\n[b]alles[/b] @everyone");
    let summary = host.run(&format!("summary {table} --format BBCode --round 1")).ok();
    summary.says("[b]alles[/b] ＠everyone[/quote]").says("- I wait.").says("Standings");
    let recap = host.run(&format!("summary {table} --recap --round 1")).ok();
    recap.says("Still in: ");
    let split = host.json(&format!("summary {table} --split 200"));
    let parts = strings(&split["parts"]);
    assert!(parts.len() > 1 && parts.iter().all(|part| part.chars().count() <= 200), "{parts:?}");
    host.run(&format!("summary {table} --round 9")).exits(1).says("no round 9");
    host.run(&format!("summary {table} --format html")).exits(2);
}

#[test]
fn plain_play_takes_moves_chat_and_commands() {
    let server = Server::start();
    let (_host, table, [ann, lee, bob, _]) = voting(&server, "--pace manual");
    let mut terminal = bob.spawn(&format!("play {table}"));
    terminal.wait_for("Your move (prompt 1)");
    for (typed, shown) in [
        ("/help", "/to NAME"),
        ("dance", "Refused: "),
        ("/SAY hello \u{1b}[31mall\r", "[chat 1] Bob: hello [31mall"),
        ("/to anna lee not for Ann", "[private, to Anna Lee] Bob: not for Ann"),
        ("/team hi", "Refused: "),
        ("/status", "Waiting on Ann, Anna Lee, Bob and"),
    ] {
        terminal.type_line(typed);
        terminal.wait_for(shown);
    }
    terminal.type_line("Vote Ann\n/quit");
    terminal.wait().ok().says("Bob secretly votes for Ann.");
    lee.run(&format!("chat {table}")).ok().says("not for Ann");
    ann.run(&format!("chat {table}")).ok().says("hello").never_says("not for Ann");
    server.person().run(&format!("play {table}")).exits(1).says("--name").says("rollbook watch");
}

#[test]
fn plain_play_warns_before_a_deadline() {
    let server = Server::start();
    let host = server.person();
    let table = host.create(&format!("{GAME} --bots 4 --turn-time 6s"));
    let mut terminal = host.spawn(&format!("play {table} --name Ann"));
    terminal.wait_for("type `start`");
    terminal.type_line("start");
    terminal.wait_for("Hurry: ");
    terminal.wait_for("Ann did not answer in time.");
}

#[test]
fn bots_from_one_home_play_every_game_to_its_end() {
    let server = Server::start();
    for game in ["follow-the-leader", "swarm", "hunger-games", "team-war"] {
        let host = server.person();
        let table = host.create(&format!("{game} --pace manual")).to_lowercase();
        let names = ["A", "B", "C", "D"];
        let mut bots = names.map(|name| host.spawn(&format!("bot {table} --name {name}")));
        bots.iter_mut().for_each(|bot| _ = bot.wait_for("is a bot at"));
        let spectator = host.spawn(&format!("watch {table} --json"));
        host.run(&format!("host {table} start")).ok();
        let played = bots.map(|bot| bot.wait().ok().stdout).concat();
        assert!(played.contains("Played: "), "{played}");
        let watched = spectator.wait().ok().stdout;
        let events: Vec<serde_json::Value> =
            watched.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(events.last().unwrap()["audit"]["verdict"], "complete", "{game}");
        let seqs =
            events.iter().filter(|event| event["type"] == "entry").map(|e| e["seq"].as_u64());
        assert!(seqs.eq((0..=host.status(&table)["seq"].as_u64().unwrap()).map(Some)));
    }
}

#[test]
fn a_bot_with_its_owners_name_plays_their_seat() {
    let server = Server::start();
    let host = server.person();
    let table = host.create(&format!("{GAME} --bots 3"));
    let host = host.join(&table, "Ann");
    host.run(&format!("host {table} start")).ok();
    host.run(&format!("bot {table} --name ann")).ok().says("Played: vote");
    let status = host.status(&table);
    assert_eq!((&status["phase"], strings(&status["players"]).len()), (&json!("finished"), 4));
    assert_eq!(strings(&status["winners"]).len(), 1);
}

#[test]
fn tables_shows_where_it_is_my_move_and_what_is_public() {
    let server = Server::start();
    let (host, playing, [ann, ..]) = voting(&server, "--pace post");
    let lobby = host.create("swarm --public");
    let ann = ann.join(&lobby, "Ann");
    let listed = ann.run("tables").ok().stdout;
    let rows: Vec<&str> = listed.lines().collect();
    assert!(rows[0].starts_with(&playing) && rows[0].contains("YOUR MOVE"), "{listed}");
    assert!(rows[1].starts_with(&lobby) && rows.len() == 2, "{listed}");
    server.person().run("tables --public").ok().says(&lobby).says("open").never_says(&playing);
    host.run(&format!("host {playing} abort")).ok();
    ann.run("tables").ok().never_says(&playing);
    ann.run("tables --all").ok().says("aborts");
    server.person().run("tables").ok().says("You are at no table");
}

#[test]
fn a_place_moves_to_another_device_and_rotating_shuts_the_old_one_out() {
    let server = Server::start();
    let (_host, table, [laptop, lee, ..]) = voting(&server, "--pace manual");
    let mut open_terminal = laptop.spawn(&format!("play {table}"));
    open_terminal.wait_for("Your move");
    let link = laptop.run(&format!("link {table}")).ok().stdout.trim().to_owned();
    assert!(link.starts_with(&format!("{}/t/{table}#seat=", server.url())));
    let phone = Person::without_a_server();
    phone.run(&format!("adopt {}/t/{table}", server.url())).exits(2).says("no private link");
    phone
        .run(&format!("adopt {}", link.rsplit_once('.').unwrap().0))
        .exits(1)
        .says("lacks the seat's key");
    lee.run(&format!("adopt {link}")).exits(1).says("as Anna Lee");
    phone.run(&format!("adopt {link}")).ok().says("You are Ann");
    laptop.run(&format!("move {table} vote Bob")).ok();

    phone.run(&format!("adopt {link} --rotate")).ok().says("no longer work");
    open_terminal.wait_for("You no longer have a place");
    laptop.run(&format!("move {table} vote Bob")).exits(1).says("no place");
    server.person().run(&format!("adopt {link}")).exits(1).says("no longer works");
    phone.run(&format!("status {table}")).ok().says("Ann (you)");
    phone.run(&format!("move {table} vote Anna Lee")).ok();
}

#[cfg(unix)]
#[test]
fn players_who_quit_on_purpose_do_not_pause_the_table_but_those_who_vanish_do() {
    let server = Server::start();
    let (host, table, players) = voting(&server, "--turn-time 1h");
    let sit_down = || {
        [0, 1].map(|seat| {
            let mut terminal = players[seat].spawn(&format!("play {table}"));
            terminal.wait_for("Your move");
            terminal
        })
    };
    for terminal in sit_down() {
        let interrupt = format!("kill -INT {}", terminal.id());
        std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap();
        terminal.wait().ok();
    }
    host.run(&format!("replay {table}")).ok().never_says("lost their connections");
    drop(sit_down());
    wait_until("it pauses", || (host.status(&table)["paused"] == true).then_some(()));
}
