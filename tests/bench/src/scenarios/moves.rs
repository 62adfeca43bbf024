//! What a move costs, and how long it takes.

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::time::{sleep, timeout};

use super::Bench;
use crate::figures::{Figures, Results, Runs, percentile_ms, us_each};
use crate::load::{self, Table};
use crate::postgres::{self, Postgres};
use crate::process::Stat;
use crate::servers::{Contender, Server};
use crate::socket::bytes_received;

const PATIENCE: Duration = Duration::from_secs(60);
const TABLES: usize = 200;
const STEADY_TABLES: usize = 1_500;
const STEADY_RATE: u32 = 2_000;
const STEADY_CONTENDERS: [Contender; 5] = [
    Contender::Relay,
    Contender::RollbookBrowser,
    Contender::Rollbook,
    Contender::Colyseus,
    Contender::ColyseusBun,
];

/// The contenders take turns, so that a slow spell of the machine does not fall on one alone.
pub async fn flat_out(bench: &Bench, contenders: &[Contender], results: &mut Results) {
    for _ in 0..bench.sizes.runs {
        for &contender in contenders {
            if let (true, Err(why)) = (contender.needs_postgres(), postgres::programs()) {
                results.not_run.insert(contender.to_string(), why.to_string());
                continue;
            }
            let run = async {
                let server = Server::start(&bench.machine, contender).await?;
                let tables = server.tables(TABLES).await?;
                measure(&server, tables, bench.sizes.warm_up, bench.sizes.window).await
            };
            let name = contender.to_string();
            if let Some(figures) = results.unless_failed(&name, timeout(PATIENCE, run).await) {
                results.servers.add(&name, figures);
            }
        }
    }
}

/// The clocks at one moment.
struct Reading {
    at: Instant,
    server: Duration,
    database: Option<Duration>,
    load: Duration,
    bytes: usize,
}

impl Reading {
    fn of(server: &Server) -> Result<Self> {
        let database = server.database.as_ref().map(Postgres::cpu).transpose()?;
        let (load, bytes) = (Stat::own()?.cpu, bytes_received());
        Ok(Self { at: Instant::now(), server: server.cpu()?, database, load, bytes })
    }
}

/// Plays flat out, and counts the moves that are done within the window.
pub async fn measure(
    server: &Server,
    tables: Vec<Table>,
    warm_up: Duration,
    window: Duration,
) -> Result<Figures> {
    let watch = async {
        sleep(warm_up).await;
        let before = Reading::of(server)?;
        sleep(window).await;
        Ok((before, Reading::of(server)?, server.resident_mib()?))
    };
    let ((before, after, memory), moves) = load::flat_out(tables, watch).await?;
    let within = moves.into_iter().filter(|(done, _)| (before.at..after.at).contains(done));
    let times: Vec<_> = within.map(|(_, time)| time).collect();
    ensure!(!times.is_empty(), "no move was done in {window:?}");
    let (window, cpu) = (after.at - before.at, after.server - before.server);
    let database = after.database.zip(before.database).map(|(after, before)| after - before);
    let mut figures = Figures::from([
        ("moves_per_s", times.len() as f64 / window.as_secs_f64()),
        ("cpu_us_per_move", us_each(cpu, times.len())),
        ("bytes_per_move", (after.bytes - before.bytes) as f64 / times.len() as f64),
        ("p50_ms", percentile_ms(&times, 50)),
        ("p99_ms", percentile_ms(&times, 99)),
        ("memory_mib", memory),
        (
            "server_busy_percent",
            100.0 * (cpu + database.unwrap_or_default()).div_duration_f64(window),
        ),
        ("load_busy_percent", 100.0 * (after.load - before.load).div_duration_f64(window)),
    ]);
    figures.extend(database.map(|cpu| ("database_cpu_us_per_move", us_each(cpu, times.len()))));
    Ok(figures)
}

pub async fn steady(bench: &Bench, runs: &mut Runs) -> Result<()> {
    for _ in 0..bench.sizes.runs {
        for contender in STEADY_CONTENDERS {
            let server = Server::start(&bench.machine, contender).await?;
            let tables = server.tables(STEADY_TABLES).await?;
            let (before, bytes) = (server.cpu()?, bytes_received());
            let times = load::steady(tables, STEADY_RATE, bench.sizes.steady_window).await?;
            let mut figures = latencies(&times);
            figures.insert("cpu_us_per_move", us_each(server.cpu()? - before, times.len()));
            figures
                .insert("bytes_per_move", (bytes_received() - bytes) as f64 / times.len() as f64);
            runs.add(&format!("steady/{contender}"), figures);
        }
        runs.add("steady/append", latencies(&bare_appends(bench)?));
    }
    Ok(())
}

fn latencies(times: &[Duration]) -> Figures {
    [("p50_ms", percentile_ms(times, 50)), ("p99_ms", percentile_ms(times, 99))].into()
}

/// The least that storing a move can take.
fn bare_appends(bench: &Bench) -> Result<Vec<Duration>> {
    let folder = bench.machine.folder()?;
    let (mut file, mut times) = (File::create(folder.path().join("log"))?, Vec::new());
    let end = Instant::now() + bench.sizes.window / 3;
    while Instant::now() < end {
        let began = Instant::now();
        file.write_all(&[7; 256])?;
        file.sync_data()?;
        times.push(began.elapsed());
    }
    Ok(times)
}
