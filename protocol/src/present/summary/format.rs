//! The kinds of markup that a summary comes in, and how text is kept from acting as markup.

use std::ops::Range;
use std::str::FromStr;

use super::bbcode;
use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Markdown,
    BbCode,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        match text::fold(typed).as_str() {
            "text" | "txt" | "plain" => Ok(Self::Text),
            "markdown" | "md" => Ok(Self::Markdown),
            "bbcode" | "bb" => Ok(Self::BbCode),
            _ => Err(format!(
                "{} is not a format. Choose text, markdown or bbcode.",
                text::quote(typed)
            )),
        }
    }
}

impl Format {
    /// Makes text show as written. It can open no tag and mention nobody in any format, and in
    /// Markdown it can start no styling. Line breaks stay.
    ///
    /// BBCode and mentions have no escape that every site honours, and some sites drop invisible
    /// characters. So `@`, `<`, `[` and `]` become their full-width twins.
    pub fn escape(self, text: &str) -> String {
        let lines = text::paragraphs(text);
        lines.split('\n').map(|line| self.escape_line(line)).collect::<Vec<_>>().join("\n")
    }

    /// A backslash would become part of a link, so in Markdown each stands in `<` and `>` instead.
    fn escape_line(self, mut line: &str) -> String {
        let mut escaped = String::with_capacity(line.len());
        while let Some(at) = first_link(line) {
            let link = line[at.clone()].replace('@', "%40");
            escaped += &self.escape_words(&line[..at.start], escaped.is_empty());
            escaped += &match self {
                Self::Markdown if link.contains("://") => format!("<{link}>"),
                Self::Markdown => format!("<https://{link}>"),
                _ => link,
            };
            line = &line[at.end..];
        }
        let rest = self.escape_words(line, escaped.is_empty());
        escaped + &rest
    }

    fn escape_words(self, words: &str, begins_line: bool) -> String {
        // Where `-`, `+` or `1.` would start a list, and `=` underline a heading.
        let marker = words.find(|c: char| !c.is_ascii_digit()).filter(|_| begins_line);
        let mut escaped = String::with_capacity(words.len());
        for (at, c) in words.char_indices() {
            let is_marker = Some(at) == marker && "-+=.)".contains(c);
            if self == Self::Markdown && (is_marker || "\\`*_~|#>&$^{}".contains(c)) {
                escaped.push('\\');
            }
            escaped.push(match c {
                '@' => '＠',
                '<' => '＜',
                '[' => '［',
                ']' => '］',
                other => other,
            });
        }
        escaped
    }

    fn inline(self, text: &str) -> String {
        self.escape_line(&text::one_line(text))
    }

    pub(super) fn title(self, text: &str) -> String {
        match self {
            Self::Markdown => format!("## {}", self.inline(text)),
            _ => self.heading(text),
        }
    }

    pub(super) fn heading(self, text: &str) -> String {
        let text = self.inline(text);
        match self {
            Self::Text => format!("== {text} =="),
            Self::Markdown => format!("### {text}"),
            Self::BbCode => format!("[b][u]{text}[/u][/b]"),
        }
    }

    pub(super) fn strong(self, text: &str) -> String {
        let text = self.inline(text);
        match self {
            Self::Text => text,
            Self::Markdown => format!("**{text}**"),
            Self::BbCode => format!("[b]{text}[/b]"),
        }
    }

    pub(super) fn item(self, text: &str) -> String {
        format!("{}{}", if self == Self::Markdown { "- " } else { "" }, self.inline(text))
    }

    pub(super) fn post(self, byline: &str, text: &str) -> String {
        let byline = self.strong(byline);
        if self == Self::BbCode {
            let (text, mut kept, mut from) = (text::paragraphs(text), String::new(), 0);
            for tag in bbcode::balanced_tags(&text) {
                kept += &self.escape_line(&text[from..tag.start]);
                from = tag.end;
                kept += &text[tag];
            }
            return format!("[quote]{byline}\n{kept}{}[/quote]", self.escape_line(&text[from..]));
        }
        let text = self.escape(text);
        let quoted = text.split('\n').map(|line| format!("\n> {line}").trim_end().to_owned());
        byline + &quoted.collect::<String>()
    }

    /// `rolls` has one on each line.
    pub(super) fn rolls(self, rolls: &str) -> String {
        let rolls: Vec<String> = rolls.lines().map(|roll| self.inline(roll)).collect();
        match self {
            Self::Text => format!("(Rolls: {})", rolls.join("; ")),
            Self::Markdown => format!("- *Rolls: {}*", rolls.join("; ")),
            Self::BbCode => format!("[spoiler]{}[/spoiler]", rolls.join("\n")),
        }
    }
}

/// Without the punctuation that a sentence puts after it.
fn first_link(line: &str) -> Option<Range<usize>> {
    let lower = line.to_ascii_lowercase();
    let leads = ["https://", "http://", "www."];
    let starts = leads.iter().flat_map(|lead| lower.match_indices(lead));
    let links = starts.filter_map(|(start, lead)| {
        let ends = |c: char| c.is_whitespace() || "<>[]\"`|\\\u{200e}".contains(c);
        let mut link = line[start..].split(ends).next()?;
        let mut unopened = link.matches(')').count().saturating_sub(link.matches('(').count());
        while let Some(shorter) =
            link.strip_suffix(['.', ',', ':', ';', '!', '?', '\'', '*']).or_else(|| {
                unopened = unopened.checked_sub(1)?;
                link.strip_suffix(')')
            })
        {
            link = shorter;
        }
        let stands_apart = !line[..start].ends_with(char::is_alphanumeric);
        (stands_apart && link.len() > lead.len()).then_some(start..start + link.len())
    });
    links.min_by_key(|link| link.start)
}
