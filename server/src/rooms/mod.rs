//! Rooms in memory.
//!
//! No node owns a room. Whichever is asked catches up from the store, decides, and stores its entry
//! unless another node has got there first. A room reads its tables from the store too, so it never
//! waits for a runner, and a runner can wait for it.

mod fold;
mod notices;
mod requests;
mod results;
mod seating;
mod standings;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rollbook_protocol::{Refusal, RefusalKind, RoomCode};
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use crate::locks::lock;
use crate::services::Services;
use crate::store::StoreError;
use fold::Fold;

/// How long a room stays in memory after its last use.
const LINGER: Duration = Duration::from_secs(600);
const TIDYING: Duration = Duration::from_secs(60);
/// How often a change is tried while other nodes keep getting there first.
const ATTEMPTS: usize = 20;

pub(crate) struct Rooms {
    services: Arc<Services>,
    slots: Mutex<HashMap<RoomCode, Arc<tokio::sync::Mutex<Slot>>>>,
}

/// Whoever holds its lock is alone with the room, on this node.
#[derive(Default)]
struct Slot {
    fold: Option<Fold>,
    used_at: Option<Instant>,
    /// Until the next tidying, so that visitors do not have it read again and again.
    is_damaged: bool,
}

type Held = tokio::sync::OwnedMappedMutexGuard<Slot, Fold>;

fn not_found(room: RoomCode) -> Refusal {
    Refusal::new(RefusalKind::NotFound, format!("There is no room {room} on this server."))
}

fn overtaken() -> Refusal {
    Refusal::new(RefusalKind::Unavailable, "The room is busy. Sending the same again is safe.")
}

/// Tries again for as long as another node changes the room first.
async fn persist<T, F: Future<Output = Result<T, Refusal>>>(
    attempt: impl Fn() -> F,
) -> Result<T, Refusal> {
    for _ in 0..ATTEMPTS {
        match attempt().await {
            Err(refusal) if refusal == overtaken() => {}
            done => return done,
        }
    }
    Err(overtaken())
}

impl Rooms {
    pub fn start(services: Arc<Services>) -> Arc<Self> {
        let rooms = Arc::new(Self { services: services.clone(), slots: Mutex::default() });
        services.spawn(rooms.clone().tidy());
        rooms
    }

    pub fn loaded(&self) -> usize {
        let is_loaded = |slot: &&Arc<tokio::sync::Mutex<Slot>>| {
            slot.try_lock().ok().is_none_or(|slot| slot.fold.is_some())
        };
        lock(&self.slots).values().filter(is_loaded).count()
    }

    async fn tidy(self: Arc<Self>) {
        let is_idle = |slot: &Slot| {
            slot.fold.is_none() || slot.used_at.is_none_or(|used| used.elapsed() > LINGER)
        };
        loop {
            tokio::time::sleep(TIDYING).await;
            lock(&self.slots).retain(|_, slot| {
                Arc::strong_count(slot) > 1 || !slot.try_lock().is_ok_and(|slot| is_idle(&slot))
            });
        }
    }

    async fn slot(&self, room: RoomCode) -> OwnedMutexGuard<Slot> {
        let slot = lock(&self.slots).entry(room).or_default().clone();
        slot.lock_owned().await
    }

    /// The room as the store has it now.
    async fn hold(&self, room: RoomCode) -> Result<Held, Refusal> {
        let mut slot = self.slot(room).await;
        if slot.is_damaged && self.services.store.room_head(room).await?.is_some() {
            return Err(StoreError::Damaged(String::new()).into());
        }
        slot.used_at = Some(Instant::now());
        let caught_up = Fold::catch_up(&mut slot.fold, &self.services.store, room).await;
        slot.is_damaged = matches!(caught_up, Err(StoreError::Damaged(_)));
        if let Err(StoreError::Damaged(why)) = &caught_up {
            tracing::error!(%room, why, "a room cannot be read");
            slot.fold = None;
        }
        caught_up?;
        OwnedMutexGuard::try_map(slot, |slot| slot.fold.as_mut()).map_err(|_| not_found(room))
    }
}
