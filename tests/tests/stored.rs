//! Whatever a release stored still opens, continues and audits.

use std::path::Path;

use rollbook_protocol::game::Games;
use rollbook_tests::{Output, Person, Running, Server, Stored, command};

fn admin(data: &Path, words: &[&str]) -> Output {
    Running::spawn(command("rollbook-server").args(words).arg("--data").arg(data)).wait().ok()
}

#[test]
fn every_version_of_every_game_is_stored_finished_and_unfinished() {
    let stored = Stored::all();
    let stored = stored.iter().flat_map(Stored::games).map(|game| (game.name, game.rules));
    let (stored, games) = (Vec::from_iter(stored), Games::stock());
    for info in games.newest().map(|rules| rules.info()) {
        for (version, state) in
            (1..=info.version).flat_map(|n| [(n, "finished"), (n, "unfinished")])
        {
            let wanted = (format!("{}-{state}", info.id), version);
            assert!(stored.contains(&wanted), "run tests/stored/record for {wanted:?}");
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
        stored.check_room(&ann);
    }
}
