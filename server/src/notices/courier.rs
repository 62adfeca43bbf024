//! Delivers notices: to allowed hosts only, at each receiver's pace, and in bounded memory.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::{Client, Response, StatusCode, header, redirect};
use rollbook_protocol::wire::{Webhook, WebhookFormat};
use rollbook_protocol::{Refusal, RefusalKind, text};
use tokio::sync::{OnceCell, Semaphore};
use tokio::time::sleep;
use url::Url;

use super::payload::MENTION_CHARS;
use super::{Kind, Notice};
use crate::metrics::Metrics;
use crate::{Config, lock};

const URL_BYTES: usize = 1024;
const ATTEMPTS: u32 = 4;
const ATTEMPT_TIME: Duration = Duration::from_secs(10);
/// Slack takes one message a second on a webhook. Discord says its pace in its answers.
const SPACING: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// Notices waiting for one receiver, and receivers with notices waiting.
const QUEUE: usize = 32;
const RECEIVERS: usize = 4096;
/// Each request holds its place for a second, which keeps under Discord's 50 a second an address.
const REQUESTS_A_HOST: usize = 40;

/// Reads an allowed host as an origin. Without a scheme it is HTTPS.
pub(crate) fn origin(typed: &str) -> Result<String, String> {
    let typed = typed.trim();
    let url = if typed.contains("://") {
        Url::parse(typed)
    } else {
        Url::parse(&format!("https://{typed}"))
    };
    let url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.map(|url| url.origin().ascii_serialization()).ok_or_else(|| {
        "expected a host such as discord.com, with a scheme and a port if need be".into()
    })
}

#[derive(Clone)]
pub(crate) struct Courier(Arc<Shared>);

struct Shared {
    allowed: Vec<(String, Arc<Semaphore>)>,
    /// Made on first use, because loading the system's certificates takes a while.
    client: OnceCell<Option<Client>>,
    /// A receiver is here for as long as a task is delivering to it.
    queues: Mutex<HashMap<Url, VecDeque<(Notice, WebhookFormat)>>>,
    metrics: Arc<Metrics>,
}

impl Courier {
    pub fn new(config: &Config, metrics: Arc<Metrics>) -> Self {
        let origins = config.webhook_hosts.iter().filter_map(|host| origin(host).ok());
        let allowed =
            origins.map(|origin| (origin, Arc::new(Semaphore::new(REQUESTS_A_HOST)))).collect();
        Self(Arc::new(Shared {
            allowed,
            client: OnceCell::new(),
            queues: Mutex::default(),
            metrics,
        }))
    }

    /// The URL, if notices may go there. The refusal never repeats it.
    pub fn check(&self, webhook: &Webhook) -> Result<(Url, Arc<Semaphore>), Refusal> {
        let forbidden = |reason: String| Refusal::new(RefusalKind::Forbidden, reason);
        if self.0.allowed.is_empty() {
            return Err(forbidden(
                "This server sends no notices: its operator has allowed no webhook host.".into(),
            ));
        }
        let url = Url::parse(webhook.url.trim()).ok().filter(|url| url.as_str().len() <= URL_BYTES);
        let url = url.ok_or_else(|| {
            format!("A webhook must be a whole URL of at most {URL_BYTES} characters.")
        })?;
        let (origin, bare) = (
            url.origin().ascii_serialization(),
            url.username().is_empty() && url.password().is_none(),
        );
        let host =
            self.0.allowed.iter().find(|(allowed, _)| *allowed == origin && bare && url.has_host());
        let (_, places) = host.ok_or_else(|| {
            let allowed = text::list(self.0.allowed.iter().map(|(origin, _)| origin), "and");
            forbidden(format!(
                "This server sends notices only to {allowed}, and to no URL with a user name."
            ))
        })?;
        Ok((url, places.clone()))
    }

    /// Reads a user id, also as a chat program pastes it: `<@1234>`.
    pub fn read_mention(typed: &str) -> Result<String, Refusal> {
        let id = typed
            .trim()
            .trim_start_matches(['<', '@', '!'])
            .trim_end_matches('>')
            .to_ascii_uppercase();
        let discord = id.parse::<i64>().is_ok();
        let slack = id.starts_with(['U', 'W'])
            && id.len() >= 9
            && id.contains(|c: char| c.is_ascii_digit());
        if (discord || slack)
            && id.len() <= MENTION_CHARS
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            return Ok(id);
        }
        Err("A mention is your user id, not your name: a long number on Discord, or like U012AB3CD on Slack.".into())
    }

    /// Returns at once. The host is checked again, since the operator may have struck it off.
    pub fn send(&self, webhook: &Webhook, notice: Notice) {
        let Ok((url, places)) = self.check(webhook) else {
            return self.0.metrics.notices_failed.add(1);
        };
        let mut queues = lock(&self.0.queues);
        if !queues.contains_key(&url) {
            if queues.len() >= RECEIVERS {
                return self.0.metrics.notices_failed.add(1);
            }
            tokio::spawn(self.clone().work_off(url.clone(), places));
        }
        let queue = queues.entry(url).or_default();
        let names = |notice: &Notice| {
            notice.players.iter().map(|player| player.name.clone()).collect::<Vec<_>>()
        };
        queue.retain(|(waiting, _)| {
            let repeated = waiting.kind == notice.kind && names(waiting) == names(&notice);
            waiting.table != notice.table || !(repeated || notice.kind == Kind::Result)
        });
        if queue.len() >= QUEUE {
            queue.pop_front();
            self.0.metrics.notices_failed.add(1);
        }
        queue.push_back((notice, webhook.format));
    }

    async fn work_off(self, url: Url, places: Arc<Semaphore>) {
        while let Some((notice, format)) = self.next_for(&url) {
            if self.deliver(&url, &places, notice.payload(format).to_string()).await {
                self.0.metrics.notices_sent.add(1);
            } else {
                self.0.metrics.notices_failed.add(1);
                tracing::warn!(host = url.host_str(), "a notice could not be delivered");
            }
        }
    }

    fn next_for(&self, url: &Url) -> Option<(Notice, WebhookFormat)> {
        let mut queues = lock(&self.0.queues);
        let next = queues.get_mut(url)?.pop_front();
        if next.is_none() {
            queues.remove(url);
        }
        next
    }

    /// Returns only when the receiver may be sent the next.
    async fn deliver(&self, url: &Url, places: &Semaphore, body: String) -> bool {
        let Some(client) = self.0.client.get_or_init(client).await else { return false };
        for attempt in 1..=ATTEMPTS {
            let place = places.acquire().await;
            let request = client
                .post(url.clone())
                .header(header::CONTENT_TYPE, "application/json")
                .body(body.clone());
            // The error is not logged: it holds the URL.
            let answer = request
                .send()
                .await
                .ok()
                .map(|response| (response.status(), asked_wait(&response)));
            sleep(SPACING).await;
            drop(place);
            let again = answer.is_none_or(|(status, _)| {
                status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error()
            });
            let back_off = if again && attempt < ATTEMPTS {
                SPACING * 2u32.pow(attempt - 1)
            } else {
                Duration::ZERO
            };
            sleep(
                answer
                    .and_then(|(_, asked)| asked)
                    .unwrap_or_default()
                    .max(back_off)
                    .saturating_sub(SPACING),
            )
            .await;
            if !again {
                return answer.is_some_and(|(status, _)| status.is_success());
            }
        }
        false
    }
}

async fn client() -> Option<Client> {
    let agent = concat!("rollbook-server/", env!("CARGO_PKG_VERSION"));
    let builder = Client::builder()
        .redirect(redirect::Policy::none())
        .timeout(ATTEMPT_TIME)
        .user_agent(agent);
    let built = tokio::task::spawn_blocking(|| builder.build()).await.ok()?;
    built.inspect_err(|error| tracing::error!(%error, "notices cannot be sent")).ok()
}

/// How long the receiver asks to be left alone.
fn asked_wait(response: &Response) -> Option<Duration> {
    let number =
        |name: &str| response.headers().get(name)?.to_str().ok()?.trim().parse::<f64>().ok();
    let spent = number("x-ratelimit-remaining") == Some(0.0);
    let seconds = number("retry-after").or(number("x-ratelimit-reset-after").filter(|_| spent))?;
    Some(Duration::try_from_secs_f64(seconds).unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT))
}
