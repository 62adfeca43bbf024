//! What a player types, line by line: a move, or a command that begins with a slash.

use std::io::IsTerminal;
use std::ops::ControlFlow;

use rollbook_protocol::text;
use serde_json::json;

use super::printer::Printer;
use crate::cli::{Failure, rolls, show};
use crate::ui::bookmark::{self, Comeback};
use crate::ui::outgoing::{Outgoing, Report, leave_lost_proxy, takes_post};
use crate::ui::slash::{self, Request};
use crate::ui::{confirm, wording};
use crate::{Error, Session, Update};

/// One person's lines in, and the table's lines out.
pub(super) struct Dialogue {
    pub printer: Printer,
    pub outgoing: Outgoing,
    /// It goes with the next move that can carry it.
    post: String,
    /// It is sent if the next line is a yes.
    unconfirmed: Option<Request>,
    /// A script is asked nothing, and means every line that it sends.
    by_hand: bool,
}

impl Dialogue {
    pub fn open(json: bool, session: &Session) -> Result<Self, Error> {
        let Comeback { missed, post, unsent } = bookmark::come_back(session)?;
        let (printer, by_hand) =
            (Printer::new(json, session, missed), std::io::stdin().is_terminal());
        let mut greeting: Vec<String> = Vec::new();
        greeting.extend(unsent.map(|words| {
            format!("Your move `{words}` was never sent. To play it, type it again.")
        }));
        if !post.is_empty() {
            let post = text::quote(&post);
            greeting
                .push(format!("Your post {post} waits for your next public move. /post drops it."));
        }
        let mut dialogue =
            Self { printer, outgoing: Outgoing::default(), post, unconfirmed: None, by_hand };
        dialogue.printer.after_history = greeting;
        Ok(dialogue)
    }

    pub fn keep(&self, session: &Session) -> Result<(), Error> {
        bookmark::keep(session, &self.post, &self.outgoing)
    }

    pub fn hear(&mut self, update: Update, session: &mut Session) -> Result<(), Error> {
        let is_lost = matches!(update, Update::Lost { .. });
        if let Update::Answer { id, result } = &update
            && let Some(request) = self.outgoing.answered(*id, result.is_err())
            && result.is_err()
        {
            self.take_back(request);
        }
        leave_lost_proxy(session);
        self.printer.show(update, session, !self.outgoing.is_empty());
        if is_lost {
            let report = self.outgoing.keep_latest(session);
            self.report(report, session)?;
        }
        Ok(())
    }

    /// Breaks if the player wants to quit.
    pub fn obey(&mut self, line: &str, session: &mut Session) -> Result<ControlFlow<()>, Error> {
        let line = text::one_line(line);
        if line.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        if let Some(request) = self.unconfirmed.take() {
            if matches!(text::fold(&line).as_str(), "y" | "yes") {
                return self.send(request, session).map(ControlFlow::Continue);
            }
            self.take_back(request);
            self.note("That was not sent.");
            if matches!(text::fold(&line).as_str(), "n" | "no") {
                return Ok(ControlFlow::Continue(()));
            }
        }
        match slash::read(session.view(), &line) {
            None => self.play(line, session)?,
            Some(Err(refusal)) => self.printer.refuse(&refusal.into()),
            Some(Ok(Request::Quit)) => return Ok(ControlFlow::Break(())),
            Some(Ok(Request::Post(text))) => {
                self.note(match text.is_empty() {
                    true => "Your next move has no post.",
                    false => "That will go with your next public move.",
                });
                self.post = text;
                self.keep(session)?;
            }
            Some(Ok(Request::Withdraw)) => {
                let report = self.outgoing.withdraw(session);
                self.report(report, session)?;
            }
            Some(Ok(Request::Status)) => {
                let now = Some(session.countdown_now());
                self.printer.status(session, show::status(session.about(), session.view(), now));
                self.report(Report::default(), session)?;
            }
            Some(Ok(Request::Help)) => self.help(session),
            Some(Ok(Request::Rematch)) => {
                self.note("Open or join one with `rollbook rematch TABLE`.")
            }
            Some(Ok(Request::Proof(number))) => {
                let all = session.story().rolls();
                match all.proof(number.unwrap_or(all.latest())) {
                    Ok(roll) => self.printer.emit("proof", json!(roll), rolls::proof(&roll)),
                    Err(refusal) => self.printer.refuse(&refusal.into()),
                }
            }
            Some(Ok(request)) => self.send(request, session)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn play(&mut self, words: String, session: &mut Session) -> Result<(), Error> {
        let (view, read) = (session.view(), session.view().parse(&words).ok());
        let has_post = takes_post(view, &words);
        let post = if has_post { std::mem::take(&mut self.post) } else { String::new() };
        let request = Request::Act { words, prompt: self.printer.prompt(), post };
        let ask = if self.by_hand { confirm::question } else { confirm::surprise };
        match read.and_then(|read| ask(view, session.chat(), &read)) {
            Some(question) if self.by_hand => {
                self.printer.say("warning", format!("{question} Type yes to go ahead."));
                self.unconfirmed = Some(request);
                return Ok(());
            }
            Some(warning) => self.note(&warning),
            None => {}
        }
        self.send(request, session)
    }

    fn send(&mut self, request: Request, session: &mut Session) -> Result<(), Error> {
        match self.outgoing.send(session, &request, self.by_hand) {
            Ok(report) => self.report(report, session),
            Err(error) => {
                self.take_back(request);
                self.printer.refuse(&Failure::from(error));
                Ok(())
            }
        }
    }

    fn take_back(&mut self, request: Request) {
        match request {
            Request::Act { post, .. } if self.post.is_empty() => self.post = post,
            _ => {}
        }
    }

    fn report(&mut self, report: Report, session: &Session) -> Result<(), Error> {
        report.notes.iter().for_each(|note| self.note(note));
        if let Some(post) = report.post.filter(|_| self.post.is_empty()) {
            self.post = post;
        }
        if session.is_connected() {
            return Ok(());
        }
        if !self.outgoing.is_empty() {
            let unsent = self.outgoing.labels();
            self.note(&format!(
                "Not sent yet: {unsent}. That will be sent when the server is back, unless you /withdraw it."
            ));
        }
        self.keep(session)
    }

    fn note(&self, text: &str) {
        self.printer.say("note", text.into());
    }

    fn help(&self, session: &Session) {
        let view = session.view();
        let rows = show::verbs(view, view.verbs().chain(&slash::verbs(view)));
        let (games, tables) = wording::unavailable(view);
        let lines =
            [show::columns("  ", rows.clone()), show::unavailable(games.iter().chain(tables))];
        self.printer.emit("help", json!({ "commands": rows }), lines.concat());
    }
}
