//! A line of text being typed.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use rollbook_protocol::text::is_unsafe;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// More than a session will send.
pub(super) const MOST_BYTES: usize = 32_000;

#[derive(Default)]
pub(super) struct Editor {
    text: String,
    /// In bytes.
    cursor: usize,
}

impl Editor {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn set(&mut self, text: impl Into<String>) {
        self.text = text.into();
        self.cursor = self.text.len();
    }

    pub fn take(&mut self) -> String {
        std::mem::take(self).text
    }

    /// Line breaks stay, and send nothing. It is false if there is no room for the text.
    pub fn insert(&mut self, text: &str) -> bool {
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\t', " ");
        let text = text.replace(|c| c != '\n' && is_unsafe(c), "");
        let fits = self.text.len() + text.len() <= MOST_BYTES;
        if fits {
            self.text.insert_str(self.cursor, &text);
            self.cursor += text.len();
        }
        fits
    }

    pub fn press(&mut self, key: KeyEvent) {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = self.cursor - before.graphemes(true).next_back().map_or(0, str::len);
        let next = self.cursor + after.graphemes(true).next().map_or(0, str::len);
        let word = before.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len();
        let (control, alt) = (KeyModifiers::CONTROL, KeyModifiers::ALT);
        // Both together are AltGr, which types a character.
        let held = key.modifiers & (control | alt);
        match (key.code, held == control) {
            (KeyCode::Left, _) => self.cursor = previous,
            (KeyCode::Right, _) => self.cursor = next,
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => self.cursor = 0,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.cursor = self.text.len(),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => self.cut(previous, self.cursor),
            (KeyCode::Delete, _) | (KeyCode::Char('d'), true) => self.cut(self.cursor, next),
            (KeyCode::Char('w'), true) => self.cut(word, self.cursor),
            (KeyCode::Char('u'), true) => self.cut(0, self.cursor),
            (KeyCode::Char('k'), true) => self.cut(self.cursor, self.text.len()),
            (KeyCode::Char('j'), true) => _ = self.insert("\n"),
            (KeyCode::Char(c), false) if held != alt => _ = self.insert(&c.to_string()),
            _ => {}
        }
    }

    fn cut(&mut self, from: usize, to: usize) {
        self.text.replace_range(from..to, "");
        self.cursor = from;
    }

    /// The text from as far back as keeps the cursor within `width`, and the cursor's column.
    pub fn window(&self, width: usize) -> (String, usize) {
        let (before, after) = self.text.split_at(self.cursor);
        let (before, after) = (before.replace('\n', "↵"), after.replace('\n', "↵"));
        let mut used = 0;
        let hidden = before.grapheme_indices(true).rev().find(|(_, grapheme)| {
            used += grapheme.width();
            used + 1 >= width
        });
        let shown = &before[hidden.map_or(0, |(at, grapheme)| at + grapheme.len())..];
        (format!("{shown}{after}"), shown.width())
    }
}
