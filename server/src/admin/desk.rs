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
use crate::frame::json;
use crate::hub::Hub;
use crate::store::{Database, Standing};

#[derive(Serialize, Deserialize)]
pub(super) enum Errand {
    Standing,
    Backup {
        retire: bool,
    },
    /// The retiring backup is safely in this file.
    HandOver {
        file: String,
    },
    Check,
    Delete(TableCode),
}

pub(super) trait Stream: AsyncRead + AsyncWrite + Send {}
impl<S: AsyncRead + AsyncWrite + Send> Stream for S {}

/// Either end.
pub(super) struct Visit(BufStream<Pin<Box<dyn Stream>>>);

impl Visit {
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
pub(super) struct Desk {
    pub database: Arc<dyn Database>,
    pub games: Games,
    pub hub: Option<Arc<Hub>>,
}

impl Desk {
    pub async fn serve(self, stream: impl Stream + 'static) {
        let mut visit = Visit::new(stream);
        while let Some(line) = visit.read().await {
            let errand = serde_json::from_str(&line);
            let is_last = matches!(errand, Ok(Errand::HandOver { .. }));
            let result = match errand {
                Ok(errand) => self.run(errand, &mut visit).await,
                Err(_) => Err(anyhow!("the running server is of another version")),
            };
            let result = result.map_err(|error| format!("{error:#}"));
            let _ = visit.send(&result).await;
            if let (true, Ok(_), Some(hub)) = (is_last, result, &self.hub) {
                tracing::info!("the server has moved house");
                hub.stopping.send_replace(true);
            }
        }
    }

    async fn run(&self, errand: Errand, visit: &mut Visit) -> anyhow::Result<Value> {
        let database = &*self.database;
        Ok(match errand {
            Errand::Standing => json!(database.house().await?.standing),
            Errand::Backup { retire } => json!(backup::write(database, retire, visit).await?),
            Errand::HandOver { file } => {
                let retired = Standing::Retired { file };
                json!(database.change_standing(&Standing::Retiring, &retired).await?)
            }
            Errand::Check => json!(check::all(database, &self.games, visit).await?),
            Errand::Delete(table) => {
                let deleted = match &self.hub {
                    Some(hub) => hub.delete(table).await?,
                    None => database.delete(table).await?,
                };
                ensure!(deleted, "there is no table {table}");
                json!(format!("Deleted table {table}."))
            }
        })
    }
}
