//! What `rollbook-bridge check` says of Showdown. It says nothing in any room.

use anyhow::Result;
use serde_json::Value;

use super::config::is_at_least;
use super::connection::Connection;
use super::frame::{Item, room_id};
use super::rooms::Rooms;
use super::{Config, PASSWORD};
use crate::chat::Finding;
use crate::secret::Secret;

pub async fn check(config: &Config, channels: &[String]) -> Vec<Finding> {
    let wrong = |error: anyhow::Error| Finding::Wrong(format!("{error:#}"));
    let logged_in = async {
        config.validate()?;
        Connection::log_in(config, &Secret::from_env(PASSWORD)?).await
    };
    let mut connection = match logged_in.await {
        Ok(connection) => connection,
        Err(error) => return vec![wrong(error)],
    };
    let mut findings = vec![Finding::Good(format!("Logged in to Showdown as {}.", config.name))];
    for channel in channels {
        findings.push(check_room(config, &mut connection, channel).await.unwrap_or_else(wrong));
    }
    findings
}

async fn check_room(
    config: &Config,
    connection: &mut Connection,
    channel: &str,
) -> Result<Finding> {
    let (name, room) = (&config.name, room_id(channel));
    let mut rooms = Rooms::new(name);
    rooms.add(channel, connection.join(&room).await?);
    connection.send(&format!("|/cmd roominfo {room}")).await?;
    let info = connection.wait_for("the room's settings", |_, item| match item {
        Item::Response { query, json } if query == "roominfo" => {
            Some(serde_json::from_str::<Value>(json).unwrap_or_default())
        }
        _ => None,
    });
    let info = info.await?;
    let rank = rooms.rank(&room, &rooms.me).unwrap_or(' ');
    let cure = format!("A room owner can type /roombot {name} there.");
    // Moderated chat can also ask for a kind of account, which we cannot tell from here.
    let needed = info["modchat"].as_str();
    let needed = needed.filter(|needed| needed.chars().count() == 1 && !is_at_least(rank, needed));
    Ok(match needed {
        _ if !is_at_least(rank, " ") => {
            Finding::Wrong(format!("{name} is muted or locked, and cannot speak in {room}."))
        }
        Some(needed) => Finding::Wrong(format!(
            "Only rank {needed} and above can speak in {room}, so {name} cannot. {cure}"
        )),
        None if rooms.takes_html(&room) => {
            Finding::Good(format!("{name} has the rank for boxes and buttons in {room}."))
        }
        None => Finding::Warning(format!(
            "{name} is not a Room Bot in {room}, so games there are in plain text, and slower. \
             {cure}"
        )),
    })
}
