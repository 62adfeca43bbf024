//! The bound on exports under way, which nobody can use to keep others out.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rollbook_protocol::Refusal;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep};

use crate::limits::{Address, reached};
use crate::locks::lock;

/// Each holds a page of records, a piece of text and a table's state.
const PLACES: usize = 128;
/// An export whose reader has taken nothing for this long gives way to a new one.
const STALLED: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_secs(10);

struct Holder {
    address: Address,
    /// Ends its connection, which frees all that it holds.
    hang_up: Arc<Notify>,
    unread_since: Option<Instant>,
}

pub(in crate::net::http) struct Places {
    holders: Mutex<HashMap<u64, Holder>>,
    /// Exports share one core, a piece each in turn.
    turns: Arc<Semaphore>,
}

impl Default for Places {
    fn default() -> Self {
        Self { holders: Mutex::default(), turns: Arc::new(Semaphore::new(1)) }
    }
}

/// It is given back when it is dropped.
pub(super) struct Place {
    places: Arc<Places>,
    id: u64,
}

impl Places {
    /// `id` must be new.
    pub(super) async fn take(
        self: &Arc<Self>,
        id: u64,
        address: Address,
        hang_up: &Arc<Notify>,
    ) -> Result<Place, Refusal> {
        let began = Instant::now();
        while !self.admit(id, Holder { address, hang_up: hang_up.clone(), unread_since: None }) {
            if began.elapsed() > PATIENCE {
                return Err(reached(format!(
                    "The server has reached its limit of {PLACES} downloads at once. Try again shortly."
                )));
            }
            sleep(RETRY).await;
        }
        Ok(Place { places: self.clone(), id })
    }

    /// When all are taken, the address that holds the most loses the one that it has read least of
    /// late, if that one has stalled or the address has more than its share.
    fn admit(&self, id: u64, newcomer: Holder) -> bool {
        let mut holders = lock(&self.holders);
        if holders.len() >= PLACES {
            let mut held = HashMap::<Address, usize>::new();
            holders.values().for_each(|holder| *held.entry(holder.address).or_default() += 1);
            let share = held.get(&newcomer.address).unwrap_or(&0) + 1;
            let ranked = holders.iter().map(|(&id, holder)| {
                let unread = holder.unread_since.map_or(Duration::ZERO, |since| since.elapsed());
                (held[&holder.address], unread, id)
            });
            let loser = ranked.filter(|&(held, unread, _)| held > share || unread >= STALLED).max();
            let Some(loser) = loser.and_then(|(.., id)| holders.remove(&id)) else { return false };
            loser.hang_up.notify_one();
        }
        holders.insert(id, newcomer);
        true
    }
}

impl Place {
    pub async fn turn(&self) -> Option<OwnedSemaphorePermit> {
        self.places.turns.clone().acquire_owned().await.ok()
    }

    /// Says whether the export is waiting for its reader.
    pub fn set_unread(&self, is_unread: bool) {
        if let Some(holder) = lock(&self.places.holders).get_mut(&self.id) {
            holder.unread_since = is_unread.then(Instant::now);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        lock(&self.places.holders).remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_a_stalled_or_greedy_reader_gives_way() {
        let [greedy, other] = [1, 2].map(|last| std::net::IpAddr::from([192, 0, 2, last]).into());
        let (places, mut held) = (Arc::new(Places::default()), Vec::new());
        for id in 0..PLACES as u64 {
            let hang_up = Arc::new(Notify::new());
            held.push((places.take(id, greedy, &hang_up).await.unwrap(), hang_up));
        }
        let cut = || -> Vec<u64> {
            let cut = held.iter().filter(|(_, it)| it.notified().now_or_never().is_some());
            cut.map(|(place, _)| place.id).collect()
        };
        assert!(places.take(1000, greedy, &Arc::default()).await.is_err());
        assert!(cut().is_empty());

        held[7].0.set_unread(true);
        let _waited = places.take(1001, greedy, &Arc::default()).await.unwrap();
        assert_eq!(cut(), [7]);

        let began = Instant::now();
        held[9].0.set_unread(true);
        sleep(STALLED / 2).await;
        let _at_once = places.take(1002, other, &Arc::default()).await.unwrap();
        assert_eq!((cut(), began.elapsed() < STALLED), (vec![9], true));
    }
}
