//! Looking without acting: status, chat and tables.

use std::sync::OnceLock;

use futures_util::{StreamExt, stream};
use rollbook_protocol::MemberId;
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::{Channel, ClientMessage, Listing, ServerMessage};
use serde_json::{Value, json};

use super::args::Proxy;
use super::context::{is_not_found, quoted};
use super::{Context, Exit, Failure, Outcome, lobby, out, rolls, show};
use crate::session::{Glance, Manner};
use crate::ui::{bookmark, rematch, wording};
use crate::{Error, Home, KnownTable, Link, Role, Session};

/// A server limits the connections from one address.
const AT_ONCE: usize = 4;
/// The most lines of the story that `status` repeats.
const NEWS_LINES: usize = 12;

/// What happened since this person last looked, what they left unsent, and the server's own words
/// to them.
fn news(session: &Session) -> Result<Vec<String>, Failure> {
    let (comeback, mut lines) = (bookmark::come_back(session)?, Vec::new());
    if let Some(missed) = comeback.missed {
        let (story, next) = (session.story(), missed.after as usize + 1);
        let mut posts = show::posts(session.chat(), &session.view().table);
        let told = story.entries(next, false).flat_map(|entry| {
            let sentences = entry.lines.into_iter().filter(|told| told.line.roll.is_none());
            posts.remove(&entry.seq).into_iter().chain(sentences.map(|told| told.line.text))
        });
        let told: Vec<String> = told.map(|text| format!("  {text}")).collect();
        let left_out = told.len().saturating_sub(NEWS_LINES);
        lines.push(missed.headline);
        let is_cut = left_out > 0 || story.has_forgotten(next);
        lines.extend(is_cut.then(|| "  … `rollbook replay` tells it all.".into()));
        lines.extend(told.into_iter().skip(left_out));
    }
    lines.extend(comeback.unsent.map(|words| format!("Your move `{words}` was never sent.")));
    let from_server = session.chat().rfind(|said| said.channel == Channel::Private(said.from));
    lines.extend(from_server.map(|said| show::chat(said, &session.view().table)));
    Ok(lines)
}

/// A long table's board by the server's word, which was printed before the record was checked.
struct Shown {
    lines: Vec<String>,
    seq: u64,
    member: Option<MemberId>,
    now: u64,
}

impl Shown {
    fn print(Glance { about, view, now }: &Glance) -> Self {
        let (lines, seq) = (show::status(about, view, Some(*now)), view.table.seq);
        let caveat = "So far, that is the server's word. Checking it against the record…".into();
        out::lines(lines.iter().cloned().chain([caveat]));
        Self { lines, seq, member: view.you.as_ref().map(|you| you.member), now: *now }
    }

    /// What the check made of it, with the true board if that is another.
    fn verdict(&self, session: &Session) -> Vec<String> {
        let (about, view) = (session.about(), session.view());
        let checked = format!("Entries 0 to {} are checked", view.table.seq);
        if self.lines == show::status(about, view, Some(self.now)) {
            return vec![format!("{checked}, and give the same board.")];
        }
        if view.table.seq <= self.seq && view.you.as_ref().map(|you| you.member) == self.member {
            // A server of another release may only have worded it otherwise.
            out::note("WARNING: the server's board is not the one that its record gives.");
        }
        let board = show::status(about, view, Some(session.now()));
        [vec![format!("{checked}, and give this board in place of that one:\n")], board].concat()
    }
}

pub(super) async fn status(context: &Context, link: &Link, proxy: Proxy) -> Outcome {
    let shown = OnceLock::new();
    let is_shown_early = !context.json && proxy.proxy.is_none();
    let show_early = |glance: &Glance| {
        if is_shown_early {
            shown.get_or_init(|| Shown::print(glance));
        }
    };
    let work = async |session: &mut Session| {
        let as_whom = proxy.take_up(session).await?;
        let (about, view, now) = (session.about(), session.view(), Some(session.now()));
        let news = news(session)?;
        let mut lines = match shown.get() {
            Some(shown) => [shown.verdict(session), news.clone()].concat(),
            None => [news.clone(), show::status(about, view, now)].concat(),
        };
        lines.extend(session.room_line()?.map(|room| format!("This table is in {room}.")));
        let luck = session.story().luck()?;
        lines.extend(rolls::chart(luck.as_ref()));
        let next = match (&view.you, view.table.phase) {
            _ if wording::is_awaited_witness(view) => Some(format!("witness {}", about.table)),
            _ if view.table.hold.is_some() => None,
            (_, Phase::Lobby) if wording::lacks_witness(&view.table) => {
                Some(format!("witness {} --name NAME", about.table))
            }
            (Some(you), _) if you.your_move => {
                Some(format!("move {} WORDS --prompt {}{as_whom}", about.table, you.prompt))
            }
            (Some(you), Phase::Lobby) if you.host => Some(format!("host {} start", about.table)),
            (Some(you), Phase::Playing) if you.host => {
                let mut waited_on =
                    view.table.waiting_on.iter().filter_map(|&seat| view.table.holder(seat));
                let proxy = waited_on.find(|member| member.proxy);
                proxy.map(|proxy| {
                    format!("status {} --as {}", about.table, quoted(proxy.name.as_str()))
                })
            }
            (None, Phase::Lobby) => Some(lobby::join_words(session)),
            (Some(you), Phase::Finished) if !you.host => rematch::announced(session.chat())
                .next()
                .map(|_| format!("rematch {}", about.table)),
            _ => None,
        };
        lines.extend(next.map(|words| format!("Next: {}", context.command(words))));
        bookmark::mark_seen(session)?;
        context.print(
            &show::merged(
                show::status_json(about, view, now),
                json!({ "news": news, "luck": luck }),
            ),
            lines,
        )
    };
    let manner = Manner { on_glance: Some(&show_early), ..Manner::BRIEF_LOOK };
    context.visit(link, Role::Own, manner, work).await
}

pub(super) async fn chat(context: &Context, link: &Link) -> Outcome {
    let work = async |session: &mut Session| {
        let messages: Vec<_> = session.chat().collect();
        let lines = messages.iter().map(|message| show::chat(message, &session.view().table));
        let nothing = messages.is_empty().then(|| "Nobody has said anything.".into());
        context.print(&json!({ "messages": messages }), lines.chain(nothing))
    };
    context.visit(link, Role::Own, Manner::BRIEF_LOOK, work).await
}

/// One table in the list of a person's own.
struct Row {
    json: Value,
    cells: Vec<String>,
    is_current: bool,
    your_move: bool,
}

async fn look_in(context: &Context, home: &Home, known: &KnownTable) -> Result<Row, Failure> {
    let (games, KnownTable { server, table, .. }) = (&context.games, known);
    let apart = home.witness_apart(*table)?.filter(|_| known.credentials.is_none());
    let role = apart.map_or(Role::Own, Role::Bot);
    let look =
        |server| Session::begin(home, games, server, *table, role.clone(), Manner::BRIEF_LOOK);
    let session = match (look(server).await, context.given_server()) {
        (Err(gone @ Error::Unreachable { .. }), Some(moved)) if moved != server => {
            look(moved).await.map_err(|error| if is_not_found(&error) { gone } else { error })?
        }
        (looked, _) => looked?,
    };
    let (about, view, now) = (session.about(), session.view(), Some(session.now()));
    let your_move = view.you.as_ref().is_some_and(|you| you.your_move);
    let state = match view.table.time_left_ms(session.now()) {
        _ if wording::is_awaited_witness(view) => "WAITING FOR YOU AS ITS WITNESS".into(),
        Some(ms) if your_move => format!("YOUR MOVE ({} left)", wording::time_left(ms)),
        None if your_move => "YOUR MOVE".into(),
        _ if view.you.iter().flat_map(|you| &you.question).any(|asked| asked.due) => {
            "A RULING IS DUE".into()
        }
        _ => wording::state_of_play(&view.table, now),
    };
    let name = lobby::own_member(&session).map_or("(watching)", |own| own.name.as_str());
    let url = json!({ "url": session.invite_link().to_string() });
    let mut cells = vec![known.table.to_string(), about.title.clone(), name.into(), state];
    cells.extend(session.room_line()?);
    let row = Row {
        json: show::merged(show::status_json(about, view, now), url),
        cells,
        is_current: view.you.is_some() && view.table.phase != Phase::Finished,
        your_move,
    };
    session.close().await?;
    Ok(row)
}

pub(super) async fn own_tables(context: &Context, all: bool) -> Outcome {
    let home = context.home()?;
    let mut known = home.tables()?;
    let has_place = |known: &KnownTable| {
        known.credentials.is_some() || home.witness_apart(known.table).is_ok_and(|it| it.is_some())
    };
    known.retain(|known| all || (!known.finished && has_place(known)));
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
