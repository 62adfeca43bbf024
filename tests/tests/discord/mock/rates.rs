//! Rate limits: a bucket for each route and channel, and 50 requests a second in all.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use serde_json::json;

use super::rest::Answer;

const BUCKET_SIZE: u32 = 5;
const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Rates {
    /// How long a bucket takes to fill again.
    pub window: Duration,
    /// The scopes of 429s that the next posts get, though no header warned of them.
    pub surprises: Vec<&'static str>,
    buckets: HashMap<(String, String), (u32, Instant)>,
    recent: VecDeque<Instant>,
    shut_until: Option<Instant>,
}

pub enum Admission {
    /// With the headers to send.
    Let(Vec<(&'static str, String)>),
    Surprised(Answer),
    /// The bot had been told to wait.
    Refused(Answer),
}

fn headers(route: &str, left: u32, wait: Duration) -> Vec<(&'static str, String)> {
    vec![
        ("x-ratelimit-bucket", route.bytes().map(|byte| format!("{byte:02x}")).collect()),
        ("x-ratelimit-limit", BUCKET_SIZE.to_string()),
        ("x-ratelimit-remaining", left.to_string()),
        ("x-ratelimit-reset-after", format!("{:.3}", wait.as_secs_f64() + 0.001)),
    ]
}

fn too_many(scope: &str, route: &str, left: u32, wait: Duration) -> Answer {
    let global = scope == "global";
    let mut headers = if global {
        vec![("x-ratelimit-global", "true".into())]
    } else {
        headers(route, left, wait)
    };
    headers.push(("x-ratelimit-scope", scope.into()));
    headers.push(("retry-after", (wait.as_secs() + 1).to_string()));
    let seconds = wait.as_secs_f64() + 0.001;
    let body = json!({"message": "rate limited", "retry_after": seconds, "global": global});
    Answer { status: 429, headers, body }
}

impl Rates {
    /// For a bot that starts afresh, and cannot know what it was told before.
    pub fn refill(&mut self) {
        (self.buckets, self.recent, self.shut_until) = Default::default();
    }

    /// `owner` is the channel or webhook. Requests about an interaction are not `counted` in the 50.
    pub fn admit(&mut self, route: &str, owner: &str, counted: bool) -> Admission {
        let now = Instant::now();
        if counted {
            self.recent.retain(|then| now < *then + SECOND);
            let full_until = (self.recent.len() >= 50).then(|| self.recent[0] + SECOND);
            if let Some(until) = self.shut_until.filter(|until| now < *until).or(full_until) {
                return Admission::Refused(too_many("global", route, 0, until - now));
            }
            self.recent.push_back(now);
        }
        let (left, until) = self.buckets.entry((route.into(), owner.into())).or_insert((0, now));
        if *until <= now {
            (*left, *until) = (BUCKET_SIZE, now + self.window);
        }
        if *left == 0 {
            return Admission::Refused(too_many("user", route, 0, *until - now));
        }
        if route == "POST channels messages"
            && let Some(scope) = self.surprises.pop()
        {
            let wait = SECOND / 2;
            match scope {
                "global" => self.shut_until = Some(now + wait),
                _ => (*left, *until) = (0, now + wait),
            }
            // A shared limit is not the bot's own, so its headers still show room.
            let shown_left = if scope == "shared" { BUCKET_SIZE } else { 0 };
            return Admission::Surprised(too_many(scope, route, shown_left, wait));
        }
        *left -= 1;
        Admission::Let(headers(route, *left, *until - now))
    }
}
