//! Views, the story and standings as messages. Nothing here knows a game, or waits for anything.

pub mod board;
pub mod controls;
pub mod help;
pub mod presses;
pub mod prompt;
pub mod standings;
pub mod story;

use rollbook_protocol::table::TableVerb;
use rollbook_protocol::text::{duration, is_unsafe, one_line};

use crate::chat::{Button, Line, Message, Span, Weight};

/// Spaces at its ends stay, since spans are joined as they are.
fn tidy(words: &str) -> String {
    words.replace(is_unsafe, " ")
}

pub fn text(words: impl AsRef<str>) -> Span {
    Span::Text(tidy(words.as_ref()))
}

pub fn strong(words: impl AsRef<str>) -> Span {
    Span::Strong(tidy(words.as_ref()))
}

pub fn command(words: impl AsRef<str>) -> Span {
    Span::Command(tidy(words.as_ref()))
}

pub fn link(label: &str, url: impl ToString) -> Span {
    Span::Link { label: label.into(), url: url.to_string() }
}

pub fn one(line: Line) -> Message {
    Message { lines: vec![line], ..Message::default() }
}

/// A command in backticks is shown as the chat shows commands.
pub fn plain(words: impl AsRef<str>) -> Message {
    let (mut line, mut rest) = (Vec::new(), words.as_ref());
    while let Some((before, after)) = rest.split_once('`')
        && let Some((quoted, after)) = after.split_once('`')
    {
        let verb = quoted.split(' ').next().unwrap_or_default();
        match help::commands(true).any(|known| known == verb) || TableVerb::named(verb).is_some() {
            true => line.extend([text(before), command(quoted)]),
            false => line.push(text(format!("{before}`{quoted}`"))),
        }
        rest = after;
    }
    line.push(text(rest));
    one(line)
}

/// At most `most` characters, the last of them an ellipsis if any were cut.
pub fn shorten(words: &str, most: usize) -> String {
    if words.chars().count() <= most {
        return words.into();
    }
    words.chars().take(most - 1).chain(['…']).collect()
}

pub fn button(label: &str, command: impl Into<String>) -> Button {
    let label = Some(one_line(label)).filter(|label| !label.is_empty());
    let label = shorten(label.as_deref().unwrap_or("…"), 80);
    Button { label, command: command.into(), help: String::new(), weight: Weight::Plain, ask: None }
}

/// With `between` between the parts.
pub fn joined(parts: impl IntoIterator<Item = Line>, between: &str) -> Line {
    Vec::from_iter(parts).join(&text(between))
}

pub fn time_left(ms: u64) -> String {
    let unit = if ms < 120_000 { 1000 } else { 60_000 };
    format!("{} left", duration((ms + unit / 2) / unit * unit))
}
