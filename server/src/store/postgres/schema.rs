//! Bringing the database's schema up to date.

use super::pools::{PoolKind, Pools};
use crate::store::StoreError;

/// Only ever appended to. Migration n takes the schema from version n - 1 to n.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];
/// "rollbook" in ASCII.
const LOCK: i64 = 0x726f_6c6c_626f_6f6b;

/// 0 for a database that Rollbook has never used.
pub(super) async fn version(pools: &Pools) -> Result<usize, StoreError> {
    let exists = "SELECT EXISTS (SELECT FROM pg_tables
        WHERE schemaname = 'rollbook' AND tablename = 'migrations')";
    if !pools.value::<bool>(PoolKind::Upkeep, exists, &[]).await? {
        return Ok(0);
    }
    let latest = "SELECT coalesce(max(version), 0) FROM rollbook.migrations";
    Ok(pools.value::<i32>(PoolKind::Upkeep, latest, &[]).await? as usize)
}

pub(super) async fn migrate(pools: &Pools) -> Result<(), StoreError> {
    for (done, sql) in MIGRATIONS.iter().enumerate().skip(version(pools).await?) {
        // One message is one transaction, which does not wait on us while it holds the lock.
        let script = format!(
            "SELECT pg_advisory_xact_lock({LOCK});
            DO $migrate$ BEGIN
                IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'rollbook') THEN
                    CREATE SCHEMA rollbook;
                END IF;
                CREATE TABLE IF NOT EXISTS rollbook.migrations (version integer PRIMARY KEY);
                IF (SELECT coalesce(max(version), 0) FROM rollbook.migrations) = {done} THEN
                    EXECUTE $sql${sql}$sql$;
                    INSERT INTO rollbook.migrations VALUES ({done} + 1);
                END IF;
            END $migrate$"
        );
        pools.script(PoolKind::Upkeep, &script).await?;
    }
    match (version(pools).await?, MIGRATIONS.len()) {
        (found, known) if found > known => Err(StoreError::Database(format!(
            "its schema is version {found}, from a newer Rollbook, and this one knows version \
             {known}. Upgrade the server"
        ))),
        _ => Ok(()),
    }
}
