//! The stored forms of what is also sent to clients, so that either can change without the other.
//! Their fields are fixed by the data format: by position on disk, and by name in backups. The enums
//! in them are shared, because those only ever gain variants at the end.

use rollbook_protocol::record::Pace;
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::{Channel, ChatMessage, Listing, Webhook, WebhookFormat};
use rollbook_protocol::{MemberId, Name, Salt, TableCode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredListing {
    pub table: TableCode,
    pub game: String,
    pub title: String,
    pub phase: Phase,
    pub pace: Pace,
    pub players: u8,
    pub seat_cap: u8,
    pub locked: bool,
    pub created_at: u64,
}

impl From<StoredListing> for Listing {
    fn from(stored: StoredListing) -> Self {
        let StoredListing {
            table,
            game,
            title,
            phase,
            pace,
            players,
            seat_cap,
            locked,
            created_at,
        } = stored;
        Self { table, game, title, phase, pace, players, seat_cap, locked, created_at }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredMessage {
    pub cursor: u64,
    pub number: Option<u64>,
    pub from: MemberId,
    pub name: Name,
    pub channel: Channel,
    /// Absent once erased, as is the salt.
    pub text: Option<String>,
    pub salt: Option<Salt>,
}

impl From<StoredMessage> for ChatMessage {
    fn from(stored: StoredMessage) -> Self {
        let StoredMessage { cursor, number, from, name, channel, text, salt } = stored;
        Self { cursor, number, from, name, channel, text, salt }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredWebhook {
    pub url: String,
    pub format: WebhookFormat,
}

/// The URL is a secret.
impl std::fmt::Debug for StoredWebhook {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        Webhook::from(self).fmt(f)
    }
}

impl From<Webhook> for StoredWebhook {
    fn from(Webhook { url, format }: Webhook) -> Self {
        Self { url, format }
    }
}

impl From<&StoredWebhook> for Webhook {
    fn from(stored: &StoredWebhook) -> Self {
        Self { url: stored.url.clone(), format: stored.format }
    }
}
