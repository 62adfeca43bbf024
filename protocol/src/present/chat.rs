//! Chat and posts, which stand beside the record.

use serde::{Deserialize, Serialize};

use crate::{MemberId, Name, Salt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Channel {
    Table,
    /// The sender's team as it is then.
    Team,
    Private(MemberId),
    /// The written post of the move in this entry. It is sent with the move, never said.
    Post(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatMessage {
    /// Identifies and orders a table's messages. It is the time of sending, made unique, so that
    /// no gap tells of a private message.
    pub cursor: u64,
    /// Public messages count from 1. The host erases one by its number.
    pub number: Option<u64>,
    pub from: MemberId,
    pub name: Name,
    pub channel: Channel,
    /// Absent once erased.
    pub text: Option<String>,
    /// A post's, to check it against its hash. Erased with the text.
    pub salt: Option<Salt>,
}
