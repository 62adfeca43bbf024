//! A round or a whole game, ready to paste into a chat or a forum.

mod format;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use format::Format;

use crate::game::{Card, Games, Tone};
use crate::record::{Event, Mismatch, Record};
use crate::replica::Replica;
use crate::view::{About, TableView};
use crate::wire::{Channel, ChatMessage};
use crate::{Line, Refusal, RefusalKind, text};

/// Tells one round, or the whole game, with its posts and the standings after it. Round 0 is all
/// that came before the first.
///
/// While the game runs, it tells only what a spectator may see, whatever openings `records` have.
/// Of `chat` it uses only the posts.
pub fn summary<'a>(
    games: &Games,
    records: &[Record],
    chat: impl IntoIterator<Item = &'a ChatMessage>,
    round: Option<u32>,
    format: Format,
) -> Result<String, Refusal> {
    let damaged =
        |mismatch| Refusal::new(RefusalKind::Damaged, format!("In this table, {mismatch}."));
    Telling::of(games, records, round).map_err(damaged)?.summary(chat, round, format)
}

/// What a summary is made from. A client that does not know the game has it from the server.
pub struct Telling {
    pub about: About,
    /// Each entry's lines, from the first entry on.
    pub entries: Vec<Vec<Line>>,
    /// The table as it stood after the last of them.
    pub table: TableView,
}

fn is_heading(line: &Line) -> bool {
    line.tone == Tone::Round && !line.secret
}

impl Telling {
    /// Reads as far as the entry that ends `round`.
    fn of(games: &Games, records: &[Record], round: Option<u32>) -> Result<Self, Mismatch> {
        let first = records.first().ok_or(Mismatch { seq: 0, what: "it is missing".into() })?;
        let last = records.last().unwrap_or(first).entry()?;
        let has_ended = last.events.iter().any(|event| matches!(event, Event::Ended { .. }));
        let mut replica = Replica::new(games, first)?;
        let (mut entries, mut rounds) = (Vec::new(), 0);
        for record in records {
            let openings = if has_ended { record.openings.clone() } else { Vec::new() };
            let reading =
                replica.accept(&Record { raw: record.raw.clone(), openings, ..*record })?;
            let lines = replica.lines(&reading)?;
            rounds += lines.iter().filter(|line| is_heading(line)).count();
            entries.push(lines);
            if round.is_some_and(|round| rounds > round as usize) {
                break;
            }
        }
        Ok(Self { about: replica.state().about(), entries, table: replica.view(None)?.table })
    }

    /// See [`summary`].
    pub fn summary<'a>(
        &self,
        chat: impl IntoIterator<Item = &'a ChatMessage>,
        round: Option<u32>,
        format: Format,
    ) -> Result<String, Refusal> {
        let posts = chat.into_iter().filter_map(|message| match message.channel {
            Channel::Post(seq) => Some((seq, message)),
            _ => None,
        });
        let mut posts: HashMap<u64, &ChatMessage> = posts.collect();
        let mut page = Page { format, text: String::new() };
        page.block(&format.title(&format!("{}, table {}", self.about.title, self.about.table)));
        let (mut current, mut last_told) = (0, 0);
        for (seq, lines) in (0..).zip(&self.entries) {
            let mut post = posts.remove(&seq);
            let visible = |line: &&Line| !line.secret || self.table.outcome.is_some();
            for (heading, lines) in passages(lines.iter().filter(visible)) {
                current += u32::from(heading.is_some());
                let post = post.take();
                if round.is_none_or(|round| round == current) {
                    page.passage(heading, post, &lines);
                    last_told = seq;
                }
            }
        }
        if let Some(round) = round.filter(|&round| round > current) {
            let so_far = text::count(current, "round");
            return Err(format!("There is no round {round}: the table has had {so_far}.").into());
        }
        if last_told == self.table.seq {
            page.standings(&self.table);
        }
        Ok(page.text.trim_end().to_owned() + "\n")
    }
}

/// One entry's lines, cut at each heading. The first passage has none, and may be empty.
fn passages<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<(Option<&'a Line>, Vec<&'a Line>)> {
    let mut passages = vec![(None, Vec::new())];
    for line in lines {
        match passages.last_mut() {
            Some((_, lines)) if !is_heading(line) => lines.push(line),
            _ => passages.push((Some(line), Vec::new())),
        }
    }
    passages
}

struct Page {
    format: Format,
    text: String,
}

impl Page {
    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    /// With a blank line on either side.
    fn block(&mut self, block: &str) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self.text.extend([block, "\n\n"]);
    }

    fn passage(&mut self, heading: Option<&Line>, post: Option<&ChatMessage>, lines: &[&Line]) {
        let format = self.format;
        if let Some(heading) = heading {
            self.block(&format.heading(&heading.text));
        }
        if let Some(ChatMessage { name, text: Some(text), .. }) = post {
            self.block(&format.post(name.as_str(), text));
        }
        let rolls = lines.iter().filter(|line| line.roll.is_some()).map(|line| line.text.as_str());
        let rolls: Vec<&str> = rolls.collect();
        if !rolls.is_empty() {
            self.line(&format.rolls(&rolls));
        }
        for line in lines.iter().filter(|line| line.roll.is_none()) {
            match line.tone {
                Tone::Result => self.block(&format.strong(&line.text)),
                _ => self.line(&format.item(&line.text)),
            }
        }
    }

    fn standings(&mut self, table: &TableView) {
        let (format, Some(board)) = (self.format, &table.board) else { return };
        self.block(&format.heading("Standings"));
        for group in &board.groups {
            if !group.name.is_empty() {
                self.block(&format.strong(&group.name));
            }
            for card in &group.cards {
                let (name, condition) = (table.seat_name(card.seat), condition(card));
                let colon = if condition.is_empty() { "" } else { ": " };
                self.line(&format.item(&format!("{name}{colon}{condition}")));
            }
        }
    }
}

/// How a seat stands, such as "Tank, Health 7/10, guarded". It may be empty.
pub fn condition(card: &Card) -> String {
    let gauges = card.gauges.iter().map(|g| format!("{} {}/{}", g.label, g.value, g.full));
    let parts = [card.role.clone()].into_iter().chain(gauges);
    let parts = parts.chain(card.tags.iter().map(|tag| tag.text.clone()));
    let mut parts: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
    if card.out && !parts.iter().any(|part| text::fold(part).starts_with("out")) {
        parts.push("out".into());
    }
    parts.join(", ")
}
