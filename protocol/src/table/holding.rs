//! Holding an input that may roll or ends the game, and playing it once the witnesses have answered.

use super::act::Plan;
use super::{DiceSource, EntryBuilder, Standing, State, Table};
use crate::record::{Action, Event, Input, Opening, Record, Share};
use crate::{MemberId, Refusal};

/// A held input, with the state and the time that it is judged by.
#[derive(Clone, Debug)]
pub(super) struct Waiting {
    pub before: State,
    pub at: u64,
    pub input: Input,
    pub action: Option<Action>,
}

/// What a held input will do.
pub(super) enum Release {
    Act(Plan),
    Timeout,
}

/// Whether an entry with these events must have waited for the witnesses, as far as all can see.
/// Any seal but a lone one may be a die, and a hold must not tell which are.
pub(super) fn needs_witnesses(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Rolled(_) | Event::KeyRevealed { .. }))
        || events.iter().filter(|event| matches!(event, Event::Sealed { .. })).count() > 1
        || events.iter().any(is_result)
}

/// A result waits too. Otherwise a server could see a game's last roll, erase its hold, and never
/// have to ask the witnesses again.
pub(super) fn is_result(event: &Event) -> bool {
    matches!(event, Event::Ended { outcome } if outcome.is_played_out())
}

impl<D: DiceSource> Table<D> {
    /// As [`Self::enact`], unless a trial shows that the input has to wait for the witnesses.
    /// Whether a first die is drawn depends on no die, so the trial's own dice decide nothing.
    pub(super) fn enact_or_hold(
        &mut self,
        at: u64,
        input: Input,
        action: Option<Action>,
        opening: Option<Opening>,
        play: impl FnOnce(&mut EntryBuilder),
    ) -> Record {
        if self.state.witnesses.remaining.is_empty() {
            return self.enact(at, input, opening, play);
        }
        let before = self.state.clone();
        let (trial, mut openings) = self.play_out(at, input, opening, play);
        if !needs_witnesses(&trial.events)
            && self.state.dice.secret_rolls == before.dice.secret_rolls
        {
            return self.append(&trial, openings);
        }
        self.state = before.clone();
        openings.retain(|opening| opening.place == 0);
        let back = trial.events.into_iter().next().filter(|it| matches!(it, Event::Back { .. }));
        let held = Event::Held { hold: before.witnesses.holds };
        let record = self.enact(at, trial.input.clone(), openings.pop(), |entry| {
            back.into_iter().chain([held]).for_each(|event| entry.emit(event));
        });
        self.state.describe_hold(&trial.input, action.as_ref());
        self.waiting = Some(Box::new(Waiting { before, at: trial.at, input: trial.input, action }));
        record
    }

    /// Takes a witness's answer. A share for a hold that it has answered gives no new record.
    pub fn share(&mut self, now: u64, share: &Share) -> Result<Option<Record>, Refusal> {
        let is_open = self.state.hold().is_some_and(|hold| hold.n == share.hold);
        let answer = self.state.sworn(share.witness).and_then(|witness| witness.answer);
        let is_past = !is_open && share.hold < self.state.witnesses.holds;
        if is_past || (is_open && answer == Some(share.value)) {
            return Ok(None);
        }
        self.state.check_share(share)?;
        let release = self.release_without(share.witness)?;
        let input = Input::Share(Box::new(*share));
        Ok(Some(self.enact(now, input, None, |entry| entry.release(release))))
    }

    /// What the held input will do, if nobody but this witness is waited for.
    pub(super) fn release_without(&self, last: MemberId) -> Result<Option<Release>, Refusal> {
        let Some(waiting) = self.waiting.as_deref() else { return Ok(None) };
        if !self.state.awaited_witnesses().eq([last]) {
            return Ok(None);
        }
        Ok(Some(match (&waiting.input, &waiting.action) {
            (Input::Act(act), Some(action)) => {
                Release::Act(waiting.before.plan(waiting.at, act, action)?)
            }
            _ => Release::Timeout,
        }))
    }
}

impl EntryBuilder<'_> {
    pub(super) fn release(&mut self, release: Option<Release>) {
        let (Some(release), Some(hold)) = (release, self.state.hold()) else { return };
        let (hold, held_in, stood) = (hold.n, hold.seq, self.state.at - hold.since);
        self.shares = self.state.witnesses.remaining.iter().filter_map(|it| it.answer).collect();
        self.emit(Event::Released { hold, held_in, shares: self.shares.clone() });
        if stood > 0 && !self.state.is_paused() {
            self.shift_timer(stood);
        }
        match release {
            Release::Act(plan) => self.carry_out(plan),
            Release::Timeout => self.run_out(true),
        }
    }

    /// The host's `drop-witness`. Somebody who is here for nothing else leaves.
    pub(super) fn drop_witness(&mut self, member: MemberId) {
        self.dismiss_witness(member);
        if self.state.member(member).is_some_and(|it| it.standing == Standing::Witness) {
            self.emit(Event::Left { member, name: self.state.name(member), removed: true });
        }
    }

    /// The table must not wait for a member who has gone.
    pub(super) fn dismiss_witness(&mut self, member: MemberId) {
        if self.state.is_witness(member) {
            self.emit(Event::WitnessDropped { member, name: self.state.name(member) });
        }
    }
}
