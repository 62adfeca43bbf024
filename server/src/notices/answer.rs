//! What a receiver's answer means for the next request.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Response, StatusCode};
use serde_json::Value;

const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// Discord's errors are far shorter.
const BODY_BYTES: usize = 4096;
/// Discord's codes for a thread that is not there, and for a forum channel with none named.
const UNKNOWN_CHANNEL: u64 = 10_003;
const THREAD_NEEDED: u64 = 220_001;

#[derive(Debug, PartialEq)]
pub(super) struct Answer {
    pub status: StatusCode,
    /// How long the receiver asks to be left alone.
    pub wait: Duration,
    /// That goes for every webhook on its host.
    pub is_global: bool,
    /// Why no later request can do better, if none can.
    pub death: Option<String>,
}

impl Answer {
    pub async fn read(mut response: Response) -> Self {
        let mut body = Vec::new();
        while response.status().is_client_error()
            && body.len() < BODY_BYTES
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend(chunk);
        }
        let body = serde_json::from_slice(&body).unwrap_or_default();
        Self::of(response.status(), response.headers(), &body)
    }

    fn of(status: StatusCode, headers: &HeaderMap, body: &Value) -> Self {
        let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
        let number = |name: &str| header(name)?.parse::<f64>().ok();
        let spent = number("x-ratelimit-remaining") == Some(0.0);
        let seconds = number("retry-after")
            .or(body["retry_after"].as_f64())
            .or(number("x-ratelimit-reset-after").filter(|_| spent));
        let wait = Duration::try_from_secs_f64(seconds.unwrap_or(0.0)).unwrap_or(LONGEST_WAIT);
        let says_global = header("x-ratelimit-global").is_some_and(|global| global != "false")
            || header("x-ratelimit-scope") == Some("global")
            || body["global"] == true;
        let death = match (status.as_u16(), body["code"].as_u64()) {
            (400 | 404, Some(UNKNOWN_CHANNEL)) => Some("its thread does not exist".into()),
            (400, Some(THREAD_NEEDED)) => {
                Some("it is a forum channel's, and needs a `thread_id`".into())
            }
            (401 | 403 | 404 | 410, _) => Some(format!("it answered {status}")),
            _ => None,
        };
        let is_global = says_global && status == StatusCode::TOO_MANY_REQUESTS;
        Self { status, wait: wait.min(LONGEST_WAIT), is_global, death }
    }

    pub fn is_worth_retrying(&self) -> bool {
        self.status == StatusCode::TOO_MANY_REQUESTS || self.status.is_server_error()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn answer(status: u16, headers: &[(&'static str, &str)], body: Value) -> Answer {
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        Answer::of(status.try_into().unwrap(), &headers.collect(), &body)
    }

    #[test]
    fn a_global_limit_is_known_by_any_of_its_signs() {
        assert!(answer(429, &[("x-ratelimit-global", "true")], json!(null)).is_global);
        assert!(answer(429, &[("x-ratelimit-scope", "global")], json!(null)).is_global);
        let told = answer(429, &[], json!({"global": true, "retry_after": 1.5}));
        assert!(told.is_global && told.wait == Duration::from_millis(1500));
        assert!(!answer(429, &[("x-ratelimit-scope", "user")], json!({"global": false})).is_global);
    }

    #[test]
    fn only_a_lasting_refusal_kills_a_webhook() {
        for status in [401, 403, 404, 410] {
            assert!(answer(status, &[], json!("no_service")).death.is_some());
        }
        for code in [UNKNOWN_CHANNEL, THREAD_NEEDED] {
            assert!(answer(400, &[], json!({"code": code})).death.unwrap().contains("thread"));
        }
        for status in [204, 307, 400, 429, 500] {
            assert_eq!(answer(status, &[], json!({"code": 50035})).death, None);
        }
    }
}
