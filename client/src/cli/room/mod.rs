//! The `room` commands.

mod args;
mod audit;
mod export;
mod own;
mod reading;
mod running;
mod tables;

use rollbook_protocol::room::{Presence, Role};
use rollbook_protocol::room_view::RoomMemberView;
use rollbook_protocol::{RoomCode, SecretKey};

pub(super) use self::args::RoomCommand;
pub(super) use self::export::LOG_FILE;
pub(super) use self::own::adopt;
pub(super) use self::tables::{holds_room_key, name_at, own_name};
use super::{Context, Failure, Outcome};
use crate::{RoomClient, RoomLink, ServerUrl};

pub(super) async fn run(context: &Context, command: RoomCommand) -> Outcome {
    match command {
        RoomCommand::Create { name, create_key } => own::create(context, &name, create_key).await,
        RoomCommand::List => reading::list(context).await,
        RoomCommand::Read(command) => reading::run(context, command).await,
        RoomCommand::Own(command) => own::run(context, command).await,
        RoomCommand::Run(command) => running::run(context, command).await,
        RoomCommand::Start { room, setup } => tables::start(context, &room.link, &setup).await,
        RoomCommand::TakeOver(table) => tables::take_over(context, &table.link).await,
        RoomCommand::Export { room, output } => export::export(context, &room.link, &output).await,
        RoomCommand::Audit { folder, server_key } => audit::audit(context, &folder, server_key),
    }
}

/// It is chosen as a table's is.
pub(super) fn server_of(context: &Context, link: &RoomLink) -> Result<ServerUrl, Failure> {
    let home = context.home()?;
    Ok(match (context.given_server(), &link.server, home.room(link.room)?) {
        (Some(given), ..) => given.clone(),
        (_, Some(linked), Some(known)) if known.key.is_some() && !known.is_at(linked) => {
            known.server
        }
        (_, Some(linked), _) => linked.clone(),
        (_, None, Some(known)) => match context.named_server()? {
            Some(named) if home.pinned_key(&named)?.is_none_or(|key| key == known.server_key) => {
                named
            }
            _ => known.server,
        },
        (_, None, None) => context.server()?,
    })
}

/// Does some work in a room, and leaves cleanly whatever comes of it.
async fn in_room<T>(
    context: &Context,
    link: &RoomLink,
    work: impl AsyncFnOnce(&mut RoomClient) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let server = server_of(context, link)?;
    let mut client = RoomClient::open(&context.home()?, &server, link.room).await?;
    let mut worked = work(&mut client).await;
    client.close().await;
    if let Err(failure) = &mut worked
        && failure.is_not_found()
        && link.server.is_none()
    {
        failure.reason +=
            &format!("\nThat was at {server}. For a room on another server, give its whole link.");
    }
    worked
}

/// A private link stands in for the home's own key.
async fn key_if_any(
    client: &mut RoomClient,
    link: &RoomLink,
) -> Result<Option<SecretKey>, Failure> {
    match link.key {
        Some(key) => Ok(Some(key)),
        None => Ok(client.membership().await?.map(|own| own.key)),
    }
}

async fn key(
    context: &Context,
    client: &mut RoomClient,
    link: &RoomLink,
) -> Result<SecretKey, Failure> {
    key_if_any(client, link).await?.ok_or_else(|| no_member(context, link.room))
}

fn no_member(context: &Context, room: RoomCode) -> Failure {
    let join = context.command(format!("room join {room} --name NAME"));
    Failure::forbidden(format!("You are not a member of room {room}. To join it: {join}"))
}

/// A member's role, or why they have none.
fn standing(member: &RoomMemberView) -> &'static str {
    match (member.presence, member.role) {
        (Presence::Left, _) => "has left",
        (Presence::Banned, _) => "banned",
        (_, Role::Member) => "member",
        (_, Role::Host) => "host",
        (_, Role::Owner) => "owner",
    }
}
