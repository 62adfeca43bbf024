//! Which lines are meant for us, and who sent them.

use std::collections::{HashMap, VecDeque};

use super::Config;
use super::frame::{Item, User, room_id, user_id};
use super::rooms::{Room, Rooms};
use crate::chat::{Account, Request};

/// Muted, locked, and locked out of a name.
const SILENCED: &str = "!‽✖";

/// A request, and where its answer goes.
#[derive(Debug)]
pub struct Asked {
    pub request: Request,
    pub room: String,
    /// It was typed in a private message, so that is where they are looking.
    pub is_in_pm: bool,
}

#[derive(Debug)]
pub enum Heard {
    Asked(Box<Asked>),
    /// A private message from somebody who may not speak in our rooms, and may be banned.
    Outsider(String),
}

pub fn hear(config: &Config, rooms: &Rooms, room: &str, item: &Item) -> Option<Heard> {
    let (from, words, named_room, is_public, is_in_pm) = match item {
        Item::Chat { from, text } => {
            (from, public_words(&config.prefix, text)?, Some(rooms.get(room)?), true, false)
        }
        Item::Private { from, text, .. } => {
            let pressed = text.strip_prefix("/botmsg ");
            let (room, words) = private_words(&config.prefix, rooms, pressed.unwrap_or(text))?;
            (from, words, room, false, pressed.is_none())
        }
        _ => return None,
    };
    let mut places = rooms.of(&from.id);
    // Two bots would answer each other for ever.
    let is_bot = from.rank == '*' || places.iter().any(|(_, user)| user.rank == '*');
    if is_bot || from.id.is_empty() || from.id == rooms.me {
        return None;
    }
    places.retain(|(room, user)| {
        !SILENCED.contains(user.rank) && named_room.is_none_or(|named| named.id == room.id)
    });
    // The list of users can lag, but a line in the room is proof of being there.
    if let Some(room) = named_room.filter(|_| is_public && places.is_empty()) {
        places.push((room, from));
    }
    let Some(&(room, User { id, name, .. })) = places.first() else {
        return Some(Heard::Outsider(from.id.clone()));
    };
    let trusted = places.iter().filter(|(_, user)| config.trusts(user.rank));
    let is_kept_from = |channel: &&String| places.iter().all(|(room, _)| room.channel != **channel);
    let request = Request {
        id: None,
        account: Account { id: id.clone(), name: name.clone() },
        is_registered: false,
        trusted_in: trusted.map(|(room, _)| room.channel.clone()).collect(),
        channel: (places.len() == 1).then(|| room.channel.clone()),
        kept_from: rooms.channels().filter(is_kept_from).cloned().collect(),
        thread: None,
        is_public,
        words,
    };
    Some(Heard::Asked(Box::new(Asked { request, room: room.id.clone(), is_in_pm })))
}

/// Without the invisible marks that a name copied from one of our lines has.
fn clean(text: &str) -> String {
    text.replace(['\u{2060}', '\u{200b}', '\u{feff}'], "").trim().into()
}

fn public_words(prefix: &str, text: &str) -> Option<String> {
    let text = clean(text);
    if let Some(action) = text.strip_prefix("/me ") {
        return match action.trim().trim_end_matches(['.', '!']).to_lowercase().as_str() {
            "in" => Some("join".into()),
            "out" => Some("leave".into()),
            _ => None,
        };
    }
    // "..." and ".5" are talk, and `@` picks a table.
    let words = text.strip_prefix(prefix)?;
    words.starts_with(|c: char| c.is_alphabetic() || c == '@').then(|| words.into())
}

/// They may begin with `#room`, as a button's do.
fn private_words<'a>(
    prefix: &str,
    rooms: &'a Rooms,
    text: &str,
) -> Option<(Option<&'a Room>, String)> {
    let text = clean(text);
    let named = text.strip_prefix('#').and_then(|rest| rest.split_once(' '));
    let named = named.and_then(|(room, rest)| Some((Some(rooms.get(&room_id(room))?), rest)));
    let (room, text) = named.unwrap_or((None, &text));
    // The rest are challenges, invitations, and messages that were left while we were away.
    if text.starts_with(['/', '!']) {
        return Some((room, public_words(prefix, text)?));
    }
    let words = text.trim().strip_prefix(prefix).unwrap_or(text).trim();
    (!words.is_empty()).then(|| (room, words.into()))
}

/// Requests wait here, in order, until the server has said whether each sender is registered.
/// Sending a private message is no proof: an established user can do so under any free name.
#[derive(Default)]
pub struct Vetting {
    waiting: VecDeque<Asked>,
    is_registered: HashMap<String, bool>,
}

impl Vetting {
    pub fn push(&mut self, asked: Asked) {
        self.waiting.push_back(asked);
    }

    /// Whom to ask the server about.
    pub fn unknown(&self) -> Option<&str> {
        let id = &self.waiting.front()?.request.account.id;
        (!self.is_registered.contains_key(id)).then_some(id.as_str())
    }

    pub fn learn(&mut self, id: &str, is_registered: bool) {
        self.is_registered.insert(id.into(), is_registered);
    }

    /// A free name may have been registered since, or have changed hands.
    pub fn doubt(&mut self, id: &str) {
        if self.is_registered.get(id) == Some(&false) {
            self.is_registered.remove(id);
        }
    }

    pub fn pop(&mut self) -> Option<Asked> {
        let is_registered = *self.is_registered.get(&self.waiting.front()?.request.account.id)?;
        let mut asked = self.waiting.pop_front()?;
        asked.request.is_registered = is_registered;
        if !is_registered {
            asked.request.trusted_in.clear();
        }
        Some(asked)
    }
}

/// Reads an answer to `/whois`, which follows renames and so may be about somebody else.
pub fn shows_registered(id: &str, html: &str) -> bool {
    let name = html.split_once("</small>").and_then(|(_, rest)| rest.split_once("</strong>"));
    name.is_some_and(|(name, rest)| {
        user_id(&html_escape::decode_html_entities(name)) == id
            && !rest.contains("<br />(Unregistered)")
    })
}
