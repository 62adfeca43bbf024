//! Chat and written posts: a log beside the record, from which a message can be erased.

use std::collections::VecDeque;

use rollbook_protocol::wire::{Channel, Post};
use rollbook_protocol::{Hash, InputId, MemberId, Name, Refusal, RefusalKind, Salt, text};

use super::Runner;
use super::step::Batch;
use crate::limits::{Address, Rate, check_length, reached};
use crate::store::{StoreError, StoredChat, StoredMessage};

/// A retry of a message is known for one if it comes within this many messages.
const RECENT: usize = 256;
/// Cursors are times, so the latest messages are sought in ever longer spans, from this one on.
const FIRST_SPAN_MS: u64 = 60_000;
/// About what a message takes to store, besides its text.
const ENVELOPE_BYTES: u64 = 64;
/// The sender's name on what the server itself has to say.
const SERVER_NAME: &str = "Rollbook";

fn size(text: &str) -> u64 {
    ENVELOPE_BYTES + text.len() as u64
}

#[derive(Default)]
pub(super) struct RecentChat(VecDeque<(MemberId, InputId)>);

impl RecentChat {
    fn note(&mut self, stored: &StoredChat) {
        if self.0.len() == RECENT {
            self.0.pop_front();
        }
        self.0.push_back((stored.message.from, stored.id));
    }
}

impl Runner {
    pub(super) async fn recall_chat(&mut self) -> Result<(), StoreError> {
        let wanted = RECENT.min(self.meta.chat.messages as usize);
        let (mut last, mut span) = (self.meta.chat.last_cursor, FIRST_SPAN_MS);
        while self.recent_chat.0.len() < wanted && last > 0 {
            let (start, mut earlier) = (last.saturating_sub(span), RecentChat::default());
            let mut after = start;
            loop {
                let page = self.services.store.chat(self.code, after, last).await?;
                let Some(latest) = page.last() else { break };
                after = latest.message.cursor;
                page.iter().for_each(|stored| earlier.note(stored));
            }
            let room = RECENT - self.recent_chat.0.len();
            earlier.0.into_iter().rev().take(room).for_each(|id| self.recent_chat.0.push_front(id));
            (last, span) = (start, span.saturating_mul(8));
        }
        Ok(())
    }

    pub(super) async fn say(
        &mut self,
        batch: &mut Batch,
        sender: Address,
        token_hash: &Hash,
        id: InputId,
        to: Channel,
        typed: &str,
    ) -> Result<(), Refusal> {
        let from = self.member(token_hash)?;
        if self.recent_chat.0.contains(&(from, id)) {
            return Ok(());
        }
        let text = text::paragraphs(typed);
        let most = self.services.limits().max_chat_chars;
        self.check_speech(sender, from, "chat message", &text, most).await?;
        let state = self.table.state();
        let readers = match to {
            Channel::Table => None,
            Channel::Team => Some(
                Some(state.teammates(from))
                    .filter(|team| !team.is_empty())
                    .ok_or("You are on no team.")?,
            ),
            Channel::Private(other) if other == from => return Err("That is you.".into()),
            Channel::Private(other) if state.is_bot(other) => {
                return Err("Bots do not read chat.".into());
            }
            Channel::Private(other) if state.is_present(other) => Some(vec![from, other]),
            Channel::Private(_) => return Err("They are not at this table.".into()),
            _ => return Err("A post is sent with its move.".into()),
        };
        self.pay_for_speech(sender, &text);
        self.log(batch, from, id, to, readers, (text, None));
        Ok(())
    }

    /// A private message from the server, which waits for a member who is not there.
    pub(super) fn tell_member(&mut self, batch: &mut Batch, to: MemberId, text: String) {
        if self.meta.chat.messages >= self.services.limits().max_chat_messages {
            return;
        }
        let id = InputId(self.services.random.bytes());
        self.log(batch, to, id, Channel::Private(to), Some(vec![to]), (text, None));
        if let Some(told) = batch.chat.last_mut() {
            told.message.name = Name::try_from(SERVER_NAME.to_owned()).unwrap_or_default();
        }
    }

    pub(super) fn post(
        &mut self,
        batch: &mut Batch,
        from: MemberId,
        id: InputId,
        seq: u64,
        post: &Post,
    ) {
        self.log(batch, from, id, Channel::Post(seq), None, (post.text.clone(), Some(post.salt)));
    }

    pub(super) async fn check_speech(
        &mut self,
        sender: Address,
        from: MemberId,
        what: &str,
        text: &str,
        most_chars: usize,
    ) -> Result<(), Refusal> {
        check_length(what, text, most_chars)?;
        let bytes = self.chat_bytes().await? + size(text);
        let limits = self.services.limits();
        let full = |most: u64, what: &str| {
            Err(reached(format!(
                "This table has reached its limit of {most} {what}. You can still move, without a post."
            )))
        };
        if text::fold(text).is_empty() {
            Err(format!("A {what} cannot be empty.").into())
        } else if self.table.state().member(from).is_some_and(|member| member.muted) {
            Err(Refusal::new(
                RefusalKind::Forbidden,
                "The host has muted you. You can still move, without a post.",
            ))
        } else if self.meta.chat.messages >= limits.max_chat_messages {
            full(limits.max_chat_messages, "messages")
        } else if bytes > limits.max_chat_bytes {
            full(limits.max_chat_bytes, "bytes of chat")
        } else {
            self.services.limiter.check(sender, Rate::ChatBytes)
        }
    }

    pub(super) fn pay_for_speech(&mut self, sender: Address, text: &str) {
        self.chat_bytes = self.chat_bytes.map(|bytes| bytes + size(text));
        self.services.limiter.charge(sender, Rate::ChatBytes, size(text));
    }

    /// It stops counting past the limit.
    async fn chat_bytes(&mut self) -> Result<u64, StoreError> {
        let (mut after, mut bytes) = (0, 0);
        let last = self.meta.chat.last_cursor;
        while self.chat_bytes.is_none()
            && after < last
            && bytes <= self.services.limits().max_chat_bytes
        {
            let page = self.services.store.chat(self.code, after, last).await?;
            let Some(latest) = page.last() else { break };
            after = latest.message.cursor;
            let texts = page.iter().map(|stored| stored.message.text.as_deref().unwrap_or(""));
            bytes += texts.map(size).sum::<u64>();
        }
        Ok(*self.chat_bytes.get_or_insert(bytes))
    }

    fn log(
        &mut self,
        batch: &mut Batch,
        from: MemberId,
        id: InputId,
        channel: Channel,
        readers: Option<Vec<MemberId>>,
        (text, salt): (String, Option<Salt>),
    ) {
        let marks = &mut self.meta.chat;
        marks.messages += 1;
        marks.last_cursor = batch.time.now.max(marks.last_cursor + 1);
        marks.last_number += u64::from(readers.is_none());
        let (cursor, number) = (marks.last_cursor, readers.is_none().then_some(marks.last_number));
        let name = self.table.state().name(from);
        let stored = StoredChat {
            id,
            readers,
            message: StoredMessage { cursor, number, from, name, channel, text: Some(text), salt },
        };
        self.recent_chat.note(&stored);
        batch.chat.push(stored);
    }

    /// A public message as it will be once erased.
    pub(super) async fn erased(&self, batch: &Batch, number: i64) -> Result<StoredChat, Refusal> {
        let is_it = |stored: &StoredChat| {
            stored.message.number.is_some_and(|own| i64::try_from(own) == Ok(number))
        };
        let mut found = batch.chat.iter().find(|stored| is_it(stored)).cloned();
        let mut after = 0;
        while found.is_none() {
            let page =
                self.services.store.chat(self.code, after, self.meta.chat.last_cursor).await?;
            let Some(latest) = page.last() else { break };
            after = latest.message.cursor;
            found = page.into_iter().find(is_it);
        }
        let mut stored = found.ok_or_else(|| format!("There is no message {number}."))?;
        if stored.message.text.is_none() && self.table.state().outcome().is_none() {
            return Err(format!("Message {number} is already erased.").into());
        }
        (stored.message.text, stored.message.salt) = (None, None);
        Ok(stored)
    }
}
