//! The config file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rollbook_client::ServerUrl;
use serde::Deserialize;

use crate::chat::{Finding, Port, Service};
use crate::context::{Channel, Settings};
pub use crate::secret::Secret;
use crate::{discord, showdown};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    server: String,
    data: Option<PathBuf>,
    #[serde(default)]
    witness: bool,
    #[serde(default)]
    channel: Vec<Channel>,
    showdown: Option<showdown::Config>,
    discord: Option<discord::Config>,
}

#[derive(Clone, Debug)]
pub struct Config {
    pub core: Settings,
    chat: Chat,
}

#[derive(Clone, Debug)]
enum Chat {
    Showdown(showdown::Config),
    Discord(discord::Config),
}

impl Config {
    /// `data` takes the place of the file's folder for the bridge's state.
    pub fn read(path: &Path, data: Option<PathBuf>) -> Result<Self> {
        let text = std::fs::read_to_string(path);
        let text = text.with_context(|| format!("Cannot read {}", path.display()))?;
        let mut config = Self::parse(&text, path.parent().unwrap_or(path))
            .with_context(|| format!("Cannot use {}", path.display()))?;
        config.core.data = data.unwrap_or(config.core.data);
        Ok(config)
    }

    fn parse(text: &str, folder: &Path) -> Result<Self> {
        let file: File = match toml::from_str(text) {
            Ok(file) => file,
            // The line itself is not shown, since somebody may have put a password on it.
            Err(error) => {
                let before = error.span().and_then(|span| text.get(..span.start));
                let line = before.unwrap_or_default().matches('\n').count() + 1;
                bail!("line {line}: {}", error.message())
            }
        };
        let chat = match (file.showdown, file.discord) {
            (Some(showdown), None) => Chat::Showdown(showdown),
            (None, Some(discord)) => Chat::Discord(discord),
            (None, None) => bail!("it needs a [showdown] or a [discord] table"),
            _ => bail!("it has both [showdown] and [discord]. Run a bridge for each"),
        };
        ensure!(!file.channel.is_empty(), "it needs a [[channel]], with an id and a name");
        for (index, Channel { id, .. }) in file.channel.iter().enumerate() {
            let is_first = file.channel[..index].iter().all(|earlier| earlier.id != *id);
            ensure!(is_first, "the channel {id} is there twice");
        }
        let server: ServerUrl = file.server.parse().map_err(anyhow::Error::msg)?;
        let core = Settings {
            server,
            data: folder.join(file.data.unwrap_or("bridge-data".into())),
            channels: file.channel,
            witness: file.witness,
            create_key: Secret::from_env("ROLLBOOK_CREATE_KEY").ok(),
        };
        Ok(Self { core, chat })
    }

    pub fn service(&self) -> Service {
        match self.chat {
            Chat::Showdown(_) => showdown::SERVICE,
            Chat::Discord(_) => discord::SERVICE,
        }
    }

    pub async fn run_adapter(&self, port: Port) -> Result<()> {
        match self.chat.clone() {
            Chat::Showdown(config) => showdown::run(config, self.channel_ids(), port).await,
            Chat::Discord(config) => discord::run(config, self.channel_ids(), port).await,
        }
    }

    pub async fn check_adapter(&self) -> Vec<Finding> {
        match &self.chat {
            Chat::Showdown(config) => showdown::check(config, &self.channel_ids()).await,
            Chat::Discord(config) => discord::check(config, &self.channel_ids()).await,
        }
    }

    fn channel_ids(&self) -> Vec<String> {
        self.core.channels.iter().map(|channel| channel.id.clone()).collect()
    }
}
