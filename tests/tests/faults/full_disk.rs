//! A full disk refuses moves clearly, acknowledges nothing falsely, and holds everything afterwards.

use std::fs::{self, File};
use std::io::{self, Read};

use rollbook_protocol::RefusalKind;
use rollbook_tests::wait_until;

use crate::daemon::Daemon;
use crate::load::{Load, Totals};
use crate::mount::Mount;
use crate::peer::{Peer, Stop, manual, refused};

#[test]
fn below_the_free_space_limit_tables_can_be_read_but_not_played() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Daemon::on(folder.path(), "");
    let mut host = Peer::host_of_waiting_game(daemon.address, manual(0));
    drop(daemon);

    let daemon = Daemon::on(folder.path(), &format!("--min-free-bytes {}", u64::MAX));
    wait_until("it is not ready", || (daemon.get("/readyz").0 == 503).then_some(()));
    assert_eq!((daemon.get("/healthz").0, daemon.metric("store_writable")), (200, 0.0));
    host.come_back(daemon.address).unwrap();
    let (roll, entries) = (host.words("roll d6"), host.records.len());
    refused(host.act(&roll), RefusalKind::Unavailable, "disk is full");
    refused(host.say("hello"), RefusalKind::Unavailable, "disk is full");
    refused(host.create(&host.creation(manual(0))), RefusalKind::Unavailable, "disk is full");
    assert_eq!(host.records.len(), entries);
    drop(daemon);

    let daemon = Daemon::on(folder.path(), "");
    host.come_back(daemon.address).unwrap();
    assert!(host.act(&roll).unwrap() >= entries as u64);
}

/// Fills the disk under load, but for `spare` bytes, three times. Once the server dies meanwhile.
fn fill_and_free(flags: &str, spare: u64) {
    let (mount, mut load) = (Mount::new(64), Load::new(true));
    let (ballast, mut daemon) = (mount.root().join("ballast"), Daemon::on(&mount.data(), flags));
    for round in 0..3 {
        let stops = load.run(daemon.address, |moments| {
            moments.iter().nth(10);
            let mut file = File::create(&ballast).unwrap();
            let filled = io::copy(&mut io::repeat(1).take(64 << 20), &mut file);
            assert_eq!(filled.unwrap_err().kind(), io::ErrorKind::StorageFull);
            file.set_len(file.metadata().unwrap().len() - spare).unwrap();
        });
        let is_clear = |stop: &Stop| matches!(stop, Stop::Refused(r) if r.reason.contains("disk"));
        assert!(stops.iter().all(is_clear), "{stops:?}");
        assert!(format!("{stops:?}").contains("disk is full"), "{stops:?}");
        assert!(daemon.metric("failed_commits_total") > 0.0);
        if round == 1 {
            daemon.process.kill();
        }
        fs::remove_file(&ballast).unwrap();
        // Or the power cut could bring it back.
        File::open(mount.root()).unwrap().sync_all().unwrap();
        if round == 1 {
            daemon = Daemon::on(&mount.data(), flags);
        }
        wait_until("there is room", || (daemon.get("/readyz").0 == 200).then_some(()));
    }
    daemon.process.kill();
    mount.cut_power();
    let (daemon, mut totals) = (Daemon::on(&mount.data(), flags), Totals::default());
    load.finish(daemon.address, &mut totals);
    assert!(totals.tables >= 3);
}

#[test]
#[ignore = "needs root, to mount a loop image"]
fn the_server_stops_short_of_a_full_disk() {
    fill_and_free("", 4 << 20);
}

#[test]
#[ignore = "needs root, to mount a loop image"]
fn sled_itself_runs_out_of_room() {
    fill_and_free("--min-free-bytes 0", 200 << 10);
}
