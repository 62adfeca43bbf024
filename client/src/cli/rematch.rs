//! A new table for the same players. Asking twice gives the same one.

use rollbook_protocol::TableCode;
use rollbook_protocol::view::{Phase, Standing};
use rollbook_protocol::wire::{Channel, Rematch, Settings, Setup};

use super::args::Changes;
use super::lobby::{self, Created};
use super::{Context, Failure, Outcome, out};
use crate::ui::rematch::{ANNOUNCEMENT, announced};
use crate::{Error, Link, Role, Session};

/// How many of a person's latest tables are searched for the one that a table is a rematch of.
const SEARCHED: usize = 5;

/// A rematch, and the place that somebody had in the game before.
pub(super) struct Onward {
    pub link: Link,
    /// Absent for somebody who had no seat, or whom the table's room knows.
    pub name: Option<String>,
    pub plays: bool,
    pub witness: bool,
}

/// The host opens it, and anybody else joins it.
pub(super) async fn run(context: &Context, link: &Link, changes: Changes) -> Outcome {
    let work = async |session: &mut Session| {
        if lobby::member(context, session)?.host {
            return open(context, session, changes).await?.print(context);
        }
        if changes != Changes::default() {
            return Err(Failure::forbidden("Only the table's host chooses what its rematch is."));
        }
        let Onward { link, name, witness, .. } = onward(context, session).await?;
        lobby::join(context, &link, name.as_deref(), false, witness).await
    };
    context.at_table(link, Role::Own, work).await
}

/// The rematch that is open. A host opens it if need be.
pub(super) async fn onward(context: &Context, session: &mut Session) -> Result<Onward, Failure> {
    let is_host = lobby::member(context, session)?.host;
    let next = if is_host {
        open(context, session, Changes::default()).await?
    } else {
        let tables = Vec::from_iter(announced(session.chat()).map(|(_, table)| table));
        let none = || Failure::refused("No rematch of this table is open to join. Ask its host.");
        still_open(context, session, tables).await?.ok_or_else(none)?
    };
    let link = Link::invite(session.server(), next.link.table);
    if lobby::own_member(session).is_some_and(|own| own.standing == Standing::Witness) {
        let witness = context.command(format!("witness {link} --name NAME"));
        return Err(Failure::refused(format!(
            "You had no seat. To witness the rematch: {witness}"
        )));
    }
    let is_known = next.is_in_room && super::room::own_name(context, session).await?.is_some();
    Ok(Onward {
        link,
        name: own_name(session).filter(|_| !is_known).map(String::from),
        plays: !is_host || own_name(session).is_some(),
        witness: next.witnessed && session.is_witnessing(),
    })
}

pub(super) fn setup_like(session: &Session) -> Setup {
    let (about, table) = (session.about(), &session.view().table);
    let mut setup = Setup::from(Settings {
        game: about.game.clone(),
        options: about.options.clone(),
        pace: about.pace,
        turn_ms: about.turn_ms,
        seat_cap: Some(table.seat_cap),
        bots: table.players().filter(|player| player.bot).count() as u8,
        public: table.public,
    });
    setup.keep_changes(table.board.as_ref());
    // The options are those of this version.
    (setup.rules, setup.room, setup.guests) = (Some(about.rules), table.room, table.guests);
    setup.witnessed = table.witnessed;
    setup
}

pub(super) async fn open(
    context: &Context,
    session: &mut Session,
    changes: Changes,
) -> Result<Created, Failure> {
    let (_lock, host) =
        (session.files().lock_for_rematch()?, lobby::member(context, session)?.member);
    // They may have announced one from another device.
    let own = announced(session.chat()).find(|(from, _)| *from == host).map(|(_, table)| table);
    let earlier = Vec::from_iter(session.files().bookmark()?.rematch.into_iter().chain(own));
    if let Some(open) = still_open(context, session, earlier).await? {
        let already = "This table has a rematch already, which has not started.";
        if changes != Changes::default() {
            let abort = context.command(format!("host {} abort", open.link.table));
            return Err(Failure::refused(format!("{already} To open another, first: {abort}")));
        }
        out::note(already);
        return Ok(open);
    }
    let setup = changes.change(&context.games, setup_like(session))?;
    let (table, held) =
        (session.about().table, session.private_link().and_then(|it| it.credentials));
    let rematch_of = held.map(|held| Rematch { table, token: held.token });
    let mut created =
        lobby::open_table(context, session.server(), &setup, None, rematch_of).await?;
    created.needs_no_name |= own_name(session).is_some();
    session.files().update_bookmark(|bookmark| bookmark.rematch = Some(created.link.table))?;
    let told = async {
        let sent = session.say(Channel::Table, &format!("{ANNOUNCEMENT}{}", created.link))?;
        session.answer(sent).await
    };
    if let Err(error) = told.await {
        out::note(format!("The old table was not told of the new one. {error}"));
    }
    Ok(created)
}

fn own_name(session: &Session) -> Option<&str> {
    let own = lobby::own_member(session).filter(|own| own.standing != Standing::Out);
    own.map(|own| own.name.as_str())
}

/// This person's name at the table of which this one is the rematch.
pub(super) async fn earlier_name(
    context: &Context,
    session: &Session,
) -> Result<Option<String>, Failure> {
    let (home, this) = (context.home()?, session.about().table);
    for table in home.latest_places(session.server_key(), SEARCHED)? {
        let Some(earlier) = look(context, session, table, Role::Own).await? else { continue };
        let is_it = announced(earlier.chat()).any(|(_, table)| table == this);
        let name = own_name(&earlier).filter(|_| is_it).map(String::from);
        earlier.close().await?;
        if name.is_some() {
            return Ok(name);
        }
    }
    Ok(None)
}

/// Another table on the same server, unless that is gone.
async fn look(
    context: &Context,
    beside: &Session,
    table: TableCode,
    role: Role,
) -> Result<Option<Session>, Failure> {
    match Session::look(&context.home()?, &context.games, beside.server(), table, role).await {
        Err(Error::Refused(_)) => Ok(None),
        opened => Ok(Some(opened?)),
    }
}

async fn still_open(
    context: &Context,
    session: &Session,
    tables: Vec<TableCode>,
) -> Result<Option<Created>, Failure> {
    for table in tables {
        let Some(other) = look(context, session, table, Role::Spectator).await? else { continue };
        let open = (other.view().table.phase == Phase::Lobby).then(|| Created::of(&other));
        other.close().await?;
        if open.is_some() {
            return Ok(open);
        }
    }
    Ok(None)
}
