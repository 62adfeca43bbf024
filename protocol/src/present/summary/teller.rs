//! Chooses and orders what a summary says, from a table's story.

use super::page::Page;
use super::recap::Recap;
use super::{Format, Wanted, standings};
use crate::game::Tone;
use crate::present::chat::ChatMessage;
use crate::present::story::Line;
use crate::present::view::{About, TableView};
use crate::record::Pace;
use crate::{Refusal, text};

#[derive(Clone, Copy)]
pub(super) struct Post<'a> {
    pub message: &'a ChatMessage,
    pub is_narration: bool,
}

pub(super) struct Teller {
    wanted: Wanted,
    has_ended: bool,
    is_slow: bool,
    page: Page,
    recap: Option<Recap>,
    round: u32,
    /// The table as the wanted round began, and as it ended.
    before: Option<TableView>,
    after: Option<TableView>,
}

pub(super) fn is_heading(line: &Line) -> bool {
    line.tone == Tone::Round && !line.secret
}

impl Teller {
    pub fn new(about: &About, has_ended: bool, wanted: Wanted) -> Self {
        let mut page = Page::new(wanted.format, wanted.split);
        page.title(&format!("{}, table {}", about.title, about.table));
        let (is_slow, recap) = (about.pace != Pace::Live, wanted.recap.then(Recap::default));
        Self { wanted, has_ended, is_slow, page, recap, round: 0, before: None, after: None }
    }

    pub fn is_past_round(&self) -> bool {
        self.wanted.round.is_some_and(|wanted| self.round > wanted)
    }

    fn is_in_round(&self) -> bool {
        self.wanted.round.is_none_or(|wanted| self.round == wanted)
    }

    /// `at_headings` is the table just before each heading among `lines`, if that is known.
    pub fn entry(&mut self, lines: &[Line], mut post: Option<Post>, at_headings: &[TableView]) {
        // The sentence that follows a roll names the choice too.
        let is_told = |line: &&Line| !line.choice && (!line.secret || self.has_ended);
        let lines: Vec<&Line> = lines.iter().filter(is_told).collect();
        let mut headings = lines.iter().filter(|line| is_heading(line));
        for (index, passage) in lines.split(|line| is_heading(line)).enumerate() {
            if let Some(earlier) = index.checked_sub(1) {
                self.begin_round(headings.next().copied(), at_headings.get(earlier));
            }
            let (post, is_in_round) = (post.take(), self.is_in_round());
            match &mut self.recap {
                _ if !is_in_round => {}
                Some(recap) => recap.note(passage),
                None => self.passage(post, passage),
            }
        }
    }

    fn begin_round(&mut self, heading: Option<&Line>, table: Option<&TableView>) {
        if self.wanted.round == Some(self.round) {
            self.after = table.cloned();
        }
        self.round += 1;
        if self.wanted.round == Some(self.round) {
            self.before = table.cloned();
        }
        let has_headings = self.wanted.round.is_some() || !self.wanted.recap;
        if let Some(heading) = heading.filter(|_| has_headings && self.is_in_round()) {
            self.page.heading(&heading.text);
        }
    }

    /// Each sentence, which says what was chosen, comes before the rolls that led up to it. On a
    /// forum they all go into one spoiler.
    fn passage(&mut self, post: Option<Post>, lines: &[&Line]) {
        if let Some(Post { message: ChatMessage { name, text: Some(text), .. }, is_narration }) =
            post
        {
            let writes = format!("{} writes:", text::in_place(name.as_str()));
            self.page.post(if is_narration { "The host narrates:" } else { &writes }, text);
        }
        let in_one_spoiler = self.wanted.format == Format::BbCode;
        let mut rolls = Vec::new();
        for line in lines {
            if line.roll.is_some() {
                rolls.push(line.text.as_str());
                continue;
            }
            if line.tone == Tone::Result || (line.tone == Tone::Table && !in_one_spoiler) {
                self.page.rolls(&std::mem::take(&mut rolls));
            }
            match line.tone {
                Tone::Result => self.page.strong(&line.text),
                _ => self.page.item(&line.text),
            }
            if !in_one_spoiler {
                self.page.rolls(&std::mem::take(&mut rolls));
            }
        }
        self.page.rolls(&rolls);
        self.page.allow_cut();
    }

    pub fn take(&mut self) -> String {
        self.page.take()
    }

    pub fn finish(mut self, now: &TableView) -> Result<String, Refusal> {
        if let Some(round) = self.wanted.round.filter(|&round| round > self.round) {
            let so_far = text::count(self.round, "round");
            return Err(format!("There is no round {round}: the table has had {so_far}.").into());
        }
        let then = if self.is_past_round() { self.after.as_ref() } else { Some(now) };
        match (self.recap, then) {
            (Some(recap), _) if self.wanted.round.is_some() => {
                recap.of_round(&mut self.page, self.before.as_ref(), then);
            }
            (Some(_), _) => Recap::of_game(&mut self.page, now),
            (None, Some(table)) => standings::write(&mut self.page, table),
            (None, None) => {}
        }
        if self.is_slow && !self.has_ended {
            standings::write_deadline(&mut self.page, now);
        }
        Ok(self.page.finish())
    }
}
