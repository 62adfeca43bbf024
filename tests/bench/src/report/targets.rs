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
    all.chain(stored(runs, sizes.stored_games)).chain(long(runs, sizes.entries)).flatten().collect()
}

fn moves(servers: &Runs) -> [Option<Target>; 5] {
    let pair = |names: [&str; 2], figure| names.map(|name| servers.median(name, figure));
    let cpu =
        |what, names, most| Target::ratio(what, pair(names, "cpu_us_per_move"), "µs", AtMost(most));
    let rate = |what, rival, least| {
        Target::ratio(what, pair(["rollbook", rival], "moves_per_s"), "a second", AtLeast(least))
    };
    [
        cpu("CPU a move, to Colyseus's", ["rollbook", "colyseus"], 1.0),
        cpu("CPU a signed move, to Colyseus's", ["rollbook-signed", "colyseus"], 1.5),
        rate("Moves/s, to boardgame.io's in memory", "boardgame.io", 2.5),
        rate("Moves/s, to boardgame.io's on FlatFile", "boardgame.io-flatfile", 10.0),
        cpu("CPU a move on JSON, to bincode's", ["rollbook-json", "rollbook"], 2.0),
    ]
}

fn crowds(runs: &Runs) -> [Option<Target>; 3] {
    let p99 = |name| runs.median(&format!("steady/{name}"), "p99_ms");
    let floor = p99("relay").zip(p99("append")).map(|(relay, append)| relay + append);
    let idle = "Memory for each of 10000 idle connections";
    let delivery = ["rollbook", "relay"]
        .map(|name| runs.median(&format!("spectators/{name}"), "cpu_us_per_delivery"));
    let steady = "p99 at 2000 moves/s, to the relay's plus a synced append's";
    [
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

#[test]
fn a_miss_is_shown_as_one_and_what_was_not_run_is_not_judged() {
    let mut results = Results::default();
    for (name, cpu) in [("rollbook", 50.0), ("rollbook-signed", 80.0), ("colyseus", 50.0)] {
        results.servers.add(name, [("cpu_us_per_move", cpu)].into());
    }
    let rows: Vec<_> =
        judge(&results, &Sizes::FULL).iter().map(|t| t.row()[1..].join("; ")).collect();
    let expected =
        ["50.0 / 50.0 µs; 1.00x; at most 1x; met", "80.0 / 50.0 µs; 1.60x; at most 1.5x; MISSED"];
    assert_eq!(rows, expected);
}
