//! What an operator can set.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Command, FromArgMatches};
use ipnet::IpNet;
use rollbook_protocol::text::{parse_duration, read_link};

use crate::limits::Limits;

/// Each field is also a flag and an environment variable of `rollbook-server`.
#[derive(Clone, Args)]
#[non_exhaustive]
pub struct Config {
    /// The folder that holds everything. It is created if it is missing
    #[arg(
        long,
        env = "ROLLBOOK_DATA",
        value_name = "DIR",
        default_value = "rollbook-data",
        global = true
    )]
    pub data: PathBuf,

    /// Keep everything in PostgreSQL instead, which several servers can share:
    /// postgres://USER@HOST/NAME. The variable keeps a password out of `ps`
    #[arg(
        long,
        env = "ROLLBOOK_DATABASE",
        value_name = "URL",
        hide_env_values = true,
        global = true
    )]
    pub database: Option<String>,

    /// Where the database's other servers reach this one. The default is where it listens
    #[arg(long, env = "ROLLBOOK_ADVERTISE", value_name = "HOST:PORT", value_parser = host_and_port)]
    pub advertise: Option<String>,

    /// The address and port to listen on. Port 0 takes any free one
    #[arg(long, env = "ROLLBOOK_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:7655")]
    pub listen: String,

    /// The address that players reach the server at, for invite links
    #[arg(long, env = "ROLLBOOK_PUBLIC_URL", value_name = "URL", value_parser = public_url)]
    pub public_url: Option<String>,

    /// A key that hosts must give to create a table or a room. The variable keeps it out of `ps`
    #[arg(long, env = "ROLLBOOK_CREATE_KEY", value_name = "KEY", hide_env_values = true)]
    pub create_key: Option<String>,

    /// A reverse proxy whose X-Forwarded-For is believed: an address or a network
    #[arg(long = "trusted-proxy", env = "ROLLBOOK_TRUSTED_PROXY", value_name = "CIDR", value_delimiter = ',', value_parser = network)]
    pub(crate) trusted_proxies: Vec<IpNet>,

    /// A host that webhooks may be sent to, such as discord.com. Without one, notices are off
    #[arg(
        long = "webhook-host",
        env = "ROLLBOOK_WEBHOOK_HOST",
        value_name = "HOST",
        value_delimiter = ',', value_parser = origin
    )]
    pub webhook_hosts: Vec<String>,

    /// Delete each finished game this long after its end, such as 90d. Without it, none is deleted
    #[arg(long, env = "ROLLBOOK_KEEP_FINISHED", value_name = "DURATION", value_parser = retention)]
    pub keep_finished: Option<Duration>,

    /// The same for a room's games, which its audit needs. The default is ten times --keep-finished
    #[arg(long, env = "ROLLBOOK_KEEP_ROOM_GAMES", value_name = "DURATION", value_parser = retention)]
    pub keep_room_games: Option<Duration>,

    #[command(flatten)]
    pub limits: Limits,
}

impl Config {
    /// The defaults, whatever the environment says, but on any free port of loopback.
    pub fn new(data: impl Into<PathBuf>) -> Self {
        let command = Self::augment_args(Command::new("")).mut_args(|arg| arg.env(None));
        let defaults = Self::from_arg_matches(&command.get_matches_from([""]));
        Self {
            data: data.into(),
            listen: "127.0.0.1:0".into(),
            ..defaults.expect("each setting has a default")
        }
    }

    /// A variable that is set to nothing names no database.
    pub(crate) fn database_url(&self) -> Option<&str> {
        self.database.as_deref().filter(|url| !url.trim().is_empty())
    }

    /// How a message about the store begins. It must not show a database's URL.
    pub(crate) fn unusable(&self) -> String {
        match self.database_url() {
            Some(_) => "cannot use the database".into(),
            None => format!("cannot use the data folder {}", self.data.display()),
        }
    }
}

fn host_and_port(typed: &str) -> Result<String, String> {
    let address = typed.trim().trim_start_matches("http://").trim_end_matches('/');
    let is_whole = address.rsplit_once(':').is_some_and(|(host, port)| {
        url::Host::parse(host).is_ok() && port.parse::<std::num::NonZeroU16>().is_ok()
    });
    is_whole.then(|| address.into()).ok_or("expected a host and port, such as 10.0.0.5:7655".into())
}

fn public_url(typed: &str) -> Result<String, String> {
    let url = url::Url::parse(&read_link(typed)?).ok();
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("it must begin with http:// or https://")?;
    if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
        return Err("it cannot have a path: give Rollbook a host name or a port of its own".into());
    }
    Ok(url.origin().ascii_serialization())
}

/// Whoever means 90 days by "90", or months by "6m", must not lose games within hours.
fn retention(typed: &str) -> Result<Duration, String> {
    if !typed.contains(|c: char| c.is_alphabetic() && !c.eq_ignore_ascii_case(&'m')) {
        return Err("give its unit in full, as in 90days, 6months or 30minutes".into());
    }
    let time = parse_duration(typed)?;
    (!time.is_zero()).then_some(time).ok_or("leave it out to keep games for good".into())
}

fn network(typed: &str) -> Result<IpNet, String> {
    let typed = typed.trim();
    let single = typed.parse::<IpAddr>().map(IpNet::from);
    single
        .or_else(|_| typed.parse())
        .map_err(|_| "expected an address, or a network such as 10.0.0.0/8".into())
}

/// Reads an allowed host as an origin. Without a scheme it is HTTPS.
pub(crate) fn origin(typed: &str) -> Result<String, String> {
    let typed = read_link(typed)?;
    let url = if typed.contains("://") {
        url::Url::parse(&typed)
    } else {
        url::Url::parse(&format!("https://{typed}"))
    };
    let url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.map(|url| url.origin().ascii_serialization()).ok_or_else(|| {
        "expected a host such as discord.com, with a scheme and a port if need be".into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_they_are_pasted() {
        for (typed, read) in [
            ("https://dice.example", "https://dice.example"),
            (" <https://Dice.example/> ", "https://dice.example"),
            ("\"http://10.0.0.5:7655\"", "http://10.0.0.5:7655"),
            ("[dice.example](https://dice.example).", "https://dice.example"),
            ("http://[::1]:7655/", "http://[::1]:7655"),
        ] {
            assert_eq!(public_url(typed).as_deref(), Ok(read));
            assert_eq!(origin(typed).as_deref(), Ok(read));
        }
        assert_eq!(origin("`discord.com`").as_deref(), Ok("https://discord.com"));
        for typed in ["https://a.example https://b.example", "https://a.example/dice", "a b", ""] {
            assert!(public_url(typed).is_err() && origin(typed).is_err(), "{typed}");
        }
    }
}
