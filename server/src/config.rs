//! What an operator can set.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Args, Command, FromArgMatches};
use ipnet::IpNet;

use crate::Limits;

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

    /// A key that hosts must give to create a table. The variable keeps it out of `ps`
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
        value_delimiter = ',', value_parser = crate::notices::origin
    )]
    pub webhook_hosts: Vec<String>,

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
    let url =
        url::Url::parse(typed.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("it must begin with http:// or https://")?;
    if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
        return Err("it cannot have a path: give Rollbook a host name or a port of its own".into());
    }
    Ok(url.origin().ascii_serialization())
}

fn network(typed: &str) -> Result<IpNet, String> {
    let typed = typed.trim();
    let single = typed.parse::<IpAddr>().map(IpNet::from);
    single
        .or_else(|_| typed.parse())
        .map_err(|_| "expected an address, or a network such as 10.0.0.0/8".into())
}
