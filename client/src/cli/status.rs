//! Looking without acting: status, chat and tables.

use futures_util::{StreamExt, stream};
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::{ClientMessage, Listing, ServerMessage};
use serde_json::{Value, json};

use super::{Context, Exit, Failure, Outcome, out, show};
use crate::{Home, KnownTable, Link, Role, Session};

/// A server limits the connections from one address.
const AT_ONCE: usize = 4;

pub(super) async fn status(context: &Context, link: &Link) -> Outcome {
    let work = async |session: &mut Session| {
        let (about, view, now) = (session.about(), session.view(), Some(session.now()));
        let mut lines = show::status(about, view, now);
        let next = match (&view.you, view.table.phase) {
            (Some(you), _) if you.your_move => {
                Some(format!("move {} WORDS --prompt {}", about.table, you.prompt))
            }
            (Some(you), Phase::Lobby) if you.host => Some(format!("host {} start", about.table)),
            (None, Phase::Lobby) => Some(format!("join {} --name NAME", about.table)),
            _ => None,
        };
        lines.extend(next.map(|words| format!("Next: {}", context.command(words))));
        context.print(&show::status_json(about, view, now), lines)
    };
    context.at_table(link, Role::Own, work).await
}

pub(super) async fn chat(context: &Context, link: &Link) -> Outcome {
    let work = async |session: &mut Session| {
        let messages: Vec<_> = session.chat().collect();
        let lines = messages.iter().map(|message| show::chat(message, &session.view().table));
        let nothing = messages.is_empty().then(|| "Nobody has said anything.".into());
        context.print(&json!({ "messages": messages }), lines.chain(nothing))
    };
    context.at_table(link, Role::Own, work).await
}

/// One table in the list of a person's own.
struct Row {
    json: Value,
    cells: Vec<String>,
    is_current: bool,
    your_move: bool,
}

async fn look_in(context: &Context, home: &Home, known: &KnownTable) -> Result<Row, Failure> {
    let session =
        Session::open(home, &context.games, &known.server, known.table, Role::Own).await?;
    let (about, view, now) = (session.about(), session.view(), Some(session.now()));
    let your_move = view.you.as_ref().is_some_and(|you| you.your_move);
    let standing = match view.table.time_left_ms(session.now()) {
        Some(ms) if your_move => format!("YOUR MOVE ({} left)", show::time_left(ms)),
        None if your_move => "YOUR MOVE".into(),
        _ => show::standing(&view.table, now),
    };
    let name = super::lobby::own_member(&session).map_or("(watching)", |own| own.name.as_str());
    let url = json!({ "url": session.invite_link().to_string() });
    let row = Row {
        json: show::merged(show::status_json(about, view, now), url),
        cells: vec![known.table.to_string(), about.title.clone(), name.into(), standing],
        is_current: view.you.is_some() && view.table.phase != Phase::Finished,
        your_move,
    };
    session.close().await?;
    Ok(row)
}

pub(super) async fn own_tables(context: &Context, all: bool) -> Outcome {
    let home = context.home()?;
    let mut known = home.tables()?;
    known.retain(|known| all || (known.credentials.is_some() && !known.finished));
    let looks = stream::iter(&known).map(|known| look_in(context, &home, known));
    let looked: Vec<_> = looks.buffered(AT_ONCE).collect().await;
    // One server that is gone for good must not make this fail for ever.
    let all_failed = looked.iter().all(Result::is_err);
    let (mut rows, mut failed, mut exit) = (Vec::new(), Vec::new(), Exit::Done);
    for (known, looked) in known.iter().zip(looked) {
        match looked {
            Ok(row) => rows.extend((all || row.is_current).then_some(row)),
            Err(failure) => {
                out::note(format!("Table {}: {}", known.table, failure.reason));
                failed.push(json!({ "table": known.table, "error": failure.json() }));
                if failure.is_alarming() || (all_failed && exit == Exit::Done) {
                    exit = failure.exit;
                }
            }
        }
    }
    rows.sort_by_key(|row| (!row.your_move, !row.is_current));
    let tables: Value = rows.iter().map(|row| row.json.clone()).collect();
    let mut lines = show::columns("", rows.into_iter().map(|row| row.cells));
    if lines.is_empty() && failed.is_empty() {
        lines.push(
            "You are at no table. See `rollbook tables --public` or `rollbook create`.".into(),
        );
    }
    context.print(&json!({ "tables": tables, "failed": failed }), lines).map(|_| exit)
}

pub(super) async fn public_tables(context: &Context) -> Outcome {
    let mut connection = context.connect().await?;
    let listed = |message| match message {
        ServerMessage::Tables(tables) => Some(tables),
        _ => None,
    };
    let tables = connection.ask(&ClientMessage::Tables, listed).await?;
    connection.close().await;
    let rows = tables.iter().map(
        |Listing { table, title, phase, pace, players, seat_cap, locked, .. }| {
            let state = match phase {
                Phase::Lobby if *locked => "locked",
                Phase::Lobby if players >= seat_cap => "full",
                Phase::Lobby => "open",
                _ => "playing",
            };
            let seats = format!("{players} of {seat_cap} seats");
            vec![table.to_string(), title.clone(), pace.to_string(), seats, state.into()]
        },
    );
    let nothing = tables.is_empty().then(|| "The server lists no table.".into());
    context.print(&json!({ "tables": tables }), show::columns("", rows).into_iter().chain(nothing))
}
