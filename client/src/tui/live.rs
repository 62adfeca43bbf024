//! A table being played or watched.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use rollbook_protocol::game::Games;
use rollbook_protocol::view::{About, View};
use rollbook_protocol::{InputId, Refusal};

use super::desk::{Desk, Request};
use super::scene::{Page, Scene};
use super::tale::Tale;
use crate::Update;

pub(super) struct Live {
    pub scene: Scene,
    pub desk: Desk,
    pub invite: String,
    /// Why the server is out of reach.
    pub lost: Option<String>,
    /// What the audit found, once the game has ended.
    pub verdict: Option<String>,
    /// The server's clock.
    pub now: u64,
    /// The deadline that the bell has rung for.
    warned: Option<u64>,
}

/// Ctrl-C, whatever is going on.
pub(super) fn is_interrupt(key: KeyEvent) -> bool {
    (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL)
}

impl Live {
    pub fn new(games: &Games, about: About, view: View, invite: String) -> Self {
        let scene = Scene::new(games, about, Tale::new(Vec::new(), view));
        let desk = Desk::default();
        Self { scene, desk, invite, lost: None, verdict: None, now: 0, warned: None }
    }

    /// `newest` is the session's view, which may be ahead of the update.
    pub fn update(&mut self, update: Update, newest: &View, now: u64) {
        let tale = &mut self.scene.tale;
        match update {
            Update::Entry(entry) => tale.add(entry, &newest.table, now),
            Update::Retold(entries) => tale.retell(entries),
            Update::View => tale.add_view(newest),
            Update::Chat(message) => self.scene.chat.add(message),
            Update::Answer { id, result } => {
                let request = self.desk.unanswered.remove(&id);
                if let Err(refusal) = result {
                    self.refuse(request, refusal);
                }
            }
            Update::Lost { why } => self.lost = Some(why),
            Update::Back => self.lost = None,
            Update::Over => {}
        }
        self.tick(now);
    }

    pub fn tick(&mut self, now: u64) {
        self.now = now;
        self.scene.tale.advance(now);
        self.desk.see(self.scene.tale.view());
    }

    /// Notes what the session made of a request.
    pub fn sent(&mut self, request: Request, sent: Result<InputId, Refusal>) {
        match sent {
            Ok(id) => _ = self.desk.unanswered.insert(id, request),
            Err(refusal) => self.refuse(Some(request), refusal),
        }
    }

    /// A refusal speaks of the table as it is now, so the screen catches up with that.
    fn refuse(&mut self, request: Option<Request>, refusal: Refusal) {
        if matches!(request, Some(Request::Act { .. })) {
            self.scene.tale.skip();
        }
        self.desk.refuse(request, refusal, self.scene.tale.view());
    }

    /// Whether the rolls being shown have ended the question on screen. Other people's need not.
    pub fn is_between_prompts(&self) -> bool {
        let asked = |view: &View| view.you.as_ref().map(|you| (you.prompt, you.your_move));
        let tale = &self.scene.tale;
        let has_question = tale.view().you.as_ref().is_some_and(|you| you.question.is_some());
        tale.is_rolling() && (!has_question || asked(tale.view()) != asked(tale.newest_view()))
    }

    /// Whether time is running out for this player.
    pub fn must_hurry(&self) -> bool {
        let view = self.scene.tale.newest_view();
        view.you.as_ref().is_some_and(|you| you.your_move)
            && self.lost.is_none()
            && view.table.warn_at().is_some_and(|at| at <= self.now)
    }

    /// True once for each deadline that the player must hurry for.
    pub fn rings_bell(&mut self) -> bool {
        let deadline = self.scene.tale.newest_view().table.timer.deadline;
        self.must_hurry() && std::mem::replace(&mut self.warned, deadline) != deadline
    }

    pub fn handle(&mut self, event: Event) -> Option<Request> {
        let view = self.scene.tale.view();
        match event {
            Event::Key(key) if is_interrupt(key) => return Some(Request::Quit),
            Event::Key(key) if view.you.is_some() => return self.press(key),
            Event::Key(key) => match key.code {
                KeyCode::Char('q') => return Some(Request::Quit),
                KeyCode::Char(' ') | KeyCode::Enter => self.scene.tale.skip(),
                _ => self.scene.press(key),
            },
            Event::Paste(text) if view.you.is_some() => self.desk.paste(&text, view),
            _ => {}
        }
        None
    }

    fn press(&mut self, key: KeyEvent) -> Option<Request> {
        use KeyCode::{BackTab, Char, Down, Enter, Esc, F, Left, PageDown, PageUp, Right, Tab, Up};
        let is_idle = self.desk.is_idle();
        let is_reading = is_idle && self.scene.page != Page::Table;
        match key.code {
            PageUp | PageDown | BackTab | F(1) => self.scene.press(key),
            Up | Down if is_reading => self.scene.press(key),
            Left | Right
                if is_idle || self.desk.selected.is_some() && self.desk.line.is_empty() =>
            {
                self.scene.press(key);
            }
            Char('?') | Esc if is_idle => {
                self.desk.notice = None;
                self.scene.press(key);
            }
            Char('d') if is_idle && key.modifiers == KeyModifiers::CONTROL => {
                return Some(Request::Quit);
            }
            Char(' ') if self.desk.is_idle() => self.scene.tale.skip(),
            Enter | Tab | Up | Down if is_idle && self.is_between_prompts() => {
                self.scene.tale.skip()
            }
            _ => match self.desk.press(key, self.scene.tale.view()) {
                Some(Request::Help) => self.scene.open(Page::Help),
                request => return request,
            },
        }
        None
    }
}
