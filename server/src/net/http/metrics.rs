//! The page that Prometheus reads.

use crate::hub::Hub;
use crate::metrics::Counter;

/// In the text exposition format.
pub(super) fn render(hub: &Hub) -> String {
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
        ("connections", "Open connections.", hub.limiter.connections() as f64),
        ("tables_unfinished", "Tables that have not ended.", hub.limiter.tables() as f64),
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
        ("holds_total", "Inputs held for witnesses.", counter(&counts.holds)),
        (
            "hold_seconds_total",
            "Time spent in holds that are over.",
            counter(&counts.hold_ms) / 1e3,
        ),
        (
            "waiting_inputs_total",
            "Inputs that came during a hold, and waited.",
            counter(&counts.waiting_inputs),
        ),
        ("room_entries_total", "Entries stored in rooms' logs.", counter(&counts.room_entries)),
        ("room_results_total", "Results recorded in rooms.", counter(&counts.room_results)),
        ("rooms_loaded", "Rooms in memory.", hub.rooms.loaded() as f64),
        ("tables_loaded", "Tables in memory.", hub.tables.loaded() as f64),
        (
            "tables_set_aside",
            "Tables found damaged since the start.",
            hub.tables.set_aside_count() as f64,
        ),
        (
            "store_damaged",
            "1 if a part of the data folder cannot be read.",
            f64::from(u8::from(hub.store.damage().is_some())),
        ),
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
