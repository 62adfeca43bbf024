//! One Discord server with one bot: all that the mock knows.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::gateway::Gateway;
use super::interactions::Interaction;
use super::markdown;
use super::rates::Rates;

pub const TOKEN: &str = "the.mock-bots.own-token";
pub const APPLICATION: &str = "900000000000000001";
pub const BOT: &str = "900000000000000002";
pub const GUILD: &str = "900000000000000003";
pub const CHANNEL: &str = "900000000000000004";
pub const OTHER_CHANNEL: &str = "900000000000000005";
pub const BOT_ROLE: &str = "900000000000000006";
pub const HOST_ROLE: &str = "900000000000000007";

pub const MANAGE_GUILD: u64 = 1 << 5;
pub const VIEW_CHANNEL: u64 = 1 << 10;
pub const SEND_MESSAGES: u64 = 1 << 11;
const READ_MESSAGE_HISTORY: u64 = 1 << 16;
pub const CREATE_PUBLIC_THREADS: u64 = 1 << 35;
pub const SEND_MESSAGES_IN_THREADS: u64 = 1 << 38;
/// What the docs' invite link asks for.
pub const INVITED_WITH: u64 = VIEW_CHANNEL
    | SEND_MESSAGES
    | READ_MESSAGE_HISTORY
    | CREATE_PUBLIC_THREADS
    | SEND_MESSAGES_IN_THREADS;

const GUILD_MESSAGES: u64 = 1 << 9;

pub const LONG_AGO: &str = "2024-01-01T00:00:00.000000+00:00";

#[derive(Default)]
pub struct Channel {
    pub name: String,
    /// Only a thread has one.
    pub parent: Option<String>,
    pub is_archived: bool,
    /// Permissions that the channel takes from the bot's role.
    pub denied: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub id: String,
    pub channel: String,
    /// Who alone sees it, if it is ephemeral.
    pub only_for: Option<String>,
    pub content: String,
    pub rows: Vec<Value>,
    pub pinged: Vec<String>,
    pub nonce: Option<(String, Duration)>,
    /// What it said before each edit.
    pub earlier: Vec<String>,
}

impl Message {
    pub fn shown(&self) -> String {
        markdown::shown(&self.content)
    }

    /// Its buttons and selects.
    pub fn components(&self) -> impl Iterator<Item = &Value> {
        self.rows.iter().flat_map(|row| row["components"].as_array().unwrap())
    }

    pub(super) fn object(&self) -> Value {
        json!({
            "id": self.id, "channel_id": self.channel, "type": 0,
            "author": user_object(BOT, "Rollbot"),
            "content": self.content, "components": self.rows,
            "flags": if self.only_for.is_some() { super::shapes::EPHEMERAL } else { 0 },
            "timestamp": LONG_AGO, "edited_timestamp": null,
            "tts": false, "pinned": false, "mention_everyone": false,
            "mentions": [], "mention_roles": [], "attachments": [], "embeds": [],
        })
    }
}

pub fn user_object(id: &str, name: &str) -> Value {
    json!({
        "id": id, "username": format!("user{id}"), "global_name": name,
        "discriminator": "0", "avatar": null, "bot": id == BOT,
    })
}

#[derive(Default)]
pub struct World {
    /// It runs slow on a busy machine, so that a stall of everything is not held against the bot.
    pub clock: Duration,
    pub token: String,
    /// Where the application has asked for interactions by HTTP instead.
    pub endpoint: Option<String>,
    pub channels: BTreeMap<String, Channel>,
    pub messages: Vec<Message>,
    pub commands: Value,
    pub interactions: Vec<Interaction>,
    pub gateway: Gateway,
    pub rates: Rates,
    /// All that the bot got wrong.
    pub refusals: Vec<String>,
    /// While set, posts are made, but answered with a 502.
    pub loses_answers: bool,
    pub lost_answers: usize,
    /// Posts that a nonce kept from being made twice.
    pub repeats: usize,
    /// How old an interaction is by the time that the bot is told of it.
    pub lag: Duration,
    ids: u64,
}

impl World {
    pub fn new() -> Self {
        let channel = |(id, name): (&str, &str)| {
            (id.into(), Channel { name: name.into(), ..Channel::default() })
        };
        let channels = [(CHANNEL, "games"), (OTHER_CHANNEL, "general")].map(channel).into();
        let mut world = Self { token: TOKEN.into(), channels, ..Self::default() };
        world.rates.window = Duration::from_millis(200);
        world
    }

    pub fn pass(&mut self, time: Duration) {
        self.clock += time;
        self.expect_heartbeat();
    }

    pub fn new_id(&mut self) -> String {
        self.ids += 1;
        (1_000_000_000_000_000_000 + self.ids).to_string()
    }

    /// A user's ordinary message. A bot is shown its words only if they mention it.
    pub fn chat(&mut self, user: &str, channel: &str, content: &str) {
        let content = if content.contains(&format!("<@{BOT}>")) { content } else { "" }.into();
        let message =
            Message { id: self.new_id(), channel: channel.into(), content, ..Message::default() };
        let mut message = message.object();
        message["author"] = user_object(user, "Somebody");
        if self.gateway.intents & GUILD_MESSAGES != 0 {
            self.gateway.dispatch("MESSAGE_CREATE", message);
        }
    }

    /// What everybody can read of the bot's.
    pub fn public(&self) -> impl Iterator<Item = &Message> {
        self.messages.iter().filter(|message| message.only_for.is_none())
    }

    pub fn message(&self, id: &str) -> Option<&Message> {
        self.messages.iter().find(|message| message.id == id)
    }

    /// The bot's. A thread has its parent's.
    pub(super) fn permissions(&self, channel: &Channel) -> u64 {
        INVITED_WITH & !channel.parent.as_ref().map_or(channel, |id| &self.channels[id]).denied
    }

    pub(super) fn channel_object(&self, id: &str) -> Value {
        let Channel { name, parent, is_archived, denied } = &self.channels[id];
        let mut object = json!({"id": id, "guild_id": GUILD, "name": name, "parent_id": parent});
        if parent.is_some() {
            object["type"] = 11.into();
            object["thread_metadata"] = json!({
                "archived": is_archived, "locked": false,
                "auto_archive_duration": 1440, "archive_timestamp": LONG_AGO,
            });
        } else {
            object["type"] = 0.into();
            object["permission_overwrites"] =
                json!([{"id": BOT_ROLE, "type": 0, "allow": "0", "deny": denied.to_string()}]);
        }
        object
    }
}
