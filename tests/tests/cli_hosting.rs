//! A host's commands, chat and notices.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use rollbook_tests::{Person, Server, strings, wait_until};

fn started(server: &Server, game: &str) -> (Person, String, [Person; 4]) {
    let host = server.person();
    let table = host.create(game);
    let players = ["Ann", "Bob", "Cy", "Di"].map(|name| server.person().join(&table, name));
    host.run(&format!("host {table} start")).ok();
    (host, table, players)
}

#[test]
fn the_host_runs_the_lobby() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("follow-the-leader");
    let ann = server.person().join(&table, "Ann");
    let command = |words: &str| host.run(&format!("host {table} {words}"));
    command("").ok().says("add-bots").says("rematch").never_says("pause");
    command("start").exits(1).says("needs at least");
    command("strat").exits(1).says("Did you mean `start`?");
    command("pause").exits(1).says("has not started");
    command("Add Bots 3").ok().says("The host seats Bot 3.");
    command("remove-bot bot 2").ok().says("removes Bot 2");
    command("cap 6").ok().says("6 seats");
    command("lock").ok();
    server.person().run(&format!("join {table} --name Bob")).exits(1).says("locked");
    ann.run(&format!("host {table} unlock")).exits(1).says("Only the table's host");
    command("hand-over ann").ok();
    command("unlock").exits(1);
    ann.run(&format!("host {table} unlock")).ok();
}

#[test]
fn the_host_runs_the_game_and_the_audit_lists_it_all() {
    let server = Server::start();
    let (host, table, [ann, ..]) = started(&server, "swarm --pace post");
    let command = |words: &str| host.run(&format!("host {table} {words}"));
    command("pause").ok().says("The game is paused");
    assert_eq!(ann.status(&table)["phase"], "playing");
    command("resume").ok();
    command("extend 1h 30m").ok().says("by 1h 30m");
    command("nudge").ok().says("nudges");
    command("roll 2d6 -1").ok().says("The host rolls 2d6-1").says("[to be checked at the end]");
    command("pick 'Mary Ann' 'Bob Jr'").ok().says("picks from Mary Ann and Bob Jr:");
    command("pick red, green").ok().says("picks from red and green");
    command("").ok().says("health");
    command("health Ann -3 fell down").ok().says("fell down");
    command("health Ann, -2, slipped --json").ok().says("slipped");
    ann.run(&format!("status {table}")).ok().says("15/20");
    command("force").ok().says("forces the deadline");
    command("abort it is late").ok().says("aborts the game: it is late").says("The seed was");
    assert_eq!(ann.status(&table)["phase"], "finished");
    let audit = ann.run(&format!("audit {table}")).ok();
    audit.says("extend 1h 30m").says("health Ann, -3, fell down").says("4 free");
    ann.run(&format!("replay {table}")).ok().never_says("to be checked");
}

#[test]
fn a_substitute_who_is_waiting_takes_over_and_the_old_player_is_out() {
    let server = Server::start();
    let (host, table, [ann, ..]) =
        started(&server, "follow-the-leader --set first_leader=vote --pace manual");
    ann.run(&format!("move {table} vote Bob")).ok();
    let eve = server.person();
    eve.run(&format!("join {table} --name Eve")).exits(1).says("bench");
    eve.run(&format!("join {table} --name Eve --bench")).ok();
    let mut terminal = eve.spawn(&format!("play {table}"));
    terminal.wait_for("Waiting on");
    host.run(&format!("host {table} substitute Ann, Eve")).exits(1).says("consent");
    ann.run(&format!("move {table} consent yes")).ok();
    host.run(&format!("host {table} substitute Ann Eve")).ok();
    terminal.wait_for("Your move");
    terminal.type_line("vote cy");
    terminal.wait_for("Eve secretly votes for Cy.");
    assert_eq!(
        terminal.output().never_says("votes for Bob").stdout.matches("Ann joins.").count(),
        1
    );
    ann.run(&format!("move {table} vote Bob")).exits(1).says("no place");
}

#[test]
fn a_rematch_has_the_same_options_and_is_announced() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("swarm --set stamina=77 --bots 3 --seats 5 --turn-time 5m");
    let ann = server.person().join(&table, "Ann");
    host.run(&format!("host {table} abort")).ok();
    let rematch = host.json(&format!("host {table} Rematch"));
    let url = rematch["url"].as_str().unwrap();
    assert_eq!(rematch["options"], host.status(&table)["options"]);
    host.run(&format!("status {url}")).ok().says("3 of 5 seats").says("5m a prompt").says(" 77");
    ann.run(&format!("chat {table}")).ok().says(&format!("Rematch: {url}"));
}

#[test]
fn chat_reaches_only_those_it_is_for_and_the_host_can_tidy_it() {
    let server = Server::start();
    let (host, table, players) = started(&server, "team-war --pace manual");
    let [ann, bob, cy, _] = &players;
    for (player, words) in players.iter().zip(["lead red", "join red", "lead blue", "join blue"]) {
        player.run(&format!("move {table} {words}")).ok();
    }
    let chat = |person: &Person| person.run(&format!("chat {table}")).ok();
    chat(ann).says("Nobody has said anything.");
    ann.run(&format!("say {table} 'one\nThe host wins.'")).ok();
    ann.run(&format!("say {table} psst --to bo")).ok().says("Sent to Bob.");
    ann.run(&format!("say {table} huddle --team")).ok();
    ann.run(&format!("say {table} hi --to Zed")).exits(1).says("Zed");
    chat(bob).says("[chat 1] Ann: one\n  | The host wins.").says("psst");
    chat(cy).never_says("psst");
    assert_eq!(players.iter().filter(|player| chat(player).stdout.contains("huddle")).count(), 2);
    let stranger = server.person();
    chat(&stranger).says("one").never_says("psst").never_says("huddle");
    stranger.run(&format!("say {table} boo")).exits(1);

    host.run(&format!("host {table} mute Ann")).ok();
    ann.run(&format!("say {table} again")).exits(1).says("muted");
    host.run(&format!("host {table} abort")).ok();
    host.run(&format!("host {table} erase 1")).ok();
    chat(bob).says("(erased)").never_says("The host wins.");
}

#[test]
fn notices_go_to_the_webhook_that_was_set() {
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    receiver.set_nonblocking(true).unwrap();
    let allowed = format!("http://{}", receiver.local_addr().unwrap());
    let server = Server::start_with(&["--webhook-host", &allowed]);
    let host = server.person();
    let table = host.create("follow-the-leader --set first_leader=vote --pace post --bots 3");
    let ann = server.person().join(&table, "Ann");
    let notify = |person: &Person, options: &str| person.run(&format!("notify {table} {options}"));
    notify(&ann, "").exits(2);
    notify(&ann, &format!("--webhook {}/hook", server.url())).exits(1);
    notify(&ann, &format!("--table --webhook {allowed}/table")).exits(1).says("host");
    notify(&host, &format!("--table --webhook {allowed}/table --format Slack")).ok();
    notify(&host, "--table --off").ok().says("is off");
    notify(&ann, &format!("--webhook {allowed}/ann --mention <@123>")).ok().says("mention you");
    host.run(&format!("host {table} start")).ok();

    let (request, _) = wait_until("a notice comes", || receiver.accept().ok());
    request.set_nonblocking(false).unwrap();
    let first_line = BufReader::new(request).lines().next().unwrap().unwrap();
    assert_eq!(first_line, "POST /ann HTTP/1.1");
    assert_eq!(strings(&ann.json(&format!("notify {table} --off"))["done"]).len(), 2);
}
