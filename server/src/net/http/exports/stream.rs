//! Writing a document from the store, a piece at a time and no faster than it is read.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use axum::body::Body;
use futures_util::{StreamExt, stream};
use rollbook_protocol::Refusal;
use rollbook_protocol::record::Record;
use rollbook_protocol::wire::{Channel, ChatMessage};

use super::documents::Document;
use super::places::Place;
use crate::cluster::SpectatorExtent;
use crate::hub::Hub;
use crate::store::StoreError;
use crate::tables::interrupted;

const PIECE_BYTES: usize = 32 * 1024;

/// What has been read from the store, and not yet written.
pub(super) struct Source {
    hub: Arc<Hub>,
    extent: SpectatorExtent,
    place: Place,
    next_seq: u64,
    records: VecDeque<Record>,
    /// The cursor that chat has been read up to.
    chat_read: u64,
    /// Each with its entry, in order.
    posts: VecDeque<(u64, ChatMessage)>,
}

impl Source {
    pub fn new(hub: Arc<Hub>, extent: SpectatorExtent, place: Place) -> Self {
        let (records, posts) = Default::default();
        Self { hub, extent, place, next_seq: 0, records, chat_read: 0, posts }
    }

    pub async fn next_record(&mut self) -> Result<&Record, StoreError> {
        if self.records.is_empty() {
            let page = self.hub.store.records(self.extent.receipt.table, self.next_seq).await?;
            self.records = page.into();
        }
        self.records.front().ok_or(StoreError::Damaged("an entry is missing".into()))
    }

    fn lacks_posts(&self) -> bool {
        self.posts.is_empty() && self.chat_read < self.extent.last_chat
    }

    async fn read_posts(&mut self) -> Result<(), StoreError> {
        let (table, last) = (self.extent.receipt.table, self.extent.last_chat);
        while self.lacks_posts() {
            let page = self.hub.store.chat(table, self.chat_read, last).await?;
            self.chat_read = page.last().map_or(last, |stored| stored.message.cursor);
            for message in page.into_iter().map(|stored| stored.message) {
                if let Channel::Post(seq) = message.channel {
                    self.posts.push_back((seq, message.into()));
                }
            }
        }
        Ok(())
    }

    /// Writes until the piece is full or more must be read. Says whether that was all.
    fn write<D: Document>(
        &mut self,
        document: &mut D,
        piece: &mut String,
    ) -> Result<bool, Refusal> {
        let lens = self.extent.lens();
        while piece.len() < PIECE_BYTES
            && !(D::HAS_POSTS && self.lacks_posts())
            && let Some(mut record) = self.records.pop_front()
        {
            if !record.openings.is_empty() {
                record = record.through(&lens, &record.entry().map_err(StoreError::from)?);
            }
            let has_post = self.posts.front().is_some_and(|(seq, _)| *seq <= record.seq);
            let post = has_post.then(|| self.posts.pop_front()).flatten();
            *piece += &document.add(&record, post.as_ref().map(|(_, post)| post))?;
            self.next_seq += 1;
            if self.next_seq > self.extent.receipt.seq || document.is_complete() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The next piece, and what it takes to go on if there is more.
    async fn piece<D: Document>(
        mut self,
        mut document: D,
    ) -> Result<(String, Option<(Self, D)>), Refusal> {
        let mut piece = String::new();
        self.place.set_unread(false);
        while piece.len() < PIECE_BYTES {
            self.next_record().await?;
            if D::HAS_POSTS {
                self.read_posts().await?;
            }
            let turn = self.place.turn().await;
            // Away from the threads that run tables.
            let written = tokio::task::spawn_blocking(move || {
                let _turn = turn;
                if self.write(&mut document, &mut piece)? {
                    return Ok((piece + &document.finish(self.extent.receipt)?, None));
                }
                Ok::<_, Refusal>((piece, Some((self, document))))
            });
            match written.await.map_err(|_| interrupted())?? {
                (text, Some(rest)) => (piece, (self, document)) = (text, rest),
                last => return Ok(last),
            }
        }
        piece.shrink_to_fit();
        self.place.set_unread(true);
        Ok((piece, Some((self, document))))
    }

    /// An error within the first piece is a refusal. A later one breaks the connection off.
    pub async fn into_body(self, document: impl Document) -> Result<Body, Refusal> {
        let (first, rest) = self.piece(document).await?;
        if rest.is_none() {
            return Ok(first.into());
        }
        let later = stream::try_unfold(rest, |rest| async move {
            let Some((source, document)) = rest else { return Ok(None) };
            source.piece(document).await.map(Some).map_err(|it| io::Error::other(it.reason))
        });
        Ok(Body::from_stream(stream::iter([Ok(first)]).chain(later)))
    }
}
