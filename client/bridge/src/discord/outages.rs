//! Times when Discord cannot be reached: waiting them out, and telling the core of them.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};

use super::api::Failure;
use crate::chat::Events;

/// Discord asks for a new connection every few hours, which is not worth stopping a game for.
const GRACE: Duration = Duration::from_secs(3);

/// A wait that doubles while something keeps happening.
pub struct Backoff {
    least: Duration,
    most: Duration,
    last: Option<(Instant, Duration)>,
}

impl Backoff {
    pub fn between(least: Duration, most: Duration) -> Self {
        Self { least, most, last: None }
    }

    /// Counts the next wait from now.
    pub fn postpone(&mut self) {
        self.last = self.last.map(|(_, due)| (Instant::now(), due));
    }

    /// There is no wait the first time, nor after a long quiet.
    pub async fn wait(&mut self) {
        let mut gap = self.least;
        if let Some((then, due)) = self.last.filter(|(then, _)| then.elapsed() < self.most * 2) {
            sleep_until(then + due).await;
            gap = self.most.min(due * 2);
        }
        self.last = Some((Instant::now(), gap));
    }
}

/// Counts the things that are failing now.
#[derive(Default)]
pub struct Outages(watch::Sender<usize>);

/// It lasts until it is dropped.
pub struct Outage(watch::Sender<usize>);

impl Drop for Outage {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

impl Outages {
    pub fn begin(&self) -> Outage {
        self.0.send_modify(|count| *count += 1);
        Outage(self.0.clone())
    }

    /// Tries until Discord answers, whether with a yes or a no.
    pub async fn persist<T, F>(&self, attempt: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, Failure>>,
    {
        let mut backoff = Backoff::between(Duration::from_millis(500), Duration::from_secs(15));
        let mut outage = None;
        loop {
            backoff.wait().await;
            match attempt().await {
                Err(failure @ Failure::Unreachable(_)) => {
                    if outage.is_none() {
                        tracing::warn!("{failure} The bridge keeps trying.");
                        outage = Some(self.begin());
                    }
                }
                outcome => return outcome,
            }
        }
    }

    /// The core is connected while nothing fails.
    pub fn report(&self, events: Events) -> impl Future<Output = ()> + use<> {
        let mut count = self.0.subscribe();
        async move {
            while count.wait_for(|count| *count == 0).await.is_ok() {
                tracing::info!("Connected to Discord.");
                events.connected(true);
                while count.wait_for(|count| *count > 0).await.is_ok()
                    && timeout(GRACE, count.wait_for(|count| *count == 0)).await.is_ok()
                {
                }
                tracing::warn!("Lost Discord.");
                events.connected(false);
            }
        }
    }
}
