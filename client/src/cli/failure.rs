//! How a command ends.

use std::path::Path;

use rollbook_protocol::record::Mismatch;
use rollbook_protocol::{Refusal, RefusalKind, text};
use serde_json::json;

use super::out;
use crate::Error;
use crate::tui::ScreenError;

/// Outside programs rely on these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Done = 0,
    /// Or a check failed.
    Refused = 1,
    /// Wrong usage, an unreadable file or no server.
    Unusable = 2,
    Incomplete = 3,
}

pub(super) type Outcome = Result<Exit, Failure>;

#[derive(Debug)]
pub(super) struct Failure {
    pub exit: Exit,
    kind: &'static str,
    pub reason: String,
    alternatives: Vec<String>,
}

impl Failure {
    fn new(exit: Exit, kind: &'static str, reason: String) -> Self {
        Self { exit, kind, reason, alternatives: Vec::new() }
    }

    pub fn usage(reason: impl Into<String>) -> Self {
        Self::new(Exit::Unusable, "usage", reason.into())
    }

    pub fn refused(reason: impl Into<String>) -> Self {
        Refusal::illegal(reason).into()
    }

    pub fn forbidden(reason: impl Into<String>) -> Self {
        Refusal::new(RefusalKind::Forbidden, reason).into()
    }

    /// Whether a server was caught out, rather than merely unhelpful.
    pub fn is_alarming(&self) -> bool {
        matches!(self.kind, "mismatch" | "key_changed")
    }

    /// Whether the same may work once the server is back, or less busy.
    pub fn may_pass(&self) -> bool {
        let kind = RefusalKind::from(self.kind.to_owned());
        matches!(self.kind, "no_server" | "unconfirmed")
            || matches!(kind, RefusalKind::Unavailable | RefusalKind::Limit)
    }

    pub fn is_not_found(&self) -> bool {
        RefusalKind::from(self.kind.to_owned()) == RefusalKind::NotFound
    }

    pub fn mismatch(reason: String) -> Self {
        Self::new(Exit::Refused, "mismatch", reason)
    }

    /// `doing` is "read" or "write".
    pub fn file(doing: &str, path: &Path, why: impl ToString) -> Self {
        let (path, why) = (path.display(), why.to_string());
        let reason = format!("Cannot {doing} {path}: {}.", why.trim_end_matches('.'));
        Self::new(Exit::Unusable, "file", text::one_line(&reason))
    }

    pub fn text(&self) -> String {
        match self.alternatives.as_slice() {
            [] => self.reason.clone(),
            moves => format!("{}\nYou can play: {}", self.reason, moves.join(" | ")),
        }
    }

    pub fn json(&self) -> serde_json::Value {
        json!({ "kind": self.kind, "reason": self.reason, "alternatives": self.alternatives })
    }

    pub fn report(self, json: bool) -> Exit {
        if json {
            out::json(&json!({ "error": self.json() }));
        }
        out::note(self.text());
        self.exit
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let alternatives = refusal.alternatives.iter().map(|words| text::one_line(words)).collect();
        let reason = text::one_line(&refusal.reason);
        Self { exit: Exit::Refused, kind: refusal.kind.into(), reason, alternatives }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let reason = error.to_string();
        match error {
            Error::Refused(refusal) => refusal.into(),
            Error::Mismatch { .. } => Self::mismatch(reason),
            Error::RoomMismatch { room, .. } => Self::mismatch(format!(
                "{reason}\nIf its operator confirms a restore from a backup: rollbook room trust {room}"
            )),
            Error::KeyChanged { server, .. } => {
                let advice = format!(
                    "That is what a server with a new data folder looks like, and an impostor too.\n\
                     If its operator confirms the new key: rollbook trust KEY --server {server}"
                );
                Self::new(Exit::Refused, "key_changed", format!("{reason}\n{advice}"))
            }
            Error::Unreachable { server, .. } if server.is_loopback() => {
                let advice = "Start one with `rollbook-server`, or name another with --server URL.";
                Self::new(Exit::Unusable, "no_server", format!("{reason}\n{advice}"))
            }
            Error::Unreachable { .. } | Error::Garbled { .. } => {
                Self::new(Exit::Unusable, "no_server", reason)
            }
            Error::Unconfirmed { .. } => Self::new(Exit::Unusable, "unconfirmed", reason),
            Error::Home { .. } => Self::new(Exit::Unusable, "file", reason),
        }
    }
}

impl From<ScreenError> for Failure {
    fn from(error: ScreenError) -> Self {
        match error {
            ScreenError::Terminal(_) => Self::usage(error.to_string()),
            ScreenError::Session(error) => error.into(),
            ScreenError::Replay(mismatch) => stopped(&mismatch),
        }
    }
}

/// A replay has come to an entry that is wrong.
pub(super) fn stopped(mismatch: &Mismatch) -> Failure {
    let what = text::one_line(&mismatch.to_string());
    Failure::mismatch(format!("MISMATCH: {}. The replay stops there.", what.trim_end_matches('.')))
}
