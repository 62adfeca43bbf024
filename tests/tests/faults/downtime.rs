//! Time in which nobody could move is given back.

use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use rollbook_protocol::record::{Input, Pace};
use rollbook_protocol::wire::Settings;

use crate::daemon::{Daemon, run, server};
use crate::mount::Mount;
use crate::peer::{Peer, manual};

const TURN_MS: u64 = 3000;
const OUTAGE: Duration = Duration::from_millis(2 * TURN_MS);

fn waiting_game(daemon: &Daemon) -> Peer {
    let settings = Settings { pace: Pace::Live, turn_ms: Some(TURN_MS), ..manual(0) };
    Peer::host_of_waiting_game(daemon.address, settings)
}

/// Reads up to a timeout that follows at least this much downtime, and checks that it came that
/// much later.
fn expect_time_back(host: &mut Peer, least: Duration) {
    let (deadline, from) = (host.state().running_deadline().unwrap(), host.records.len());
    let least = least.as_millis() as u64;
    host.read_until(|host| {
        let mut given = 0;
        host.inputs()[from..].iter().any(|input| {
            given += if let Input::Downtime { ms } = input { *ms } else { 0 };
            *input == Input::Timeout && given >= least
        })
    });
    assert!(host.state().at() >= deadline + least);
}

#[test]
fn a_stopped_process_is_downtime() {
    let daemon = Daemon::new("");
    let mut host = waiting_game(&daemon);
    daemon.signal("STOP");
    sleep(OUTAGE);
    daemon.signal("CONT");
    expect_time_back(&mut host, OUTAGE - Duration::from_millis(500));
}

#[test]
fn a_dead_server_is_downtime() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = waiting_game(&Daemon::on(folder.path(), ""));
    sleep(OUTAGE);
    let daemon = Daemon::on(folder.path(), "");
    host.connect(daemon.address).unwrap();
    host.subscribe(host.records.len() as u64).unwrap();
    expect_time_back(&mut host, OUTAGE);
}

#[test]
#[ignore = "needs root, to mount and freeze a loop image"]
fn a_disk_that_hangs_is_downtime() {
    let mount = Mount::new(64);
    let daemon = Daemon::on(&mount.data(), "");
    let mut host = waiting_game(&daemon);
    let roll = host.words("roll d6");
    run(Command::new("fsfreeze").arg("--freeze").arg(mount.root()));
    let sent = host.send(&roll);
    sleep(OUTAGE);
    run(Command::new("fsfreeze").arg("--unfreeze").arg(mount.root()));
    sent.unwrap();
    expect_time_back(&mut host, OUTAGE - Duration::from_secs(2));
}

fn set_clock(file: &Path, offset: &str) {
    std::fs::write(file.with_extension("new"), offset).unwrap();
    std::fs::rename(file.with_extension("new"), file).unwrap();
}

#[test]
#[ignore = "needs libfaketime, named by ROLLBOOK_LIBFAKETIME"]
fn a_wall_clock_that_jumps_costs_nobody_their_turn() {
    let library = std::env::var("ROLLBOOK_LIBFAKETIME").expect("ROLLBOOK_LIBFAKETIME");
    let folder = tempfile::tempdir().unwrap();
    let (clock, mut command) = (folder.path().join("clock"), server(&folder.path().join("d"), ""));
    command.env("LD_PRELOAD", library).env("FAKETIME_TIMESTAMP_FILE", &clock);
    command.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    set_clock(&clock, "+0");
    let daemon = Daemon::run(&mut command);
    let mut host = waiting_game(&daemon);
    set_clock(&clock, "+1d");
    expect_time_back(&mut host, Duration::from_secs(86_399));

    // Deadlines still come under a clock set back, and after a restart under it.
    set_clock(&clock, "-30d");
    let mut other = waiting_game(&daemon);
    assert!(other.state().at() >= host.state().at());
    drop(daemon);
    let daemon = Daemon::run(&mut command);
    other.come_back(daemon.address).unwrap();
    other.read_until(|other| other.state().outcome().is_some());
    other.audit(daemon.address);
}
