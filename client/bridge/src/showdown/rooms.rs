//! Who is in each of our rooms, and with what rank.

use std::collections::HashMap;

use super::frame::{Item, User, room_id, user_id};

/// A board that more lines than this have pushed up is out of sight.
const SCREEN_LINES: u64 = 30;

pub struct Room {
    pub id: String,
    /// As the config file spells it, and the core knows it.
    pub channel: String,
    pub users: HashMap<String, User>,
    lines: u64,
    /// The boards that may still be in sight, each with the count of lines when it was posted.
    boards: HashMap<String, u64>,
}

impl Room {
    pub fn shows_board(&self, name: &str) -> bool {
        self.boards.contains_key(name)
    }

    fn count_line(&mut self) {
        self.lines += 1;
        let lines = self.lines;
        self.boards.retain(|_, posted| lines - *posted <= SCREEN_LINES);
    }
}

pub struct Rooms {
    /// The bot's own id.
    pub me: String,
    rooms: Vec<Room>,
}

impl Rooms {
    pub fn new(name: &str) -> Self {
        Self { me: user_id(name), rooms: Vec::new() }
    }

    pub fn add(&mut self, channel: &str, users: Vec<User>) {
        self.rooms.push(Room {
            id: room_id(channel),
            channel: channel.into(),
            users: users.into_iter().map(|user| (user.id.clone(), user)).collect(),
            lines: 0,
            boards: HashMap::new(),
        });
    }

    pub fn get(&self, id: &str) -> Option<&Room> {
        self.rooms.iter().find(|room| room.id == id)
    }

    pub fn channels(&self) -> impl Iterator<Item = &String> {
        self.rooms.iter().map(|room| &room.channel)
    }

    pub fn first(&self) -> &str {
        self.rooms.first().map_or("", |room| &room.id)
    }

    /// The rooms that somebody is in, and who they are in each.
    pub fn of(&self, user: &str) -> Vec<(&Room, &User)> {
        self.rooms.iter().filter_map(|room| Some((room, room.users.get(user)?))).collect()
    }

    pub fn rank(&self, room: &str, user: &str) -> Option<char> {
        Some(self.get(room)?.users.get(user)?.rank)
    }

    /// Others may post HTML too, but only these ranks can be sent what a button says.
    pub fn takes_html(&self, room: &str) -> bool {
        matches!(self.rank(room, &self.me), Some('*' | '#'))
    }

    pub fn note(&mut self, room: &str, item: &Item) {
        let Some(room) = self.rooms.iter_mut().find(|it| it.id == room) else { return };
        match item {
            Item::Joined(user) => {
                room.users.insert(user.id.clone(), user.clone());
            }
            Item::Left(user) => {
                room.users.remove(&user.id);
            }
            Item::Renamed { user, old_id } => {
                room.users.remove(old_id);
                room.users.insert(user.id.clone(), user.clone());
            }
            Item::Chat { text, .. } if text.starts_with("/uhtmlchange ") => {}
            Item::Chat { from, text } => {
                room.count_line();
                let board = text.strip_prefix("/uhtml ").and_then(|rest| rest.split_once(','));
                if let Some((name, _)) = board.filter(|_| from.id == self.me) {
                    room.boards.insert(name.into(), room.lines);
                }
            }
            _ => {}
        }
    }
}
