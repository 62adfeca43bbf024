//! What somebody waits for at a very long table: `rollbook status`, and its summary.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::Bench;
use crate::figures::{Figures, ms};
use crate::machine::{Cores, built};
use crate::process::{Process, mib};

/// A process that has ended has no figures, so its peak is read this often while it runs.
const SAMPLE: Duration = Duration::from_millis(2);

struct Run {
    /// Until its first line. A board is printed all at once.
    first_line: Duration,
    time: Duration,
    peak_mib: f64,
    bytes: usize,
}

/// The server has just started, so the first status also waits for it to load the table.
pub async fn commands(bench: &Bench, server: &Process, table: &str) -> Result<Figures> {
    let homes = bench.machine.folder()?;
    let run =
        |home: &str, command: &str| run(bench, server, &homes.path().join(home), command, table);
    let (first, second) = (run("one", "status")?, run("one", "status")?);
    let summary = run("other", "summary")?;

    let (before, mut most, mut bytes) = (server.resident_mib()?, 0.0, 0);
    let http = reqwest::Client::builder().no_proxy().build()?;
    let url = format!("http://{}/api/tables/{table}/summary?format=text", server.address);
    let mut response = http.get(url).send().await?.error_for_status()?;
    while let Some(piece) = response.chunk().await? {
        (most, bytes) = (server.resident_mib()?.max(most), bytes + piece.len());
    }
    ensure!(bytes == summary.bytes, "the summaries have {bytes} and {} bytes", summary.bytes);
    Ok(Figures::from([
        ("first_status_board_ms", ms(first.first_line)),
        ("first_status_checked_ms", ms(first.time)),
        ("first_status_mib", first.peak_mib),
        ("second_status_board_ms", ms(second.first_line)),
        ("second_status_checked_ms", ms(second.time)),
        ("second_status_mib", second.peak_mib),
        ("summary_ms", ms(summary.time)),
        ("summary_mib", summary.peak_mib),
        ("summary_text_mib", bytes as f64 / f64::from(1 << 20)),
        ("http_summary_growth_mib", (most - before).max(0.0)),
    ]))
}

fn run(bench: &Bench, server: &Process, home: &Path, command: &str, table: &str) -> Result<Run> {
    let mut rollbook = bench.machine.command(Cores::All, built("rollbook")?);
    rollbook.args([command, table, "--server", &format!("http://{}", server.address)]);
    let began = Instant::now();
    let mut child = rollbook.arg("--home").arg(home).stdout(Stdio::piped()).spawn()?;
    let printed = BufReader::new(child.stdout.take().context("no pipe")?);
    let reader = std::thread::spawn(move || {
        let mut lengths = printed.split(b'\n').map_while(Result::ok).map(|line| line.len() + 1);
        let (first, at) = (lengths.next().unwrap_or(0), began.elapsed());
        (at, first + lengths.sum::<usize>())
    });
    let mut peak_mib = 0.0;
    let status = loop {
        peak_mib = mib(child.id(), "VmHWM").unwrap_or(peak_mib);
        match child.try_wait()? {
            Some(status) => break status,
            None => std::thread::sleep(SAMPLE),
        }
    };
    let time = began.elapsed();
    ensure!(status.success(), "`rollbook {command}` ended with {status}");
    let (first_line, bytes) = reader.join().ok().context("its output could not be read")?;
    Ok(Run { first_line, time, peak_mib, bytes })
}
