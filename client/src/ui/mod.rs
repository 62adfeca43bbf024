//! What the command line and the full screen share: what can be typed, what needs confirming, what
//! is still on its way, and the words for it all.

pub(crate) mod bookmark;
pub(crate) mod confirm;
pub(crate) mod dice;
pub(crate) mod outgoing;
pub(crate) mod rematch;
pub(crate) mod slash;
pub(crate) mod wording;
