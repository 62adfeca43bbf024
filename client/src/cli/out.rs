//! The one way to the terminal. Nothing that a terminal obeys gets through it.

use std::io::{self, Write};
use std::sync::OnceLock;

use rollbook_protocol::text;
use serde::Serialize;

/// The first error on standard output. Commands carry on, so that `| head` hides no exit code.
static BROKEN: OnceLock<io::Error> = OnceLock::new();

fn inert(text: &str) -> String {
    let kept = text.trim_end_matches('\n').chars().filter(|&c| c == '\n' || !text::is_unsafe(c));
    kept.chain(['\n']).collect()
}

/// For what this program made all by itself.
pub(super) fn raw(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    if let Err(error) = stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        BROKEN.set(error).ok();
    }
}

pub(super) fn line(text: impl AsRef<str>) {
    raw(inert(text.as_ref()).as_bytes());
}

/// Part of a longer text, with its line breaks as they are.
pub(super) fn piece(text: &str) {
    raw(text.replace(|c| c != '\n' && text::is_unsafe(c), "").as_bytes());
}

pub(super) fn lines(lines: impl IntoIterator<Item = String>) {
    raw(lines.into_iter().map(|line| inert(&line)).collect::<String>().as_bytes());
}

/// To standard error.
pub(super) fn note(text: impl AsRef<str>) {
    io::stderr().write_all(inert(text.as_ref()).as_bytes()).ok();
}

pub(super) fn json(value: &impl Serialize) {
    json_lines(&(serde_json::to_string(value).unwrap_or_default() + "\n"));
}

pub(super) fn json_lines(json: &str) {
    raw(escaped(json).as_bytes());
}

/// JSON lets a string hold some characters that terminals obey. Escaped, they mean the same.
fn escaped(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            _ if c == '\n' || !text::is_unsafe(c) => safe.push(c),
            _ => safe += &format!("\\u{:04x}", u32::from(c)),
        }
    }
    safe
}

pub(super) fn is_broken() -> bool {
    BROKEN.get().is_some()
}

/// A reader that has had enough is no failure, but a full disk is.
pub(super) fn failure() -> Option<&'static io::Error> {
    BROKEN.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_terminal_obeys_gets_through() {
        let hostile = "a\u{1b}[2J\u{9b}\r\u{202e}b\n  c";
        assert_eq!(inert(hostile), "a[2Jb\n  c\n");
        let json = escaped(&serde_json::to_string(hostile).unwrap());
        assert!(json.is_ascii() && !json.contains(text::is_unsafe));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), hostile);
    }
}
