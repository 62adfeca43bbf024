//! The real server under faults, at its limits, and as an operator runs it.
//!
//! The ignored tests need root or libfaketime: `tests/faults/privileged.sh` runs them. The soak
//! has `tests/faults/soak.sh`.

mod crashes;
mod daemon;
mod damage;
mod downtime;
mod exports;
mod full_disk;
mod garbage;
mod growth;
mod limits;
mod load;
mod mount;
mod operating;
mod peer;
mod players;
mod salvage;
mod soak;
mod upkeep;

use std::hash::{BuildHasher, RandomState};

use rollbook_protocol::Hash;
use rollbook_protocol::game::Bot;
use rollbook_protocol::record::entry_hash;

/// A count that a longer run can raise.
fn knob(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |typed| typed.parse().expect(name))
}

fn seeded(seed: usize) -> Bot {
    Bot::new(entry_hash(&Hash::ZERO, &seed.to_be_bytes()))
}

/// Bytes for an id or a token.
fn fresh<const N: usize>() -> [u8; N] {
    let hasher = RandomState::new();
    std::array::from_fn(|index| hasher.hash_one(index) as u8)
}
