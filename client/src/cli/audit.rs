//! Auditing a file, a folder or a table.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rollbook_protocol::audit::{self, Expected, Report, Verdict};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::Receipt;
use rollbook_protocol::transcript::{self, Outline, Transcript, Unreadable};
use rollbook_protocol::{TableCode, text};
use serde_json::{Value, json};

use super::args::Audit;
use super::context::Source;
use super::simulate::progress_bar;
use super::{Context, Exit, Failure, Outcome, out, rolls, show};
use crate::session::Manner;
use crate::{Role, Session};

/// Enough to hold a transcript's header or a receipt, however it is spaced.
const HEAD_BYTES: u64 = 64 * 1024;
/// A larger file is read twice for an audit, rather than held.
const STREAM_BYTES: u64 = 4 << 20;
/// The largest transcript that is ever held whole.
const WHOLE_MIB: u64 = 128;

pub(super) fn exit_for(verdict: &Verdict) -> Exit {
    match verdict {
        Verdict::Complete => Exit::Done,
        Verdict::Incomplete { .. } => Exit::Incomplete,
        Verdict::Failed(_) => Exit::Refused,
        _ => Exit::Unusable,
    }
}

fn read_head(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    read.map(|_| head).map_err(|error| Failure::file("read", path, error))
}

/// For a command that needs all of it at once.
pub(super) fn read_transcript(path: &Path) -> Result<Transcript, Failure> {
    let file = File::open(path).map_err(|error| Failure::file("read", path, error))?;
    let too_large = || {
        let why = format!(
            "it is over the limit of {WHOLE_MIB} MiB. Only `rollbook audit`, given a file and not a pipe, reads more"
        );
        Failure::file("read", path, why)
    };
    if file.metadata().is_ok_and(|file| file.len() > WHOLE_MIB << 20) {
        return Err(too_large());
    }
    let mut limited = file.take((WHOLE_MIB << 20) + 1);
    match Transcript::read_from(&mut limited) {
        _ if limited.limit() == 0 => Err(too_large()),
        read => read.map_err(|why| Failure::file("read", path, why)),
    }
}

/// `expected` gives what is known of the table that the file turns out to hold.
fn audit_file(
    games: &Games,
    path: &Path,
    expected: impl FnOnce(TableCode) -> Expected,
) -> Result<Report, Failure> {
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > STREAM_BYTES) {
        let transcript = read_transcript(path)?;
        return Ok(audit::audit(games, &transcript, &expected(transcript.table())));
    }
    let file = File::open(path).map_err(|error| Failure::file("read", path, error))?;
    let audited = Outline::read(file).and_then(|outline| {
        audit::audit_streamed(games, &outline, || File::open(path), &expected(outline.table()))
    });
    audited.map_err(|why| Failure::file("read", path, why))
}

fn is_transcript(head: &[u8]) -> bool {
    !matches!(Transcript::read(head), Err(Unreadable::NotATranscript(_)))
}

/// Takes what `rollbook receipt` writes, a transcript's last line, or a table's file in a home.
fn read_receipt(path: &Path) -> Result<Receipt, Failure> {
    let head = transcript::utf8(&read_head(path)?).into_owned();
    let value = serde_json::from_slice::<Value>(&head).ok();
    let inner = value.as_ref().map(|value| value.get("receipt").unwrap_or(value));
    let receipt = inner.and_then(|inner| serde_json::from_value::<Receipt>(inner.clone()).ok());
    let unusable = |why| Failure::file("read", path, why);
    let otherwise = "it is not a receipt. Get one with `rollbook receipt`";
    let receipt =
        receipt.ok_or_else(|| unusable(transcript::wrapping(&head).unwrap_or(otherwise)))?;
    // Otherwise a forged receipt would make an honest transcript fail.
    receipt.is_signed().then_some(receipt).ok_or_else(|| unusable("its signature is not valid"))
}

pub(super) async fn audit(context: &Context, args: Audit) -> Outcome {
    let mut expected = Expected::default();
    expected.server_key = args.server_key;
    expected.receipts =
        args.receipt.iter().map(|path| read_receipt(path)).collect::<Result<_, _>>()?;
    let shows_rolls = args.rolls || args.roll.is_some();
    let (report, records) = match Source::of(&args.source)? {
        Source::Path(folder) if folder.is_dir() && shows_rolls => {
            return Err(Failure::usage("Rolls are shown for one game. Name its file or table."));
        }
        Source::Path(file) if shows_rolls => {
            let transcript = read_transcript(file)?;
            (audit::audit(&context.games, &transcript, &expected), transcript.records().to_vec())
        }
        Source::Path(folder) if folder.is_dir() => return audit_folder(context, folder, &expected),
        Source::Path(file) => (audit_file(&context.games, file, |_| expected)?, Vec::new()),
        Source::Table(link) => {
            let kept = context.home()?.table(link.table)?;
            let work = async |session: &mut Session| {
                let kept = kept.filter(|kept| kept.server_key == session.server_key());
                expected.receipts.extend(kept.and_then(|kept| kept.receipt));
                let report = audit_table(context, session, expected).await?;
                let audited = session.records().iter().take(report.entries as usize);
                Ok((report, audited.filter(|_| shows_rolls).cloned().collect()))
            };
            let manner = if shows_rolls { Manner::LOOK } else { Manner::BRIEF_LOOK };
            context.visit(&link, Role::Own, manner, work).await?
        }
    };
    if shows_rolls {
        return rolls::print(context, &records, &report, args.roll);
    }
    context.print(&report, [report.to_string()]).map(|_| exit_for(&report.verdict))
}

/// Unless another key is expected, the pinned one is.
pub(super) async fn audit_table(
    context: &Context,
    session: &mut Session,
    mut expected: Expected,
) -> Result<Report, Failure> {
    expected.server_key.get_or_insert(session.server_key());
    let (files, file) = (session.files().clone(), session.files().scratch_file()?);
    let failed = |error: io::Error| files.scratch_failed(error);
    let mut written = BufWriter::new(&file);
    session.write_transcript(|lines| written.write_all(lines.as_bytes()).map_err(failed)).await?;
    written.flush().map_err(failed)?;
    let open = || (&file).rewind().map(|()| &file);
    let audited = Outline::read(open().map_err(failed)?)
        .and_then(|outline| audit::audit_streamed(&context.games, &outline, open, &expected));
    audited.map_err(|why| Failure::usage(format!("Cannot audit the table: {why}.")))
}

/// The `.jsonl` files, and any others that begin like a transcript. Hidden ones are left out.
pub(super) fn find_transcripts(
    folder: &Path,
    found: &mut Vec<PathBuf>,
    skipped: &mut u32,
) -> Result<(), Failure> {
    let unreadable = |error| Failure::file("read", folder, error);
    for entry in std::fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let path = entry.path();
        let is_named_so = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("jsonl"));
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type().map_err(unreadable)?.is_dir() {
            find_transcripts(&path, found, skipped)?;
        } else if path.is_file()
            && entry.file_name() != super::room::LOG_FILE
            && (is_named_so || read_head(&path).map_or(true, |head| is_transcript(&head)))
        {
            found.push(path);
        } else {
            *skipped += 1;
        }
    }
    Ok(())
}

fn audit_folder(context: &Context, folder: &Path, expected: &Expected) -> Outcome {
    let (mut paths, mut skipped) = (Vec::new(), 0);
    find_transcripts(folder, &mut paths, &mut skipped)?;
    if paths.is_empty() {
        return Err(Failure::file("audit", folder, "it holds no transcript"));
    }
    paths.sort();
    let bar = progress_bar(paths.len() as u64, "transcripts");
    let audit_one = |path: &PathBuf| {
        let report = audit_file(&context.games, path, |table| {
            let mut expected = expected.clone();
            expected.receipts.retain(|receipt| receipt.table == table);
            expected
        });
        bar.inc(1);
        report
    };
    let reports: Vec<Result<Report, Failure>> = paths.par_iter().map(audit_one).collect();
    drop(bar);
    for receipt in &expected.receipts {
        if !reports.iter().flatten().any(|report| report.table == receipt.table) {
            let table = receipt.table;
            out::note(format!("The receipt for table {table} was not used: no transcript is its."));
        }
    }
    print_folder(context, &paths, &reports, skipped)
}

fn print_folder(
    context: &Context,
    paths: &[PathBuf],
    reports: &[Result<Report, Failure>],
    skipped: u32,
) -> Outcome {
    let (mut lines, mut files, mut exits) = (Vec::new(), Vec::new(), Vec::new());
    for (path, report) in paths.iter().zip(reports) {
        let file = path.display().to_string();
        let (exit, line, json) = match report {
            Ok(report) => {
                (exit_for(&report.verdict), format!("{file}: {}", report.headline()), json!(report))
            }
            Err(failure) => {
                let json = json!({ "verdict": "unreadable", "why": failure.reason });
                (failure.exit, failure.reason.clone(), json)
            }
        };
        lines.push(text::one_line(&line));
        files.push(show::merged(json, json!({ "file": file })));
        exits.push(exit);
    }
    let worst_first = [Exit::Refused, Exit::Unusable, Exit::Incomplete, Exit::Done];
    let [failed, unreadable, incomplete, passed] =
        worst_first.map(|exit| exits.iter().filter(|&&other| other == exit).count());
    lines.push(format!(
        "\n{}: {passed} passed, {failed} failed, {incomplete} incomplete, {unreadable} unreadable or unsupported.",
        text::count(paths.len() as i64, "transcript")
    ));
    lines.extend((skipped > 0).then(|| format!("Skipped {}.", text::count(skipped, "other file"))));
    let json = json!({
        "passed": passed,
        "failed": failed,
        "incomplete": incomplete,
        "unreadable": unreadable,
        "skipped": skipped,
        "files": files,
    });
    context.print(&json, lines)?;
    Ok(worst_first.into_iter().find(|exit| exits.contains(exit)).unwrap_or(Exit::Done))
}
