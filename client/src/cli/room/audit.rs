//! Auditing an exported room.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rollbook_protocol::audit::room::{LogLine, audit_room};
use rollbook_protocol::room::Room;
use rollbook_protocol::summary::{Format, StandingsFormat};
use rollbook_protocol::transcript::{self, Outline};
use rollbook_protocol::{PublicKey, TableCode};

use super::LOG_FILE;
use crate::cli::audit::{exit_for, find_transcripts};
use crate::cli::{Context, Failure, Outcome};

/// Well over what a server lets a room's log grow to, even saved as UTF-16.
const LOG_MIB: u64 = 1024;

/// A last line that is cut off is left out, which makes the audit incomplete.
pub(super) fn read_log(path: &Path) -> Result<Vec<LogLine>, Failure> {
    let (mut bytes, unreadable) = (Vec::new(), |why: String| Failure::file("read", path, why));
    let read =
        File::open(path).and_then(|file| file.take((LOG_MIB << 20) + 1).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(error.to_string()))? as u64 > LOG_MIB << 20 {
        return Err(unreadable(format!("it is over the limit of {LOG_MIB} MiB")));
    }
    let (bytes, mut lines) = (transcript::utf8(&bytes), Vec::new());
    for line in serde_json::Deserializer::from_slice(&bytes).into_iter() {
        match line {
            Ok(line) => lines.push(line),
            Err(error) if error.is_eof() && !lines.is_empty() => break,
            Err(_) => {
                let otherwise = format!("line {} is no part of a room's log", lines.len() + 1);
                return Err(unreadable(transcript::wrapping(&bytes).map_or(otherwise, Into::into)));
            }
        }
    }
    Ok(lines)
}

/// The transcripts that somebody has renamed or moved, by the table that each holds.
fn by_table(folder: &Path) -> Result<HashMap<TableCode, PathBuf>, Failure> {
    let mut paths = Vec::new();
    find_transcripts(folder, &mut paths, &mut 0)?;
    paths.sort();
    let table = |path: &Path| Some(Outline::read(File::open(path).ok()?).ok()?.table());
    Ok(paths.into_iter().filter_map(|path| Some((table(&path)?, path))).collect())
}

pub(super) fn audit(context: &Context, typed: &Path, server_key: Option<PublicKey>) -> Outcome {
    let (folder, log) = match typed.parent().filter(|_| typed.is_file()) {
        Some(parent) => (Path::new(".").join(parent), read_log(typed)?),
        None => (typed.to_owned(), read_log(&typed.join(LOG_FILE))?),
    };
    let room = match log.first() {
        Some(LogLine::Record(first)) => Room::reopen(first).ok().map(|room| room.code()),
        _ => None,
    };
    // An auditor needs no home.
    let known = context.home().ok().zip(room).map(|(home, room)| home.room(room));
    let known = known.transpose()?.flatten();
    let server_key = server_key.or(known.as_ref().map(|known| known.server_key));
    let kept = known.filter(|known| Some(known.server_key) == server_key);
    let kept = Vec::from_iter(kept.and_then(|known| known.receipt));

    let moved = LazyCell::new(|| by_table(&folder).unwrap_or_default());
    let open = |table: TableCode| {
        let path = Some(folder.join(format!("{table}.jsonl"))).filter(|path| path.exists());
        let path = path.or_else(|| moved.get(&table).cloned());
        File::open(path.ok_or(io::Error::other("the folder has no transcript of it"))?)
    };
    let report = audit_room(&context.games, &log, server_key, &kept, open);
    let standings = report.seasons.last().map(|season| {
        let format = StandingsFormat::Paste(Format::Text);
        format!("\n{}", format.write(&report.name, &season.name, &season.standings))
    });
    let lines = [report.to_string()].into_iter().chain(standings);
    context.print(&report, lines).map(|_| exit_for(&report.verdict))
}
