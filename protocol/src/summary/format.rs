//! The kinds of markup that a summary comes in, and how text is kept from acting as markup.

use std::str::FromStr;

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

    fn escape_line(self, line: &str) -> String {
        // Where `-`, `+` or `1.` would start a list, and `=` underline a heading.
        let marker = line.find(|c: char| !c.is_ascii_digit());
        let mut escaped = String::with_capacity(line.len());
        for (at, c) in line.char_indices() {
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

    pub(super) fn post(self, author: &str, text: &str) -> String {
        let (author, text) = (self.strong(&format!("{author} writes:")), self.escape(text));
        if self == Self::BbCode {
            return format!("[quote]{author}\n{text}[/quote]");
        }
        let quoted = text.split('\n').map(|line| format!("\n> {line}").trim_end().to_owned());
        author + &quoted.collect::<String>()
    }

    pub(super) fn rolls(self, rolls: &[&str]) -> String {
        let rolls: Vec<String> = rolls.iter().map(|roll| self.inline(roll)).collect();
        match self {
            Self::Text => format!("(Rolls: {})", rolls.join("; ")),
            Self::Markdown => format!("- *Rolls: {}*", rolls.join("; ")),
            Self::BbCode => format!("[spoiler]{}[/spoiler]", rolls.join("\n")),
        }
    }
}
