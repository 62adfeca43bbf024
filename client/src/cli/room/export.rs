//! Saving a room's log and its games in a folder.

use std::collections::HashSet;
use std::path::Path;

use futures_util::{StreamExt, stream};
use rollbook_protocol::audit::room::LogLine;
use rollbook_protocol::room::{GameResult, Input, RoomRecord};
use rollbook_protocol::{Hash, Refusal, RefusalKind, RoomCode, TableCode, text};
use serde_json::json;

use super::audit::read_log;
use super::in_room;
use crate::cli::audit::read_transcript;
use crate::cli::context::quoted;
use crate::cli::simulate::progress_bar;
use crate::cli::{Context, Exit, Failure, Outcome, out};
use crate::session::is_whole;
use crate::{Error, Role, RoomClient, RoomLink, ServerUrl, Session};

pub(in crate::cli) const LOG_FILE: &str = "room.jsonl";
/// A server limits the connections from one address.
const AT_ONCE: usize = 4;

enum Saved {
    Before,
    Now,
    /// With the server's reason.
    Lost(String),
}

/// A crash leaves the old file or the new one.
fn replace(path: &Path, content: &str) -> Result<(), Failure> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let draft = path.with_file_name(format!(".{name}.part"));
    let written = std::fs::write(&draft, content).and_then(|()| std::fs::rename(&draft, path));
    written.map_err(|error| Failure::file("write", path, error))
}

/// The log from an earlier export. One that has been damaged is fetched again.
fn held_log(path: &Path, room: RoomCode) -> Result<Vec<RoomRecord>, Failure> {
    let (mut records, mut last) = (Vec::new(), None);
    for line in read_log(path).unwrap_or_default() {
        match line {
            LogLine::Record(record) => records.push(record),
            LogLine::Receipt { receipt } => last = Some(receipt),
        }
    }
    match last {
        Some(receipt) if receipt.room != room => {
            let why = format!("it is the log of room {}. Choose another folder", receipt.room);
            Err(Failure::file("replace", path, why))
        }
        Some(receipt) if is_whole(&records, &receipt) => Ok(records),
        _ => Ok(Vec::new()),
    }
}

/// With the tables that the log says are lost.
fn results(records: &[RoomRecord]) -> Result<(Vec<GameResult>, HashSet<TableCode>), Failure> {
    let (mut results, mut lost, mut previous) = (Vec::new(), HashSet::new(), Hash::ZERO);
    for record in records {
        match record.read(record.seq, &previous).map(|entry| entry.input) {
            Ok(Input::Finished(result)) => results.push(result),
            Ok(Input::Lost { table }) => _ = lost.insert(table),
            Ok(_) => {}
            Err(mismatch) => {
                return Err(match record.too_new(&previous) {
                    Some(too_new) => Refusal::from(too_new).into(),
                    None => Failure::mismatch(mismatch.to_string()),
                });
            }
        }
        previous = record.hash;
    }
    Ok((results, lost))
}

async fn save_game(
    context: &Context,
    server: &ServerUrl,
    folder: &Path,
    game: &GameResult,
    logged_as_lost: &HashSet<TableCode>,
) -> Result<Saved, Failure> {
    let path = folder.join(format!("{}.jsonl", game.table));
    let held = read_transcript(&path).ok();
    if held.is_some_and(|held| held.records().last().is_some_and(|last| last.hash == game.last)) {
        return Ok(Saved::Before);
    }
    let home = context.home()?;
    let opened = Session::look(&home, &context.games, server, game.table, Role::Spectator).await;
    let mut session = match opened {
        Err(Error::Refused(refusal))
            if matches!(refusal.kind, RefusalKind::NotFound | RefusalKind::Damaged) =>
        {
            return Ok(Saved::Lost(text::one_line(&refusal.reason)));
        }
        opened => opened?,
    };
    let is_cut_short = session.records().last().is_none_or(|last| last.hash != game.last);
    let transcript = session.transcript().await?;
    session.close().await?;
    // What a salvage has left of it would fail the audit of an honest room.
    if is_cut_short && logged_as_lost.contains(&game.table) {
        return Ok(Saved::Lost("It has only a part.".into()));
    }
    replace(&path, &transcript).map(|()| Saved::Now)
}

pub(super) async fn export(context: &Context, link: &RoomLink, folder: &Path) -> Outcome {
    let (path, room) = (folder.join(LOG_FILE), link.room);
    let mut records = held_log(&path, room)?;
    let fetch = async |client: &mut RoomClient| {
        Ok((client.complete_log(&mut records).await?, client.server().clone()))
    };
    let (receipt, server) = in_room(context, link, fetch).await?;
    std::fs::create_dir_all(folder).map_err(|error| Failure::file("write", folder, error))?;
    let lines = records.iter().map(|record| json!(record)).chain([json!({ "receipt": receipt })]);
    replace(&path, &lines.map(|line| format!("{line}\n")).collect::<String>())?;

    let (games, logged_as_lost) = results(&records)?;
    let (bar, mut fetched, mut lost) = (progress_bar(games.len() as u64, "games"), 0, Vec::new());
    let saves =
        stream::iter(&games).map(|game| save_game(context, &server, folder, game, &logged_as_lost));
    let mut saves = saves.buffered(AT_ONCE).zip(stream::iter(&games));
    while let Some((saved, game)) = saves.next().await {
        bar.inc(1);
        match saved? {
            Saved::Before => {}
            Saved::Now => fetched += 1,
            Saved::Lost(why) => lost.push((game.table, why)),
        }
    }
    drop(bar);
    for (table, why) in &lost {
        out::note(format!(
            "LOST: the server cannot give game {table}, so no audit can check it. {why}"
        ));
    }
    let (saved, shown) = (games.len() - lost.len(), folder.display().to_string());
    let lines = [
        format!(
            "{shown} has the log of room {room} up to entry {}, and {} ({fetched} new).",
            receipt.seq,
            text::count(saved as i64, "game"),
        ),
        format!("Next: {}", context.command(format!("room audit {}", quoted(&shown)))),
    ];
    let json = json!({
        "room": room,
        "folder": shown,
        "entries": records.len(),
        "games": saved,
        "fetched": fetched,
        "lost": lost.iter().map(|(table, _)| table).collect::<Vec<_>>(),
    });
    context.print(&json, lines).map(|done| if lost.is_empty() { done } else { Exit::Incomplete })
}
