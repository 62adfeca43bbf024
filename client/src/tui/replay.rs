//! Stepping through a record, forwards and back.

use std::ops::ControlFlow;

use crossterm::event::{Event, KeyCode};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;
use rollbook_protocol::game::{Games, Tone};
use rollbook_protocol::record::{Mismatch, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::view::View;
use rollbook_protocol::wire::{Channel, ChatMessage};

use super::help;
use super::live::is_interrupt;
use super::paced_story::PacedStory;
use super::paint::{ACCENT, BOLD, DIM, PLAIN, key_hints, paint, piece, rule};
use super::scene::{Page, Scene, is_too_small};
use crate::Entry;
use crate::story::Story;
use crate::ui::wording;

pub(crate) struct Replay {
    scene: Scene,
    games: Games,
    records: Vec<Record>,
    /// It has taken in the entries up to `at`.
    replica: Replica,
    at: usize,
    /// A server's view of the end of a game that is not known here.
    last_view: Option<View>,
    pub(super) is_playing: bool,
}

impl Replay {
    /// Opens at entry `at`. `told` is a server's account of a game that is not known here.
    pub fn new(
        games: &Games,
        story: Story,
        told: Option<(Vec<Entry>, View)>,
        chat: Vec<ChatMessage>,
        at: u64,
    ) -> Result<Self, Mismatch> {
        let (entries, last_view) = told.unzip();
        let entries = entries.unwrap_or_else(|| story.entries(0, false).collect());
        let paced = PacedStory::new(entries, story.replica.view(None)?);
        let mut replay = Self {
            scene: Scene::new(games, story.state().about(), paced),
            games: games.clone(),
            at: story.records.len() - 1,
            records: story.records,
            replica: story.replica,
            last_view,
            is_playing: false,
        };
        let posts = chat.into_iter().filter(|said| matches!(said.channel, Channel::Post(_)));
        posts.for_each(|post| replay.scene.chat.add(post));
        replay.go(at as usize)?;
        Ok(replay)
    }

    fn last(&self) -> usize {
        self.records.len() - 1
    }

    /// No entry can be undone, so going back is going forwards from the start.
    fn go(&mut self, to: usize) -> Result<(), Mismatch> {
        let (to, mut next) = (to.min(self.last()), self.at + 1);
        if to < self.at {
            (self.replica, next) = (Replica::new(&self.games, &self.records[0])?, 0);
        }
        for record in &self.records[next..=to] {
            self.replica.accept(record)?;
        }
        self.at = to;
        let told = self.last_view.clone().filter(|_| to == self.last());
        self.scene.story.add_view(&told.map_or_else(|| self.replica.view(None), Ok)?);
        self.scene.story.skip();
        self.scene.open(self.scene.page);
        Ok(())
    }

    /// Goes to the nearest entry with a line in a wanted tone, or else to that end of the record.
    fn seek(&mut self, forwards: bool, wanted: fn(Tone) -> bool) -> Result<(), Mismatch> {
        let entries = self.scene.story.entries().iter();
        let stops = entries.filter(|entry| entry.lines.iter().any(|told| wanted(told.line.tone)));
        let mut stops = stops.map(|entry| entry.seq as usize);
        self.go(match forwards {
            true => stops.find(|&seq| seq > self.at).unwrap_or(self.last()),
            false => stops.rfind(|&seq| seq < self.at).unwrap_or(0),
        })
    }

    /// One step of playing by itself.
    pub(super) fn play_on(&mut self) -> Result<(), Mismatch> {
        self.seek(true, |_| true)?;
        self.is_playing = self.at < self.last();
        Ok(())
    }

    /// Breaks to quit.
    pub(super) fn handle(&mut self, event: Event) -> Result<ControlFlow<()>, Mismatch> {
        let Event::Key(key) = event else { return Ok(ControlFlow::Continue(())) };
        let was_playing = std::mem::take(&mut self.is_playing);
        match key.code {
            code if code == KeyCode::Char('q') || is_interrupt(key) => {
                return Ok(ControlFlow::Break(()));
            }
            KeyCode::Right | KeyCode::Enter => self.seek(true, |_| true)?,
            KeyCode::Left | KeyCode::Backspace => self.seek(false, |_| true)?,
            KeyCode::Up | KeyCode::Down if self.scene.page == Page::Dice => self.scene.press(key),
            KeyCode::Down => self.seek(true, |tone| tone == Tone::Round)?,
            KeyCode::Up => self.seek(false, |tone| tone == Tone::Round)?,
            KeyCode::Home => self.go(0)?,
            KeyCode::End => self.go(self.last())?,
            KeyCode::Char(' ') => self.is_playing = !was_playing,
            _ => self.scene.press(key),
        }
        Ok(ControlFlow::Continue(()))
    }

    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let buffer = frame.buffer_mut();
        if is_too_small(buffer) {
            return;
        }
        let [scene, panel] = Layout::vertical([Fill(1), Length(3)]).areas(buffer.area);
        self.scene.read_dice(self.replica.state(), &self.records);
        self.scene.draw(buffer, scene, piece("replay", ACCENT), help::REPLAYING);
        let (width, table) = (usize::from(panel.width), &self.scene.story.view().table);
        let place = piece(format!("Entry {} of {}", self.at, self.last()), BOLD);
        let done = 20 * self.at / self.last().max(1);
        let bar = vec![piece("█".repeat(done), ACCENT), piece("░".repeat(20 - done), DIM)];
        let keys = [
            ("←→", "step"),
            ("↑↓", "round"),
            ("Space", if self.is_playing { "stop" } else { "play" }),
            ("q", "quit"),
            ("Home End", "jump"),
            ("Tab", "pages"),
            ("?", "help"),
        ];
        let standing = piece(wording::state_of_play(table, None), PLAIN).into();
        paint(buffer, panel, [rule(vec![place], bar, width), standing, key_hints(&keys, width)]);
    }
}
