//! A running server.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use rollbook_protocol::PublicKey;
use rollbook_protocol::game::Games;
use tokio::net::TcpListener;

use crate::config::Config;
use crate::hub::Hub;
use crate::net::http;
use crate::random::Random;
use crate::store::{Folder, Postgres, SledDisk};
use crate::{admin, clock};

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

/// It serves until [`Server::stop`], or until it is dropped.
pub struct Server {
    hub: Arc<Hub>,
    address: SocketAddr,
}

impl Server {
    /// Returns once the server is ready. It needs a Tokio runtime.
    pub async fn start(config: Config, games: Games) -> Result<Self, StartError> {
        let started = match config.database_url().map(String::from) {
            Some(url) => start_node(&url, config, games).await,
            None => start_alone(config, games).await,
        };
        let (hub, listener, address) = started.map_err(|error| StartError(format!("{error:#}")))?;
        let data = hub.store.cluster.is_none().then(|| hub.config.data.display().to_string());
        tracing::info!(key = %hub.signer.public_key(), data, unfinished = hub.limiter.tables(), "ready");
        hub.spawn(http::accept(hub.clone(), listener));
        Ok(Self { hub, address })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Such as `http://127.0.0.1:7655`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The key that signs receipts.
    pub fn key(&self) -> PublicKey {
        self.hub.signer.public_key()
    }

    /// Waits for the server to stop by itself, as it does once it has moved house.
    pub(crate) async fn stopped(&self) {
        self.hub.stopped().await;
    }

    /// Closes the connections, finishes the writes under way, and frees the data folder.
    pub async fn stop(self) {
        self.hub.stopping.send_replace(true);
        self.hub.store.close().await;
        // Each task holds the services, and they hold the folder's lock.
        let services = self.hub.services.clone();
        drop(self);
        for _ in 0..500 {
            if Arc::strong_count(&services) == 1 {
                break;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        tracing::info!("stopped");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.hub.stopping.send_replace(true);
    }
}

type Started = (Arc<Hub>, TcpListener, SocketAddr);

async fn listen(config: &Config) -> anyhow::Result<(TcpListener, SocketAddr)> {
    let wanted = config.listen.trim();
    let listener = TcpListener::bind(wanted).await;
    let bound = listener.and_then(|listener| listener.local_addr().map(|at| (listener, at)));
    bound.with_context(|| format!("cannot listen on {wanted}"))
}

async fn start_alone(config: Config, games: Games) -> anyhow::Result<Started> {
    let (unusable, min_free_bytes) = (config.unusable(), config.limits.min_free_bytes);
    let folder = Folder::claim(&config.data).context(unusable.clone())?;
    let (listener, address) = listen(&config).await?;
    let socket = admin::AdminSocket::open(&config.data);
    let disk = tokio::task::spawn_blocking(move || SledDisk::open(folder, min_free_bytes)).await;
    let disk = Arc::new(disk.context(unusable.clone())?.context(unusable.clone())?);
    let hub = Hub::start(config, games, disk, clock::system_wall(), Random::system()).await;
    let hub = hub.context(unusable)?;
    hub.spawn(tend_store(hub.clone()));
    match socket {
        Ok(socket) => hub.spawn(socket.attend(hub.clone())),
        Err(error) => tracing::warn!(%error, "the operator's commands need this server stopped"),
    }
    Ok((hub, listener, address))
}

/// Soon after the start, and then daily.
async fn tend_store(hub: Arc<Hub>) {
    tokio::time::sleep(Duration::from_secs(1)).await;
    loop {
        if let Err(error) = hub.store.tend().await {
            tracing::warn!(%error, "the data folder could not be looked through");
        }
        tokio::time::sleep(Duration::from_secs(86_400)).await;
    }
}

async fn start_node(url: &str, config: Config, games: Games) -> anyhow::Result<Started> {
    let unusable = config.unusable();
    let (listener, address) = listen(&config).await?;
    let joined = async {
        let postgres = Postgres::connect(url, true).await?;
        let advertised = match config.advertise.clone() {
            Some(given) => given,
            None if address.ip().is_unspecified() => {
                let ip = postgres.own_ip().await?.unwrap_or(Ipv4Addr::LOCALHOST.into());
                SocketAddr::new(ip, address.port()).to_string()
            }
            None => address.to_string(),
        };
        tracing::info!(address = advertised, "other nodes are to reach this one here");
        Hub::join(config, games, postgres, advertised).await
    };
    Ok((joined.await.context(unusable)?, listener, address))
}
