//! The results as Markdown, or as JSON.

mod targets;

use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use crate::figures::Results;
use crate::scenarios::Bench;
use crate::servers::Contender;
use targets::Target;

const COLUMNS: [(&str, &str); 9] = [
    ("Moves/s", "moves_per_s"),
    ("CPU µs a move", "cpu_us_per_move"),
    ("Database's", "database_cpu_us_per_move"),
    ("Bytes a move", "bytes_per_move"),
    ("p50 ms", "p50_ms"),
    ("p99 ms", "p99_ms"),
    ("MiB", "memory_mib"),
    ("Server busy %", "server_busy_percent"),
    ("Load busy %", "load_busy_percent"),
];

#[derive(Serialize)]
pub struct Report {
    machine: String,
    runs: u8,
    #[serde(flatten)]
    results: Results,
    targets: Vec<Target>,
}

impl Report {
    pub fn new(bench: &Bench, results: Results) -> Self {
        let targets = targets::judge(&results, &bench.sizes);
        Self {
            machine: bench.machine.description.clone(),
            runs: bench.sizes.runs,
            results,
            targets,
        }
    }

    fn server_row(&self, contender: &Contender) -> Option<Vec<String>> {
        let figure = |name| self.results.servers.median(&contender.to_string(), name);
        let (server, load) = (figure("server_busy_percent")?, figure("load_busy_percent")?);
        let limit = match (server, load) {
            _ if load >= 90.0 && load > server => "load",
            (85.0.., _) => "server",
            _ => "waiting",
        };
        let cells = COLUMNS.map(|(_, name)| figure(name).map(number).unwrap_or_default());
        Some([contender.to_string()].into_iter().chain(cells).chain([limit.into()]).collect())
    }

    fn witnessed_row(&self, subject: &str) -> Option<Vec<String>> {
        let figure = |name| self.results.scenarios.median(&format!("witnessed/{subject}"), name);
        let names = ["p50_ms", "p99_ms", "cpu_us_per_move", "witness_cpu_us_per_move"];
        let cells = names.map(|name| figure(name).map(number).unwrap_or_default());
        figure("p50_ms").map(|_| [subject.into()].into_iter().chain(cells).collect())
    }

    fn steady_row(&self, contender: &Contender) -> Option<Vec<String>> {
        let figure = |name| self.results.scenarios.median(&format!("steady/{contender}"), name);
        let cells = ["p50_ms", "p99_ms", "cpu_us_per_move", "bytes_per_move"].map(figure);
        [Some(contender.to_string())]
            .into_iter()
            .chain(cells.map(|cell| cell.map(number)))
            .collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}. Runs for each median: {}.", self.machine, self.runs)?;
        let headings = [&["Server"], &COLUMNS.map(|(heading, _)| heading)[..], &["Limit"]].concat();
        table(f, &headings, Contender::value_variants().iter().filter_map(|c| self.server_row(c)))?;
        let headings = ["At a steady rate", "p50 ms", "p99 ms", "CPU µs a move", "Bytes a move"];
        table(f, &headings, Contender::value_variants().iter().filter_map(|c| self.steady_row(c)))?;
        let headings = ["One table", "p50 ms", "p99 ms", "CPU µs a move", "Witness's"];
        let subjects = [
            "token/ordinary",
            "token/witnessed",
            "signed/ordinary",
            "signed/witnessed",
            "20-at-once/ordinary",
            "20-at-once/far",
        ];
        table(
            f,
            &headings,
            subjects.into_iter().filter_map(|subject| self.witnessed_row(subject)),
        )?;
        table(
            f,
            &["What", "From", "Measured", "Target", ""],
            self.targets.iter().map(Target::row),
        )?;
        self.results
            .not_run
            .iter()
            .try_for_each(|(what, why)| writeln!(f, "\nNot run: {what}. {why}."))
    }
}

fn table(
    f: &mut fmt::Formatter,
    headings: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let mut rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return Ok(());
    }
    rows.insert(0, headings.iter().map(|&heading| heading.into()).collect());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..headings.len()).filter_map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    writeln!(f)?;
    for row in rows {
        row.iter().zip(&widths).try_for_each(|(cell, &width)| write!(f, "| {cell:width$} "))?;
        writeln!(f, "|")?;
    }
    Ok(())
}

/// With about three digits that mean something.
fn number(value: f64) -> String {
    let decimals = [100.0, 10.0].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}
