//! Reaching a table that another node runs.

mod link;
mod relay;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::record::{Lens, Receipt};
use rollbook_protocol::wire::{ClientMessage, ServerMessage};
use rollbook_protocol::{Refusal, RefusalKind, TableCode, codec};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_tungstenite::tungstenite::Message;

pub(crate) use link::{Link, PATH, UPGRADE};
pub(crate) use relay::Relay;

use crate::connection;
use crate::frame::Encoding;
use crate::gate::Address;
use crate::hub::Hub;
use crate::outlet::Stream;
use crate::runner::Request;
use crate::store::{Peer, StoreError, Whose};

/// A visitor waits this long for a table to get a node, which is longer than a failover takes.
const PATIENCE: Duration = Duration::from_secs(7);
const RETRY: Duration = Duration::from_millis(200);

/// What a node says first to another.
#[derive(Serialize, Deserialize)]
enum Call {
    /// A client's WebSocket frames follow.
    Relay(Guest),
    /// Answered with a [`Sight`] or a refusal.
    Look(TableCode),
}

/// A client of another node.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Guest {
    pub address: Address,
    pub is_json: bool,
    /// They have used up their guesses there.
    pub barred: Option<Refusal>,
}

impl Guest {
    pub fn encoding(&self) -> Encoding {
        if self.is_json { Encoding::Json } else { Encoding::Bincode }
    }
}

/// How far a spectator may read a table from the store.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sight {
    pub receipt: Receipt,
    pub has_ended: bool,
    pub last_chat: u64,
}

impl Sight {
    pub fn lens(&self) -> Lens {
        Lens { everything: self.has_ended, ..Lens::default() }
    }
}

/// Gives `None` if the table is this node's to answer for, and otherwise what `visit` gets from
/// the node that runs it. While it has none, this node claims it.
async fn reach<T, F: Future<Output = Result<T, Refusal>>>(
    hub: &Arc<Hub>,
    table: TableCode,
    visit: impl Fn(Peer) -> F,
) -> Result<Option<T>, Refusal> {
    let Some(cluster) = &hub.store.cluster else { return Ok(None) };
    let attempt = || async {
        let own = cluster.lease.epoch();
        match cluster.whose(table).await? {
            Whose::Ours => Ok(None),
            Whose::Nobodys => match look_here(hub, table).await {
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

async fn call(hub: &Hub, peer: &Peer, call: &Call) -> Result<link::Dialled, Refusal> {
    let called = async {
        let link = hub.link.as_ref().ok_or(io::ErrorKind::Unsupported)?;
        let mut stream = timeout(PATIENCE, link.dial(&peer.address)).await??;
        write(&mut stream, call).await.map(|()| stream)
    };
    let stream = called.await.map_err(|error| {
        if hub.link.as_ref().is_some_and(|link| link.is_news(peer.epoch)) {
            tracing::warn!(address = peer.address, %error, "cannot reach another node");
        }
        unreachable()
    })?;
    hub.metrics.relays.add(1);
    Ok(stream)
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

async fn look_here(hub: &Arc<Hub>, table: TableCode) -> Result<Sight, Refusal> {
    let seen = hub.ask(table, |reply| Request::Look { reply }).await?;
    Ok(Sight { receipt: seen.receipt, has_ended: seen.lens.everything, last_chat: seen.last_chat })
}

/// Looks at a table, on whichever node runs it.
pub(crate) async fn look(hub: &Arc<Hub>, table: TableCode) -> Result<Sight, Refusal> {
    let visit = |peer| async move {
        let mut stream = call(hub, &peer, &Call::Look(table)).await?;
        read(&mut stream).await.unwrap_or_else(|_| Err(unreachable()))
    };
    match reach(hub, table, visit).await? {
        Some(sight) => Ok(sight),
        None => look_here(hub, table).await,
    }
}

/// Passes a client's request to the node that runs its table, unless that is this one. Gives the
/// first answer, and the relay for whatever follows.
pub(crate) async fn relay(
    hub: &Arc<Hub>,
    table: TableCode,
    guest: &Guest,
    request: &Message,
) -> Result<Option<(Relay, ServerMessage)>, Refusal> {
    let visit = |peer| async move {
        let stream = call(hub, &peer, &Call::Relay(guest.clone())).await?;
        let mut relay = Relay::new(hub, &peer, stream).await;
        relay.send(request.clone()).await.ok_or_else(unreachable)?;
        match relay.answer(guest.encoding()).await.ok_or_else(unreachable)? {
            ServerMessage::Refused { refusal, .. } => {
                relay.hang_up().await;
                Err(refusal)
            }
            answer => Ok((relay, answer)),
        }
    };
    reach(hub, table, visit).await
}

/// The same for a request that has one answer.
pub(crate) async fn ask(
    hub: &Arc<Hub>,
    table: TableCode,
    address: Address,
    request: &ClientMessage,
) -> Result<Option<ServerMessage>, Refusal> {
    let guest = Guest { address, is_json: false, barred: None };
    let request = Message::binary(codec::encode(request));
    let Some((mut relay, answer)) = relay(hub, table, &guest, &request).await? else {
        return Ok(None);
    };
    relay.hang_up().await;
    Ok(Some(answer))
}

/// Serves another node. `unproved` is held until it has shown that it is one.
pub(crate) async fn answer(hub: Arc<Hub>, stream: impl Stream, unproved: impl Send) {
    let Some(link) = &hub.link else { return };
    let greeted = timeout(hub.limits().handshake_time, async {
        let mut stream = link.accept(stream).await?;
        io::Result::Ok((read(&mut stream).await?, stream))
    });
    let Ok(Ok((call, mut stream))) = greeted.await else { return };
    // A node's clients are not one address's.
    drop(unproved);
    let Ok(_ticket) = hub.gate.admit(None) else { return };
    match call {
        Call::Relay(guest) => connection::serve_guest(hub, stream, guest).await,
        Call::Look(table) => drop(write(&mut stream, &look_here(&hub, table).await).await),
    }
}
