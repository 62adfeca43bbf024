//! The adapter for Pokémon Showdown. `docs/showdown.md` says how it behaves.

mod check;
mod config;
mod connection;
mod frame;
mod html;
mod lines;
mod plain;
mod queue;
mod requests;
mod rooms;
mod session;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep};

pub use self::check::check;
pub use self::config::Config;
use self::connection::Connection;
pub(crate) use self::connection::WrongPassword;
use self::rooms::Rooms;
use self::session::Session;
use crate::chat::{Port, Service};
use crate::secret::Secret;

pub const SERVICE: Service = Service { name: "Showdown", pushes_prompts: true };

const PASSWORD: &str = "ROLLBOOK_SHOWDOWN_PASSWORD";
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Serves the channels until the core ends, reconnecting by itself. An error stops the bridge.
pub async fn run(config: Config, channels: Vec<String>, mut port: Port) -> Result<()> {
    config.validate()?;
    let password = Secret::from_env(PASSWORD)?;
    let mut wait = FIRST_WAIT;
    loop {
        let began = Instant::now();
        let Err(error) = serve(&config, &password, &channels, &mut port).await else {
            return Ok(());
        };
        // Guessing again would get the account's logins blocked.
        if error.is::<WrongPassword>() {
            return Err(error);
        }
        if began.elapsed() > LONGEST_WAIT {
            wait = FIRST_WAIT;
        }
        tracing::warn!("{error:#} Trying again in {} s.", wait.as_secs());
        sleep(wait).await;
        wait = LONGEST_WAIT.min(wait * 2);
    }
}

async fn serve(
    config: &Config,
    password: &Secret,
    channels: &[String],
    port: &mut Port,
) -> Result<()> {
    let mut connection = Connection::log_in(config, password).await?;
    let mut rooms = Rooms::new(&config.name);
    for channel in channels {
        rooms.add(channel, connection.join(&frame::room_id(channel)).await?);
    }
    tracing::info!("On Showdown as {}, in {}.", config.name, channels.join(", "));
    port.events.connected(true);
    let ended = Session::new(config, rooms).run(&mut connection, port).await;
    port.events.connected(false);
    ended
}
