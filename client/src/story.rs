//! A table's entries, checked and told.

mod copy;

use std::collections::HashMap;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{
    Action, Event, Lane, Mismatch, Reading, Receipt, Record, post_hash,
};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::rolls::Rolls;
use rollbook_protocol::table::{State, TooNew, too_new};
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::{Channel, ChatMessage, Told};
use rollbook_protocol::{Hash, Line, text};
use serde_json::Value;

use crate::home::RecordCopy;

/// One entry of a table's record, as sentences.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    pub seq: u64,
    /// The server's clock, in milliseconds since 1970.
    pub at: u64,
    /// It has just happened. Otherwise it is history, or was missed while disconnected.
    pub live: bool,
    pub lines: Vec<StoryLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoryLine {
    /// Its text is one line, and safe to print.
    pub line: Line,
    /// It is a roll, and this client has drawn the same value itself. An open roll is checked at
    /// once. A secret or free one can be only when the seed is revealed.
    pub checked: bool,
}

/// A replica, with the records that went into it and what they tell.
pub(crate) struct Story {
    pub replica: Replica,
    /// All but the forgotten ones.
    pub records: Vec<Record>,
    /// How many of the first entries are only in `copy`.
    forgotten: usize,
    pub copy: Option<RecordCopy>,
    lines: Vec<(u64, Vec<Line>)>,
    posts: HashMap<u64, Hash>,
    /// The server's readable form of each entry's events, if the game is not known here.
    readable: HashMap<u64, Vec<Value>>,
    has_secrets: bool,
}

impl Story {
    /// `first` must then be the first to be accepted.
    pub fn new(games: &Games, first: &Record) -> Result<Self, Mismatch> {
        Ok(Self {
            replica: Replica::new(games, first)?.checking_signatures(),
            records: Vec::new(),
            forgotten: 0,
            copy: None,
            lines: Vec::new(),
            posts: HashMap::new(),
            readable: HashMap::new(),
            has_secrets: false,
        })
    }

    pub fn state(&self) -> &State {
        self.replica.state()
    }

    /// `told`: the server's account, which serves for the events of a game that is not known here.
    pub fn accept(&mut self, record: &Record, told: Option<&Told>) -> Result<(), Mismatch> {
        let wrong = |what: &str| Mismatch { seq: record.seq, what: what.into() };
        let reading = self.replica.accept(record)?;
        if !credentials_were_given(&reading) {
            return Err(wrong("it sets credentials that their owner did not give"));
        }
        let lines = self.tell(&reading, told)?;
        if let Some(told) = told.filter(|_| self.state().rules().is_none()) {
            self.readable.insert(record.seq, told.events.clone());
        }
        self.note(&reading);
        self.lines.push((reading.entry.at, lines));
        self.records.push(record.clone());
        Ok(())
    }

    fn note(&mut self, reading: &Reading) {
        if let Some(Action::Move { post: Some(post), .. }) = reading.action {
            self.posts.insert(reading.entry.seq, post);
        }
        self.has_secrets |= reading.has_secrets();
    }

    /// The lines of an entry that has been accepted, with whichever secrets `reading` opens.
    pub fn tell(&self, reading: &Reading, told: Option<&Told>) -> Result<Vec<Line>, Mismatch> {
        let mut lines = self.replica.lines(reading)?;
        if let Some(told) = told.filter(|_| self.state().rules().is_none()) {
            lines.extend(game_lines(reading, &told.lines).ok_or_else(|| Mismatch {
                seq: reading.entry.seq,
                what: "the server tells of a roll that is not the one in its bytes".into(),
            })?);
            lines.sort_by_key(|line| line.event);
            // A choice is told only where a roll would come first, which the game's lines can change.
            if lines.iter().find(|line| !line.choice).is_some_and(|line| line.roll.is_none()) {
                lines.retain(|line| !line.choice);
            }
        }
        lines.iter_mut().for_each(|line| line.text = text::one_line(&line.text));
        Ok(lines)
    }

    /// The entries from `from` on, but for any that are forgotten.
    pub fn entries(&self, from: usize, live: bool) -> impl Iterator<Item = Entry> {
        let revealed = self.replica.seed().is_some();
        let mark = move |line: &Line| {
            let checked = line.roll.as_ref().is_some_and(|roll| match roll.lane {
                Lane::Open => true,
                Lane::Free => revealed,
                Lane::Secret => revealed && !self.has_secrets,
            });
            StoryLine { line: line.clone(), checked }
        };
        let held = (self.forgotten..).zip(&self.lines).skip(from.saturating_sub(self.forgotten));
        held.map(move |(seq, (at, lines))| Entry {
            seq: seq as u64,
            at: *at,
            live,
            lines: lines.iter().map(mark).collect(),
        })
    }

    /// Only for a story that has forgotten nothing.
    pub fn rolls(&self) -> Rolls {
        Rolls::of(self.state(), &self.records)
    }

    /// An auditor who knows the game expects its events in readable form. If it is not known here,
    /// that form is the server's, and the auditor checks it against the bytes.
    pub fn transcript(&self, games: &Games, receipt: Option<&Receipt>) -> Result<String, Mismatch> {
        let written = Transcript::write(games, &self.records, receipt)?;
        if self.readable.is_empty() {
            return Ok(written);
        }
        let spelled_out = |line: &str| {
            let mut entry: Value = serde_json::from_str(line).ok()?;
            let readable = self.readable.get(&entry["seq"].as_u64()?)?;
            for (event, told) in entry["events"].as_array_mut()?.iter_mut().zip(readable) {
                if event["type"] == "game" && told["type"] == "game" {
                    *event = told.clone();
                }
            }
            Some(entry.to_string())
        };
        Ok(written.lines().map(|line| spelled_out(line).unwrap_or(line.into()) + "\n").collect())
    }

    /// Checks a written post against the hash that its move carries.
    pub fn check_post(&self, message: &ChatMessage) -> Result<(), Mismatch> {
        let (Channel::Post(seq), Some(text)) = (message.channel, &message.text) else {
            return Ok(());
        };
        match (self.posts.get(&seq), message.salt) {
            (Some(hash), Some(salt)) if *hash == post_hash(&salt, text) => Ok(()),
            _ => Err(Mismatch { seq, what: "its post is not the one that was written".into() }),
        }
    }
}

/// Whether entry `seq` of these is from a later release. Of two with one number, the first counts.
pub(crate) fn too_new_among<'a>(
    records: impl Iterator<Item = &'a Record> + Clone,
    seq: u64,
) -> Option<TooNew> {
    let at = |seq| records.clone().find(|record| record.seq == seq);
    let previous = seq.checked_sub(1).map_or(Some(Hash::ZERO), |before| Some(at(before)?.hash));
    too_new(at(seq)?, &previous?)
}

fn credentials_were_given(reading: &Reading) -> bool {
    let given = match &reading.action {
        Some(
            Action::Join { credential, .. }
            | Action::Bench { credential, .. }
            | Action::Witness { credential, .. }
            | Action::Rekey { credential },
        ) => Some(credential),
        _ => None,
    };
    reading.entry.events.iter().all(|event| match event {
        Event::CredentialSet { credential, .. } => Some(credential) == given,
        _ => true,
    })
}

/// The lines that tell of the game's own events. `None` if any line misreports a roll.
fn game_lines(reading: &Reading, told: &[Line]) -> Option<Vec<Line>> {
    let events: Vec<(&Event, bool)> = reading.events().collect();
    let mut lines = Vec::new();
    for line in told {
        match (events.get(line.event), &line.roll) {
            (Some((Event::Sealed { .. }, _)), _) => {}
            (Some((Event::Rolled(rolled), _)), Some(roll)) if rolled == roll => {}
            (Some((Event::Rolled(_), _)), _) | (_, Some(_)) => return None,
            (Some(&(Event::Game(_), secret)), None) => {
                let mut line = line.clone();
                line.secret = secret;
                lines.push(line);
            }
            _ => {}
        }
    }
    Some(lines)
}
