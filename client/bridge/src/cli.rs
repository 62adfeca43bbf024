//! The `rollbook-bridge` command.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};
use rollbook_client::Session;
use tracing_subscriber::EnvFilter;

use crate::chat::{self, Finding};
use crate::config::Config;
use crate::context::Context;
use crate::desk::Core;
use crate::room::Room;
use crate::showdown::WrongPassword;
use crate::store::Store;

/// `EX_CONFIG`. The unit in deploy/ stays down after it.
const DO_NOT_RESTART: u8 = 78;

/// Plays Rollbook games in a Pokémon Showdown room or a Discord channel.
#[derive(Parser)]
#[command(name = "rollbook-bridge", version)]
struct Args {
    /// The config file
    #[arg(long, global = true, env = "ROLLBOOK_BRIDGE_CONFIG", default_value = "bridge.toml")]
    config: PathBuf,
    /// The folder for the bridge's state, in place of the config file's
    #[arg(long, global = true, env = "ROLLBOOK_BRIDGE_DATA")]
    data: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the channels until stopped
    Run,
    /// Say what is wrong with the set-up: the server, the login, ranks and permissions
    Check,
    /// Print the owner's private link to each channel's room, for seasons, points and bans
    Rooms,
}

#[tokio::main]
pub async fn main() -> ExitCode {
    let args = Args::parse();
    // Libraries can log whole requests, secrets included, so only this crate's level can be set.
    let level = std::env::var("ROLLBOOK_LOG").ok().and_then(|level| level.parse().ok());
    let level: tracing::Level = level.unwrap_or(tracing::Level::INFO);
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(format!("rollbook_bridge={level}")))
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false)
        .init();
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is simple to build")]
    rustls::crypto::ring::default_provider().install_default().ok();
    obey(args).await.unwrap_or_else(|error| {
        eprintln!("{error:#}");
        if error.is::<WrongPassword>() { ExitCode::from(DO_NOT_RESTART) } else { ExitCode::FAILURE }
    })
}

async fn obey(args: Args) -> Result<ExitCode> {
    let config = Config::read(&args.config, args.data)?;
    match args.command {
        Command::Run => run(&config).await?,
        Command::Check => return check(&config).await,
        Command::Rooms => {
            // Or it would found rooms that no running bridge uses.
            ensure!(
                Store::has_secret(&config.core.data),
                "No bridge has used {}. Give `rooms` the same --config and --data as `run`.",
                config.core.data.display()
            );
            let context = Context::open(config.core.clone(), config.service())?;
            for channel in &config.core.channels {
                let link = Room::enter(&context, &channel.id).await?.owners_link();
                writeln!(std::io::stdout(), "{}: {link}", channel.name)?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// All that matters is on disk at every moment, so stopping takes no more than ending the process.
async fn run(config: &Config) -> Result<()> {
    let (core_port, port) = chat::ports();
    let mut core = Core::start(config.core.clone(), config.service(), core_port)?;
    tokio::select! {
        biased;
        error = core.failure() => Err(error),
        // An adapter ends without an error only because the core has.
        ended = config.run_adapter(port) => match ended {
            Ok(()) => Err(core.failure().await),
            failed => failed,
        },
    }
}

async fn check(config: &Config) -> Result<ExitCode> {
    let mut findings = Vec::new();
    if let Err(error) = check_core(config, &mut findings).await {
        findings.push(Finding::Wrong(format!("{error:#}")));
    }
    findings.extend(config.check_adapter().await);
    for finding in &findings {
        let (mark, text) = match finding {
            Finding::Good(text) => ("ok", text),
            Finding::Warning(text) => ("warning", text),
            Finding::Wrong(text) => ("WRONG", text),
        };
        writeln!(std::io::stdout(), "{mark:8}{text}")?;
    }
    let is_wrong = findings.iter().any(|finding| matches!(finding, Finding::Wrong(_)));
    Ok(if is_wrong { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn check_core(config: &Config, findings: &mut Vec<Finding>) -> Result<()> {
    let context = Context::open(config.core.clone(), config.service())?;
    let (data, server) = (config.core.data.display(), &config.core.server);
    findings.push(Finding::Good(format!("The bridge keeps its keys in {data}.")));
    let games = Session::games_on(&context.home, server).await?;
    let games = Vec::from_iter(games.iter().map(|game| game.id.as_str())).join(", ");
    findings.push(Finding::Good(format!("The server at {server} offers {games}.")));
    let mut is_out_of_reach = false;
    for channel in &config.core.channels {
        let link = Room::enter(&context, &channel.id).await?.link();
        findings.push(Finding::Good(format!("{} has the room {link}", channel.name)));
        is_out_of_reach |= link.server.is_some_and(|server| server.is_loopback());
    }
    if is_out_of_reach {
        let warning = "Links will work only on this machine. Give the server a --public-url.";
        findings.push(Finding::Warning(warning.into()));
    }
    Ok(())
}
