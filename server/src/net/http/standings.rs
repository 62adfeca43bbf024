//! A room's standings, as a file to paste from or to open in a spreadsheet.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use rollbook_protocol::summary::StandingsFormat;
use rollbook_protocol::{Refusal, RefusalKind, RoomCode, text};

use super::{Client, Refused};
use crate::hub::Hub;
use crate::limits::Rate;
use crate::net::connection::READ_COST;

pub(super) async fn standings(
    State(hub): State<Arc<Hub>>,
    Client { address, .. }: Client,
    Path(code): Path<String>,
    Query(query): Query<HashMap<String, String>>,
) -> Result<Response, Refused> {
    hub.limiter.spend(address, Rate::Inputs, READ_COST)?;
    let room: RoomCode = code.parse().map_err(|why| Refusal::new(RefusalKind::NotFound, why))?;
    let given = |name: &str| query.get(name).map(String::as_str).filter(|value| !value.is_empty());
    let format: StandingsFormat = given("format").unwrap_or("text").parse()?;
    let season = given("season").map(text::number::<usize>).transpose()?;
    let written = hub.rooms.clone().write_standings(address, room, season, format).await?;
    Ok(match format {
        StandingsFormat::Csv => {
            let file = format!("attachment; filename=\"standings-{room}.csv\"");
            let kind = [(header::CONTENT_TYPE, "text/csv; charset=utf-8")];
            (kind, [(header::CONTENT_DISPOSITION, file)], written).into_response()
        }
        StandingsFormat::Paste(_) => written.into_response(),
    })
}
