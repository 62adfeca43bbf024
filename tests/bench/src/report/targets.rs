//! The targets, and whether a run met them.

use serde::Serialize;

use super::number;
use crate::figures::{Results, Runs};
use crate::scenarios::Sizes;

/// What "no slower" and "linear" allow for the noise between two timings.
const NOISE: f64 = 1.2;
/// A move that takes longer than this has been stalled.
const STALL_MS: f64 = 50.0;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Bound {
    AtMost(f64),
    AtLeast(f64),
}
use Bound::{AtLeast, AtMost};

#[derive(Serialize)]
pub struct Target {
    what: String,
    /// The figures that a ratio is made of.
    from: String,
    measured: f64,
    unit: &'static str,
    target: Bound,
    met: bool,
}

impl Target {
    fn new(what: &str, measured: Option<f64>, unit: &'static str, target: Bound) -> Option<Self> {
        let measured = measured?;
        let met = match target {
            AtMost(most) => measured <= most,
            AtLeast(least) => measured >= least,
        };
        Some(Self { what: what.into(), from: String::new(), measured, unit, target, met })
    }

    fn ratio(what: &str, pair: [Option<f64>; 2], unit: &str, target: Bound) -> Option<Self> {
        let (ours, base) = (pair[0]?, pair[1]?);
        let from = format!("{} / {} {unit}", number(ours), number(base));
        Some(Self { from, ..Self::new(what, Some(ours / base), "x", target)? })
    }

    pub fn row(&self) -> Vec<String> {
        let Self { what, from, measured, unit, .. } = self;
        let target = match self.target {
            AtMost(most) => format!("at most {most}{unit}"),
            AtLeast(least) => format!("at least {least}{unit}"),
        };
        let verdict = if self.met { "met" } else { "MISSED" };
        vec![
            what.clone(),
            from.clone(),
            format!("{}{unit}", number(*measured)),
            target,
            verdict.into(),
        ]
    }
}

/// Those whose scenarios were run.
pub fn judge(results: &Results, sizes: &Sizes) -> Vec<Target> {
    let runs = &results.scenarios;
    let all = moves(&results.servers).into_iter().chain(crowds(runs)).chain(audit(runs));
    let all = all.chain(stored(runs, sizes.stored_games)).chain(long(runs, sizes.entries));
    let all = all.chain(long_reading(runs, sizes.entries));
    all.chain(room(runs, sizes.room_games)).chain(witnessed(runs)).flatten().collect()
}

fn moves(servers: &Runs) -> [Option<Target>; 6] {
    let pair = |names: [&str; 2], figure| names.map(|name| servers.median(name, figure));
    let cpu =
        |what, names, most| Target::ratio(what, pair(names, "cpu_us_per_move"), "µs", AtMost(most));
    let rate = |what, rival, least| {
        Target::ratio(what, pair(["rollbook", rival], "moves_per_s"), "a second", AtLeast(least))
    };
    let bytes = servers.median("rollbook-browser", "bytes_per_move");
    [
        cpu("CPU a browser's move, to the relay's", ["rollbook-browser", "relay"], 2.5),
        cpu("CPU a move on bincode, to the relay's", ["rollbook", "relay"], 1.4),
        cpu("CPU a move on bincode, to Colyseus's on Bun", ["rollbook", "colyseus-bun"], 1.0),
        Target::new("Bytes a browser's move, to all six", bytes, "", AtMost(5000.0)),
        rate("Moves/s, to boardgame.io's in memory", "boardgame.io", 2.5),
        rate("Moves/s, to boardgame.io's on FlatFile", "boardgame.io-flatfile", 10.0),
    ]
}

fn crowds(runs: &Runs) -> [Option<Target>; 4] {
    let p99 = |name| runs.median(&format!("steady/{name}"), "p99_ms");
    let floor = p99("relay").zip(p99("append")).map(|(relay, append)| relay + append);
    let idle = "Memory for each of 10000 idle connections";
    let delivery = ["rollbook", "relay"]
        .map(|name| runs.median(&format!("spectators/{name}"), "cpu_us_per_delivery"));
    let steady = "p99 at 2000 moves/s, to the relay's plus a synced append's";
    let bytes = ["big/64", "big/6"].map(|name| runs.median(name, "bytes_per_move_each"));
    [
        Target::ratio("Bytes a move to each browser, at 64 players to 6", bytes, "B", AtMost(1.5)),
        Target::ratio(steady, [p99("rollbook"), floor], "ms", AtMost(10.0)),
        Target::new(idle, runs.median("idle", "kib_per_connection"), " KiB", AtMost(20.0)),
        Target::ratio(
            "CPU a delivery to 1000 spectators, to the relay's",
            delivery,
            "µs",
            AtMost(1.5),
        ),
    ]
}

fn audit(runs: &Runs) -> [Option<Target>; 2] {
    let figure = |name| runs.median("audit", name);
    let cpu = ["audit_us_per_signature", "verify_us_per_signature"].map(figure);
    [
        Target::ratio("CPU of an audit, to its signatures' alone", cpu, "µs", AtMost(1.5)),
        Target::new("Cores that the audit keeps busy", figure("cores_used"), "", AtLeast(1.5)),
    ]
}

fn stored(runs: &Runs, many: usize) -> [Option<Target>; 5] {
    let few = many / 10;
    let pair = |name| [many, few].map(|games| runs.median(&format!("stored/{games}"), name));
    let (alone, both) = (format!("{many} games"), format!("{many} games to {few}"));
    let memory =
        |what, name| Target::new(&format!("{alone}: {what}"), pair(name)[0], " MiB", AtMost(256.0));
    let first_move = pair("first_move_s");
    [
        memory("peak memory while they are played", "peak_while_filling_mib"),
        memory("peak memory after `kill -9`", "peak_mib"),
        Target::ratio(&format!("{both}: listing"), pair("listing_ms"), "ms", AtMost(NOISE)),
        Target::ratio(
            &format!("{both}: first move after `kill -9`"),
            first_move,
            "s",
            AtMost(10.0 * NOISE),
        ),
        Target::new(
            &format!("{alone}: first move after `kill -9`"),
            first_move[0],
            " s",
            AtMost(5.0),
        ),
    ]
}

fn long(runs: &Runs, many: u64) -> [Option<Target>; 4] {
    let figure = |entries, name| runs.median(&format!("long/{entries}"), name);
    let against = |few, what, name, most| {
        let pair = [figure(many, name), figure(few, name)];
        Target::ratio(&format!("{many} entries to {few}: {what}"), pair, "µs", AtMost(most))
    };
    let stall = format!("{many} entries: another table's slowest move meanwhile");
    [
        against(100, "CPU a move", "cpu_us_per_move", 1.5),
        against(many / 10, "resuming, for each entry", "resume_us_per_entry", NOISE),
        against(many / 10, "catching up, for each entry", "catch_up_us_per_entry", NOISE),
        Target::new(&stall, figure(many, "neighbour_slowest_ms"), " ms", AtMost(STALL_MS)),
    ]
}

fn long_reading(runs: &Runs, many: u64) -> [Option<Target>; 6] {
    [
        ("a board from the first `status`", "first_status_board_ms", " ms", 1000.0),
        ("a board from the second", "second_status_board_ms", " ms", 1000.0),
        ("peak memory of the first", "first_status_mib", " MiB", 64.0),
        ("peak memory of the second", "second_status_mib", " MiB", 64.0),
        ("peak memory of `summary`", "summary_mib", " MiB", 64.0),
        ("the server's growth for a summary", "http_summary_growth_mib", " MiB", 64.0),
    ]
    .map(|(what, name, unit, most)| {
        let figure = runs.median(&format!("long/{many}"), name);
        Target::new(&format!("{many} entries: {what}"), figure, unit, AtMost(most))
    })
}

fn room(runs: &Runs, many: usize) -> [Option<Target>; 2] {
    [("its page", "page_ms"), ("taking a result", "result_ms")].map(|(what, name)| {
        let pair = [many, many / 10].map(|games| runs.median(&format!("room/{games}"), name));
        let what = format!("A room of {many} games to one of {}: {what}", many / 10);
        Target::ratio(&what, pair, "ms", AtMost(2.0))
    })
}

fn witnessed(runs: &Runs) -> [Option<Target>; 2] {
    ["token", "signed"].map(|seats| {
        let time = |kind| runs.median(&format!("witnessed/{seats}/{kind}"), "p50_ms");
        let what = format!("A witnessed move from a {seats} seat, to an ordinary one");
        Target::ratio(&what, ["witnessed", "ordinary"].map(time), "ms", AtMost(2.5))
    })
}

#[test]
fn a_miss_is_shown_as_one_and_what_was_not_run_is_not_judged() {
    let mut results = Results::default();
    for (name, cpu) in [("rollbook-browser", 125.0), ("rollbook", 80.0), ("relay", 50.0)] {
        results.servers.add(name, [("cpu_us_per_move", cpu)].into());
    }
    let rows: Vec<_> =
        judge(&results, &Sizes::FULL).iter().map(|t| t.row()[1..].join("; ")).collect();
    let expected =
        ["125 / 50.0 µs; 2.50x; at most 2.5x; met", "80.0 / 50.0 µs; 1.60x; at most 1.4x; MISSED"];
    assert_eq!(rows, expected);
}
