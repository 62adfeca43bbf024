//! A table as a whole, for a spectator: its transcript, summary, timeline and invite code.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::{HeaderMap, header, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use qrcode::{QrCode, render::svg};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Lens, Mismatch, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::summary::{self, Format};
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::view::TableView;
use rollbook_protocol::wire::{Channel, ChatMessage};
use rollbook_protocol::{Refusal, RefusalKind, TableCode};
use serde::Serialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Client, Refused, pages};
use crate::cluster::{self, Sight};
use crate::connection::READ_COST;
use crate::gate::Rate;
use crate::hub::{Hub, interrupted};
use crate::limits::reached;
use crate::store::{self, StoreError};

/// About the most boards in a timeline.
const FRAMES: usize = 500;

pub(super) fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/transcript", get(transcript))
        .route("/summary", get(summary))
        .route("/timeline", get(timeline))
        .route("/invite.svg", get(invite))
}

/// An export holds a whole table in memory and a core for a while, so they are made one at a time.
#[derive(Clone)]
pub(super) struct Workshop(Arc<Semaphore>);

impl Default for Workshop {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(1)))
    }
}

/// The table that the path names, as a spectator may see it.
struct Seen {
    hub: Arc<Hub>,
    workshop: Workshop,
    sight: Sight,
}

impl FromRequestParts<Arc<Hub>> for Seen {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, hub: &Arc<Hub>) -> Result<Self, Refused> {
        let extracted =
            <(Client, Path<String>, Extension<Workshop>)>::from_request_parts(parts, hub).await;
        let (Client { address, .. }, Path(code), Extension(workshop)) =
            extracted.map_err(|_| "That is not a table code.")?;
        hub.gate.spend(address, Rate::Inputs, READ_COST)?;
        let table: TableCode =
            code.parse().map_err(|reason| Refusal::new(RefusalKind::NotFound, reason))?;
        let look = |barred: Option<Refusal>| async move {
            barred.map_or(Ok(()), Err)?;
            cluster::look(hub, table).await
        };
        Ok(Self { hub: hub.clone(), workshop, sight: hub.look_up(address, look).await? })
    }
}

impl Seen {
    /// Waits for a turn in the workshop, and reads all the records.
    async fn records(&self) -> Result<Records, Refused> {
        let turn = self.workshop.0.clone().acquire_owned().await.map_err(|_| interrupted())?;
        let (table, last) = (self.sight.receipt.table, self.sight.receipt.seq);
        let (mut records, mut bytes) = (Vec::<Record>::new(), 0);
        while records.len() as u64 <= last {
            let page = self.hub.store.records(table, records.len() as u64).await?;
            if page.is_empty() {
                return Err(StoreError::Damaged("an entry is missing".into()).into());
            }
            bytes += page.iter().map(store::weight).sum::<usize>();
            self.check_size(bytes)?;
            records.extend(page.into_iter().take_while(|record| record.seq <= last));
        }
        Ok(Records { records, lens: self.sight.lens(), games: self.hub.games.clone(), _turn: turn })
    }

    async fn posts(&self) -> Result<Vec<ChatMessage>, Refused> {
        let (mut posts, mut after, mut bytes) = (Vec::new(), 0, 0);
        loop {
            let page =
                self.hub.store.chat(self.sight.receipt.table, after, self.sight.last_chat).await?;
            let Some(latest) = page.last() else { return Ok(posts) };
            after = latest.message.cursor;
            for message in page.into_iter().map(|stored| stored.message) {
                if let (Channel::Post(_), Some(text)) = (message.channel, &message.text) {
                    bytes += text.len();
                    posts.push(message);
                }
            }
            self.check_size(bytes)?;
        }
    }

    fn check_size(&self, bytes: usize) -> Result<(), Refusal> {
        let most = self.hub.limits().max_transcript_bytes;
        if bytes > most {
            return Err(reached(format!(
                "This table is over the limit of {most} bytes for a download. `rollbook export` can fetch it."
            )));
        }
        Ok(())
    }
}

/// A table's records with all their openings, and the turn in the workshop that reading them took.
struct Records {
    records: Vec<Record>,
    lens: Lens,
    games: Games,
    _turn: OwnedSemaphorePermit,
}

impl Records {
    /// Works on what a spectator may see of them, away from the threads that run tables.
    async fn work<T: Send + 'static>(
        self,
        work: impl FnOnce(&Games, &[Record]) -> Result<T, Mismatch> + Send + 'static,
    ) -> Result<T, Refused> {
        let done = tokio::task::spawn_blocking(move || {
            let Self { mut records, lens, games, _turn } = self;
            for record in records.iter_mut().filter(|record| !record.openings.is_empty()) {
                *record = record.through(&lens, &record.entry()?);
            }
            work(&games, &records)
        });
        Ok(done.await.map_err(|_| interrupted())?.map_err(StoreError::from)?)
    }
}

async fn transcript(seen: Seen) -> Result<Response, Refused> {
    let receipt = seen.sight.receipt;
    let text = seen
        .records()
        .await?
        .work(move |games, records| Transcript::write(games, records, Some(&receipt)))
        .await?;
    let headers = [
        (header::CONTENT_TYPE, "application/jsonl; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}.jsonl\"", receipt.table)),
    ];
    Ok((headers, text).into_response())
}

async fn summary(
    Query(query): Query<HashMap<String, String>>,
    seen: Seen,
) -> Result<String, Refused> {
    let format: Format = query.get("format").map_or("text", String::as_str).parse()?;
    let round = query.get("round").map(|round| round.trim().parse()).transpose();
    let round = round.map_err(|_| "The round must be a whole number.")?;
    let (records, posts) = (seen.records().await?, seen.posts().await?);
    Ok(records
        .work(move |games, records| Ok(summary::summary(games, records, &posts, round, format)))
        .await??)
}

#[derive(Serialize)]
struct Timeline {
    frames: Vec<Frame>,
}

#[derive(Serialize)]
struct Frame {
    seq: u64,
    table: TableView,
}

async fn timeline(seen: Seen) -> Result<Json<Timeline>, Refused> {
    if !seen.sight.has_ended {
        return Err("A table has a timeline once it has ended.".into());
    }
    let frames = seen.records().await?.work(|games, records| {
        let (mut replica, mut frames) = (Replica::new(games, &records[0])?, Vec::new());
        let spacing = records.len().div_ceil(FRAMES);
        for (index, record) in records.iter().enumerate() {
            replica.accept(record)?;
            if index % spacing == 0 || index + 1 == records.len() {
                frames.push(Frame { seq: record.seq, table: replica.view(None)?.table });
            }
        }
        Ok(frames)
    });
    Ok(Json(Timeline { frames: frames.await? }))
}

async fn invite(
    State(hub): State<Arc<Hub>>,
    headers: HeaderMap,
    seen: Seen,
) -> Result<Response, Refused> {
    let scheme = if headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https") {
        "https"
    } else {
        "http"
    };
    let base = hub
        .config
        .public_url
        .clone()
        .or_else(|| Some(format!("{scheme}://{}", pages::host(&headers)?)));
    let link =
        format!("{}/t/{}", base.ok_or("The request names no host.")?, seen.sight.receipt.table);
    let code = QrCode::new(link).map_err(|_| "The link is too long for a QR code.")?;
    Ok((
        [(header::CONTENT_TYPE, "image/svg+xml")],
        code.render::<svg::Color>().min_dimensions(240, 240).build(),
    )
        .into_response())
}
