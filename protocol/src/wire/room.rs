//! The messages about a room. Each request stands alone, and has one answer.

use serde::{Deserialize, Serialize};

use super::Webhook;
use crate::present::room_view::{RoomQuery, RoomView};
use crate::room::{RoomReceipt, RoomRecord, SignedText};
use crate::{InputId, RoomCode};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomRequest {
    /// Names the answer or the refusal.
    pub id: InputId,
    pub room: RoomCode,
    pub ask: RoomAsk,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum RoomAsk {
    /// `room` must be the code that the act gives.
    Found {
        act: SignedText,
        create_key: Option<String>,
    },
    /// A signed `room::Action`.
    Act(SignedText),
    /// A signed [`RoomNotice`]. It stays out of the log, which is public.
    Notify(SignedText),
    View(RoomQuery),
    /// A page of the log.
    Log {
        from: u64,
    },
}

/// An absent value turns the setting off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoomNotice {
    /// An owner's to set.
    RoomWebhook(Option<Webhook>),
    Mention(Option<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomAnswer {
    pub id: InputId,
    /// For the room's last entry, which is what to sign after next.
    pub receipt: RoomReceipt,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<RoomView>,
    /// Empty past the end of the log.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<RoomRecord>,
}
