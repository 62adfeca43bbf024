//! Auditing a file, a folder or a table.

use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rollbook_protocol::audit::{self, Expected, Report, Verdict};
use rollbook_protocol::record::Receipt;
use rollbook_protocol::text;
use rollbook_protocol::transcript::{self, Transcript, Unreadable};
use serde_json::{Value, json};

use super::args::Audit;
use super::context::Source;
use super::simulate::progress_bar;
use super::{Context, Exit, Failure, Outcome, out, show};
use crate::{Role, Session};

/// Enough to hold a transcript's header or a receipt, however it is spaced.
const HEAD_BYTES: u64 = 64 * 1024;

pub(super) fn exit_for(verdict: &Verdict) -> Exit {
    match verdict {
        Verdict::Complete => Exit::Done,
        Verdict::Incomplete { .. } => Exit::Incomplete,
        Verdict::Failed(_) => Exit::Refused,
        _ => Exit::Unusable,
    }
}

fn read_head(path: &Path) -> Result<(Vec<u8>, std::fs::File), Failure> {
    let mut head = Vec::new();
    let opened = std::fs::File::open(path)
        .and_then(|file| (&file).take(HEAD_BYTES).read_to_end(&mut head).map(|_| file));
    Ok((head, opened.map_err(|error| Failure::file("read", path, error))?))
}

/// Something that is no transcript is turned away before much of it has been read.
pub(super) fn read_transcript(path: &Path) -> Result<Transcript, Failure> {
    let (mut bytes, mut file) = read_head(path)?;
    if is_transcript(&bytes) {
        file.read_to_end(&mut bytes).map_err(|error| Failure::file("read", path, error))?;
    }
    Transcript::read(&bytes).map_err(|why| Failure::file("read", path, why))
}

fn is_transcript(head: &[u8]) -> bool {
    !matches!(Transcript::read(head), Err(Unreadable::NotATranscript(_)))
}

/// Takes what `rollbook receipt` writes, a transcript's last line, or a table's file in a home.
fn read_receipt(path: &Path) -> Result<Receipt, Failure> {
    let value = serde_json::from_slice::<Value>(&transcript::utf8(&read_head(path)?.0)).ok();
    let inner = value.as_ref().map(|value| value.get("receipt").unwrap_or(value));
    let receipt = inner.and_then(|inner| serde_json::from_value::<Receipt>(inner.clone()).ok());
    let unusable = |why| Failure::file("read", path, why);
    let receipt =
        receipt.ok_or_else(|| unusable("it is not a receipt. Get one with `rollbook receipt`"))?;
    // Otherwise a forged receipt would make an honest transcript fail.
    receipt.is_signed().then_some(receipt).ok_or_else(|| unusable("its signature is not valid"))
}

pub(super) async fn audit(context: &Context, args: Audit) -> Outcome {
    let mut expected = Expected::default();
    expected.server_key = args.server_key;
    expected.receipts =
        args.receipt.iter().map(|path| read_receipt(path)).collect::<Result<_, _>>()?;
    let report = match Source::of(&args.source)? {
        Source::Path(folder) if folder.is_dir() => return audit_folder(context, folder, &expected),
        Source::Path(file) => audit::audit(&context.games, &read_transcript(file)?, &expected),
        Source::Table(link) => {
            let kept = context.home()?.table(link.table)?;
            let work = async |session: &mut Session| {
                let kept = kept.filter(|kept| kept.server_key == session.server_key());
                expected.receipts.extend(kept.and_then(|kept| kept.receipt));
                audit_table(context, session, expected).await
            };
            context.at_table(&link, Role::Own, work).await?
        }
    };
    context.print(&report, [report.to_string()]).map(|_| exit_for(&report.verdict))
}

/// Unless another key is expected, the pinned one is.
pub(super) async fn audit_table(
    context: &Context,
    session: &mut Session,
    mut expected: Expected,
) -> Result<Report, Failure> {
    expected.server_key.get_or_insert(session.server_key());
    let transcript = Transcript::read(session.transcript().await?.as_bytes());
    let transcript =
        transcript.map_err(|why| Failure::usage(format!("Cannot audit the table: {why}.")))?;
    Ok(audit::audit(&context.games, &transcript, &expected))
}

/// The `.jsonl` files, and any others that begin like a transcript. Hidden ones are left out.
fn find_transcripts(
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
            && (is_named_so || read_head(&path).map_or(true, |(head, _)| is_transcript(&head)))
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
        let transcript = read_transcript(path).inspect_err(|_| bar.inc(1))?;
        let mut expected = expected.clone();
        expected.receipts.retain(|receipt| receipt.table == transcript.table());
        let report = audit::audit(&context.games, &transcript, &expected);
        bar.inc(1);
        Ok(report)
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
