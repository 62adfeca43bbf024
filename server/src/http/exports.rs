//! A table as a whole, for a spectator: its transcript, summary, timeline and invite code.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, State};
use axum::http::{HeaderMap, header, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use qrcode::{QrCode, render::svg};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Mismatch, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::view::TableView;
use rollbook_protocol::{Refusal, RefusalKind, TableCode};
use serde::Serialize;
use tokio::sync::Semaphore;

use super::{Client, Refused, pages};
use crate::connection::READ_COST;
use crate::gate::Rate;
use crate::hub::{Hub, interrupted};
use crate::limits::reached;
use crate::runner::{Request, Snapshot};
use crate::store::{self, StoreError};

/// About the most boards in a timeline.
const FRAMES: usize = 500;

pub(super) fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/transcript", get(transcript))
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
    snapshot: Snapshot,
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
            hub.ask(table, |reply| Request::Look { reply }).await
        };
        Ok(Self { hub: hub.clone(), workshop, snapshot: hub.look_up(address, look).await? })
    }
}

impl Seen {
    /// Reads all the records, and works on them away from the threads that run tables.
    async fn with_records<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Games, &[Record]) -> Result<T, Mismatch> + Send + 'static,
    ) -> Result<T, Refused> {
        let turn = self.workshop.0.clone().acquire_owned().await;
        let (table, last, lens) =
            (self.snapshot.about.table, self.snapshot.receipt.seq, self.snapshot.lens);
        let (mut records, mut bytes, most) =
            (Vec::<Record>::new(), 0, self.hub.limits().max_transcript_bytes);
        while records.len() as u64 <= last {
            let page = self.hub.store.records(table, records.len() as u64).await?;
            if page.is_empty() {
                return Err(StoreError::Damaged("an entry is missing".into()).into());
            }
            bytes += page.iter().map(store::weight).sum::<usize>();
            if bytes > most {
                let reason = format!(
                    "This table is over the limit of {most} bytes for a download. `rollbook export` can fetch it."
                );
                return Err(reached(reason).into());
            }
            records.extend(page.into_iter().take_while(|record| record.seq <= last));
        }
        let games = self.hub.games.clone();
        let done = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            for record in records.iter_mut().filter(|record| !record.openings.is_empty()) {
                *record = record.through(&lens, &record.entry()?);
            }
            work(&games, &records)
        });
        Ok(done.await.map_err(|_| interrupted())?.map_err(StoreError::from)?)
    }
}

async fn transcript(seen: Seen) -> Result<Response, Refused> {
    let receipt = seen.snapshot.receipt;
    let text = seen
        .with_records(move |games, records| Transcript::write(games, records, Some(&receipt)))
        .await?;
    let headers = [
        (header::CONTENT_TYPE, "application/jsonl; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}.jsonl\"", receipt.table)),
    ];
    Ok((headers, text).into_response())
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
    if !seen.snapshot.lens.everything {
        return Err("A table has a timeline once it has ended.".into());
    }
    let frames = seen.with_records(|games, records| {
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
        format!("{}/t/{}", base.ok_or("The request names no host.")?, seen.snapshot.about.table);
    let code = QrCode::new(link).map_err(|_| "The link is too long for a QR code.")?;
    Ok((
        [(header::CONTENT_TYPE, "image/svg+xml")],
        code.render::<svg::Color>().min_dimensions(240, 240).build(),
    )
        .into_response())
}
