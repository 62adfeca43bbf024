//! What is measured, and at what size.

mod audit;
mod connections;
mod long_reading;
mod long_table;
mod moves;
mod room;
mod stored;
mod witnessed;

use std::time::Duration;

use clap::ValueEnum;

use crate::figures::Results;
use crate::machine::Machine;
use crate::servers::Contender;

/// The longest that a scenario may take.
const PATIENCE: Duration = Duration::from_secs(20 * 60);

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Scenario {
    /// 200 tables of six, flat out, on each server
    Moves,
    /// 1,500 tables at 2,000 moves a second
    Steady,
    /// Memory for idle connections
    Idle,
    /// 1,000 spectators at one table
    Spectators,
    /// The bytes of a move at a table of 64
    Big,
    /// Auditing a folder of signed games
    Audit,
    /// Memory, listing and recovery with many stored games
    Stored,
    /// One table with very many entries
    Long,
    /// A room with very many members and games
    Room,
    /// A table with a witness, beside an ordinary one
    Witnessed,
}

#[derive(Clone, Copy)]
pub struct Sizes {
    pub runs: u8,
    /// Long enough for Node to compile its hot code.
    pub warm_up: Duration,
    pub window: Duration,
    /// In full, it takes in a round of heartbeats.
    pub steady_window: Duration,
    /// Of each of the four games.
    pub audited_games: u64,
    /// These three are each compared with a tenth as many.
    pub stored_games: usize,
    pub entries: u64,
    pub room_games: usize,
}

impl Sizes {
    pub const FULL: Self = Self {
        runs: 3,
        warm_up: Duration::from_millis(1500),
        window: Duration::from_secs(3),
        steady_window: Duration::from_secs(10),
        audited_games: 100,
        stored_games: 100_000,
        entries: 100_000,
        room_games: 20_000,
    };

    pub const QUICK: Self = Self {
        runs: 1,
        warm_up: Duration::from_millis(700),
        window: Duration::from_millis(600),
        steady_window: Duration::from_secs(1),
        audited_games: 10,
        // Any fewer, and the smaller server would have a shorter list.
        stored_games: 10_000,
        entries: 5_000,
        // The smaller room's page is not yet full, so this shows only that it runs.
        room_games: 200,
    };
}

pub struct Bench {
    pub machine: Machine,
    pub sizes: Sizes,
}

impl Bench {
    pub async fn run(&self, scenario: Scenario, contenders: &[Contender], results: &mut Results) {
        let run = async {
            let runs = &mut results.scenarios;
            match scenario {
                Scenario::Moves => {
                    moves::flat_out(self, contenders, results).await;
                    Ok(())
                }
                Scenario::Steady => moves::steady(self, runs).await,
                Scenario::Idle => connections::idle(self, runs).await,
                Scenario::Spectators => connections::spectators(self, runs).await,
                Scenario::Big => connections::big_table(self, runs).await,
                Scenario::Audit => audit::folder(self, runs),
                Scenario::Stored => stored::games(self, runs).await,
                Scenario::Long => long_table::entries(self, runs).await,
                Scenario::Room => room::games(self, runs).await,
                Scenario::Witnessed => witnessed::moves(self, runs).await,
            }
        };
        let outcome = tokio::time::timeout(PATIENCE, run).await;
        results.unless_failed(&format!("{scenario:?}").to_lowercase(), outcome);
    }
}
