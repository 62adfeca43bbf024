//! Connections to the database, and statements that cannot hang.

mod hosts;

use std::time::Duration;

use deadpool_postgres::{
    ClientWrapper, Hook, HookError, Manager, ManagerConfig, Object, Pool, PoolError,
};
use tokio::time::{error::Elapsed, timeout};
use tokio_postgres::types::{FromSqlOwned, ToSql};
use tokio_postgres::{Error, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{tls, url};
use crate::store::StoreError;
use hosts::Hosts;

/// The functions rely on each statement seeing what has been committed before it. Plans are made
/// once, perhaps while the tables are small, and must suit them when they are large. And the
/// database should soon let go of a node that has vanished.
const SESSION: &str = "SET default_transaction_isolation = 'read committed';
    SET plan_cache_mode = force_generic_plan; SET jit = off; SET enable_seqscan = off;
    SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 3";

/// A commit that waits for a lost standby keeps its locks, and cannot be interrupted. Whatever
/// queues behind it must end when the node stops waiting, or each retry would leave a connection.
/// The check needs PostgreSQL 14 and a Unix. Without it, the timeout does the same.
fn waiting_limits(patience: Duration) -> String {
    format!(
        "SET lock_timeout = {};
        DO $$ BEGIN
            SET client_connection_check_interval = 500;
        EXCEPTION WHEN undefined_object OR invalid_parameter_value THEN NULL;
        END $$",
        patience.as_millis()
    )
}

/// Each has connections of its own, so that a rush of readers holds up no move and no lease.
#[derive(Clone, Copy)]
pub(super) enum PoolKind {
    Lease,
    Append,
    Tables,
    /// What an operator waits for, and may take long.
    Upkeep,
}

impl PoolKind {
    fn patience(self) -> Duration {
        Duration::from_secs(match self {
            PoolKind::Lease => 3,
            PoolKind::Append | PoolKind::Tables => 10,
            PoolKind::Upkeep => 600,
        })
    }
}

pub(super) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(super) struct Pools([Pool; 4]);

/// tokio-postgres leaves the cause out of its messages. A detail could quote a row, so it is not shown.
pub(super) fn describe(error: &Error) -> String {
    match (error.as_db_error(), std::error::Error::source(error)) {
        (Some(said), _) => said.message().into(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        StoreError::Database(describe(&error))
    }
}

fn late(_: Elapsed) -> StoreError {
    StoreError::Database("it did not answer in time".into())
}

impl Pools {
    pub fn new(url: &str) -> Result<Self, StoreError> {
        let url::Target { configs, fallback, trust } =
            url::read(url, |name| std::env::var(name).ok()).map_err(StoreError::Database)?;
        let tls = MakeRustlsConnect::new(tls::config(trust).map_err(StoreError::Database)?);
        let hosts = Hosts { configs, fallback, tls, last_used: Default::default() };
        let sizes = [
            (PoolKind::Lease, 1),
            (PoolKind::Append, 1),
            (PoolKind::Tables, 8),
            (PoolKind::Upkeep, 1),
        ];
        Ok(Self(sizes.map(|(kind, size)| {
            let set_up = Hook::async_fn(move |client: &mut ClientWrapper, _| {
                let script = format!("{SESSION}; {}", waiting_limits(kind.patience()));
                Box::pin(
                    async move { client.batch_execute(&script).await.map_err(HookError::Backend) },
                )
            });
            let manager =
                Manager::from_connect(Default::default(), hosts.clone(), ManagerConfig::default());
            let pool = Pool::builder(manager).max_size(size).post_create(set_up);
            pool.build().expect("a pool without timeouts builds")
        })))
    }

    /// After an outage, the idle connections may be dead without knowing it.
    pub fn drop_idle(&self) {
        for pool in &self.0 {
            pool.retain(|_, _| false);
        }
    }

    async fn lend(&self, kind: PoolKind) -> Result<Lent, StoreError> {
        let patience = kind.patience().min(PoolKind::Tables.patience());
        match timeout(patience, self.0[kind as usize].get()).await.map_err(late)? {
            Ok(client) => Ok(Lent(Some(client))),
            Err(
                PoolError::Backend(error) | PoolError::PostCreateHook(HookError::Backend(error)),
            ) => Err(error.into()),
            Err(other) => Err(StoreError::Database(other.to_string())),
        }
    }

    pub async fn script(&self, kind: PoolKind, sql: &str) -> Result<(), StoreError> {
        let lent = self.lend(kind).await?;
        timeout(kind.patience(), lent.client().batch_execute(sql)).await.map_err(late)??;
        lent.give_back();
        Ok(())
    }

    pub async fn rows(
        &self,
        kind: PoolKind,
        sql: &str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        let lent = self.lend(kind).await?;
        let client = lent.client();
        let asked = async { client.query(&client.prepare_cached(sql).await?, parameters).await };
        let rows = timeout(kind.patience(), asked).await.map_err(late)??;
        lent.give_back();
        Ok(rows)
    }

    pub async fn row(
        &self,
        kind: PoolKind,
        sql: &str,
        parameters: Parameters<'_>,
    ) -> Result<Row, StoreError> {
        let row = self.rows(kind, sql, parameters).await?.pop();
        row.ok_or_else(|| StoreError::Database("a row is missing".into()))
    }

    pub async fn value<T: FromSqlOwned>(
        &self,
        kind: PoolKind,
        sql: &str,
        parameters: Parameters<'_>,
    ) -> Result<T, StoreError> {
        Ok(self.row(kind, sql, parameters).await?.try_get(0)?)
    }
}

/// A connection whose statement failed or was abandoned is closed, not used again.
struct Lent(Option<Object>);

impl Lent {
    fn client(&self) -> &ClientWrapper {
        self.0.as_ref().expect("it is there until it is given back")
    }

    fn give_back(mut self) {
        self.0 = None;
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        drop(self.0.take().map(Object::take));
    }
}
