//! Carrying a table's webhook over to its rematch. Only the server knows that secret.

use rollbook_protocol::wire::Rematch;
use rollbook_protocol::{Refusal, RefusalKind};

use super::registry::Tables;
use super::request::not_found;
use crate::store::StoredWebhook;

impl Tables {
    /// The earlier table's webhook, for its host. It may be running on any node.
    pub async fn webhook_for(&self, earlier: &Rematch) -> Result<Option<StoredWebhook>, Refusal> {
        let (store, games) = (&self.services.store, &self.services.games);
        let copy = store.copy_table(games, earlier.table, None).await?;
        let copy = copy.ok_or_else(|| not_found(earlier.table))?;
        if copy.state().member_with(&earlier.token.hash()) != Some(copy.state().host()) {
            let reason = "Only a table's host can take its webhook to a rematch.";
            return Err(Refusal::new(RefusalKind::Forbidden, reason));
        }
        let webhook = store.meta(earlier.table).await?.and_then(|meta| meta.notices.table);
        // One that has died or is no longer allowed is no reason not to play.
        Ok(webhook.filter(|webhook| self.services.courier.check(&webhook.into()).is_ok()))
    }
}
