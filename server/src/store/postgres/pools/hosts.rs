//! Making one connection: to whichever host takes writes, encrypted as `sslmode` says.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use deadpool_postgres::Connect;
use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use tokio::task::JoinHandle;
use tokio_postgres::config::SslMode;
use tokio_postgres::{Client, Config, Error};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::describe;

/// A host that has not answered by now is not given up, but the next is tried beside it. Only one
/// takes writes, so the order decides nothing.
const HEAD_START: Duration = Duration::from_millis(300);

type Connected = Result<(Client, JoinHandle<()>), Error>;

#[derive(Clone)]
pub(super) struct Hosts {
    /// One for each host.
    pub configs: Vec<Config>,
    /// The mode for a second try, after a host has turned down the first.
    pub fallback: Option<SslMode>,
    pub tls: MakeRustlsConnect,
    /// Shared by the pools, and tried first.
    pub last_used: Arc<AtomicUsize>,
}

impl Connect for Hosts {
    fn connect(&self, _: &Config) -> BoxFuture<'_, Connected> {
        Box::pin(self.connect_to_any())
    }
}

impl Hosts {
    async fn connect_to_any(&self) -> Connected {
        let (first, count) = (self.last_used.load(Relaxed), self.configs.len());
        let (mut attempts, mut begun) = (FuturesUnordered::new(), 0);
        loop {
            if begun < count {
                let index = (first + begun) % count;
                attempts.push(async move { (index, self.connect_to(&self.configs[index]).await) });
                begun += 1;
            }
            let ended = tokio::select! {
                ended = attempts.next() => ended,
                () = tokio::time::sleep(HEAD_START), if begun < count => None,
            };
            match ended {
                Some((index, Ok(connected))) => {
                    self.last_used.store(index, Relaxed);
                    return Ok(connected);
                }
                Some((_, Err(error))) if begun == count && attempts.is_empty() => {
                    return Err(error);
                }
                _ => {}
            }
        }
    }

    async fn connect_to(&self, config: &Config) -> Connected {
        let (first, mode) = match (self.open(config).await, self.fallback) {
            (Err(error), Some(mode)) if may_be_about_tls(&error) => (error, mode),
            (connected, _) => return connected,
        };
        let mut other = config.clone();
        let second = self.open(other.ssl_mode(mode)).await;
        match (second, mode) {
            (Ok(connected), SslMode::Disable) => {
                let error = describe(&first);
                tracing::warn!(error, "TLS to the database failed, and `prefer` goes without");
                Ok(connected)
            }
            // The encrypted attempt says more.
            (Err(_), SslMode::Disable) => Err(first),
            (second, _) => second,
        }
    }

    async fn open(&self, config: &Config) -> Connected {
        let (client, connection) = config.connect(self.tls.clone()).await?;
        // Its errors reach whoever uses the client.
        Ok((client, tokio::spawn(async move { drop(connection.await) })))
    }
}

/// A failed handshake, or a refused login, which is how `hostssl` and `hostnossl` show.
fn may_be_about_tls(error: &Error) -> bool {
    error.code().is_some_and(|state| state.code().starts_with("28"))
        || error.to_string().contains("TLS handshake")
}
