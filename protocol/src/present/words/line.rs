//! A typed line, cut into words.

use crate::text;

/// No name holds one of these. A semicolon can be part of a name, so it is only trimmed off.
const COMMAS: [char; 3] = [',', '，', '、'];

#[derive(Clone, Copy)]
struct Word {
    start: usize,
    end: usize,
    before_comma: bool,
}

pub(super) struct TypedLine {
    /// With single spaces.
    text: String,
    /// The same, byte for byte, but with the tabs and line breaks that a pasted list needs.
    laid_out: String,
    words: Vec<Word>,
}

impl TypedLine {
    pub fn new(typed: &str) -> Self {
        let tidy = |parts: Vec<String>, between: &str| {
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
        };
        let row = |row: &str| tidy(row.split('\t').map(text::one_line).collect(), "\t");
        let rows = tidy(typed.split(['\n', '\r', '\u{2028}']).map(row).collect(), "\n");
        let laid_out = text::unwrapped(rows.strip_prefix("> ").unwrap_or(&rows)).to_owned();
        let text = laid_out.replace(['\t', '\n'], " ");
        Self { words: split(&text), text, laid_out }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Empty past the end.
    pub fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", |word| &self.text[word.start..word.end])
    }

    /// From one word to another, both included.
    pub fn between(&self, first: usize, last: usize) -> &str {
        &self.text[self.words[first].start..self.words[last].end]
    }

    /// The spaces and commas between this word and the next.
    pub fn gap_after(&self, at: usize) -> &str {
        self.words.get(at + 1).map_or("", |next| &self.text[self.words[at].end..next.start])
    }

    pub fn rest(&self, from: usize) -> &str {
        self.words.get(from).map_or("", |word| &self.text[word.start..])
    }

    pub fn rest_as_laid_out(&self, from: usize) -> &str {
        self.words.get(from).map_or("", |word| &self.laid_out[word.start..])
    }

    /// The phrases that begin at a word and cross no comma, shortest first, each with the index of
    /// the word after it.
    pub fn spans(&self, from: usize, most: usize) -> Vec<(&str, usize)> {
        let mut spans = Vec::new();
        for (index, word) in self.words.iter().enumerate().skip(from).take(most) {
            spans.push((self.between(from, index), index + 1));
            if word.before_comma {
                break;
            }
        }
        spans
    }
}

fn split(line: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut inside = false;
    for (at, c) in line.char_indices() {
        let comma = COMMAS.contains(&c);
        match words.last_mut() {
            Some(last) if comma => last.before_comma = true,
            Some(last) if inside && c != ' ' => last.end = at + c.len_utf8(),
            _ if comma || c == ' ' => {}
            _ => words.push(Word { start: at, end: at + c.len_utf8(), before_comma: false }),
        }
        inside = !comma && c != ' ';
    }
    words
}

/// A verb or word as it is compared: `Long range` and `/long-range!` are alike.
pub(super) fn bare(phrase: &str) -> String {
    let folded = text::fold(phrase).replace(['-', '_', '‐', '–'], "");
    text::unwrapped(&folded).trim_matches(['/', '!', '.', ':', ';', '"', '\'', '*', '`']).into()
}
