//! Damage to sled's files, as an operator is told of it.

use std::io;

use serde::{Deserialize, Serialize};

pub(super) const ADVICE: &str = "Stop the server, and run `rollbook-server salvage NEW_FOLDER` to \
    save all that can be had. Or restore a backup";

#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{what}. {ADVICE}")]
pub(crate) struct Damage {
    pub what: String,
    /// A table may seem whole and yet lack its latest entries, so no game can safely go on.
    pub hides_loss: bool,
}

impl Damage {
    /// sled knows which pages these are, and gives nothing in their place.
    pub(super) fn unreadable() -> Self {
        Self { what: "the database is damaged".into(), hides_loss: false }
    }

    pub(super) fn flipped_bits() -> Self {
        let what = "the database is damaged, but only in single bits, which can be put right";
        Self { what: what.into(), hides_loss: false }
    }

    pub(super) fn lost_bytes() -> Self {
        let what = "the database is damaged, and tables or their latest moves may be lost with a part of sled/db";
        Self { what: what.into(), hides_loss: true }
    }

    pub(super) fn lost_commits(count: u64) -> Self {
        let what = format!(
            "the database is damaged, and has lost its last {count} commits, which players may have seen"
        );
        Self { what, hides_loss: true }
    }

    pub(super) fn lost_count() -> Self {
        let what =
            "sled/synced is missing, so it cannot be told whether the latest moves are there";
        Self { what: what.into(), hides_loss: true }
    }
}

impl From<Damage> for io::Error {
    fn from(damage: Damage) -> Self {
        Self::new(io::ErrorKind::InvalidData, damage)
    }
}
