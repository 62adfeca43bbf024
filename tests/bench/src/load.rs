//! Playing at tables: flat out, or at a steady rate.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::mpsc::unbounded_channel;
use tokio::task::JoinSet;

use crate::players::Player;
use crate::socket::Socket;

pub struct Seat {
    pub socket: Socket,
    pub player: Box<dyn Player>,
}

impl Seat {
    pub fn new(socket: Socket, player: impl Player + 'static) -> Self {
        Self { socket, player: Box::new(player) }
    }

    async fn attack(&mut self, moves: u64) -> Result<()> {
        self.socket.send(self.player.attack(moves)?).await
    }

    async fn hear_a_move(&mut self) -> Result<()> {
        loop {
            match self.player.hear(&self.socket.next().await?)? {
                Heard::Move => return Ok(()),
                Heard::Ping(pong) => self.socket.send(pong).await?,
                Heard::Other => {}
            }
        }
    }
}

/// What a message from the server was.
pub enum Heard {
    Move,
    /// With its answer.
    Ping(&'static str),
    Other,
}

pub struct Table {
    /// What a spectator asks for.
    pub name: String,
    /// The players in seat order, then any spectators.
    pub seats: Vec<Seat>,
    players: usize,
    pub moves: u64,
}

impl Table {
    pub fn new(name: impl ToString, seats: Vec<Seat>) -> Self {
        Self { name: name.to_string(), players: seats.len(), seats, moves: 0 }
    }

    /// Makes the next move, and returns when everybody has it.
    pub async fn play(&mut self) -> Result<()> {
        let (others, from_mover) = self.seats.split_at_mut(self.moves as usize % self.players);
        from_mover[0].attack(self.moves).await?;
        // The mover first, who alone would hear of a refusal.
        for seat in from_mover.iter_mut().chain(others) {
            seat.hear_a_move().await?;
        }
        self.moves += 1;
        Ok(())
    }

    /// Plays whole rounds, all six at once, until there have been this many moves.
    pub async fn hurry_to(&mut self, moves: u64) -> Result<()> {
        while self.moves < moves {
            for seat in &mut self.seats {
                seat.attack(self.moves).await?;
                self.moves += 1;
            }
            for seat in &mut self.seats {
                for _ in 0..self.players {
                    seat.hear_a_move().await?;
                }
            }
        }
        Ok(())
    }
}

/// Keeps one move in flight at each table for as long as `meanwhile` runs. It gives when each move
/// was done, and how long it took.
pub async fn flat_out<T>(
    tables: Vec<Table>,
    meanwhile: impl Future<Output = Result<T>>,
) -> Result<(T, Vec<(Instant, Duration)>)> {
    let (stop, mut playing) = (Arc::new(AtomicBool::new(false)), JoinSet::new());
    for mut table in tables {
        let stop = stop.clone();
        playing.spawn(async move {
            let mut moves = Vec::new();
            while !stop.load(Relaxed) {
                let sent = Instant::now();
                table.play().await?;
                moves.push((Instant::now(), sent.elapsed()));
            }
            Ok((table, moves))
        });
    }
    let outcome = meanwhile.await;
    stop.store(true, Relaxed);
    let moves = gather(playing).await?;
    Ok((outcome?, moves))
}

/// Has the tables move in turn, `per_second` in all. Each move is timed from when it was due, so a
/// server that falls behind is charged for the wait.
pub async fn steady(tables: Vec<Table>, per_second: u32, time: Duration) -> Result<Vec<Duration>> {
    let (mut cues, mut playing) = (Vec::new(), JoinSet::new());
    for mut table in tables {
        let (cue, mut dues) = unbounded_channel::<Instant>();
        cues.push(cue);
        playing.spawn(async move {
            let mut times = Vec::new();
            while let Some(due) = dues.recv().await {
                table.play().await?;
                times.push(due.elapsed());
            }
            Ok((table, times))
        });
    }
    // Tokio's timers are up to a millisecond late, which is more than a relay takes.
    std::thread::spawn(move || {
        let began = Instant::now() + Duration::from_millis(50);
        let dues = (0..).map(|number| began + Duration::from_secs(number) / per_second);
        for (due, cue) in dues.take_while(|due| *due < began + time).zip(cues.iter().cycle()) {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let _ = cue.send(due);
        }
    });
    gather(playing).await
}

/// No table hangs up before all are done, since that is work for the server.
async fn gather<T: 'static>(playing: JoinSet<Result<(Table, Vec<T>)>>) -> Result<Vec<T>> {
    let played = playing.join_all().await.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(played.into_iter().flat_map(|(_, times)| times).collect())
}
