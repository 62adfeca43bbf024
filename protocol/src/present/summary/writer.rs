//! Writes a summary as the records come, and keeps none of them.

use super::Wanted;
use super::teller::{Post, Teller, is_heading};
use crate::game::Games;
use crate::present::chat::ChatMessage;
use crate::present::story::Line;
use crate::present::view::TableView;
use crate::record::{Action, Mismatch, Pace, Reading, Record};
use crate::table::replica::{Replica, survive};
use crate::table::{State, TableVerb};
use crate::{Refusal, RefusalKind};

pub struct Writer {
    replica: Replica,
    /// A second fold, which can stop between two events: a round may end in the middle of an entry.
    stepping: Option<State>,
    teller: Teller,
    has_ended: bool,
}

pub(super) fn damaged(mismatch: Mismatch) -> Refusal {
    Refusal::new(RefusalKind::Damaged, format!("In this table, {mismatch}."))
}

impl Writer {
    /// `first` must then be the first to be added. Secrets are told only if the table `has_ended`.
    pub fn new(
        games: &Games,
        first: &Record,
        has_ended: bool,
        wanted: Wanted,
    ) -> Result<Self, Refusal> {
        let replica = Replica::new(games, first).map_err(damaged)?;
        let teller = Teller::new(&replica.state().about(), has_ended, wanted);
        let stepping = wanted.round.map(|_| replica.state().clone());
        Ok(Self { replica, stepping, teller, has_ended })
    }

    /// See [`Replica::trusting`].
    #[must_use]
    pub fn trusting(self) -> Self {
        Self { replica: self.replica.trusting(), ..self }
    }

    /// The next record, with its written post if it has one.
    pub fn add(&mut self, record: &Record, post: Option<&ChatMessage>) -> Result<(), Refusal> {
        let openings = if self.has_ended { record.openings.clone() } else { Vec::new() };
        let seen = Record { raw: record.raw.clone(), openings, ..*record };
        let reading = self.replica.accept(&seen).map_err(damaged)?;
        if self.teller.is_past_round() {
            return Ok(());
        }
        let lines = self.replica.lines(&reading).map_err(damaged)?;
        let at_headings = match &mut self.stepping {
            Some(state) => step(state, record, &reading, &lines).map_err(damaged)?,
            None => Vec::new(),
        };
        let is_narration = matches!(&reading.action, Some(Action::Move { words, .. })
            if TableVerb::of(words) == Some(TableVerb::Narrate));
        self.teller.entry(&lines, post.map(|message| Post { message, is_narration }), &at_headings);
        Ok(())
    }

    /// No later record can change the summary. A slow game's next deadline is only in the last.
    pub fn is_complete(&self) -> bool {
        let is_live = self.replica.state().charter().pace == Pace::Live;
        self.teller.is_past_round() && (self.has_ended || is_live)
    }

    /// The text since the last call. There is none until the wanted round has begun.
    pub fn take(&mut self) -> String {
        self.teller.take()
    }

    /// The rest of the text.
    pub fn finish(self) -> Result<String, Refusal> {
        self.teller.finish(&self.replica.view(None).map_err(damaged)?.table)
    }
}

/// Folds an entry, and gives the table as it stood just before each of its headings.
pub(super) fn step(
    state: &mut State,
    record: &Record,
    reading: &Reading,
    lines: &[Line],
) -> Result<Vec<TableView>, Mismatch> {
    let mut headings = lines.iter().filter(|line| is_heading(line)).peekable();
    let fold = || -> Result<_, String> {
        let mut tables = Vec::new();
        state.begin_entry(record.seq, reading.entry.at, &reading.entry.input)?;
        for (index, (event, _)) in reading.events().enumerate() {
            tables.extend(headings.next_if(|line| line.event == index).map(|_| state.table_view()));
            state.fold_event(event)?;
        }
        state.end_entry(record.hash);
        Ok(tables)
    };
    survive(record.seq, fold)?.map_err(|what| record.mismatch(what))
}
