//! Sorts entries as they come: what the channel should hear of each, and how soon.

use rollbook_client::{Entry, Follower};
use rollbook_protocol::game::{Sentence, Tone};
use rollbook_protocol::record::{Act, Audience, Body, Event, Input};
use rollbook_protocol::text::in_place;
use rollbook_protocol::{Line, MemberId};
use tokio::time::Instant;

use super::kept::Told;
use crate::keys::{is_for_a_person, is_for_the_clock};

/// A shorter absence of the bridge's or the server's goes unmentioned.
const NOTICED_MS: u64 = 10_000;

#[derive(Default)]
pub(super) struct Untold {
    pub entries: Vec<Happening>,
    /// Who made the latest entry, if they made it in the chat.
    pub mover: Option<MemberId>,
    /// Each secret's entry, and who may see it.
    pub secrets: Vec<(u64, Audience)>,
    /// The latest pause is the bridge's own.
    pub is_own_pause: bool,
    paused_at: u64,
    has_started: bool,
    /// The latest input that was held for witnesses.
    held: Option<Box<Act>>,
}

pub(super) struct Happening {
    pub seq: u64,
    pub heard_at: Instant,
    pub sentences: Vec<Sentence>,
    /// It does not wait for the next prompt.
    pub is_urgent: bool,
    /// Those who are waited on should be called again.
    pub calls: bool,
}

fn sentence(line: &Line) -> Sentence {
    let mut sentence = Sentence::plain(&line.text);
    sentence.tone = line.tone;
    sentence
}

impl Untold {
    /// The sentences of the first entry after this one, ready for more to follow.
    pub fn first_after(&self, seq: u64) -> String {
        let first = self.entries.iter().find(|happening| happening.seq > seq);
        first.iter().flat_map(|it| &it.sentences).map(|it| format!("{} ", it.text)).collect()
    }

    pub fn take(&mut self, follower: &Follower, told: &Entry, so_far: &Told) {
        let record = follower.records().get(told.seq as usize);
        let Some(entry) = record.and_then(|record| record.entry().ok()) else { return };
        let mut act = match &entry.input {
            Input::Act(act) => Some(act.clone()),
            _ => None,
        };
        // A held input is told once it has been played.
        let is_held = matches!(entry.events.last(), Some(Event::Held { .. }));
        if is_held {
            self.held = act.clone();
        } else if entry.events.iter().any(|event| matches!(event, Event::Released { .. })) {
            act = act.or(self.held.take());
        }
        let act = act.as_ref();
        let is_own = act.is_some_and(|act| is_for_the_clock(&act.id));
        let (mut calls, mut resumes) = (false, false);
        for event in &entry.events {
            match event {
                Event::Sealed { audience, .. } => self.secrets.push((told.seq, audience.clone())),
                Event::Paused { .. } => (self.is_own_pause, self.paused_at) = (is_own, told.at),
                Event::Started { .. } | Event::Ended { .. } => self.has_started = true,
                Event::Resumed { .. } => resumes = true,
                Event::Nudged { .. } | Event::Substituted { .. } => calls = true,
                _ => {}
            }
        }
        if told.seq < so_far.entry || !self.has_started {
            return;
        }
        let is_noise = |line: &Line| match entry.events.get(line.event) {
            Some(Event::SeedRevealed { .. }) => true,
            Some(Event::DowntimeAllowed { ms }) => *ms < NOTICED_MS,
            _ => false,
        };
        let lines = told.lines.iter().map(|it| &it.line);
        let mut lines = Vec::from_iter(lines.filter(|line| !line.secret && !is_noise(line)));
        // A game's own sentences show their dice.
        let is_a_die = |line: &Line| line.roll.is_some() || line.choice;
        lines.retain(|line| !(is_held && line.choice));
        if lines
            .iter()
            .any(|line| !is_a_die(line) && !matches!(line.tone, Tone::Table | Tone::Result))
        {
            lines.retain(|line| !is_a_die(line));
        }
        let (state, by) = (follower.state(), act.and_then(|act| act.by));
        let is_by_a_player = by.is_some_and(|by| state.seat_of(by).is_some());
        // That somebody has answered in secret shows on the board.
        if let (Some(by), Some(first)) = (by.filter(|_| is_by_a_player), lines.first())
            && act.is_some_and(|act| matches!(act.body, Body::Sealed(_)))
            && first.tone == Tone::Plain
            && first.text.starts_with(&*in_place(state.name(by).as_str()))
        {
            lines.remove(0);
        }
        self.mover = by.filter(|_| act.is_some_and(|act| is_for_a_person(&act.id)));
        let mut sentences = Vec::from_iter(lines.into_iter().map(sentence));
        if is_own {
            resumes &= self.is_own_pause && told.at.saturating_sub(self.paused_at) > NOTICED_MS;
            let back = Sentence::plain("The bridge was away, and the clock stood still.");
            sentences = Vec::from_iter(resumes.then_some(back));
        }
        if sentences.is_empty() {
            return;
        }
        let is_business = sentences.iter().any(|sentence| sentence.tone == Tone::Table);
        let is_urgent = is_business || by == Some(state.host()) && !is_by_a_player;
        self.entries.push(Happening {
            seq: told.seq,
            heard_at: Instant::now(),
            sentences,
            is_urgent,
            calls: calls || resumes,
        });
    }
}
