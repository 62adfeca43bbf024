//! The HTTP API, but for answers to interactions.

use std::time::Duration;

use serde_json::{Value, json};

use super::markdown;
use super::rates::Admission;
use super::shapes::{self, SILENT, SUPPRESS_EMBEDS};
use super::world::*;

const NONCES_LAST: Duration = Duration::from_secs(120);

pub struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Value,
}

/// An HTTP status, Discord's own code, and why.
pub struct Refusal(pub u16, pub u32, pub String);

pub type Outcome<T = Value> = Result<T, Refusal>;

pub fn refuse<T>(status: u16, code: u32, why: &str) -> Outcome<T> {
    Err(Refusal(status, code, why.into()))
}

impl From<String> for Refusal {
    fn from(bad_shape: String) -> Self {
        Self(400, 50035, bad_shape)
    }
}

impl Message {
    /// Takes the fields that are there, or none.
    pub(super) fn write(&mut self, body: &Value) -> Outcome<()> {
        let content = body["content"].as_str().unwrap_or(&self.content).trim().to_owned();
        let rows = body["components"].as_array().unwrap_or(&self.rows).clone();
        if content.is_empty() && rows.is_empty() {
            return refuse(400, 50006, "an empty message");
        }
        if self.content.is_empty() && self.rows.is_empty() {
            self.pinged = markdown::pinged(&content, &body["allowed_mentions"]);
        } else {
            self.earlier.push(self.content.clone());
        }
        (self.content, self.rows) = (content, rows);
        Ok(())
    }
}

impl World {
    /// `path` is what follows `/api/v10/`.
    pub fn request(
        &mut self,
        method: &str,
        path: &str,
        authorization: &str,
        body: &Value,
    ) -> Answer {
        let parts: Vec<&str> = path.split('/').collect();
        let is_for_interaction = matches!(parts[0], "interactions" | "webhooks");
        let is_word = |part: &&str| part.chars().all(|c| c.is_ascii_lowercase());
        let words: Vec<&str> = parts.iter().copied().filter(is_word).collect();
        let route = format!("{method} {}", words.join(" "));
        let owner = parts.get(if is_for_interaction { 2 } else { 1 }).unwrap_or(&"");
        let (headers, outcome) = match self.rates.admit(&route, owner, !is_for_interaction) {
            Admission::Surprised(answer) => return answer,
            Admission::Refused(answer) => {
                self.refusals.push(format!("{route}: 429"));
                return answer;
            }
            Admission::Let(headers) if is_for_interaction => {
                (headers, self.answer_interaction(method, &parts, body))
            }
            Admission::Let(headers) if authorization == format!("Bot {}", self.token) => {
                (headers, self.serve(method, &parts, body))
            }
            Admission::Let(_) => (Vec::new(), refuse(401, 0, "401: Unauthorized")),
        };
        match outcome {
            Ok(_) if self.loses_answers && route == "POST channels messages" => {
                self.lost_answers += 1;
                Answer { status: 502, headers, body: Value::Null }
            }
            Ok(body) => Answer { status: if body.is_null() { 204 } else { 200 }, headers, body },
            Err(Refusal(status, code, why)) => {
                self.refusals.push(format!("{route}: {status} {code} {why}"));
                Answer { status, headers, body: json!({"code": code, "message": why}) }
            }
        }
    }

    fn serve(&mut self, method: &str, parts: &[&str], body: &Value) -> Outcome {
        let role = |id: &str, permissions: u64| json!({"id": id, "name": format!("role {id}"), "permissions": permissions.to_string()});
        Ok(match (method, parts) {
            ("GET", ["gateway", "bot"]) => {
                let limit = json!({
                    "total": 1000, "remaining": 1000 - self.gateway.identifies,
                    "reset_after": 3_600_000, "max_concurrency": 1,
                });
                json!({"url": self.gateway.url, "shards": 1, "session_start_limit": limit})
            }
            ("GET", ["users", "@me"]) => user_object(BOT, "Rollbot"),
            ("GET", ["applications", "@me"]) => {
                json!({"id": APPLICATION, "name": "Rollbot", "interactions_endpoint_url": self.endpoint})
            }
            ("GET", ["guilds", GUILD]) => {
                let roles = [role(GUILD, 0), role(BOT_ROLE, INVITED_WITH), role(HOST_ROLE, 0)];
                json!({"id": GUILD, "name": "Dice Club", "owner_id": "1", "roles": roles})
            }
            ("GET", ["guilds", GUILD, "members", BOT]) => {
                json!({"user": user_object(BOT, "Rollbot"), "roles": [BOT_ROLE]})
            }
            ("GET", ["guilds", ..]) => return refuse(404, 10004, "Unknown Guild"),
            ("PUT", ["applications", APPLICATION, "guilds", GUILD, "commands"]) => {
                shapes::commands(body)?;
                self.commands = body.clone();
                body.clone()
            }
            ("PUT", ["applications", ..]) => return refuse(403, 50001, "Missing Access"),
            ("GET", ["channels", channel]) => {
                self.may(channel, VIEW_CHANNEL)?;
                self.channel_object(channel)
            }
            ("POST", ["channels", channel, "messages"]) => self.post(channel, body)?,
            ("PATCH", ["channels", channel, "messages", id]) => {
                let index = self.find(channel, id)?;
                if self.channels[*channel].is_archived {
                    return refuse(400, 50083, "Thread is archived");
                }
                shapes::message(body, SUPPRESS_EMBEDS, false)?;
                self.messages[index].write(body)?;
                self.messages[index].object()
            }
            ("POST", ["channels", channel, "messages", id, "threads"]) => {
                self.find(channel, id)?;
                self.may(channel, CREATE_PUBLIC_THREADS)?;
                shapes::thread(body)?;
                if self.channels[*channel].parent.is_some() {
                    return refuse(400, 50024, "a thread in a thread");
                }
                if self.channels.contains_key(*id) {
                    return refuse(400, 160004, "the message has a thread");
                }
                let (name, parent) = (body["name"].as_str().unwrap().into(), channel.to_string());
                let thread = Channel { name, parent: Some(parent), ..Channel::default() };
                self.channels.insert(id.to_string(), thread);
                self.channel_object(id)
            }
            _ => return refuse(404, 0, "a route that is not known here"),
        })
    }

    fn may(&self, channel: &str, permission: u64) -> Outcome<()> {
        match self.channels.get(channel).map(|channel| self.permissions(channel)) {
            None => refuse(404, 10003, "Unknown Channel"),
            Some(held) if held & VIEW_CHANNEL == 0 => refuse(403, 50001, "Missing Access"),
            Some(held) if held & permission == 0 => refuse(403, 50013, "Missing Permissions"),
            Some(_) => Ok(()),
        }
    }

    fn find(&self, channel: &str, id: &str) -> Outcome<usize> {
        self.may(channel, VIEW_CHANNEL)?;
        let is_it = |it: &Message| it.id == id && it.channel == channel && it.only_for.is_none();
        self.messages.iter().position(is_it).map_or(refuse(404, 10008, "Unknown Message"), Ok)
    }

    fn post(&mut self, channel: &str, body: &Value) -> Outcome {
        let is_thread = self.channels.get(channel).is_some_and(|it| it.parent.is_some());
        self.may(channel, if is_thread { SEND_MESSAGES_IN_THREADS } else { SEND_MESSAGES })?;
        shapes::message(body, SUPPRESS_EMBEDS | SILENT, true)?;
        let is_same = |(nonce, then): &(String, Duration)| {
            body["nonce"] == *nonce && self.clock < *then + NONCES_LAST
        };
        let earlier = self.messages.iter().find(|it| it.nonce.as_ref().is_some_and(is_same));
        if let Some(earlier) = earlier.filter(|_| body["enforce_nonce"] == true) {
            self.repeats += 1;
            return Ok(earlier.object());
        }
        let nonce = body["nonce"].as_str().map(|nonce| (nonce.into(), self.clock));
        let mut message =
            Message { id: self.new_id(), channel: channel.into(), nonce, ..Message::default() };
        message.write(body)?;
        self.channels.get_mut(channel).unwrap().is_archived = false;
        self.messages.push(message.clone());
        Ok(message.object())
    }
}
