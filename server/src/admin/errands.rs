//! Errands, and both ends of the stream that carries them.
//!
//! An errand is a line of JSON. Its answer is any number of lines of output, each after a `>`,
//! and then its result as JSON.

use std::pin::Pin;
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use rollbook_protocol::TableCode;
use rollbook_protocol::game::Games;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufStream};

use super::{backup, check};
use crate::hub::Hub;
use crate::socket::frame::json;
use crate::store::{Database, Lifecycle};

#[derive(Serialize, Deserialize)]
pub(super) enum Errand {
    #[serde(rename = "Standing")]
    Lifecycle,
    Backup {
        retire: bool,
    },
    /// The retiring backup is safely in this file.
    HandOver {
        file: String,
    },
    Check,
    Delete(TableCode),
    Compact,
    Damage,
}

pub(super) trait Stream: AsyncRead + AsyncWrite + Send {}
impl<S: AsyncRead + AsyncWrite + Send> Stream for S {}

/// Either end.
pub(super) struct ErrandStream(BufStream<Pin<Box<dyn Stream>>>);

impl ErrandStream {
    pub fn new(stream: impl Stream + 'static) -> Self {
        Self(BufStream::new(Box::pin(stream)))
    }

    pub async fn ask<T: DeserializeOwned>(
        &mut self,
        errand: &Errand,
        mut output: impl FnMut(&str) -> anyhow::Result<()>,
    ) -> anyhow::Result<T> {
        self.send(errand).await?;
        loop {
            let line = self.read().await.context("the server stopped before it had answered")?;
            match line.strip_prefix('>') {
                Some(line) => output(line)?,
                None => {
                    return serde_json::from_str::<Result<T, String>>(&line)?
                        .map_err(|why| anyhow!(why));
                }
            }
        }
    }

    /// `line` holds no line feed.
    pub async fn output(&mut self, line: &str) -> std::io::Result<()> {
        self.0.write_all([">", line, "\n"].concat().as_bytes()).await
    }

    async fn send(&mut self, message: &impl Serialize) -> std::io::Result<()> {
        self.0.write_all((json(message) + "\n").as_bytes()).await?;
        self.0.flush().await
    }

    async fn read(&mut self) -> Option<String> {
        let mut line = String::new();
        self.0.read_line(&mut line).await.ok()?;
        (line.pop() == Some('\n')).then_some(line)
    }
}

/// Runs errands on a store, and on the server that is running there if there is one.
pub(super) struct ErrandRunner {
    pub database: Arc<dyn Database>,
    pub games: Games,
    pub hub: Option<Arc<Hub>>,
}

impl ErrandRunner {
    pub async fn serve(self, stream: impl Stream + 'static) {
        let mut operator = ErrandStream::new(stream);
        while let Some(line) = operator.read().await {
            let errand = serde_json::from_str(&line);
            let is_last = matches!(errand, Ok(Errand::HandOver { .. }));
            let result = match errand {
                Ok(errand) => self.run(errand, &mut operator).await,
                Err(_) => Err(anyhow!("the running server is of another version")),
            };
            let result = result.map_err(|error| self.explain(&error));
            let _ = operator.send(&result).await;
            if let (true, Ok(_), Some(hub)) = (is_last, result, &self.hub) {
                tracing::info!("the server has moved house");
                hub.stopping.send_replace(true);
            }
        }
    }

    /// Damage may be the cause of any error.
    fn explain(&self, error: &anyhow::Error) -> String {
        let error = format!("{error:#}");
        match self.database.damage().filter(|damage| !error.contains(&damage.what)) {
            Some(damage) => format!("{error}: {damage}"),
            None => error,
        }
    }

    async fn run(&self, errand: Errand, operator: &mut ErrandStream) -> anyhow::Result<Value> {
        let database = &*self.database;
        Ok(match errand {
            Errand::Lifecycle => json!(database.server_meta().await?.lifecycle),
            Errand::Backup { retire } => json!(backup::write(database, retire, operator).await?),
            Errand::HandOver { file } => {
                let retired = Lifecycle::Retired { file };
                json!(database.change_lifecycle(&Lifecycle::Retiring, &retired).await?)
            }
            Errand::Check => json!(check::all(database, &self.games, operator).await?),
            Errand::Delete(table) => {
                let deleted = match &self.hub {
                    Some(hub) => hub.tables.delete(table).await?,
                    None => database.delete(table).await?,
                };
                let room = table.to_string().parse().map_err(|why: String| anyhow!(why))?;
                if !deleted && database.delete_room(room).await? {
                    return Ok(json!(format!("Deleted room {room}. Its tables are still there.")));
                }
                ensure!(deleted, "there is no table {table}, and no room");
                json!(match database.damage() {
                    None => format!("Deleted table {table}."),
                    Some(_) => format!(
                        "Deleted table {table}. The database is damaged, so its space comes back only with \
                         `rollbook-server compact`, or if that fails, `rollbook-server salvage`."
                    ),
                })
            }
            Errand::Compact => {
                database.compact().await.context("cannot compact the store")?;
                json!("Compacted. Deleted tables and erased text are gone from the store's files.")
            }
            Errand::Damage => json!(database.damage()),
        })
    }
}
