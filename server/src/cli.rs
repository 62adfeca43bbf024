//! The `rollbook-server` command.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use rollbook_protocol::game::Games;
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::EnvFilter;

use crate::admin;
use crate::config::Config;
use crate::server::Server;

/// Hosts dice games whose every roll can be checked.
#[derive(Parser)]
#[command(name = "rollbook-server", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<admin::Command>,
    #[command(flatten)]
    config: Config,
    /// The form of the log on standard error. RUST_LOG sets its level
    #[arg(long, env = "ROLLBOOK_LOG_FORMAT", default_value = "text", help_heading = None::<&str>)]
    log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

/// Runs `rollbook-server` with these games, until SIGTERM or Ctrl-C.
pub fn main(games: Games) -> ExitCode {
    let arguments = Arguments::parse();
    start_logging(arguments.log_format);
    allow_many_sockets();
    let runtime = tokio::runtime::Runtime::new().map_err(anyhow::Error::from);
    let run = async {
        match arguments.command {
            Some(command) => command.run(&arguments.config, games).await,
            None => serve(arguments.config, games).await,
        }
    };
    match runtime.and_then(|runtime| runtime.block_on(run)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "rollbook-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(config: Config, games: Games) -> anyhow::Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let server = Server::start(config, games).await?;
    // Nobody need be reading.
    let _ = writeln!(std::io::stdout(), "listening on {}", server.url());
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
        () = server.stopped() => {}
    }
    server.stop().await;
    Ok(())
}

fn start_logging(format: LogFormat) {
    let wanted = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
    // Below this level these crates log whole messages, with their tokens, seeds and webhook URLs.
    let quiet = [
        "tungstenite",
        "tokio_tungstenite",
        "sled",
        "reqwest",
        "hyper_util",
        "rustls",
        "tokio_postgres",
    ];
    let directives = quiet.iter().filter_map(|name| format!("{name}=warn").parse().ok());
    let log = tracing_subscriber::fmt()
        .with_env_filter(directives.fold(wanted, EnvFilter::add_directive))
        .with_writer(std::io::stderr)
        .log_internal_errors(false);
    // It fails only if the program around us has its own logger, which is then the one to use.
    let _ = match format {
        LogFormat::Text => {
            log.with_ansi(std::io::stderr().is_terminal()).with_target(false).try_init()
        }
        LogFormat::Json => log.json().flatten_event(true).try_init(),
    };
}

/// The usual soft limit of 1,024 open files would be reached long before ours.
fn allow_many_sockets() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let maximum = getrlimit(Resource::Nofile).maximum;
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }) {
        tracing::debug!(%error, "the limit on open files stays as it is");
    }
}
