//! The real runners, connections and commit code, under seeded faults.
//!
//! `ROLLBOOK_SIM_FAULTS` sets how many faults to run, and `ROLLBOOK_SIM_SEED` the first seed.

mod chance;
mod chat_cases;
mod checker;
mod client;
mod disk;
mod inputs;
mod room_cases;
mod rooms;
mod verdict;
mod witness;
mod world;

use std::panic::catch_unwind;

use world::{Fault, Summary, simulate};

fn knob(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |typed| typed.parse().expect(name))
}

#[test]
fn nothing_that_anybody_saw_is_lost() {
    let (first, wanted) = (knob("ROLLBOOK_SIM_SEED", 0), knob("ROLLBOOK_SIM_FAULTS", 5_000));
    let (mut total, mut seed) = (Summary::default(), first);
    while total.faults.values().sum::<u64>() < wanted {
        let Ok(summary) = catch_unwind(|| simulate(seed, false)) else {
            panic!("to see this again: ROLLBOOK_SIM_SEED={seed} ROLLBOOK_SIM_FAULTS=1");
        };
        total.add(&summary);
        seed += 1;
        if seed % 100 == 0 {
            println!("{} faults before seed {seed}", total.faults.values().sum::<u64>());
        }
    }
    println!("{} faults in seeds {first}..{seed}: {total:?}", total.faults.values().sum::<u64>());
    if wanted >= 5_000 {
        assert_eq!(total.faults.len(), Fault::KINDS, "a kind of fault never happened");
        assert!(total.accepted > 0 && total.timeouts_after_outage > 0 && total.played_out > 0);
        assert!(total.signed > 0 && total.posts > 0 && total.erased > 0);
        assert!(total.holds_across_outage > 0 && total.held_timeouts > 0 && total.waited > 0);
    }
}

#[test]
fn a_seed_gives_the_same_run_again() {
    let run = simulate(1, false);
    assert_eq!(run, simulate(1, false));
    assert_ne!(run.trace, simulate(2, false).trace);
}

#[test]
fn a_disk_that_lies_about_syncing_is_caught() {
    for seed in 0..3 {
        let panic = catch_unwind(|| simulate(seed, true)).expect_err("the lie went unnoticed");
        let complaint = panic.downcast_ref::<String>().expect("a message");
        assert!(complaint.contains("lost or changed"), "{complaint}");
    }
}
