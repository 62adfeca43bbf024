//! Keeping within Discord's rate limits, by what its headers say.
//!
//! twilight's HTTP client reads those headers only beside `X-RateLimit-Scope`, which Discord
//! documents only for a 429, and it repeats a globally limited request at once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reqwest::header::HeaderMap;
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep, sleep_until};

const REQUESTS_A_SECOND: usize = 50;

/// What Discord counts a request under.
pub struct Route {
    /// The method and the path, without ids.
    pub shape: String,
    /// The channel, guild or interaction. Each has buckets of its own.
    pub owner: String,
    /// Whether it counts towards the bot's overall rate, as all but interactions do.
    pub is_counted: bool,
}

#[derive(Default)]
struct Known {
    /// Each shape's bucket. Several may share one.
    buckets: HashMap<String, String>,
    /// When an owner's empty bucket is full again.
    empty_until: HashMap<(String, String), Instant>,
    all_shut_until: Option<Instant>,
    /// An owner has one request on its way at a time, so the last headers are never stale.
    lanes: HashMap<String, Arc<tokio::sync::Mutex<()>>>,
}

impl Known {
    fn bucket(&self, route: &Route) -> (String, String) {
        (route.owner.clone(), self.buckets.get(&route.shape).unwrap_or(&route.shape).clone())
    }

    fn shut_until(&self, route: &Route) -> Option<Instant> {
        let own = self.empty_until.get(&self.bucket(route)).copied();
        let all = self.all_shut_until.filter(|_| route.is_counted);
        own.max(all).filter(|until| Instant::now() < *until)
    }
}

pub struct Rates {
    known: Mutex<Known>,
    overall: Arc<Semaphore>,
}

/// Leave to send one request. Keep it until the answer has been noted.
pub struct Turn {
    _lane: OwnedMutexGuard<()>,
    counted: Option<OwnedSemaphorePermit>,
}

impl Drop for Turn {
    /// The second is counted from the answer, so no delay on the way can bunch requests up.
    fn drop(&mut self) {
        if let Some(permit) = self.counted.take() {
            tokio::spawn(async {
                sleep(Duration::from_secs(1)).await;
                drop(permit);
            });
        }
    }
}

impl Rates {
    pub fn new() -> Self {
        Self { known: Mutex::default(), overall: Arc::new(Semaphore::new(REQUESTS_A_SECOND)) }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn turn(&self, route: &Route) -> Turn {
        loop {
            let lane = self.known().lanes.entry(route.owner.clone()).or_default().clone();
            let lane = lane.lock_owned().await;
            let counted = match route.is_counted {
                true => self.overall.clone().acquire_owned().await.ok(),
                false => None,
            };
            let Some(until) = self.known().shut_until(route) else {
                return Turn { _lane: lane, counted };
            };
            drop((lane, counted));
            sleep_until(until).await;
        }
    }

    /// `refusal` is the body of a 429.
    pub fn note(&self, route: &Route, headers: &HeaderMap, refusal: Option<&serde_json::Value>) {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let seconds = |name: &str| header(name)?.parse::<f64>().ok();
        let now = Instant::now();
        let after = |seconds: f64| {
            let wait = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::from_secs(1));
            now + wait.min(Duration::from_secs(24 * 60 * 60))
        };
        let mut known = self.known();
        known.empty_until.retain(|_, until| now < *until);
        known.lanes.retain(|_, lane| Arc::strong_count(lane) > 1);
        if let Some(bucket) = header("x-ratelimit-bucket") {
            known.buckets.insert(route.shape.clone(), bucket.into());
        }
        let is_empty = header("x-ratelimit-remaining") == Some("0");
        let refilled = seconds("x-ratelimit-reset-after").filter(|_| is_empty).map(after);
        // A ban by Discord's front door comes as a 429 with no JSON.
        let retry = refusal.map(|body| body["retry_after"].as_f64().or(seconds("retry-after")));
        let retry = retry.map(|seconds| after(seconds.unwrap_or(5.0)));
        if refusal.is_some_and(|body| body["global"] != false) {
            known.all_shut_until = known.all_shut_until.max(retry);
        }
        if let Some(until) = refilled.max(retry) {
            let bucket = known.bucket(route);
            known.empty_until.insert(bucket, until);
        }
    }
}
