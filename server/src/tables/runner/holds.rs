//! A witnessed table while it holds an input: shares, inputs that wait, and a witness who is missing.
//!
//! The hold itself is in the record. What is here may be forgotten: an input that waits has not
//! been answered, so its sender sends it again.

use std::collections::VecDeque;

use rollbook_protocol::record::Share;
use rollbook_protocol::table::State;
use rollbook_protocol::{MemberId, Refusal, RefusalKind};
use tokio::sync::oneshot;

use super::Runner;
use super::step::{Answer, Batch};
use crate::limits::{Address, Rate};
use crate::tables::request::{Acted, Reply, Sent};

/// The most inputs that wait at one table, and of one member. Newcomers count as one member.
const WAITING: usize = 256;
const WAITING_EACH: usize = 8;

struct Waiting {
    by: Option<MemberId>,
    sent: Sent,
    reply: Reply<u64>,
}

#[derive(Default)]
pub(super) struct Holds {
    /// The open hold's entry and time.
    open: Option<(u64, u64)>,
    /// Who pays for what it sets off. For a bot's move or a timeout, the table's creator does.
    pub sender: Option<Address>,
    /// Empty unless a hold is open.
    waiting: VecDeque<Waiting>,
}

fn open_hold(state: &State) -> Option<(u64, u64)> {
    state.hold().map(|hold| (hold.seq, hold.since))
}

impl Holds {
    pub fn of(state: &State) -> Self {
        Self { open: open_hold(state), ..Self::default() }
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn refuse_waiting(&mut self, refusal: &Refusal) {
        self.waiting.drain(..).for_each(|waiting| drop(waiting.reply.send(Err(refusal.clone()))));
    }
}

impl Runner {
    /// Call it after each entry.
    pub(super) fn note_hold(&mut self) {
        let (state, metrics) = (self.table.state(), &self.services.metrics);
        let open = open_hold(state);
        if open == self.holds.open {
            return;
        }
        if let Some((_, since)) = std::mem::replace(&mut self.holds.open, open) {
            let lasted = state.at().saturating_sub(since);
            metrics.hold_ms.add(lasted);
            // The deadline has moved by as much, but it is the same deadline.
            self.meta.notices.warned_of.iter_mut().for_each(|warned_of| *warned_of += lasted);
        }
        metrics.holds.add(open.is_some().into());
        self.holds.sender = None;
    }

    /// No limit refuses a share, since only so many can follow an input that the limits have passed.
    pub(super) fn take_share(&mut self, batch: &mut Batch, share: &Share) -> Result<(), Refusal> {
        match (self.table.share(batch.time.now, share)?, self.holds.sender) {
            (None, _) => {}
            (Some(record), None) => self.enter_paced(batch, record),
            (Some(record), Some(sender)) => {
                let bytes = self.enter(batch, record);
                self.services.limiter.charge(sender, Rate::RecordBytes, bytes);
            }
        }
        Ok(())
    }

    /// From when the awaited witnesses count as missing. Downtime is an entry too, so it gives them
    /// time to connect again.
    pub(super) fn missing_at(&self) -> Option<u64> {
        let (state, grace) = (self.table.state(), self.services.limits().witness_grace);
        state.hold().map(|_| state.at().saturating_add(grace.as_millis() as u64))
    }

    fn is_worth_waiting(&self, batch: &Batch) -> bool {
        self.missing_at().is_some_and(|missing_at| batch.time.now < missing_at)
    }

    /// Decides an input, unless it must wait for the release.
    pub(super) async fn act_or_wait(&mut self, batch: &mut Batch, sent: Sent, reply: Reply<Acted>) {
        let acted = self.act(batch, &sent).await;
        if let Err(refusal) = &acted
            && self.is_worth_waiting(batch)
            && let by = self.table.state().member_with(&sent.token_hash)
            && self.may_wait(by, refusal)
        {
            let (later, answer) = oneshot::channel();
            self.holds.waiting.push_back(Waiting { by, sent, reply: later });
            self.services.metrics.waiting_inputs.add(1);
            let _ = reply.send(Ok(Acted::Waits(answer)));
        } else {
            batch.answers.push(Answer::Acted(reply, acted));
        }
    }

    fn may_wait(&self, by: Option<MemberId>, refusal: &Refusal) -> bool {
        let waiting = &self.holds.waiting;
        let own = waiting.iter().filter(|waiting| waiting.by == by).count();
        let could_pass_later = match refusal.kind {
            RefusalKind::Held => true,
            // It may be numbered to follow one that waits.
            RefusalKind::Stale => own > 0,
            _ => false,
        };
        could_pass_later && own < WAITING_EACH && waiting.len() < WAITING
    }

    /// Decides the inputs that wait, in order, until one is held in its turn. If the witness is
    /// missing, that refuses them all.
    pub(super) async fn act_on_waiting(&mut self, batch: &mut Batch) {
        while !self.is_worth_waiting(batch)
            && let Some(Waiting { sent, reply, .. }) = self.holds.waiting.pop_front()
        {
            let acted = self.act(batch, &sent).await;
            batch.answers.push(Answer::Seq(reply, acted));
        }
    }
}
