//! The operator's commands. They reach a running server through its [`AdminSocket`], and otherwise
//! open the store themselves.

mod backup;
mod check;
mod errands;
mod format;
mod loader;
mod opening;
mod pages;
mod restore;
mod rooms;
mod salvage;
mod socket;

use std::io::Write;
use std::path::PathBuf;

use clap::Subcommand;
use rollbook_protocol::game::Games;
use rollbook_protocol::{TableCode, text};

pub(crate) use socket::AdminSocket;

use crate::config::Config;
use errands::{Errand, ErrandRunner, ErrandStream};
use opening::{Access, open};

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
    /// Delete a table with its record and chat, or a room with its log
    Delete {
        /// Its code or link
        #[arg(value_parser = code_or_link)]
        table: TableCode,
    },
    /// Give back the room of deleted tables, and remove erased text for good
    Compact,
    /// Save all that can be had from a damaged data folder, which stays as it is
    Salvage {
        /// A new folder, to run the server on afterwards
        #[arg(value_name = "NEW_FOLDER")]
        folder: PathBuf,
    },
}

fn code_or_link(typed: &str) -> Result<TableCode, String> {
    // A room's link and code are written as a table's are.
    let as_a_rooms = |why| text::read_table_link(&typed.replace("/r/", "/t/")).map_err(|_| why);
    text::read_table_link(typed).or_else(as_a_rooms)?.code.parse()
}

impl Command {
    pub async fn run(self, config: &Config, games: Games) -> anyhow::Result<()> {
        let (errand, access) = match self {
            Command::Restore { file } => return restore::run(&file, config, &games).await,
            Command::Salvage { folder } => return salvage::run(&folder, config, &games).await,
            Command::Backup { file, retire } => {
                let access = if retire { Access::Write } else { Access::Read };
                return backup::run(&file, retire, reach(config, games, access).await?).await;
            }
            Command::Check => (Errand::Check, Access::Read),
            Command::Delete { table } => (Errand::Delete(table), Access::Write),
            Command::Compact => (Errand::Compact, Access::Write),
        };
        let mut stream = reach(config, games, access).await?;
        let print = |line: &str| {
            say(line);
            Ok(())
        };
        stream.ask(&errand, print).await.map(|done: String| say(&done))
    }
}

/// Nobody need be reading.
fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{}", text::one_line(line));
}

/// Such as "3 tables", "1 room" or "3 tables and 1 room".
fn tables_and_rooms(tables: usize, rooms: usize) -> String {
    let count = |n: usize, what: &str| format!("{n} {what}{}", if n == 1 { "" } else { "s" });
    match (tables, rooms) {
        (_, 0) => count(tables, "table"),
        (0, _) => count(rooms, "room"),
        _ => format!("{} and {}", count(tables, "table"), count(rooms, "room")),
    }
}

async fn reach(config: &Config, games: Games, access: Access) -> anyhow::Result<ErrandStream> {
    if config.database_url().is_none()
        && let Ok(stream) = AdminSocket::connect(&config.data).await
    {
        return Ok(ErrandStream::new(stream));
    }
    let database = open(config, access).await?;
    let (ours, theirs) = tokio::io::duplex(1 << 16);
    tokio::spawn(ErrandRunner { database, games, hub: None }.serve(theirs));
    Ok(ErrandStream::new(ours))
}
