//! Where a room meets its tables: names and keys for seats, saved set-ups, and taking over.

use rollbook_protocol::room::{self, Presence};
use rollbook_protocol::room_view::RoomQuery;
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::wire::Setup;
use rollbook_protocol::{Refusal, text};
use serde_json::Value;

use super::{in_room, no_member, server_of};
use crate::cli::{Context, Failure, Outcome, lobby, show};
use crate::session::Membership;
use crate::{Error, Link, Role, RoomClient, RoomLink, Session};

/// The home's place in the table's room, if it has a key there.
async fn membership(context: &Context, session: &Session) -> Result<Option<Membership>, Failure> {
    let Some(known) = session.known_room()?.filter(|known| known.key.is_some()) else {
        return Ok(None);
    };
    let (room, server) = (known.room, session.server());
    if !known.is_at(server) && context.named_server()?.as_ref() != Some(server) {
        return Err(Failure::forbidden(format!(
            "You know room {room} at {}, but this table is at {server}. If that is the same \
             server, name it once with --server URL.",
            known.server
        )));
    }
    let mut client = RoomClient::open(&context.home()?, server, room).await?;
    let own = client.membership().await;
    client.close().await;
    Ok(own?)
}

/// The home's name in the table's room.
pub(in crate::cli) async fn own_name(
    context: &Context,
    session: &Session,
) -> Result<Option<String>, Failure> {
    let member = membership(context, session).await?.and_then(|own| own.member);
    Ok(member.filter(|member| member.is_named).map(|member| member.name.into()))
}

/// Has the session sit down as a member of the table's room, if the home is one. It gives the name
/// to sit under, which for anybody else is the one that they typed.
pub(in crate::cli) async fn name_at(
    context: &Context,
    session: &mut Session,
    typed: Option<&str>,
) -> Result<Option<String>, Failure> {
    let (table, as_typed) = (&session.view().table, typed.map(String::from));
    let (Some(room), guests) = (table.room, table.guests) else { return Ok(as_typed) };
    let own = membership(context, session).await?;
    let member = own.as_ref().and_then(|own| own.member.as_ref());
    let has_left = member.is_some_and(|member| member.presence == Presence::Left);
    if let Some(own) = own.as_ref().filter(|_| !has_left) {
        session.use_room_key(own.key).await?;
    }
    let named = member.filter(|member| member.is_named && !has_left);
    match (named.map(|member| member.name.as_str()), typed) {
        // The server says why another name will not do.
        (Some(name), Some(typed)) if text::fold(name) != text::fold(typed) => Ok(as_typed),
        (Some(name), _) => Ok(Some(name.into())),
        (None, Some(_)) => Ok(as_typed),
        (None, None) => {
            let mut failure = no_member(context, room);
            if member.is_some() && !has_left {
                failure.reason = failure.reason.replace("are not a member of", "have no name in");
            } else if guests {
                failure.reason += "\nTo sit as a guest, who earns no points, add --name NAME.";
            }
            Err(failure)
        }
    }
}

pub(in crate::cli) fn holds_room_key(session: &Session, private: &Link) -> Result<bool, Failure> {
    let key = private.credentials.and_then(|credentials| credentials.key);
    Ok(key.is_some() && session.known_room()?.is_some_and(|known| known.key == key))
}

pub(super) async fn find_setup(
    client: &mut RoomClient,
    words: &[String],
) -> Result<(String, Value), Failure> {
    let mut setups = client.view(RoomQuery { take: Some(0), ..RoomQuery::default() }).await?.setups;
    let typed = text::one_line(&words.join(" "));
    let alike = setups.keys().find(|name| text::fold(name) == text::fold(&typed)).cloned();
    let found = setups.remove_entry(&typed).or_else(|| setups.remove_entry(&alike?));
    found.ok_or_else(|| {
        let hint = text::did_you_mean(&typed, setups.keys().map(String::as_str));
        Failure::refused(format!("The room has no set-up called {}.{hint}", text::quote(&typed)))
    })
}

pub(super) async fn start(context: &Context, link: &RoomLink, words: &[String]) -> Outcome {
    let find = async |client: &mut RoomClient| find_setup(client, words).await;
    let (_, saved) = in_room(context, link, find).await?;
    let mut setup: Setup = serde_json::from_value(saved).map_err(|error| {
        Refusal::illegal(format!("That set-up cannot be read: {error}. Update Rollbook."))
    })?;
    setup.room = Some(link.room);
    lobby::open_table(context, &server_of(context, link)?, &setup, None, None).await?.print(context)
}

pub(super) async fn take_over(context: &Context, link: &Link) -> Outcome {
    let work = async |session: &mut Session| {
        if session.view().table.room.is_none() {
            return Err(Failure::refused("Only a room's table can be taken over."));
        }
        let member = membership(context, session).await?.and_then(|own| own.member);
        if member.is_none_or(|member| member.role != room::Role::Owner) {
            return Err(Failure::forbidden("Only an owner of this table's room can take it over."));
        }
        let is_new_here = session.view().you.is_none();
        if is_new_here {
            lobby::sit_down(context, session, None, true).await?;
        }
        let sent = session.act(TableVerb::TakeOver.to_move())?;
        let answer = session.answer(sent).await;
        // Or they would be left on the bench, to be picked as a substitute.
        if is_new_here && matches!(answer, Err(Error::Refused(_))) {
            let sent = session.act(TableVerb::Leave.to_move())?;
            session.answer(sent).await.ok();
        }
        answer?;
        let (about, now) = (session.about(), Some(session.now()));
        let lines = [
            format!("You are now the host of {}.", show::heading(about)),
            format!("Next: {}", context.command(format!("host {}", about.table))),
        ];
        context.print(&show::status_json(about, session.view(), now), lines)
    };
    context.at_table(link, Role::Own, work).await
}
