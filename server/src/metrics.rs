//! Counts for Prometheus. None names a table or a person.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::hub::Hub;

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

/// In the text exposition format.
pub(crate) fn render(hub: &Hub) -> String {
    let counts = &hub.metrics;
    let counter = |counter: &Counter| counter.get() as f64;
    let series = [
        ("entries_total", "Entries stored.", counter(&counts.entries)),
        ("commits_total", "Groups of changes synced to disk.", counter(&counts.commits)),
        (
            "commit_seconds_total",
            "Time spent writing and syncing.",
            counter(&counts.commit_micros) / 1e6,
        ),
        (
            "failed_commits_total",
            "Groups that could not be stored.",
            counter(&counts.failed_commits),
        ),
        ("refusals_total", "Messages refused.", counter(&counts.refusals)),
        (
            "limits_reached_total",
            "Messages and connections refused for a limit.",
            counter(&counts.limits_reached),
        ),
        (
            "dropped_connections_total",
            "Connections lost, or dropped for silence.",
            counter(&counts.dropped_connections),
        ),
        ("notices_sent_total", "Webhook notices delivered.", counter(&counts.notices_sent)),
        ("notices_failed_total", "Webhook notices given up.", counter(&counts.notices_failed)),
        (
            "downtime_seconds_total",
            "Downtime given back to players.",
            hub.clock.read().down as f64 / 1e3,
        ),
        ("connections", "Open connections.", hub.gate.connections() as f64),
        ("tables_unfinished", "Tables that have not ended.", hub.gate.tables() as f64),
        (
            "nodes",
            "Servers that share the store, as far as this one knows.",
            hub.store.cluster.as_ref().map_or(1, |cluster| cluster.lease.nodes()) as f64,
        ),
        (
            "relays_total",
            "Requests and subscriptions passed to another node.",
            counter(&counts.relays),
        ),
        ("tables_loaded", "Tables in memory.", hub.loaded() as f64),
        ("tables_set_aside", "Tables found damaged since the start.", hub.set_aside_count() as f64),
        (
            "store_writable",
            "1 if moves can be stored.",
            f64::from(u8::from(hub.store.check_writable().is_ok())),
        ),
    ];
    let lines = series.map(|(name, help, value)| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        format!("# HELP rollbook_{name} {help}\n# TYPE rollbook_{name} {kind}\nrollbook_{name} {value}\n")
    });
    lines.concat()
}
