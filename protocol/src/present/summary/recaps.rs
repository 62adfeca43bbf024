//! Each round's recap, as the round ends.

use super::Format;
use super::page::Page;
use super::recap::Recap;
use super::teller::is_heading;
use super::writer::step;
use crate::game::Games;
use crate::present::view::TableView;
use crate::record::{Mismatch, Record};
use crate::table::State;
use crate::table::replica::Replica;

/// Follows a table as a spectator, so even the last round's recap tells no secret.
pub struct Recaps {
    replica: Replica,
    stepping: State,
    /// The round in play: its heading, the table as it began, and what has happened in it.
    round: Option<(String, TableView, Recap)>,
}

impl Recaps {
    /// `first` must then be the first to be added.
    pub fn new(games: &Games, first: &Record) -> Result<Self, Mismatch> {
        let replica = Replica::new(games, first)?;
        Ok(Self { stepping: replica.state().clone(), replica, round: None })
    }

    pub fn next_seq(&self) -> u64 {
        self.replica.ledger().next_seq()
    }

    /// The recaps, in plain text, of the rounds that this record ends.
    pub fn add(&mut self, record: &Record) -> Result<Vec<String>, Mismatch> {
        let seen = Record { raw: record.raw.clone(), openings: Vec::new(), ..*record };
        let reading = self.replica.accept(&seen)?;
        let lines = self.replica.lines(&reading)?;
        let mut tables = step(&mut self.stepping, record, &reading, &lines)?.into_iter();
        let mut recaps = Vec::new();
        for line in &lines {
            if let Some(table) = is_heading(line).then(|| tables.next()).flatten() {
                recaps.extend(self.end_round(&table));
                self.round = Some((line.text.clone(), table, Recap::default()));
            } else if let Some((.., recap)) = &mut self.round {
                recap.note(&[line]);
            }
        }
        if self.replica.state().outcome().is_some() {
            recaps.extend(self.end_round(&self.replica.view(None)?.table));
        }
        Ok(recaps)
    }

    fn end_round(&mut self, after: &TableView) -> Option<String> {
        let (heading, before, recap) = self.round.take()?;
        let mut page = Page::new(Format::Text, None);
        page.item(&heading);
        recap.of_round(&mut page, Some(&before), Some(after));
        Some(page.finish().trim_end().into())
    }
}
