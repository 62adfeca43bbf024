//! Webhook notices for slow games. They are made of what a spectator may see, and nothing waits
//! for them.

mod answer;
mod courier;
mod hosts;
mod payload;

use rollbook_protocol::{Name, TableCode};
use serde::Serialize;

pub(crate) use courier::{Courier, DeadWebhook};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    YourMove,
    Nudge,
    DeadlineWarning,
    IdleWarning,
    Result,
    RulingDue,
    Narration,
    Recap,
    SignUp,
    Standings,
    WitnessMissing,
}

impl Kind {
    /// Part of the story, which no later notice makes needless.
    pub fn is_story(self) -> bool {
        matches!(self, Self::Narration | Self::Recap | Self::SignUp | Self::Standings)
    }
}

/// It is also the body in the plain JSON format.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Notice {
    pub kind: Kind,
    pub table: TableCode,
    pub game: String,
    /// The invite link, if the server knows its own address.
    pub url: Option<String>,
    /// What has happened, as a sentence. It may hold players' words.
    pub text: String,
    /// Whom it is for.
    pub players: Vec<Addressee>,
    /// In milliseconds since 1970.
    pub deadline: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Addressee {
    pub name: Name,
    /// Letters and digits only.
    pub mention: Option<String>,
}
