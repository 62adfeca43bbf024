//! What a person is told before a command that is easy to regret.

use rollbook_protocol::game::{Arg, Move};
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::text;
use rollbook_protocol::view::View;
use rollbook_protocol::wire::ChatMessage;

/// Enough of a message to know it by.
const SHOWN_CHARS: usize = 160;

/// What to ask before sending this, if anything. A move that is not on offer is left to be refused.
pub(crate) fn question<'a>(
    view: &View,
    chat: impl Iterator<Item = &'a ChatMessage>,
    words: &Move,
) -> Option<String> {
    let verb = view.verbs().find(|verb| verb.offers(words))?;
    surprise(view, chat, words).or_else(|| verb.confirm.as_deref().map(text::one_line))
}

/// What this will do that its words do not show.
pub(crate) fn surprise<'a>(
    view: &View,
    mut chat: impl Iterator<Item = &'a ChatMessage>,
    words: &Move,
) -> Option<String> {
    let verb = view.verbs().find(|verb| verb.offers(words))?;
    match (TableVerb::of(words)?, words.args.as_slice()) {
        (TableVerb::Start, _) => {
            let warnings = [view.table.warning.as_deref(), verb.confirm.as_deref()];
            let warnings =
                text::one_line(&warnings.into_iter().flatten().collect::<Vec<_>>().join(" "));
            (!warnings.is_empty()).then_some(warnings)
        }
        (TableVerb::Erase, &[Arg::Number(number)]) => {
            let message = chat.find(|message| message.number == u64::try_from(number).ok())?;
            let mut said = text::one_line(message.text.as_deref()?);
            if let Some((end, _)) = said.char_indices().nth(SHOWN_CHARS) {
                said.replace_range(end.., "…");
            }
            Some(format!("This erases {}'s message for good: “{said}”", message.name))
        }
        _ => None,
    }
}
