//! A summary. It goes by way of a file, since a long game's is too long to hold.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use rollbook_protocol::game::Games;
use rollbook_protocol::summary::{CUT, Telling, Wanted, Writer};
use rollbook_protocol::wire::{Channel, ChatMessage};
use serde_json::json;

use super::{Context, Exit, Failure, Outcome, out};
use crate::session::Manner;
use crate::{Entry, Link, Role, Session};

/// About as much as is printed at once.
const PIECE_BYTES: usize = 32 << 10;

pub(super) async fn summary(context: &Context, link: &Link, wanted: Wanted) -> Outcome {
    let work = async |session: &mut Session| {
        let file = session.files().scratch_file()?;
        let failed = |error: io::Error| Failure::from(session.files().scratch_failed(error));
        let mut written = BufWriter::new(&file);
        write(&context.games, session, wanted, |text| {
            written.write_all(text.as_bytes()).map_err(failed)
        })?;
        written.flush().map_err(failed)?;
        if context.json {
            let (table, round) = (json!(link.table), json!(wanted.round));
            out::json_lines(&format!(r#"{{"table":{table},"round":{round},"summary":""#));
            print_json(&file).map_err(failed)?;
        } else {
            print(&file, |line| format!("{line}\n"), out::piece).map_err(failed)?;
        }
        Ok(Exit::Done)
    };
    context.visit(link, Role::Spectator, Manner::BRIEF_LOOK, work).await
}

fn write(
    games: &Games,
    session: &Session,
    wanted: Wanted,
    mut keep: impl FnMut(&str) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let story = session.story();
    if story.state().rules().is_none() {
        let lines = |entry: Entry| entry.lines.into_iter().map(|told| told.line).collect();
        let entries = story.entries(0, false).map(lines).collect();
        let (about, table) = (session.about().clone(), session.view().table.clone());
        return keep(&Telling { about, entries, table }.summary(session.chat(), wanted)?);
    }
    let posts: HashMap<u64, &ChatMessage> = (session.chat())
        .filter_map(|message| match message.channel {
            Channel::Post(seq) => Some((seq, message)),
            _ => None,
        })
        .collect();
    let mut records = story.every_record();
    let Some(first) = records.next().transpose()? else { return Ok(()) };
    // The session has checked them.
    let mut writer =
        Writer::new(games, &first, story.state().outcome().is_some(), wanted)?.trusting();
    for record in [Ok(first)].into_iter().chain(records) {
        let record = record?;
        writer.add(&record, posts.get(&record.seq).copied())?;
        keep(&writer.take())?;
        if writer.is_complete() {
            break;
        }
    }
    keep(&writer.finish()?)
}

/// Prints what `spell` makes of each line.
fn print(mut file: &File, mut spell: impl FnMut(&str) -> String, out: fn(&str)) -> io::Result<()> {
    file.rewind()?;
    let mut piece = String::new();
    for line in BufReader::new(file).lines() {
        piece += &spell(&line?);
        if piece.len() >= PIECE_BYTES {
            out(&std::mem::take(&mut piece));
        }
    }
    out(&piece);
    Ok(())
}

/// The rest of the object: the whole text, and then its parts.
fn print_json(file: &File) -> io::Result<()> {
    let unquoted = |line: &str| {
        let quoted = json!(line).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    print(file, |line| unquoted(line) + "\\n", out::json_lines)?;
    out::json_lines(r#"","parts":[""#);
    let mut begins_part = true;
    let in_parts = |line: &str| match std::mem::replace(&mut begins_part, line == CUT) {
        _ if line == CUT => r#"",""#.to_owned(),
        true => unquoted(line),
        false => format!("\\n{}", unquoted(line)),
    };
    print(file, in_parts, out::json_lines)?;
    out::json_lines("\"]}\n");
    Ok(())
}
