//! Getting what was asked for to the server exactly once, in order.

use std::collections::VecDeque;

use rollbook_protocol::record::{Action, Input, Mismatch, Place};
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::wire::{ClientMessage, Intent, Submission};
use rollbook_protocol::{InputId, Refusal, RefusalKind, Salt, text};
use tokio::time::Instant;

use super::Seat;
use crate::session::follower::Follower;
use crate::session::socket::back_off;
use crate::session::subscription::{Answer, Reply, Subscription};
use crate::story::Story;
use crate::{Error, random};

/// A server that keeps saying `Stale` is not going to stop.
const MOST_STALE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Withdrawn {
    NeverSent,
    /// It went out just as the connection was lost.
    MayHaveArrived,
}

/// Only the first of the queue is ever on its way, because each input is signed with a count.
#[derive(Default)]
pub(super) struct Outbox {
    queue: VecDeque<(InputId, ClientMessage)>,
    first: Delivery,
}

#[derive(Default)]
struct Delivery {
    sent: bool,
    /// It was on a connection that has been lost.
    was_cut: bool,
    answer: Option<Answer>,
    retries: u32,
    retry_at: Option<Instant>,
}

impl Outbox {
    pub fn push(&mut self, id: InputId, message: ClientMessage) {
        self.queue.push_back((id, message));
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn retry_at(&self) -> Option<Instant> {
        self.first.retry_at
    }

    pub fn note(&mut self, reply: Reply) {
        match reply {
            Reply::Answer(id, answer) => self.note_answer(id, answer),
            Reply::Cut => self.first.was_cut |= std::mem::take(&mut self.first.sent),
        }
    }

    pub fn withdraw(&mut self, id: InputId) -> Option<Withdrawn> {
        let at = self.queue.iter().position(|(queued, _)| *queued == id)?;
        if at == 0 && self.first.sent {
            return None;
        }
        self.queue.remove(at);
        let was_cut = at == 0 && std::mem::take(&mut self.first).was_cut;
        Some(if was_cut { Withdrawn::MayHaveArrived } else { Withdrawn::NeverSent })
    }

    fn note_answer(&mut self, id: Option<InputId>, answer: Answer) {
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
        self.first = Delivery { retries: retries + 1, retry_at, ..Delivery::default() };
    }
}

impl Seat {
    /// Gives the answers that are ready, and sends what is next. `via` follows with this seat's
    /// token, and may be the follower's own subscription.
    pub(in crate::session) fn work_outbox(
        &mut self,
        follower: &Follower,
        via: &Subscription,
    ) -> Result<Vec<(InputId, Answer)>, Error> {
        self.outbox.first.retry_at.take_if(|at| *at <= Instant::now());
        let (story, mut answers) = (&follower.story, Vec::new());
        let is_current = follower.is_current() && via.is_live();
        while let Some(&(id, _)) = self.outbox.queue.front().filter(|_| is_current) {
            let answer = self.first_answer(story).map_err(|mismatch| follower.accuse(mismatch))?;
            let Some(answer) = answer.or_else(|| self.send_first(story, via).err().map(Err)) else {
                break;
            };
            answers.push((id, answer.map_err(printable)));
            self.outbox.queue.pop_front();
            self.outbox.first = Delivery::default();
        }
        Ok(answers)
    }

    /// An input is answered by the record itself, whatever the server says of it.
    fn first_answer(&self, story: &Story) -> Result<Option<Answer>, Mismatch> {
        let said = self.outbox.first.answer.clone();
        let Some((id, ClientMessage::Act(submission))) = self.outbox.queue.front() else {
            return Ok(said);
        };
        let state = story.state();
        match (story.replica.ledger().seq_of(id), said) {
            (Some(seq), _) => {
                self.check_recorded(story, submission, seq).map(|()| Some(Ok(Some(seq))))
            }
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

    fn check_recorded(&self, story: &Story, sent: &Submission, seq: u64) -> Result<(), Mismatch> {
        let older = || Mismatch { seq, what: "it is older than the input that it holds".into() };
        let reading = story.record(seq).ok_or_else(older)?.read(&story.state().id())?;
        let own = self.credentials().map(|credentials| credentials.public());
        let Input::Act(act) = &reading.entry.input else { return Ok(()) };
        let same = match (&sent.intent, &reading.action) {
            (
                Intent::Join { name, entropy, .. },
                Some(Action::Join { name: n, entropy: e, credential }),
            ) => (name.as_str(), entropy, own) == (n.as_str(), e, Some(*credential)),
            (Intent::Bench { name, .. }, Some(Action::Bench { name: n, credential })) => {
                (name.as_str(), own) == (n.as_str(), Some(*credential))
            }
            (
                Intent::Witness { name, witness_key, promise, .. },
                Some(Action::Witness { name: n, credential, key, promise: p }),
            ) => {
                (name.as_str(), witness_key, promise, own)
                    == (n.as_str(), key, p, Some(*credential))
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

    fn send_first(&mut self, story: &Story, via: &Subscription) -> Result<(), Refusal> {
        let Delivery { sent: false, retry_at: None, .. } = self.outbox.first else { return Ok(()) };
        let (credentials, by) = (self.credentials(), self.keys.member(story.state()));
        let Some((_, message)) = self.outbox.queue.front_mut() else { return Ok(()) };
        if let ClientMessage::Act(submission) = message
            && submission.signed.is_none()
            && let Some(credentials) = credentials
            && let Some(signer) = credentials.signer()
        {
            let state = story.state();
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
        via.send(message.clone());
        self.outbox.first.sent = true;
        Ok(())
    }
}

fn erases(intent: &Intent) -> bool {
    matches!(intent, Intent::Move(words) if TableVerb::of(words) == Some(TableVerb::Erase))
}

fn printable(mut refusal: Refusal) -> Refusal {
    refusal.reason = text::one_line(&refusal.reason);
    refusal.alternatives.iter_mut().for_each(|words| *words = text::one_line(words));
    refusal
}
