//! No accident costs a game: repeats, dead links, lost servers and absences.

use rollbook_tests::{Mock, Person, Server, strings};

/// A game in which all three have a secret vote to cast.
fn voting(server: &Server) -> (Person, String, [Person; 3]) {
    let host = server.person();
    let table = host.create("follow-the-leader --set first_leader=vote --pace post");
    let players = ["Ann", "Bob", "Cy"].map(|name| server.person().join(&table, name));
    host.run(&format!("host {table} start")).ok().says("without a seat");
    (host, table, players)
}

#[test]
fn a_rematch_that_is_asked_for_twice_is_one_table() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("swarm --bots 3");
    host.run(&format!("host {table} abort")).ok();
    let at_once = [(); 2].map(|()| host.spawn(&format!("host {table} rematch --json")));
    let [first, second] = at_once.map(|rematch| rematch.wait().ok().json()["table"].clone());
    assert_eq!(first, second);
    let (phone, link) = (server.person(), host.json(&format!("link {table}"))["link"].clone());
    let link = link.as_str().unwrap();
    assert_eq!(phone.json(&format!("host {link} rematch"))["table"], first);
    host.run(&format!("host {} abort", first.as_str().unwrap())).ok();
    assert_ne!(host.json(&format!("host {table} rematch"))["table"], first);
}

#[test]
fn a_dead_private_link_changes_nothing() {
    let server = Server::start();
    let table = server.person().create("swarm");
    let ann = server.person().join(&table, "Ann");
    let old = ann.run(&format!("link {table}")).ok().stdout.trim().to_owned();
    ann.run(&format!("adopt {old} --rotate")).ok();
    for line in ["adopt LINK", "adopt LINK --rotate", "status LINK", "join LINK --name Eve"] {
        ann.run(&line.replace("LINK", &old)).exits(1).says("no longer works");
    }
    let status = ann.status(&table);
    assert_eq!((status["name"].as_str(), strings(&status["players"]).len()), (Some("Ann"), 1));
}

#[test]
fn of_the_moves_made_offline_only_the_latest_is_sent() {
    let mut server = Server::start();
    let (_host, table, [ann, ..]) = voting(&server);
    let mut terminal = ann.spawn(&format!("play {table}"));
    terminal.wait_for("Your move");
    server.kill();
    terminal.wait_for("Lost the server");
    for (typed, shown) in [
        ("/say regrettable", "Not sent yet: a message"),
        ("/withdraw", "a message is withdrawn."),
        ("/withdraw", "Nothing is waiting"),
        ("vote Bob", "Not sent yet: `vote Bob`"),
        ("vote Cy", "`vote Bob` is replaced by `vote Cy`."),
    ] {
        terminal.type_line(typed);
        terminal.wait_for(shown);
    }
    server.restart();
    terminal.wait_for("Ann secretly votes for Cy.");
    terminal.output().never_says("votes for Bob");
    ann.run(&format!("chat {table}")).ok().never_says("regrettable");
}

#[test]
fn an_unsent_move_and_a_post_outlast_the_program_but_not_a_newer_choice() {
    let mut server = Server::start();
    let (_host, table, [ann, ..]) = voting(&server);
    let mut terminal = ann.spawn(&format!("play {table}"));
    terminal.wait_for("Your move");
    server.kill();
    terminal.wait_for("Lost the server");
    terminal.type_line("/post A long tale\nvote Bob\n/status");
    terminal.wait_for("Not sent yet");
    terminal.wait_for("Not sent yet");
    terminal.kill();
    server.restart();
    ann.run(&format!("status {table}")).ok().says("`vote Bob` was never sent");
    ann.run(&format!("move {table} vote Cy")).ok();
    let mut terminal = ann.spawn(&format!("play {table}"));
    terminal.wait_for("Your post `A long tale` waits");
    terminal.output().never_says("never sent");
}

#[test]
fn a_socket_that_answers_nothing_is_given_up() {
    let mock = Mock::start("swarm");
    let (table, person) = (mock.table(), Person::at(mock.url()));
    let mut terminal = person.spawn(&format!("play {table} --name Ann"));
    terminal.wait_for("Waiting for the host");
    let frozen = mock.state();
    terminal.type_line("leave");
    terminal.wait_for("Lost the server (it has stopped answering)");
    terminal.wait_for("Not sent yet: `leave`");
    drop(frozen);
    terminal.wait_for("Ann leaves.");
}

#[test]
fn a_post_waits_for_a_move_that_can_carry_it() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("hunger-games --pace manual");
    let [ann, _bob, _cy] = ["Ann", "Bob", "Cy"].map(|name| server.person().join(&table, name));
    host.run(&format!("host {table} start")).ok();
    let mut terminal = ann.spawn(&format!("play {table}"));
    terminal.wait_for("Your move");
    terminal.type_line("/post I charge.\norders bob\nconsent yes");
    terminal.wait_for("Ann agrees to be replaced.");
    terminal.type_line("attack bo");
    terminal.wait_for("Read as `attack Bob`.");
    terminal.wait_for("Ann: I charge.");
    terminal.output().never_says("Refused");
}

#[test]
fn posts_are_part_of_the_story_in_status_and_replay() {
    let server = Server::start();
    let (host, table, [ann, ..]) = voting(&server);
    ann.run(&format!("status {table}")).ok();
    host.run(&format!("host {table} narrate A feast is laid.")).ok();
    ann.run(&format!("status {table}")).ok().says("looked: 1 post.").says(": A feast is laid.");
    ann.run(&format!("replay {table} --plain")).ok().says(": A feast is laid.");
}

#[test]
fn somebody_who_comes_back_is_told_what_they_missed_once() {
    let server = Server::start();
    let (host, table, [ann, bob, _]) = voting(&server);
    ann.run(&format!("status {table}")).ok().says("Since you last looked").says("The game starts");
    ann.run(&format!("status {table}")).ok().never_says("Since you last looked");
    host.run(&format!("host {table} force")).ok();
    ann.run("tables").ok();
    let status = ann.run(&format!("status {table}")).ok();
    status.says("1 new round").says("Your time ran out on 1 move").never_says("The game starts");
    let mut terminal = bob.spawn(&format!("play {table}"));
    terminal.wait_for("Bob joins.");
    terminal.wait_for("Since you last looked");
    terminal.wait_for("Cy joins.");
}

#[test]
fn erase_shows_the_text_and_a_command_shows_what_was_understood() {
    let server = Server::start();
    let (host, table, [ann, ..]) = voting(&server);
    ann.run(&format!("say {table} something rude")).ok();
    host.run(&format!("host {table} erase 1")).ok().says("Ann's message").says("something rude");
    ann.run(&format!("move {table} vote b")).ok().says("Read as `vote Bob`.");
    assert_eq!(ann.json(&format!("move {table} vote c"))["understood"], "vote Cy");
    let lobby = host.create("swarm");
    host.run(&format!("host {lobby} roll 2d6")).exits(1).says("not started").never_says("Read as");
}

#[test]
fn flags_read_times_numbers_and_links_as_moves_do() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("swarm --turn-time 5 --bots ３ --seats ' 8 '");
    let pasted = format!("'Come and play: ||{}/t/{table}||!'", server.url());
    host.run(&format!("status {pasted}")).ok().says("5m a prompt").says("3 of 8 seats");
    host.run("create swarm --turn-time '1 30m'").exits(2);
    host.run("create swarm --bots 1,5").exits(2);
    host.run("simulate swarm --players 4 --games 0").exits(2).says("at least one");
}
