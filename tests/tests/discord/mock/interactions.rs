//! What a user does, and the bot's answers to it.

use std::time::Duration;

use serde_json::{Value, json};

use super::rest::{Outcome, refuse};
use super::shapes::{self, EPHEMERAL, SILENT, SUPPRESS_EMBEDS};
use super::world::{APPLICATION, GUILD, LONG_AGO, Message, World, user_object};

pub const COMMAND: u8 = 2;
pub const COMPONENT: u8 = 3;
pub const AUTOCOMPLETE: u8 = 4;
pub const MODAL_SUBMIT: u8 = 5;

const FIRST_ANSWER_WITHIN: Duration = Duration::from_secs(3);
const TOKEN_LASTS: Duration = Duration::from_secs(15 * 60);
const ANSWER_FLAGS: u64 = SUPPRESS_EMBEDS | EPHEMERAL | SILENT;

#[derive(Clone, Debug, Default)]
pub struct Account {
    pub id: String,
    pub name: String,
    pub roles: Vec<&'static str>,
    pub permissions: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Interaction {
    pub id: String,
    kind: u8,
    user: String,
    pub channel: String,
    /// The message whose component was used.
    pub source: Option<String>,
    began: Duration,
    lag: Duration,
    /// The first answer, whole.
    pub callback: Option<Value>,
    /// The message that `@original` means, and then the follow-ups.
    pub messages: Vec<String>,
    /// It was deferred, and nothing has come since.
    pub is_pending: bool,
}

impl Interaction {
    pub fn token(&self) -> String {
        format!("interaction-token-{}", self.id)
    }
}

impl World {
    /// Tells the bot, and gives a place in `interactions`.
    pub fn interact(
        &mut self,
        account: &Account,
        channel: &str,
        kind: u8,
        source: Option<&str>,
        data: Value,
    ) -> usize {
        let interaction = Interaction {
            id: self.new_id(),
            kind,
            user: account.id.clone(),
            channel: channel.into(),
            source: source.map(Into::into),
            began: self.clock,
            lag: self.lag,
            ..Interaction::default()
        };
        let member = json!({
            "user": user_object(&account.id, &account.name), "nick": null,
            "roles": account.roles, "permissions": account.permissions.to_string(),
            "joined_at": LONG_AGO, "deaf": false, "mute": false, "flags": 0,
        });
        let mut event = json!({
            "id": interaction.id, "application_id": APPLICATION, "type": kind, "version": 1,
            "token": interaction.token(), "data": data, "member": member, "guild_id": GUILD,
            "channel": self.channel_object(channel), "channel_id": channel,
            "app_permissions": self.permissions(&self.channels[channel]).to_string(),
            "locale": "en-GB", "entitlements": [], "context": 0,
            "authorizing_integration_owners": {"0": GUILD}, "attachment_size_limit": 10_485_760,
        });
        if let Some(source) = source {
            event["message"] = self.message(source).expect("the message is there").object();
        }
        self.gateway.dispatch("INTERACTION_CREATE", event);
        self.interactions.push(interaction);
        self.interactions.len() - 1
    }

    pub(super) fn answer_interaction(
        &mut self,
        method: &str,
        parts: &[&str],
        body: &Value,
    ) -> Outcome {
        let token = parts.get(2).copied().unwrap_or_default();
        let Some(index) = self.interactions.iter().rposition(|it| it.token() == token) else {
            return refuse(404, 10062, "Unknown interaction");
        };
        let mut interaction = self.interactions[index].clone();
        let age = self.clock - interaction.began + interaction.lag;
        let answer = match (method, parts) {
            ("POST", ["interactions", id, _, "callback"]) if *id == interaction.id => {
                if interaction.callback.is_some() {
                    return refuse(400, 40060, "a second first answer");
                }
                if age > FIRST_ANSWER_WITHIN {
                    return refuse(404, 10062, "an answer later than 3 s");
                }
                self.call_back(&mut interaction, body)?;
                interaction.callback = Some(body.clone());
                Value::Null
            }
            _ if interaction.messages.is_empty() => return refuse(404, 10015, "Unknown Webhook"),
            _ if age > TOKEN_LASTS => return refuse(401, 50027, "Invalid Webhook Token"),
            ("PATCH", ["webhooks", APPLICATION, _, "messages", "@original"]) => {
                shapes::message(body, SUPPRESS_EMBEDS, false)?;
                interaction.is_pending = false;
                self.rewrite(&interaction.messages[0], body)?
            }
            ("POST", ["webhooks", APPLICATION, _]) => {
                shapes::message(body, ANSWER_FLAGS, false)?;
                self.add_answer(&mut interaction, body, false)?
            }
            _ => return refuse(404, 0, "a route that is not known here"),
        };
        self.interactions[index] = interaction;
        Ok(answer)
    }

    fn call_back(&mut self, interaction: &mut Interaction, body: &Value) -> Outcome<()> {
        let data = &body["data"];
        match (body["type"].as_u64(), interaction.kind, interaction.source.clone()) {
            (Some(8), AUTOCOMPLETE, _) => shapes::choices(data)?,
            (Some(9), COMMAND | COMPONENT, _) => shapes::modal(data)?,
            (Some(4), COMMAND | COMPONENT | MODAL_SUBMIT, _) => {
                shapes::message(data, ANSWER_FLAGS, false)?;
                self.add_answer(interaction, data, false)?;
            }
            (Some(5), COMMAND | COMPONENT | MODAL_SUBMIT, _) => {
                shapes::flags(data, EPHEMERAL)?;
                self.add_answer(interaction, data, true)?;
            }
            (Some(6), _, Some(source)) => {
                (interaction.messages, interaction.is_pending) = (vec![source], true);
            }
            (Some(7), _, Some(source)) => {
                shapes::message(data, SUPPRESS_EMBEDS, false)?;
                self.rewrite(&source, data)?;
                interaction.messages = vec![source];
            }
            _ => return refuse(400, 50035, "that type does not answer this interaction"),
        }
        Ok(())
    }

    fn add_answer(&mut self, to: &mut Interaction, body: &Value, is_deferred: bool) -> Outcome {
        let is_ephemeral = body["flags"].as_u64().unwrap_or(0) & EPHEMERAL != 0;
        let (channel, only_for) = (to.channel.clone(), is_ephemeral.then(|| to.user.clone()));
        let mut message = Message { id: self.new_id(), channel, only_for, ..Message::default() };
        if !is_deferred {
            message.write(body)?;
        }
        to.is_pending = is_deferred;
        to.messages.push(message.id.clone());
        self.messages.push(message.clone());
        Ok(message.object())
    }

    fn rewrite(&mut self, id: &str, body: &Value) -> Outcome {
        let Some(message) = self.messages.iter_mut().find(|message| message.id == id) else {
            return refuse(404, 10008, "Unknown Message");
        };
        message.write(body)?;
        Ok(message.object())
    }
}
