//! Tables in PostgreSQL, which several nodes share.

mod group;
mod lease;
mod pools;
mod rooms;
mod schema;
#[cfg(test)]
pub(super) mod throwaway;
mod tls;
mod url;

use std::collections::HashSet;
use std::time::Duration;

use async_trait::async_trait;
use rollbook_protocol::record::Record;
use rollbook_protocol::{SecretKey, TableCode};
use serde::de::DeserializeOwned;
use tokio::sync::MutexGuard;
use tokio_postgres::Row;

pub(crate) use lease::{LeaseRenewer, Peer, Whose};

use super::{
    Change, Database, Lifecycle, PAGE_BYTES, ServerMeta, StoreError, StoredChat, StoredListing,
    TableMeta,
};
use crate::clock::Time;
use group::Group;
use lease::Lease;
use pools::{PoolKind, Pools};

pub(crate) struct Postgres {
    pools: Pools,
    /// An operator's command holds none.
    pub lease: Lease,
}

impl Postgres {
    /// Migrates the schema. A database that has none gets one only with `create`.
    pub async fn connect(url: &str, create: bool) -> Result<Self, StoreError> {
        let pools = Pools::new(url)?;
        if !create && schema::version(&pools).await? == 0 {
            return Err(StoreError::Database("it holds no Rollbook data".into()));
        }
        schema::migrate(&pools).await?;
        pools.rows(PoolKind::Upkeep, "SELECT rollbook.check_durable()", &[]).await?;
        Ok(Self { pools, lease: Lease::default() })
    }

    /// This machine's address, as the database sees it. There is none over a Unix socket.
    pub async fn own_ip(&self) -> Result<Option<std::net::IpAddr>, StoreError> {
        self.pools.value(PoolKind::Tables, "SELECT inet_client_addr()", &[]).await
    }

    /// Those of these tables that have ended or are gone.
    pub async fn ended(&self, tables: &[TableCode]) -> Result<Vec<TableCode>, StoreError> {
        let sql = "SELECT ARRAY(SELECT asked FROM unnest($1::text[]) asked WHERE NOT EXISTS
            (SELECT FROM rollbook.tables WHERE code = asked AND wake IS NOT NULL))";
        self.pools.value(PoolKind::Tables, sql, &[&spelled(tables)]).await.map(codes)
    }

    /// The rows of `from` with keys in `first..=last`, until they fill a page.
    async fn page<T: DeserializeOwned>(
        &self,
        (from, key, value): (&str, &str, &str),
        code: String,
        (first, last): (u64, u64),
    ) -> Result<Vec<T>, StoreError> {
        let sql = format!(
            "SELECT {value} FROM (
                SELECT {key}, {value}, sum(length({value})) OVER (ORDER BY {key}) AS so_far FROM (
                    SELECT * FROM rollbook.{from} WHERE code = $1 AND {key} BETWEEN $2 AND $3
                    ORDER BY {key} LIMIT 512) next
            ) summed WHERE so_far - length({value}) < {PAGE_BYTES} ORDER BY {key}"
        );
        let (first, last) = (signed(first), signed(last));
        let rows = self.pools.rows(PoolKind::Tables, &sql, &[&code, &first, &last]).await?;
        rows.iter().map(decoded).collect()
    }
}

fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

fn spelled<'a>(tables: impl IntoIterator<Item = &'a TableCode>) -> Vec<String> {
    tables.into_iter().map(TableCode::to_string).collect()
}

fn codes(spelled: Vec<String>) -> Vec<TableCode> {
    spelled.iter().filter_map(|code| code.parse().ok()).collect()
}

fn decoded<T: DeserializeOwned>(row: &Row) -> Result<T, StoreError> {
    super::decode(row.try_get(0)?)
}

fn sized<const N: usize>(bytes: &[u8]) -> Result<[u8; N], StoreError> {
    bytes.try_into().map_err(|_| StoreError::Database("rollbook.house is damaged".into()))
}

fn columns(lifecycle: &Lifecycle) -> (&'static str, &[u8]) {
    match lifecycle {
        Lifecycle::Open => ("open", &[]),
        Lifecycle::Restoring { mark } => ("restoring", mark),
        Lifecycle::Retiring => ("retiring", &[]),
        Lifecycle::Retired { file } => ("retired", file.as_bytes()),
    }
}

#[async_trait]
impl Database for Postgres {
    async fn server_meta(&self) -> Result<ServerMeta, StoreError> {
        let row = self.pools.row(PoolKind::Tables, "SELECT * FROM rollbook.house", &[]).await?;
        let (detail, down): (&[u8], i64) = (row.try_get("detail")?, row.try_get("down")?);
        let (key, seen): (Option<&[u8]>, Option<i64>) = (row.try_get("key")?, row.try_get("seen")?);
        Ok(ServerMeta {
            key: key.map(sized).transpose()?.map(SecretKey),
            time: seen.map(|now| Time { now: now as u64, down: down as u64 }),
            lifecycle: match row.try_get("standing")? {
                "open" => Lifecycle::Open,
                "restoring" => Lifecycle::Restoring { mark: sized(detail)? },
                "retiring" => Lifecycle::Retiring,
                _ => Lifecycle::Retired { file: String::from_utf8_lossy(detail).into() },
            },
        })
    }

    async fn identity(&self, fresh: SecretKey) -> Result<SecretKey, StoreError> {
        let sql = "UPDATE rollbook.house SET key = coalesce(key, $1) RETURNING key";
        let key: Vec<u8> = self.pools.value(PoolKind::Tables, sql, &[&fresh.0.as_slice()]).await?;
        sized(&key).map(SecretKey)
    }

    /// The database keeps the time itself.
    async fn append(&self, _: Time, changes: Vec<Change>) -> Result<Vec<TableCode>, StoreError> {
        let mut group = Group::default();
        changes.iter().for_each(|change| group.add(change));
        let Some(&newest) = group.epochs.iter().max() else { return Ok(Vec::new()) };
        let parameters = group.parameters();
        let append = self.pools.value(PoolKind::Append, group::APPEND, &parameters);
        self.lease.write(newest, append).await.map(codes)
    }

    async fn meta(&self, table: TableCode) -> Result<Option<TableMeta>, StoreError> {
        let sql = "SELECT cover FROM rollbook.tables WHERE code = $1";
        let rows = self.pools.rows(PoolKind::Tables, sql, &[&table.to_string()]).await?;
        rows.first().map(decoded).transpose()
    }

    async fn records(&self, table: TableCode, from: u64) -> Result<Vec<Record>, StoreError> {
        self.page(("entries", "seq", "record"), table.to_string(), (from, u64::MAX)).await
    }

    async fn chat(
        &self,
        table: TableCode,
        after: u64,
        last: u64,
    ) -> Result<Vec<StoredChat>, StoreError> {
        if after >= last {
            return Ok(Vec::new());
        }
        self.page(("chat", "cursor", "message"), table.to_string(), (after + 1, last)).await
    }

    /// The tables of a lapsed lease are due at once, so that their downtime ends.
    async fn due(
        &self,
        uptime: u64,
        most: usize,
        skip: HashSet<TableCode>,
    ) -> Result<Vec<TableCode>, StoreError> {
        let sql = "SELECT ARRAY(
            (SELECT code FROM rollbook.tables
                WHERE wake <= $1 AND owner IN (0, $2) AND code <> ALL ($3) ORDER BY wake LIMIT $4)
            UNION ALL
            (SELECT code FROM rollbook.nodes, LATERAL (SELECT code FROM rollbook.tables
                WHERE owner = epoch AND owner <> 0 AND code <> ALL ($3) LIMIT $4) held WHERE lapsed)
            LIMIT $4)";
        let (uptime, epoch, most) = (signed(uptime), self.lease.epoch(), most as i64);
        let skip = spelled(&skip);
        self.pools.value(PoolKind::Tables, sql, &[&uptime, &epoch, &skip, &most]).await.map(codes)
    }

    async fn listings(&self, most: usize) -> Result<Vec<StoredListing>, StoreError> {
        let sql = "SELECT listing FROM rollbook.tables WHERE listed_at IS NOT NULL
            ORDER BY listed_at DESC, code LIMIT $1";
        self.pools
            .rows(PoolKind::Tables, sql, &[&(most as i64)])
            .await?
            .iter()
            .map(decoded)
            .collect()
    }

    async fn unfinished(&self) -> Result<usize, StoreError> {
        let sql = "SELECT count(*) FROM rollbook.tables WHERE wake IS NOT NULL";
        Ok(self.pools.value::<i64>(PoolKind::Tables, sql, &[]).await? as usize)
    }

    async fn next_table(&self, after: Option<TableCode>) -> Result<Option<TableCode>, StoreError> {
        let sql = "SELECT least((SELECT min(code) FROM rollbook.tables WHERE code > $1),
            (SELECT min(code) FROM rollbook.entries WHERE code > $1))";
        let after = after.map(|table| table.to_string()).unwrap_or_default();
        let next: Option<String> = self.pools.value(PoolKind::Tables, sql, &[&after]).await?;
        next.map(|code| code.parse().map_err(StoreError::Database)).transpose()
    }

    async fn hold_still(&self) -> Option<MutexGuard<'_, ()>> {
        None
    }

    /// Returns once the node that runs the table has been told.
    async fn delete(&self, table: TableCode) -> Result<bool, StoreError> {
        let code = table.to_string();
        // The bulk goes first. The table's own row, once locked, holds up its node's whole group.
        let sql = "WITH entries AS (DELETE FROM rollbook.entries WHERE code = $1 RETURNING 1),
            chat AS (DELETE FROM rollbook.chat WHERE code = $1 RETURNING 1)
            SELECT rollbook.delete($1) OR removed > 0
            FROM (SELECT (SELECT count(*) FROM entries) + (SELECT count(*) FROM chat) AS removed OFFSET 0) bulk";
        let deleted = self.pools.value(PoolKind::Upkeep, sql, &[&code]).await?;
        let untold =
            "SELECT EXISTS (SELECT FROM rollbook.evictions JOIN rollbook.nodes USING (epoch)
            WHERE code = $1 AND NOT lapsed AND expires > rollbook.now())";
        while self.pools.value(PoolKind::Upkeep, untold, &[&code]).await? {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(deleted)
    }

    /// A plain vacuum would leave the old rows' bytes in their pages.
    async fn compact(&self) -> Result<(), StoreError> {
        let sql = "VACUUM (FULL, ANALYZE) rollbook.chat, rollbook.entries, rollbook.tables,
            rollbook.room_entries, rollbook.room_settings, rollbook.rooms";
        self.pools.script(PoolKind::Upkeep, sql).await
    }

    async fn change_lifecycle(&self, from: &Lifecycle, to: &Lifecycle) -> Result<(), StoreError> {
        let (from, to) = (columns(from), columns(to));
        let sql = "SELECT rollbook.change_standing($1, $2, $3, $4)";
        let changed: bool =
            self.pools.value(PoolKind::Upkeep, sql, &[&from.0, &from.1, &to.0, &to.1]).await?;
        changed.then_some(()).ok_or_else(StoreError::overtaken)
    }

    async fn move_in(&self, key: SecretKey, time: Time) -> Result<(), StoreError> {
        let sql = "UPDATE rollbook.house SET key = $1, seen = $2, down = $3, skew = 0,
            standing = 'open', detail = '', restores = restores + 1
            WHERE standing = 'restoring' RETURNING true";
        let (key, now, down) = (key.0.as_slice(), signed(time.now), signed(time.down));
        let moved = self.pools.rows(PoolKind::Upkeep, sql, &[&key, &now, &down]).await?;
        moved.first().map(drop).ok_or_else(StoreError::overtaken)
    }
}
