//! One witness for every witnessed table that a room opens.

use std::collections::HashSet;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use rollbook_protocol::room_view::{RoomQuery, RoomTable};
use rollbook_protocol::view::Phase;
use rollbook_protocol::{Name, TableCode, text};
use serde_json::json;
use tokio::sync::mpsc;

use super::{AGAIN, tell};
use crate::cli::follow::interrupted;
use crate::cli::{Context, Exit, Failure, Outcome, lobby, out, room};
use crate::{Link, RoomClient, RoomLink};

/// It ends only if the room does. Trouble at one table is told, and leaves the others served.
pub(super) async fn serve(context: &Context, link: &RoomLink, name: Option<&str>) -> Outcome {
    let (home, server) = (context.home()?, room::server_of(context, link)?);
    let mut client = RoomClient::open(&home, &server, link.room).await?;
    let title = text::one_line(&client.view(glance()).await?.name);
    let own = client.membership().await?.and_then(|own| own.member).filter(|own| own.is_named);
    let name = match name {
        Some(typed) => typed.parse::<Name>().map_err(Failure::usage)?,
        None => own.ok_or_else(lobby::nameless)?.name,
    };
    let line = format!("{name} will witness each witnessed table of {title}, room {}.", link.room);
    tell(context, "room", json!({ "room": link.room, "name": name }), line);

    let (report, mut listed) = mpsc::channel(1);
    let mut watching = std::pin::pin!(watch(client, report));
    let (mut serving, mut taken) = (FuturesUnordered::new(), HashSet::new());
    let serve_one = async |table: TableCode| {
        (table, super::serve(context, &Link::invite(&server, table), Some(name.as_str())).await)
    };
    let mut stopped = std::pin::pin!(interrupted());
    loop {
        tokio::select! {
            biased;
            () = &mut stopped => {
                // Each table has heard it too, and is leaving on purpose.
                tokio::time::timeout(AGAIN, serving.count()).await.ok();
                return Ok(Exit::Done);
            }
            failure = &mut watching => return Err(failure),
            Some(tables) = listed.recv() => {
                for RoomTable { table, phase, witnessed, .. } in tables {
                    if witnessed
                        && taken.insert(table)
                        && (phase == Phase::Lobby || home.has_witnessed(table)?)
                    {
                        serving.push(serve_one(table));
                    }
                }
            }
            Some((table, served)) = serving.next() => if let Err(failure) = served {
                out::note(format!("Table {table}: {}", failure.reason));
                if failure.may_pass() {
                    taken.remove(&table);
                }
            },
        }
    }
}

fn glance() -> RoomQuery {
    RoomQuery { take: Some(0), ..RoomQuery::default() }
}

/// Reports the room's tables again and again, through any outage.
async fn watch(mut client: RoomClient, report: mpsc::Sender<Vec<RoomTable>>) -> Failure {
    loop {
        match client.view(glance()).await.map_err(Failure::from) {
            Ok(view) => _ = report.send(view.tables).await,
            Err(failure) if failure.may_pass() => {}
            Err(failure) => return failure,
        }
        tokio::time::sleep(AGAIN).await;
    }
}
