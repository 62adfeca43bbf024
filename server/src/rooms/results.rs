//! Getting each table's end into its room's log exactly once.
//!
//! A crash can fall between the two logs. So a room looks at its open tables before it answers or
//! decides anything, and its rules take a result only for a table that is still open.

use std::sync::Arc;

use rollbook_protocol::room::Input;
use rollbook_protocol::{Refusal, RoomCode, TableCode};

use super::fold::Fold;
use super::{Held, Rooms, overtaken, persist};
use crate::store::StoreError;

/// A table must be created this soon after it is announced. It is given up at twice that.
pub(super) const TIME_TO_CREATE_MS: u64 = 5 * 60_000;
/// How many games are looked for in one read.
const LOOKUPS: usize = 512;

impl Rooms {
    /// Returns at once. If it fails, the room's next visitor has it done.
    pub fn table_has_ended(self: &Arc<Self>, room: RoomCode) {
        let rooms = self.clone();
        self.services.spawn(async move {
            let _ = persist(|| rooms.hold_settled(room)).await;
        });
    }

    /// The room, with the result of every table that has ended.
    pub(super) async fn hold_settled(&self, room: RoomCode) -> Result<Held, Refusal> {
        let mut fold = self.hold(room).await?;
        let open: Vec<TableCode> = fold.room.open_tables().keys().copied().collect();
        // Another node may have settled some.
        fold.tables.retain(|table, _| open.contains(table));
        for table in open {
            let end = self.end_of(&mut fold, table).await?;
            // On a full disk the room can still be read.
            let Some(end) = end.filter(|_| self.services.store.check_writable().is_ok()) else {
                continue;
            };
            fold.enter(&self.services, end).await?;
            let copy = fold.tables.remove(&table).flatten();
            if let Some((game, copy)) = fold.room.seasons().game(table).zip(copy) {
                self.services.metrics.room_results.add(1);
                if game.result.played_out {
                    self.announce_standings(&fold.room, copy.state()).await;
                }
            }
        }
        Ok(fold)
    }

    /// Brings the copy of an open table up to date, and gives the input that closes it, if any.
    async fn end_of(&self, fold: &mut Fold, table: TableCode) -> Result<Option<Input>, StoreError> {
        let (store, games) = (&self.services.store, &self.services.games);
        let is_damaged = matches!(fold.tables.get(&table), Some(None));
        if is_damaged && store.missing_tables(vec![table]).await?.is_empty() {
            return Ok(None);
        }
        // Before the store is read, so that a table which is not there can no longer be created.
        let now = self.services.clock.read().now;
        let known = fold.tables.remove(&table);
        let was_seen = known.is_some();
        match store.copy_table(games, table, known.flatten()).await {
            Ok(Some(copy)) if copy.state().room() == Some(fold.room.code()) => {
                let result = fold.room.result_of(copy.state());
                fold.tables.insert(table, Some(copy));
                Ok(result.map(Input::Finished))
            }
            // The code is that of somebody else's table.
            Ok(Some(_)) => Ok(Some(Input::Lost { table })),
            Ok(None) => {
                let announced = fold.room.open_tables().get(&table).map_or(0, |it| it.opened_at);
                let is_overdue = now.saturating_sub(announced) > 2 * TIME_TO_CREATE_MS;
                Ok((was_seen || is_overdue).then_some(Input::Lost { table }))
            }
            // It stays open until the operator has salvaged or deleted it.
            Err(StoreError::Damaged(why)) => {
                tracing::error!(%table, why, "a room's table cannot be read");
                fold.tables.insert(table, None);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Before a finished game is deleted: counts its result, and logs that its record is gone.
    pub async fn give_up(&self, room: RoomCode, table: TableCode) -> Result<(), Refusal> {
        persist(|| async move {
            let mut fold = self.hold_settled(room).await?;
            // A result is passed over while the store takes nothing.
            if fold.room.open_tables().contains_key(&table) {
                return Err(overtaken());
            }
            if fold.room.seasons().game(table).is_some_and(|game| !game.lost) {
                fold.enter(&self.services, Input::Lost { table }).await?;
            }
            Ok(())
        })
        .await
    }

    /// Logs the past games that have been deleted, so that an audit says why they are missing.
    pub(super) async fn log_lost_games(&self, fold: &mut Fold) -> Result<(), Refusal> {
        let kept = fold.room.seasons().games().iter().filter(|game| !game.lost);
        let kept: Vec<TableCode> = kept.map(|game| game.result.table).collect();
        for tables in kept.chunks(LOOKUPS) {
            for table in self.services.store.missing_tables(tables.to_vec()).await? {
                fold.enter(&self.services, Input::Lost { table }).await?;
            }
        }
        Ok(())
    }
}
