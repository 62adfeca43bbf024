//! One table with very many entries: a move at it, resuming it, and catching up with it.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Bench, long_reading};
use crate::figures::{Figures, Runs, ms, percentile_ms, us_each};
use crate::load::{self, Table};
use crate::machine::Cores;
use crate::players::{Client, Encoding, SEATS, rollbook};
use crate::process::Process;
use crate::servers::{Contender, start_rollbook};

/// A young table is measured over this many moves, around its hundredth entry.
const SPELL: usize = 96;
const YOUNG_MOVES: u64 = 42;

pub async fn entries(bench: &Bench, runs: &mut Runs) -> Result<()> {
    let (folder, most) = (bench.machine.folder()?, bench.sizes.entries);
    let start = || start_rollbook(&bench.machine, Cores::Server, None, folder.path());
    let server = start()?;
    let mut long = table_after(&server, most).await?;
    let spells = bench.sizes.window.as_millis() as usize / 100;
    for _ in 0..bench.sizes.runs {
        let mut young = Vec::new();
        for _ in 0..spells {
            young.push(table_after(&server, YOUNG_MOVES).await?);
        }
        runs.add("long/100", move_cost(&server, &mut young, SPELL).await?);
        let figures = move_cost(&server, std::slice::from_mut(&mut long), spells * SPELL).await?;
        runs.add(&format!("long/{most}"), figures);
    }
    let shorter = table_after(&server, most / 10).await?;
    drop(server);
    for _ in 0..bench.sizes.runs {
        for (entries, table) in [(most / 10, &shorter), (most, &long)] {
            runs.add(&format!("long/{entries}"), come_back(&start()?, table).await?);
        }
        let figures = long_reading::commands(bench, &start()?, &long.name).await?;
        runs.add(&format!("long/{most}"), figures);
    }
    Ok(())
}

async fn table_after(server: &Process, moves: u64) -> Result<Table> {
    let mut table =
        rollbook::table(&[&server.address], Contender::Rollbook.manner(), SEATS).await?;
    table.hurry_to(moves).await?;
    Ok(table)
}

/// One move at a time, so each has a sync to itself.
async fn move_cost(server: &Process, tables: &mut [Table], each: usize) -> Result<Figures> {
    let (before, mut times) = (server.cpu()?, Vec::new());
    for table in tables {
        for _ in 0..each {
            let began = Instant::now();
            table.play().await?;
            times.push(began.elapsed());
        }
    }
    let cpu = us_each(server.cpu()? - before, times.len());
    Ok([("cpu_us_per_move", cpu), ("p50_ms", percentile_ms(&times, 50))].into())
}

/// Loads a table on a server that has just started, and reads it all, while a neighbour plays.
async fn come_back(server: &Process, table: &Table) -> Result<Figures> {
    let (code, neighbour) = (rollbook::code(&table.name)?, table_after(server, 0).await?);
    let mut reader = Client::connect(&server.address, Encoding::Bincode, false).await?;
    let read = async {
        let began = Instant::now();
        reader.subscribe(code, None).await?;
        let resumed = began.elapsed();
        reader.subscribe(code, Some(0)).await?;
        Ok((resumed, began.elapsed() - resumed))
    };
    let ((resumed, caught_up), moves) = load::flat_out(vec![neighbour], read).await?;
    ensure!(reader.last_seen() > table.moves, "entries are missing");
    let times: Vec<Duration> = moves.into_iter().map(|(_, time)| time).collect();
    Ok(Figures::from([
        ("resume_ms", ms(resumed)),
        ("catch_up_ms", ms(caught_up)),
        ("resume_us_per_entry", us_each(resumed, table.moves as usize)),
        ("catch_up_us_per_entry", us_each(caught_up, table.moves as usize)),
        ("neighbour_slowest_ms", percentile_ms(&times, 100)),
    ]))
}
