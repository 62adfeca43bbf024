//! What every command has: a home, a server and the games.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rollbook_protocol::RefusalKind;
use rollbook_protocol::game::Games;
use serde::Serialize;

use super::args::Common;
use super::simulate::progress_bar;
use super::{Exit, Failure, Outcome, out};
use crate::session::Manner;
use crate::{Connection, Error, Home, Link, Role, ServerUrl, Session, session};

pub(super) struct Context {
    pub games: Games,
    pub json: bool,
    server: Option<ServerUrl>,
    home: Option<PathBuf>,
}

/// What `audit` and `replay` are given.
pub(super) enum Source<'a> {
    Path(&'a Path),
    Table(Link),
}

impl<'a> Source<'a> {
    pub fn of(typed: &'a Path) -> Result<Self, Failure> {
        let Some(text) = typed.to_str().filter(|_| !typed.exists()) else {
            return Ok(Self::Path(typed));
        };
        match text.parse() {
            Ok(link) => Ok(Self::Table(link)),
            Err(why) if text.contains("://") => Err(Failure::usage(why)),
            Err(_) => Err(Failure::file(
                "read",
                typed,
                "there is no such file, and it is no table's code",
            )),
        }
    }
}

/// An empty variable counts as unset.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl Context {
    pub fn new(Common { server, home, json }: Common, games: Games) -> Self {
        Self { games, json, server, home }
    }

    pub fn home(&self) -> Result<Home, Failure> {
        let named = || std::env::var_os("ROLLBOOK_HOME").filter(|folder| !folder.is_empty());
        let folder = self.home.clone().or_else(|| named().map(Into::into));
        let folder = folder.or_else(|| Some(dirs::data_local_dir()?.join("rollbook")));
        let homeless = || Failure::usage("Name a folder for your seats with --home DIR.");
        Ok(Home::open(folder.ok_or_else(homeless)?)?)
    }

    /// The server that the option names.
    pub fn given_server(&self) -> Option<&ServerUrl> {
        self.server.as_ref()
    }

    /// The server that the option or the environment names.
    pub fn named_server(&self) -> Result<Option<ServerUrl>, Failure> {
        if self.server.is_some() {
            return Ok(self.server.clone());
        }
        let server = variable("ROLLBOOK_SERVER").map(|typed| typed.parse()).transpose();
        server.map_err(|why| Failure::usage(format!("In ROLLBOOK_SERVER, {why}")))
    }

    pub fn server(&self) -> Result<ServerUrl, Failure> {
        Ok(self.named_server()?.unwrap_or_default())
    }

    /// A connection to the server, with its key checked.
    pub async fn connect(&self) -> Result<Connection, Failure> {
        Ok(session::connect(&self.home()?, &self.server()?).await?)
    }

    /// Whether a person is at the terminal, and wants it all to themselves.
    pub fn is_full_screen(&self, plain: bool) -> bool {
        let is_capable = variable("TERM").is_none_or(|term| term != "dumb");
        !plain && self.has_person() && is_capable
    }

    /// Whether somebody is at the keyboard, reading what is printed.
    pub fn has_person(&self) -> bool {
        !self.json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
    }

    /// Follows a table. A private link stands in for the home's own credentials, if it works.
    async fn open(&self, link: &Link, role: Role, manner: Manner<'_>) -> Result<Session, Failure> {
        if let (Role::Own, Some(credentials)) = (&role, link.credentials) {
            let session = self.open_as(link, Role::Holder(credentials), manner).await?;
            if session.view().you.is_some() {
                return Ok(session);
            }
            session.close().await?;
            // Falling back on the home's own place could act for somebody who was not meant.
            let table = link.table;
            return Err(Failure::forbidden(format!(
                "This link no longer works: its seat was given up, or has a new link. Nothing was \
                 changed. For any place that you have there yourself, name the table as {table}."
            )));
        }
        self.open_as(link, role, manner).await
    }

    async fn open_as(
        &self,
        link: &Link,
        role: Role,
        manner: Manner<'_>,
    ) -> Result<Session, Failure> {
        let home = self.home()?;
        let known = home.table(link.table)?;
        let has_seat =
            known.as_ref().is_some_and(|k| k.credentials.is_some() || !k.bots.is_empty());
        let remembered = known.map(|known| known.server);
        let server = match (&self.server, &link.server) {
            (Some(named), _) => Some(named.clone()),
            // Any server can claim another's key, so a link must not lead a token elsewhere.
            (None, Some(linked)) if has_seat && !linked.is_loopback() => remembered.clone(),
            (None, Some(linked)) => Some(linked.clone()),
            (None, None) => self.named_server()?.or(remembered.clone()),
        };
        let open = async |server: &ServerUrl| {
            let bar = OnceLock::new();
            let show = |checked: u64, all: u64| {
                let bar =
                    bar.get_or_init(|| progress_bar(all, "entries checked").with_position(checked));
                bar.set_length(all);
                bar.set_position(checked);
            };
            let manner = Manner { on_progress: Some(&show), ..manner };
            Session::begin(&home, &self.games, server, link.table, role.clone(), manner).await
        };
        if server.is_none() {
            // A bare code may be that of a table in one of this person's rooms.
            let rooms = home.rooms()?.into_iter().filter(|known| known.key.is_some());
            for server in BTreeSet::from_iter(rooms.map(|known| known.server)) {
                match open(&server).await {
                    Err(Error::Unreachable { .. }) => {}
                    Err(error) if is_not_found(&error) => {}
                    opened => return Ok(opened?),
                }
            }
        }
        let server = server.unwrap_or_default();
        match (open(&server).await, remembered.filter(|remembered| *remembered != server)) {
            (Err(error), Some(remembered)) if is_not_found(&error) => {
                open(&remembered).await.map_err(|error| {
                    let is_gone = matches!(error, Error::Unreachable { .. });
                    let mut failure = Failure::from(error);
                    if is_gone {
                        failure.reason += &format!("\nThere is no such table at {server}.");
                    }
                    failure
                })
            }
            (Err(error), None) if is_not_found(&error) && link.server.is_none() => {
                let mut failure = Failure::from(error);
                failure.reason += &format!(
                    "\nThat was at {server}. For a table on another server, give its whole link."
                );
                Err(failure)
            }
            (Err(error @ Error::Unreachable { .. }), _)
                if link.server.as_ref().is_some_and(|linked| *linked != server) =>
            {
                let mut failure = Failure::from(error);
                failure.reason +=
                    "\nIf the table has moved, name its new address with --server URL.";
                Err(failure)
            }
            (opened, _) => Ok(opened?),
        }
    }

    /// Does some work at a table, and leaves cleanly whatever comes of it.
    pub async fn at_table<T>(
        &self,
        link: &Link,
        role: Role,
        work: impl AsyncFnOnce(&mut Session) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.visit(link, role, Manner::ACT, work).await
    }

    /// The same for work that only reads, and so must wake no table.
    pub async fn looking_at<T>(
        &self,
        link: &Link,
        role: Role,
        work: impl AsyncFnOnce(&mut Session) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.visit(link, role, Manner::LOOK, work).await
    }

    /// The same in any manner.
    pub async fn visit<T>(
        &self,
        link: &Link,
        role: Role,
        manner: Manner<'_>,
        work: impl AsyncFnOnce(&mut Session) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut session = self.open(link, role, manner).await?;
        let worked = work(&mut session).await;
        let closed = session.close().await;
        worked.and_then(|done| Ok(closed.map(|()| done)?))
    }

    /// Prints one or the other.
    pub fn print(&self, json: &impl Serialize, lines: impl IntoIterator<Item = String>) -> Outcome {
        if self.json {
            out::json(json);
        } else {
            out::lines(lines);
        }
        Ok(Exit::Done)
    }

    /// A command for the user to type next, with the options that it would need.
    pub fn command(&self, words: impl std::fmt::Display) -> String {
        let Some(home) = &self.home else { return format!("rollbook {words}") };
        format!("rollbook {words} --home {}", quoted(&home.display().to_string()))
    }
}

pub(super) fn is_not_found(error: &Error) -> bool {
    matches!(error, Error::Refused(refusal) if refusal.kind == RefusalKind::NotFound)
}

/// A name or path as one word of a command that is printed to be pasted into a shell.
pub(super) fn quoted(word: &str) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || "-_./:".contains(c) || c == std::path::MAIN_SEPARATOR;
    match word {
        _ if word.chars().all(is_plain) => word.into(),
        _ if word.chars().all(|c| is_plain(c) || c == ' ') => format!("\"{word}\""),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
