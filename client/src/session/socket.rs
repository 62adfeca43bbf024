//! A task that keeps one connection alive, and passes messages both ways.

use std::time::Duration;

use rollbook_protocol::wire::{ClientMessage, ServerMessage};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep, sleep_until};

use crate::connection::{Hello, SILENCE, unreachable};
use crate::{Connection, Encoding, Error, ServerUrl, random};

const PING_EVERY: Duration = Duration::from_secs(10);
/// A request that is met with silence is followed by a ping after this long, and after as long
/// again the connection counts as dead.
const ANSWER_TIME: Duration = Duration::from_millis(2200);
/// Messages that may wait for the session. Beyond that, the socket is not read.
const BACKLOG: usize = 256;

pub(super) enum Signal {
    Connected(Hello),
    /// With the time that it arrived.
    Heard(ServerMessage, Instant),
    Lost(Error),
}

/// Dropping it closes the connection.
pub(super) struct SocketTask {
    outgoing: mpsc::UnboundedSender<ClientMessage>,
    incoming: mpsc::Receiver<Signal>,
    task: JoinHandle<()>,
}

impl SocketTask {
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
        Connection::newest(server, encoding).await
    };
    let mut connection = tokio::select! {
        opened = dial => opened?,
        () = signals.closed() => return Ok(()),
    };
    signals.send(Signal::Connected(connection.hello.clone())).await.ok();
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut heard = Instant::now();
    let (mut unanswered, mut quiet_since, mut has_pinged) = (0u32, heard, false);
    loop {
        tokio::select! {
            biased;
            message = to_send.recv() => match message {
                Some(message) => {
                    if is_request(&message) {
                        if unanswered == 0 {
                            (quiet_since, has_pinged) = (Instant::now(), false);
                        }
                        unanswered += 1;
                    }
                    connection.send(&message).await?;
                }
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
                let message = message?;
                heard = Instant::now();
                (quiet_since, has_pinged) = (heard, false);
                unanswered = unanswered.saturating_sub(is_answer(&message).into());
                room.send(Signal::Heard(message, heard));
            }
            () = sleep_until(quiet_since + ANSWER_TIME), if unanswered > 0 => {
                if has_pinged && signals.capacity() > 0 {
                    return Err(unreachable(server, "it has stopped answering"));
                }
                (quiet_since, has_pinged) = (Instant::now(), true);
                connection.send(&ClientMessage::Ping).await?;
            }
        }
    }
    connection.close().await;
    Ok(())
}

fn is_request(message: &ClientMessage) -> bool {
    use ClientMessage::{Act, Notify, Say, Share};
    matches!(message, Act(_) | Say { .. } | Notify { .. } | Share { .. })
}

fn is_answer(message: &ServerMessage) -> bool {
    use ServerMessage::{Accepted, Done, Refused};
    matches!(message, Accepted { .. } | Done { .. } | Refused { .. })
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
