//! One WebSocket to Showdown: logging in, and joining rooms.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::frame::{Frame, Item, User, user_id};
use super::{Config, PASSWORD};
use crate::secret::Secret;

/// For each step of getting in, and for a write.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
#[error(
    "Showdown refused the password for {0}. Register that name, and put its password in {PASSWORD}."
)]
pub struct WrongPassword(String);

pub struct Connection {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// What came while we waited for something else.
    unread: VecDeque<Frame>,
}

impl Connection {
    pub async fn log_in(config: &Config, password: &Secret) -> Result<Self> {
        let Config { name, address, .. } = config;
        let dialled = timeout(PATIENCE, connect_async_with_config(address, None, true)).await;
        let (socket, _) = dialled
            .map_err(|_| anyhow!("Showdown did not answer at {address}."))?
            .map_err(|error| anyhow!("Cannot reach Showdown at {address}: {error}."))?;
        let mut connection = Self { socket, unread: VecDeque::new() };

        let challenge = connection.wait_for("a login challenge", |_, item| match item {
            Item::Challenge(challenge) => Some(challenge.clone()),
            _ => None,
        });
        let assertion = assertion(config, password, &challenge.await?).await?;
        connection.send(&format!("|/trn {name},0,{assertion}")).await?;
        let named = connection.wait_for("an answer to the login", |_, item| match item {
            Item::Named(user) if user.id == user_id(name) => Some(Ok(())),
            Item::NameRefused(why) => Some(Err(anyhow!("Showdown refused {name}: {why}"))),
            _ => None,
        });
        named.await??;
        Ok(connection)
    }

    /// Gives the people who are in the room.
    pub async fn join(&mut self, room: &str) -> Result<Vec<User>> {
        self.send(&format!("|/join {room}")).await?;
        let refused = |why: &str| Some(Err(anyhow!("Cannot join {room}: {why}")));
        let entered = self.wait_for("an answer to /join", |from, item| match item {
            _ if from != room => None,
            Item::Entered(users) => Some(Ok(users.clone())),
            Item::EntryRefused(why) => refused(why),
            Item::Removed => refused("that is an alias. Use the id in the room's address."),
            _ => None,
        });
        entered.await?
    }

    /// The first item that `pick` takes. All the others are left for [`Self::read`].
    pub async fn wait_for<T>(
        &mut self,
        what: &str,
        pick: impl Fn(&str, &Item) -> Option<T>,
    ) -> Result<T> {
        let search = async {
            let mut next = 0;
            loop {
                if next == self.unread.len() {
                    let frame = self.receive().await?;
                    self.unread.push_back(frame);
                }
                let Frame { room, items } = &mut self.unread[next];
                let mut numbered = items.iter().enumerate();
                let found = numbered.find_map(|(place, item)| Some((place, pick(room, item)?)));
                if let Some((place, found)) = found {
                    items.remove(place);
                    return anyhow::Ok(found);
                }
                next += 1;
            }
        };
        timeout(PATIENCE, search).await.map_err(|_| anyhow!("Showdown never sent {what}."))?
    }

    /// It is cancel-safe.
    pub async fn read(&mut self) -> Result<Frame> {
        match self.unread.pop_front() {
            Some(frame) => Ok(frame),
            None => self.receive().await,
        }
    }

    async fn receive(&mut self) -> Result<Frame> {
        loop {
            match self.socket.next().await.context("Showdown closed the connection.")? {
                Ok(Message::Text(text)) => return Ok(Frame::parse(&text)),
                Ok(_) => {}
                Err(error) => bail!("Lost the connection to Showdown: {error}."),
            }
        }
    }

    pub async fn send(&mut self, frame: &str) -> Result<()> {
        let sent = timeout(PATIENCE, self.socket.send(Message::text(frame))).await;
        sent.map_err(|_| anyhow!("Showdown has stopped reading."))?
            .map_err(|error| anyhow!("Lost the connection to Showdown: {error}."))
    }
}

/// The login server's signed word that we are who we say.
async fn assertion(config: &Config, password: &Secret, challenge: &str) -> Result<String> {
    let Config { name, login, .. } = config;
    let form = [("name", name.as_str()), ("pass", password.expose()), ("challstr", challenge)];
    let asked = async {
        // A redirect could carry the password elsewhere.
        let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        let response = client.no_proxy().timeout(PATIENCE).build()?.post(login).form(&form).send();
        response.await?.error_for_status()?.text().await
    };
    let reply = asked.await.map_err(|error| {
        anyhow!("Cannot log in at {login}: {:#}.", anyhow::Error::new(error.without_url()))
    })?;
    read_assertion(name, &reply)
}

pub fn read_assertion(name: &str, reply: &str) -> Result<String> {
    let reply: Value = serde_json::from_str(reply.trim_start_matches(']')).unwrap_or_default();
    let why = match (reply["assertion"].as_str(), reply["actionerror"].as_str()) {
        (Some(signed), _) if !signed.starts_with(';') && !signed.contains('\n') => {
            return Ok(signed.into());
        }
        (Some(why), _) | (None, Some(why)) => why.trim_start_matches(';'),
        _ if reply["actionsuccess"] == false => "",
        _ => bail!("The login server's answer makes no sense. Check login in [showdown]."),
    };
    if why.is_empty() || why.to_lowercase().contains("password") {
        bail!(WrongPassword(name.into()));
    }
    bail!("The login server refused {name}: {why}")
}
