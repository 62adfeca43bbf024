//! Witnessing a table's dice until its game ends, or those of all a room's tables.

mod whole_room;

use std::time::Duration;

use rollbook_protocol::text;
use rollbook_protocol::view::Phase;
use serde_json::{Value, json};

use super::args::Witness;
use super::follow::interrupted;
use super::{Context, Exit, Failure, Outcome, lobby, out, room, show};
use crate::ui::wording;
use crate::{Link, Role, Session, Update};

/// How often a server that is out of reach is tried, and a room is asked for its tables.
const AGAIN: Duration = Duration::from_secs(2);

pub(super) async fn run(context: &Context, Witness { table, room, name }: Witness) -> Outcome {
    let name = name.as_deref();
    match (table, room) {
        (Some(table), _) => serve_when_reachable(context, &table, name).await,
        (_, Some(room)) => whole_room::serve(context, &room, name).await,
        (None, None) => Err(Failure::usage("Name a table, or a room with --room ROOM.")),
    }
}

/// A witness that comes back may be quicker than its server, and the table needs it to stay.
async fn serve_when_reachable(context: &Context, link: &Link, name: Option<&str>) -> Outcome {
    let mut has_told = false;
    loop {
        match serve(context, link, name).await {
            Err(failure) if failure.may_pass() && context.home()?.has_witnessed(link.table)? => {
                if !std::mem::replace(&mut has_told, true) {
                    out::note(format!("{}\nTrying again until it answers…", failure.reason));
                }
                tokio::time::sleep(AGAIN).await;
            }
            served => return served,
        }
    }
}

/// The home's owner witnesses, unless they go by another name there. That name is then a member
/// of its own, as a bot is.
async fn role(context: &Context, link: &Link, name: Option<&str>) -> Result<Role, Failure> {
    let Some(name) = name else {
        return own_or_apart(context, link, lobby::is_witness).await;
    };
    let is_owner = async |session: &mut Session| {
        let own = match lobby::own_member(session) {
            Some(own) => Some(own.name.to_string()),
            None => room::own_name(context, session).await?,
        };
        Ok(own.is_none_or(|own| text::fold(&own) == text::fold(name)))
    };
    let known = context.home()?.table(link.table)?;
    let is_apart = known.is_some_and(|known| known.bots.contains_key(&text::fold(name)));
    let own = !is_apart && context.looking_at(link, Role::Own, is_owner).await?;
    Ok(if own { Role::Own } else { Role::Bot(name.into()) })
}

/// The home's owner if they will do, and otherwise any witness that it runs under another name.
pub(super) async fn own_or_apart(
    context: &Context,
    link: &Link,
    will_do: fn(&Session) -> bool,
) -> Result<Role, Failure> {
    let Some(apart) = context.home()?.witness_apart(link.table)? else { return Ok(Role::Own) };
    let look = async |session: &mut Session| Ok(will_do(session));
    let is_own = context.looking_at(link, Role::Own, look).await?;
    Ok(if is_own { Role::Own } else { Role::Bot(apart) })
}

async fn serve(context: &Context, link: &Link, name: Option<&str>) -> Outcome {
    let role = role(context, link, name).await?;
    let is_own = matches!(role, Role::Own);
    let work = async |session: &mut Session| {
        let mut name = name.map(String::from);
        if let Some(own) = lobby::own_member(session) {
            name = Some(own.name.to_string());
        } else if is_own && room::own_name(context, session).await?.is_some() {
            name = room::name_at(context, session, None).await?;
        }
        let name = name.ok_or_else(lobby::nameless)?;
        session.enlist_as_witness(&name).await?;
        if session.view().table.phase != Phase::Finished {
            let heading = show::heading(session.about());
            let line = format!("{name} is witnessing {heading}. Keep this running until it ends.");
            tell(context, "witnessing", json!({ "table": link.table, "name": name }), line);
        }
        tokio::select! {
            stayed = stay(context, session, &name) => stayed,
            () = interrupted() => Ok(Exit::Done),
        }
    };
    context.at_table(link, role, work).await
}

/// The session gives the shares. This only keeps it going.
async fn stay(context: &Context, session: &mut Session, name: &str) -> Outcome {
    let table = session.about().table;
    loop {
        match session.next().await? {
            Update::Over => break,
            Update::Lost { why } => out::note(format!("Table {table}: {}", wording::lost(&why))),
            Update::Back => out::note(format!("Table {table}: Reconnected.")),
            Update::View if !session.is_witnessing() => {
                let reason = format!("{name} is no longer a witness at table {table}.");
                return Err(Failure::refused(reason + " `rollbook replay` shows who ended that."));
            }
            _ => {}
        }
    }
    let result = wording::state_of_play(&session.view().table, None);
    let status = show::status_json(session.about(), session.view(), None);
    tell(context, "over", status, format!("Table {table} has ended. {result}"));
    Ok(Exit::Done)
}

fn tell(context: &Context, kind: &str, fields: Value, line: String) {
    context.print(&show::merged(fields, json!({ "type": kind })), [line]).ok();
}
