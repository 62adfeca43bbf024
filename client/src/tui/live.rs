//! A table being played or watched.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use rollbook_protocol::Refusal;
use rollbook_protocol::game::Games;
use rollbook_protocol::view::{About, Phase, View};

use super::composer::Composer;
use super::paced_story::PacedStory;
use super::scene::{Page, Scene};
use crate::Update;
use crate::story::Story;
use crate::ui::bookmark::Comeback;
use crate::ui::outgoing::{Outgoing, REPEAT_MS, Report};
use crate::ui::slash::Request;
use crate::ui::{rematch, wording};

pub(super) struct LiveTable {
    pub scene: Scene,
    pub composer: Composer,
    pub invite: String,
    pub outgoing: Outgoing,
    /// Why the server is out of reach, and since when.
    pub lost: Option<(String, u64)>,
    /// What the audit found, once the game has ended.
    pub verdict: Option<String>,
    /// The server's clock.
    pub now: u64,
    /// The deadline that the bell has rung for.
    warned: Option<u64>,
    /// When the last key sent something, or was an Enter that repeated one that did.
    sent_at: Option<u64>,
}

/// Ctrl-C, whatever is going on.
pub(super) fn is_interrupt(key: KeyEvent) -> bool {
    (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL)
}

impl LiveTable {
    pub fn new(games: &Games, about: About, view: View, invite: String) -> Self {
        let scene = Scene::new(games, about, PacedStory::new(Vec::new(), view));
        let (composer, outgoing, lost, verdict, warned, sent_at) = Default::default();
        Self { scene, composer, outgoing, invite, lost, verdict, now: 0, warned, sent_at }
    }

    pub fn come_back(&mut self, Comeback { missed, post, unsent }: Comeback) {
        self.scene.story.left_off = missed.as_ref().map(|missed| missed.after);
        let mut notes: Vec<String> = missed.map(|missed| missed.headline).into_iter().collect();
        if let Some(words) = unsent {
            notes.push("The move below was never sent. Enter sends it, and Esc drops it.".into());
            self.composer.offer_again(words, self.scene.story.view());
        }
        self.composer.report(Report { notes, post: Some(post) });
    }

    /// Countdowns stand still while the server is out of reach.
    pub fn countdown_now(&self) -> u64 {
        self.lost.as_ref().map_or(self.now, |(_, since)| *since)
    }

    /// `newest` is the session's view, which may be ahead of the update.
    pub fn update(&mut self, update: Update, newest: &View, now: u64) {
        let story = &mut self.scene.story;
        match update {
            Update::Entry(entry) => story.add(entry, &newest.table, now),
            Update::Retold(entries) => story.retell(entries),
            Update::View => story.add_view(newest),
            Update::Chat(message) => self.scene.chat.add(message),
            Update::Answer { id, result } => {
                let request = self.outgoing.answered(id, result.is_err());
                if let Err(refusal) = result {
                    self.refuse(request, refusal);
                }
            }
            Update::Lost { why } => self.lost = Some((why, now)),
            Update::Back => {
                self.lost = None;
                story.left_off = story.entries().last().map(|entry| entry.seq);
            }
            Update::Over => {}
        }
        self.tick(now);
    }

    pub fn tick(&mut self, now: u64) {
        self.now = now;
        self.scene.story.advance(now);
        self.composer.see(self.scene.story.view());
    }

    /// A refusal speaks of the table as it is now, so the screen catches up with that.
    pub fn refuse(&mut self, request: Option<Request>, refusal: Refusal) {
        if matches!(request, Some(Request::Act { .. })) {
            self.scene.story.skip();
        }
        self.composer.refuse(request, refusal, self.scene.story.view());
    }

    /// Whether the rolls being shown have ended the question on screen. Other people's need not.
    pub fn is_between_prompts(&self) -> bool {
        let asked = |view: &View| {
            view.you.as_ref().map(|you| (you.prompt, you.your_move, view.table.phase))
        };
        let story = &self.scene.story;
        let has_question = story.view().you.as_ref().is_some_and(|you| you.question.is_some());
        story.is_rolling() && (!has_question || asked(story.view()) != asked(story.newest_view()))
    }

    /// Whether a hold has lasted long enough to be worth showing.
    pub fn is_held(&self) -> bool {
        let hold = self.scene.story.view().table.hold.as_ref();
        hold.is_some_and(|hold| hold.since.saturating_add(wording::HOLD_SHOWN_MS) <= self.now)
    }

    pub fn show_proof(&mut self, number: Option<usize>, story: &Story) {
        self.scene.open(Page::Dice);
        self.scene.read_dice(story.state(), &story.records);
        if let Err(refusal) = self.scene.dice.choose(number) {
            self.refuse(None, refusal);
        }
    }

    /// Whether the viewer can open a rematch, or join one that has been announced.
    pub fn can_rematch(&self) -> bool {
        let view = self.scene.story.view();
        let is_announced = rematch::announced(self.scene.chat.messages()).next().is_some();
        view.table.phase == Phase::Finished
            && view.you.as_ref().is_some_and(|you| you.host || is_announced)
    }

    fn rematch(&mut self) -> Option<Request> {
        if self.can_rematch() {
            return Some(Request::Rematch);
        }
        self.refuse(None, "The host opens a rematch, once the game has ended.".into());
        None
    }

    /// Whether time is running out for this player.
    pub fn must_hurry(&self) -> bool {
        let view = self.scene.story.newest_view();
        view.you.as_ref().is_some_and(|you| you.your_move)
            && self.lost.is_none()
            && view.table.warn_at().is_some_and(|at| at <= self.now)
    }

    /// True once for each deadline that the player must hurry for.
    pub fn rings_bell(&mut self) -> bool {
        let deadline = self.scene.story.newest_view().table.timer.deadline;
        self.must_hurry() && std::mem::replace(&mut self.warned, deadline) != deadline
    }

    pub fn handle(&mut self, event: Event) -> Option<Request> {
        let view = self.scene.story.view();
        match event {
            Event::Key(key) if is_interrupt(key) => return Some(Request::Quit),
            Event::Key(key) if view.you.is_some() => return self.press(key),
            Event::Key(key) => match key.code {
                KeyCode::Char('q') => return Some(Request::Quit),
                KeyCode::Char(' ') | KeyCode::Enter => self.scene.story.skip(),
                _ => self.scene.press(key),
            },
            Event::Paste(text) if view.you.is_some() => self.composer.paste(&text, view),
            _ => {}
        }
        None
    }

    fn press(&mut self, key: KeyEvent) -> Option<Request> {
        use KeyCode::{BackTab, Char, Down, Enter, Esc, F, Left, PageDown, PageUp, Right, Tab, Up};
        // A second Enter would land on whatever the first has brought up.
        let is_bounce = self.sent_at.take().is_some_and(|at| self.now < at + REPEAT_MS);
        if is_bounce && key.code == Enter {
            self.sent_at = Some(self.now);
            return None;
        }
        let is_idle = self.composer.is_idle();
        let is_reading = is_idle && self.scene.page != Page::Table;
        match key.code {
            PageUp | PageDown | BackTab | F(1) => self.scene.press(key),
            Up | Down if is_reading => self.scene.press(key),
            Left | Right
                if is_idle || self.composer.selected.is_some() && self.composer.line.is_empty() =>
            {
                self.scene.press(key);
            }
            Char('?') | Esc if is_idle => {
                self.composer.notice = None;
                self.scene.press(key);
            }
            Char('d') if is_idle && key.modifiers == KeyModifiers::CONTROL => {
                return Some(Request::Quit);
            }
            Char('r') if key.modifiers == KeyModifiers::CONTROL => return self.rematch(),
            Char(' ') if self.composer.is_idle() => self.scene.story.skip(),
            Enter | Tab | Up | Down if is_idle && self.is_between_prompts() => {
                self.scene.story.skip()
            }
            _ => match self.composer.press(key, self.scene.story.view(), &self.scene.chat) {
                Some(Request::Help) => self.scene.open(Page::Help),
                Some(Request::Status) => self.scene.open(Page::Board),
                Some(Request::Rematch) => return self.rematch(),
                request => {
                    self.sent_at = request.as_ref().map(|_| self.now);
                    return request;
                }
            },
        }
        None
    }
}
