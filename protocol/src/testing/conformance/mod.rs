//! The checks that every game must pass, over seeded random play.

mod offers;
mod play;
mod secrecy;
mod setup;
mod watchers;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::game::{Game, Games};

const GAMES: &str = "ROLLBOOK_CONFORMANCE_GAMES";
const ONLY: &str = "ROLLBOOK_CONFORMANCE_ONLY";
const QUICK: u64 = 30;

/// Plays seeded random games of `G`, from its smallest table to its largest and with random
/// options. Silence, quitting, substitutes, rulings and illegal moves are mixed in. It checks that:
///
/// - the game always ends;
/// - every offered move is accepted and no other, and a refused one changes nothing;
/// - the fold of the events equals the live state after every entry;
/// - a viewer's fold of what they may see gives their board, prompt, refusals and bot's move;
/// - other viewers cannot tell two secret moves apart, and who gets a secret depends on none;
/// - the transcript audits.
///
/// It plays 30 games, or `ROLLBOOK_CONFORMANCE_GAMES`, every fourth with witnessed dice.
/// `ROLLBOOK_CONFORMANCE_ONLY=N` plays game N alone.
///
/// # Panics
/// At the first failure, with the number of the game and the end of its story.
pub fn conformance<G: Game>() {
    let number = |name: &str| {
        let text = std::env::var(name).ok()?;
        Some(text.trim().parse::<u64>().unwrap_or_else(|_| panic!("{name} must be a whole number")))
    };
    let numbers = number(ONLY).map_or(0..number(GAMES).unwrap_or(QUICK), |only| only..only + 1);
    let games = Games::default().with::<G>();
    let next = AtomicU64::new(numbers.start);
    let work = || {
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number >= numbers.end {
                return None;
            }
            let mut trial = setup::trial(&games, &G::info(), number);
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| trial.play_out())) {
                next.store(numbers.end, Ordering::Relaxed);
                let said = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref().copied());
                return Some(format!(
                    "{}\nRepeat it with {ONLY}={number}.\n{}",
                    said.unwrap_or("a panic"),
                    trial.describe()
                ));
            }
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let failure = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().find_map(|worker| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    });
    if let Some(failure) = failure {
        panic!("{} does not conform: {failure}", G::info().id);
    }
}
