//! Deleting finished games once they are old, if the operator has asked for that.

use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::record::Event;
use rollbook_protocol::replica::Replica;
use rollbook_protocol::{RoomCode, TableCode};

use super::registry::Tables;
use crate::config::Config;
use crate::store::StoreError;

/// How many times as long a room's games are kept, unless the operator says.
const FOR_ROOMS: u32 = 10;

/// How long a finished game is kept.
#[derive(Clone, Copy)]
pub(super) struct Keep {
    outside_rooms: Duration,
    in_rooms: Duration,
}

impl Keep {
    /// `None` if all are kept for good.
    pub fn of(config: &Config) -> Option<Self> {
        let longer = config.keep_finished.map(|keep| keep.saturating_mul(FOR_ROOMS));
        Some(Self {
            outside_rooms: config.keep_finished.unwrap_or(Duration::MAX),
            in_rooms: config.keep_room_games.or(longer)?,
        })
    }

    fn shortest(self) -> Duration {
        self.outside_rooms.min(self.in_rooms)
    }
}

impl Tables {
    /// Looks at every table each twentieth of `keep`, and at least daily.
    pub(super) async fn expire(self: Arc<Self>, keep: Keep) {
        let period =
            (keep.shortest() / 20).clamp(Duration::from_secs(1), Duration::from_secs(86_400));
        loop {
            let swept = self.delete_older_than(keep).await;
            match &swept {
                Ok(0) => {}
                Ok(count) => tracing::info!(count, "finished tables have expired"),
                Err(error) => tracing::warn!(%error, "finished tables cannot be expired just now"),
            }
            tokio::time::sleep(if swept.is_ok() {
                period
            } else {
                period.min(Duration::from_secs(600))
            })
            .await;
        }
    }

    async fn delete_older_than(&self, keep: Keep) -> Result<usize, StoreError> {
        let store = &self.services.store;
        let (mut last, mut deleted) = (None, 0);
        while let Some(table) = store.next_table(last).await? {
            match self.lets_go(table, keep).await {
                Ok(true) => deleted += usize::from(self.delete(table).await?),
                // A damaged table is the operator's to judge.
                Ok(false) | Err(StoreError::Damaged(_)) => {}
                Err(error) => return Err(error),
            }
            last = Some(table);
        }
        Ok(deleted)
    }

    async fn ended_at(&self, table: TableCode) -> Result<Option<u64>, StoreError> {
        let store = &self.services.store;
        let Some(meta) = store.meta(table).await?.filter(|meta| meta.wake.is_none()) else {
            return Ok(None);
        };
        let page = store.records(table, meta.entries.saturating_sub(1)).await?;
        let Some(entry) = page.last().map(|last| last.entry()).transpose()? else {
            return Ok(None);
        };
        // The record has the last word, since this cannot be undone.
        let has_ended = entry.events.iter().any(|event| matches!(event, Event::Ended { .. }));
        Ok(has_ended.then_some(entry.at))
    }

    /// Its room, unless that has been deleted.
    async fn room_of(&self, table: TableCode) -> Result<Option<RoomCode>, StoreError> {
        let store = &self.services.store;
        let page = store.records(table, 0).await?;
        let first = page.first().map(|first| Replica::new(&self.services.games, first));
        match first.transpose()?.and_then(|first| first.state().room()) {
            Some(room) => Ok(store.room_head(room).await?.map(|_| room)),
            None => Ok(None),
        }
    }

    /// Whether a table is to be deleted now. If so, its room's log already says that it is gone.
    async fn lets_go(&self, table: TableCode, keep: Keep) -> Result<bool, StoreError> {
        let Some(end) = self.ended_at(table).await? else { return Ok(false) };
        let age = Duration::from_millis(self.services.clock.read().now.saturating_sub(end));
        if age <= keep.shortest() {
            return Ok(false);
        }
        Ok(match self.room_of(table).await? {
            // If the room cannot be told, the game waits for the next look.
            Some(room) => age > keep.in_rooms && self.rooms.give_up(room, table).await.is_ok(),
            None => age > keep.outside_rooms,
        })
    }
}
