//! `kill -9` and power cuts, under load.

use std::path::Path;
use std::time::{Duration, Instant};

use rollbook_protocol::view::Phase;
use rollbook_tests::Running;

use crate::daemon::{Daemon, server};
use crate::load::{Load, Moment, Totals};
use crate::mount::Mount;
use crate::{knob, seeded};

const MOMENTS: [Moment; 4] =
    [Some(Phase::Lobby), Some(Phase::Playing), Some(Phase::Finished), None];
/// A long run starts a new data folder this often, so that each round stays cheap.
const ROUNDS_A_FOLDER: usize = 20;
/// The hosts are faster than any person.
const FLAGS: &str = "--creations-per-minute 1000000 --inputs-per-minute 10000000";

/// Kills the server under load. On every fourth round, it also dies while it is starting.
fn kill_under_load(data: &Path, load: &mut Load, round: usize, after_each: impl Fn()) {
    let (mut chance, began) = (seeded(round), Instant::now());
    let mut daemon = Daemon::on(data, FLAGS);
    let start_took = began.elapsed();
    load.run(daemon.address, |moments| {
        let wanted = MOMENTS[round % MOMENTS.len()];
        moments.iter().skip(chance.below(20)).find(|&moment| moment == wanted);
        std::thread::sleep(Duration::from_micros(chance.below(2000) as u64));
        daemon.process.kill();
    });
    after_each();
    if round % 4 == 3 {
        let mut starting = Running::spawn(&mut server(data, FLAGS));
        std::thread::sleep(start_took * chance.below(100) as u32 / 100);
        starting.kill();
        after_each();
    }
}

fn batches(rounds: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..rounds)
        .step_by(ROUNDS_A_FOLDER)
        .map(move |first| first..rounds.min(first + ROUNDS_A_FOLDER))
}

#[test]
fn kill_9_in_any_phase_loses_nothing() {
    let mut totals = Totals::default();
    for rounds in batches(knob("ROLLBOOK_KILLS", 8)) {
        let (folder, mut load) = (tempfile::tempdir().unwrap(), Load::new(false));
        for round in rounds.clone() {
            kill_under_load(folder.path(), &mut load, round, || {});
        }
        let daemon = Daemon::on(folder.path(), FLAGS);
        load.finish(daemon.address, &mut totals);
        println!("{} kills under load: {totals:?}", rounds.end);
    }
    assert!(totals.tables > 3);
}

#[test]
#[ignore = "needs root, to mount a loop image"]
fn a_power_cut_loses_nothing() {
    let mut totals = Totals::default();
    for rounds in batches(knob("ROLLBOOK_POWER_CUTS", 8)) {
        let (mount, mut load) = (Mount::new(256), Load::new(true));
        for round in rounds.clone() {
            kill_under_load(&mount.data(), &mut load, round, || mount.cut_power());
        }
        let daemon = Daemon::on(&mount.data(), FLAGS);
        load.finish(daemon.address, &mut totals);
        let blobs = std::fs::read_dir(mount.data().join("sled/blobs")).unwrap().count();
        assert_eq!(blobs, 0, "sled has made files that nobody syncs");
        println!("{} power cuts under load: {totals:?}", rounds.end);
    }
    assert!(totals.largest_entry > 4096, "nothing took several values");
}
