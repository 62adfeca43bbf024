//! What is printed as a table goes on.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use rollbook_protocol::InputId;
use rollbook_protocol::game::Prompt;
use rollbook_protocol::text::one_line;
use rollbook_protocol::view::Phase;
use serde_json::{Value, json};

use crate::cli::{Failure, out, show};
use crate::{Session, Update};

/// A line that is finished this soon after a new prompt was not typed in answer to it.
const READING_TIME: Duration = Duration::from_secs(1);

/// The parts of a view that are worth printing again when they change.
#[derive(Clone, PartialEq)]
struct Shown {
    phase: Phase,
    round: Option<u32>,
    prompt: u32,
    paused: bool,
    your_move: bool,
    question: Option<Prompt>,
    is_member: bool,
}

impl Shown {
    fn of(session: &Session) -> Self {
        let (table, you) = (&session.view().table, session.view().you.as_ref());
        Self {
            phase: table.phase,
            round: table.board.as_ref().map(|board| board.round),
            prompt: you.map_or(table.prompt, |you| you.prompt),
            paused: table.paused.is_some(),
            your_move: you.is_some_and(|you| you.your_move),
            question: you.filter(|you| you.your_move).and_then(|you| you.question.clone()),
            is_member: you.is_some(),
        }
    }
}

pub(super) struct Screen {
    json: bool,
    shown: Option<Shown>,
    /// The last entry printed. The view may be ahead of it.
    told: u64,
    /// A prompt that closed while it waited on this player, and when.
    missed: Option<(u32, Instant)>,
    /// The deadline that was warned of.
    warned: Option<u64>,
    /// Things sent that have not been answered.
    pub unanswered: usize,
    /// It goes with the next move.
    pub post: Option<String>,
    /// The move that carries it. If that is refused, the post is kept.
    pub posting: Option<InputId>,
}

impl Screen {
    pub fn new(json: bool, session: &Session) -> Self {
        let screen = Self {
            json,
            shown: None,
            told: 0,
            missed: None,
            warned: None,
            unanswered: 0,
            post: None,
            posting: None,
        };
        let about = session.about();
        let mut lines = vec![show::heading(about)];
        lines.extend(show::facts(&about.rules_card));
        if session.view().you.is_some() {
            lines.push(
                "Type a move and press Enter. /say TEXT chats, and /help lists the rest.".into(),
            );
        }
        screen.emit("table", json!({ "about": about }), lines.into_iter().chain([String::new()]));
        screen
    }

    pub fn emit(&self, kind: &str, fields: Value, lines: impl IntoIterator<Item = String>) {
        if self.json {
            out::json(&show::merged(fields, json!({ "type": kind })));
        } else {
            out::lines(lines);
        }
    }

    pub fn say(&self, kind: &str, text: String) {
        self.emit(kind, json!({ "text": text }), [text.clone()]);
    }

    pub fn refuse(&self, failure: &Failure) {
        self.emit("refused", failure.json(), [format!("Refused: {}", failure.text())]);
    }

    pub fn status(&self, session: &Session, lines: Vec<String>) {
        let status = show::status_json(session.about(), session.view(), Some(session.now()));
        self.emit("status", status, lines);
    }

    /// The prompt that a line typed just now answers.
    pub fn prompt(&self) -> u32 {
        let just_missed = self.missed.filter(|(_, at)| at.elapsed() < READING_TIME);
        let just_missed = just_missed.filter(|_| std::io::stdin().is_terminal());
        just_missed.map(|(prompt, _)| prompt).or(self.shown.as_ref().map(|s| s.prompt)).unwrap_or(0)
    }

    pub fn show(&mut self, update: Update, session: &Session) {
        match update {
            Update::Entry(entry) => {
                self.told = entry.seq;
                self.emit("entry", show::entry_json(&entry), show::entry(&entry));
            }
            Update::View if self.told == session.view().table.seq => self.show_view(session),
            Update::Chat(message) => {
                self.emit("chat", json!(message), [show::chat(&message, &session.view().table)]);
            }
            Update::Answer { id, result } => {
                if self.posting == Some(id) && result.is_ok() {
                    self.post = None;
                }
                self.unanswered = self.unanswered.saturating_sub(1);
                match result {
                    Ok(seq) => self.emit("accepted", json!({ "seq": seq }), []),
                    Err(refusal) => self.refuse(&refusal.into()),
                }
            }
            Update::Lost { why } => {
                self.say("lost", format!("Lost the server ({why}). Reconnecting…"));
            }
            Update::Back => self.say("back", "Reconnected.".into()),
            _ => {}
        }
    }

    fn show_view(&mut self, session: &Session) {
        let (view, now, shown) = (session.view(), Some(session.now()), Shown::of(session));
        let before = self.shown.replace(shown.clone());
        if before.as_ref() == Some(&shown) {
            return;
        }
        let mut lines = Vec::new();
        if let Some(before) = &before {
            if before.your_move && before.prompt != shown.prompt && self.unanswered == 0 {
                self.missed = Some((before.prompt, Instant::now()));
            }
            if before.is_member && !shown.is_member {
                lines.push("You no longer have a place at this table, and are watching.".into());
            }
        }
        let is_new_prompt = before.as_ref().is_none_or(|before| before.prompt != shown.prompt);
        let is_new_round = before.is_none_or(|b| (b.round, b.phase) != (shown.round, shown.phase));
        if let Some(board) = view.table.board.as_ref().filter(|_| is_new_round) {
            lines.extend(show::board(board, view).iter().map(|line| format!("  | {line}")));
        }
        match &view.you {
            Some(you) if you.your_move => lines.extend(show::question(view, now)),
            Some(you) if you.host && shown.phase == Phase::Lobby => {
                let link = session.invite_link();
                lines
                    .push(format!("Invite people with {link} and type `start` once all are here."));
            }
            _ if shown.phase == Phase::Finished => {}
            _ => lines.push(show::standing(&view.table, now)),
        }
        let optional = view.you.as_ref().filter(|you| is_new_prompt && !you.your_move);
        if let Some(asked) = optional.and_then(|you| you.question.as_ref()) {
            lines.push(format!("Optional: {} (/help lists how)", one_line(&asked.question)));
        }
        self.status(session, lines);
    }

    /// How long until this player is due a warning.
    pub fn warn_in(&self, session: &Session) -> Option<Duration> {
        let view = session.view();
        let is_waited_on = view.you.as_ref().is_some_and(|you| you.your_move);
        let is_due =
            is_waited_on && session.is_connected() && self.warned != view.table.timer.deadline;
        let at = view.table.warn_at().filter(|_| is_due)?;
        Some(Duration::from_millis(at.saturating_sub(session.now())))
    }

    pub fn warn(&mut self, session: &Session) {
        let view = session.view();
        self.warned = view.table.timer.deadline;
        let left = show::time_left(view.table.time_left_ms(session.now()).unwrap_or(0));
        let question = view.you.as_ref().and_then(|you| you.question.as_ref());
        let default = question.map(|asked| one_line(&asked.default)).filter(|d| !d.is_empty());
        let default = default.map(|default| format!(" If you say nothing: {default}"));
        self.say(
            "warning",
            format!("Hurry: {left} left for your move.{}", default.unwrap_or_default()),
        );
    }
}
