//! Turns what is typed for a text slot into the text that is recorded, and back.

use crate::dice::notation::Dice;
use crate::game::{Holds, Verb};
use crate::{Name, text};

/// The record's lists are split at every comma, so one within an item is kept as this look-alike.
const INNER_COMMA: &str = "\u{201a}";

/// `typed` has its tabs and line breaks. `names` are of those at the table.
pub(super) fn read(verb: Option<&Verb>, typed: &str, names: &[&str]) -> Result<String, String> {
    if let Some(own) = verb.and_then(|verb| verb.reader.0) {
        return own(typed);
    }
    Ok(match verb.and_then(|verb| verb.holds) {
        Some(Holds::List) => {
            let items = text::read_list_among(typed, names)?;
            if items.len() < 2 {
                return Err("A list needs at least two things, such as Ann, Bob.".into());
            }
            let items = items.iter().map(|item| item.replace([',', '，', '、'], INNER_COMMA));
            items.collect::<Vec<_>>().join(", ")
        }
        Some(Holds::Dice) => Dice::typed(typed)?.to_string(),
        Some(Holds::Name) => {
            let name = text::unwrapped(typed);
            name.strip_prefix('@').unwrap_or(name).parse::<Name>()?.into()
        }
        Some(Holds::Other) | None => text::one_line(typed),
    })
}

/// What [`read`] reads back as `recorded`.
pub(super) fn write(holds: Option<Holds>, recorded: &str) -> String {
    if holds != Some(Holds::List) || !recorded.contains(", ") {
        return recorded.into();
    }
    let items = recorded.split(", ").map(|item| item.replace(INNER_COMMA, ","));
    text::write_list(&items.collect::<Vec<_>>())
}
