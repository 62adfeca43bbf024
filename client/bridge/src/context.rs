//! What every part of the core works with.

use std::path::PathBuf;

use rollbook_client::{Error, Home, ServerUrl};
use rollbook_protocol::game::Games;
use rollbook_protocol::{Refusal, RefusalKind};
use serde::Deserialize;

use crate::chat::Service;
use crate::keys::Keys;
use crate::secret::Secret;
use crate::store::Store;

#[derive(Clone, Debug)]
pub struct Settings {
    pub server: ServerUrl,
    /// The folder for the bridge's state.
    pub data: PathBuf,
    pub channels: Vec<Channel>,
    /// Whether the bridge witnesses its tables' dice.
    pub witness: bool,
    /// For a server whose operator asks for one.
    pub create_key: Option<Secret>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Channel {
    /// A Showdown room's id, or a Discord channel's.
    pub id: String,
    /// The name of the Rollbook room that the bridge founds for it.
    pub name: String,
}

pub(crate) struct Context {
    pub settings: Settings,
    pub service: Service,
    pub store: Store,
    pub keys: Keys,
    /// The server's pinned key, and its receipts.
    pub home: Home,
    /// Those whose rules can be checked here. Any other is played from the server's views.
    pub games: Games,
}

impl Context {
    pub fn open(settings: Settings, service: Service) -> Result<Self, Error> {
        let home = Home::open(settings.data.join("home"))?;
        let store = Store::open(&settings.data)?;
        let keys = Keys::new(store.secret()?, service.name);
        Ok(Self { settings, service, store, keys, home, games: Games::stock() })
    }

    pub fn create_key(&self) -> Option<&str> {
        self.settings.create_key.as_ref().map(Secret::expose)
    }
}

pub(crate) fn refused(reason: impl Into<String>) -> Error {
    Refusal::illegal(reason).into()
}

/// Whether the same request may work once the server is back.
pub(crate) fn may_pass(error: &Error) -> bool {
    match error {
        Error::Refused(refusal) => refusal.kind == RefusalKind::Unavailable,
        other => matches!(other, Error::Unreachable { .. } | Error::Unconfirmed { .. }),
    }
}

pub(crate) fn is_not_found(error: &Error) -> bool {
    matches!(error, Error::Refused(refusal) if refusal.kind == RefusalKind::NotFound)
}
