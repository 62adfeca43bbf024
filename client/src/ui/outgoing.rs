//! What a person has sent that has not been answered. A repeat counts once, and of the moves that
//! wait for a lost server only the latest goes.

use rollbook_protocol::game::{Move, Scope, Verb};
use rollbook_protocol::view::View;
use rollbook_protocol::{InputId, text};

use super::slash::Request;
use super::wording;
use crate::session::Withdrawn;
use crate::{Error, Play, Session};

/// Nobody means the same thing twice within this time.
pub(crate) const REPEAT_MS: u64 = 1000;

/// Whether a post that was written beforehand can go with this line.
pub(crate) fn takes_post(view: &View, typed: &str) -> bool {
    let Ok((words, None)) = view.parse_with_post(typed) else { return false };
    view.verbs().find(|verb| verb.offers(&words)).is_some_and(Verb::takes_post)
}

struct Pending {
    id: InputId,
    request: Request,
    read: Option<Move>,
}

impl Pending {
    fn is_game_move(&self) -> bool {
        self.read.as_ref().is_some_and(|words| words.scope == Scope::Seat)
    }

    fn label(&self) -> String {
        match &self.request {
            Request::Act { words, .. } => text::quote(words),
            Request::Join(_) => "your joining".into(),
            Request::Witness => "your witnessing".into(),
            _ => "a message".into(),
        }
    }
}

/// What the person should be told, and given back.
#[derive(Default)]
pub(crate) struct Report {
    pub notes: Vec<String>,
    /// A post whose move will not be sent.
    pub post: Option<String>,
}

impl Report {
    fn give_back(&mut self, request: &Request) {
        match request {
            Request::Act { post, .. } if !post.is_empty() => self.post = Some(post.clone()),
            _ => {}
        }
    }
}

#[derive(Default)]
pub(crate) struct Outgoing {
    pending: Vec<Pending>,
    /// The last move that was sent and not refused, and when.
    last: Option<(Move, u64)>,
}

impl Outgoing {
    pub fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn ids(&self) -> Vec<InputId> {
        self.pending.iter().map(|pending| pending.id).collect()
    }

    /// Such as "`pass`, a message".
    pub fn labels(&self) -> String {
        self.pending.iter().map(Pending::label).collect::<Vec<_>>().join(", ")
    }

    pub fn latest_move(&self) -> Option<&Request> {
        self.pending.iter().rfind(|pending| pending.is_game_move()).map(|pending| &pending.request)
    }

    /// `by_hand`: a person is typing. A script means every line that it sends.
    pub fn send(
        &mut self,
        session: &mut Session,
        request: &Request,
        by_hand: bool,
    ) -> Result<Report, Error> {
        let (mut report, mut request, mut read) = (Report::default(), request.clone(), None);
        let id = match &mut request {
            Request::Act { words: typed, prompt, post } => {
                // Two passages of narration are the same move, but no repeat.
                let whole = session.view().parse_with_post(typed).ok();
                read = whole.filter(|(_, text)| text.is_none()).map(|(words, _)| words);
                if let Some(words) = &read {
                    if by_hand && post.is_empty() && self.repeats(words, session.now()) {
                        report.notes.push("You have just sent that, so it counts once.".into());
                        report.give_back(&request);
                        return Ok(report);
                    }
                    let understood = wording::understood(session.view(), typed, words);
                    report.notes.extend(understood.map(|words| format!("Read as `{words}`.")));
                    if let Some(Request::Act { post: earlier, .. }) = self.latest_move()
                        && post.is_empty()
                        && !session.is_connected()
                        && words.scope == Scope::Seat
                        && takes_post(session.view(), typed)
                    {
                        post.clone_from(earlier);
                    }
                }
                session.act(Play::words(&*typed).prompt(*prompt).post(&*post))?
            }
            Request::Say { to, text } => session.say(*to, text)?,
            Request::Join(name) => {
                let usual = session.usual_name.clone().filter(|_| name.is_empty());
                session.join(usual.as_ref().unwrap_or(name))?
            }
            Request::Witness => session.witness("")?,
            Request::ActFor(proxy) => {
                self.last = None;
                return session.act_for(*proxy).map(|()| report);
            }
            _ => return Ok(report),
        };
        self.note_sent(id, request, read, session.now());
        if !session.is_connected() {
            let replaced = self.keep_latest(session);
            report.notes.extend(replaced.notes);
            report.post = replaced.post;
        }
        Ok(report)
    }

    pub fn note_sent(&mut self, id: InputId, request: Request, read: Option<Move>, now: u64) {
        self.last = read.clone().map(|words| (words, now));
        self.pending.push(Pending { id, request, read });
    }

    fn repeats(&self, words: &Move, now: u64) -> bool {
        let is_unanswered =
            self.pending.last().is_some_and(|last| last.read.as_ref() == Some(words));
        let is_fresh = |(last, at): &(Move, u64)| last == words && now < at + REPEAT_MS;
        is_unanswered || self.last.as_ref().is_some_and(is_fresh)
    }

    /// Gives the request that this answers.
    pub fn answered(&mut self, id: InputId, is_refused: bool) -> Option<Request> {
        self.last.take_if(|_| is_refused);
        let at = self.pending.iter().position(|pending| pending.id == id)?;
        Some(self.pending.remove(at).request)
    }

    /// Drops every waiting move but the latest, so that a stale one cannot be played first. A secret
    /// move and an open one answer different questions, so the latest of each stays.
    pub fn keep_latest(&mut self, session: &mut Session) -> Report {
        let secret_verbs = session.view().verbs().filter(|verb| verb.secret);
        let secret_verbs: Vec<String> = secret_verbs.map(|verb| verb.name.clone()).collect();
        let mut report = Report::default();
        for secret in [false, true] {
            let is_rival = |pending: &Pending| {
                pending.is_game_move()
                    && pending.read.iter().any(|words| secret_verbs.contains(&words.verb)) == secret
            };
            let Some(latest) = self.pending.iter().rfind(|pending| is_rival(pending)) else {
                continue;
            };
            let (id, fate, kept) =
                (latest.id, format!("is replaced by {}", latest.label()), latest.request.clone());
            self.take_back(
                session,
                |pending| is_rival(pending) && pending.id != id,
                &fate,
                &mut report,
            );
            report
                .post
                .take_if(|freed| matches!(&kept, Request::Act { post, .. } if post == freed));
        }
        report
    }

    pub fn withdraw(&mut self, session: &mut Session) -> Report {
        self.last = None;
        let mut report = Report::default();
        self.take_back(session, |_| true, "is withdrawn", &mut report);
        if report.notes.is_empty() {
            report.notes.push("Nothing is waiting to be sent.".into());
        }
        report
    }

    fn take_back(
        &mut self,
        session: &mut Session,
        is_unwanted: impl Fn(&Pending) -> bool,
        fate: &str,
        report: &mut Report,
    ) {
        self.pending.retain(|pending| {
            let withdrawn = is_unwanted(pending).then(|| session.withdraw(pending.id)).flatten();
            let doubt = match withdrawn {
                None => return true,
                Some(Withdrawn::NeverSent) => "",
                Some(Withdrawn::MayHaveArrived) => ", unless it reached the server just in time",
            };
            report.notes.push(format!("Not sent: {} {fate}{doubt}.", pending.label()));
            report.give_back(&pending.request);
            false
        });
    }
}

/// A host is themselves again once the proxy whom they act for has left, or has taken over.
pub(crate) fn leave_lost_proxy(session: &mut Session) {
    if session.proxy().is_some() && session.view().you.is_none() {
        // While something is unanswered this is refused, and the next update tries again.
        session.act_for(None).ok();
    }
}
