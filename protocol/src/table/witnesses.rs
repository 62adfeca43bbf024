//! A table's witnesses and the input that waits for them, as every copy of the table knows them.

use super::act::forbidden;
use super::{Phase, State, TableVerb};
use crate::game::{Move, Scope};
use crate::record::{Action, Body, Input, Share, Verifier};
use crate::{Hash, MemberId, PublicKey, Refusal, RefusalKind, dice, limits, text};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Witnesses {
    /// Those who remain, by ascending member.
    pub remaining: Vec<Sworn>,
    /// How many holds there have been.
    pub holds: u64,
    pub hold: Option<Hold>,
}

/// One witness.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sworn {
    pub member: MemberId,
    pub key: PublicKey,
    verifier: Verifier,
    /// For its next share.
    pub promise: Hash,
    /// Its share for the open hold.
    pub answer: Option<Hash>,
}

/// An input that is in the chain, and is played once every witness has answered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hold {
    /// Counts from 0.
    pub n: u64,
    /// The entry that holds it, with its hash and its time.
    pub seq: u64,
    pub hash: Hash,
    pub since: u64,
    /// Nobody, for a timeout.
    pub by: Option<MemberId>,
    /// Unless it is a secret from this viewer.
    pub(crate) words: Option<Move>,
}

impl State {
    /// Whether the table has dice scheme 2, even if no witness remains.
    pub fn is_witnessed(&self) -> bool {
        self.edition.dice == dice::Scheme::Witnessed
    }

    pub fn witnesses(&self) -> impl Iterator<Item = MemberId> {
        self.witnesses.remaining.iter().map(|witness| witness.member)
    }

    pub fn is_witness(&self, id: MemberId) -> bool {
        self.sworn(id).is_some()
    }

    pub fn hold(&self) -> Option<&Hold> {
        self.witnesses.hold.as_ref()
    }

    /// Those who have not answered the open hold.
    pub fn awaited_witnesses(&self) -> impl Iterator<Item = MemberId> {
        let remaining = self.witnesses.remaining.iter();
        remaining.filter(|it| self.hold().is_some() && it.answer.is_none()).map(|it| it.member)
    }

    pub(crate) fn sworn(&self, id: MemberId) -> Option<&Sworn> {
        self.witnesses.remaining.iter().find(|witness| witness.member == id)
    }

    /// Dropping one who has answered would draw the dice again for nothing.
    pub(super) fn droppable_witnesses(&self) -> impl Iterator<Item = MemberId> {
        self.witnesses.remaining.iter().filter(|it| it.answer.is_none()).map(|it| it.member)
    }

    /// Whether this member, or a newcomer, can become a witness with this key.
    pub(super) fn check_witness(
        &self,
        by: Option<MemberId>,
        key: &PublicKey,
    ) -> Result<Verifier, Refusal> {
        let remaining = &self.witnesses.remaining;
        if !self.is_witnessed() {
            Err("This table takes no witnesses: it was not created as a witnessed one.".into())
        } else if self.phase() != Phase::Lobby {
            Err("The game has started, and witnesses join only before that.".into())
        } else if remaining.iter().any(|it| Some(it.member) == by || it.key == *key) {
            Err("You are a witness at this table already.".into())
        } else if remaining.len() >= limits::WITNESSES {
            Err(format!("The table has all the {} witnesses that it can.", limits::WITNESSES)
                .into())
        } else if by.is_some_and(|by| self.is_proxy(by) || self.is_bot(by)) {
            Err("Only somebody who acts for themselves can be a witness.".into())
        } else {
            let unusable = "That is not a usable Ed25519 key.";
            Verifier::new(key).ok_or_else(|| Refusal::new(RefusalKind::Malformed, unusable))
        }
    }

    pub(super) fn check_share(&self, share: &Share) -> Result<(), Refusal> {
        let Some(hold) = self.hold().filter(|hold| hold.n == share.hold) else {
            return Err(format!("The table is not waiting for share {}.", share.hold).into());
        };
        let witness = self
            .sworn(share.witness)
            .ok_or_else(|| forbidden("The sender is not a witness at this table."))?;
        let name = self.name(share.witness);
        if witness.answer.is_some() {
            Err(format!("{name} has answered this hold already.").into())
        } else if dice::promise(&share.value) != witness.promise {
            Err(forbidden(format!("The share is not the one that {name} promised.")))
        } else if !witness.verifier.verifies(&share.digest(&self.id, &hold.hash), &share.signature)
        {
            Err(forbidden(format!("{name} did not sign that share for the input that is held.")))
        } else {
            Ok(())
        }
    }

    /// Once the server has the shares, nothing that it can put first may change the held input's play.
    pub(super) fn check_overtaking(
        &self,
        input: &Input,
        action: Option<&Action>,
    ) -> Result<(), Refusal> {
        use TableVerb::{Abort, DropWitness, Erase, Mute, Unmute};
        let may_pass = || match input {
            Input::Act(_) => {
                let verb = open_words(input, action).and_then(TableVerb::of);
                matches!(verb, Some(DropWitness | Abort | Mute | Unmute | Erase))
                    || self.is_rescue(input, action)
            }
            Input::Share(_) | Input::Downtime { .. } => true,
            Input::IdleWarning | Input::IdleClose | Input::Restored => true,
            Input::Open(_) | Input::Timeout | Input::Dropped | Input::Returned => false,
        };
        if self.hold().is_none() || may_pass() { Ok(()) } else { Err(self.held_refusal()) }
    }

    /// Whether it is a step in taking over a room's table, whose host may be the missing witness.
    /// Only the table's own commands look at the bench or the host, and only a game at its referee.
    pub(super) fn is_rescue(&self, input: &Input, action: Option<&Action>) -> bool {
        let held = self.hold().and_then(|hold| hold.words.as_ref());
        let Input::Act(act) = input else { return false };
        let ends_refereeing =
            |by| self.refereed && self.member(by).is_some_and(|it| it.seat.is_some());
        let takes_over =
            open_words(input, action).and_then(TableVerb::of) == Some(TableVerb::TakeOver);
        self.room().is_some()
            && held.is_none_or(|words| words.scope != Scope::Table)
            && (matches!(action, Some(Action::Bench { .. }))
                || (takes_over && !act.by.is_some_and(ends_refereeing)))
    }

    pub(crate) fn held_refusal(&self) -> Refusal {
        let names: Vec<String> = self.awaited_witnesses().map(|id| self.name(id).into()).collect();
        let names = text::list(names, "and");
        Refusal::new(
            RefusalKind::Held,
            format!("The table is waiting for {names} to witness a roll."),
        )
    }

    pub(super) fn swear_in(
        &mut self,
        member: MemberId,
        key: &PublicKey,
        promise: Hash,
    ) -> Result<(), String> {
        let verifier = self
            .check_witness(Some(member), key)
            .map_err(|refusal| format!("its witness should have been refused. {refusal}"))?;
        let remaining = &mut self.witnesses.remaining;
        remaining.push(Sworn { member, key: *key, verifier, promise, answer: None });
        remaining.sort_by_key(|witness| witness.member.0);
        Ok(())
    }

    pub(super) fn fold_share(&mut self, share: &Share) -> Result<(), String> {
        let mut remaining = self.witnesses.remaining.iter_mut();
        let witness =
            remaining.find(|it| it.member == share.witness).ok_or("it has no such witness")?;
        (witness.answer, witness.promise) = (Some(share.value), share.next_promise);
        Ok(())
    }

    pub(super) fn open_hold(&mut self, n: u64) -> Result<(), String> {
        let Witnesses { remaining, holds, hold } = &mut self.witnesses;
        if remaining.is_empty() || hold.is_some() {
            return Err("it holds an input that no witness is free to answer".into());
        }
        if n != *holds {
            return Err(format!("it asks for share {n}, but the next is share {holds}"));
        }
        *holds += 1;
        let (seq, since) = (self.seq, self.at);
        *hold = Some(Hold { n, seq, hash: Hash::ZERO, since, by: None, words: None });
        Ok(())
    }

    /// Completes a hold that the last entry opened.
    pub(super) fn describe_hold(&mut self, input: &Input, action: Option<&Action>) {
        let Some(hold) = self.witnesses.hold.as_mut().filter(|hold| hold.seq == self.seq) else {
            return;
        };
        hold.hash = self.head;
        if let Input::Act(act) = input {
            hold.by = act.by;
            hold.words = action.and_then(words_of).cloned();
        }
        if let Some(by) = hold.by
            && hold.words.as_ref().and_then(TableVerb::of) == Some(TableVerb::Leave)
        {
            std::sync::Arc::make_mut(&mut self.roster).note_held_leave(self.seq, by);
        }
    }

    pub(super) fn close_hold(&mut self) {
        self.witnesses.hold = None;
        self.witnesses.remaining.iter_mut().for_each(|witness| witness.answer = None);
    }
}

fn words_of(action: &Action) -> Option<&Move> {
    match action {
        Action::Move { words, .. } => Some(words),
        _ => None,
    }
}

/// The move of an input that everybody can read.
pub(super) fn open_words<'a>(input: &Input, action: Option<&'a Action>) -> Option<&'a Move> {
    let is_open = matches!(input, Input::Act(act) if matches!(act.body, Body::Open { .. }));
    action.filter(|_| is_open).and_then(words_of)
}
