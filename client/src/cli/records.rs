//! A table's record, saved or told: export, receipt and replay.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use rollbook_protocol::audit::{self, Expected, Report, Verdict};
use rollbook_protocol::record::{Mismatch, Record};
use rollbook_protocol::view::View;
use rollbook_protocol::wire::{ChatMessage, Setup};
use serde_json::{Value, json};

use super::audit::{audit_table, read_transcript};
use super::context::Source;
use super::failure::stopped;
use super::{Context, Exit, Failure, Outcome, out, show};
use crate::session::Manner;
use crate::story::{Story, too_new_among};
use crate::{Entry, Link, Role, Session, tui};

/// Writes JSON lines to a file and says so, or else to standard output.
fn save(
    context: &Context,
    content: &str,
    output: Option<PathBuf>,
    what: &str,
    json: Value,
) -> Outcome {
    let Some(path) = output.filter(|path| path != Path::new("-")) else {
        out::json_lines(content);
        return Ok(Exit::Done);
    };
    std::fs::write(&path, content).map_err(|error| Failure::file("write", &path, error))?;
    say_saved(context, &path, what, json)
}

fn say_saved(context: &Context, path: &Path, what: &str, json: Value) -> Outcome {
    let file = path.display().to_string();
    let line = format!("Wrote {what} to {file}");
    context.print(&show::merged(json, json!({ "file": file })), [line])
}

pub(super) async fn export(context: &Context, link: &Link, output: Option<PathBuf>) -> Outcome {
    let work = async |session: &mut Session| {
        let path = output.as_deref().filter(|path| *path != Path::new("-"));
        write_transcript(session, path).await?;
        let (story, ended) = (session.story(), session.view().table.outcome.is_some());
        if !ended {
            let has_secrets = story.every_record().flatten().any(|it| !it.openings.is_empty());
            let secrets = if has_secrets {
                " It holds your secrets: take care whom you show it."
            } else {
                ""
            };
            out::note(format!(
                "The game has not ended, so this will audit as incomplete.{secrets}"
            ));
        }
        let what = format!("entries 0 to {} of table {}", story.length() - 1, link.table);
        let json = json!({ "table": link.table, "entries": story.length(), "finished": ended });
        path.map_or(Ok(Exit::Done), |path| say_saved(context, path, &what, json))
    };
    context.visit(link, Role::Own, Manner::BRIEF_LOOK, work).await
}

/// To a file, or else to standard output.
async fn write_transcript(session: &mut Session, path: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = path else {
        let print = |lines: &str| {
            out::json_lines(lines);
            Ok(())
        };
        return session.write_transcript(print).await;
    };
    let failed = |error: std::io::Error| Failure::file("write", path, error);
    let mut file = BufWriter::new(File::create(path).map_err(failed)?);
    session.write_transcript(|lines| file.write_all(lines.as_bytes()).map_err(failed)).await?;
    file.flush().map_err(failed)
}

pub(super) async fn setup(context: &Context, link: &Link, output: Option<PathBuf>) -> Outcome {
    let work = async |session: &mut Session| {
        let mut setup = Setup::of(session.about());
        setup.keep_changes(session.view().table.board.as_ref());
        let (file, table) = (setup.to_file(), link.table);
        let what = format!("the set-up of table {table}");
        save(context, &file, output, &what, json!({ "table": table }))
    };
    context.visit(link, Role::Spectator, Manner::BRIEF_LOOK, work).await
}

pub(super) fn receipt(context: &Context, link: &Link, output: Option<PathBuf>) -> Outcome {
    let table = link.table;
    let receipt =
        context.home()?.table(table)?.and_then(|known| known.receipt).ok_or_else(|| {
            Failure::refused(format!(
                "You have no receipt for table {table}: you have never seen it."
            ))
        })?;
    let (json, seq) = (json!({ "receipt": receipt }), receipt.seq);
    let what = format!("the receipt for entry {seq} of table {table}");
    save(context, &format!("{json}\n"), output, &what, json)
}

/// A record to be told again.
struct Recording {
    records: Vec<Record>,
    report: Report,
    /// What a server told of a game that is not known here, and the view at its end.
    told: Option<(Vec<Entry>, View)>,
    /// A transcript has none, and so no posts.
    chat: Vec<ChatMessage>,
}

async fn load(context: &Context, source: &Path) -> Result<Recording, Failure> {
    match Source::of(source)? {
        Source::Path(path) => {
            let transcript = read_transcript(path)?;
            let report = audit::audit(&context.games, &transcript, &Expected::default());
            Ok(Recording {
                records: transcript.records().to_vec(),
                report,
                told: None,
                chat: Vec::new(),
            })
        }
        Source::Table(link) => {
            let work = async |session: &mut Session| {
                let report = audit_table(context, session, Expected::default()).await?;
                let story = session.story();
                let told = || (story.entries(0, false).collect(), session.view().clone());
                let told = story.state().rules().is_none().then(told);
                let chat = session.chat().cloned().collect();
                Ok(Recording { records: session.records().to_vec(), report, told, chat })
            };
            context.looking_at(&link, Role::Own, work).await
        }
    }
}

pub(super) async fn replay(
    context: &Context,
    source: &Path,
    to: Option<u64>,
    plain: bool,
) -> Outcome {
    let Recording { mut records, report, told, chat } = load(context, source).await?;
    let wrong = match &report.verdict {
        Verdict::Failed(wrong) if to.is_none_or(|to| wrong.seq <= to) => Some(wrong),
        _ => None,
    };
    let last = records.len().saturating_sub(1) as u64;
    if let Some(to) = to.filter(|&to| to > last && wrong.is_none()) {
        return Err(Failure::usage(format!("There is no entry {to}: the last is {last}.")));
    }
    // On the whole screen, `to` is only where the replay opens.
    let full_screen =
        context.is_full_screen(plain) && !matches!(report.verdict, Verdict::Failed(_));
    let length = wrong.map(|wrong| wrong.seq).or(to.filter(|_| !full_screen).map(|to| to + 1));
    records.truncate(length.map_or(usize::MAX, |length| length as usize));
    let Some(first) = records.first() else {
        return Err(
            wrong.map_or_else(|| Failure::file("replay", source, "it has no entries"), stopped)
        );
    };
    if let Verdict::Unsupported { why } = &report.verdict {
        out::note(format!("Only the chain and the dice can be checked, because {why}."));
    }
    let unread = |wrong: Mismatch| match too_new_among(records.iter(), wrong.seq) {
        Some(too_new) => Failure::file("replay", source, too_new),
        None => stopped(&wrong),
    };
    let mut story = Story::new(&context.games, first).map_err(unread)?;
    records.iter().try_for_each(|record| story.accept(record, None)).map_err(unread)?;
    if full_screen {
        let replay = tui::Replay::new(&context.games, story, told, chat, to.unwrap_or(0));
        tui::replay(replay.map_err(|wrong| stopped(&wrong))?).await?;
        return Ok(Exit::Done);
    }
    print_replay(context, &story, told, &chat, wrong.map(stopped))
}

fn print_replay(
    context: &Context,
    story: &Story,
    told: Option<(Vec<Entry>, View)>,
    chat: &[ChatMessage],
    failure: Option<Failure>,
) -> Outcome {
    let (about, own_view) =
        (story.state().about(), story.replica.view(None).map_err(|w| stopped(&w))?);
    let (mut entries, mut view) =
        told.unwrap_or_else(|| (story.entries(0, false).collect(), own_view.clone()));
    entries.truncate(story.records.len());
    if view.table.seq != own_view.table.seq {
        view = own_view;
    }
    let mut posts = show::posts(chat, &view.table);
    let numbered = entries.iter().flat_map(|entry| {
        posts.remove(&entry.seq).into_iter().chain(show::entry(entry)).map(|line| {
            match line.strip_prefix('\n') {
                Some(heading) => format!("\n{:>5}  {heading}", entry.seq),
                None => format!("{:>5}  {line}", entry.seq),
            }
        })
    });
    if let Some(failure) = failure {
        if !context.json {
            out::lines(numbered);
        }
        return Err(failure);
    }
    let after = format!("\nAfter entry {}:", view.table.seq);
    let lines = numbered.chain([after]).chain(show::status(&about, &view, None));
    let told = json!({ "entries": entries.iter().map(show::entry_json).collect::<Value>() });
    context.print(&show::merged(show::status_json(&about, &view, None), told), lines)
}
