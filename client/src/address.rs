//! Servers' addresses and the links of tables and rooms, as people type and paste them.

use std::{fmt, str::FromStr};

use rollbook_protocol::{RoomCode, SecretKey, TableCode, text, wire};
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::Credentials;

const DEFAULT_PORT: u16 = 7655;
const DAMAGED: &str = "The private part of this link is cut off or damaged. Copy it again.";

/// Where a server is, such as `https://dice.example.org` or `http://127.0.0.1:7655`.
///
/// It is read from an `http`, `https`, `ws` or `wss` URL, or from a bare `host:port`. Without a
/// port, a domain means HTTPS, and an IP address or a one-word name means port 7655.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ServerUrl(String);

impl ServerUrl {
    /// Whether the address means "this machine", and so is of no use on any other.
    pub fn is_loopback(&self) -> bool {
        Url::parse(&self.0).is_ok_and(|url| match url.host() {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
            Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unspecified(),
            None => false,
        })
    }

    pub(crate) fn socket(&self) -> String {
        format!("{}{}", self.0.replacen("http", "ws", 1), wire::PATH)
    }
}

/// A server on this machine, with its default settings.
impl Default for ServerUrl {
    fn default() -> Self {
        Self(format!("http://127.0.0.1:{DEFAULT_PORT}"))
    }
}

fn with_scheme(bare: &str) -> Option<Url> {
    let mut url = Url::parse(&format!("http://{bare}")).ok()?;
    let authority = bare.split('/').next()?;
    let has_port = url.port().is_some() || authority.ends_with(":80");
    let is_domain = matches!(url.host()?, Host::Domain(name) if name.contains('.'));
    if url.port() == Some(443) || (is_domain && !has_port) {
        return Url::parse(&format!("https://{bare}")).ok();
    }
    if !has_port {
        url.set_port(Some(DEFAULT_PORT)).ok()?;
    }
    Some(url)
}

fn read_url(typed: &str) -> Option<String> {
    let url = if typed.contains("://") { Url::parse(typed).ok()? } else { with_scheme(typed)? };
    let scheme = match url.scheme() {
        "http" | "ws" => "http",
        "https" | "wss" => "https",
        _ => return None,
    };
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let path =
        text::split_at_table(url.path()).map_or(url.path(), |(base, _)| base).trim_end_matches('/');
    let path = path.strip_suffix(wire::PATH).unwrap_or(path);
    Some(format!("{scheme}://{}{port}{path}", url.host_str()?))
}

impl FromStr for ServerUrl {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        read_url(&text::read_link(typed)?).map(Self).ok_or_else(|| {
            format!(
                "{} is not a server's address. Write it as https://dice.example.org or \
                 192.168.1.20:{DEFAULT_PORT}.",
                text::quote(typed)
            )
        })
    }
}

impl TryFrom<String> for ServerUrl {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        // One that was stored is exact, even where it looks like a paste.
        read_url(&typed)
            .filter(|read| *read == typed)
            .map_or_else(|| typed.parse(), |read| Ok(Self(read)))
    }
}

impl From<ServerUrl> for String {
    fn from(server: ServerUrl) -> String {
        server.0
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A table as somebody names it: a code, an invite link (`BASE/t/CODE`), or a private link
/// (`BASE/t/CODE#seat=TOKEN.KEY`). It prints in the same form, credentials included.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    pub server: Option<ServerUrl>,
    pub table: TableCode,
    pub credentials: Option<Credentials>,
}

impl Link {
    pub fn invite(server: &ServerUrl, table: TableCode) -> Self {
        Self { server: Some(server.clone()), table, credentials: None }
    }
}

fn read_credentials(seat: &str) -> Option<Credentials> {
    let seat = text::fold(seat);
    let (token, key) = seat.split_once('.').map_or((&*seat, None), |(t, key)| (t, Some(key)));
    Some(Credentials { token: token.parse().ok()?, key: key.map(str::parse).transpose().ok()? })
}

impl FromStr for Link {
    type Err = String;

    fn from_str(pasted: &str) -> Result<Self, String> {
        let text::TableLink { base, code, fragment } = text::read_table_link(pasted)?;
        let credentials = fragment.strip_prefix("seat=");
        let credentials = credentials.map(|seat| read_credentials(seat).ok_or(DAMAGED));
        let server = base.map(ServerUrl::try_from).transpose()?;
        Ok(Self { server, table: code.parse()?, credentials: credentials.transpose()? })
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(server) = &self.server {
            write!(f, "{server}/t/")?;
        }
        write!(f, "{}", self.table)?;
        match self.credentials {
            Some(Credentials { token, key: Some(key) }) => write!(f, "#seat={token}.{key}"),
            Some(Credentials { token, key: None }) => write!(f, "#seat={token}"),
            None => Ok(()),
        }
    }
}

/// A room as somebody names it: a code or `BASE/r/CODE`. A private link adds `#key=SECRET`, and an
/// invitation `#invite=SECRET`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomLink {
    pub server: Option<ServerUrl>,
    pub room: RoomCode,
    pub key: Option<SecretKey>,
    pub invitation: Option<SecretKey>,
}

impl RoomLink {
    pub fn of(server: &ServerUrl, room: RoomCode) -> Self {
        Self { server: Some(server.clone()), room, key: None, invitation: None }
    }
}

impl FromStr for RoomLink {
    type Err = String;

    fn from_str(pasted: &str) -> Result<Self, String> {
        let text::TableLink { base, code, fragment } = text::read_room_link(pasted)?;
        let fragment = text::fold(&fragment);
        let secret =
            |label: &str| fragment.strip_prefix(label).map(|hex| hex.parse().map_err(|_| DAMAGED));
        Ok(Self {
            server: base.map(ServerUrl::try_from).transpose()?,
            room: code.parse()?,
            key: secret("key=").transpose()?,
            invitation: secret("invite=").transpose()?,
        })
    }
}

impl fmt::Display for RoomLink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(server) = &self.server {
            write!(f, "{server}/r/")?;
        }
        match (self.key, self.invitation) {
            (Some(key), _) => write!(f, "{}#key={key}", self.room),
            (_, Some(invitation)) => write!(f, "{}#invite={invitation}", self.room),
            _ => write!(f, "{}", self.room),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_in_any_usual_form() {
        for (typed, meant) in [
            ("127.0.0.1:7655", "http://127.0.0.1:7655"),
            (" HTTP://LocalHost:7655/ ", "http://localhost:7655"),
            ("localhost", "http://localhost:7655"),
            ("[::1]:9", "http://[::1]:9"),
            ("ws://192.168.1.20:7655/ws", "http://192.168.1.20:7655"),
            ("dice.example.org", "https://dice.example.org"),
            ("dice.example.org:443", "https://dice.example.org"),
            ("dice.example.org:80", "http://dice.example.org"),
            ("<wss://example.org/dice/ws>", "https://example.org/dice"),
            ("https://example.org/dice/t/7Q2MX9KD4B", "https://example.org/dice"),
        ] {
            let server: ServerUrl = typed.parse().unwrap();
            assert_eq!(server.to_string(), meant);
            assert_eq!(meant.parse(), Ok(server));
        }
        for bad in ["", "ftp://example.org", "http://", "a b", "localhost:port"] {
            assert!(bad.parse::<ServerUrl>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_stored_address_comes_back_unchanged() {
        let stored = "https://example.org/our%20dice_";
        assert_eq!(ServerUrl::try_from(stored.to_owned()).unwrap().to_string(), stored);
    }

    #[test]
    fn https_means_a_secure_socket() {
        let server: ServerUrl = "https://example.org/dice".parse().unwrap();
        assert_eq!(server.socket(), "wss://example.org/dice/ws");
        assert!(!server.is_loopback() && ServerUrl::default().is_loopback());
    }

    #[test]
    fn a_link_is_read_as_it_is_pasted() {
        let clean = "https://example.org/t/7Q2MX9KD4B";
        for pasted in [
            "<https://example.org/t/7q2mx9kd4b>",
            "example.org/t/7Q2MX-9KD4B/.",
            "||https://example.org/t/7Q2MX9KD4B||",
            "Join us at [the table](https://example.org/t/7Q2MX9KD4B)!",
            "\u{feff}\"HTTPS://EXAMPLE.ORG/T/7Q2MX9KD4B?from=chat#top\"\r\n",
        ] {
            assert_eq!(pasted.parse::<Link>().unwrap().to_string(), clean);
        }
        assert_eq!(" 7q2mx 9kd4b ".parse::<Link>().unwrap().to_string(), "7Q2MX9KD4B");
        assert!("https://example.org".parse::<Link>().unwrap_err().contains("/t/CODE"));
    }

    #[test]
    fn a_rooms_link_is_read_as_it_is_pasted() {
        for label in ["key", "invite"] {
            let link = format!("https://example.org/r/7Q2MX9KD4B#{label}={}", "cd".repeat(32));
            let (start, end) = link.split_at(60);
            for pasted in [format!("Use ||{link}|| 2 join."), format!("<{start}\r\n{end}>")] {
                assert_eq!(pasted.parse::<RoomLink>().unwrap().to_string(), link);
            }
            assert_eq!(start.parse::<RoomLink>(), Err(DAMAGED.into()));
        }
        assert!("example.org/t/7Q2MX9KD4B".parse::<RoomLink>().unwrap_err().contains("/r/CODE"));
    }

    #[test]
    fn a_private_link_keeps_its_credentials_and_an_error_does_not_repeat_them() {
        let (token, key) = ("ab".repeat(32), "cd".repeat(32));
        for seat in [token.clone(), format!("{token}.{key}")] {
            let link = format!("http://localhost:7655/t/7Q2MX9KD4B#seat={seat}");
            assert_eq!(link.parse::<Link>().unwrap().to_string(), link);
            let error = link[..link.len() - 1].parse::<Link>().unwrap_err();
            assert!(error.contains("cut off") && !error.contains("abab"));
        }
    }
}
