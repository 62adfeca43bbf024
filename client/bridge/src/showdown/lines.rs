//! The lines that carry a message to its reader, and how the server confirms each.

use super::frame::{Item, user_id};
use super::html::Html;
use super::plain::{self, JOINER};
use super::rooms::Room;
use crate::chat::{Line, Message, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reader {
    Room,
    /// The room, on the board of the table with this code.
    Board(String),
    /// Somebody in the room. HTML is shown to them there, unless they are in a private chat.
    Person {
        id: String,
        is_in_pm: bool,
    },
    /// Somebody who may be in no room of ours.
    Outsider(String),
}

impl Reader {
    pub fn person(&self) -> Option<&str> {
        match self {
            Self::Person { id, .. } | Self::Outsider(id) => Some(id),
            Self::Room | Self::Board(_) => None,
        }
    }
}

/// What the server sends back once it has passed a line on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Echo {
    Chat,
    Pm,
    PmBox,
    PrivateBox,
    Whois(String),
}

#[derive(Clone, Debug)]
pub struct ChatLine {
    /// Empty for what belongs to no room.
    pub room: String,
    pub text: String,
    pub echo: Echo,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    /// With the echo's text.
    Echoed(String),
    Throttled,
    Refused(String),
}

impl ChatLine {
    pub fn whois(id: &str) -> Self {
        Self { room: String::new(), text: format!("/whois {id}"), echo: Echo::Whois(id.into()) }
    }

    pub fn frame(&self) -> String {
        format!("{}|{}", self.room, self.text)
    }

    /// What became of this line, if the item says. Nothing that comes back names the line that it
    /// is about, which is why only one is ever on its way.
    pub fn outcome(&self, me: &str, room: &str, item: &Item) -> Option<Outcome> {
        let echoed = |text: &str| Some(Outcome::Echoed(text.into()));
        let is_here = room == self.room;
        match (item, &self.echo) {
            (Item::Throttled, _) => Some(Outcome::Throttled),
            (Item::Error(why), _) if is_here => Some(Outcome::Refused(why.clone())),
            (Item::Chat { from, text }, Echo::Chat) if is_here && from.id == me => echoed(text),
            (Item::Notice(text), Echo::PrivateBox) if text.starts_with("Sent private HTML") => {
                echoed(text)
            }
            (Item::Private { from, text, .. }, echo) if from.id == me => {
                let is_box = text.starts_with("/raw <div class=\"infobox\">");
                match (text.strip_prefix("/error "), echo) {
                    (Some(why), Echo::Pm | Echo::Whois(_)) => Some(Outcome::Refused(why.into())),
                    (None, Echo::Pm) if !text.starts_with('/') => echoed(text),
                    (None, Echo::PmBox | Echo::Whois(_)) if is_box => echoed(text),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

pub struct Writer<'a> {
    pub room: &'a Room,
    pub bot: &'a str,
    pub prefix: &'a str,
    pub has_html: bool,
}

impl Writer<'_> {
    pub fn write(&self, reader: &Reader, messages: &[Message]) -> Vec<ChatLine> {
        let Self { room, bot, prefix, has_html } = *self;
        let is_public = reader.person().is_none();
        let mut messages = messages.to_vec();
        if is_public {
            messages.iter_mut().for_each(|message| hush(message, room));
        }
        let in_room = |text, echo| ChatLine { room: room.id.clone(), text, echo };
        let say = |text: String| match reader.person() {
            Some(id) => {
                ChatLine { room: String::new(), text: format!("/pm {id}, {text}"), echo: Echo::Pm }
            }
            None => in_room(text, Echo::Chat),
        };
        if !has_html {
            let shown = messages.iter().filter(|_| !matches!(reader, Reader::Board(_)));
            let lines = shown.flat_map(|message| message.lines.iter().chain(&message.typed));
            return plain::pack(lines, prefix).into_iter().map(say).collect();
        }

        let html = Html { room: &room.id, bot, prefix, is_public };
        let mut written = Vec::new();
        for message in &messages {
            // People are called in an ordinary line, which every Showdown client highlights.
            let (calls, lines): (Vec<&Line>, Vec<&Line>) = message.lines.iter().partition(|line| {
                *reader == Reader::Room && line.iter().any(|span| matches!(span, Span::Mention(_)))
            });
            for (page, html) in html.boxes(&lines, &message.rows).into_iter().enumerate() {
                written.push(match reader {
                    Reader::Room => in_room(format!("/addhtmlbox {html}"), Echo::Chat),
                    Reader::Board(code) => {
                        let name = format!("{}p{page}", user_id(code));
                        // Adding it again moves it: clients empty the box that had its name.
                        let verb = if room.shows_board(&name) { "change" } else { "add" };
                        let html = format!("<div class=\"infobox\">{html}</div>");
                        in_room(format!("/{verb}uhtml {name}, {html}"), Echo::Chat)
                    }
                    Reader::Person { id, is_in_pm: false } => {
                        in_room(format!("/sendprivatehtmlbox {id}, {html}"), Echo::PrivateBox)
                    }
                    Reader::Person { id, .. } | Reader::Outsider(id) => {
                        in_room(format!("/pminfobox {id}, {html}"), Echo::PmBox)
                    }
                });
            }
            written.extend(plain::pack(calls, prefix).into_iter().map(&say));
        }
        written
    }
}

/// Showdown alerts anybody whose name it sees, so every name but a mention's is split invisibly.
fn hush(message: &mut Message, room: &Room) {
    for span in message.lines.iter_mut().chain(&mut message.typed).flatten() {
        if let Span::Text(text) | Span::Strong(text) | Span::Command(text) = span {
            let mut hushed = String::new();
            for (place, c) in text.char_indices() {
                let is_start = !text[..place].ends_with(|c: char| c.is_ascii_alphanumeric());
                hushed.push(c);
                if is_start && c.is_ascii_alphanumeric() && begins_with_name(&text[place..], room) {
                    hushed.push(JOINER);
                }
            }
            *text = hushed;
        }
    }
}

fn begins_with_name(text: &str, room: &Room) -> bool {
    let mut id = String::new();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric()).take(18) {
        id.push_str(&word.to_ascii_lowercase());
        if room.users.contains_key(&id) {
            return true;
        }
    }
    false
}
