//! What every part of a running server uses.

use std::sync::Arc;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::Signer;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use crate::clock::{self, Clock};
use crate::config::Config;
use crate::limits::{Limiter, Limits};
use crate::metrics::Metrics;
use crate::notices::Courier;
use crate::random::Random;
use crate::store::Store;

pub(crate) struct Services {
    pub config: Config,
    pub games: Games,
    pub store: Store,
    pub clock: Arc<Clock>,
    pub signer: Signer,
    pub random: Random,
    pub limiter: Arc<Limiter>,
    pub metrics: Arc<Metrics>,
    pub courier: Courier,
    /// Turns true once, when the server stops.
    pub stopping: watch::Sender<bool>,
}

impl Services {
    pub fn limits(&self) -> &Limits {
        &self.config.limits
    }

    pub async fn stopped(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }

    /// Runs a task until it is done or the server stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.spawn_task(task);
    }

    pub fn spawn_task(&self, task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        let mut stopping = self.stopping.subscribe();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = stopping.wait_for(|stopping| *stopping) => {}
                () = task => {}
            }
        })
    }

    pub async fn keep_time(self: Arc<Self>) {
        for ticks in 0u64.. {
            tokio::time::sleep(clock::TICK).await;
            self.clock.read();
            if ticks % 64 == 0 {
                self.limiter.tidy();
            }
        }
    }
}
