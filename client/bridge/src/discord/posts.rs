//! What everybody sees: a table's board, its thread and its messages.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep};

use super::api::{Failure, code, field};
use super::markdown::clip;
use super::{Bot, bodies};
use crate::chat::{Delivery, Marks, Message, Outgoing, Table, To};

/// A thread leaves the channel's list after so many minutes of quiet. A message brings it back.
const THREAD_MINUTES: u32 = 1440;
/// Discord bans a bot that is refused too often.
const FORBIDDEN_TRIES_APART: Duration = Duration::from_secs(5);
/// Nobody can make the bot flood a channel by calling on it.
const REMINDERS_APART: Duration = Duration::from_secs(60);

impl Bot {
    pub async fn deliver(&self, Outgoing { key, channel, to, message, done }: Outgoing) {
        let attempt = || async {
            match &to {
                To::Board(table) => self.show_board(&channel, table, &key, &message).await,
                To::Channel(Some(table)) => self.tell_table(&channel, table, &key, &message).await,
                To::Channel(None) => self.tell(&channel, &key, &message).await,
                To::Account(account) => {
                    let told = self.whisper(&channel, account, &message).await;
                    Ok(told.map_or_else(Delivery::Refused, |()| Delivery::Done))
                }
            }
        };
        let delivery = match self.outages.persist(attempt).await {
            Ok(delivery) => delivery,
            // The core keeps it for when the bridge has a good token.
            Err(Failure::BadToken) => return,
            // It keeps this too, and holds the table's clock until a moderator has seen to it.
            Err(failure) if failure.is(&[code::MISSING_ACCESS, code::MISSING_PERMISSIONS]) => {
                tracing::warn!(channel, "{failure} `rollbook-bridge check` says what to allow.");
                return sleep(FORBIDDEN_TRIES_APART).await;
            }
            Err(failure) => Delivery::Refused(failure.to_string()),
        };
        done.send(delivery).ok();
    }

    async fn tell(&self, place: &str, key: &str, message: &Message) -> Result<Delivery, Failure> {
        for (index, body) in bodies::messages(message).iter().enumerate() {
            self.post(place, &format!("{key} {index}"), body).await?;
        }
        Ok(Delivery::Done)
    }

    async fn tell_table(
        &self,
        channel: &str,
        Table { marks, .. }: &Table,
        key: &str,
        message: &Message,
    ) -> Result<Delivery, Failure> {
        use code::{MISSING_PERMISSIONS, THREAD_ARCHIVED, THREAD_LOCKED, UNKNOWN_CHANNEL};
        let Some(thread) = &marks.thread else { return self.tell(channel, key, message).await };
        let closed = [UNKNOWN_CHANNEL, MISSING_PERMISSIONS, THREAD_ARCHIVED, THREAD_LOCKED];
        match self.tell(thread, key, message).await {
            // A moderator has deleted or locked the thread, and the game must still be told.
            Err(failure) if failure.is(&closed) => {
                self.tell(channel, key, message).await?;
                Ok(Delivery::Marked(Marks { thread: None, ..marks.clone() }))
            }
            outcome => outcome,
        }
    }

    /// The board is in the channel, where people can join, and the thread starts from it.
    async fn show_board(
        &self,
        channel: &str,
        Table { code, title, marks }: &Table,
        key: &str,
        message: &Message,
    ) -> Result<Delivery, Failure> {
        let body = bodies::board(message);
        let Some(board) = &marks.board else {
            let board = self.post(channel, &format!("board of {code}"), &body).await?;
            let thread = self.start_thread(channel, &board, title).await?;
            return Ok(Delivery::Marked(Marks { board: Some(board), thread }));
        };
        match self.edit(channel, board, &body).await {
            Err(failure) if failure.is(&[code::UNKNOWN_MESSAGE]) => {
                let board = self.post(channel, &format!("{key} after {board}"), &body).await?;
                Ok(Delivery::Marked(Marks { board: Some(board), ..marks.clone() }))
            }
            outcome => outcome.map(|()| Delivery::Done),
        }
    }

    /// A thread has the id of the message that it starts from.
    async fn start_thread(
        &self,
        channel: &str,
        board: &str,
        title: &str,
    ) -> Result<Option<String>, Failure> {
        if !self.config.threads {
            return Ok(None);
        }
        let path = format!("channels/{channel}/messages/{board}/threads");
        let body = json!({"name": clip(title, 100), "auto_archive_duration": THREAD_MINUTES});
        match self.api.send(Method::POST, &path, &body).await {
            Ok(_) => Ok(Some(board.into())),
            Err(failure) if failure.is(&[code::THREAD_EXISTS]) => Ok(Some(board.into())),
            Err(failure @ Failure::Refused { .. }) => {
                tracing::warn!("A table has no thread, and is played in the channel. {failure}");
                Ok(None)
            }
            Err(failure) => Err(failure),
        }
    }

    /// Gives the message's id. For a few minutes, posting under the same key makes no second one.
    async fn post(&self, place: &str, key: &str, body: &Value) -> Result<String, Failure> {
        let mut once = body.clone();
        once["nonce"] = hex::encode(&Sha256::digest(key)[..12]).into();
        once["enforce_nonce"] = true.into();
        let posted =
            self.api.send(Method::POST, &format!("channels/{place}/messages"), &once).await?;
        let id = field(&posted, "id")?;
        // It is the earlier one, and there is more to say now.
        if posted["content"] != body["content"] {
            self.edit(place, &id, body).await?;
        }
        Ok(id)
    }

    async fn edit(&self, place: &str, id: &str, body: &Value) -> Result<(), Failure> {
        self.api
            .send(Method::PATCH, &format!("channels/{place}/messages/{id}"), body)
            .await
            .map(drop)
    }

    /// Discord shows a bot the words of a message that mentions it. They may be a secret move, and
    /// there is no private way to answer, so none is obeyed.
    pub async fn remind(&self, message: &twilight_model::channel::Message) -> Result<(), Failure> {
        let is_for_bot = message.content.trim_start().starts_with(&format!("<@{}>", self.user));
        if !is_for_bot || message.author.bot {
            return Ok(());
        }
        let (author, place) = (message.author.id, message.channel_id.to_string());
        let mut reminded = self.reminded.lock().await;
        reminded.retain(|_, when| when.elapsed() < REMINDERS_APART);
        if reminded.contains_key(&author) {
            return Ok(());
        }
        reminded.insert(author, Instant::now());
        drop(reminded);
        let mut body = bodies::plain(&format!(
            "<@{author}> Everybody can read that, so nothing was played. Use the buttons, `/move` \
             or `/rb`, which only you see."
        ));
        body["allowed_mentions"]["users"] = json!([author]);
        self.post(&place, &format!("reminder {}", message.id), &body).await.map(drop)
    }
}
