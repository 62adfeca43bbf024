//! Something to play, as it was typed or already read.

use rollbook_protocol::game::Move;

/// A move, a table command or a ruling, for [`Session::act`](crate::Session::act).
#[derive(Clone, Debug)]
pub struct Play {
    pub(super) what: What,
    pub(super) prompt: Option<u32>,
    pub(super) post: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) enum What {
    Typed(String),
    Read(Move),
}

impl Play {
    /// As somebody typed it, such as `suspect ann`.
    pub fn words(typed: impl Into<String>) -> Self {
        Self { what: What::Typed(typed.into()), prompt: None, post: None }
    }

    /// The prompt that it answers. Give the one that the player was shown, so that a late move is
    /// refused. The default is the one in [`Session::view`](crate::Session::view).
    #[must_use]
    pub fn prompt(self, prompt: u32) -> Self {
        Self { prompt: Some(prompt), ..self }
    }

    /// A written post to go with the move.
    #[must_use]
    pub fn post(self, text: impl Into<String>) -> Self {
        Self { post: Some(text.into()), ..self }
    }
}

impl From<Move> for Play {
    fn from(words: Move) -> Self {
        Self { what: What::Read(words), prompt: None, post: None }
    }
}
