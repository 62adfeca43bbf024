//! Right-to-left names in left-to-right sentences.

use std::borrow::Cow;

/// The left-to-right mark. Isolates would be the modern way, but [`super::is_unsafe`] bars them.
const MARK: char = '\u{200e}';

fn is_right_to_left(c: char) -> bool {
    matches!(c,
        '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'
        | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

/// A name that keeps its place: it draws no number or other name beside it into its own direction,
/// nor turns round a line that it begins.
pub fn in_place(name: &str) -> Cow<'_, str> {
    if name.contains(is_right_to_left) { format!("{MARK}{name}{MARK}").into() } else { name.into() }
}
