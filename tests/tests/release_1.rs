//! Release 1's own `rollbook` against today's server. `tests/released/run` builds it.

#[rustfmt::skip]
#[allow(unused, clippy::all, reason = "it is frozen, and only has to compile")]
#[path = "../released/api_1.rs"]
mod api;

use std::path::PathBuf;
use std::process::Command;

use rollbook_server::{Config, Server};
use rollbook_tests::{Output, Person, Running, with_high_roll};

const GAMES: [&str; 4] = ["follow-the-leader", "team-war", "swarm", "hunger-games --set hp=20"];

struct Site {
    server: Server,
    _folder: tempfile::TempDir,
    _runtime: tokio::runtime::Runtime,
}

fn site() -> Site {
    let (folder, runtime) = (tempfile::tempdir().unwrap(), tokio::runtime::Runtime::new().unwrap());
    let server = runtime.block_on(Server::start(Config::new(folder.path()), with_high_roll()));
    Site { server: server.unwrap(), _folder: folder, _runtime: runtime }
}

/// Runs release 1's command as this person.
fn old(person: &Person, line: &str) -> Output {
    let program = PathBuf::from(std::env::var_os("RELEASE_1_CLIENT").expect("its path is set"));
    let today = person.command(line);
    let mut command = Command::new(program);
    command.args(today.get_args()).current_dir(today.get_current_dir().unwrap());
    command.envs(today.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let mut running = Running::spawn(&mut command);
    running.close_input();
    running.wait()
}

#[test]
#[ignore = "needs release 1's client"]
fn it_creates_plays_and_audits_every_game() {
    let site = site();
    for game in GAMES {
        let ann = Person::at(&site.server.url());
        let created = old(&ann, &format!("--json create {game} --bots 5")).ok().json();
        let table = created["table"].as_str().unwrap();
        old(&ann, &format!("join {table} --name Ann")).ok();
        old(&ann, &format!("host {table} start")).ok();
        ann.run(&format!("host {table} narrate Hello")).exits(1).says("release 1's rules");
        ann.run(&format!("host {table} roll 2d6+1")).ok();
        old(&ann, &format!("bot {table} --name Ann")).ok();
        old(&ann, &format!("audit {table}")).ok().says("PASSED");
        ann.run(&format!("audit {table}")).ok().says("PASSED");
    }
}

#[test]
#[ignore = "needs release 1's client"]
fn it_plays_at_ordinary_new_tables_and_never_calls_them_false() {
    let site = site();
    for game in GAMES {
        let (host, ann) = (Person::at(&site.server.url()), Person::at(&site.server.url()));
        let table = host.create(&format!("{game} --bots 4"));
        old(&ann, &format!("join {table} --name Ann")).ok();
        let di = Person::at(&site.server.url()).join(&table, "Di");
        for words in ["add-player Dave", "narrate Dawn breaks.", "start", "roll 4d6kh3"] {
            host.run(&format!("host {table} {words}")).ok();
        }
        di.run(&format!("move {table} leave")).ok();
        old(&ann, &format!("status {table}")).ok().says("Dave");
        host.run(&format!("host {table} substitute Dave, bot")).ok();
        old(&ann, &format!("bot {table} --name Ann")).ok();
        old(&ann, &format!("audit {table}")).exits(2).says("UNSUPPORTED");
        ann.run(&format!("audit {table}")).ok().says("PASSED");
    }
}

#[test]
#[ignore = "needs release 1's client"]
fn it_is_told_to_update_before_it_takes_a_seat_that_it_would_misread() {
    let site = site();
    let (host, ann) = (Person::at(&site.server.url()), Person::at(&site.server.url()));
    let table = host.create("high-roll");
    old(&ann, &format!("join {table} --name Ann")).exits(1).says("update Rollbook");
    assert_eq!(host.status(&table)["players"], serde_json::json!([]));
    old(&ann, "create freeform").exits(1).says("update Rollbook");
}
