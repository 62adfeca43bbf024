//! A member's input, and what it does outside the record.

use rollbook_protocol::game::{Arg, Move};
use rollbook_protocol::record::Action;
use rollbook_protocol::table::{Draft, Submitted, TableVerb};
use rollbook_protocol::wire::{Submission, Submit};
use rollbook_protocol::{Hash, MemberId, Refusal, RefusalKind, Salt};

use super::Runner;
use super::step::Batch;
use crate::limits::{Address, Rate};
use crate::tables::request::Sent;

impl Runner {
    /// Gives the sequence number of the input's entry.
    pub(super) async fn act(&mut self, batch: &mut Batch, sent: &Sent) -> Result<u64, Refusal> {
        let (sender, token_hash) = (sent.sender, &sent.token_hash);
        let Submit { submission, extension, .. } = &*sent.submit;
        let salt = submission.salt.unwrap_or_else(|| Salt(self.services.random.bytes()));
        let acted = match self.table.read_submission(token_hash, submission, salt) {
            Ok(Submitted::Before(seq)) => Ok(seq),
            Ok(Submitted::New(draft)) => {
                let draft = Draft { extension: extension.clone(), ..*draft };
                self.apply(batch, sender, draft, submission).await
            }
            Err(refusal) => Err(refusal),
        };
        let state = self.table.state();
        acted.map_err(|refusal| state.with_alternatives(state.member_with(token_hash), refusal))
    }

    async fn apply(
        &mut self,
        batch: &mut Batch,
        sender: Address,
        draft: Draft,
        submission: &Submission,
    ) -> Result<u64, Refusal> {
        self.check_limits(&draft, sender)?;
        self.check_with_room(&draft).await?;
        let poster = draft.by.zip(submission.post.as_ref());
        if let Some((by, post)) = poster {
            let most = self.services.limits().max_post_chars;
            self.check_speech(sender, by, "post", &post.text, most).await?;
        }
        let erased = match self.number_to_erase(&draft) {
            Some(number) => Some(self.erased(batch, number).await?),
            None => None,
        };
        // A finished record takes no more entries, but its chat can still be tidied.
        if erased.is_some() && self.table.state().outcome().is_some() {
            self.table.check_signed(&draft)?;
        } else {
            let record = self.table.act(batch.time.now, draft)?;
            let bytes = self.enter(batch, record);
            self.services.limiter.charge(sender, Rate::RecordBytes, bytes);
            let state = self.table.state();
            if state.hold().is_some_and(|hold| hold.seq == state.seq()) {
                self.holds.sender = Some(sender);
            }
        }
        let seq = self.table.state().seq();
        if let Some(erased) = erased {
            batch.chat.retain(|unstored| unstored.message.cursor != erased.message.cursor);
            batch.chat.push(erased);
            batch.chat.sort_by_key(|stored| stored.message.cursor);
        }
        if let Some((by, post)) = poster {
            self.pay_for_speech(sender, &post.text);
            self.post(batch, by, submission.id, seq, post);
        }
        Ok(seq)
    }

    pub(super) fn read(&self, token_hash: &Hash, typed: &str) -> Result<(Move, String), Refusal> {
        let view = self.table.state().view(Some(self.member(token_hash)?));
        let words = view.parse(typed)?;
        let echo = view.words(&words);
        Ok((words, echo))
    }

    fn number_to_erase(&self, draft: &Draft) -> Option<i64> {
        let Action::Move { words, .. } = &draft.action else { return None };
        match (TableVerb::of(words), words.args.as_slice()) {
            (Some(TableVerb::Erase), &[Arg::Number(number)])
                if draft.by == Some(self.table.state().host()) =>
            {
                Some(number)
            }
            _ => None,
        }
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
