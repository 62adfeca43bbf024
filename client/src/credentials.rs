//! A token and a signing key.

use rollbook_protocol::record::{Credential, Signer};
use rollbook_protocol::{SecretKey, TableCode, Token, room};
use serde::{Deserialize, Serialize};

use crate::random;

/// What proves a seat, or the host's role, at one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Credentials {
    pub token: Token,
    /// A seat that comes from a browser on plain HTTP has none.
    pub key: Option<SecretKey>,
}

impl Credentials {
    pub(crate) fn fresh() -> Self {
        Self { token: Token(random::bytes()), key: Some(SecretKey(random::bytes())) }
    }

    /// A member's at one of their room's tables. Each of their devices works out the same.
    #[doc(hidden)]
    pub fn in_room(key: SecretKey, table: TableCode) -> Self {
        Self { token: room::seat_token(&key, table), key: Some(key) }
    }

    /// The same at the tables that they open.
    #[doc(hidden)]
    pub fn as_rooms_host(key: SecretKey) -> Self {
        Self { token: room::host_token(&key), key: Some(key) }
    }

    pub(crate) fn signer(&self) -> Option<Signer> {
        self.key.as_ref().map(Signer::new)
    }

    /// What the table's record holds of them.
    pub(crate) fn public(&self) -> Credential {
        let key = self.signer().map(|signer| signer.public_key());
        Credential { token_hash: self.token.hash(), key }
    }
}
