//! The hosts that notices may go to, and the pace that each as a whole is sent them at.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rollbook_protocol::{Refusal, RefusalKind, text};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep, sleep_until};
use url::Url;

use super::answer::Answer;
use crate::config::{Config, origin};
use crate::locks::lock;

const URL_BYTES: usize = 1024;
/// Each request holds its place for a second, which keeps under Discord's 50 a second an address.
const PLACES: usize = 40;
const HOLD: Duration = Duration::from_secs(1);
/// Discord bans an address for 10,000 refusals in ten minutes. This allows 2,400.
const HOLD_IF_REFUSED: Duration = Duration::from_secs(10);

pub(super) struct Host {
    origin: String,
    places: Arc<Semaphore>,
    closed_until: Mutex<Instant>,
}

impl Host {
    /// Waits until a request may be made.
    pub async fn place(&self) -> Option<OwnedSemaphorePermit> {
        let place = self.places.clone().acquire_owned().await.ok();
        loop {
            let until = *lock(&self.closed_until);
            if until <= Instant::now() {
                return place;
            }
            sleep_until(until).await;
        }
    }

    /// Takes in what came of a request, and frees its place in due time.
    pub fn note(&self, place: Option<OwnedSemaphorePermit>, answer: Option<&Answer>) {
        if let Some(answer) = answer.filter(|answer| answer.is_global) {
            let mut until = lock(&self.closed_until);
            *until = (*until).max(Instant::now() + answer.wait.max(HOLD));
        }
        let is_refused = answer.is_some_and(|answer| answer.status.is_client_error());
        tokio::spawn(async move {
            sleep(if is_refused { HOLD_IF_REFUSED } else { HOLD }).await;
            drop(place);
        });
    }
}

pub(super) struct Hosts(Vec<Arc<Host>>);

impl Hosts {
    pub fn new(config: &Config) -> Self {
        let host = |origin| Host {
            origin,
            places: Arc::new(Semaphore::new(PLACES)),
            closed_until: Mutex::new(Instant::now()),
        };
        let origins = config.webhook_hosts.iter().filter_map(|host| origin(host).ok());
        Self(origins.map(host).map(Arc::new).collect())
    }

    /// The URL and its host, if notices may go there. The refusal never repeats it.
    pub fn find(&self, typed: &str) -> Result<(Url, Arc<Host>), Refusal> {
        let forbidden = |reason: String| Refusal::new(RefusalKind::Forbidden, reason);
        if self.0.is_empty() {
            return Err(forbidden(
                "This server sends no notices: its operator has allowed no webhook host.".into(),
            ));
        }
        let url = Url::parse(typed.trim()).ok().filter(|url| url.as_str().len() <= URL_BYTES);
        let url = url.ok_or_else(|| {
            format!("A webhook must be a whole URL of at most {URL_BYTES} characters.")
        })?;
        let origin = url.origin().ascii_serialization();
        let bare = url.username().is_empty() && url.password().is_none() && url.has_host();
        let host = self.0.iter().find(|host| host.origin == origin && bare).ok_or_else(|| {
            let allowed = text::list(self.0.iter().map(|host| &host.origin), "and");
            forbidden(format!(
                "This server sends notices only to {allowed}, and to no URL with a user name."
            ))
        })?;
        Ok((url, host.clone()))
    }
}
