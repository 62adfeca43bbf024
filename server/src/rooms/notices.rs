//! A room's webhook and its members' mentions, which serve all its tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use rollbook_protocol::room::{Role, Room, SignedText};
use rollbook_protocol::table::State;
use rollbook_protocol::wire::RoomNotice;
use rollbook_protocol::{MemberId, Refusal, RefusalKind, RoomCode, text};

use super::fold::store_change;
use super::{Rooms, persist};
use crate::notices::{Courier, Kind, Notice};
use crate::store::{RoomChange, RoomSetting, StoreError, StoredWebhook};

/// How much of the standings is announced.
const LEADERS: usize = 5;

impl Rooms {
    pub(super) async fn set_notices(
        &self,
        room: &Room,
        signed: &SignedText,
    ) -> Result<(), Refusal> {
        let wanted: RoomNotice = signed.read()?;
        room.check_signed(signed)?;
        let member = room.members().acting_with(&signed.key)?;
        let setting = match wanted {
            RoomNotice::RoomWebhook(_) if room.members()[member].role != Role::Owner => {
                let reason = "Only an owner can set the room's webhook.";
                return Err(Refusal::new(RefusalKind::Forbidden, reason));
            }
            RoomNotice::RoomWebhook(webhook) => {
                webhook.as_ref().map_or(Ok(()), |webhook| self.services.courier.check(webhook))?;
                RoomSetting::Webhook(webhook.map(Into::into))
            }
            RoomNotice::Mention(typed) => RoomSetting::Mention(
                member,
                typed.as_deref().map(Courier::read_mention).transpose()?,
            ),
        };
        self.store_setting(room, setting).await
    }

    async fn store_setting(&self, room: &Room, setting: RoomSetting) -> Result<(), Refusal> {
        let nothing = RoomChange::new(room.code(), room.head());
        store_change(&self.services, RoomChange { settings: vec![setting], ..nothing }).await
    }

    /// This needs no room in memory.
    pub async fn webhook(&self, room: RoomCode) -> Result<Option<StoredWebhook>, StoreError> {
        let slots = vec![RoomSetting::WEBHOOK_SLOT];
        Ok(match self.services.store.room_settings(room, slots).await?.pop() {
            Some(RoomSetting::Webhook(webhook)) => webhook,
            _ => None,
        })
    }

    /// The mentions that the people at one of its tables have set in a room.
    pub async fn mentions(
        &self,
        room: RoomCode,
        table: &State,
    ) -> Result<BTreeMap<MemberId, String>, Refusal> {
        let members: BTreeMap<_, _> = {
            let fold = self.hold(room).await?;
            let known = |(id, _)| Some((fold.room.member_at(table, id)?, id));
            table.present().filter_map(known).collect()
        };
        let slots = members.keys().copied().map(RoomSetting::mention_slot).collect();
        let settings = self.services.store.room_settings(room, slots).await?;
        let mention = |setting| match setting {
            RoomSetting::Mention(member, id) => Some((*members.get(&member)?, id?)),
            RoomSetting::Webhook(_) => None,
        };
        Ok(settings.into_iter().filter_map(mention).collect())
    }

    /// Turns a dead webhook off, unless it has been replaced. Returns at once.
    pub fn drop_webhook(self: &Arc<Self>, room: RoomCode, url: String) {
        let rooms = self.clone();
        self.services.spawn(async move {
            let _ = persist(|| rooms.turn_off(room, &url)).await;
        });
    }

    async fn turn_off(&self, room: RoomCode, url: &str) -> Result<(), Refusal> {
        let fold = self.hold(room).await?;
        if self.webhook(room).await?.is_some_and(|webhook| webhook.url == url) {
            self.store_setting(&fold.room, RoomSetting::Webhook(None)).await?;
        }
        Ok(())
    }

    /// After a game that counts. The table itself tells who won it.
    pub(super) async fn announce_standings(&self, room: &Room, table: &State) {
        let Ok(Some(webhook)) = self.webhook(room.code()).await else { return };
        let season = room.seasons().present();
        let leaders: Vec<String> = (room.standings(season).take(LEADERS))
            .map(|row| {
                format!("{}. {} ({})", row.rank, row.name, text::count(row.score.points, "point"))
            })
            .collect();
        if leaders.is_empty() {
            return;
        }
        let base = self.services.config.public_url.as_ref();
        let notice = Notice {
            kind: Kind::Standings,
            table: table.charter().table,
            game: table.about().title,
            url: base.map(|base| format!("{base}/r/{}", room.code())),
            text: format!("{}, {}: {}.", room.name(), season.name, leaders.join(", ")),
            players: Vec::new(),
            deadline: None,
        };
        self.services.courier.send(&(&webhook).into(), notice);
    }
}
