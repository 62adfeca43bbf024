//! Getting a place at a table: create, join, link, adopt and trust.

use std::collections::BTreeMap;
use std::io::IsTerminal;

use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use rollbook_protocol::view::{MemberView, Phase, Standing};
use rollbook_protocol::wire::Settings;
use rollbook_protocol::{PublicKey, text};
use serde_json::{Value, json};

use super::args::{Create, Setup};
use super::context::variable;
use super::{Context, Failure, Outcome, out, show};
use crate::{Connection, Encoding, Error, Link, Role, ServerUrl, Session};

impl Setup {
    pub fn settings(self) -> Result<Settings, Failure> {
        let mut options = BTreeMap::new();
        for (key, value) in self.set {
            if options.insert(key.clone(), value.clone()).is_some_and(|other| other != value) {
                let key = text::quote(&key);
                return Err(Failure::refused(format!("The option {key} is set twice.")));
            }
        }
        Ok(Settings { game: self.game.join(" "), options, pace: self.pace, ..Settings::default() })
    }
}

pub(super) async fn create(context: &Context, args: Create) -> Outcome {
    let Create { setup, bots, turn_time, seats, public, create_key } = args;
    let turn_ms = turn_time.map(|time| u64::try_from(time.as_millis()).unwrap_or(u64::MAX));
    let settings = Settings { turn_ms, seat_cap: seats, bots, public, ..setup.settings()? };
    let created = open_table(context, &context.server()?, &settings, create_key).await?;
    created.print(context)
}

pub(super) struct Created {
    pub link: Link,
    json: Value,
    card: Vec<String>,
}

pub(super) async fn open_table(
    context: &Context,
    server: &ServerUrl,
    settings: &Settings,
    create_key: Option<String>,
) -> Result<Created, Failure> {
    let (home, key) = (context.home()?, create_key.or_else(|| variable("ROLLBOOK_CREATE_KEY")));
    let key = key.as_deref().map(str::trim);
    let session = Session::create(&home, &context.games, server, settings, key).await?;
    let (about, link) = (session.about(), session.invite_link());
    let json = json!({
        "table": about.table,
        "url": link.to_string(),
        "game": about.game,
        "options": about.options,
        "server_key": session.server_key(),
    });
    let card = [show::heading(about)].into_iter().chain(show::facts(&about.rules_card)).collect();
    session.close().await?;
    Ok(Created { link, json, card })
}

impl Created {
    pub fn print(self, context: &Context) -> Outcome {
        let Self { link, json, card: mut lines } = self;
        lines.push(format!("\nInvite people with: {link}"));
        if link.server.as_ref().is_some_and(ServerUrl::is_loopback) {
            lines.push(
                "That link works only on this machine. For others to join, start the server with\n\
                 --listen 0.0.0.0:7655 and --public-url set to an address that they can reach."
                    .into(),
            );
        } else {
            lines.extend(qr_code(&link));
        }
        let table = link.table;
        lines.push("\nNext:".into());
        lines.extend(show::columns(
            "  ",
            [
                vec!["To play too:".into(), context.command(format!("play {table} --name NAME"))],
                vec![
                    "Once all have joined:".into(),
                    context.command(format!("host {table} start")),
                ],
            ],
        ));
        context.print(&json, lines)
    }
}

/// Light on dark, as most terminals are. Phones read it either way.
fn qr_code(link: &Link) -> Option<String> {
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
        let sits = member.standing != Standing::Out;
        sits && text::fold(member.name.as_str()) == text::fold(name)
    })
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
    match session.answer(sent).await {
        // The same join, from another command, got there first.
        Err(Error::Refused(_)) if is_done(session) => Ok(()),
        answer => Ok(answer.map(drop)?),
    }
}

fn print_place(context: &Context, session: &Session, more: Option<&str>) -> Outcome {
    let (about, table) = (session.about(), session.about().table);
    let place = match own_member(session) {
        Some(MemberView { standing: Standing::Player, name, .. }) => format!("{name}, with a seat"),
        Some(MemberView { standing: Standing::Bench, name, .. }) => format!("{name}, on the bench"),
        _ => "the host".into(),
    };
    let mut lines = vec![format!("You are {place} at {}.", show::heading(about))];
    lines.extend(more.map(Into::into));
    lines.push(show::standing(&session.view().table, Some(session.now())));
    lines.push(format!("Next: {}", context.command(format!("play {table}"))));
    context.print(&show::status_json(about, session.view(), Some(session.now())), lines)
}

pub(super) async fn join(context: &Context, link: &Link, name: &str, bench: bool) -> Outcome {
    let join = async |session: &mut Session| {
        take_place(session, name, bench).await?;
        print_place(context, session, None)
    };
    context.at_table(link, Role::Own, join).await
}

pub(super) fn no_place(context: &Context, session: &Session) -> Failure {
    let join = context.command(format!("join {} --name NAME", session.about().table));
    let reason = format!("You have no place at this table. To take one: {join}");
    Failure::forbidden(reason)
}

pub(super) async fn link(context: &Context, link: &Link) -> Outcome {
    let print = async |session: &mut Session| {
        let private = session.private_link().ok_or_else(|| no_place(context, session))?;
        if !context.json {
            out::note(
                "Whoever has this link can act as you, so keep it to yourself.\n\
                 Open it in a browser, or give it to `rollbook adopt`.",
            );
        }
        let json = json!({ "table": private.table, "link": private.to_string() });
        context.print(&json, [private.to_string()].into_iter().chain(qr_code(&private)))
    };
    context.at_table(link, Role::Own, print).await
}

pub(super) async fn adopt(context: &Context, link: &Link, rotate: bool) -> Outcome {
    if link.credentials.is_none() {
        return Err(Failure::usage(
            "That is no private link: those end in #seat=…. Get one with `rollbook link TABLE`.",
        ));
    }
    let adopt = async |session: &mut Session| {
        session.adopt()?;
        if !rotate {
            let more = "The other device still works. To stop it, do this again with --rotate.";
            return print_place(context, session, Some(more));
        }
        let sent = session.rekey()?;
        session.answer(sent).await?;
        print_place(context, session, Some("The link and the other device no longer work."))
    };
    context.at_table(link, Role::Own, adopt).await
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
