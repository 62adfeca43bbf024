//! What a runner does for a table that belongs to a room.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::table::Draft;
use rollbook_protocol::{MemberId, Refusal, RoomCode};
use tokio::time::{Instant, timeout};

use super::Runner;
use crate::notices::Kind;
use crate::rooms::Rooms;
use crate::store::StoredWebhook;

/// A change to the room's notice settings reaches a running table within this time.
const FRESH: Duration = Duration::from_secs(5);
/// No move waits longer for its mentions, as it might while a large room is loaded.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct TablesRoom {
    pub rooms: Arc<Rooms>,
    pub code: RoomCode,
    pub webhook: Option<StoredWebhook>,
    pub mentions: BTreeMap<MemberId, String>,
    /// When those two were read, and how many members the table had then.
    read: Option<(Instant, usize)>,
    is_running: bool,
}

impl Runner {
    pub(super) fn in_its_room(mut self, rooms: &Arc<Rooms>) -> Self {
        let state = self.table.state();
        self.room = state.room().map(|code| {
            Box::new(TablesRoom {
                rooms: rooms.clone(),
                code,
                webhook: None,
                mentions: BTreeMap::new(),
                read: None,
                is_running: state.outcome().is_none(),
            })
        });
        self
    }

    /// A game goes on whatever is wrong with its room, with the settings that it last read.
    pub(super) async fn read_room_settings(&mut self) {
        let (Some(room), state) = (&mut self.room, self.table.state()) else { return };
        let members = state.members().count();
        if room.read.is_some_and(|(at, then)| at.elapsed() < FRESH && then == members) {
            return;
        }
        room.read = Some((Instant::now(), members));
        if let Ok(webhook) = room.rooms.webhook(room.code).await {
            room.webhook = webhook;
        }
        if room.is_running
            && (room.webhook.is_some() || self.meta.notices.go_anywhere())
            && let Ok(Ok(mentions)) = timeout(PATIENCE, room.rooms.mentions(room.code, state)).await
        {
            room.mentions = mentions;
        }
    }

    pub(super) fn room_webhook(&self) -> Option<&StoredWebhook> {
        self.room.as_ref()?.webhook.as_ref()
    }

    pub(super) async fn announce_sign_up(&mut self) {
        self.read_room_settings().await;
        // Only a rematch begins with a webhook of its own.
        let kept = self.meta.notices.table.as_ref();
        let rooms = self.room_webhook().filter(|&rooms| Some(rooms) != kept);
        for (webhook, text) in
            [(kept, "Sign-up is open for a rematch."), (rooms, "Sign-up is open.")]
        {
            if let Some(webhook) = webhook {
                let notice = self.notice(Kind::SignUp, text.into(), &[]);
                self.services.courier.send(&webhook.into(), notice);
            }
        }
    }

    pub(super) async fn check_with_room(&mut self, draft: &Draft) -> Result<(), Refusal> {
        let (Some(room), state) = (&self.room, self.table.state()) else { return Ok(()) };
        let host_is_connected = self.subscribers.has(state, state.host());
        Box::pin(room.rooms.check_draft(state, draft, host_is_connected)).await
    }

    /// Call it only when all that has been decided is stored.
    pub(super) fn tell_room_of_the_end(&mut self) {
        if let Some(room) = &mut self.room
            && self.table.state().outcome().is_some()
            && std::mem::take(&mut room.is_running)
        {
            room.rooms.table_has_ended(room.code);
        }
    }
}
