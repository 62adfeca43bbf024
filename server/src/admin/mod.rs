//! The operator's commands. They reach a running server through its [`Door`], and otherwise open
//! the store themselves.

mod backup;
mod check;
mod desk;
mod door;
mod format;
mod pages;
mod restore;

use std::io::{ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use clap::Subcommand;
use rollbook_protocol::game::Games;
use rollbook_protocol::{TableCode, text};

pub(crate) use door::Door;

use crate::Config;
use crate::store::{Database, Folder, Local, Postgres, SledDisk};
use desk::{Desk, Errand, Visit};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write everything to a new file, while the server runs or not
    Backup {
        file: PathBuf,
        /// Move house: stop this server for good, so that its games can go on from the backup
        #[arg(long)]
        retire: bool,
    },
    /// Fill an empty store from a backup. Unless that retired its server, running games are ended
    Restore { file: PathBuf },
    /// Run every table again from its seed, and name the damaged ones
    Check,
    /// Delete a table, with its record and chat
    Delete {
        /// Its code or link
        #[arg(value_parser = code_or_link)]
        table: TableCode,
    },
}

fn code_or_link(typed: &str) -> Result<TableCode, String> {
    let code = typed.rsplit_once("/t/").map_or(typed, |(_, rest)| rest);
    code.split(['#', '?', '/']).next().unwrap_or(code).parse()
}

impl Command {
    pub async fn run(self, config: &Config, games: Games) -> anyhow::Result<()> {
        let errand = match self {
            Command::Restore { file } => return restore::run(&file, config, &games).await,
            Command::Backup { file, retire } => {
                return backup::run(&file, retire, visit(config, games).await?).await;
            }
            Command::Check => Errand::Check,
            Command::Delete { table } => Errand::Delete(table),
        };
        let mut visit = visit(config, games).await?;
        let print = |line: &str| {
            say(line);
            Ok(())
        };
        visit.ask(&errand, print).await.map(|done: String| say(&done))
    }
}

/// Nobody need be reading.
fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{}", text::one_line(line));
}

fn tables(count: usize) -> String {
    format!("{count} table{}", if count == 1 { "" } else { "s" })
}

async fn visit(config: &Config, games: Games) -> anyhow::Result<Visit> {
    if config.database_url().is_none()
        && let Ok(stream) = Door::knock(&config.data).await
    {
        return Ok(Visit::new(stream));
    }
    let database = open(config, false).await.context(config.unusable())?;
    let (ours, theirs) = tokio::io::duplex(1 << 16);
    tokio::spawn(Desk { database, games, hub: None }.serve(theirs));
    Ok(Visit::new(ours))
}

/// Opens the store without running a server on it, so its clock stands still.
async fn open(config: &Config, create: bool) -> anyhow::Result<Arc<dyn Database>> {
    if let Some(url) = config.database_url() {
        return Ok(Arc::new(Postgres::connect(url, create).await?));
    }
    let is_ours = create || config.data.join("FORMAT").try_exists()?;
    ensure!(is_ours, "it holds no Rollbook data. Give the folder with --data");
    // Opening makes files, which the server could not read if they were another user's.
    if let Ok(folder) = config.data.metadata()
        && folder.uid() != rustix::process::geteuid().as_raw()
        && rustix::process::geteuid().is_root()
    {
        bail!("it belongs to user {}. Run this command as that user", folder.uid());
    }
    let folder = match Folder::claim(&config.data) {
        Err(error) if error.kind() == ErrorKind::ResourceBusy => {
            bail!("a server or another command is using it")
        }
        claimed => claimed?,
    };
    Ok(Arc::new(Local::new(Arc::new(SledDisk::open(folder, config.limits.min_free_bytes)?))))
}
