//! The gateway's side of a session: hello, identify, heartbeats and resume.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::world::{APPLICATION, BOT, GUILD, World, user_object};

const HEARTBEAT: Duration = Duration::from_secs(3);
/// Members, presences and message content.
const PRIVILEGED: u64 = 1 << 1 | 1 << 8 | 1 << 15;

#[derive(Debug, PartialEq)]
pub enum Frame {
    Text(Value),
    Close(u16),
}

struct Connection {
    number: usize,
    outbox: UnboundedSender<Frame>,
    is_at_resume_url: bool,
    is_in_session: bool,
    last_heartbeat: Duration,
    sends: Vec<Duration>,
}

#[derive(Default)]
pub struct Gateway {
    pub url: String,
    /// Only the newest connection is served.
    connection: Option<Connection>,
    connections: usize,
    /// Every event of the session, for a resume to replay.
    session: Option<Vec<Value>>,
    pub intents: u64,
    pub identifies: u64,
    pub resumes: usize,
    pub heartbeats: usize,
    pub last_identify: Option<Instant>,
}

impl Gateway {
    pub fn is_live(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.is_in_session)
    }

    pub fn send(&self, payload: Value) {
        self.connection.iter().for_each(|to| _ = to.outbox.send(Frame::Text(payload.clone())));
    }

    /// Without a code, the connection is cut with no goodbye.
    pub fn close(&mut self, code: Option<u16>) {
        if let (Some(connection), Some(code)) = (self.connection.take(), code) {
            connection.outbox.send(Frame::Close(code)).ok();
        }
    }

    pub fn end_session(&mut self) {
        self.session = None;
    }

    pub fn dispatch(&mut self, name: &str, data: Value) {
        let Some(events) = &mut self.session else { return };
        let event = json!({"op": 0, "s": events.len() + 1, "t": name, "d": data});
        events.push(event.clone());
        if self.is_live() {
            self.send(event);
        }
    }

    /// Sends an event of the session a second time, as if it were new.
    pub fn repeat_last(&mut self) {
        let last = self.session.as_ref().unwrap().last().unwrap().clone();
        self.dispatch(last["t"].as_str().unwrap(), last["d"].clone());
    }

    pub fn hung_up(&mut self, number: usize, code: Option<u16>) {
        if self.connection.take_if(|it| it.number == number).is_some()
            && matches!(code, Some(1000 | 1001))
        {
            self.end_session();
        }
    }
}

impl World {
    /// `target` is the path and query that were asked for.
    pub fn connect(&mut self, target: &str) -> (usize, UnboundedReceiver<Frame>) {
        let (outbox, frames) = unbounded_channel();
        self.gateway.connections += 1;
        let number = self.gateway.connections;
        self.gateway.connection = Some(Connection {
            number,
            outbox,
            is_at_resume_url: target.starts_with("/resume"),
            is_in_session: false,
            last_heartbeat: self.clock,
            sends: Vec::new(),
        });
        if target.ends_with("?v=10&encoding=json") {
            let hello = json!({"heartbeat_interval": HEARTBEAT.as_millis() as u64});
            self.gateway.send(json!({"op": 10, "d": hello}));
        } else {
            self.throw_out((4012, "only version 10 in plain JSON is served"));
        }
        (number, frames)
    }

    fn throw_out(&mut self, (code, why): (u16, &str)) {
        self.refusals.push(format!("gateway {code}: {why}"));
        self.gateway.close(Some(code));
    }

    pub(super) fn expect_heartbeat(&mut self) {
        let last = self.gateway.connection.as_ref().map(|it| it.last_heartbeat);
        if last.is_some_and(|last| self.clock > last + HEARTBEAT * 3) {
            self.throw_out((4009, "no heartbeat came"));
        }
    }

    pub fn receive(&mut self, number: usize, text: &str) {
        if let Err(refusal) = self.obey(number, text) {
            self.throw_out(refusal);
        }
    }

    fn obey(&mut self, number: usize, text: &str) -> Result<(), (u16, &'static str)> {
        let (gateway, now) = (&mut self.gateway, self.clock);
        let Some(connection) = gateway.connection.as_mut().filter(|it| it.number == number) else {
            return Ok(());
        };
        connection.sends.retain(|then| now < *then + Duration::from_secs(60));
        connection.sends.push(now);
        if connection.sends.len() > 120 {
            return Err((4008, "more than 120 sends in a minute"));
        }
        let payload = serde_json::from_str::<Value>(text).ok().filter(|_| text.len() <= 4096);
        let payload = payload.ok_or((4002, "not JSON within 4,096 bytes"))?;
        let data = &payload["d"];
        let token = data["token"].as_str().map(|token| token.trim_start_matches("Bot "));
        match payload["op"].as_u64() {
            Some(1) => {
                connection.last_heartbeat = now;
                gateway.heartbeats += 1;
                gateway.send(json!({"op": 11}));
            }
            Some(2 | 6) if connection.is_in_session => return Err((4005, "already in a session")),
            Some(2 | 6) if token != Some(&self.token) => return Err((4004, "wrong token")),
            Some(2) => {
                let intents = data["intents"].as_u64().ok_or((4013, "no intents"))?;
                if intents & PRIVILEGED != 0 {
                    return Err((4014, "a privileged intent"));
                }
                if gateway.identifies >= 1000 {
                    return Err((4004, "the token was reset after 1,000 identifies"));
                }
                if gateway.last_identify.is_some_and(|then| then.elapsed() < Duration::from_secs(5))
                {
                    self.refusals.push("gateway: two identifies within 5 s".into());
                    gateway.send(json!({"op": 9, "d": false}));
                    return Ok(());
                }
                connection.is_in_session = true;
                gateway.intents = intents;
                gateway.identifies += 1;
                (gateway.last_identify, gateway.session) = (Some(Instant::now()), Some(Vec::new()));
                let ready = json!({
                    "v": 10,
                    "user": user_object(BOT, "Rollbot"),
                    "guilds": [{"id": GUILD, "unavailable": true}],
                    "session_id": format!("session-{}", gateway.identifies),
                    "resume_gateway_url": format!("{}/resume", gateway.url),
                    "application": {"id": APPLICATION, "flags": 0},
                });
                gateway.dispatch("READY", ready);
            }
            Some(6) => {
                let is_current = data["session_id"] == format!("session-{}", gateway.identifies);
                let Some(events) = gateway.session.as_ref().filter(|_| is_current) else {
                    gateway.send(json!({"op": 9, "d": false}));
                    return Ok(());
                };
                if !connection.is_at_resume_url {
                    return Err((4000, "a resume belongs at resume_gateway_url"));
                }
                let missed = data["seq"].as_u64().and_then(|seen| events.get(seen as usize..));
                let missed = missed.ok_or((4007, "seq was never sent"))?;
                connection.is_in_session = true;
                missed.iter().for_each(|event| gateway.send(event.clone()));
                gateway.resumes += 1;
                gateway.dispatch("RESUMED", json!({}));
            }
            _ if !connection.is_in_session => return Err((4003, "not identified")),
            _ => return Err((4001, "an opcode that is not known here")),
        }
        Ok(())
    }
}
