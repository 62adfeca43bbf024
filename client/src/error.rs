//! What can go wrong.

use std::path::PathBuf;

use rollbook_protocol::record::Mismatch;
use rollbook_protocol::{PublicKey, Refusal, RoomCode, TableCode, text};

use crate::ServerUrl;

/// Its message is safe to print, and is written for a player.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing was changed.
    #[error("{}", text::one_line(&.0.reason))]
    Refused(Refusal),

    /// The server said something that is provably wrong.
    #[error(
        "MISMATCH at table {table}: {}.\nThe server's record cannot be trusted. {}",
        text::one_line(&mismatch.to_string()).trim_end_matches('.'),
        whereabouts(evidence)
    )]
    Mismatch { table: TableCode, mismatch: Mismatch, evidence: Option<PathBuf> },

    /// The same, of a room.
    #[error(
        "MISMATCH in room {room}: {}.\nThe server's log cannot be trusted. {}",
        text::one_line(&mismatch.to_string()).trim_end_matches('.'),
        whereabouts(evidence)
    )]
    RoomMismatch { room: RoomCode, mismatch: Mismatch, evidence: Option<PathBuf> },

    /// The server's key is not the one that was pinned. It was sent nothing.
    #[error(
        "KEY MISMATCH: the server at {server} is not the one that answered there before.\n  \
         pinned key:  {pinned}\n  its key now: {offered}"
    )]
    KeyChanged { server: ServerUrl, pinned: PublicKey, offered: PublicKey },

    #[error("Cannot reach a Rollbook server at {server}: {}.", text::one_line(why))]
    Unreachable { server: ServerUrl, why: String },

    /// The server was lost after something was sent, and before it answered.
    #[error(
        "The server at {server} did not answer, so this may or may not have gone through. \
         Look before trying again."
    )]
    Unconfirmed { server: ServerUrl },

    #[error("The server at {server} sent something unreadable: {}.", text::one_line(why))]
    Garbled { server: ServerUrl, why: String },

    /// A file in the home cannot be read or written.
    #[error("Cannot use {}: {}.", path.display(), text::one_line(why))]
    Home { path: PathBuf, why: String },
}

fn whereabouts(evidence: &Option<PathBuf>) -> String {
    match evidence {
        Some(path) => format!("The evidence is in {}", path.display()),
        None => "The evidence could not be saved.".into(),
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}
