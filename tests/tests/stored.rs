//! Whatever a release stored still opens, continues and audits.

use std::path::Path;

use rollbook_protocol::game::Games;
use rollbook_tests::{Output, Person, Running, Server, Stored, command};

fn admin(data: &Path, words: &[&str]) -> Output {
    Running::spawn(command("rollbook-server").args(words).arg("--data").arg(data)).wait().ok()
}

#[test]
fn every_game_is_stored_finished_and_unfinished() {
    let names: Vec<_> = Stored::all().iter().flat_map(Stored::games).map(|it| it.name).collect();
    for rules in Games::stock().newest() {
        for state in ["finished", "unfinished"] {
            let name = format!("{}-{state}", rules.info().id);
            assert!(names.contains(&name), "run tests/stored/record for {name}");
        }
    }
}

#[test]
fn transcripts_audit_and_replay() {
    let auditor = Person::without_a_server();
    for game in Stored::all().iter().flat_map(Stored::games) {
        let file = game.transcript.display();
        auditor.run(&format!("audit '{file}'")).exits(if game.is_finished() { 0 } else { 3 });
        auditor.run(&format!("replay '{file}'")).ok().says("Ann");
    }
}

#[test]
fn data_folders_and_homes_go_on() {
    for stored in Stored::all() {
        let server = Server::start_on(|data| {
            stored.copy("data", data);
            admin(data, &["check"]).says("None is damaged");
        });
        stored.play_out(server.url());
    }
}

#[test]
fn backups_restore() {
    for stored in Stored::all() {
        let server = Server::start_on(|data| {
            let file = data.with_file_name("backup");
            stored.copy("backup.jsonl", &file);
            admin(data, &["restore", file.to_str().unwrap()]);
        });
        let ann = stored.ann(server.url());
        for game in stored.games() {
            ann.run(&format!("audit {}", game.table)).exits(if game.is_finished() { 0 } else { 3 });
        }
    }
}
