//! What keyboards, chats and forums do to text on its way here, undone for the readers.

use super::{is_invisible, one_line};

/// The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits.
const ZEROS: [u32; 5] = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/// Each opening quotation mark, with those that can close it.
pub(super) const QUOTES: [(char, &str); 9] = [
    ('"', "\"”"),
    ('“', "”\""),
    ('”', "”"),
    ('„', "“”\""),
    ('«', "»"),
    ('「', "」"),
    ('\'', "'’"),
    ('‘', "’'"),
    ('`', "`"),
];

const MARKUP: [(&str, &str); 7] = [
    ("||", "||"),
    ("*", "*"),
    ("_", "_"),
    ("[b]", "[/b]"),
    ("[i]", "[/i]"),
    ("[u]", "[/u]"),
    ("[code]", "[/code]"),
];

/// One line, with ASCII in place of dashes, full-width forms and other scripts' digits.
///
/// This is less than NFKC does, which would make `10²` into 102.
pub fn plain(typed: &str) -> String {
    let ascii = |c: char| {
        let code = u32::from(c);
        let digit = ZEROS.iter().find_map(|zero| char::from_digit(code.checked_sub(*zero)?, 10));
        match c {
            '‐'..='―' | '−' | '﹣' => '-',
            '！'..='～' => char::from((code - 0xfee0) as u8),
            _ => digit.unwrap_or(c),
        }
    };
    one_line(&typed.chars().filter(|&c| !is_invisible(c)).map(ascii).collect::<String>())
}

/// Without the pairs of quotation marks and of markup that stand around the whole of it.
pub fn unwrapped(typed: &str) -> &str {
    let mut text = typed.trim();
    while let Some(inner) = unquoted(text).or_else(|| unmarked(text)) {
        text = inner.trim();
    }
    text
}

pub(super) fn unquoted(text: &str) -> Option<&str> {
    QUOTES
        .iter()
        .find_map(|(open, closers)| text.strip_prefix(*open)?.strip_suffix(|c| closers.contains(c)))
}

fn unmarked(text: &str) -> Option<&str> {
    MARKUP.iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

/// One value, such as a number or a word, without what a sentence puts around and after it.
pub fn value(typed: &str) -> String {
    let ends = ['.', ',', ':', ';', '!', '?', '。', ' '];
    unwrapped(plain(typed).trim_end_matches(ends)).trim_end_matches(ends).into()
}
