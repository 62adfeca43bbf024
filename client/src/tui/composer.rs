//! What a member is typing or picking, and what becomes of it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use rollbook_protocol::view::{Phase, View};
use rollbook_protocol::wire::Channel;
use rollbook_protocol::{MemberId, Refusal, RefusalKind, text};

use super::chat::Chat;
use super::editor::{Editor, MOST_BYTES};
use super::picker::{Choice, Picker};
use crate::ui::confirm;
use crate::ui::outgoing::{Report, takes_post};
use crate::ui::slash::{self, Request};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Move,
    Chat(Channel),
    Post,
}

#[derive(Debug, PartialEq)]
pub(super) enum Notice {
    Refused(Refusal),
    /// `y` sends the line after all. Enter does not, or pressing it twice would confirm.
    Confirm,
    Note(String),
}

#[derive(Default)]
pub(super) struct Composer {
    pub mode: Mode,
    pub line: Editor,
    pub post: Editor,
    message: Editor,
    /// The highlighted choice's line. A place in the list could come to mean another move.
    pub selected: Option<String>,
    /// The prompt that was on screen when this move was begun.
    pub began_at: Option<u32>,
    /// The line is a refused one. It can be mended, but typing begins a new one.
    pub is_returned: bool,
    pub notice: Option<Notice>,
    /// The prompt and the phase that the latest refusal spoke of.
    refused_at: Option<(u32, Phase)>,
    last_private: Option<MemberId>,
}

fn prompt(view: &View) -> u32 {
    view.you.as_ref().map_or(view.table.prompt, |you| you.prompt)
}

impl Composer {
    pub fn editor(&self) -> &Editor {
        match self.mode {
            Mode::Move => &self.line,
            Mode::Chat(_) => &self.message,
            Mode::Post => &self.post,
        }
    }

    fn editor_mut(&mut self) -> &mut Editor {
        match self.mode {
            Mode::Move => &mut self.line,
            Mode::Chat(_) => &mut self.message,
            Mode::Post => &mut self.post,
        }
    }

    /// Nothing is being typed or picked.
    pub fn is_idle(&self) -> bool {
        self.mode == Mode::Move && self.line.is_empty() && self.selected.is_none()
    }

    /// Whether the line was begun for a prompt that has closed.
    pub fn is_late(&self, view: &View) -> bool {
        self.began_at.is_some_and(|began| began != prompt(view))
            && view.you.iter().flat_map(|you| &you.question).any(|asked| {
                let begun = text::fold(self.line.text());
                asked
                    .verbs
                    .iter()
                    .any(|verb| verb.name.starts_with(&begun) || begun.starts_with(&verb.name))
            })
    }

    /// A highlight is no answer to the next prompt, and a refusal says nothing of it.
    pub fn see(&mut self, view: &View) {
        let is_stale = |notice: &mut Notice| match (notice, self.refused_at) {
            (Notice::Refused(refusal), Some((at, phase))) => {
                // The prompt that made a move late may be shown only after its refusal.
                phase != view.table.phase
                    || (at != prompt(view) && refusal.kind != RefusalKind::Late)
            }
            _ => false,
        };
        self.notice.take_if(is_stale);
        if self.line.is_empty() && self.began_at.is_some_and(|began| began != prompt(view)) {
            (self.selected, self.began_at) = (None, None);
        }
    }

    pub fn paste(&mut self, text: &str, view: &View) {
        (self.notice, self.selected) = (None, None);
        self.type_over();
        if !self.editor_mut().insert(text) {
            let reason = format!("That is too long to paste: the limit is {MOST_BYTES} bytes.");
            self.show_refusal(reason.into(), view);
        }
        self.note_beginning(view);
    }

    pub fn press(&mut self, key: KeyEvent, view: &View, chat: &Chat) -> Option<Request> {
        match (self.notice.take(), key.code) {
            (Some(Notice::Confirm), KeyCode::Char('y' | 'Y')) => {
                let request = self.act(view);
                self.note_beginning(view);
                return Some(request);
            }
            (Some(Notice::Confirm), KeyCode::Char('n' | 'N')) => {
                return self.press(KeyCode::Esc.into(), view, chat);
            }
            _ => {}
        }
        let mut request = None;
        if key.code.as_char().is_some_and(|c| c != ' ') && key.modifiers != KeyModifiers::CONTROL {
            self.type_over();
        }
        self.is_returned &= self.mode != Mode::Move || matches!(key.code, KeyCode::Char('t' | 'p'));
        match (key.code, key.modifiers == KeyModifiers::CONTROL, self.mode) {
            (KeyCode::Char('t'), true, _) => self.mode = self.next_channel(view),
            (KeyCode::Char('p'), true, Mode::Move | Mode::Chat(_)) => self.mode = Mode::Post,
            (KeyCode::Char('p'), true, _) | (KeyCode::Enter, _, Mode::Post) => {
                self.mode = Mode::Move
            }
            (KeyCode::Esc, _, Mode::Move) => _ = self.take_line(),
            (KeyCode::Esc, ..) => self.mode = Mode::Move,
            (KeyCode::Enter, _, Mode::Chat(to)) => {
                let text = self.message.take();
                // Staying in the chat would make it too easy to type a secret move into it.
                self.mode = Mode::Move;
                request = (!text.trim().is_empty()).then_some(Request::Say { to, text });
            }
            (KeyCode::Enter, ..) => request = self.enter(view, chat),
            (KeyCode::Down, _, Mode::Move) => self.select(view, true),
            (KeyCode::Up, _, Mode::Move) => self.select(view, false),
            (KeyCode::Tab, _, Mode::Move) => self.complete(view),
            _ => {
                self.editor_mut().press(key);
                self.selected = None;
            }
        }
        self.note_beginning(view);
        request
    }

    fn type_over(&mut self) {
        if self.mode == Mode::Move && std::mem::take(&mut self.is_returned) {
            self.take_line();
            self.began_at = None;
        }
    }

    fn note_beginning(&mut self, view: &View) {
        let has_begun = !self.line.is_empty() || self.selected.is_some();
        self.began_at = has_begun.then(|| self.began_at.unwrap_or(prompt(view)));
    }

    fn next_channel(&self, view: &View) -> Mode {
        let team = view.you.as_ref().is_some_and(|you| you.has_team).then_some(Channel::Team);
        let channels = [Some(Channel::Table), team, self.last_private.map(Channel::Private)];
        let modes: Vec<Mode> = channels.into_iter().flatten().map(Mode::Chat).collect();
        let next = modes.iter().position(|mode| *mode == self.mode).map_or(0, |at| at + 1);
        modes.get(next).copied().unwrap_or_default()
    }

    fn choices(&self, view: &View) -> (Vec<Choice>, Option<usize>) {
        let choices = Picker::new(view, self.line.text()).choices;
        let at = choices.iter().position(|choice| Some(&choice.line) == self.selected.as_ref());
        (choices, at)
    }

    fn select(&mut self, view: &View, down: bool) {
        let (choices, at) = self.choices(view);
        let next = match down {
            true => at.map(|at| at + 1).filter(|&at| at < choices.len()).unwrap_or(0),
            false => at.filter(|&at| at > 0).unwrap_or(choices.len()).saturating_sub(1),
        };
        self.selected = choices.get(next).map(|choice| choice.line.clone());
    }

    fn complete(&mut self, view: &View) {
        let (choices, at) = self.choices(view);
        if let Some(choice) = choices.get(at.unwrap_or(0)) {
            self.fill(choice);
        }
    }

    fn fill(&mut self, choice: &Choice) {
        let line = choice.line.as_str();
        self.line.set(if choice.is_last { line.trim_end_matches([',', ' ']) } else { line });
        self.selected = None;
    }

    /// Only what was picked or typed in full is sent. Anything less is completed first.
    fn enter(&mut self, view: &View, chat: &Chat) -> Option<Request> {
        let (choices, at) = self.choices(view);
        if let Some(choice) = at.map(|at| &choices[at]) {
            self.fill(choice);
            return if choice.is_last { self.send(view, chat) } else { None };
        }
        if self.selected.take().is_some() {
            return None;
        }
        let typed = self.line.text().trim();
        let is_whole = match slash::read(view, typed) {
            Some(Ok(Request::Join(name))) => !name.is_empty() || view.table.room.is_some(),
            Some(read) => read.is_ok(),
            None => view.parse_with_post(typed).is_ok_and(|(read, text)| {
                let has_post = text.is_some() || !self.post.is_empty();
                view.verbs().any(|verb| verb.name == read.verb && (has_post || !verb.needs_post))
            }),
        };
        match choices.as_slice() {
            _ if is_whole => return self.send(view, chat),
            [] if self.lacks_a_later_part(view) => self.line.set(format!("{typed}, ")),
            [] if !typed.is_empty() => return self.send(view, chat),
            [only] if !typed.is_empty() => self.fill(only),
            _ => {
                match choices.iter().find(|choice| text::fold(&choice.line) == text::fold(typed)) {
                    Some(exact) => self.fill(exact),
                    None => self.select(view, true),
                }
            }
        }
        None
    }

    /// As `health Ann, -30` lacks its reason.
    fn lacks_a_later_part(&self, view: &View) -> bool {
        let hints = |line: &str| Picker::new(view, line).hints;
        let (now, next) = (hints(self.line.text()), hints(&format!("{}, ", self.line.text())));
        !now.is_empty() && !next.is_empty() && now != next
    }

    fn take_line(&mut self) -> String {
        self.selected = None;
        self.line.take()
    }

    fn send(&mut self, view: &View, chat: &Chat) -> Option<Request> {
        let request = match slash::read(view, self.line.text()) {
            Some(Ok(Request::Say { to, text })) => self.say(to, &text),
            Some(Ok(Request::Post(text))) => {
                match text.is_empty() {
                    true => self.mode = Mode::Post,
                    false => self.post.set(text),
                }
                None
            }
            Some(Ok(request)) => Some(request),
            Some(Err(refusal)) => {
                self.show_refusal(refusal, view);
                return None;
            }
            None => {
                let read = view.parse(self.line.text()).ok();
                if read.and_then(|read| confirm::question(view, chat.messages(), &read)).is_none() {
                    return Some(self.act(view));
                }
                self.notice = Some(Notice::Confirm);
                return None;
            }
        };
        self.take_line();
        request
    }

    /// With nothing to say yet, it opens the channel.
    fn say(&mut self, to: Channel, text: &str) -> Option<Request> {
        if let Channel::Private(member) = to {
            self.last_private = Some(member);
        }
        let text = text.trim().to_owned();
        if text.is_empty() {
            self.mode = Mode::Chat(to);
        }
        (!text.is_empty()).then_some(Request::Say { to, text })
    }

    fn act(&mut self, view: &View) -> Request {
        let has_post = takes_post(view, self.line.text());
        let post = if has_post { self.post.take() } else { String::new() };
        let prompt = self.began_at.unwrap_or(prompt(view));
        Request::Act { words: self.take_line(), prompt, post }
    }

    pub fn report(&mut self, report: Report) {
        if let Some(post) = report.post.filter(|_| self.post.is_empty()) {
            self.post.set(post);
        }
        if !report.notes.is_empty() {
            self.notice = Some(Notice::Note(report.notes.join(" ")));
        }
    }

    /// Puts a move back on the line, to be sent again, mended or typed over.
    pub fn offer_again(&mut self, words: String, view: &View) {
        if self.is_idle() {
            self.line.set(words);
            self.is_returned = true;
            self.note_beginning(view);
        }
    }

    /// Gives back what was written, unless something else has been begun since.
    pub fn refuse(&mut self, request: Option<Request>, refusal: Refusal, view: &View) {
        match request {
            Some(Request::Act { words, post, .. }) => {
                if self.post.is_empty() {
                    self.post.set(post);
                }
                self.offer_again(words, view);
            }
            Some(Request::Say { to, text }) if self.message.is_empty() => {
                self.message.set(text);
                if self.is_idle() {
                    self.mode = Mode::Chat(to);
                }
            }
            _ => {}
        }
        self.show_refusal(refusal, view);
    }

    fn show_refusal(&mut self, refusal: Refusal, view: &View) {
        self.notice = Some(Notice::Refused(refusal));
        self.refused_at = Some((prompt(view), view.table.phase));
    }
}
