//! How a rematch is announced in the old table's chat.

use rollbook_protocol::wire::ChatMessage;
use rollbook_protocol::{MemberId, TableCode};

use crate::Link;

pub(crate) const ANNOUNCEMENT: &str = "Rematch: ";

/// The rematches in a chat, latest first, and who announced each.
pub(crate) fn announced<'a>(
    chat: impl DoubleEndedIterator<Item = &'a ChatMessage>,
) -> impl Iterator<Item = (MemberId, TableCode)> {
    chat.rev().filter_map(|said| {
        let link: Link = said.text.as_ref()?.strip_prefix(ANNOUNCEMENT)?.parse().ok()?;
        Some((said.from, link.table))
    })
}
