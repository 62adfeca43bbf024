//! The connection that brings Discord's events. twilight resumes it, and this paces it.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::StreamExt;
use tokio::sync::{Mutex, oneshot};
use tokio::time::sleep;
use twilight_gateway::queue::{IDENTIFY_DELAY, Queue};
use twilight_gateway::{
    ConfigBuilder, Event, EventTypeFlags, Intents, Message, Shard, ShardId, ShardState,
};

use super::Bot;
use super::api::Failure;
use super::outages::Backoff;
use crate::secret::Secret;

/// Discord resets the token of a bot that uses the last of its day's 1,000 identifies.
pub const IDENTIFIES_KEPT: u64 = 10;
const BAD_TOKEN: u16 = 4004;

/// Gives leave to start a new session. It asks Discord how many are left, since a bridge that
/// keeps being restarted cannot count them itself.
struct Identifies {
    bot: Arc<Bot>,
    backoff: Arc<Mutex<Backoff>>,
}

impl Queue for Identifies {
    fn enqueue(&self, _shard: u32) -> oneshot::Receiver<()> {
        let (mut leave, given) = oneshot::channel();
        let (bot, backoff) = (self.bot.clone(), self.backoff.clone());
        tokio::spawn(async move {
            let wait = async {
                // With a bad token it goes ahead, and the gateway's refusal ends the bridge.
                while let Ok(gateway) = bot.outages.persist(|| bot.api.get("gateway/bot")).await
                    && let limit = &gateway["session_start_limit"]
                    && limit["remaining"].as_u64().is_some_and(|left| left <= IDENTIFIES_KEPT)
                {
                    tracing::warn!("The bot has logged in too often today, and waits.");
                    let reset = Duration::from_millis(limit["reset_after"].as_u64().unwrap_or(0));
                    sleep(reset.max(IDENTIFY_DELAY)).await;
                }
                backoff.lock().await.wait().await;
            };
            tokio::select! {
                () = wait => leave.send(()).unwrap_or_default(),
                () = leave.closed() => {}
            }
        });
        given
    }
}

/// It ends only when Discord will not have the bot back.
pub async fn listen(bot: Arc<Bot>, url: &str, token: &Secret) -> Result<()> {
    let identifies =
        Arc::new(Mutex::new(Backoff::between(IDENTIFY_DELAY, Duration::from_secs(300))));
    let config = ConfigBuilder::new(token.expose().into(), Intents::GUILD_MESSAGES)
        .proxy_url(url.trim_end_matches('/').into())
        .queue(Identifies { bot: bot.clone(), backoff: identifies.clone() });
    let mut shard = Shard::with_config(ShardId::ONE, config.build());
    let mut reconnects = Backoff::between(Duration::from_millis(500), Duration::from_secs(30));
    let (mut outage, mut close_code) = (Some(bot.outages.begin()), None);
    tokio::spawn(bot.outages.report(bot.events.clone()));
    while let Some(message) = shard.next().await {
        match (shard.state() == ShardState::Active, &outage) {
            (true, Some(_)) => {
                outage = None;
                // Discord counts from when the identify arrived, which was before this.
                identifies.lock().await.postpone();
            }
            (false, None) => outage = Some(bot.outages.begin()),
            _ => {}
        }
        match message {
            Ok(Message::Text(json)) => dispatch(&bot, json),
            Ok(Message::Close(frame)) => {
                close_code = frame.map(|frame| frame.code);
                tracing::info!(
                    "Discord's gateway closed with code {}.",
                    close_code.unwrap_or(1005)
                );
                reconnects.wait().await;
            }
            Err(error) => warn(&error),
        }
    }
    match close_code {
        Some(BAD_TOKEN) => bail!(Failure::BadToken),
        code => bail!("Discord's gateway refuses the bot, with code {}.", code.unwrap_or(1005)),
    }
}

fn dispatch(bot: &Arc<Bot>, json: String) {
    let wanted = EventTypeFlags::INTERACTION_CREATE | EventTypeFlags::MESSAGE_CREATE;
    let event = match twilight_gateway::parse(json, wanted) {
        Ok(Some(event)) => Event::from(event),
        Ok(None) => return,
        Err(error) => return warn(&error),
    };
    let bot = bot.clone();
    tokio::spawn(async move {
        let answered = match event {
            Event::InteractionCreate(interaction) => bot.answer(&interaction).await,
            Event::MessageCreate(message) => bot.remind(&message).await,
            _ => Ok(()),
        };
        if let Err(failure) = answered {
            tracing::warn!("Somebody got no answer. {failure}");
        }
    });
}

/// The error itself would quote the event, with its token and perhaps a secret move.
fn warn(error: &dyn Error) {
    let cause = error.source().map(ToString::to_string).unwrap_or_default();
    tracing::warn!("Trouble with Discord's gateway: {cause}");
}
