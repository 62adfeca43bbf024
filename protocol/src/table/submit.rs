//! From what a client sends to an input.
//!
//! Nothing here is replayed, so it is free to improve: how words are read, which names clash.

use super::act::{name_taken, not_a_member};
use super::{Draft, State, Table};
use crate::game::Scope;
use crate::record::{Action, Proof, Record};
use crate::wire::{Intent, Submission};
use crate::{Hash, MemberId, Name, Refusal, RefusalKind, Salt, text};

/// How many legal moves a refusal lists.
const ALTERNATIVES: usize = 20;

#[derive(Debug)]
pub enum Submitted {
    /// The sender's input was accepted before, as this entry.
    Before(u64),
    New(Box<Draft>),
}

impl Table {
    /// Reads a submission, for [`Table::act`]. `salt` serves if the sender gave none.
    pub fn read_submission(
        &self,
        token_hash: &Hash,
        submission: &Submission,
        salt: Salt,
    ) -> Result<Submitted, Refusal> {
        let state = &self.state;
        if let Some(seq) = self.ledger.retry_of(&submission.id, token_hash) {
            return Ok(Submitted::Before(seq));
        }
        let by = state.member_with(token_hash);
        let intent = match (&submission.intent, by) {
            (Intent::Words(typed), Some(by)) => {
                let late =
                    submission.prompt.and_then(|prompt| state.check_prompt(by, prompt).err());
                let words =
                    state.view(Some(by)).parse(typed).map_err(|refusal| late.unwrap_or(refusal))?;
                &Intent::Move(words)
            }
            // Before the count is checked, or a replaced player would be told to sign again.
            (Intent::Words(_) | Intent::Move(_) | Intent::Rekey { .. }, None) => {
                return Err(not_a_member());
            }
            (intent, _) => intent,
        };
        let action = intent.action(token_hash, submission.post.as_ref())?;
        if let Action::Join { name, .. } | Action::Bench { name, .. } = &action {
            state.check_name_is_distinct(by, name)?;
        }
        let names_prompt = matches!(&action, Action::Move { words, .. } if words.scope == Scope::Seat || words.verb == "force");
        if names_prompt && submission.prompt.is_none() {
            let reason = "A move must name the prompt that it answers.";
            return Err(Refusal::new(RefusalKind::Malformed, reason));
        }
        let own_count = by.and_then(|by| state.member(by)).map_or(0, |member| member.count);
        Ok(Submitted::New(Box::new(Draft {
            id: submission.id,
            by,
            count: submission.signed.map_or(own_count, |signed| signed.count),
            prompt: submission.prompt.unwrap_or(0),
            salt: submission.salt.unwrap_or(salt),
            action,
            proof: submission
                .signed
                .map(|signed| Proof { seen: signed.seen, signature: signed.signature }),
        })))
    }

    /// Reads and applies a submission. A retry gives no new record.
    pub fn submit(
        &mut self,
        now: u64,
        token_hash: &Hash,
        submission: &Submission,
        salt: Salt,
    ) -> Result<Option<Record>, Refusal> {
        let applied =
            self.read_submission(token_hash, submission, salt).and_then(|read| match read {
                Submitted::Before(_) => Ok(None),
                Submitted::New(draft) => self.act(now, *draft).map(Some),
            });
        applied.map_err(|refusal| {
            self.state.with_alternatives(self.state.member_with(token_hash), refusal)
        })
    }
}

impl State {
    fn check_name_is_distinct(&self, by: Option<MemberId>, name: &Name) -> Result<(), Refusal> {
        let folded = text::fold(name.as_str());
        // A bot's name is replayed, so it can steer clear only of names in plain ASCII.
        let number = folded.strip_prefix("bot").and_then(|number| number.parse::<u16>().ok());
        if number.is_some() && !name.as_str().is_ascii() {
            return Err(format!("The name {name} is too like a bot's. Choose another.").into());
        }
        let mut others = self.name_holders().filter(|&id| Some(id) != by).map(|id| self.name(id));
        others
            .find(|other| text::fold(other.as_str()) == folded)
            .map_or(Ok(()), |other| Err(name_taken(&other)))
    }

    /// Adds what the sender could play instead.
    pub fn with_alternatives(&self, by: Option<MemberId>, mut refusal: Refusal) -> Refusal {
        if matches!(refusal.kind, RefusalKind::Illegal | RefusalKind::Late) {
            refusal.alternatives = self.view(by).moves(ALTERNATIVES);
        }
        refusal
    }
}
