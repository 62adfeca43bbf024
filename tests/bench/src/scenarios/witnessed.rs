//! What a witness adds to a move. The witness is the real `rollbook witness`, with its own syncs.

use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::unbounded_channel;

use super::Bench;
use crate::figures::{Figures, Runs, percentile_ms, us_each};
use crate::load::Table;
use crate::machine::{Cores, built};
use crate::players::rollbook::{Lobby, Manner};
use crate::players::{Encoding, SEATS};
use crate::process::Process;
use crate::servers::start_rollbook;

const CROWD: usize = 20;
/// There and back.
const DELAY: Duration = Duration::from_millis(50);
const ROUNDS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Witness {
    None,
    Near,
    Far,
}

/// One table, alone on its server.
struct Scene {
    table: Table,
    witness: Option<Process>,
    server: Process,
    _folder: TempDir,
}

pub async fn moves(bench: &Bench, runs: &mut Runs) -> Result<()> {
    for _ in 0..bench.sizes.runs {
        for (seats, signed) in [("token", false), ("signed", true)] {
            for (kind, witness) in [("ordinary", Witness::None), ("witnessed", Witness::Near)] {
                let scene = Scene::new(bench, SEATS, signed, witness).await?;
                runs.add(&format!("witnessed/{seats}/{kind}"), scene.one_by_one(bench).await?);
            }
        }
        for (kind, witness) in [("ordinary", Witness::None), ("far", Witness::Far)] {
            let scene = Scene::new(bench, CROWD, true, witness).await?;
            runs.add(&format!("witnessed/{CROWD}-at-once/{kind}"), scene.all_at_once().await?);
        }
    }
    Ok(())
}

impl Scene {
    async fn new(bench: &Bench, players: usize, signed: bool, kind: Witness) -> Result<Self> {
        let folder = bench.machine.folder()?;
        let server = start_rollbook(&bench.machine, Cores::Server, None, folder.path())?;
        let manner = Manner { encoding: Encoding::Bincode, signed, compact: false };
        let lobby = Lobby::open(&[&server.address], manner, players, kind != Witness::None).await?;
        let address = match kind {
            Witness::None => None,
            Witness::Near => Some(server.address.clone()),
            Witness::Far => Some(long_way_to(server.address.clone()).await?),
        };
        let witness = address.map(|address| {
            let mut command = bench.machine.command(Cores::All, built("rollbook")?);
            command.args(["witness", &lobby.code.to_string(), "--name", "Wit"]);
            command.args(["--server", &format!("http://{address}"), "--home"]);
            command.arg(folder.path().join("home"));
            Process::client(command)
        });
        let witness = witness.transpose()?;
        Ok(Self { table: lobby.start().await?, witness, server, _folder: folder })
    }

    fn cpu(&self) -> Result<[Duration; 2]> {
        Ok([self.server.cpu()?, self.witness.as_ref().map_or(Ok(Duration::ZERO), Process::cpu)?])
    }

    async fn play_for(&mut self, time: Duration) -> Result<Vec<Duration>> {
        let (end, mut times) = (Instant::now() + time, Vec::new());
        while Instant::now() < end {
            let sent = Instant::now();
            self.table.play().await?;
            times.push(sent.elapsed());
        }
        Ok(times)
    }

    /// A move is done when everybody has its rolls.
    async fn one_by_one(mut self, bench: &Bench) -> Result<Figures> {
        self.play_for(bench.sizes.warm_up).await?;
        let before = self.cpu()?;
        let times = self.play_for(bench.sizes.window).await?;
        let after = self.cpu()?;
        Ok(Figures::from([
            ("p50_ms", percentile_ms(&times, 50)),
            ("p99_ms", percentile_ms(&times, 99)),
            ("cpu_us_per_move", us_each(after[0] - before[0], times.len())),
            ("witness_cpu_us_per_move", us_each(after[1] - before[1], times.len())),
        ]))
    }

    /// From when all are sent until everybody has the last one's rolls.
    async fn all_at_once(mut self) -> Result<Figures> {
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            let sent = Instant::now();
            self.table.hurry_to(self.table.moves + CROWD as u64).await?;
            times.push(sent.elapsed());
        }
        Ok([("p50_ms", percentile_ms(&times, 50))].into())
    }
}

/// Gives the address of a proxy that adds [`DELAY`].
async fn long_way_to(server: String) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?.to_string();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await
            && let Ok(far) = TcpStream::connect(&server).await
            && near.set_nodelay(true).and(far.set_nodelay(true)).is_ok()
        {
            let ((from_near, to_near), (from_far, to_far)) = (near.into_split(), far.into_split());
            tokio::spawn(pass_on_late(from_near, to_far));
            tokio::spawn(pass_on_late(from_far, to_near));
        }
    });
    Ok(address)
}

async fn pass_on_late(mut from: OwnedReadHalf, mut to: OwnedWriteHalf) {
    let (under_way, mut arriving) = unbounded_channel();
    let read = async move {
        let mut buffer = vec![0; 16 * 1024];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            let _ = under_way.send((Instant::now() + DELAY / 2, buffer[..length].to_vec()));
        }
    };
    let write = async move {
        while let Some((due, bytes)) = arriving.recv().await {
            tokio::time::sleep_until(tokio::time::Instant::from_std(due)).await;
            let _ = to.write_all(&bytes).await;
        }
    };
    tokio::join!(read, write);
}
