//! Each server's own wire protocol, spoken as cheaply as it can be, so that the load keeps up.

pub mod boardgame;
pub mod colyseus;
pub mod relay;
pub mod rollbook;
mod rollbook_client;

use anyhow::Result;
use serde_json::Value;
use tokio_tungstenite::tungstenite::Message;

pub use rollbook_client::{Client, Encoding};

use crate::load::Heard;

pub const SEATS: usize = 6;

pub trait Player: Send {
    /// The attack to make when the table has seen this many moves.
    fn attack(&mut self, moves: u64) -> Result<Message>;

    /// A refusal is an error.
    fn hear(&mut self, message: &[u8]) -> Result<Heard>;
}

/// The seats move in order and fight in pairs, since nobody may attack outside their own fight.
fn target(moves: u64) -> usize {
    (moves as usize % SEATS) ^ 1
}

async fn post(http: &reqwest::Client, url: String, body: Value) -> Result<Value> {
    let request = http.post(url).header("content-type", "application/json").body(body.to_string());
    Ok(serde_json::from_slice(&request.send().await?.error_for_status()?.bytes().await?)?)
}

fn text<'a>(answer: &'a Value, name: &str) -> Result<&'a str> {
    answer[name].as_str().ok_or_else(|| anyhow::anyhow!("there is no {name} in {answer}"))
}
