//! Deleting, expiring and compacting: room comes back, and what was removed is really gone.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use rollbook_protocol::RefusalKind::NotFound;
use rollbook_tests::wait_until;

use crate::daemon::{Daemon, tree};
use crate::damage::plays_to_the_end;
use crate::mount::Mount;
use crate::peer::{Peer, manual, refused};
use crate::salvage::admin;

const ROOMY: &str =
    "--max-chat-chars 60000 --max-chat-bytes 4000000000 --chat-bytes-per-hour 4000000000";

/// A table with this many megabytes of chat.
fn large_table(daemon: &Daemon, megabytes: usize) -> Peer {
    let (mut host, text) = (Peer::host(daemon.address, manual(3)), "x".repeat(50_000));
    for _ in 0..megabytes * 20 {
        host.say(&text).unwrap();
        host.chat.clear();
    }
    host
}

fn log_bytes(data: &Path) -> u64 {
    data.join("sled/db").metadata().unwrap().len()
}

fn holds(data: &Path, text: &str) -> bool {
    let mut files = tree(data).into_iter().filter_map(|path| fs::read(path).ok());
    files.any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

#[test]
fn a_large_table_is_deleted_while_others_play_and_compacting_gives_its_room_back() {
    let folder = tempfile::tempdir().unwrap();
    let (data, megabytes) = (folder.path(), crate::knob("ROLLBOOK_LARGE_TABLE_MB", 16));
    let daemon = Daemon::on(data, ROOMY);
    let mut large = large_table(&daemon, megabytes);
    let mut other = Peer::host_of_waiting_game(daemon.address, manual(0));
    let (code, before) = (large.code().to_string(), log_bytes(data));
    let mut meanwhile = |words: &[&str]| {
        std::thread::scope(|scope| {
            let (command, began) = (scope.spawn(|| admin(data, words)), std::time::Instant::now());
            let mut longest = std::time::Duration::ZERO;
            while !command.is_finished() {
                let asked = std::time::Instant::now();
                other.play("roll d6").unwrap();
                longest = longest.max(asked.elapsed());
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            command.join().unwrap().ok();
            let (took, bytes) = (began.elapsed(), log_bytes(data));
            println!(
                "{}: {took:?}, the slowest move {longest:?}, {before} to {bytes} bytes",
                words[0]
            );
            bytes
        })
    };
    assert!(meanwhile(&["delete", &code]) < before + (4 << 20));
    refused(large.come_back(daemon.address), NotFound, "no table");
    assert!(meanwhile(&["compact"]) < 4 << 20);
    other.play("roll d6").unwrap();

    drop(daemon);
    let daemon = Daemon::on(data, "");
    other.come_back(daemon.address).unwrap();
    admin(data, &["check"]).ok().says("Checked 1 table.");
}

#[test]
fn a_deletion_that_is_interrupted_stands_and_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let (data, mut daemon) = (folder.path(), Daemon::on(folder.path(), ROOMY));
    let mut large = large_table(&daemon, 8);
    let (code, synced) = (large.code().to_string(), || fs::read(data.join("sled/synced")).unwrap());
    let count = |bytes: Vec<u8>| u64::from_be_bytes(*bytes.first_chunk().unwrap());
    std::thread::scope(|scope| {
        let deleting = scope.spawn(|| admin(data, &["delete", &code]));
        // The table's visitors are sent away just before the first commit.
        while large.receive().is_ok() {}
        let before = count(synced());
        wait_until("it is under way", || (count(synced()) > before + 3).then_some(()));
        daemon.process.kill();
        deleting.join().unwrap();
    });
    admin(data, &["check"]).ok().says("Checked 0 tables");
    let daemon = Daemon::on(data, "");
    refused(large.come_back(daemon.address), NotFound, "no table");
    admin(data, &["compact"]).ok();
    assert!(!holds(data, &code) && !holds(data, "xxxxxxxx"));
}

#[test]
fn a_table_is_deleted_below_the_free_space_limit() {
    let folder = tempfile::tempdir().unwrap();
    let tables =
        [(); 2].map(|()| large_table(&Daemon::on(folder.path(), ROOMY), 1).code().to_string());
    let full = format!("--min-free-bytes={}", u64::MAX);
    admin(folder.path(), &[&full, "delete", &tables[0]]).ok();
    let daemon = Daemon::on(folder.path(), &full);
    wait_until("it is not ready", || (daemon.get("/readyz").0 == 503).then_some(()));
    admin(folder.path(), &["delete", &tables[1]]).ok();
    admin(folder.path(), &["compact"]).exits(1).says("no room").says("Nothing has changed");
    admin(folder.path(), &["check"]).ok().says("Checked 0 tables");
}

#[test]
#[ignore = "needs root, to mount a loop image"]
fn deleting_a_table_gets_play_going_on_a_disk_with_no_byte_free() {
    for keeps_running in [true, false] {
        let mount = Mount::new(128);
        let (data, mut daemon) = (mount.data(), Daemon::on(&mount.data(), ROOMY));
        let large = large_table(&daemon, 24).code().to_string();
        let mut other = Peer::host_of_waiting_game(daemon.address, manual(0));
        let mut ballast = File::create(mount.root().join("ballast")).unwrap();
        io::copy(&mut io::repeat(1).take(128 << 20), &mut ballast).unwrap_err();
        wait_until("it is not ready", || (daemon.get("/readyz").0 == 503).then_some(()));
        if !keeps_running {
            daemon.process.kill();
        }
        let blocks =
            || std::os::unix::fs::MetadataExt::blocks(&data.join("sled/db").metadata().unwrap());
        let before = blocks();
        admin(&data, &["delete", &large]).ok();
        assert!(blocks() < before / 2, "{keeps_running}: {before} blocks became {}", blocks());
        if !keeps_running {
            daemon = Daemon::on(&data, "");
        }
        wait_until("there is room", || (daemon.get("/readyz").0 == 200).then_some(()));
        other.come_back(daemon.address).unwrap();
        other.play("roll d6").unwrap();

        drop((daemon, ballast));
        mount.cut_power();
        let daemon = Daemon::on(&data, "");
        other.come_back(daemon.address).unwrap();
        admin(&data, &["check"]).ok().says("Checked 1 table.");
    }
}

#[test]
fn compacting_removes_erased_text_for_good() {
    let folder = tempfile::tempdir().unwrap();
    let (data, daemon) = (folder.path(), Daemon::on(folder.path(), ""));
    let mut host = Peer::host(daemon.address, manual(3));
    host.say("Ann lives at 12 Elm Street").unwrap();
    host.say("Mind the dice").unwrap();
    host.chat.clear();
    host.play("erase 1").unwrap();
    assert!(holds(data, "Elm Street"));
    admin(data, &["compact"]).ok();
    assert!(!holds(data, "Elm Street") && holds(data, "Mind the dice"));
    plays_to_the_end(&mut host, daemon.address);
}

#[test]
fn only_finished_games_expire_and_only_when_they_are_old() {
    let folder = tempfile::tempdir().unwrap();
    let (data, daemon) = (folder.path(), Daemon::on(folder.path(), ""));
    let mut running = Peer::host_of_waiting_game(daemon.address, manual(0));
    let mut finished = Peer::host(daemon.address, manual(3));
    plays_to_the_end(&mut finished, daemon.address);
    drop(daemon);
    for (typed, why) in
        [("90", "unit"), ("6M", "6months"), ("0s", "leave it out"), ("soon", "not a length")]
    {
        admin(data, &["--keep-finished", typed]).exits(2).says(why);
    }

    let daemon = Daemon::on(data, "--keep-finished 1day");
    let mut later = Peer::host(daemon.address, manual(3));
    plays_to_the_end(&mut later, daemon.address);
    finished.audit(daemon.address);
    drop(daemon);

    let mut daemon = Daemon::on(data, "--keep-finished 1s");
    for host in [&finished, &later] {
        let path = format!("/api/tables/{}/invite.svg", host.code());
        wait_until("it has expired", || (daemon.get(&path).0 == 404).then_some(()));
    }
    wait_until("it is logged", || daemon.log().contains("have expired").then_some(()));
    running.come_back(daemon.address).unwrap();
    assert_eq!(daemon.metric("tables_set_aside"), 0.0);
    admin(data, &["check"]).ok().says("Checked 1 table.");
}
