//! A member's input, with the server's own limits and what it does outside the record.

use rollbook_protocol::game::{Arg, Scope};
use rollbook_protocol::record::Action;
use rollbook_protocol::table::{Draft, Submitted};
use rollbook_protocol::wire::Submission;
use rollbook_protocol::{Hash, MemberId, Refusal, RefusalKind, Salt};

use super::Runner;
use super::step::Batch;
use crate::limits::{check_length, reached};

impl Runner {
    /// Gives the sequence number of the input's entry.
    pub(super) async fn act(
        &mut self,
        batch: &mut Batch,
        token_hash: &Hash,
        submission: &Submission,
    ) -> Result<u64, Refusal> {
        let salt = submission.salt.unwrap_or_else(|| Salt(self.hub.random.bytes()));
        let acted = match self.table.read_submission(token_hash, submission, salt) {
            Ok(Submitted::Before(seq)) => Ok(seq),
            Ok(Submitted::New(draft)) => self.apply(batch, *draft, submission).await,
            Err(refusal) => Err(refusal),
        };
        let state = self.table.state();
        acted.map_err(|refusal| state.with_alternatives(state.member_with(token_hash), refusal))
    }

    async fn apply(
        &mut self,
        batch: &mut Batch,
        draft: Draft,
        submission: &Submission,
    ) -> Result<u64, Refusal> {
        self.check_limits(&draft)?;
        let poster = draft.by.zip(submission.post.as_ref());
        if let Some((by, post)) = poster {
            self.check_speech(by, "post", &post.text, self.hub.limits().max_post_chars)?;
        }
        let erased = match self.number_to_erase(&draft) {
            Some(number) => Some(self.erased(batch, number).await?),
            None => None,
        };
        // A finished record takes no more entries, but its chat can still be tidied.
        if erased.is_some() && self.table.state().outcome().is_some() {
            self.table.check_signed(&draft)?;
        } else {
            batch.records.push(self.table.act(batch.time.now, draft)?);
        }
        let seq = self.table.state().seq();
        if let Some(erased) = erased {
            batch.chat.retain(|unstored| unstored.message.cursor != erased.message.cursor);
            batch.chat.push(erased);
            batch.chat.sort_by_key(|stored| stored.message.cursor);
        }
        if let Some((by, post)) = poster {
            self.post(batch, by, submission.id, seq, post);
        }
        Ok(seq)
    }

    fn number_to_erase(&self, draft: &Draft) -> Option<i64> {
        let Action::Move { words, .. } = &draft.action else { return None };
        match (words.scope, words.parts()) {
            (Scope::Table, ("erase", &[Arg::Number(number)]))
                if draft.by == Some(self.table.state().host()) =>
            {
                Some(number)
            }
            _ => None,
        }
    }

    fn check_limits(&self, draft: &Draft) -> Result<(), Refusal> {
        let (state, limits) = (self.table.state(), self.hub.limits());
        let entries = self.table.ledger().next_seq();
        // Timeouts are never refused, so even a table that takes no more moves comes to its end.
        let brings_the_end_nearer = match &draft.action {
            Action::Join { name, .. } | Action::Bench { name, .. } => {
                check_length("name", name.as_str(), limits.max_name_chars)?;
                false
            }
            Action::Move { words, .. } if words.scope == Scope::Seat => {
                let seat = draft.by.and_then(|by| state.seat_of(by));
                entries / 2 < limits.max_entries
                    && seat.is_some_and(|seat| state.waiting_on().contains(seat))
            }
            Action::Move { words, .. } if words.scope == Scope::Table => {
                matches!(
                    words.verb.as_str(),
                    "abort" | "resume" | "force" | "leave" | "kick" | "erase"
                )
            }
            _ => false,
        };
        if entries >= limits.max_entries && !brings_the_end_nearer && state.outcome().is_none() {
            return Err(reached(format!(
                "This table has reached its limit of {} entries, and takes only what brings it nearer its end.",
                limits.max_entries
            )));
        }
        Ok(())
    }

    pub(super) fn member(&self, token_hash: &Hash) -> Result<MemberId, Refusal> {
        let outsider = || {
            Refusal::new(
                RefusalKind::Forbidden,
                "Only the host, the players and the bench can do that.",
            )
        };
        self.table.state().member_with(token_hash).ok_or_else(outsider)
    }
}
