//! A harness for tests of the real `rollbook` and `rollbook-server` binaries.
//!
//! ```no_run
//! let server = rollbook_tests::Server::start();
//! let (host, ann) = (server.person(), server.person());
//! let table = host.create("follow-the-leader --bots 4");
//! ann.run(&format!("join {table} --name Ann")).ok().says("You are Ann");
//! assert_eq!(ann.status(&table)["phase"], "lobby");
//! ```
//!
//! Everything panics on failure, with the output so far. Every process is killed when its handle
//! is dropped.

mod binaries;
mod high_roll;
mod mock;
mod person;
mod process;
mod server;
mod stored;
mod visitor;

use std::time::{Duration, Instant};

pub use binaries::{command, with_memory_cap};
pub use high_roll::with_high_roll;
pub use mock::{Mock, MockState};
pub use person::Person;
pub use process::{Output, Running};
pub use server::Server;
pub use stored::{Stored, StoredGame};
pub use visitor::{Identity, Seat, Visitor};

/// Long enough for a machine that is busy with other things.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Asks until there is an answer.
#[track_caller]
pub fn wait_until<T>(what: &str, ask: impl FnMut() -> Option<T>) -> T {
    poll(ask).unwrap_or_else(|| panic!("gave up waiting until {what}"))
}

fn poll<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match ask() {
            None if began.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(10)),
            answer => return answer,
        }
    }
}

/// The strings in a JSON array.
#[track_caller]
pub fn strings(array: &serde_json::Value) -> Vec<String> {
    serde_json::from_value(array.clone()).expect("an array of strings")
}
