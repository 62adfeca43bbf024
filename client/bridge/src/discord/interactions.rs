//! Commands, presses and modals: passing them to the core, and answering in private.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};
use twilight_model::application::interaction::application_command::CommandOptionValue;
use twilight_model::application::interaction::modal::ModalInteractionComponent;
use twilight_model::application::interaction::{Interaction, InteractionData, InteractionType};
use twilight_model::channel::message::MessageFlags;

use super::api::{Failure, code};
use super::commands::{self, Takes};
use super::markdown::{clip, units};
use super::{Bot, bodies};
use crate::chat::{Account, Ask, Message, Request};

/// Suggestions cannot be deferred, and Discord allows 3 s.
const SUGGESTIONS_WITHIN: Duration = Duration::from_millis(1000);
/// Of the 15 minutes that Discord allows.
const TOKEN_LASTS: Duration = Duration::from_secs(14 * 60);

/// What a Rollbook server takes in a chat message, unless it is told otherwise.
const POST_CHARS: usize = 2000;

/// The kinds of first answer.
const MESSAGE: u8 = 4;
const MESSAGE_LATER: u8 = 5;
const UPDATE_LATER: u8 = 6;
const SUGGESTIONS: u8 = 8;
const MODAL: u8 = 9;

enum Wish {
    Obey(String),
    /// What the command implies, and what has been typed after it.
    Suggest(&'static str, String),
    Write(String, Ask),
}

fn wish(interaction: &Interaction) -> Option<Wish> {
    Some(match interaction.data.as_ref()? {
        InteractionData::ApplicationCommand(data) => {
            let command = commands::named(&data.name)?;
            let typed = match data.options.first().map(|option| &option.value) {
                Some(CommandOptionValue::String(typed) | CommandOptionValue::Focused(typed, _)) => {
                    typed.as_str()
                }
                _ => "",
            };
            if interaction.kind == InteractionType::ApplicationCommandAutocomplete {
                Wish::Suggest(command.words, typed.into())
            } else if matches!(command.takes, Takes::Post) {
                let ask = Ask { label: "Your post".into(), max: POST_CHARS, is_long: true };
                Wish::Write(command.words.into(), ask)
            } else {
                Wish::Obey(format!("{}{typed}", command.words))
            }
        }
        InteractionData::MessageComponent(data) => {
            match bodies::pressed(data.values.first().unwrap_or(&data.custom_id)) {
                (command, Some(ask)) => Wish::Write(command.into(), ask),
                (command, None) => Wish::Obey(command.into()),
            }
        }
        InteractionData::ModalSubmit(data) => {
            let ModalInteractionComponent::Label(label) = data.components.first()? else {
                return None;
            };
            let ModalInteractionComponent::TextInput(input) = &*label.component else {
                return None;
            };
            Wish::Obey(format!("{} {}", data.custom_id, input.value))
        }
        _ => return None,
    })
}

impl Bot {
    /// `None` outside the configured channels and their threads.
    fn request(&self, interaction: &Interaction, words: String) -> Option<Request> {
        let (member, place) = (interaction.member.as_ref()?, interaction.channel.as_ref()?);
        let user = member.user.as_ref()?;
        let thread = place.kind.is_thread().then(|| place.id.to_string());
        let channel = if thread.is_some() { place.parent_id? } else { place.id }.to_string();
        let name = member.nick.as_ref().or(user.global_name.as_ref()).unwrap_or(&user.name);
        let is_trusted = self.config.trusts(member, interaction.guild_id?);
        self.channels.contains(&channel).then(|| Request {
            id: Some(interaction.id.to_string()),
            account: Account { id: user.id.to_string(), name: name.clone() },
            is_registered: true,
            trusted_in: is_trusted.then(|| channel.clone()).into_iter().collect(),
            channel: Some(channel.clone()),
            kept_from: Vec::new(),
            thread,
            is_public: false,
            words,
        })
    }

    pub async fn answer(&self, interaction: &Interaction) -> Result<(), Failure> {
        match wish(interaction) {
            Some(Wish::Suggest(implied, typed)) => self.suggest(interaction, implied, &typed).await,
            Some(Wish::Write(command, ask)) if self.request(interaction, "".into()).is_some() => {
                self.call_back(interaction, MODAL, bodies::modal(&command, &ask)).await
            }
            Some(Wish::Obey(words) | Wish::Write(words, _)) => {
                match self.request(interaction, words) {
                    Some(request) => self.obey(interaction, request).await,
                    None => self.turn_away(interaction, &self.where_to_play()).await,
                }
            }
            None => self.turn_away(interaction, "That command is gone. Try `/rb help`.").await,
        }
    }

    fn where_to_play(&self) -> String {
        let channels = self.channels.iter().take(20).map(|channel| format!("<#{channel}>"));
        format!("Games are played in {}.", channels.collect::<Vec<_>>().join(", "))
    }

    async fn turn_away(&self, interaction: &Interaction, why: &str) -> Result<(), Failure> {
        self.call_back(interaction, MESSAGE, ephemeral(bodies::plain(why))).await
    }

    async fn suggest(&self, to: &Interaction, implied: &str, typed: &str) -> Result<(), Failure> {
        let mut lines = Vec::new();
        if let Some(request) = self.request(to, format!("{implied}{typed}")) {
            let suggested = timeout(SUGGESTIONS_WITHIN, self.events.complete(request)).await;
            lines = suggested.ok().and_then(Result::ok).unwrap_or_default();
        }
        let lines = lines.iter().filter_map(|line| line.strip_prefix(implied));
        let lines = lines.filter(|line| !line.trim().is_empty() && units(line) <= 100).take(25);
        let choices: Vec<Value> = lines.map(|line| json!({"name": line, "value": line})).collect();
        self.call_back(to, SUGGESTIONS, json!({"choices": choices})).await
    }

    /// It is deferred first, so the answer is in time whatever the core is doing. And what
    /// Discord has already shown its user as failed, having come too late, is not obeyed.
    async fn obey(&self, interaction: &Interaction, request: Request) -> Result<(), Failure> {
        let flags = interaction.message.as_ref().and_then(|message| message.flags);
        if flags.is_some_and(|flags| flags.contains(MessageFlags::EPHEMERAL)) {
            self.call_back(interaction, UPDATE_LATER, Value::Null).await?;
        } else {
            self.call_back(interaction, MESSAGE_LATER, ephemeral(json!({}))).await?;
        }
        let (asked, place) = (Instant::now(), request.channel.clone().unwrap_or_default());
        let asker = (place, request.account.id.clone());
        let answer = self.events.request(request).await.unwrap_or_default();

        let webhook = format!("webhooks/{}/{}", self.application, interaction.token);
        let mut parts = match answer.is_empty() {
            true => vec![bodies::plain("Done.")],
            false => bodies::messages(&answer),
        };
        let (original, first) = (format!("{webhook}/messages/@original"), parts.remove(0));
        self.outages.persist(|| self.api.send(Method::PATCH, &original, &first)).await?;
        self.follow_up(&webhook, parts).await?;
        let mut webhooks = self.webhooks.lock().await;
        webhooks.retain(|_, (_, since)| since.elapsed() < TOKEN_LASTS);
        webhooks.insert(asker, (webhook, asked));
        Ok(())
    }

    /// Discord lets a bot say something to one member alone only soon after they have asked.
    pub async fn whisper(
        &self,
        channel: &str,
        to: &Account,
        message: &Message,
    ) -> Result<(), String> {
        let webhook = self.webhooks.lock().await.get(&(channel.into(), to.id.clone())).cloned();
        let (webhook, _) = webhook
            .filter(|(_, since)| since.elapsed() < TOKEN_LASTS)
            .ok_or_else(|| format!("{} has not used the bot lately.", clip(&to.name, 40)))?;
        self.follow_up(&webhook, bodies::messages(message)).await.map_err(|why| why.to_string())
    }

    async fn follow_up(&self, webhook: &str, bodies: Vec<Value>) -> Result<(), Failure> {
        for body in bodies.into_iter().map(ephemeral) {
            self.outages.persist(|| self.api.send(Method::POST, webhook, &body)).await?;
        }
        Ok(())
    }

    async fn call_back(&self, to: &Interaction, kind: u8, data: Value) -> Result<(), Failure> {
        let path = format!("interactions/{}/{}/callback", to.id, to.token);
        let mut body = json!({"type": kind});
        if !data.is_null() {
            body["data"] = data;
        }
        let send = || self.api.send(Method::POST, &path, &body);
        match send().await {
            // There is time for one more try, which may find that the first got through.
            Err(Failure::Unreachable(_)) => match send().await {
                Err(failure) if failure.is(&[code::ALREADY_ANSWERED]) => Ok(()),
                outcome => outcome.map(drop),
            },
            outcome => outcome.map(drop),
        }
    }
}

fn ephemeral(mut body: Value) -> Value {
    body["flags"] = MessageFlags::EPHEMERAL.bits().into();
    body
}
