//! Starting each kind of server, and seating players at it.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use futures_util::{StreamExt, TryStreamExt, stream};
use tempfile::TempDir;

use crate::load::Table;
use crate::machine::{Cores, Machine, built};
use crate::players::rollbook::Manner;
use crate::players::{Encoding, SEATS, boardgame, colyseus, relay, rollbook};
use crate::postgres::Postgres;
use crate::process::Process;

const RIVALS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rivals");

/// All the load comes from one address.
const RAISED_LIMITS: [&str; 8] = [
    "--max-connections-per-address=20000",
    "--max-tables-per-address=100000",
    "--inputs-per-minute=1000000000",
    "--creations-per-minute=1000000000",
    "--chat-bytes-per-hour=1000000000000",
    "--record-bytes-per-hour=1000000000000",
    "--room-bytes-per-hour=1000000000000",
    "--max-table-bytes=1000000000000",
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Contender {
    Relay,
    RollbookBrowser,
    Rollbook,
    RollbookSigned,
    RollbookJson,
    RollbookPostgres,
    #[value(name = "rollbook-postgres-3")]
    RollbookPostgres3,
    Colyseus,
    ColyseusBun,
    #[value(name = "boardgame.io")]
    Boardgame,
    #[value(name = "boardgame.io-flatfile")]
    BoardgameFlatFile,
}

impl Contender {
    pub fn needs_postgres(self) -> bool {
        matches!(self, Self::RollbookPostgres | Self::RollbookPostgres3)
    }

    pub fn manner(self) -> Manner {
        let compact = self == Self::RollbookBrowser;
        let is_json = compact || self == Self::RollbookJson;
        let encoding = if is_json { Encoding::Json } else { Encoding::Bincode };
        Manner { encoding, signed: compact || self == Self::RollbookSigned, compact }
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// One contender, running on the servers' core with fresh data.
pub struct Server {
    contender: Contender,
    nodes: Vec<Process>,
    pub database: Option<Postgres>,
    _folder: TempDir,
}

impl Server {
    pub async fn start(machine: &Machine, contender: Contender) -> Result<Self> {
        let folder = machine.folder()?;
        let database = match contender.needs_postgres() {
            true => Some(Postgres::start(machine).await?),
            false => None,
        };
        let start = |_| start_node(machine, contender, database.as_ref(), folder.path());
        let count = if contender == Contender::RollbookPostgres3 { 3 } else { 1 };
        let nodes = (0..count).map(start).collect::<Result<_>>()?;
        Ok(Self { contender, nodes, database, _folder: folder })
    }

    pub fn address(&self) -> &str {
        &self.nodes[0].address
    }

    pub fn cpu(&self) -> Result<Duration> {
        self.nodes.iter().map(Process::cpu).sum()
    }

    pub fn resident_mib(&self) -> Result<f64> {
        self.nodes.iter().map(Process::resident_mib).sum()
    }

    /// Games that have started, each with six players.
    pub async fn tables(&self, count: usize) -> Result<Vec<Table>> {
        let http = reqwest::Client::builder().no_proxy().build()?;
        let seating = stream::iter(0..count).map(|number| self.table(&http, number));
        seating.buffer_unordered(50).try_collect().await
    }

    async fn table(&self, http: &reqwest::Client, number: usize) -> Result<Table> {
        match self.contender {
            Contender::Relay => relay::table(self.address(), number).await,
            Contender::Colyseus | Contender::ColyseusBun => {
                colyseus::table(http, self.address()).await
            }
            Contender::Boardgame | Contender::BoardgameFlatFile => {
                boardgame::table(http, self.address()).await
            }
            contender => {
                // As a load balancer would, this spreads each table's players over all the nodes.
                let mut nodes: Vec<_> = self.nodes.iter().map(|node| &*node.address).collect();
                nodes.rotate_left(number % self.nodes.len());
                rollbook::table(&nodes, contender.manner(), SEATS).await
            }
        }
    }
}

fn start_node(
    machine: &Machine,
    contender: Contender,
    database: Option<&Postgres>,
    folder: &Path,
) -> Result<Process> {
    let run = |runtime: &str, script: &str| {
        let mut command =
            machine.command(Cores::Server, format!("{RIVALS}/node_modules/.bin/{runtime}"));
        command.arg(format!("{RIVALS}/{script}")).env("NODE_ENV", "production");
        command
    };
    let mut command = match contender {
        Contender::Relay => machine.command(Cores::Server, std::env::current_exe()?),
        Contender::Colyseus => run("node", "colyseus.js"),
        Contender::ColyseusBun => run("bun", "colyseus.js"),
        Contender::Boardgame | Contender::BoardgameFlatFile => run("node", "boardgame.cjs"),
        _ => return start_rollbook(machine, Cores::Server, database, folder),
    };
    command.args((contender == Contender::Relay).then_some("--relay"));
    command.args((contender == Contender::BoardgameFlatFile).then(|| folder.join("data")));
    Process::listening(command, folder)
}

/// With its data in the database, or else in `folder`.
pub fn start_rollbook(
    machine: &Machine,
    cores: Cores,
    database: Option<&Postgres>,
    folder: &Path,
) -> Result<Process> {
    let mut command = machine.command(cores, built("rollbook-server")?);
    command.args(["--listen", "127.0.0.1:0"]).args(RAISED_LIMITS).current_dir(folder);
    if let Some(database) = database {
        command.args(["--database", &database.url]);
    }
    Process::listening(command, folder)
}
