//! Replays a transcript from its seed, and says what that does and does not prove.

mod difference;
mod report;
#[doc(hidden)]
pub mod room;
mod witnesses;

pub use report::{HostAction, Report, Verdict};
pub use witnesses::WitnessReport;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io::{self, Read};

use crate::game::Games;
use crate::record::{Input, Mismatch, Outcome, Reading, Receipt, Record};
use crate::table::replica::{self, Replica, survive};
use crate::table::{Ledger, State, Table, TooNew, too_new};
use crate::transcript::{Header, Outline, Readable, Reader, Transcript, Unreadable};
use crate::{PublicKey, Seed, dice, text};

/// What the auditor knows from elsewhere.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Expected {
    /// The key of the server that is said to have run the table.
    pub server_key: Option<PublicKey>,
    /// Receipts that players kept.
    pub receipts: Vec<Receipt>,
}

pub fn audit(games: &Games, transcript: &Transcript, expected: &Expected) -> Report {
    let entries = || {
        let entries = transcript.records.iter().zip(&transcript.readable);
        entries.map(|(record, readable)| (Cow::Borrowed(record), Cow::Borrowed(readable)))
    };
    Audit::of(games, &transcript.outline, entries, expected, &mut |_, _| {})
}

/// The same for a transcript too large to hold. Each call of `open` reads it from its start.
#[doc(hidden)]
pub fn audit_streamed<R: Read>(
    games: &Games,
    outline: &Outline,
    open: impl Fn() -> io::Result<R>,
    expected: &Expected,
) -> Result<Report, Unreadable> {
    audit_watched(games, outline, open, expected, &mut |_, _| {})
}

/// Is shown each entry that passes, with the state after it. It may be shown one twice.
type Watcher<'a> = &'a mut dyn FnMut(&State, &Reading);

fn audit_watched<R: Read>(
    games: &Games,
    outline: &Outline,
    open: impl Fn() -> io::Result<R>,
    expected: &Expected,
    watcher: Watcher,
) -> Result<Report, Unreadable> {
    let failure = &OnceCell::new();
    let entries = || {
        let opened = open().map_err(Unreadable::from_io).and_then(Reader::open);
        let mut reader = opened.map_err(|why| failure.set(why)).ok();
        std::iter::from_fn(move || {
            let next = reader.as_mut()?.0.next_entry().map_err(|why| failure.set(why));
            let (record, readable) = next.ok()??;
            Some((Cow::Owned(record), Cow::Owned(readable)))
        })
    };
    let report = Audit::of(games, outline, entries, expected, watcher);
    failure.get().cloned().map_or(Ok(report), Err)
}

struct Audit<'a, F> {
    games: &'a Games,
    outline: &'a Outline,
    /// Gives the entries from the first, each time.
    entries: F,
    expected: &'a Expected,
    watcher: Watcher<'a>,
    report: Report,
}

fn incomplete(why: impl Into<String>) -> Result<Verdict, Mismatch> {
    Ok(Verdict::Incomplete { why: why.into() })
}

impl<'a, F, I> Audit<'a, F>
where
    F: Fn() -> I,
    I: Iterator<Item = (Cow<'a, Record>, Cow<'a, Readable>)>,
{
    fn of(
        games: &'a Games,
        outline: &'a Outline,
        entries: F,
        expected: &'a Expected,
        watcher: Watcher<'a>,
    ) -> Report {
        let report = Report::new(&outline.header, expected);
        let mut audit = Self { games, outline, entries, expected, watcher, report };
        audit.report.verdict = audit.run().unwrap_or_else(|mismatch| audit.blame(mismatch));
        audit.report.explain();
        audit.report
    }

    fn run(&mut self) -> Result<Verdict, Mismatch> {
        let Some((first, _)) = &(self.entries)().next() else {
            return incomplete("the file has no entries");
        };
        first.check_link(0, &crate::Hash::ZERO)?;
        let replica = Replica::new(self.games, first)?;
        self.check_identity(first, replica.state())?;
        if let Some(seed) = self.seed(first).filter(|_| replica.state().rules().is_some())
            && let Some(table) = self.replay(seed)?
        {
            self.report.replayed = true;
            return self.conclude(table.state(), table.ledger());
        }
        self.report = Report::new(&self.outline.header, self.expected);
        self.check_without_replay(replica.checking_signatures())
    }

    /// An entry that only a later release can read is not a false one.
    fn blame(&self, mismatch: Mismatch) -> Verdict {
        let (mut previous, mut newer) = (crate::Hash::ZERO, None);
        for (index, (record, _)) in (0..=mismatch.seq).zip((self.entries)()) {
            if index == mismatch.seq {
                newer = too_new(&record, &previous);
            }
            previous = record.hash;
        }
        newer.map_or(Verdict::Failed(mismatch), |why| Verdict::Unsupported { why: why.to_string() })
    }

    fn check_identity(&self, first: &Record, state: &State) -> Result<(), Mismatch> {
        let charter = state.charter();
        if Header::of(charter) != self.outline.header {
            return Err(first
                .mismatch("the file's header names another table, game or key than its bytes do"));
        }
        match self.expected.server_key {
            Some(key) if key != charter.server_key => Err(first.mismatch(format!(
                "expected the server key {key}, but it names {}",
                charter.server_key
            ))),
            _ => Ok(()),
        }
    }

    /// The seed, if the last entry reveals the one that the first committed to.
    fn seed(&self, first: &Record) -> Option<Seed> {
        let seed = replica::revealed_seed(&self.outline.last.as_ref()?.entry().ok()?.events)?;
        let commits = |event: &_| matches!(event, crate::record::Event::Opened { commitment, .. } if *commitment == dice::commitment(&seed));
        first.entry().ok()?.events.first().is_some_and(commits).then_some(seed)
    }

    /// Runs every input again and compares every byte. `None` if a secret is missing.
    fn replay(&mut self, seed: Seed) -> Result<Option<Table>, Mismatch> {
        let mut table: Option<Table> = None;
        for (record, readable) in (self.entries)() {
            let (record, readable) = (&*record, &*readable);
            let reading = match &table {
                Some(table) => table.ledger().read_next(record)?,
                None => record.read(&record.hash)?,
            };
            if reading.has_secrets() {
                return Ok(None);
            }
            if let Some(table) = &table {
                self.report.note_input(table.state(), &reading);
            }
            let redone = survive(record.seq, || match (&mut table, &reading.entry.input) {
                (Some(table), _) => table.redo(record, &reading),
                (None, Input::Open(charter)) => {
                    Table::open(self.games, (**charter).clone(), seed, reading.entry.at)
                        .map(|(opened, first)| (table.insert(opened), first).1)
                }
                (None, _) => Err("It does not open a table.".into()),
            })?;
            let redone = redone.map_err(|refusal| {
                record.mismatch(replica::not_allowed(&reading.entry.input, &refusal))
            })?;
            let Some(state) = table.as_ref().map(Table::state) else { return Ok(None) };
            if redone != *record {
                return Err(record.mismatch(survive(record.seq, || {
                    difference::of_entries(state, &redone, &reading)
                })?));
            }
            self.accept(state, &reading, readable)?;
        }
        Ok(table)
    }

    fn check_without_replay(&mut self, mut replica: Replica) -> Result<Verdict, Mismatch> {
        for (record, readable) in (self.entries)() {
            let (record, readable) = (&*record, &*readable);
            if let Ok(reading) = replica.ledger().read_next(record) {
                survive(record.seq, || self.report.note_input(replica.state(), &reading))?;
            }
            let reading = replica.accept(record)?;
            survive(record.seq, || self.accept(replica.state(), &reading, readable))??;
        }
        let state = replica.state();
        let verdict = self.conclude(state, replica.ledger())?;
        if state.rules().is_none() {
            let (version, game) = (state.charter().rules, text::quote(&state.charter().game));
            return Ok(Verdict::Unsupported {
                why: TooNew(format!("version {version} of the game {game}")).to_string(),
            });
        }
        match (verdict, replica.seed()) {
            (Verdict::Complete, None) => {
                incomplete("the table ended, but its seed was never revealed")
            }
            (Verdict::Complete, Some(_)) if replica.missed_a_secret() => {
                incomplete("some secrets are still sealed in this file. Export the table again")
            }
            (Verdict::Complete, Some(_)) => incomplete("it could not be replayed"),
            (verdict, _) => Ok(verdict),
        }
    }

    /// Compares an entry's readable fields with its bytes, and counts it.
    fn accept(
        &mut self,
        state: &State,
        reading: &Reading,
        stated: &Readable,
    ) -> Result<(), Mismatch> {
        if let Some(what) = difference::of_readable(state.roster(), reading, stated) {
            return Err(Mismatch { seq: reading.entry.seq, what });
        }
        self.report.note_events(state, reading);
        (self.watcher)(state, reading);
        Ok(())
    }

    /// Checks the receipts, and whether the record is whole.
    fn conclude(&mut self, state: &State, ledger: &Ledger) -> Result<Verdict, Mismatch> {
        for receipt in self.outline.receipts.iter().chain(&self.expected.receipts) {
            replica::check_receipt(state, ledger, receipt)?;
        }
        self.report.note_end(state);
        let (last, receipted) =
            (state.seq(), self.outline.receipts.iter().map(|receipt| receipt.seq).max());
        let kept = self.expected.receipts.iter().map(|receipt| receipt.seq).max();
        match (state.outcome(), receipted.max(kept)) {
            _ if self.outline.cut_off => {
                incomplete(format!("the file is cut off after entry {last}"))
            }
            (_, Some(later)) if later > last => incomplete(format!(
                "the file stops at entry {last}, but a receipt shows that entry {later} exists"
            )),
            (None, _) => incomplete(format!(
                "the game has not ended by entry {last}, so its seed is still secret"
            )),
            (Some(Outcome::Restored), _) => {
                incomplete("the table was restored from a backup, so later entries may be lost")
            }
            _ if receipted != Some(last) => {
                incomplete("the file lacks the server's receipt for its last entry")
            }
            _ => Ok(Verdict::Complete),
        }
    }
}
