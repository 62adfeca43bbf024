//! Typed dice, cut into numbers, words and signs, whatever their case, width or kind of dash.

use crate::text;

#[derive(Clone, Debug)]
pub(super) struct Token {
    /// Digits, letters in lower case, or one sign.
    pub text: String,
    /// Where it begins in what was typed.
    pub start: usize,
    pub after_space: bool,
}

impl Token {
    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }
}

pub(super) fn tokens(typed: &str) -> Vec<Token> {
    let (mut tokens, mut after_space) = (Vec::<Token>::new(), false);
    for (start, c) in typed.char_indices() {
        if text::fold(c.encode_utf8(&mut [0; 4])).is_empty() {
            after_space |= c.is_whitespace();
            continue;
        }
        let c = narrow(c).to_ascii_lowercase();
        let goes_on = |last: &Token| {
            (last.is_number() && c.is_ascii_digit()) || (last.is_word() && c.is_alphabetic())
        };
        match tokens.last_mut() {
            Some(last) if !after_space && goes_on(last) => last.text.push(c),
            _ => tokens.push(Token { text: c.into(), start, after_space }),
        }
        after_space = false;
    }
    tokens
}

/// Not Unicode's compatibility form, which would read `d6²` as a d62.
fn narrow(c: char) -> char {
    match c {
        '﹘' | '➖' | 'ー' => '-',
        '➕' | '﹢' => '+',
        '〜' => '~',
        '≧' | '⩾' => '≥',
        '≦' | '⩽' => '≤',
        '、' => ',',
        '。' => '.',
        _ => text::plain(c.encode_utf8(&mut [0; 4])).chars().next().unwrap_or(c),
    }
}
