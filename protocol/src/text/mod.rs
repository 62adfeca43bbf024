//! Text as people type it, and text that is safe to show.

mod direction;
mod likeness;
mod link;
mod list;
mod number;
#[cfg(test)]
mod reader_tests;
mod time;
mod typed;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

pub use direction::in_place;
pub(crate) use likeness::looks;
#[doc(hidden)]
pub use likeness::{look_alike, passes_for};
pub use link::{TableLink, read_link, read_room_link, read_table_link, split_at_table};
pub use list::read_list;
pub(crate) use list::{read_list_among, rows, write_list};
pub(crate) use number::spelled_number;
pub use number::{number, read_number};
pub(crate) use time::exact_duration;
pub use time::{duration, parse_duration};
pub use typed::{plain, unwrapped, value};

/// Characters that a terminal obeys, or that reorder the text around them.
/// The set is spelled out because replays depend on it.
pub fn is_unsafe(c: char) -> bool {
    matches!(c, '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Unicode's default-ignorable code points, and the blank Braille cell.
fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
        | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
        | '\u{ffa0}' | '\u{fff0}'..='\u{fff8}' | '\u{1bca0}'..='\u{1bca3}'
        | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

/// What two spellings share if they differ only by case, spacing, invisible characters, the
/// style of apostrophe or Unicode form.
pub fn fold(text: &str) -> String {
    let shown = |c: &char| !c.is_whitespace() && !is_invisible(*c) && !is_unsafe(*c);
    if text.is_ascii() {
        return text.chars().filter(shown).map(|c| c.to_ascii_lowercase()).collect();
    }
    let folded = text.chars().filter(shown).nfd().default_case_fold().nfkd().default_case_fold();
    folded.nfkc().filter(shown).map(|c| if matches!(c, '‘' | '’') { '\'' } else { c }).collect()
}

/// One line, with single spaces and nothing unsafe.
pub fn one_line(text: &str) -> String {
    let words = text.split_whitespace().map(|word| {
        let kept = |c: &char| !is_unsafe(*c) && !matches!(c, '\u{200b}' | '\u{feff}');
        word.chars().filter(kept).nfc().collect::<String>()
    });
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The text as it is if it is safe to show, which only a forged record's is not.
pub(crate) fn safe(text: String) -> String {
    if text.contains(is_unsafe) { one_line(&text) } else { text }
}

/// Like [`one_line`], but line breaks stay.
pub fn paragraphs(text: &str) -> String {
    let unix = text.replace("\r\n", "\n");
    let lines: Vec<String> = unix.split(['\n', '\r', '\u{2028}']).map(one_line).collect();
    lines.join("\n").trim().to_owned()
}

/// Somebody's words, made short and safe enough to repeat in a message.
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let line = one_line(text);
    match line.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("`{}…`", &line[..cut]),
        None => format!("`{line}`"),
    }
}

/// "a, b and c" with `last` as the final link, or "nobody".
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>, last: &str) -> String {
    let items: Vec<S> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.as_slice() {
        [] => "nobody".into(),
        [only] => (*only).into(),
        [rest @ .., end] => format!("{} {last} {end}", rest.join(", ")),
    }
}

/// "1 bar", "3 bars".
pub fn count(n: impl Into<i64>, noun: &str) -> String {
    let n = n.into();
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// The candidate that `typed` is most likely a typo of.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let length = typed.chars().count();
    if length == 0 || length > 2 * crate::limits::NAME_CHARS {
        return None;
    }
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        if length >= 3 && candidate.starts_with(&typed) {
            return 1;
        }
        strsim::damerau_levenshtein(&typed, &candidate)
    };
    let allowed = if length <= 4 { 1 } else { 2 };
    let scored = candidates.into_iter().map(|candidate| (distance(candidate), candidate));
    scored.filter(|(d, _)| *d <= allowed).min_by_key(|(d, _)| *d).map(|(_, candidate)| candidate)
}

/// " Did you mean `x`?", or nothing.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    suggest(typed, candidates).map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_that_look_alike_fold_alike() {
        for (a, b) in [
            ("Mary Ann", "  maryANN "),
            ("Zoë", "Zoe\u{308}"),
            ("Ann", "A\u{200b}n\u{200d}n\u{fe0f}"),
            ("Ann", "Ａｎｎ"),
            ("Straße", "STRASSE"),
            ("ΟΔΥΣΣΕΥΣ", "οδυσσευς"),
            ("O'Neil", "O’Neil"),
            ("Ann Lee", "Ann\u{a0}Lee"),
        ] {
            assert_eq!(fold(a), fold(b), "{a} and {b}");
        }
        assert_ne!(fold("Zoë"), fold("Zoe"));
    }

    #[test]
    fn escapes_and_direction_overrides_are_dropped() {
        assert_eq!(one_line(" a\u{1b}[31m \n b\u{202e}\u{9b} "), "a[31m b");
        assert_eq!(paragraphs("one\r\n\r\n two\u{7} \n"), "one\n\ntwo");
    }
}
