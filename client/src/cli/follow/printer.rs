//! What is printed as a table goes on.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use rollbook_protocol::MemberId;
use rollbook_protocol::game::Prompt;
use rollbook_protocol::text::one_line;
use rollbook_protocol::view::Phase;
use serde_json::{Value, json};

use crate::cli::{Failure, out, show};
use crate::ui::bookmark::Missed;
use crate::ui::wording;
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
    member: Option<MemberId>,
    is_ruling_due: bool,
    waits_for_host: bool,
    lacks_witness: bool,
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
            member: you.map(|you| you.member),
            is_ruling_due: you.and_then(|you| you.question.as_ref()).is_some_and(|asked| asked.due),
            waits_for_host: table.waits_for_host,
            lacks_witness: wording::lacks_witness(table),
        }
    }
}

pub(super) struct Printer {
    json: bool,
    shown: Option<Shown>,
    /// The prompt at the start, for a table that is held until after something is typed.
    first_prompt: u32,
    /// The last entry printed. The view may be ahead of it.
    told: u64,
    /// A prompt that closed while it waited on this player, and when.
    missed: Option<(u32, Instant)>,
    /// The deadline that was warned of.
    warned: Option<u64>,
    /// The hold that was told of, and whom it waited for then.
    hold: Option<(u64, Vec<MemberId>)>,
    /// What happened while this person was away. It is said before the first entry of that.
    news: Option<Missed>,
    /// Notes that would scroll away if they came before the history.
    pub after_history: Vec<String>,
}

impl Printer {
    pub fn new(json: bool, session: &Session, news: Option<Missed>) -> Self {
        let printer = Self {
            json,
            shown: None,
            first_prompt: Shown::of(session).prompt,
            told: 0,
            missed: None,
            warned: None,
            hold: None,
            news,
            after_history: Vec::new(),
        };
        let about = session.about();
        let mut lines = vec![show::heading(about)];
        lines.extend(show::facts(&about.rules_card));
        if session.view().you.is_some() {
            lines.push(
                "Type a move and press Enter. /say TEXT chats, and /help lists the rest.".into(),
            );
        }
        printer.emit("table", json!({ "about": about }), lines.into_iter().chain([String::new()]));
        printer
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
        let status =
            show::status_json(session.about(), session.view(), Some(session.countdown_now()));
        self.emit("status", status, lines);
    }

    /// The prompt that a line typed just now answers.
    pub fn prompt(&self) -> u32 {
        let just_missed = self.missed.filter(|(_, at)| at.elapsed() < READING_TIME);
        let just_missed = just_missed.filter(|_| std::io::stdin().is_terminal());
        just_missed
            .map(|(prompt, _)| prompt)
            .or(self.shown.as_ref().map(|s| s.prompt))
            .unwrap_or(self.first_prompt)
    }

    /// `is_sending`: something that this person sent has not been answered.
    pub fn show(&mut self, update: Update, session: &Session, is_sending: bool) {
        match update {
            Update::Entry(entry) => {
                if let Some(news) = self.news.take_if(|news| entry.seq > news.after) {
                    self.emit(
                        "note",
                        json!({ "text": news.headline }),
                        [format!("\n-- {}", news.headline)],
                    );
                }
                self.told = entry.seq;
                self.emit("entry", show::entry_json(&entry), show::entry(&entry));
            }
            Update::View if self.told == session.view().table.seq && !session.is_rereading() => {
                self.show_view(session, is_sending)
            }
            Update::Chat(message) => {
                self.emit("chat", json!(message), [show::chat(&message, &session.view().table)]);
            }
            Update::Answer { result: Ok(seq), .. } => {
                self.emit("accepted", json!({ "seq": seq }), [])
            }
            Update::Answer { result: Err(refusal), .. } => self.refuse(&refusal.into()),
            Update::Lost { why } => self.say("lost", wording::lost(&why)),
            Update::Back => self.say("back", "Reconnected.".into()),
            _ => {}
        }
    }

    fn show_view(&mut self, session: &Session, is_sending: bool) {
        let (view, now, shown) =
            (session.view(), Some(session.countdown_now()), Shown::of(session));
        if view.table.hold.is_some() {
            return;
        }
        let before = self.shown.replace(shown.clone());
        if self.hold.take().is_none() && before.as_ref() == Some(&shown) {
            return;
        }
        let mut lines = Vec::new();
        if let Some(before) = &before {
            if before.your_move && before.prompt != shown.prompt && !is_sending {
                self.missed = Some((before.prompt, Instant::now()));
            }
            match shown.member.and_then(|id| view.table.member(id)) {
                _ if before.member == shown.member => {}
                Some(own) => {
                    self.missed = None;
                    lines.push(format!("You are now {}.", own.name));
                }
                None => {
                    lines.push("You no longer have a place at this table, and are watching.".into())
                }
            }
        }
        let is_new_prompt = before.as_ref().is_none_or(|before| before.prompt != shown.prompt);
        let is_new_round = before.is_none_or(|b| (b.round, b.phase) != (shown.round, shown.phase));
        if let Some(board) = view.table.board.as_ref().filter(|_| is_new_round) {
            lines.extend(show::board(board, view).iter().map(|line| format!("  | {line}")));
        }
        match &view.you {
            Some(you) if you.your_move || shown.is_ruling_due => {
                lines.extend(show::question(view, now))
            }
            Some(you) if you.host && shown.phase == Phase::Lobby => {
                let link = session.invite_link();
                lines.extend(wording::witnesses(&view.table));
                lines
                    .push(format!("Invite people with {link} and type `start` once all are here."));
            }
            _ if shown.phase == Phase::Finished => lines.extend(show::placings(&view.table)),
            _ => lines.push(wording::state_of_play(&view.table, now)),
        }
        let optional =
            view.you.as_ref().filter(|you| is_new_prompt && !you.your_move && !shown.is_ruling_due);
        if let Some(asked) = optional.and_then(|you| you.question.as_ref()) {
            lines.push(format!("Optional: {} (/help lists how)", one_line(&asked.question)));
        }
        self.status(session, lines);
        for note in std::mem::take(&mut self.after_history) {
            self.say("note", note);
        }
    }

    /// How long until a hold has lasted long enough to be told of.
    pub fn hold_in(&self, session: &Session) -> Option<Duration> {
        let hold = session.view().table.hold.as_ref()?;
        let is_told =
            self.hold.as_ref().is_some_and(|(n, of)| (*n, of) == (hold.n, &hold.waiting_for));
        let left = hold.since.saturating_add(wording::HOLD_SHOWN_MS).saturating_sub(session.now());
        (!is_told).then(|| Duration::from_millis(left.min(wording::HOLD_SHOWN_MS)))
    }

    pub fn tell_hold(&mut self, session: &Session) {
        let view = session.view();
        self.hold = view.table.hold.as_ref().map(|hold| (hold.n, hold.waiting_for.clone()));
        let waiting = vec![wording::state_of_play(&view.table, None)];
        self.status(session, [waiting, wording::about_hold(view)].concat());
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
        let left = wording::time_left(view.table.time_left_ms(session.now()).unwrap_or(0));
        let question = view.you.as_ref().and_then(|you| you.question.as_ref());
        let default = question.map(|asked| one_line(&asked.default)).filter(|d| !d.is_empty());
        let default = default.map(|default| format!(" If you say nothing: {default}"));
        self.say(
            "warning",
            format!("Hurry: {left} left for your move.{}", default.unwrap_or_default()),
        );
    }
}
