//! A server that has stored very many games: its memory, its list, and its return from `kill -9`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use rollbook_protocol::record::{Event, Pace};
use rollbook_protocol::wire::{ClientMessage, Intent, ServerMessage, Settings};
use rollbook_protocol::{TableCode, Token};

use super::Bench;
use crate::figures::{Figures, Runs, percentile_ms};
use crate::machine::{Cores, run};
use crate::players::{Client, Encoding};
use crate::servers::start_rollbook;

/// How many games are played at a time.
const HOSTS: usize = 100;
const LISTINGS: usize = 200;

/// A game that waits for the holder of this token.
#[derive(Clone, Copy)]
struct Waiting(TableCode, Token);

pub async fn games(bench: &Bench, runs: &mut Runs) -> Result<()> {
    for count in [bench.sizes.stored_games / 10, bench.sizes.stored_games] {
        let crashed = bench.machine.folder()?;
        let server = start_rollbook(&bench.machine, Cores::All, None, crashed.path())?;
        let hosts = (0..HOSTS).map(|first| {
            host(&server.address, (first * count / HOSTS)..((first + 1) * count / HOSTS))
        });
        let waiting = try_join_all(hosts).await?.concat();
        let filling_mib = server.peak_mib()?;
        drop(server);
        let disk = String::from_utf8(run(Command::new("du").arg("-sm").arg(crashed.path()))?)?;
        let disk_mib = disk.split_whitespace().next().context("du says nothing")?.parse()?;
        for _ in 0..bench.sizes.runs {
            // Only the first start after a crash has the whole log to read, so each gets a copy.
            let copy = bench.machine.folder()?;
            run(Command::new("cp").arg("-a").arg(crashed.path().join(".")).arg(copy.path()))?;
            rustix::fs::syncfs(std::fs::File::open(&copy)?)?;
            let mut figures = recover(bench, copy.path(), waiting[0]).await?;
            figures.extend([("peak_while_filling_mib", filling_mib), ("disk_mib", disk_mib)]);
            runs.add(&format!("stored/{count}"), figures);
        }
    }
    Ok(())
}

/// Has eight bots play each game, except that at every tenth the host sits down and never moves.
async fn host(address: &str, numbers: std::ops::Range<usize>) -> Result<Vec<Waiting>> {
    let (mut host, mut waiting) =
        (Client::connect(address, Encoding::Bincode, false).await?, Vec::new());
    for number in numbers {
        let unfinished = number % 10 == 0;
        let settings = Settings {
            game: "follow-the-leader".into(),
            pace: Pace::Post,
            bots: 8 - u8::from(unfinished),
            public: true,
            ..Settings::default()
        };
        let table = host.create(settings).await?;
        host.subscribe(table, None).await?;
        if unfinished {
            host.join("Host".into()).await?;
            host.start().await?;
            waiting.push(Waiting(table, host.person.token));
        } else {
            host.start_until(ends_the_game).await?;
        }
    }
    Ok(waiting)
}

fn ends_the_game(message: &ServerMessage) -> bool {
    let ServerMessage::Entry(delivered) = message else { return false };
    let entry = delivered.record.entry();
    entry.is_ok_and(|entry| matches!(entry.events.last(), Some(Event::SeedRevealed { .. })))
}

async fn recover(bench: &Bench, folder: &Path, Waiting(table, token): Waiting) -> Result<Figures> {
    let began = Instant::now();
    let server = start_rollbook(&bench.machine, Cores::Server, None, folder)?;
    let mut player = Client::connect(&server.address, Encoding::Json, false).await?;
    player.person.token = token;
    player.subscribe(table, None).await?;
    let you = player.view.take().and_then(|view| view.you).context("the seat is lost")?;
    let words = you.question.and_then(|question| question.moves(1).pop());
    player.act(Some(you.prompt), Intent::Move(words.context("there is no move")?)).await?;
    let first_move = began.elapsed();

    let mut visitor = Client::connect(&server.address, Encoding::Bincode, false).await?;
    let mut times = Vec::new();
    for _ in 0..LISTINGS {
        let began = Instant::now();
        let listed = visitor.ask(ClientMessage::Tables, |message| match message {
            ServerMessage::Tables(tables) => Some(tables.len()),
            _ => None,
        });
        ensure!(listed.await? > 0, "no table is listed");
        times.push(began.elapsed());
    }
    Ok(Figures::from([
        ("first_move_s", first_move.as_secs_f64()),
        ("listing_ms", percentile_ms(&times, 50)),
        ("memory_mib", server.resident_mib()?),
        ("peak_mib", server.peak_mib()?),
    ]))
}
