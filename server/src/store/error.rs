//! What can go wrong in a store, and what a player is told of it.

use std::io;

use rollbook_protocol::record::Mismatch;
use rollbook_protocol::{Refusal, RefusalKind, codec};
use serde::de::DeserializeOwned;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("the disk is full")]
    Full,
    #[error("{0}")]
    Failed(String),
    #[error("{0}")]
    Damaged(String),
    #[error("{0}")]
    Database(String),
    #[error("the server has retired")]
    Retired,
    #[error("another node runs the table")]
    Moved,
}

impl StoreError {
    /// For an error in reading. One in writing is never one table's damage, as others share the commit.
    pub(super) fn reading(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidData => Self::Damaged(error.to_string()),
            _ => error.into(),
        }
    }

    pub(super) fn overtaken() -> Self {
        Self::Failed("another backup or restore is at work on it".into())
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Full,
            _ => Self::Failed(error.to_string()),
        }
    }
}

pub(super) fn decode<T: DeserializeOwned>(stored: &[u8]) -> Result<T, StoreError> {
    codec::decode_prefix(stored)
        .map_err(|error| StoreError::Damaged(format!("a stored value cannot be read: {error}")))
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        let cause = match error {
            StoreError::Full => "The server's disk is full",
            StoreError::Failed(_) => "The server cannot use its disk",
            StoreError::Database(_) => "The server cannot reach its database",
            StoreError::Retired => "The server is moving house",
            StoreError::Moved => "The server is handing this table over",
            StoreError::Damaged(_) => {
                return Refusal::new(
                    RefusalKind::Damaged,
                    "Something that the server stored is damaged. Tell its operator.",
                );
            }
        };
        Refusal::new(
            RefusalKind::Unavailable,
            format!("{cause}, so it can do nothing now. Deadlines wait. Try again later."),
        )
    }
}

impl From<Mismatch> for StoreError {
    fn from(mismatch: Mismatch) -> Self {
        StoreError::Damaged(mismatch.to_string())
    }
}
