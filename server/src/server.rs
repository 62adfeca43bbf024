//! A running server.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::PublicKey;
use rollbook_protocol::game::Games;
use tokio::net::TcpListener;

use crate::hub::Hub;
use crate::random::Random;
use crate::store::{Folder, SledDisk};
use crate::{Config, admin, clock, http};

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
        let folder = config.data.display().to_string();
        let unusable = |why: &dyn std::error::Error| {
            StartError(format!("cannot use the data folder {folder}: {why}"))
        };
        let (data, min_free_bytes) = (config.data.clone(), config.limits.min_free_bytes);
        let claimed = Folder::claim(&data).map_err(|error| unusable(&error))?;

        let listen = config.listen.trim();
        let cannot_listen = |error| StartError(format!("cannot listen on {listen}: {error}"));
        let listener = TcpListener::bind(listen).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;

        let door = admin::Door::open(&data);
        let disk =
            tokio::task::spawn_blocking(move || SledDisk::open(claimed, min_free_bytes)).await;
        let disk = disk.map_err(|error| unusable(&error))?.map_err(|error| unusable(&error))?;
        let hub =
            Hub::start(config, games, Arc::new(disk), clock::system_wall(), Random::system()).await;
        let hub = hub.map_err(|error| unusable(&error))?;
        tracing::info!(key = %hub.signer.public_key(), data = folder, unfinished = hub.gate.tables(), "ready");
        match door {
            Ok(door) => hub.spawn(door.attend(hub.clone())),
            Err(error) => {
                tracing::warn!(%error, "backup, check and delete need this server stopped")
            }
        }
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
        // Each task holds the hub, and the hub holds the folder's lock.
        for _ in 0..500 {
            if Arc::strong_count(&self.hub) == 1 {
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
