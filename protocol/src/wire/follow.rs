//! Following a table.

use serde::{Deserialize, Serialize};

use crate::table::proxy_token_hash;
use crate::{Hash, MemberId, TableCode, Token};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subscribe {
    pub table: TableCode,
    /// The first entry wanted. If absent, only those still to come.
    pub from: Option<u64>,
    /// One that the table does not know watches as a spectator, until it joins.
    pub token: Option<Token>,
    /// Chat after this [`ChatMessage::cursor`] is wanted. If absent, only what is still to come.
    pub chat_after: Option<u64>,
}

/// A [`Subscribe`] that can grow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Follow {
    pub table: TableCode,
    pub from: Option<u64>,
    pub token: Option<Token>,
    pub chat_after: Option<u64>,
    /// Only a look: it never counts as a player being there, so it wakes and pauses nothing.
    #[serde(default)]
    pub look: bool,
    /// With the host's token: see and act as this proxy.
    #[serde(rename = "as")]
    pub proxy: Option<MemberId>,
    /// On JSON: entries and views come as small binary frames, a view as what changed in it.
    #[serde(default)]
    pub compact: bool,
}

impl From<Subscribe> for Follow {
    fn from(Subscribe { table, from, token, chat_after }: Subscribe) -> Self {
        Self { table, from, token, chat_after, look: false, proxy: None, compact: false }
    }
}

impl Follow {
    /// What the table knows the follower by.
    #[doc(hidden)]
    pub fn token_hash(&self) -> Option<Hash> {
        let own = self.token?.hash();
        Some(self.proxy.map_or(own, |proxy| proxy_token_hash(&own, proxy)))
    }
}
