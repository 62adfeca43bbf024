//! Getting what was asked for to the server exactly once, in order.

use std::collections::VecDeque;

use rollbook_protocol::record::{Action, Input, Mismatch, Place};
use rollbook_protocol::wire::{ClientMessage, Intent, Submission};
use rollbook_protocol::{InputId, Refusal, RefusalKind, Salt, text};
use tokio::time::Instant;

use super::pump::back_off;
use super::{Session, Update};
use crate::{Error, random};

/// A server that keeps saying `Stale` is not going to stop.
const MOST_STALE: u32 = 8;

type Answer = Result<Option<u64>, Refusal>;

/// Only the first of the queue is ever on its way, because each input is signed with a count.
#[derive(Default)]
pub(super) struct Outbox {
    queue: VecDeque<(InputId, ClientMessage)>,
    first: Progress,
}

#[derive(Default)]
struct Progress {
    sent: bool,
    answer: Option<Answer>,
    retries: u32,
    retry_at: Option<Instant>,
}

impl Outbox {
    pub fn push(&mut self, id: InputId, message: ClientMessage) {
        self.queue.push_back((id, message));
    }

    pub fn retry_at(&self) -> Option<Instant> {
        self.first.retry_at
    }

    pub fn send_again(&mut self) {
        self.first.sent = false;
    }

    /// An answer without an id is for a message that the server could not read.
    pub fn note_answer(&mut self, id: Option<InputId>, answer: Answer) {
        let Some((first, message)) = self.queue.front_mut() else { return };
        if !self.first.sent || id.is_some_and(|id| id != *first) {
            return;
        }
        match (answer.as_ref().map_err(|refusal| refusal.kind), message) {
            (Err(RefusalKind::Unavailable), _) => {}
            (Err(RefusalKind::Stale), ClientMessage::Act(submission))
                if self.first.retries < MOST_STALE =>
            {
                submission.signed = None;
            }
            _ => return self.first.answer = Some(answer),
        }
        let retries = self.first.retries;
        let retry_at = Some(Instant::now() + back_off(retries));
        self.first = Progress { retries: retries + 1, retry_at, ..Progress::default() };
    }
}

impl Session {
    /// Yields the answers that are ready, and sends what is next.
    pub(super) fn work_outbox(&mut self) -> Result<(), Error> {
        self.outbox.first.retry_at.take_if(|at| *at <= Instant::now());
        if self.feed.is_live() && self.feed.token() != self.keeper.token() {
            self.feed.subscribe(0, self.keeper.token());
        }
        let is_current = self.feed.is_live() && self.view.table.seq == self.story.state().seq();
        while let Some(&(id, _)) = self.outbox.queue.front().filter(|_| is_current) {
            let answer = self.first_answer().map_err(|mismatch| self.accuse(mismatch))?;
            let Some(result) = answer.or_else(|| self.send_first().err().map(Err)) else { break };
            self.updates.push_back(Update::Answer { id, result: result.map_err(printable) });
            self.outbox.queue.pop_front();
            self.outbox.first = Progress::default();
        }
        Ok(())
    }

    /// An input is answered by the record itself, whatever the server says of it.
    fn first_answer(&self) -> Result<Option<Answer>, Mismatch> {
        let said = self.outbox.first.answer.clone();
        let Some((id, ClientMessage::Act(submission))) = self.outbox.queue.front() else {
            return Ok(said);
        };
        let state = self.story.state();
        match (self.story.replica.ledger().seq_of(id), said) {
            (Some(seq), _) => self.check_recorded(submission, seq).map(|()| Some(Ok(Some(seq)))),
            // A record that has ended takes no more entries, but its chat can still be tidied.
            (None, Some(Ok(_))) if state.outcome().is_some() && erases(&submission.intent) => {
                Ok(Some(Ok(None)))
            }
            (None, Some(Ok(seq))) => Err(Mismatch {
                seq: seq.unwrap_or(state.seq()),
                what: "the server said that it holds your input, but left that out".into(),
            }),
            (None, refused_or_none) => Ok(refused_or_none),
        }
    }

    fn check_recorded(&self, sent: &Submission, seq: u64) -> Result<(), Mismatch> {
        let reading = self.records()[seq as usize].read(&self.story.state().id())?;
        let own = self.keeper.credentials().map(|credentials| credentials.public());
        let Input::Act(act) = &reading.entry.input else { return Ok(()) };
        let same = match (&sent.intent, &reading.action) {
            (
                Intent::Join { name, entropy, .. },
                Some(Action::Join { name: n, entropy: e, credential }),
            ) => (name.as_str(), entropy, own) == (n.as_str(), e, Some(*credential)),
            (Intent::Bench { name, .. }, Some(Action::Bench { name: n, credential })) => {
                (name.as_str(), own) == (n.as_str(), Some(*credential))
            }
            (Intent::Rekey { token, key }, Some(Action::Rekey { credential })) => {
                (token.hash(), *key) == (credential.token_hash, credential.key)
            }
            (Intent::Move(sent), Some(Action::Move { words, .. })) => sent == words,
            (intent, action) => matches!(intent, Intent::Move(_)) && action.is_none(),
        };
        // The replica has verified the signature, which covers the rest.
        let signatures = (sent.signed.map(|s| s.signature), act.proof.map(|p| p.signature));
        if same && signatures.0 == signatures.1 {
            return Ok(());
        }
        let what = match sent.intent {
            Intent::Join { .. } => "it is not the join that you sent, with your entropy and key",
            _ => "it is not the input that you sent",
        };
        Err(Mismatch { seq, what: what.into() })
    }

    fn send_first(&mut self) -> Result<(), Refusal> {
        let Progress { sent: false, retry_at: None, .. } = self.outbox.first else { return Ok(()) };
        let Some((_, message)) = self.outbox.queue.front_mut() else { return Ok(()) };
        if let ClientMessage::Act(submission) = message
            && submission.signed.is_none()
            && let Some(credentials) = self.keeper.credentials()
            && let Some(signer) = credentials.signer()
        {
            let state = self.story.state();
            let by = self.keeper.member(state);
            let count = by.and_then(|by| state.member(by)).map_or(0, |member| member.count);
            let (place, salt) = (Place { table: state.id(), by, count }, Salt(random::bytes()));
            submission.sign(
                &signer,
                &credentials.token,
                salt,
                place,
                (state.seq(), state.head()),
            )?;
        }
        self.feed.send(message.clone());
        self.outbox.first.sent = true;
        Ok(())
    }
}

fn erases(intent: &Intent) -> bool {
    matches!(intent, Intent::Move(words) if words.verb == "erase")
}

fn printable(mut refusal: Refusal) -> Refusal {
    refusal.reason = text::one_line(&refusal.reason);
    refusal.alternatives.iter_mut().for_each(|words| *words = text::one_line(words));
    refusal
}
