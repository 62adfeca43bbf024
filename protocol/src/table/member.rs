//! Somebody at a table.

use serde::{Deserialize, Serialize};

use crate::record::{Credential, Verifier};
use crate::{PublicKey, SeatId};

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub standing: Standing,
    pub seat: Option<SeatId>,
    /// A bot has none, and a proxy none until the host makes them a link.
    pub credential: Option<Credential>,
    /// The key that they arrived with, by which a room knows them. A proxy has none.
    pub first_key: Option<PublicKey>,
    pub(crate) arrived_at: u64,
    pub(crate) verifier: Option<Verifier>,
    /// How many inputs they have made.
    pub count: u32,
    pub muted: bool,
    /// To being replaced.
    pub(super) consents: bool,
    pub(super) bot: bool,
    /// The host can act for them.
    pub(super) proxy: bool,
}

impl Member {
    pub fn is_bot(&self) -> bool {
        self.bot
    }

    pub fn is_keyed(&self) -> bool {
        self.credential.is_some_and(|credential| credential.key.is_some())
    }

    pub(super) fn new(standing: Standing) -> Self {
        Self {
            standing,
            seat: None,
            credential: None,
            first_key: None,
            arrived_at: 0,
            verifier: None,
            count: 0,
            muted: false,
            consents: false,
            bot: false,
            proxy: false,
        }
    }

    pub(super) fn set_credential(&mut self, credential: Credential, at: u64) {
        self.verifier = credential.key.as_ref().and_then(Verifier::new);
        if self.credential.is_none() && !self.proxy {
            (self.first_key, self.arrived_at) = (credential.key, at);
        }
        self.credential = Some(credential);
        self.proxy &= credential.key.is_none();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Standing {
    Player,
    Bench,
    /// Neither playing nor waiting to. Unless they are the host, their token no longer works.
    Out,
    /// Here only to witness the dice. A player or host who also does keeps their own standing.
    Witness,
}
