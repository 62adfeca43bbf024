//! What the command shows and does through a table's own description: rules versions, looks,
//! proxies, narration and placings.

use rollbook_client::{Home, Session};
use rollbook_protocol::game::Games;
use rollbook_protocol::wire::Settings;
use rollbook_tests::{Person, Server, strings, wait_until};
use serde_json::json;

const GAME: &str = "follow-the-leader --set first_leader=vote";

#[tokio::test]
async fn the_command_creates_with_the_newest_rules_and_the_released_function_with_the_first() {
    let server = Server::start();
    let host = server.person();
    let newest = Games::stock().find("follow-the-leader").unwrap().info().version;
    assert!(newest > 1);
    assert_eq!(host.json("create follow-the-leader")["rules"], newest);
    let old = host.create("follow-the-leader --rules 1");
    host.run(&format!("host {old} add-player Ann")).exits(1).says("rules");
    assert_eq!(host.json(&format!("host {old} rematch"))["rules"], 1);
    host.run("create follow-the-leader --rules 99").exits(1).says("no rules version 99");
    assert_eq!(host.json("simulate follow-the-leader --players 3 --games 1 --rules 1")["rules"], 1);

    let (home, url) = (Home::open(host.home()).unwrap(), server.url().parse().unwrap());
    let settings = Settings { game: "follow-the-leader".into(), ..Settings::default() };
    let session = Session::create(&home, &Games::stock(), &url, &settings, None).await.unwrap();
    assert_eq!(session.about().rules, 1);
}

#[test]
fn looking_leaves_a_table_that_paused_itself_paused() {
    let server = Server::start();
    let host = server.person();
    let table = host.create(&format!("{GAME} --turn-time 1h"));
    let players = ["Ann", "Bob", "Cy"].map(|name| server.person().join(&table, name));
    host.run(&format!("host {table} start")).ok();
    let mut terminals = players.each_ref().map(|player| player.spawn(&format!("play {table}")));
    terminals.iter_mut().for_each(|terminal| _ = terminal.wait_for("Your move"));
    host.run(&format!("host {table}")).ok().says("Not now:\n    substitute");
    drop(terminals);
    let is_paused = || host.status(&table)["paused"] == true;
    wait_until("it pauses", || is_paused().then_some(()));
    players[0].run("tables").ok().says("paused");
    for command in ["status", "chat", "link", "export", "audit", "replay", "summary"] {
        players[0].run(&format!("{command} {table}")).never_says("Usage");
        assert!(is_paused(), "{command}");
    }
    players[0].run(&format!("notify {table} --mention 42")).ok();
    assert!(is_paused());
    players[0].run(&format!("move {table} vote Bob")).ok();
    assert!(!is_paused());
}

/// The host enters the moves of all three.
fn by_proxy(server: &Server) -> (Person, String) {
    let host = server.person();
    let table = host.create(&format!("{GAME} --pace manual"));
    for name in ["Ann", "Mary Lee", "Bob"] {
        host.run(&format!("host {table} add-player {name}")).ok();
    }
    host.run(&format!("host {table} start")).ok();
    (host, table)
}

#[test]
fn a_host_plays_a_whole_game_for_proxies_and_it_ends_with_placings() {
    let server = Server::start();
    let (host, table) = by_proxy(&server);
    host.run(&format!("status {table}")).ok().says("Goal: ").says("Ann (proxy)").says("--as Ann");
    let mary = host.run(&format!("status {table} --as mary")).ok();
    mary.says("Your move").says("--as \"Mary Lee\"");
    server.person().run(&format!("move {table} vote Bob --as Ann")).exits(1).says("host");
    host.run(&format!("move {table} vote Bob --as Zed")).exits(1).says("Zed");
    assert_eq!(host.status(&table)["placings"], json!(null));
    while let Some(name) = strings(&host.status(&table)["waiting_on"]).first() {
        let words =
            strings(&host.json(&format!("status {table} --as '{name}'"))["moves"]).remove(0);
        host.run(&format!("move {table} {words} --as '{name}'")).ok();
    }
    let status = host.status(&table);
    let placings: Vec<Vec<String>> = serde_json::from_value(status["placings"].clone()).unwrap();
    let mut placed = placings.concat();
    placed.sort();
    assert_eq!(placed, ["Ann", "Bob", "Mary Lee"]);
    assert_eq!(placings[0], strings(&status["winners"]));
    host.run(&format!("status {table}")).ok().says(&format!("1.  {}", placings[0][0]));
    host.run(&format!("audit {table}")).ok();
}

#[test]
fn a_proxy_takes_over_by_a_private_link_and_shuts_the_host_out() {
    let server = Server::start();
    let (host, table) = by_proxy(&server);
    let link = |name: &str| host.run(&format!("link {table} --as {name}")).ok().stdout;
    let (first, second, ann) = (link("Ann"), link("Ann"), server.person());
    host.run(&format!("move {table} vote Bob --as Ann")).ok().says("Ann secretly votes for Bob.");
    ann.run(&format!("adopt {}", first.trim())).exits(1).says("no longer works");
    ann.run(&format!("adopt {}", second.trim())).ok().says("The seat is yours now");
    host.run(&format!("move {table} vote Mary --as Ann")).exits(1).says("not a player whose");
    host.run(&format!("status {}", second.trim())).exits(1);
    ann.run(&format!("move {table} vote Mary")).ok();
    assert_eq!(strings(&ann.status(&table)["proxies"]), ["Mary Lee", "Bob"]);
}

#[test]
fn a_host_who_follows_the_table_switches_between_proxies() {
    let server = Server::start();
    let (host, table) = by_proxy(&server);
    let mut terminal = host.spawn(&format!("play {table}"));
    for (typed, shown) in [
        ("/as ann", "You are now Ann."),
        ("vote bob", "Ann secretly votes for Bob."),
        ("/as bob", "Your move"),
        ("vote ann", "Bob secretly votes for Ann."),
        ("/host", "You are now Host."),
        ("nudge", "nudges Mary Lee."),
    ] {
        terminal.type_line(typed);
        terminal.wait_for(shown);
    }
}

#[test]
fn the_host_narrates_and_a_player_posts_without_moving() {
    let server = Server::start();
    let host = server.person();
    let table = host.create(&format!("{GAME} --pace manual --bots 2"));
    let ann = server.person().join(&table, "Ann");
    host.run(&format!("host {table} start")).ok();
    host.run(&format!("host {table} narrate Night falls, and all is still.")).ok();
    std::fs::write(host.file("dawn.txt"), "Dawn.\r\n\r\nBirds.").unwrap();
    host.run(&format!("host {table} narrate --post-file dawn.txt")).ok();
    host.run(&format!("host {table} narrate Noon --post-file dawn.txt")).exits(1).says("not both");
    assert_eq!(ann.json(&format!("move {table} post I keep watch."))["your_move"], true);
    let chat = ann.json(&format!("chat {table}"));
    let texts =
        chat["messages"].as_array().unwrap().iter().map(|said| said["text"].as_str().unwrap());
    assert!(texts.eq(["Night falls, and all is still.", "Dawn.\n\nBirds.", "I keep watch."]));
}

#[test]
fn a_set_up_is_saved_and_another_table_is_made_from_it() {
    let server = Server::start();
    let host = server.person();
    let first = host.create("freeform --set name=Musical --set 'card=Stand.\nSit.' --turn-time 7");
    host.run(&format!("setup {first} -o chairs.json")).ok();
    let second = host.create("--setup chairs.json");
    assert_eq!(host.status(&second)["options"], host.status(&first)["options"]);
    host.run(&format!("status {second}")).ok().says("7m a prompt").says("Stand.\n");
    let changed = host.run("create --setup chairs.json --set NAME=Thrones --pace post").ok();
    changed.says("Thrones").says("1d a prompt").says("Sit.");
    host.run("create swarm --setup chairs.json").exits(2);
    std::fs::write(host.file("notes.json"), "Stand, then sit.").unwrap();
    host.run("create --setup notes.json").exits(2).says("notes.json").says("not a set-up file");
}

#[test]
fn a_saved_set_up_has_the_counters_and_the_battle_that_were_made_in_play() {
    let server = Server::start();
    let host = server.person();
    let first = host.create("freeform --bots 2 --set 'counters=lives 2'");
    for words in ["start", "counter HP 20", "marker Bot 1, crown", "battle-rules 'd(HP)'"] {
        host.run(&format!("host {first} {words}")).ok();
    }
    host.run(&format!("setup {first} -o grown.json")).ok();
    let options = host.status(&host.create("--setup grown.json"))["options"].clone();
    assert_eq!(options["counters"], "lives = 2, HP = 20");
    assert_eq!(options["markers"], "crown");
    assert_eq!(options["battle"], "d(hp), highest wins");
}

#[test]
fn the_list_of_ones_tables_follows_a_server_that_has_moved() {
    let mut server = Server::start();
    let host = server.person();
    let table = host.create("swarm");
    server.kill();
    let moved = Server::start_on(|data| std::fs::rename(server.data(), data).unwrap());
    host.run(&format!("tables --server {}", moved.url())).ok().says(&table);
}
