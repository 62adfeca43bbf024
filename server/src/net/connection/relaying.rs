//! Following a table that another node runs. That node answers all but the next subscription.

use futures_util::FutureExt;
use rollbook_protocol::wire::Follow;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::{Connection, End};
use crate::cluster::Guest;
use crate::limits::Rate;
use crate::socket::frame::Encoding;

/// The client connects again, as after any lost connection, and finds the table's new node.
const RELAY_LOST: End = End::Dismissed(CloseCode::Again);
/// The most frames passed back before the client is heard again.
const BURST: usize = 256;

impl Connection {
    pub(super) async fn subscribe(&mut self, wanted: Follow, frame: &Message) -> Result<(), End> {
        // A guest is not passed on again: the node that sent it looks afresh.
        if self.hub.store.cluster.is_none() || self.guest.is_some() {
            return self.follow(wanted).await;
        }
        self.unfollow(false);
        if let Some(mut relay) = self.relay.take() {
            relay.say_goodbye().await;
            while let Some(owed) = relay.next().await {
                self.queue(owed).await?;
            }
        }
        let (address, is_json) = (self.address, self.encoding == Encoding::Json);
        let barred = self.hub.limiter.check(address, Rate::Guesses).err();
        let guest = Guest { address, is_json, barred, version: self.version };
        let relayed = self.hub.peers.relay(wanted.table, &guest, frame).await;
        // We were waiting, not listening.
        self.heard_at = Instant::now();
        match relayed {
            Ok(None) => self.follow(wanted).await,
            Ok(Some((relay, subscribed))) => {
                self.relay = Some(Box::new(relay));
                self.send(subscribed).await
            }
            Err(refusal) => self.refuse(None, refusal).await,
        }
    }

    pub(super) async fn pass_on(&mut self, frame: &Message) -> Result<(), End> {
        let Some(relay) = &mut self.relay else { return Ok(()) };
        relay.send(frame.clone()).await.ok_or(RELAY_LOST)?;
        // However fast the client writes, it is still sent its answers.
        match relay.next().now_or_never() {
            Some(frame) => self.pass_back(frame).await,
            None => Ok(()),
        }
    }

    /// Frames that came together go on together.
    pub(super) async fn pass_back(&mut self, first: Option<Message>) -> Result<(), End> {
        self.queue(first.ok_or(RELAY_LOST)?).await?;
        for _ in 0..BURST {
            let next = self.relay.as_mut().and_then(|relay| relay.next().now_or_never());
            let Some(frame) = next else { break };
            self.queue(frame.ok_or(RELAY_LOST)?).await?;
        }
        Ok(())
    }
}
