//! Messages as ordinary chat lines, in which players' words set off nothing.

use crate::chat::{Line, Span};

/// The server takes 1,000 UTF-16 units, and a bullet may need two.
const LINE_LENGTH: usize = 998;
/// A longer word is cut, so that any piece fits a line with its marks.
const WORD_CHARS: usize = 150;
/// It has no width, and does not let a line wrap.
pub const JOINER: char = '\u{2060}';

/// Several lines share a chat line, since each of those costs 600 ms. Only a long one is split.
pub fn pack<'a>(lines: impl IntoIterator<Item = &'a Line>, prefix: &str) -> Vec<String> {
    let mut packed = Vec::new();
    for line in lines {
        let mut text = Text { words: vec![String::new()], word_chars: 0 };
        line.iter().for_each(|span| text.span(span, prefix));
        let mut parts = Vec::new();
        for word in text.words.into_iter().filter(|word| !word.is_empty()) {
            append(&mut parts, " ", word);
        }
        for part in parts {
            let has_stop = |last: &String| last.trim_end_matches('*').ends_with(['.', '!', '?']);
            let gap = if packed.last().is_some_and(has_stop) { " " } else { " · " };
            append(&mut packed, gap, part);
        }
    }
    // Any other start could be a command, to the server or to another bot.
    let is_safe = |line: &str| line.trim_start_matches("**").starts_with(char::is_alphanumeric);
    packed.into_iter().map(|line| if is_safe(&line) { line } else { format!("• {line}") }).collect()
}

fn append(lines: &mut Vec<String>, gap: &str, text: String) {
    let length = |text: &str| text.encode_utf16().count();
    match lines.last_mut() {
        Some(line) if length(line) + length(gap) + length(&text) <= LINE_LENGTH => {
            line.extend([gap, &text]);
        }
        _ => lines.push(text),
    }
}

/// What to type. Showdown's game rooms have their own way of joining.
pub fn command(prefix: &str, words: &str) -> String {
    if words == "join" { "/me in".into() } else { format!("{prefix}{words}") }
}

/// The pieces between which a chat line may end.
struct Text {
    words: Vec<String>,
    word_chars: usize,
}

impl Text {
    fn end_word(&mut self) {
        self.words.push(String::new());
        self.word_chars = 0;
    }

    fn span(&mut self, span: &Span, prefix: &str) {
        match span {
            Span::Text(text) => self.text(text),
            Span::Mention(account) => self.text(&account.name),
            Span::Strong(text) => self.marked("**", text),
            Span::Command(words) => self.marked("``", &command(prefix, words)),
            Span::Link { label, url } => {
                self.text(label);
                self.text(": ");
                self.word().extend(url.chars().filter(|c| !c.is_whitespace() && !c.is_control()));
            }
        }
    }

    fn text(&mut self, text: &str) {
        for c in text.chars() {
            if c.is_whitespace() || c.is_control() || self.word_chars >= WORD_CHARS {
                self.end_word();
            }
            if !c.is_whitespace() && !c.is_control() {
                self.push(c);
            }
        }
    }

    /// Between a pair of Showdown's marks, which must stay on one line.
    fn marked(&mut self, mark: &str, text: &str) {
        let (inner, count) = (text.trim(), text.chars().count());
        if inner.is_empty() || count > WORD_CHARS || inner.contains(['*', '`']) {
            return self.text(text);
        }
        if text.starts_with(' ') || self.word_chars + count > WORD_CHARS {
            self.end_word();
        }
        self.word().push_str(mark);
        inner.chars().for_each(|c| self.push(if c.is_control() { ' ' } else { c }));
        self.word().push_str(mark);
        if text.ends_with(' ') {
            self.end_word();
        }
    }

    fn push(&mut self, c: char) {
        // The server refuses a line with these, and counts the last as eleven.
        let is_banned = matches!(
            c,
            '\u{115f}' | '\u{1160}' | '\u{239b}'..='\u{23b9}' | '\u{3164}' | '\u{fdfd}'
        );
        let word = self.word();
        // Doubled marks make links and styles, and `spoiler:` hides the rest of the line.
        let is_mark = "*_~^\\|`[<".contains(c) && word.ends_with(c);
        if is_mark || (c == ':' && word.to_lowercase().trim_end_matches('s').ends_with("spoiler")) {
            word.push(JOINER);
        }
        word.push(if is_banned { char::REPLACEMENT_CHARACTER } else { c });
        self.word_chars += 1;
    }

    fn word(&mut self) -> &mut String {
        self.words.last_mut().expect("there is always a word")
    }
}
