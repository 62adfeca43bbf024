//! Telling a table that one of its webhooks is dead.

use std::sync::Arc;

use super::registry::Tables;
use super::request::Request;

impl Tables {
    /// If a table misses this, it is told again with its next notice.
    pub async fn report_dead_webhooks(self: Arc<Self>) {
        while let Some(dead) = self.services.courier.next_dead().await {
            self.send(dead.table, Request::DropWebhook(dead));
        }
    }
}
