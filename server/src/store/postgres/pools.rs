//! Connections to the database, and statements that cannot hang.

use std::time::Duration;

use deadpool_postgres::{ClientWrapper, Hook, HookError, Manager, Object, Pool, PoolError};
use tokio::time::{error::Elapsed, timeout};
use tokio_postgres::types::{FromSqlOwned, ToSql};
use tokio_postgres::{Error, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{tls, url};
use crate::store::StoreError;

/// The functions rely on each statement seeing what has been committed before it. Plans are made
/// once, perhaps while the tables are small, and must suit them when they are large. And the
/// database should soon let go of a node that has vanished.
const SESSION: &str = "SET default_transaction_isolation = 'read committed';
    SET plan_cache_mode = force_generic_plan; SET jit = off; SET enable_seqscan = off;
    SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 3";

/// Each has connections of its own, so that a rush of readers holds up no move and no lease.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    Lease,
    Append,
    Tables,
    /// What an operator waits for, and may take long.
    Upkeep,
}

impl Lane {
    fn patience(self) -> Duration {
        Duration::from_secs(match self {
            Lane::Lease => 3,
            Lane::Append | Lane::Tables => 10,
            Lane::Upkeep => 600,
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
        let (config, trust) = url::read(url).map_err(StoreError::Database)?;
        let tls = MakeRustlsConnect::new(tls::config(trust).map_err(StoreError::Database)?);
        Ok(Self([1, 1, 8, 1].map(|size| {
            let set_up = Hook::async_fn(|client: &mut ClientWrapper, _| {
                Box::pin(
                    async move { client.batch_execute(SESSION).await.map_err(HookError::Backend) },
                )
            });
            let pool = Pool::builder(Manager::new(config.clone(), tls.clone()));
            pool.max_size(size).post_create(set_up).build().expect("a pool without timeouts builds")
        })))
    }

    /// After an outage, the idle connections may be dead without knowing it.
    pub fn drop_idle(&self) {
        for pool in &self.0 {
            pool.retain(|_, _| false);
        }
    }

    async fn lend(&self, lane: Lane) -> Result<Lent, StoreError> {
        let patience = lane.patience().min(Lane::Tables.patience());
        match timeout(patience, self.0[lane as usize].get()).await.map_err(late)? {
            Ok(client) => Ok(Lent(Some(client))),
            Err(
                PoolError::Backend(error) | PoolError::PostCreateHook(HookError::Backend(error)),
            ) => Err(error.into()),
            Err(other) => Err(StoreError::Database(other.to_string())),
        }
    }

    pub async fn script(&self, lane: Lane, sql: &str) -> Result<(), StoreError> {
        let lent = self.lend(lane).await?;
        timeout(lane.patience(), lent.client().batch_execute(sql)).await.map_err(late)??;
        lent.give_back();
        Ok(())
    }

    pub async fn rows(
        &self,
        lane: Lane,
        sql: &str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        let lent = self.lend(lane).await?;
        let client = lent.client();
        let asked = async { client.query(&client.prepare_cached(sql).await?, parameters).await };
        let rows = timeout(lane.patience(), asked).await.map_err(late)??;
        lent.give_back();
        Ok(rows)
    }

    pub async fn row(
        &self,
        lane: Lane,
        sql: &str,
        parameters: Parameters<'_>,
    ) -> Result<Row, StoreError> {
        let row = self.rows(lane, sql, parameters).await?.pop();
        row.ok_or_else(|| StoreError::Database("a row is missing".into()))
    }

    pub async fn value<T: FromSqlOwned>(
        &self,
        lane: Lane,
        sql: &str,
        parameters: Parameters<'_>,
    ) -> Result<T, StoreError> {
        Ok(self.row(lane, sql, parameters).await?.try_get(0)?)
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
