//! A task that keeps one connection alive, and passes messages both ways.

use std::time::Duration;

use rollbook_protocol::wire::{ClientMessage, ServerMessage};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};

use crate::connection::{Hello, SILENCE, unreachable};
use crate::{Connection, Encoding, Error, ServerUrl, random};

const PING_EVERY: Duration = Duration::from_secs(10);
/// Messages that may wait for the session. Beyond that, the socket is not read.
const BACKLOG: usize = 256;

pub(super) enum Signal {
    Connected(Hello),
    /// With the time that it arrived.
    Heard(ServerMessage, Instant),
    Lost(Error),
}

/// Dropping it closes the connection.
pub(super) struct Pump {
    outgoing: mpsc::UnboundedSender<ClientMessage>,
    incoming: mpsc::Receiver<Signal>,
    task: JoinHandle<()>,
}

impl Pump {
    pub fn start(server: &ServerUrl, encoding: Encoding, delay: Duration) -> Self {
        let (outgoing, mut to_send) = mpsc::unbounded_channel();
        let (signals, incoming) = mpsc::channel(BACKLOG);
        let server = server.clone();
        let task = tokio::spawn(async move {
            if let Err(error) = run(&server, encoding, delay, &mut to_send, &signals).await {
                signals.send(Signal::Lost(error)).await.ok();
            }
        });
        Self { outgoing, incoming, task }
    }

    /// If the connection has been lost, a signal says so.
    pub fn send(&self, message: ClientMessage) {
        self.outgoing.send(message).ok();
    }

    pub async fn signal(&mut self) -> Signal {
        match self.incoming.recv().await {
            Some(signal) => signal,
            None => std::future::pending().await,
        }
    }

    pub async fn close(self) {
        drop((self.outgoing, self.incoming));
        self.task.await.ok();
    }
}

async fn run(
    server: &ServerUrl,
    encoding: Encoding,
    delay: Duration,
    to_send: &mut mpsc::UnboundedReceiver<ClientMessage>,
    signals: &mpsc::Sender<Signal>,
) -> Result<(), Error> {
    let dial = async {
        sleep(delay).await;
        Connection::open(server, encoding).await
    };
    let mut connection = tokio::select! {
        opened = dial => opened?,
        () = signals.closed() => return Ok(()),
    };
    signals.send(Signal::Connected(connection.hello.clone())).await.ok();
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut heard = Instant::now();
    loop {
        tokio::select! {
            biased;
            message = to_send.recv() => match message {
                Some(message) => connection.send(&message).await?,
                None => break,
            },
            _ = pings.tick() => {
                if heard.elapsed() > SILENCE && signals.capacity() > 0 {
                    return Err(unreachable(server, "it has gone silent"));
                }
                connection.send(&ClientMessage::Ping).await?;
            }
            received = async { (signals.reserve().await, connection.receive().await) } => {
                let (Ok(room), message) = received else { break };
                heard = Instant::now();
                room.send(Signal::Heard(message?, heard));
            }
        }
    }
    connection.close().await;
    Ok(())
}

/// Doubles from 0.2 s to 5 s. Up to half is left out at random, so that a restarted server does
/// not meet all its clients at once.
pub(super) fn back_off(failures: u32) -> Duration {
    let whole =
        (Duration::from_millis(200) * 2u32.pow(failures.min(5))).min(Duration::from_secs(5));
    whole - whole * u32::from(random::bytes::<1>()[0]) / 512
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_grows_up_to_a_limit() {
        for (failures, most) in [(0, 200), (2, 800), (5, 5000), (u32::MAX, 5000)] {
            assert!((most / 2..=most).contains(&back_off(failures).as_millis()));
        }
    }
}
