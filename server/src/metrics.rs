//! Counts for Prometheus. None names a table or a person.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, n: u64) {
        self.0.fetch_add(n, Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Metrics {
    pub entries: Counter,
    pub room_entries: Counter,
    pub room_results: Counter,
    pub holds: Counter,
    pub hold_ms: Counter,
    pub waiting_inputs: Counter,
    pub commits: Counter,
    pub commit_micros: Counter,
    pub failed_commits: Counter,
    pub refusals: Counter,
    pub limits_reached: Counter,
    pub dropped_connections: Counter,
    pub relays: Counter,
    pub notices_sent: Counter,
    pub notices_failed: Counter,
}
