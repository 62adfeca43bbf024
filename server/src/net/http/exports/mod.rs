//! A table as a whole, for a spectator: its transcript, summary, timeline and invite code.

mod documents;
mod places;
mod stream;

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::{HeaderMap, header, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use qrcode::{QrCode, render::svg};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::Record;
use rollbook_protocol::summary::{self, Wanted};
use rollbook_protocol::{Refusal, RefusalKind, TableCode};

pub(super) use places::Places;

use super::{Client, Refused, pages};
use crate::cluster::SpectatorExtent;
use crate::hub::Hub;
use crate::limits::{Rate, reached};
use crate::net::connection::READ_COST;
use documents::{Document, Timeline};
use stream::Source;

pub(super) fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/transcript", get(transcript))
        .route("/summary", get(summary))
        .route("/timeline", get(timeline))
        .route("/invite.svg", get(invite))
}

/// The table that the path names, as a spectator may see it.
struct Seen {
    hub: Arc<Hub>,
    client: Client,
    places: Arc<Places>,
    extent: SpectatorExtent,
}

impl FromRequestParts<Arc<Hub>> for Seen {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, hub: &Arc<Hub>) -> Result<Self, Refused> {
        let extracted =
            <(Client, Path<String>, Extension<Arc<Places>>)>::from_request_parts(parts, hub).await;
        let (client, Path(code), Extension(places)) =
            extracted.map_err(|_| "That is not a table code.")?;
        hub.limiter.spend(client.address, Rate::Inputs, READ_COST)?;
        let table: TableCode =
            code.parse().map_err(|reason| Refusal::new(RefusalKind::NotFound, reason))?;
        let look = |barred: Option<Refusal>| async move {
            barred.map_or(Ok(()), Err)?;
            hub.peers.look(table).await
        };
        let extent = hub.limiter.look_up(client.address, look).await?;
        Ok(Self { hub: hub.clone(), client, places, extent })
    }
}

impl Seen {
    /// Streams the document that `begin` makes from the table's first record.
    async fn export<D: Document>(
        self,
        begin: impl FnOnce(&Games, &Record) -> Result<D, Refusal>,
    ) -> Result<Body, Refusal> {
        let Self { hub, client, places, extent } = self;
        let most = hub.limits().max_transcript_bytes;
        if extent.record_bytes > most as u64 {
            return Err(reached(format!(
                "This table is over the limit of {most} bytes for a download. `rollbook export` can fetch it."
            )));
        }
        let place =
            places.take(hub.next_connection(), client.address, &client.peer.hang_up).await?;
        let mut source = Source::new(hub.clone(), extent, place);
        let document = begin(&hub.games, source.next_record().await?)?;
        source.into_body(document).await
    }
}

async fn transcript(seen: Seen) -> Result<Response, Refused> {
    let table = seen.extent.receipt.table;
    let headers = [
        (header::CONTENT_TYPE, "application/jsonl; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{table}.jsonl\"")),
    ];
    Ok((headers, seen.export(documents::transcript).await?).into_response())
}

async fn summary(
    Query(query): Query<HashMap<String, String>>,
    seen: Seen,
) -> Result<Response, Refused> {
    let wanted = Wanted::from_query(|key| query.get(key).map(String::as_str))?;
    let has_ended = seen.extent.has_ended;
    let body = seen.export(move |games, first| {
        summary::Writer::new(games, first, has_ended, wanted).map(summary::Writer::trusting)
    });
    Ok(([(header::CONTENT_TYPE, "text/plain; charset=utf-8")], body.await?).into_response())
}

async fn timeline(seen: Seen) -> Result<Response, Refused> {
    if !seen.extent.has_ended {
        return Err("A table has a timeline once it has ended.".into());
    }
    let last = seen.extent.receipt.seq;
    let body = seen.export(move |games, first| Timeline::new(games, first, last)).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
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
        format!("{}/t/{}", base.ok_or("The request names no host.")?, seen.extent.receipt.table);
    let code = QrCode::new(link).map_err(|_| "The link is too long for a QR code.")?;
    Ok((
        [(header::CONTENT_TYPE, "image/svg+xml")],
        code.render::<svg::Color>().min_dimensions(240, 240).build(),
    )
        .into_response())
}
