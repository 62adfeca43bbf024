//! From what a client sends to an input.
//!
//! Nothing here is replayed, so it is free to improve: how words are read, which names clash.

use super::{Intent, Submission};
use crate::game::{Arg, Scope};
use crate::record::{Action, Credential, Proof, Record};
use crate::table::{
    DiceSource, Draft, State, Submitted, Table, TableVerb, name_taken, not_a_member,
};
use crate::{Blob, Hash, MemberId, Name, Refusal, RefusalKind, Salt, text};

/// How many legal moves a refusal lists.
const ALTERNATIVES: usize = 20;

impl<D: DiceSource> Table<D> {
    /// Reads a submission, for [`Table::act`]. `salt` serves if the sender gave none.
    pub fn read_submission(
        &self,
        token_hash: &Hash,
        submission: &Submission,
        salt: Salt,
    ) -> Result<Submitted, Refusal> {
        let state = self.state();
        let by = state.member_with(token_hash);
        if let Some(seq) = self.ledger().retry_of(&submission.id, token_hash, by) {
            return Ok(Submitted::Before(seq));
        }
        let intent = match (&submission.intent, by) {
            (Intent::Words(typed), Some(by)) => {
                let late =
                    submission.prompt.and_then(|prompt| state.check_prompt(by, prompt).err());
                // What cannot be read now may be a move once the held input has been played.
                let early = state.hold().map(|_| state.held_refusal());
                let words = state.view(Some(by)).parse(typed);
                let words = words.map_err(|refusal| early.or(late).unwrap_or(refusal))?;
                &Intent::Move(words)
            }
            // Before the count is checked, or a replaced player would be told to sign again.
            (Intent::Words(_) | Intent::Move(_) | Intent::Rekey { .. }, None) => {
                return Err(not_a_member());
            }
            (intent, _) => intent,
        };
        let action = intent.action(token_hash, submission.post.as_ref())?;
        if matches!(action, Action::Join { .. }) && by == Some(state.host()) {
            state.check_host_may_play()?;
        }
        match &action {
            Action::Join { name, credential, .. }
            | Action::Bench { name, credential }
            | Action::Witness { name, credential, .. } => {
                state.check_name_is_distinct(by, name)?;
                state.check_mute_is_kept(by, name, credential)?;
            }
            Action::Move { words, .. } => {
                if let (Some(TableVerb::AddPlayer), [Arg::Text(name)]) =
                    (TableVerb::of(words), words.args.as_slice())
                {
                    state.check_name_is_distinct(None, &name.parse()?)?;
                }
            }
            _ => {}
        }
        let names_prompt = matches!(&action, Action::Move { words, .. }
            if words.scope == Scope::Seat || words.verb == TableVerb::Force.name());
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
            extension: Blob::default(),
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
            self.state().with_alternatives(self.state().member_with(token_hash), refusal)
        })
    }
}

impl State {
    fn check_name_is_distinct(&self, by: Option<MemberId>, name: &Name) -> Result<(), Refusal> {
        // A bot's name is replayed, so it can steer clear only of names in plain ASCII.
        if name.looks_like_a_bots() && !name.as_str().is_ascii() {
            return Err(format!("The name {name} is too like a bot's. Choose another.").into());
        }
        if text::passes_for(name.as_str(), "rollbook") {
            return Err("The server signs its messages Rollbook. Choose another name.".into());
        }
        if text::passes_for(name.as_str(), "host") && by != Some(self.host()) {
            return Err("Only the host can be called Host. Choose another name.".into());
        }
        let mut others = self.name_holders().filter(|&id| Some(id) != by).map(|id| self.name(id));
        others
            .find(|other| text::look_alike(other.as_str(), name.as_str()))
            .map_or(Ok(()), |other| Err(name_taken(&other)))
    }

    /// Refuses somebody who left muted, where the table would not know them to mute them again.
    fn check_mute_is_kept(
        &self,
        by: Option<MemberId>,
        name: &Name,
        credential: &Credential,
    ) -> Result<(), Refusal> {
        let is_back = self.muted_leavers().any(|id| {
            let known = self.member(id).and_then(|member| member.credential);
            text::look_alike(self.name(id).as_str(), name.as_str())
                || known.is_some_and(|known| known.token_hash == credential.token_hash)
        });
        if by.is_none() && is_back && !self.inherits_mute(name, credential) {
            let reason = "Somebody who left this table while muted cannot join it again like this.";
            return Err(Refusal::new(RefusalKind::Forbidden, reason));
        }
        Ok(())
    }

    /// Adds what the sender could play instead.
    pub fn with_alternatives(&self, by: Option<MemberId>, mut refusal: Refusal) -> Refusal {
        if matches!(refusal.kind, RefusalKind::Illegal | RefusalKind::Late) {
            refusal.alternatives = self.view(by).moves(ALTERNATIVES);
        }
        refusal
    }
}
