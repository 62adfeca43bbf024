//! Measures Rollbook beside other game servers. See docs/performance.md.

mod figures;
mod load;
mod machine;
mod players;
mod postgres;
mod process;
mod relay;
mod report;
mod scenarios;
mod servers;
mod socket;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Parser, ValueEnum};

use figures::Results;
use machine::Machine;
use scenarios::{Bench, Scenario, Sizes};
use servers::Contender;

/// Measures Rollbook beside a bare relay, Colyseus and boardgame.io, on loopback.
#[derive(Parser)]
#[command(name = "tests/bench/run")]
struct Arguments {
    /// Short, small runs, made once
    #[arg(long)]
    quick: bool,
    /// Print every figure as JSON, instead of the tables
    #[arg(long)]
    json: bool,
    /// Run only these scenarios
    #[arg(long, value_name = "SCENARIO", value_delimiter = ',')]
    only: Vec<Scenario>,
    /// In the scenario `moves`, run only these servers
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    servers: Vec<Contender>,
    /// How many runs each median is taken of [default: 3, or 1 with --quick]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    runs: Option<u8>,
    /// Where the servers keep their data. It must be on a real disk, or syncing costs nothing
    #[arg(long, value_name = "DIR", default_value = "/var/tmp")]
    scratch: PathBuf,
    /// Be the relay
    #[arg(long, hide = true)]
    relay: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if arguments.relay {
        return relay::serve().await;
    }
    let mut sizes = if arguments.quick { Sizes::QUICK } else { Sizes::FULL };
    sizes.runs = arguments.runs.unwrap_or(sizes.runs);
    let bench = Bench { machine: Machine::claim(&arguments.scratch)?, sizes };
    let (contenders, mut results) = (all_if_none(arguments.servers), Results::default());
    let measure = async {
        for scenario in all_if_none(arguments.only) {
            bench.run(scenario, &contenders, &mut results).await;
        }
    };
    // Returning, rather than dying, stops the servers and removes their data.
    tokio::select! {
        () = measure => {}
        _ = tokio::signal::ctrl_c() => bail!("interrupted"),
    }
    let failed: Vec<_> =
        results.failed.iter().map(|(what, why)| format!("{what}: {why}")).collect();
    let report = report::Report::new(&bench, results);
    if arguments.json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    } else {
        print!("{report}");
    }
    ensure!(failed.is_empty(), "some runs failed:\n{}", failed.join("\n"));
    Ok(())
}

fn all_if_none<T: ValueEnum>(chosen: Vec<T>) -> Vec<T> {
    if chosen.is_empty() { T::value_variants().to_vec() } else { chosen }
}
