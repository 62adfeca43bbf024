//! The adapter for Discord.

mod api;
mod bodies;
mod commands;
mod gateway;
mod interactions;
mod markdown;
mod outages;
mod posts;
mod rates;
mod setup;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result};
use reqwest::Method;
use serde::Deserialize;
use tokio::sync::Mutex;
use tokio::time::Instant;
use twilight_model::guild::{PartialMember, Permissions};
use twilight_model::id::Id;
use twilight_model::id::marker::{GuildMarker, RoleMarker, UserMarker};

use self::api::Api;
use self::outages::Outages;
use self::setup::Identity;
use crate::chat::{Events, Finding, Port, Service};
use crate::secret::Secret;

pub const SERVICE: Service = Service { name: "Discord", pushes_prompts: false };

const TOKEN_VARIABLE: &str = "ROLLBOOK_DISCORD_TOKEN";

/// The config file's `[discord]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Whoever has one of these roles, or the permission, can host.
    host_roles: Vec<Id<RoleMarker>>,
    host_permission: HostPermission,
    /// Whether each table gets a thread.
    threads: bool,
    /// The gateway's address is asked for here too.
    api: String,
}

/// By the names that Discord's settings show.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum HostPermission {
    Administrator,
    ManageServer,
    ManageChannels,
    ManageMessages,
    ManageEvents,
    SendMessages,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            host_roles: Vec::new(),
            host_permission: HostPermission::ManageServer,
            threads: false,
            api: "https://discord.com/api/v10".into(),
        }
    }
}

impl Config {
    fn trusts(&self, member: &PartialMember, guild: Id<GuildMarker>) -> bool {
        let enough = match self.host_permission {
            HostPermission::Administrator => Permissions::ADMINISTRATOR,
            HostPermission::ManageServer => Permissions::MANAGE_GUILD,
            HostPermission::ManageChannels => Permissions::MANAGE_CHANNELS,
            HostPermission::ManageMessages => Permissions::MANAGE_MESSAGES,
            HostPermission::ManageEvents => Permissions::MANAGE_EVENTS,
            HostPermission::SendMessages => Permissions::SEND_MESSAGES,
        };
        // The role of everybody has the guild's id, and is in no member's list.
        self.host_roles.iter().any(|role| member.roles.contains(role) || *role == guild.cast())
            || member
                .permissions
                .is_some_and(|it| it.intersects(enough | Permissions::ADMINISTRATOR))
    }
}

/// What the adapter's tasks share.
struct Bot {
    config: Config,
    channels: Vec<String>,
    api: Api,
    user: String,
    application: String,
    events: Events,
    outages: Outages,
    /// By channel and user: the webhook of their last interaction, and when that was.
    webhooks: Mutex<HashMap<(String, String), (String, Instant)>>,
    /// When each user was last told that the bot obeys no ordinary message.
    reminded: Mutex<HashMap<Id<UserMarker>, Instant>>,
}

/// Serves the channels until the core ends, reconnecting by itself. An error stops the bridge.
pub async fn run(config: Config, channels: Vec<String>, port: Port) -> Result<()> {
    let Port { events, mut outbox } = port;
    let token = Secret::from_env(TOKEN_VARIABLE)?;
    let (api, outages) = (Api::new(&config.api, &token)?, Outages::default());
    let identity = outages.persist(|| Identity::fetch(&api)).await?;
    identity.hears_commands()?;
    let mut guilds = BTreeSet::new();
    for id in &channels {
        let path = setup::channel_path(id)?;
        let channel = identity.usable(id, outages.persist(|| api.get(&path)).await)?;
        guilds.insert(api::field(&channel, "guild_id")?);
    }
    // A guild's own commands are there at once, where global ones can take a while.
    let commands = commands::definitions();
    for guild in guilds {
        let path = format!("applications/{}/guilds/{guild}/commands", identity.application);
        let registered = outages.persist(|| api.send(Method::PUT, &path, &commands)).await;
        registered.context("The slash commands could not be registered.")?;
    }

    let Identity { user, application, gateway, .. } = identity;
    let (webhooks, reminded) = Default::default();
    let bot = Arc::new(Bot {
        config,
        channels,
        api,
        user,
        application,
        events,
        outages,
        webhooks,
        reminded,
    });
    let deliver = async {
        while let Some(outgoing) = outbox.next().await {
            // One channel's rate limit must not hold up another's game.
            let bot = bot.clone();
            tokio::spawn(async move { bot.deliver(outgoing).await });
        }
    };
    tokio::select! {
        refused = gateway::listen(bot.clone(), &gateway, &token) => refused,
        () = deliver => Ok(()),
    }
}

pub async fn check(config: &Config, channels: &[String]) -> Vec<Finding> {
    match Secret::from_env(TOKEN_VARIABLE).and_then(|token| Api::new(&config.api, &token)) {
        Ok(api) => setup::check(&api, config, channels).await,
        Err(why) => vec![Finding::Wrong(why.to_string())],
    }
}
