//! The story so far, with fresh rolls held back so that they appear one by one.

use std::collections::VecDeque;

use rollbook_protocol::game::Tone;
use rollbook_protocol::record::Lane;
use rollbook_protocol::view::{TableView, View};

use super::chat::Chat;
use super::paint::{ACCENT, BAD, BOLD, DIM, GOOD, PLAIN, Row, SECRET, WARY, piece, rule, wrap};
use crate::{Entry, StoryLine};

/// A roll that is still to be shown. Everything after it waits too.
struct Held {
    until: u64,
    seq: u64,
    /// Among its entry's open rolls. Unlike a line's place, that survives a retelling.
    nth: usize,
}

pub(super) struct PacedStory {
    entries: Vec<Entry>,
    held: VecDeque<Held>,
    /// The newest view that gives away no held roll.
    view: View,
    later_views: VecDeque<View>,
    /// The last entry that was seen before an absence.
    pub left_off: Option<u64>,
}

fn is_open_roll(told: &StoryLine) -> bool {
    told.line.roll.as_ref().is_some_and(|roll| roll.lane == Lane::Open)
}

impl PacedStory {
    pub fn new(entries: Vec<Entry>, view: View) -> Self {
        Self { entries, held: VecDeque::new(), view, later_views: VecDeque::new(), left_off: None }
    }

    /// The table as it is shown. The story stops where this does, unless rolls are held.
    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn newest_view(&self) -> &View {
        self.later_views.back().unwrap_or(&self.view)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// `table` is as it stands after this entry, or later.
    pub fn add(&mut self, entry: Entry, table: &TableView, now: u64) {
        let rolls = entry.lines.iter().filter(|told| entry.live && is_open_roll(told));
        for nth in 0..rolls.count() {
            let after = self.held.back().map_or(now, |held| held.until.max(now));
            let until = after.saturating_add(table.reveal_ms).min(table.revealed_by);
            self.held.push_back(Held { until, seq: entry.seq, nth });
        }
        self.entries.push(entry);
    }

    pub fn retell(&mut self, entries: Vec<Entry>) {
        self.entries = entries;
    }

    /// A view that is ahead of the entries is dropped: it comes again after them.
    pub fn add_view(&mut self, view: &View) {
        if self.entries.last().is_some_and(|entry| entry.seq >= view.table.seq) {
            self.later_views.push_back(view.clone());
        }
    }

    /// Shows whatever is due.
    pub fn advance(&mut self, now: u64) {
        while self.next_roll_at().is_some_and(|at| at <= now) {
            self.held.pop_front();
        }
        let hidden = self.held.front().map_or(u64::MAX, |held| held.seq);
        let due = self.later_views.iter().take_while(|view| view.table.seq < hidden).count();
        if let Some(view) = self.later_views.drain(..due).next_back() {
            self.view = view;
        }
    }

    pub fn skip(&mut self) {
        self.advance(u64::MAX);
    }

    pub fn next_roll_at(&self) -> Option<u64> {
        self.held.front().map(|held| held.until)
    }

    pub fn is_rolling(&self) -> bool {
        !self.held.is_empty()
    }

    /// The last entry of which anything is shown.
    pub fn reached(&self) -> u64 {
        self.held.front().map_or(self.view.table.seq, |held| held.seq)
    }

    fn shown<'a>(&self, entry: &'a Entry) -> &'a [StoryLine] {
        let held = self.held.front().filter(|held| held.seq == entry.seq);
        let mut rolls = entry.lines.iter().enumerate().filter(|(_, told)| is_open_roll(told));
        let end = held.and_then(|held| rolls.nth(held.nth)).map(|(at, _)| at);
        &entry.lines[..end.unwrap_or(entry.lines.len())]
    }

    /// At least the last `most` rows. A post comes before the move that it went with.
    pub fn rows(&self, chat: &Chat, width: usize, most: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        for entry in self.entries.iter().rev().skip_while(|entry| entry.seq > self.reached()) {
            if self.left_off == Some(entry.seq) && !rows.is_empty() {
                rows.push(rule(vec![piece("while you were away", WARY)], Vec::new(), width));
            }
            let lines = self.shown(entry).iter().flat_map(|told| line_rows(told, width));
            rows.extend(lines.rev());
            rows.extend(chat.post_rows(entry.seq, &self.view, width).into_iter().rev());
            if rows.len() >= most {
                break;
            }
        }
        rows.reverse();
        rows
    }
}

fn line_rows(StoryLine { line, checked }: &StoryLine, width: usize) -> Vec<Row> {
    let (lead, style) = match line.tone {
        _ if line.roll.is_some() && *checked => (piece("✓ ", GOOD), ACCENT),
        _ if line.roll.is_some() => (piece("? ", WARY), ACCENT),
        Tone::Round => (piece("══ ", BOLD), BOLD),
        Tone::Result => (piece("★ ", WARY), WARY.bold()),
        Tone::Good => ("".into(), GOOD),
        Tone::Bad => ("".into(), BAD),
        Tone::Table => ("".into(), DIM),
        _ => ("".into(), PLAIN),
    };
    let mut pieces = vec![lead, piece(&line.text, style)];
    pieces.extend(line.secret.then(|| piece(" (secret)", SECRET)));
    pieces.extend((line.roll.is_some() && !checked).then(|| piece(" (not checked yet)", DIM)));
    wrap(pieces, "  ", width)
}
