//! Why an input was not accepted.

use serde::{Deserialize, Serialize};

/// A refused input spends no move, draws no die and writes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct Refusal {
    pub kind: RefusalKind,
    /// A sentence for the player.
    pub reason: String,
    /// Moves that would be accepted now, as words.
    pub alternatives: Vec<String>,
}

impl Refusal {
    pub fn new(kind: RefusalKind, reason: impl Into<String>) -> Self {
        Self { kind, reason: reason.into(), alternatives: Vec::new() }
    }

    /// The rules do not allow it.
    pub fn illegal(reason: impl Into<String>) -> Self {
        Self::new(RefusalKind::Illegal, reason)
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self::illegal(reason)
    }
}

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self::illegal(reason)
    }
}

/// What a program can do about a refusal. It travels as text, so that new kinds break no client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "&str")]
#[non_exhaustive]
pub enum RefusalKind {
    /// The rules of the game or the table do not allow it.
    Illegal,
    /// It answers a prompt that has closed.
    Late,
    /// It was signed with an outdated count. Catch up and sign it again.
    Stale,
    /// The token, key or signature does not entitle the sender.
    Forbidden,
    /// There is no such table.
    NotFound,
    /// The message could not be read.
    Malformed,
    /// A stated limit was reached.
    Limit,
    /// The server cannot store anything just now. Sending the same input again is safe.
    Unavailable,
    /// The table was set aside, and only the operator can help.
    Damaged,
    /// A kind from a later release.
    Other,
    /// The sender's program is too old for this table or game, and must be updated.
    Outdated,
    /// The table waits for a witness. The same input can be sent again afterwards.
    Held,
}

const KINDS: [(RefusalKind, &str); 11] = [
    (RefusalKind::Illegal, "illegal"),
    (RefusalKind::Late, "late"),
    (RefusalKind::Stale, "stale"),
    (RefusalKind::Forbidden, "forbidden"),
    (RefusalKind::NotFound, "not_found"),
    (RefusalKind::Malformed, "malformed"),
    (RefusalKind::Limit, "limit"),
    (RefusalKind::Unavailable, "unavailable"),
    (RefusalKind::Damaged, "damaged"),
    (RefusalKind::Outdated, "outdated"),
    (RefusalKind::Held, "held"),
];

impl From<String> for RefusalKind {
    fn from(text: String) -> Self {
        KINDS.iter().find(|(_, name)| *name == text).map_or(Self::Other, |(kind, _)| *kind)
    }
}

impl From<RefusalKind> for &'static str {
    fn from(kind: RefusalKind) -> Self {
        KINDS.iter().find(|(known, _)| *known == kind).map_or("other", |(_, name)| name)
    }
}
