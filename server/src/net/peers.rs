//! Serving another node of the cluster.

use std::sync::Arc;

use tokio::time::timeout;

use super::connection;
use crate::cluster::{Call, Guest};
use crate::hub::Hub;
use crate::socket::Stream;

/// `unproved` is held until the caller has shown that it is a node.
pub(super) async fn answer(hub: Arc<Hub>, stream: impl Stream, unproved: impl Send) {
    let greeted = timeout(hub.limits().handshake_time, hub.peers.accept(stream));
    let Ok(Ok((call, stream))) = greeted.await else { return };
    // A node's clients are not one address's.
    drop(unproved);
    let Ok(_ticket) = hub.limiter.admit(None) else { return };
    let guest = match call {
        Call::Look(table) => return hub.peers.answer_look(stream, table).await,
        Call::Relay(guest) => Guest { version: 1, ..guest },
        Call::RelayNewer(guest, version) => Guest { version, ..guest },
    };
    connection::serve_guest(hub, stream, guest).await;
}
