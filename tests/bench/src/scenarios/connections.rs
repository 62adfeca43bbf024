//! What connections cost: idle ones, spectators, and the players of a big table.

use std::time::Duration;

use anyhow::Result;
use rollbook_protocol::limits;

use super::{Bench, moves};
use crate::figures::Runs;
use crate::players::{SEATS, relay, rollbook};
use crate::servers::{Contender, Server};
use crate::socket::bytes_received;

const IDLE_CONNECTIONS: usize = 10_000;
const SPECTATORS: usize = 1_000;

/// They are players in browsers, at games that have started, so their tables are counted too.
pub async fn idle(bench: &Bench, runs: &mut Runs) -> Result<()> {
    for _ in 0..bench.sizes.runs {
        let server = Server::start(&bench.machine, Contender::RollbookBrowser).await?;
        let before = server.resident_mib()?;
        let tables = server.tables(IDLE_CONNECTIONS.div_ceil(SEATS)).await?;
        let kib = (server.resident_mib()? - before) * 1024.0 / (tables.len() * SEATS) as f64;
        runs.add("idle", [("kib_per_connection", kib)].into());
    }
    Ok(())
}

pub async fn spectators(bench: &Bench, runs: &mut Runs) -> Result<()> {
    for _ in 0..bench.sizes.runs {
        for contender in [Contender::Relay, Contender::Rollbook, Contender::RollbookBrowser] {
            let server = Server::start(&bench.machine, contender).await?;
            let mut tables = server.tables(1).await?;
            for _ in 0..SPECTATORS {
                let (address, table) = (server.address(), &mut tables[0]);
                table.seats.push(match contender {
                    Contender::Relay => relay::seat(address, &table.name).await?,
                    _ => rollbook::spectator(address, contender.manner(), &table.name).await?,
                });
            }
            let (warm_up, window) = (Duration::from_millis(100), bench.sizes.window / 2);
            let mut figures = moves::measure(&server, tables, warm_up, window).await?;
            let each = figures["cpu_us_per_move"] / (SPECTATORS + SEATS) as f64;
            figures.insert("cpu_us_per_delivery", each);
            runs.add(&format!("spectators/{contender}"), figures);
        }
    }
    Ok(())
}

/// The bytes that each browser is sent for a move, over whole rounds.
pub async fn big_table(bench: &Bench, runs: &mut Runs) -> Result<()> {
    let browser = Contender::RollbookBrowser;
    let server = Server::start(&bench.machine, browser).await?;
    for players in [SEATS, limits::SEATS] {
        let mut table = rollbook::table(&[server.address()], browser.manner(), players).await?;
        let (before, moves) = (bytes_received(), SEATS * limits::SEATS);
        for _ in 0..moves {
            table.play().await?;
        }
        let each = (bytes_received() - before) as f64 / (moves * players) as f64;
        runs.add(&format!("big/{players}"), [("bytes_per_move_each", each)].into());
    }
    Ok(())
}
