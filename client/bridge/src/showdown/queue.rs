//! What waits to be said, and which of it goes next.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::Instant;

use super::lines::{ChatLine, Echo, Outcome, Reader, Writer};
use super::rooms::Rooms;
use crate::chat::{Delivery, Message};

/// Somebody who asks faster than we may answer loses their oldest answers.
const ANSWERS_EACH: usize = 8;
const RETRY_AFTER: Duration = Duration::from_secs(5);
/// Two minutes' worth.
const RETRIES: u32 = 24;

pub struct Letter {
    pub room: String,
    pub reader: Reader,
    messages: Vec<Message>,
    /// Empty for an answer, which the core does not follow.
    done: Vec<oneshot::Sender<Delivery>>,
    /// What is left of it, once it has been begun.
    lines: VecDeque<ChatLine>,
    is_plain: bool,
    retries: u32,
    not_before: Instant,
}

impl Letter {
    pub fn new(
        room: &str,
        reader: Reader,
        message: Message,
        done: Option<oneshot::Sender<Delivery>>,
    ) -> Self {
        Self {
            room: room.into(),
            is_plain: matches!(reader, Reader::Outsider(_)),
            reader,
            messages: vec![message],
            done: done.into_iter().collect(),
            lines: VecDeque::new(),
            retries: 0,
            not_before: Instant::now(),
        }
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { not_before: self.not_before + delay, ..self }
    }

    fn is_answer(&self) -> bool {
        self.done.is_empty() && self.reader.person().is_some()
    }

    fn has_reader_of(&self, other: &Self) -> bool {
        self.room == other.room && self.reader.person() == other.reader.person()
    }

    /// The server follows renames, so a letter to an absent name could reach somebody else.
    fn is_reader_there(&self, rooms: &Rooms) -> bool {
        match &self.reader {
            Reader::Person { id, .. } => rooms.rank(&self.room, id).is_some(),
            _ => true,
        }
    }

    fn is_wanted(&self, rooms: &Rooms) -> bool {
        match self.done.is_empty() {
            true => self.is_reader_there(rooms),
            false => self.done.iter().any(|done| !done.is_closed()),
        }
    }

    fn finish(&mut self, delivery: impl Fn() -> Delivery) {
        for done in self.done.drain(..) {
            done.send(delivery()).ok();
        }
    }
}

#[derive(Default)]
pub struct Queue {
    letters: VecDeque<Letter>,
    /// The one whose first line is on its way.
    current: Option<Letter>,
}

impl Queue {
    pub fn push(&mut self, letter: Letter) {
        if letter.is_answer() {
            let is_theirs = |it: &Letter| it.is_answer() && it.has_reader_of(&letter);
            if self.letters.iter().filter(|it| is_theirs(it)).count() >= ANSWERS_EACH {
                self.letters.iter().position(is_theirs).and_then(|old| self.letters.remove(old));
            }
        }
        self.letters.push_back(letter);
    }

    /// The line to send now. Give [`Self::settle`] its outcome before asking again.
    pub fn next_line(&mut self, rooms: &Rooms, prefix: &str) -> Option<ChatLine> {
        self.letters.retain(|letter| letter.is_wanted(rooms));
        loop {
            let mut letter = self.letters.remove(self.most_urgent(rooms)?)?;
            if letter.lines.is_empty() {
                let has_html = rooms.takes_html(&letter.room) && !letter.is_plain;
                if !has_html {
                    self.add_others(&mut letter);
                }
                let room = rooms.get(&letter.room)?;
                let writer = Writer { room, bot: &rooms.me, prefix, has_html };
                letter.lines = writer.write(&letter.reader, &letter.messages).into();
            }
            let Some(line) = letter.lines.front().cloned() else {
                letter.finish(|| Delivery::Done);
                continue;
            };
            self.current = Some(letter);
            return Some(line);
        }
    }

    /// Prompts go first, since a clock runs. The rest keep their order, as do each reader's letters.
    fn most_urgent(&self, rooms: &Rooms) -> Option<usize> {
        let now = Instant::now();
        let ready = self.letters.iter().filter(|letter| letter.is_reader_there(rooms));
        let ready = ready.filter_map(|letter| {
            let first = self.letters.iter().position(|it| it.has_reader_of(letter))?;
            let can_wait = letter.is_answer() || letter.reader.person().is_none();
            (self.letters[first].not_before <= now).then_some((can_wait, first))
        });
        ready.min_by_key(|(can_wait, _)| *can_wait).map(|(_, first)| first)
    }

    /// Lines are slow without the rank, so all that waits for one person goes together.
    fn add_others(&mut self, letter: &mut Letter) {
        self.letters.retain_mut(|other| {
            let is_taken = letter.reader.person().is_some()
                && other.has_reader_of(letter)
                && other.lines.is_empty();
            if is_taken {
                other.messages.retain(|message| !letter.messages.contains(message));
                letter.messages.append(&mut other.messages);
                letter.done.append(&mut other.done);
            }
            !is_taken
        });
    }

    /// Gives the reader of an answer that cannot be delivered, and their room.
    pub fn settle(&mut self, outcome: Outcome) -> Option<(String, Reader)> {
        let mut letter = self.current.take()?;
        let line = letter.lines.front()?;
        let is_html = line.echo != Echo::Pm && line.text.starts_with('/');
        match outcome {
            Outcome::Echoed(_) => {
                letter.lines.pop_front();
                letter.retries = 0;
                if letter.lines.is_empty() {
                    letter.finish(|| Delivery::Done);
                    return None;
                }
            }
            Outcome::Throttled => {
                tracing::warn!("Showdown says that the bot is too fast. Is its account in use?");
                letter.not_before = Instant::now() + Duration::from_secs(1);
            }
            Outcome::Refused(why) if is_html && !is_absence(&why) => {
                tracing::warn!("Showdown refused HTML in {}, so it goes as text.", letter.room);
                letter.is_plain = true;
                letter.lines.clear();
            }
            Outcome::Refused(why) if letter.retries < RETRIES && may_pass(&letter.reader, &why) => {
                if letter.retries == 0 && letter.reader.person().is_none() {
                    tracing::warn!("Cannot speak in {} just now: {why}", letter.room);
                }
                letter.retries += 1;
                letter.not_before = Instant::now() + RETRY_AFTER;
            }
            Outcome::Refused(why) => {
                let reader = letter.reader.person().unwrap_or(&letter.room);
                tracing::warn!("Showdown refused a line for {reader}: {why}");
                letter.lines.pop_front();
                // The room can still be told the rest.
                if letter.lines.is_empty() || letter.reader.person().is_some() {
                    let is_answer = letter.is_answer();
                    letter.finish(|| Delivery::Refused(why.clone()));
                    return is_answer.then_some((letter.room, letter.reader));
                }
            }
        }
        self.letters.push_front(letter);
        None
    }
}

/// They have gone, and the room has not yet said so.
fn is_absence(why: &str) -> bool {
    ["offline", "not in room", "not in this room", "not found"].iter().any(|it| why.contains(it))
}

/// Slow chat, moderated chat and a mute all pass. A filter's verdict on the words does not.
fn may_pass(reader: &Reader, why: &str) -> bool {
    match reader {
        Reader::Room | Reader::Board(_) => {
            !why.starts_with("Your message") && !why.starts_with("You have linked")
        }
        Reader::Person { .. } => is_absence(why),
        Reader::Outsider(_) => false,
    }
}
