//! The config file's `[showdown]` table.

use anyhow::{Result, ensure};
use serde::Deserialize;
use url::Url;

use super::frame::user_id;

/// Lowest first. `&` is what older servers call an administrator.
const RANKS: &str = " ^+☆*%@★#&~";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// The bot's registered account.
    pub name: String,
    #[serde(default = "public_address")]
    pub address: String,
    #[serde(default = "public_login")]
    pub login: String,
    /// What a command in a room begins with.
    #[serde(default = "full_stop")]
    pub prefix: String,
    /// The lowest rank that may host.
    #[serde(default = "voice")]
    pub hosts: String,
}

fn public_address() -> String {
    "wss://sim3.psim.us/showdown/websocket".into()
}

fn public_login() -> String {
    "https://play.pokemonshowdown.com/api/login".into()
}

fn full_stop() -> String {
    ".".into()
}

fn voice() -> String {
    "+".into()
}

impl Config {
    pub(super) fn validate(&self) -> Result<()> {
        let has_scheme = |url: &str, schemes: [&str; 2]| {
            Url::parse(url).is_ok_and(|url| schemes.contains(&url.scheme()))
        };
        ensure!(
            (1..=18).contains(&user_id(&self.name).len())
                && !self.name.contains(|c: char| c.is_control() || ",|".contains(c)),
            "In [showdown], name must be the bot's account: 1 to 18 letters and digits."
        );
        ensure!(
            has_scheme(&self.address, ["ws", "wss"]),
            "In [showdown], address must look like wss://HOST/showdown/websocket."
        );
        ensure!(
            has_scheme(&self.login, ["http", "https"]),
            "In [showdown], login must look like https://HOST/api/login."
        );
        ensure!(
            self.prefix.starts_with(|c: char| c.is_ascii_punctuation() && !"/!>".contains(c))
                && self.prefix.chars().all(|c| c.is_ascii_graphic() && c != '`'),
            "In [showdown], prefix must be a mark such as \".\" or \"-\". Showdown keeps /, !, > \
             and ` for itself."
        );
        ensure!(
            self.hosts.chars().count() == 1 && RANKS.contains(&self.hosts),
            "In [showdown], hosts must be a rank's symbol: \"+\", \"%\", \"@\" or \"#\", or \" \" \
             for everybody."
        );
        Ok(())
    }

    /// A rank that we do not know, such as a punishment's, hosts nothing.
    pub(super) fn trusts(&self, rank: char) -> bool {
        is_at_least(rank, &self.hosts)
    }
}

pub(super) fn is_at_least(rank: char, lowest: &str) -> bool {
    RANKS.find(rank).zip(RANKS.find(lowest)).is_some_and(|(rank, lowest)| rank >= lowest)
}
