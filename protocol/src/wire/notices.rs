//! Where notices go.

use serde::{Deserialize, Serialize};

/// An absent value turns the setting off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoticeSetting {
    /// The host's to set.
    TableWebhook(Option<Webhook>),
    /// The sender's own notices.
    OwnWebhook(Option<Webhook>),
    /// The sender's Discord or Slack user id, to be mentioned by.
    Mention(Option<String>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Webhook {
    pub url: String,
    pub format: WebhookFormat,
}

/// The URL is a secret.
impl std::fmt::Debug for Webhook {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Webhook").field("format", &self.format).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WebhookFormat {
    Json,
    Discord,
    Slack,
}
