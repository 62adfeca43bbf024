//! A whole season's standings, written out.

use std::sync::Arc;

use rollbook_protocol::room_view::RoomQuery;
use rollbook_protocol::summary::StandingsFormat;
use rollbook_protocol::{Refusal, RefusalKind, RoomCode};
use tokio::sync::oneshot;

use super::{Rooms, persist};
use crate::limits::{Address, Rate};

/// Writing this many rows costs as much as one message.
const ROWS_PER_MESSAGE: usize = 20;

impl Rooms {
    /// It may record a result on the way, so it has a task of its own, as [`Self::ask`] has.
    pub async fn write_standings(
        self: Arc<Self>,
        sender: Address,
        room: RoomCode,
        season: Option<usize>,
        format: StandingsFormat,
    ) -> Result<String, Refusal> {
        let ((reply, answer), rooms) = (oneshot::channel(), self.clone());
        self.services.spawn(async move {
            let (rooms, limiter) = (&*rooms, &rooms.services.limiter);
            let write = |barred: Option<Refusal>| async move {
                barred.map_or(Ok(()), Err)?;
                let fold = persist(|| rooms.hold_settled(room)).await?;
                let query = RoomQuery { season, take: Some(0), ..RoomQuery::default() };
                let view = fold.room.view(&query)?;
                let cost = view.standings.total / ROWS_PER_MESSAGE;
                limiter.spend(sender, Rate::Inputs, cost as u64)?;
                let season = &fold.room.seasons().all()[view.season - 1];
                let rows = Vec::from_iter(fold.room.standings(season));
                Ok(format.write(&view.name, &season.name, &rows))
            };
            let _ = reply.send(limiter.look_up(sender, write).await);
        });
        let interrupted = Refusal::new(RefusalKind::Unavailable, "The server was interrupted.");
        answer.await.unwrap_or(Err(interrupted))
    }
}
