//! A server's parts, put together and started.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rollbook_protocol::game::Games;
use rollbook_protocol::record::Signer;
use tokio::sync::watch;

use crate::clock::Wall;
use crate::cluster::Peers;
use crate::config::Config;
use crate::limits::Limiter;
use crate::metrics::Metrics;
use crate::notices::Courier;
use crate::random::Random;
use crate::rooms::Rooms;
use crate::services::Services;
use crate::store::{Disk, Opened, Postgres, Store, StoreError};
use crate::tables::Tables;

pub(crate) struct Hub {
    pub services: Arc<Services>,
    pub tables: Arc<Tables>,
    pub rooms: Arc<Rooms>,
    pub peers: Peers,
    connections: AtomicU64,
}

impl Hub {
    pub async fn start(
        config: Config,
        games: Games,
        disk: Arc<dyn Disk>,
        wall: Wall,
        random: Random,
    ) -> Result<Arc<Self>, StoreError> {
        let metrics = Arc::new(Metrics::default());
        let opened = Store::open(disk, wall, &random, metrics.clone()).await?;
        Ok(Self::on(opened, config, games, random, metrics))
    }

    /// Starts as one node of a cluster, which the others reach at `address`.
    pub async fn join(
        config: Config,
        games: Games,
        postgres: Postgres,
        address: String,
    ) -> Result<Arc<Self>, StoreError> {
        let (metrics, random) = (Arc::new(Metrics::default()), Random::system());
        let opened = Store::join(postgres, address, &random, metrics.clone()).await?;
        Ok(Self::on(opened, config, games, random, metrics))
    }

    fn on(
        Opened { store, clock, key, unfinished_tables, evictions }: Opened,
        config: Config,
        games: Games,
        random: Random,
        metrics: Arc<Metrics>,
    ) -> Arc<Self> {
        let services = Arc::new(Services {
            limiter: Arc::new(Limiter::new(config.limits.clone(), unfinished_tables)),
            courier: Courier::new(&config, metrics.clone()),
            config,
            games,
            store,
            clock,
            signer: Signer::new(&key),
            random,
            metrics,
            stopping: watch::Sender::new(false),
        });
        services.spawn(services.clone().keep_time());
        let rooms = Rooms::start(services.clone());
        let tables = Tables::start(services.clone(), rooms.clone(), evictions);
        services.spawn(tables.clone().report_dead_webhooks());
        let peers = Peers::new(services.clone(), tables.clone(), &key);
        Arc::new(Self { services, tables, rooms, peers, connections: AtomicU64::new(0) })
    }

    pub fn next_connection(&self) -> u64 {
        self.connections.fetch_add(1, Relaxed)
    }
}

impl std::ops::Deref for Hub {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.services
    }
}
