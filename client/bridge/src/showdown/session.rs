//! The life of one connection: requests in, and lines out at the pace of the server's echoes.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, MissedTickBehavior, interval};

use super::Config;
use super::connection::Connection;
use super::frame::{Frame, Item, room_id};
use super::lines::{ChatLine, Echo, Outcome, Reader};
use super::queue::{Letter, Queue};
use super::requests::{Asked, Heard, Vetting, hear, shows_registered};
use super::rooms::Rooms;
use crate::chat::{Account, Delivery, Message, Outgoing, Port, Span, To};

/// After this long without an echo, or without anything, we ask whether the server is there.
const QUIET: Duration = Duration::from_secs(10);
/// How long it then has to answer.
const SILENCE: Duration = Duration::from_secs(20);
/// A prompt's box waits this long for the round's story, so that its buttons end up below that.
const STORY_TIME: Duration = Duration::from_millis(500);

pub struct Session<'a> {
    config: &'a Config,
    rooms: Rooms,
    vetting: Vetting,
    queue: Queue,
    /// The one line that is on its way, and when it left.
    sent: Option<(ChatLine, Instant)>,
    heard_at: Instant,
    probed_at: Option<Instant>,
    /// Those who have been told why we cannot serve them. Once is enough.
    told: HashSet<String>,
}

impl<'a> Session<'a> {
    pub fn new(config: &'a Config, rooms: Rooms) -> Self {
        Self {
            config,
            rooms,
            vetting: Vetting::default(),
            queue: Queue::default(),
            sent: None,
            heard_at: Instant::now(),
            probed_at: None,
            told: HashSet::new(),
        }
    }

    /// Until the core ends or the connection fails. The core sends again whatever is still here.
    pub async fn run(mut self, connection: &mut Connection, port: &mut Port) -> Result<()> {
        let mut answers = FuturesUnordered::new();
        let mut ticks = interval(Duration::from_millis(200));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            while let Some(Asked { request, room, is_in_pm }) = self.vetting.pop() {
                let reader = Reader::Person { id: request.account.id.clone(), is_in_pm };
                let answer = port.events.request(request);
                answers.push(async move { (room, reader, answer.await) });
            }
            if self.sent.is_none()
                && let Some(line) = self.next_line()
            {
                connection.send(&line.frame()).await?;
                self.sent = Some((line, Instant::now()));
            }
            tokio::select! {
                // An answer was made before the prompt that follows from it.
                biased;
                Some((room, reader, answer)) = answers.next() => {
                    if let Ok(message) = answer {
                        self.queue.push(Letter::new(&room, reader, message, None));
                    }
                }
                outgoing = port.outbox.next() => match outgoing {
                    Some(outgoing) => self.accept(outgoing),
                    None => return Ok(()),
                },
                frame = connection.read() => self.read(frame?)?,
                _ = ticks.tick() => self.probe(connection).await?,
            }
        }
    }

    fn next_line(&mut self) -> Option<ChatLine> {
        let whois = self.vetting.unknown().map(ChatLine::whois);
        whois.or_else(|| self.queue.next_line(&self.rooms, &self.config.prefix))
    }

    fn accept(&mut self, Outgoing { channel, to, message, done, .. }: Outgoing) {
        let room = room_id(&channel);
        if self.rooms.get(&room).is_none() {
            done.send(Delivery::Refused(format!("The bridge no longer serves {channel}."))).ok();
            return;
        }
        let reader = match to {
            To::Channel(_) => Reader::Room,
            To::Board(table) => Reader::Board(table.code),
            To::Account(account) => Reader::Person { id: account.id, is_in_pm: false },
        };
        let is_prompt = reader.person().is_some() && !message.rows.is_empty();
        let waits = is_prompt && self.rooms.takes_html(&room);
        let letter = Letter::new(&room, reader, message, Some(done));
        self.queue.push(if waits { letter.after(STORY_TIME) } else { letter });
    }

    fn read(&mut self, Frame { room, items }: Frame) -> Result<()> {
        self.heard_at = Instant::now();
        for item in &items {
            self.rooms.note(&room, item);
            let sent = self.sent.as_ref();
            if let Some(outcome) = sent.and_then(|it| it.0.outcome(&self.rooms.me, &room, item)) {
                self.settle(outcome);
            }
            match item {
                Item::Removed if self.rooms.get(&room).is_some() => {
                    bail!("The bot was put out of {room}.")
                }
                Item::Left(user) if user.id == self.rooms.me => bail!("The bot lost its name."),
                Item::Joined(user) | Item::Left(user) | Item::Renamed { user, .. } => {
                    self.vetting.doubt(&user.id);
                    self.told.remove(&user.id);
                }
                Item::Response { .. } => self.read_probe(),
                _ => {}
            }
            match hear(self.config, &self.rooms, &room, item) {
                Some(Heard::Asked(asked)) => self.vetting.push(*asked),
                Some(Heard::Outsider(id)) => self.turn_away(id),
                None => {}
            }
        }
        Ok(())
    }

    fn settle(&mut self, outcome: Outcome) {
        let Some((line, _)) = self.sent.take() else { return };
        match (line.echo, outcome) {
            (Echo::Whois(_), Outcome::Throttled) => {}
            (Echo::Whois(id), outcome) => {
                let shown =
                    matches!(outcome, Outcome::Echoed(html) if shows_registered(&id, &html));
                self.vetting.learn(&id, shown);
            }
            (_, outcome) => {
                // Only for answers: to say that a prompt failed could give a role away.
                if let Some((room, Reader::Person { id, .. })) = self.queue.settle(outcome) {
                    self.call_out(&room, id);
                }
            }
        }
    }

    fn turn_away(&mut self, id: String) {
        if self.told.insert(id.clone()) {
            let text = "To play, you must be in the game's room and free to speak there.";
            let letter =
                Letter::new(self.rooms.first(), Reader::Outsider(id), say(None, text), None);
            self.queue.push(letter);
        }
    }

    fn call_out(&mut self, room: &str, id: String) {
        let Some(user) = self.rooms.get(room).and_then(|room| room.users.get(&id)) else { return };
        let account = Account { id: id.clone(), name: user.name.clone() };
        if self.told.insert(id) {
            let text = ": I cannot message you. To play, register your name and allow private \
                        messages.";
            self.queue.push(Letter::new(room, Reader::Room, say(Some(account), text), None));
        }
    }

    async fn probe(&mut self, connection: &mut Connection) -> Result<()> {
        if let Some(probed_at) = self.probed_at {
            ensure!(probed_at.elapsed() < SILENCE, "Showdown has gone silent.");
        } else if self.sent.as_ref().map_or(self.heard_at, |sent| sent.1).elapsed() >= QUIET {
            // The throttle lets this one command past.
            connection.send(&format!("|/cmd userdetails {}", self.rooms.me)).await?;
            self.probed_at = Some(Instant::now());
        }
        Ok(())
    }

    /// The server is there, so a line sent long before the probe was dropped without a word.
    fn read_probe(&mut self) {
        let Some(probed_at) = self.probed_at.take() else { return };
        if self.sent.as_ref().is_some_and(|(_, sent_at)| *sent_at + QUIET <= probed_at) {
            self.settle(Outcome::Refused("Your message was not passed on.".into()));
        }
    }
}

fn say(to: Option<Account>, text: &str) -> Message {
    let line = to.map(Span::Mention).into_iter().chain([Span::Text(text.into())]).collect();
    Message { lines: vec![line], ..Message::default() }
}
