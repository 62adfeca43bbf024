//! Delivers notices: to allowed hosts only, at each receiver's pace, and in bounded memory.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::{Client, header, redirect};
use rollbook_protocol::wire::{Webhook, WebhookFormat};
use rollbook_protocol::{Refusal, TableCode};
use tokio::sync::{OnceCell, mpsc};
use tokio::time::{Instant, sleep};
use url::Url;

use super::answer::Answer;
use super::hosts::{Host, Hosts};
use super::payload::MENTION_CHARS;
use super::{Kind, Notice};
use crate::config::Config;
use crate::locks::lock;
use crate::metrics::Metrics;

const ATTEMPTS: u32 = 4;
const ATTEMPT_TIME: Duration = Duration::from_secs(10);
/// Slack takes one message a second on a webhook. Discord says its pace in its answers.
const SPACING: Duration = Duration::from_secs(1);
/// Notices waiting for one receiver, and receivers with notices waiting.
const QUEUE: usize = 32;
const RECEIVERS: usize = 4096;
/// A dead webhook cannot be set again sooner. Somebody's own receiver may come back to life.
const MOURNING: Duration = Duration::from_secs(600);
/// Discord's parameter for a thread or a forum post in the webhook's channel.
const THREAD: &str = "thread_id";

/// A webhook that a table must stop using.
pub(crate) struct DeadWebhook {
    pub table: TableCode,
    /// As the table has it.
    pub url: String,
    pub why: String,
}

struct Parcel {
    notice: Notice,
    webhook: Webhook,
    url: Url,
}

#[derive(Clone)]
pub(crate) struct Courier(Arc<Shared>);

struct Shared {
    hosts: Hosts,
    /// Made on first use, because loading the system's certificates takes a while.
    client: OnceCell<Option<Client>>,
    /// A receiver is here for as long as a task is delivering to it.
    queues: Mutex<HashMap<Url, VecDeque<Parcel>>>,
    /// When and why each died, for the other tables that use it.
    dead: Mutex<HashMap<Url, (Instant, String)>>,
    report: mpsc::UnboundedSender<DeadWebhook>,
    reported: tokio::sync::Mutex<mpsc::UnboundedReceiver<DeadWebhook>>,
    metrics: Arc<Metrics>,
}

/// A webhook's threads share its rate limit.
fn receiver_of(url: &Url) -> Url {
    let mut receiver = url.clone();
    receiver.set_fragment(None);
    receiver.query_pairs_mut().clear().extend_pairs(url.query_pairs().filter(|it| it.0 != THREAD));
    receiver
}

impl Courier {
    pub fn new(config: &Config, metrics: Arc<Metrics>) -> Self {
        let (report, reported) = mpsc::unbounded_channel();
        Self(Arc::new(Shared {
            hosts: Hosts::new(config),
            client: OnceCell::new(),
            queues: Mutex::default(),
            dead: Mutex::default(),
            report,
            reported: reported.into(),
            metrics,
        }))
    }

    /// Whether a webhook may be set. The refusal never repeats its URL.
    pub fn check(&self, webhook: &Webhook) -> Result<(), Refusal> {
        let (url, _) = self.0.hosts.find(&webhook.url)?;
        let mut threads = url.query_pairs().filter(|(name, _)| name == THREAD);
        if webhook.format == WebhookFormat::Discord
            && threads.any(|(_, id)| id.parse::<u64>().is_err())
        {
            return Err(
                "A `thread_id` is a long number: the last part of the thread's link.".into()
            );
        }
        let mut dead = lock(&self.0.dead);
        if let Some((_, why)) = dead.get(&url).filter(|(since, _)| since.elapsed() < MOURNING) {
            let advice = "Make a new one, or try it again in ten minutes";
            return Err(format!("That webhook does not work: {why}. {advice}.").into());
        }
        dead.remove(&url);
        Ok(())
    }

    pub async fn next_dead(&self) -> Option<DeadWebhook> {
        self.0.reported.lock().await.recv().await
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
        let Ok((url, host)) = self.0.hosts.find(&webhook.url) else {
            return self.0.metrics.notices_failed.add(1);
        };
        let (receiver, mut queues) = (receiver_of(&url), lock(&self.0.queues));
        if !queues.contains_key(&receiver) {
            if queues.len() >= RECEIVERS {
                return self.0.metrics.notices_failed.add(1);
            }
            tokio::spawn(self.clone().work_off(receiver.clone(), host));
        }
        let queue = queues.entry(receiver).or_default();
        let names = |notice: &Notice| {
            notice.players.iter().map(|player| player.name.clone()).collect::<Vec<_>>()
        };
        queue.retain(|Parcel { notice: waiting, url: bound_for, .. }| {
            let repeated = waiting.kind == notice.kind && names(waiting) == names(&notice);
            let is_alike = waiting.table == notice.table && *bound_for == url;
            waiting.kind.is_story() || !(is_alike && (repeated || notice.kind == Kind::Result))
        });
        if queue.len() >= QUEUE {
            queue.pop_front();
            self.0.metrics.notices_failed.add(1);
        }
        queue.push_back(Parcel { notice, webhook: webhook.clone(), url });
    }

    async fn work_off(self, receiver: Url, host: Arc<Host>) {
        while let Some(parcel) = self.next_for(&receiver) {
            if !self.report_if_dead(&parcel) && self.deliver(&parcel, &host).await {
                self.0.metrics.notices_sent.add(1);
            } else {
                self.0.metrics.notices_failed.add(1);
                tracing::warn!(host = receiver.host_str(), "a notice could not be delivered");
            }
        }
    }

    fn next_for(&self, receiver: &Url) -> Option<Parcel> {
        let mut queues = lock(&self.0.queues);
        let next = queues.get_mut(receiver)?.pop_front();
        if next.is_none() {
            queues.remove(receiver);
        }
        next
    }

    fn report_if_dead(&self, parcel: &Parcel) -> bool {
        let Some((_, why)) = lock(&self.0.dead).get(&parcel.url).cloned() else { return false };
        let (table, url) = (parcel.notice.table, parcel.webhook.url.clone());
        let _ = self.0.report.send(DeadWebhook { table, url, why });
        true
    }

    fn note_death(&self, url: &Url, why: String) {
        let mut dead = lock(&self.0.dead);
        // Forgetting one costs a single request.
        if dead.len() >= RECEIVERS {
            dead.clear();
        }
        dead.insert(url.clone(), (Instant::now(), why));
    }

    /// Returns only when the receiver may be sent the next.
    async fn deliver(&self, parcel: &Parcel, host: &Host) -> bool {
        let Some(client) = self.0.client.get_or_init(client).await else { return false };
        let body = parcel.notice.payload(parcel.webhook.format).to_string();
        for attempt in 1..=ATTEMPTS {
            let place = host.place().await;
            let request = client
                .post(parcel.url.clone())
                .header(header::CONTENT_TYPE, "application/json")
                .body(body.clone());
            // The error is not logged: it holds the URL.
            let answer = match request.send().await {
                Ok(response) => Some(Answer::read(response).await),
                Err(_) => None,
            };
            host.note(place, answer.as_ref());
            if let Some(why) = answer.as_ref().and_then(|answer| answer.death.clone()) {
                self.note_death(&parcel.url, why);
                self.report_if_dead(parcel);
            }
            let again = answer.as_ref().is_none_or(Answer::is_worth_retrying);
            let spacings = if again && attempt < ATTEMPTS { 2u32.pow(attempt - 1) } else { 1 };
            let asked = answer.as_ref().map_or(Duration::ZERO, |answer| answer.wait);
            sleep(asked.max(SPACING * spacings)).await;
            if !again {
                return answer.is_some_and(|answer| answer.status.is_success());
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
