//! Messages as HTML boxes with buttons, for a bot with the rank.

use super::plain::command;
use crate::chat::{Button, Line, Row, Span, Weight};

/// The server takes frames of 100 KB.
const BOX_BYTES: usize = 60_000;
/// More lines than this scroll inside a public box, so that it never fills the room.
const TALL: usize = 12;

pub struct Html<'a> {
    pub room: &'a str,
    pub bot: &'a str,
    pub prefix: &'a str,
    pub is_public: bool,
}

impl Html<'_> {
    /// One box, unless that would be too large.
    pub fn boxes(&self, lines: &[&Line], rows: &[Row]) -> Vec<String> {
        let texts = fill(lines.iter().map(|line| format!("<div>{}</div>", self.line(line))));
        let scrolls = self.is_public && lines.len() > TALL;
        let texts = texts.into_iter().map(|text| match scrolls {
            true => format!("<div style=\"max-height:200px;overflow-y:auto\">{text}</div>"),
            false => text,
        });
        fill(texts.chain(rows.iter().map(|row| self.row(row))))
    }

    fn line(&self, line: &Line) -> String {
        let span = |span: &Span| match span {
            Span::Text(text) => escape(text),
            Span::Strong(text) => format!("<b>{}</b>", escape(text)),
            Span::Mention(account) => escape(&account.name),
            Span::Link { label, url } => {
                format!("<a href=\"{}\">{}</a>", escape(url), escape(label))
            }
            Span::Command(words) => {
                format!("<code>{}</code>", escape(&command(self.prefix, words)))
            }
        };
        line.iter().map(span).collect()
    }

    fn row(&self, row: &Row) -> String {
        let (label, buttons) = match row {
            Row::Buttons(buttons) => (String::new(), buttons),
            Row::Menu { label, options } => (format!("<small>{}</small> ", escape(label)), options),
        };
        let buttons: Vec<String> = buttons.iter().map(|button| self.button(button)).collect();
        format!("<div style=\"margin-top:4px\">{label}{}</div>", buttons.join(" "))
    }

    fn button(&self, button: &Button) -> String {
        let Self { room, bot, .. } = self;
        // Only this form is allowed in every kind of room. We are not told which room it was.
        let send = format!("/msgroom {room}, /botmsg {bot}, #{room} {}", escape(&button.command));
        let (label, help) = (escape(&button.label), escape(&button.help));
        let label = match button.weight {
            Weight::Plain => label,
            Weight::Suggested => format!("<b>{label}</b>"),
            Weight::Dangerous => format!("<span style=\"color:#c33\">{label}</span>"),
        };
        let start = format!("<button class=\"button\" title=\"{help}\"");
        match &button.ask {
            None => format!("{start} name=\"send\" value=\"{send}\">{label}</button>"),
            // Never a text area: each line after its first would be said in the room.
            Some(ask) => format!(
                "<form data-submitsend=\"{send} {{text}}\"><input class=\"textbox\" name=\"text\" \
                 maxlength=\"{}\" placeholder=\"{}\" /> {start} type=\"submit\">{label}</button></form>",
                ask.max.min(900),
                escape(&ask.label),
            ),
        }
    }
}

fn fill(parts: impl Iterator<Item = String>) -> Vec<String> {
    let mut boxes: Vec<String> = Vec::new();
    for part in parts {
        match boxes.last_mut() {
            Some(last) if last.len() + part.len() <= BOX_BYTES => last.push_str(&part),
            _ => boxes.push(part),
        }
    }
    boxes
}

/// Fit for an element or a quoted attribute.
fn escape(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let text = html_escape::encode_quoted_attribute(&text);
    // The server refuses HTML that has "click here", or "here" alone in an element.
    let mut escaped = String::new();
    for (place, c) in text.char_indices() {
        let is_here = text.get(place..place + 4).is_some_and(|it| it.eq_ignore_ascii_case("here"));
        if is_here && !escaped.ends_with(char::is_alphanumeric) {
            escaped.push_str(&format!("&#{};", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
