//! Discord's HTTP API.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{Client, Method, StatusCode, redirect};
use serde_json::Value;

use super::TOKEN_VARIABLE;
use super::rates::{Rates, Route};
use crate::secret::Secret;

/// Discord asks for this form.
const USER_AGENT: &str = concat!("DiscordBot (rollbook-bridge, ", env!("CARGO_PKG_VERSION"), ")");

/// Discord's own numbers for refusals.
pub mod code {
    pub const UNKNOWN_CHANNEL: u64 = 10003;
    pub const UNKNOWN_MESSAGE: u64 = 10008;
    pub const ALREADY_ANSWERED: u64 = 40060;
    pub const MISSING_ACCESS: u64 = 50001;
    pub const MISSING_PERMISSIONS: u64 = 50013;
    pub const THREAD_ARCHIVED: u64 = 50083;
    pub const THREAD_EXISTS: u64 = 160004;
    pub const THREAD_LOCKED: u64 = 160005;
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// It may or may not have been done, and is worth another try.
    #[error("Discord cannot be reached: {0}.")]
    Unreachable(String),
    #[error(
        "Discord refuses the token. Press Reset Token on the application's Bot page, and put the \
         new one in {TOKEN_VARIABLE}."
    )]
    BadToken,
    #[error("Discord refuses: {why} ({code}).")]
    Refused { code: u64, why: String },
}

impl Failure {
    pub fn is(&self, codes: &[u64]) -> bool {
        matches!(self, Self::Refused { code, .. } if codes.contains(code))
    }
}

impl From<reqwest::Error> for Failure {
    /// The address is left out, since an interaction's holds its token.
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(format!("{:#}", anyhow::Error::new(error.without_url())))
    }
}

pub struct Api {
    client: Client,
    address: String,
    authorization: HeaderValue,
    /// Discord bans those who go on using a bad token.
    is_token_bad: AtomicBool,
    rates: Rates,
}

impl Api {
    pub fn new(address: &str, token: &Secret) -> Result<Self> {
        let url = url::Url::parse(address).ok().filter(|url| url.scheme().starts_with("http"));
        url.with_context(|| format!("api = {address:?} is not an HTTP address."))?;
        let token = token.expose().trim_start_matches("Bot ");
        let mut authorization = HeaderValue::try_from(format!("Bot {token}"))
            .with_context(|| format!("{TOKEN_VARIABLE} holds more than a token."))?;
        authorization.set_sensitive(true);
        let client = Client::builder().user_agent(USER_AGENT).redirect(redirect::Policy::none());
        Ok(Self {
            client: client.timeout(Duration::from_secs(15)).build()?,
            address: address.trim_end_matches('/').into(),
            authorization,
            is_token_bad: AtomicBool::new(false),
            rates: Rates::new(),
        })
    }

    pub async fn get(&self, path: &str) -> Result<Value, Failure> {
        self.send(Method::GET, path, &Value::Null).await
    }

    /// Waits for as long as the rate limits ask.
    pub async fn send(&self, method: Method, path: &str, body: &Value) -> Result<Value, Failure> {
        let route = route(&method, path);
        loop {
            let _turn = self.rates.turn(&route).await;
            if self.is_token_bad.load(Ordering::Relaxed) {
                return Err(Failure::BadToken);
            }
            let mut request =
                self.client.request(method.clone(), format!("{}/{path}", self.address));
            if route.is_counted {
                request = request.header(AUTHORIZATION, self.authorization.clone());
            }
            if !body.is_null() {
                request = request.header(CONTENT_TYPE, "application/json").body(body.to_string());
            }
            let response = request.send().await?;
            let (status, headers) = (response.status(), response.headers().clone());
            let answer: Value =
                serde_json::from_slice(&response.bytes().await?).unwrap_or_default();
            let is_limited = status == StatusCode::TOO_MANY_REQUESTS;
            self.rates.note(&route, &headers, is_limited.then_some(&answer));
            return match (status, answer["code"].as_u64()) {
                _ if is_limited => continue,
                _ if status.is_success() => Ok(answer),
                (StatusCode::UNAUTHORIZED, _) if route.is_counted => {
                    self.is_token_bad.store(true, Ordering::Relaxed);
                    Err(Failure::BadToken)
                }
                (_, Some(code)) if status.is_client_error() => {
                    let why = answer["message"].as_str().unwrap_or_default().into();
                    Err(Failure::Refused { code, why })
                }
                _ => Err(Failure::Unreachable(format!("it answers {status}"))),
            };
        }
    }
}

fn route(method: &Method, path: &str) -> Route {
    let parts: Vec<&str> = path.split('/').collect();
    let is_for_interaction = path.starts_with("interactions/") || path.starts_with("webhooks/");
    let (owner, rest) = parts.split_at(parts.len().min(if is_for_interaction { 3 } else { 2 }));
    let rest = rest.iter().map(|part| if part.parse::<u64>().is_ok() { "ID" } else { part });
    let shape = format!("{method} {} {}", parts[0], rest.collect::<Vec<_>>().join("/"));
    Route { shape, owner: owner.join("/"), is_counted: !is_for_interaction }
}

/// A string in an answer, such as an id.
pub fn field(answer: &Value, name: &str) -> Result<String, Failure> {
    let missing = || Failure::Unreachable(format!("its answer has no {name}"));
    answer[name].as_str().map(Into::into).ok_or_else(missing)
}
