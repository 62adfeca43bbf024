//! A room with very many members and games: showing its page, and taking a result.

use std::time::Instant;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use rollbook_protocol::RoomCode;
use rollbook_protocol::room::Action;
use rollbook_tests::{Identity, Visitor};

use super::Bench;
use crate::figures::{Figures, Runs, ms, percentile_ms};
use crate::machine::Cores;
use crate::servers::start_rollbook;

const GAMES_PER_MEMBER: usize = 10;
/// How many games are played at a time.
const HOSTS: usize = 10;
const SAMPLES: usize = 30;

pub async fn games(bench: &Bench, runs: &mut Runs) -> Result<()> {
    for games in [bench.sizes.room_games / 10, bench.sizes.room_games] {
        let folder = bench.machine.folder()?;
        let start = |cores| start_rollbook(&bench.machine, cores, None, folder.path());
        let name = |number| Identity::new(&format!("Member {number}"));
        let members = Vec::from_iter((0..games / GAMES_PER_MEMBER).map(name));
        let server = start(Cores::All)?;
        let room = fill(&format!("http://{}", server.address), &members, games).await?;
        drop(server);
        for _ in 0..bench.sizes.runs {
            let server = start(Cores::Server)?;
            let mut visitor = Visitor::connect(&format!("http://{}", server.address), false).await;
            let mut figures = measure(&mut visitor, room, &members).await?;
            figures.insert("memory_mib", server.resident_mib()?);
            runs.add(&format!("room/{games}"), figures);
        }
    }
    Ok(())
}

async fn fill(url: &str, members: &[Identity], games: usize) -> Result<RoomCode> {
    let mut visitor = Visitor::connect(url, false).await;
    let room = visitor.found(&members[0], "Benchmark").await?;
    for member in members {
        visitor.join(room, member).await?;
    }
    let anybody = Action::Configure { name: None, by_invitation: None, anybody_hosts: Some(true) };
    visitor.act(room, &members[0], anybody).await?;
    let host = async |first: usize| -> Result<()> {
        let mut visitor = Visitor::connect(url, false).await;
        for game in (first..games).step_by(HOSTS) {
            let [winner, loser] = [game, game + 1].map(|number| &members[number % members.len()]);
            let seat = visitor.duel(room, winner, loser).await;
            visitor.command(seat, &format!("kick {}", loser.name)).await?;
        }
        Ok(())
    };
    try_join_all((0..HOSTS).map(host)).await?;
    Ok(room)
}

/// A result is timed from the move that ends its game to the page that shows it.
async fn measure(visitor: &mut Visitor, room: RoomCode, members: &[Identity]) -> Result<Figures> {
    let began = Instant::now();
    let before = visitor.view(room).await?.games.total;
    let (loading, mut pages, mut results) = (began.elapsed(), Vec::new(), Vec::new());
    for played in 1..=SAMPLES {
        let seat = visitor.duel(room, &members[0], &members[1]).await;
        let began = Instant::now();
        visitor.view(room).await?;
        pages.push(began.elapsed());
        let began = Instant::now();
        visitor.command(seat, &format!("kick {}", members[1].name)).await?;
        ensure!(visitor.view(room).await?.games.total == before + played, "a result is missing");
        results.push(began.elapsed());
    }
    let [page, result] = [pages, results].map(|times| percentile_ms(&times, 50));
    Ok([("load_ms", ms(loading)), ("page_ms", page), ("result_ms", result)].into())
}
