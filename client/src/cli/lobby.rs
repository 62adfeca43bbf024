//! Getting a place at a table: create, join, link, adopt and trust.

use std::fmt::Display;
use std::io::IsTerminal;

use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use rollbook_protocol::view::{MemberView, Phase, Standing, You};
use rollbook_protocol::wire::{Rematch, Setup};
use rollbook_protocol::{PublicKey, text};
use serde_json::{Value, json};

use super::args::{Create, Proxy};
use super::context::variable;
use super::{Context, Failure, Outcome, out, rematch, room, show};
use crate::session::Extras;
use crate::ui::{bookmark, wording};
use crate::{Connection, Encoding, Error, Link, Role, ServerUrl, Session};

pub(super) async fn create(context: &Context, args: Create) -> Outcome {
    let Create { setup, table, room, guests, public, create_key } = args;
    let mut setup = table.change(setup.setup()?);
    setup.settings.public |= public;
    (setup.room, setup.guests) = (room.as_ref().map(|link| link.room), guests);
    let server = room.map_or_else(|| context.server(), |link| room::server_of(context, &link))?;
    open_table(context, &server, &setup, create_key, None).await?.print(context)
}

pub(super) fn create_key(given: Option<String>) -> Option<String> {
    given.or_else(|| variable("ROLLBOOK_CREATE_KEY")).map(|key| key.trim().into())
}

pub(super) struct Created {
    pub link: Link,
    json: Value,
    card: Vec<String>,
    host_could_join: bool,
    pub witnessed: bool,
    pub is_in_room: bool,
    /// The table knows what to call its host.
    pub needs_no_name: bool,
}

pub(super) async fn open_table(
    context: &Context,
    server: &ServerUrl,
    setup: &Setup,
    given_key: Option<String>,
    rematch_of: Option<Rematch>,
) -> Result<Created, Failure> {
    let (home, key) = (context.home()?, create_key(given_key));
    let extras = Extras { create_key: key.as_deref(), rematch_of };
    let session = Session::create_with(&home, &context.games, server, setup, extras).await?;
    let created = Created::of(&session);
    session.close().await?;
    Ok(created)
}

impl Created {
    pub fn of(session: &Session) -> Self {
        let (about, link) = (session.about(), session.invite_link());
        let json = json!({
            "table": about.table,
            "url": link.to_string(),
            "game": about.game,
            "options": about.options,
            "rules": about.rules,
            "warning": about.warning(),
            "server_key": session.server_key(),
            "witnessed": session.view().table.witnessed,
            "room": session.view().table.room,
        });
        let card = [show::heading(about)].into_iter().chain(show::facts(&about.rules_card));
        let view = session.view();
        let host_could_join = view.you.iter().any(|you| wording::could_join(&view.table, you));
        let (witnessed, is_in_room) = (view.table.witnessed, view.table.room.is_some());
        let (card, needs_no_name) = (card.collect(), is_in_room);
        Self { link, json, card, host_could_join, witnessed, is_in_room, needs_no_name }
    }

    pub fn print(self, context: &Context) -> Outcome {
        let Self { link, json, card: mut lines, host_could_join, witnessed, needs_no_name, .. } =
            self;
        lines.extend(invitation(link.server.as_ref(), &link));
        let table = link.table;
        lines.push("\nNext:".into());
        let follow = match (host_could_join, needs_no_name) {
            (true, true) => ("To play too:", format!("join {table}")),
            (true, false) => ("To play too:", format!("play {table} --name NAME")),
            (false, _) => ("To run it on the whole screen:", format!("play {table}")),
        };
        let witness = ("Somebody must witness:", format!("witness {table} --name NAME"));
        let start = ("Once all have joined:", format!("host {table} start"));
        let steps = witnessed.then_some(witness).into_iter().chain([follow, start]);
        let steps = steps.map(|(what, words)| vec![what.into(), context.command(words)]);
        lines.extend(show::columns("  ", steps));
        context.print(&json, lines)
    }
}

/// The lines that tell a host how to invite people.
pub(super) fn invitation(server: Option<&ServerUrl>, link: &impl Display) -> Vec<String> {
    let more = match server.is_some_and(ServerUrl::is_loopback) {
        true => Some(
            "That link works only on this machine. For others to join, start the server with\n\
             --listen 0.0.0.0:7655 and --public-url set to an address that they can reach."
                .into(),
        ),
        false => qr_code(link),
    };
    [format!("\nInvite people with: {link}")].into_iter().chain(more).collect()
}

/// Light on dark, as most terminals are. Phones read it either way.
pub(super) fn qr_code(link: &impl Display) -> Option<String> {
    let code = QrCode::with_error_correction_level(link.to_string(), EcLevel::L).ok()?;
    let mut renderer = code.render();
    let drawn = renderer.dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    std::io::stdout().is_terminal().then_some(drawn)
}

pub(super) fn own_member(session: &Session) -> Option<&MemberView> {
    let view = session.view();
    view.table.member(view.you.as_ref()?.member)
}

/// Whether the session has a seat, or a place on the bench, under this name.
pub(super) fn sits_as(session: &Session, name: &str) -> bool {
    own_member(session).is_some_and(|member| {
        let sits = !matches!(member.standing, Standing::Out | Standing::Witness);
        sits && text::fold(member.name.as_str()) == text::fold(name)
    })
}

/// Joins under the name that was typed, or else one that this person is known by there.
pub(super) async fn sit_down(
    context: &Context,
    session: &mut Session,
    typed: Option<&str>,
    bench: bool,
) -> Result<(), Failure> {
    let sitting = own_member(session).filter(|own| own.standing != Standing::Out);
    let known = match sitting.map(|own| own.name.to_string()) {
        Some(own) => Some(typed.map_or(own, Into::into)),
        None => room::name_at(context, session, typed).await?,
    };
    let name = match known {
        None => rematch::earlier_name(context, session).await?,
        known => known,
    };
    take_place(session, &name.ok_or_else(nameless)?, bench).await
}

pub(super) fn nameless() -> Failure {
    Failure::usage("Say what the table is to call you, with --name NAME.")
}

/// Has a member witness too, under the name that they have.
pub(super) async fn also_witness(context: &Context, session: &mut Session) -> Result<(), Failure> {
    let name = own_member(session).ok_or_else(|| no_place(context, session))?.name.to_string();
    session.enlist_as_witness(&name).await.map_err(|error| {
        let mut failure = Failure::from(error);
        failure.reason += "\nYou keep your place, but are no witness.";
        failure
    })
}

/// By the record, whether or not this home has the seed.
pub(super) fn is_witness(session: &Session) -> bool {
    let view = session.view();
    view.you.as_ref().is_some_and(|you| view.table.witnesses.contains(&you.member))
}

/// For a witness whose command is about to end, while the table still needs them.
pub(super) fn witness_reminder(context: &Context, session: &Session) -> Option<String> {
    let stay = context.command(format!("witness {}", session.about().table));
    let is_needed = session.is_witnessing() && session.view().table.outcome.is_none();
    is_needed.then(|| format!("No die is rolled without you, so keep `play` running, or: {stay}"))
}

/// Joins, unless that has been done already.
pub(super) async fn take_place(
    session: &mut Session,
    name: &str,
    bench: bool,
) -> Result<(), Failure> {
    let wanted = if bench { Standing::Bench } else { Standing::Player };
    let is_done = |session: &Session| {
        let in_lobby = session.view().table.phase == Phase::Lobby;
        let standing = own_member(session).map(|member| member.standing);
        sits_as(session, name) && (standing == Some(wanted) || !in_lobby)
    };
    if is_done(session) {
        return Ok(());
    }
    let seated = own_member(session).filter(|member| member.standing == Standing::Player);
    if let Some(MemberView { name, .. }) = seated {
        return Err(Failure::refused(format!(
            "You already have a seat at this table, as {name}. A second person on this machine \
             needs a home of their own: add --home DIR."
        )));
    }
    let sent = if bench { session.bench(name)? } else { session.join(name)? };
    match session.answer_or_tell(sent, |why| out::note(wording::lost(why))).await {
        // The same join, from another command, got there first.
        Err(Error::Refused(_)) if is_done(session) => Ok(()),
        answer => Ok(answer.map(drop)?),
    }
}

fn print_place(context: &Context, session: &Session, more: Option<&str>) -> Outcome {
    bookmark::mark_seen(session)?;
    let (about, table) = (session.about(), session.about().table);
    let place = match own_member(session) {
        Some(MemberView { standing: Standing::Player, name, .. }) => format!("{name}, with a seat"),
        Some(MemberView { standing: Standing::Bench, name, .. }) => format!("{name}, on the bench"),
        Some(MemberView { standing: Standing::Witness, name, .. }) => format!("{name}, a witness"),
        _ => "the host".into(),
    };
    let mut lines = vec![format!("You are {place} at {}.", show::heading(about))];
    lines.extend(more.map(Into::into));
    lines.extend(wording::witnesses(&session.view().table));
    lines.extend(witness_reminder(context, session));
    lines.push(wording::state_of_play(&session.view().table, Some(session.now())));
    lines.push(format!("Next: {}", context.command(format!("play {table}"))));
    context.print(&show::status_json(about, session.view(), Some(session.now())), lines)
}

pub(super) async fn join(
    context: &Context,
    link: &Link,
    name: Option<&str>,
    bench: bool,
    witness: bool,
) -> Outcome {
    let join = async |session: &mut Session| {
        sit_down(context, session, name, bench).await?;
        if witness {
            also_witness(context, session).await?;
        }
        print_place(context, session, None)
    };
    context.at_table(link, Role::Own, join).await
}

pub(super) fn member<'a>(context: &Context, session: &'a Session) -> Result<&'a You, Failure> {
    session.view().you.as_ref().ok_or_else(|| no_place(context, session))
}

/// What to type to take a seat.
pub(super) fn join_words(session: &Session) -> String {
    let name = if session.view().table.room.is_some() { "" } else { " --name NAME" };
    format!("join {}{name}", session.about().table)
}

pub(super) fn no_place(context: &Context, session: &Session) -> Failure {
    let join = context.command(join_words(session));
    let reason = format!("You have no place at this table. To take one: {join}");
    Failure::forbidden(reason)
}

pub(super) async fn link(context: &Context, link: &Link, proxy: Proxy) -> Outcome {
    let print = async |session: &mut Session| {
        proxy.take_up(session).await?;
        let (private, advice) = match session.proxy() {
            Some(_) => (
                session.proxy_link().await?,
                "Send this link to that player alone. It replaces any that you made for them before.\n\
                 You enter their moves until they open it in a browser, or give it to `rollbook adopt`.",
            ),
            None => (
                session.private_link().ok_or_else(|| no_place(context, session))?,
                "Whoever has this link can act as you, so keep it to yourself.\n\
                 Open it in a browser, or give it to `rollbook adopt`.",
            ),
        };
        if !context.json {
            out::note(advice);
        }
        if is_witness(session) {
            out::note("It does not move your witnessing. That stays where you enlisted.");
        }
        if room::holds_room_key(session, &private)? {
            out::note("It holds your key to the room too, so it is as good as your room link.");
        }
        let json = json!({ "table": private.table, "link": private.to_string() });
        context.print(&json, [private.to_string()].into_iter().chain(qr_code(&private)))
    };
    match proxy.proxy {
        Some(_) => context.at_table(link, Role::Own, print).await,
        None => context.looking_at(link, Role::Own, print).await,
    }
}

pub(super) async fn adopt(context: &Context, link: &Link, rotate: bool) -> Outcome {
    let Some(credentials) = link.credentials else {
        return Err(Failure::usage(
            "That is no private link: those end in #seat=…. Get one with `rollbook link TABLE`.",
        ));
    };
    let adopt = async |session: &mut Session| {
        session.adopt()?;
        // A proxy's seat is theirs alone only once it has a key that the host never saw.
        let was_proxy = own_member(session).is_some_and(|own| own.proxy);
        if !rotate && !was_proxy {
            let more = "The other device still works. To stop it, do this again with --rotate.";
            return print_place(context, session, Some(more));
        }
        let sent = session.rekey()?;
        session.answer(sent).await?;
        let more = match was_proxy {
            true => {
                "The seat is yours now. The host can no longer act for you, and the link is spent."
            }
            false => "The link and the other device no longer work.",
        };
        print_place(context, session, Some(more))
    };
    context.at_table(link, Role::Holder(credentials), adopt).await
}

pub(super) async fn trust(context: &Context, key: Option<PublicKey>) -> Outcome {
    let (home, server) = (context.home()?, context.server()?);
    let connection = Connection::open(&server, Encoding::Bincode).await?;
    let offered = connection.server_key();
    connection.close().await;
    match key {
        Some(key) if key == offered => home.pin(&server, key)?,
        Some(key) => {
            let reason = format!("The server at {server} has the key {offered}, and not {key}.");
            return Err(Failure::refused(reason + " Nothing was changed."));
        }
        None => home.check_key(&server, offered)?,
    }
    let line = format!("The server at {server} has the key {offered}, which is pinned.");
    context.print(&json!({ "server": server, "server_key": offered }), [line])
}
