//! What a client can ask of a room.

use std::sync::Arc;

use rollbook_protocol::room::{Action, Input, Role, Room, RoomReceipt, SignedText};
use rollbook_protocol::room_view::{RoomQuery, RoomView};
use rollbook_protocol::wire::{RoomAnswer, RoomAsk, RoomRequest};
use rollbook_protocol::{Hash, PublicKey, Refusal, RefusalKind, RoomCode};
use tokio::sync::oneshot;

use super::fold::{Fold, store_record};
use super::{Rooms, overtaken, persist};
use crate::limits::{Address, Rate, check_length, reached};

/// Looking for this many of a room's past games costs as much as one message.
const GAMES_PER_MESSAGE: usize = 20;

fn key_of(ask: &RoomAsk) -> Option<PublicKey> {
    match ask {
        RoomAsk::Found { act, .. } | RoomAsk::Act(act) | RoomAsk::Notify(act) => Some(act.key),
        RoomAsk::View(query) => query.key,
        RoomAsk::Log { .. } => None,
    }
}

fn view(fold: &Fold, query: &RoomQuery) -> Result<RoomView, Refusal> {
    let mut open: Vec<_> = fold.room.open_tables().iter().collect();
    open.sort_by_key(|(_, table)| table.opened_at);
    let copies = open.into_iter().filter_map(|(table, _)| fold.tables.get(table)?.as_ref());
    let running = copies.map(|copy| copy.state()).filter(|table| table.outcome().is_none());
    let tables = running.map(|table| fold.room.table_row(table)).collect();
    Ok(RoomView { tables, ..fold.room.view(query)? })
}

impl Rooms {
    /// The work has a task of its own, so that a client who hangs up leaves no commit half done.
    pub async fn ask(
        self: Arc<Self>,
        sender: Address,
        request: RoomRequest,
    ) -> Result<RoomAnswer, Refusal> {
        let ((reply, answer), rooms) = (oneshot::channel(), self.clone());
        self.services.spawn(async move {
            let _ = reply.send(rooms.found_or_look_up(sender, &request).await);
        });
        let reason = "The server was interrupted. Sending the same again is safe.";
        answer.await.unwrap_or_else(|_| Err(Refusal::new(RefusalKind::Unavailable, reason)))
    }

    async fn found_or_look_up(
        &self,
        sender: Address,
        request: &RoomRequest,
    ) -> Result<RoomAnswer, Refusal> {
        if let RoomAsk::Found { act, .. } = &request.ask {
            self.found(sender, request.room, act).await?;
            return persist(|| self.answer(sender, request)).await;
        }
        let look = |barred: Option<Refusal>| async move {
            if let Some(barred) = barred {
                let fold = self.hold(request.room).await?;
                key_of(&request.ask)
                    .and_then(|key| fold.room.members().once_with(&key))
                    .ok_or(barred)?;
            }
            // Inside, so that a member's refusal keeps its own reason.
            match persist(|| self.answer(sender, request)).await {
                Err(refusal) if refusal.kind == RefusalKind::NotFound => Err(refusal),
                answer => Ok(answer),
            }
        };
        self.services.limiter.look_up(sender, look).await?
    }

    async fn found(
        &self,
        sender: Address,
        code: RoomCode,
        act: &SignedText,
    ) -> Result<(), Refusal> {
        let (services, most) = (&*self.services, self.services.limits().max_rooms);
        let (key, now) = (services.signer.public_key(), services.clock.read().now);
        let (room, first) = Room::found(act.clone(), key, now)?;
        if room.code() != code {
            let reason = format!("That founds room {}, and not {code}.", room.code());
            return Err(Refusal::new(RefusalKind::Malformed, reason));
        }
        let _alone = self.slot(code).await;
        // A retry.
        if services.store.room_head(code).await?.is_some() {
            return Ok(());
        }
        services.limiter.spend(sender, Rate::Foundings, 1)?;
        if services.store.room_count().await? >= most {
            return Err(reached(format!("The server has reached its limit of {most} rooms.")));
        }
        store_record(services, code, Hash::ZERO, first).await?;
        tracing::info!("a room is founded");
        Ok(())
    }

    async fn answer(&self, sender: Address, request: &RoomRequest) -> Result<RoomAnswer, Refusal> {
        let (services, code) = (&*self.services, request.room);
        let mut fold = self.hold_settled(code).await?;
        let (mut shown, mut records) = (None, Vec::new());
        match &request.ask {
            RoomAsk::Found { .. } => {}
            RoomAsk::Act(act) => self.act(&mut fold, sender, act).await?,
            RoomAsk::Notify(signed) => self.set_notices(&fold.room, signed).await?,
            RoomAsk::View(query) => shown = Some(view(&fold, query)?),
            RoomAsk::Log { from } => {
                if *from == 0 {
                    let cost = fold.room.seasons().games().len() / GAMES_PER_MESSAGE;
                    services.limiter.spend(sender, Rate::Inputs, cost as u64)?;
                    self.log_lost_games(&mut fold).await?;
                }
                records = services.store.room_records(code, *from).await?;
                // Another node may have added some that the receipt does not cover.
                records.retain(|record| record.seq < fold.room.next_seq());
            }
        }
        let (last, hash) = (fold.room.next_seq() - 1, fold.room.head());
        drop(fold);
        let receipt = RoomReceipt::sign(&services.signer, code, last, hash);
        Ok(RoomAnswer { id: request.id, receipt, view: shown, records })
    }

    async fn act(&self, fold: &mut Fold, sender: Address, act: &SignedText) -> Result<(), Refusal> {
        let (limiter, limits) = (&self.services.limiter, self.services.limits());
        if let Action::Join { name, .. } | Action::Rename { name } = act.action()? {
            check_length("name", name.as_str(), limits.max_name_chars)?;
        }
        let (members, most) = (fold.room.members(), limits.max_room_bytes);
        // Owners can still ban whoever filled it, and say where the community has gone.
        let is_owner =
            members.acting_with(&act.key).is_ok_and(|id| members[id].role == Role::Owner);
        if fold.bytes >= most.saturating_mul(if is_owner { 2 } else { 1 }) {
            return Err(reached(format!(
                "This room has reached its limit of {most} bytes. It can still be read and exported."
            )));
        }
        limiter.check(sender, Rate::RoomBytes)?;
        self.services.store.check_writable()?;
        // The store has only just come back, and a result that was waiting for it goes first.
        if fold.tables.values().flatten().any(|table| table.state().outcome().is_some()) {
            return Err(overtaken());
        }
        let bytes = fold.enter(&self.services, Input::Act(act.clone())).await?;
        limiter.charge(sender, Rate::RoomBytes, bytes);
        Ok(())
    }
}
