//! Rooms in PostgreSQL.

use async_trait::async_trait;
use rollbook_protocol::room::RoomRecord;
use rollbook_protocol::{Hash, RoomCode, TableCode, codec};

use super::pools::PoolKind;
use super::{Postgres, codes, decoded, signed, spelled};
use crate::store::{RoomChange, RoomHead, RoomSetting, RoomStore, StoreError};

#[async_trait]
impl RoomStore for Postgres {
    async fn room_head(&self, room: RoomCode) -> Result<Option<RoomHead>, StoreError> {
        let sql = "SELECT entries, head FROM rollbook.rooms WHERE code = $1";
        let rows = self.pools.rows(PoolKind::Tables, sql, &[&room.to_string()]).await?;
        let Some(row) = rows.first() else { return Ok(None) };
        let (entries, hash): (i64, &[u8]) = (row.try_get(0)?, row.try_get(1)?);
        let damaged = |_| StoreError::Damaged("it is not known where its log ends".into());
        Ok(Some(RoomHead {
            entries: entries as u64,
            hash: Hash(hash.try_into().map_err(damaged)?),
        }))
    }

    async fn room_records(&self, room: RoomCode, from: u64) -> Result<Vec<RoomRecord>, StoreError> {
        self.page(("room_entries", "seq", "record"), room.to_string(), (from, u64::MAX)).await
    }

    async fn room_settings(
        &self,
        room: RoomCode,
        slots: Vec<u64>,
    ) -> Result<Vec<RoomSetting>, StoreError> {
        let sql = "SELECT setting FROM rollbook.room_settings
            WHERE code = $1 AND slot = ANY ($2) ORDER BY slot";
        let slots: Vec<i64> = slots.into_iter().map(signed).collect();
        let rows = self.pools.rows(PoolKind::Tables, sql, &[&room.to_string(), &slots]).await?;
        rows.iter().map(decoded).collect()
    }

    async fn change_room(&self, change: RoomChange) -> Result<bool, StoreError> {
        let sql = "SELECT rollbook.change_room($1, $2, $3, $4, $5, $6, $7)";
        let old_head = (change.after != Hash::ZERO).then(|| change.after.0.to_vec());
        let (room, new_head) =
            (change.room.to_string(), change.head().map(|it| it.hash.0.to_vec()));
        let (seqs, records): (Vec<i64>, Vec<Vec<u8>>) =
            change.records.iter().map(|it| (signed(it.seq), codec::encode(it))).unzip();
        let (slots, settings): (Vec<i64>, Vec<Vec<u8>>) =
            change.settings.iter().map(|it| (signed(it.slot()), codec::encode(it))).unzip();
        let stored: Option<bool> = self
            .pools
            .value(
                PoolKind::Tables,
                sql,
                &[&room, &old_head, &new_head, &seqs, &records, &slots, &settings],
            )
            .await?;
        stored.ok_or(StoreError::Retired)
    }

    async fn next_room(&self, after: Option<RoomCode>) -> Result<Option<RoomCode>, StoreError> {
        let sql = "SELECT min(code) FROM rollbook.rooms WHERE code > $1";
        let after = after.map(|room| room.to_string()).unwrap_or_default();
        let next: Option<String> = self.pools.value(PoolKind::Tables, sql, &[&after]).await?;
        next.map(|code| code.parse().map_err(StoreError::Database)).transpose()
    }

    async fn room_count(&self) -> Result<usize, StoreError> {
        let sql = "SELECT count(*) FROM rollbook.rooms";
        Ok(self.pools.value::<i64>(PoolKind::Tables, sql, &[]).await? as usize)
    }

    async fn delete_room(&self, room: RoomCode) -> Result<bool, StoreError> {
        let sql = "DELETE FROM rollbook.rooms WHERE code = $1 RETURNING true";
        Ok(!self.pools.rows(PoolKind::Upkeep, sql, &[&room.to_string()]).await?.is_empty())
    }

    async fn missing_tables(&self, tables: Vec<TableCode>) -> Result<Vec<TableCode>, StoreError> {
        let sql = "SELECT ARRAY(SELECT asked FROM unnest($1::text[]) asked
            WHERE NOT EXISTS (SELECT FROM rollbook.tables WHERE code = asked))";
        self.pools.value(PoolKind::Tables, sql, &[&spelled(&tables)]).await.map(codes)
    }
}
