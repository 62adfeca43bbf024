//! The server's time: it never runs backwards, and it counts the time that the server was down.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::locks::lock;

/// How often the clock must be read, so that a longer gap shows that the server stood still.
pub(crate) const TICK: Duration = Duration::from_millis(250);
pub(crate) const GAP_MS: u64 = 1500;

/// Milliseconds since 1970, by a clock that may jump.
pub(crate) type Wall = Arc<dyn Fn() -> u64 + Send + Sync>;

pub(crate) fn system_wall() -> Wall {
    Arc::new(|| SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Time {
    pub now: u64,
    /// All the downtime that this store has ever had. A table owes its players the part that came
    /// after its last entry.
    pub down: u64,
}

impl Time {
    /// A scale on which a deadline stays put, however long the server is down.
    pub fn uptime_at(&self, time: u64) -> u64 {
        time.saturating_sub(self.down)
    }
}

pub(crate) struct Clock {
    /// None in a cluster, whose database says what the time is and how much of it was downtime.
    wall: Option<Wall>,
    started: Instant,
    reading: Mutex<Reading>,
}

struct Reading {
    last: Time,
    /// From the monotonic clock to ours. By a wall clock, it only grows.
    offset: u64,
    stalled: bool,
}

impl Clock {
    /// `stored` is the last time that reached the disk. All that has passed since was downtime.
    pub fn resume(wall: Wall, stored: Option<Time>) -> Self {
        let last = stored.map_or(Time { now: wall(), down: 0 }, |stored| {
            let now = wall().max(stored.now + 1);
            Time { now, down: stored.down + (now - stored.now) }
        });
        Self::at(last, Some(wall))
    }

    /// A clock that is set by [`Self::follow`].
    pub fn follower() -> Self {
        Self::at(Time { now: 0, down: 0 }, None)
    }

    pub fn follow(&self, time: Time) {
        let mut reading = lock(&self.reading);
        reading.offset = time.now.saturating_sub(self.started.elapsed().as_millis() as u64);
        reading.last.down = time.down;
    }

    fn at(last: Time, wall: Option<Wall>) -> Self {
        Self {
            wall,
            started: Instant::now(),
            reading: Mutex::new(Reading { last, offset: last.now, stalled: false }),
        }
    }

    /// A suspend, a stopped process and a wall clock set forward all show as a gap, and count as
    /// downtime. A wall clock set back is ignored.
    pub fn read(&self) -> Time {
        let mut reading = lock(&self.reading);
        let wall =
            self.wall.as_ref().map(|wall| wall().min(rollbook_protocol::limits::LAST_TIME_MS));
        let elapsed = self.started.elapsed().as_millis() as u64;
        let Some(wall) = wall else {
            reading.last.now = reading.last.now.max(reading.offset + elapsed);
            return reading.last;
        };
        reading.offset = reading.offset.max(wall.saturating_sub(elapsed));
        let now = reading.offset + elapsed;
        let passed = now - reading.last.now;
        let lost = if reading.stalled || passed > GAP_MS { passed } else { 0 };
        reading.last = Time { now, down: reading.last.down + lost };
        reading.last
    }

    /// While nothing can be stored, nobody can move, so that is downtime too.
    pub fn set_stalled(&self, stalled: bool) {
        self.read();
        lock(&self.reading).stalled = stalled;
    }

    /// The same, for a stall that is noticed only some time after it began.
    pub fn stall_since(&self, began: Time) {
        if self.wall.is_none() {
            return;
        }
        self.set_stalled(true);
        let last = &mut lock(&self.reading).last;
        last.down += last.uptime_at(last.now).saturating_sub(began.uptime_at(began.now));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;

    const NOON: u64 = 1_000_000_000;

    fn clock(stored: Option<Time>) -> (Clock, Arc<AtomicU64>) {
        let wall = Arc::new(AtomicU64::new(NOON));
        let shared = wall.clone();
        (Clock::resume(Arc::new(move || shared.load(Relaxed)), stored), wall)
    }

    #[tokio::test(start_paused = true)]
    async fn the_time_since_the_last_write_is_downtime() {
        let (clock, _) = clock(Some(Time { now: NOON - 5000, down: 70 }));
        assert_eq!(clock.read(), Time { now: NOON, down: 5070 });
    }

    #[tokio::test(start_paused = true)]
    async fn a_suspend_is_downtime() {
        let (clock, wall) = clock(None);
        wall.fetch_add(3_600_000, Relaxed);
        assert_eq!(clock.read(), Time { now: NOON + 3_600_000, down: 3_600_000 });
    }

    #[tokio::test(start_paused = true)]
    async fn a_stopped_process_is_downtime() {
        let (clock, _) = clock(None);
        tokio::time::advance(TICK).await;
        assert_eq!(clock.read(), Time { now: NOON + 250, down: 0 });
        tokio::time::advance(Duration::from_secs(9)).await;
        assert_eq!(clock.read(), Time { now: NOON + 9250, down: 9000 });
    }

    #[tokio::test(start_paused = true)]
    async fn a_wall_clock_set_back_changes_nothing() {
        let (clock, wall) = clock(Some(Time { now: NOON + 60_000, down: 0 }));
        wall.fetch_sub(3_600_000, Relaxed);
        tokio::time::advance(TICK).await;
        assert_eq!(clock.read(), Time { now: NOON + 60_251, down: 1 });
    }

    #[tokio::test(start_paused = true)]
    async fn a_stalled_store_is_downtime() {
        let (clock, _) = clock(None);
        for stalled in [true, false] {
            clock.set_stalled(stalled);
            tokio::time::advance(TICK).await;
        }
        assert_eq!(clock.read(), Time { now: NOON + 500, down: 250 });
    }

    #[tokio::test(start_paused = true)]
    async fn a_stall_that_is_noticed_late_counts_from_its_start() {
        let (clock, _) = clock(None);
        let began = clock.read();
        tokio::time::advance(TICK).await;
        clock.stall_since(began);
        tokio::time::advance(TICK).await;
        assert_eq!(clock.read(), Time { now: NOON + 500, down: 500 });
    }

    #[tokio::test(start_paused = true)]
    async fn a_follower_takes_its_downtime_from_the_database_and_never_runs_backwards() {
        let clock = Clock::follower();
        clock.follow(Time { now: NOON, down: 70 });
        tokio::time::advance(Duration::from_secs(9)).await;
        assert_eq!(clock.read(), Time { now: NOON + 9000, down: 70 });
        clock.follow(Time { now: NOON + 8990, down: 80 });
        assert_eq!(clock.read(), Time { now: NOON + 9000, down: 80 });
    }
}
