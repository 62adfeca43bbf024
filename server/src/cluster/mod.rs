//! Reaching a table that another node runs.

mod relay;
mod tls;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::record::{Lens, Receipt};
use rollbook_protocol::wire::{ClientMessage, ServerMessage};
use rollbook_protocol::{Refusal, RefusalKind, SecretKey, TableCode, codec};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_rustls::server::TlsStream;
use tokio_tungstenite::tungstenite::Message;

pub(crate) use relay::Relay;
pub(crate) use tls::{PATH, UPGRADE};

use crate::limits::Address;
use crate::services::Services;
use crate::socket::Stream;
use crate::socket::frame::Encoding;
use crate::store::{Peer, StoreError, Whose};
use crate::tables::{Request, Tables};
use tls::PeerTls;

/// A visitor waits this long for a table to get a node, which is longer than a failover takes.
const PATIENCE: Duration = Duration::from_secs(7);
const RETRY: Duration = Duration::from_millis(200);

/// What a node says first to another.
#[derive(Serialize, Deserialize)]
pub(crate) enum Call {
    /// A client's WebSocket frames follow.
    Relay(Guest),
    /// Answered with a [`SpectatorExtent`] or a refusal.
    Look(TableCode),
    /// As `Relay`, for a client of this version of the protocol, which a release 1 node lacks.
    RelayNewer(Guest, u32),
}

/// A client of another node.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Guest {
    pub address: Address,
    pub is_json: bool,
    /// They have used up their guesses there.
    pub barred: Option<Refusal>,
    /// It travels in the [`Call`].
    #[serde(skip)]
    pub version: u32,
}

impl Guest {
    pub fn encoding(&self) -> Encoding {
        if self.is_json { Encoding::Json } else { Encoding::Bincode }
    }
}

/// How far a spectator may read a table from the store.
#[derive(Serialize, Deserialize)]
pub(crate) struct SpectatorExtent {
    pub receipt: Receipt,
    pub has_ended: bool,
    pub last_chat: u64,
    /// It follows as a message of its own, which a release 1 node does not send.
    #[serde(skip)]
    pub record_bytes: u64,
}

impl SpectatorExtent {
    pub fn lens(&self) -> Lens {
        Lens { everything: self.has_ended, ..Lens::default() }
    }
}

/// Finds the node that runs a table. A server that is alone finds itself.
pub(crate) struct Peers {
    services: Arc<Services>,
    tables: Arc<Tables>,
    /// In a cluster.
    tls: Option<PeerTls>,
}

impl Peers {
    pub fn new(services: Arc<Services>, tables: Arc<Tables>, key: &SecretKey) -> Self {
        let tls = services.store.cluster.as_ref().map(|_| PeerTls::new(key));
        Self { services, tables, tls }
    }

    /// Gives `None` if the table is this node's to answer for, and otherwise what `visit` gets from
    /// the node that runs it. While it has none, this node claims it.
    async fn reach<T, F: Future<Output = Result<T, Refusal>>>(
        &self,
        table: TableCode,
        visit: impl Fn(Peer) -> F,
    ) -> Result<Option<T>, Refusal> {
        let Some(cluster) = &self.services.store.cluster else { return Ok(None) };
        let attempt = || async {
            let own = cluster.lease.epoch();
            match cluster.whose(table).await? {
                Whose::Ours => Ok(None),
                Whose::Nobodys => match self.look_here(table).await {
                    Err(refusal) if refusal.kind == RefusalKind::Unavailable => Err(refusal),
                    _ => Ok(None),
                },
                Whose::Theirs(peer) => tokio::select! {
                    biased;
                    () = cluster.lease.lapse(own, peer.epoch) => Err(StoreError::Moved.into()),
                    visited = visit(peer) => visited.map(Some),
                },
            }
        };
        let deadline = Instant::now() + PATIENCE;
        loop {
            // A large table may take long to load, so an attempt is given more time than the retries.
            match timeout_at(deadline + 2 * PATIENCE, attempt()).await {
                Ok(Err(refusal))
                    if refusal.kind == RefusalKind::Unavailable && Instant::now() < deadline =>
                {
                    sleep(RETRY).await
                }
                Ok(reached) => return reached,
                Err(_) => return Err(StoreError::Moved.into()),
            }
        }
    }

    async fn call(&self, peer: &Peer, call: &Call) -> Result<tls::Dialled, Refusal> {
        let called = async {
            let tls = self.tls.as_ref().ok_or(io::ErrorKind::Unsupported)?;
            let mut stream = timeout(PATIENCE, tls.dial(&peer.address)).await??;
            write(&mut stream, call).await.map(|()| stream)
        };
        let stream = called.await.map_err(|error| {
            if self.tls.as_ref().is_some_and(|tls| tls.is_news(peer.epoch)) {
                tracing::warn!(address = peer.address, %error, "cannot reach another node");
            }
            unreachable()
        })?;
        self.services.metrics.relays.add(1);
        Ok(stream)
    }

    async fn look_here(&self, table: TableCode) -> Result<SpectatorExtent, Refusal> {
        let seen = self.tables.ask(table, |reply| Request::Look { reply }).await?;
        Ok(SpectatorExtent {
            receipt: seen.receipt,
            has_ended: seen.lens.everything,
            last_chat: seen.last_chat,
            record_bytes: seen.record_bytes,
        })
    }

    /// Looks at a table, on whichever node runs it.
    pub async fn look(&self, table: TableCode) -> Result<SpectatorExtent, Refusal> {
        let visit = |peer| async move {
            let mut stream = self.call(&peer, &Call::Look(table)).await?;
            let extent: Result<SpectatorExtent, Refusal> =
                read(&mut stream).await.unwrap_or_else(|_| Err(unreachable()));
            let record_bytes = read(&mut stream).await.unwrap_or(0);
            extent.map(|extent| SpectatorExtent { record_bytes, ..extent })
        };
        match self.reach(table, visit).await? {
            Some(extent) => Ok(extent),
            None => self.look_here(table).await,
        }
    }

    /// Passes a client's request to the node that runs its table, unless that is this one. Gives the
    /// first answer, and the relay for whatever follows.
    pub async fn relay(
        &self,
        table: TableCode,
        guest: &Guest,
        request: &Message,
    ) -> Result<Option<(Relay, ServerMessage)>, Refusal> {
        let visit = |peer| async move {
            let call = match guest.version {
                1 => Call::Relay(guest.clone()),
                version => Call::RelayNewer(guest.clone(), version),
            };
            let stream = self.call(&peer, &call).await?;
            let mut relay = Relay::new(&self.services, &peer, stream).await;
            relay.send(request.clone()).await.ok_or_else(unreachable)?;
            match relay.answer(guest.encoding()).await.ok_or_else(unreachable)? {
                ServerMessage::Refused { refusal, .. } => {
                    relay.hang_up().await;
                    Err(refusal)
                }
                answer => Ok((relay, answer)),
            }
        };
        self.reach(table, visit).await
    }

    /// The same for a request that has one answer.
    pub async fn ask(
        &self,
        table: TableCode,
        address: Address,
        request: &ClientMessage,
    ) -> Result<Option<ServerMessage>, Refusal> {
        let guest = Guest { address, is_json: false, barred: None, version: 1 };
        let request = Message::binary(codec::encode(request));
        let Some((mut relay, answer)) = self.relay(table, &guest, &request).await? else {
            return Ok(None);
        };
        relay.hang_up().await;
        Ok(Some(answer))
    }

    /// Has a caller prove that it is a node, and hears what it wants.
    pub async fn accept<S: Stream>(&self, stream: S) -> io::Result<(Call, TlsStream<S>)> {
        let mut stream =
            self.tls.as_ref().ok_or(io::ErrorKind::Unsupported)?.accept(stream).await?;
        Ok((read(&mut stream).await?, stream))
    }

    pub async fn answer_look(&self, mut stream: impl Stream, table: TableCode) {
        let seen = self.look_here(table).await;
        let _ = write(&mut stream, &seen).await;
        let _ = write(&mut stream, &seen.map_or(0, |extent| extent.record_bytes)).await;
    }
}

fn unreachable() -> Refusal {
    let reason = "The server that runs this table cannot be reached. Try again shortly.";
    Refusal::new(RefusalKind::Unavailable, reason)
}

async fn write(stream: &mut (impl AsyncWrite + Unpin), said: &impl Serialize) -> io::Result<()> {
    let bytes = codec::encode(said);
    let length = u16::try_from(bytes.len()).map_err(io::Error::other)?;
    stream.write_all(&[length.to_be_bytes().as_slice(), &bytes].concat()).await?;
    stream.flush().await
}

async fn read<T: DeserializeOwned>(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<T> {
    let mut bytes = vec![0; stream.read_u16().await?.into()];
    stream.read_exact(&mut bytes).await?;
    codec::decode_prefix(&bytes).map_err(io::Error::other)
}
