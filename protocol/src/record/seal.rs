//! Secrets: who may open a seal, and what an entry says once its seals are opened.

use serde::{Deserialize, Serialize};

use super::{Action, Body, Entry, Event, Input, Lane, Mismatch, Place, Record};
use crate::record::bytes::hash;
use crate::{Blob, Hash, MemberId, Salt, SeatId, codec};

/// Who gets a seal's opening before the table ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audience {
    /// This person, and no substitute of theirs.
    pub member: Option<MemberId>,
    /// Whoever holds one of these seats.
    pub seats: Vec<SeatId>,
    /// A host who is not playing.
    pub referee: bool,
}

/// What one viewer is entitled to. The default is a spectator's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lens {
    pub member: Option<MemberId>,
    pub seat: Option<SeatId>,
    pub referee: bool,
    /// The table has ended.
    pub everything: bool,
}

impl Lens {
    pub fn admits(&self, audience: &Audience) -> bool {
        self.everything
            || (self.referee && audience.referee)
            || (self.member.is_some() && self.member == audience.member)
            || self.seat.is_some_and(|seat| audience.seats.contains(&seat))
    }

    fn opens(&self, entry: &Entry, place: u32) -> bool {
        match (place.checked_sub(1), &entry.input) {
            (None, Input::Act(act)) => {
                self.admits(&Audience { member: act.by, ..Audience::default() })
            }
            (None, _) => false,
            (Some(index), _) => matches!(
                entry.events.get(index as usize),
                Some(Event::Sealed { audience, .. }) if self.admits(audience)
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    /// 0 for the entry's input, and n for its nth event.
    pub place: u32,
    pub salt: Salt,
    /// An encoded [`Action`] or [`Event`].
    pub bytes: Blob,
}

/// `table` is the first entry's hash.
pub fn event_seal(table: &Hash, seq: u64, opening: &Opening) -> Hash {
    let (seq, place) = (seq.to_be_bytes(), u64::from(opening.place).to_be_bytes());
    hash("seal", &[&table.0, &seq, &place, &opening.salt.0, &opening.bytes.0])
}

/// An entry, with the seals opened that its reader has openings for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub entry: Entry,
    /// What a member did, unless it is still sealed.
    pub action: Option<Action>,
    /// By index in the entry's events, ascending.
    opened: Vec<(usize, Event)>,
}

impl Reading {
    /// The entry's events, with each opened seal replaced by what it holds and marked `true`.
    pub fn events(&self) -> impl Iterator<Item = (&Event, bool)> {
        let mut opened = self.opened.iter().peekable();
        self.entry.events.iter().enumerate().map(move |(index, event)| {
            opened.next_if(|(at, _)| *at == index).map_or((event, false), |(_, held)| (held, true))
        })
    }

    /// Whether a seal remains.
    pub fn has_secrets(&self) -> bool {
        (matches!(self.entry.input, Input::Act(_)) && self.action.is_none())
            || self.events().any(|(event, _)| matches!(event, Event::Sealed { .. }))
    }
}

impl Record {
    /// This record with only the openings that `lens` is entitled to. `entry` is its own.
    pub fn through(&self, lens: &Lens, entry: &Entry) -> Record {
        let openings = self.openings.iter().filter(|opening| lens.opens(entry, opening.place));
        Record { raw: self.raw.clone(), openings: openings.cloned().collect(), ..*self }
    }

    /// Decodes the entry and checks each opening against its seal. `table` is the first entry's
    /// hash.
    pub fn read(&self, table: &Hash) -> Result<Reading, Mismatch> {
        let entry = self.entry()?;
        if entry.seq != self.seq {
            return Err(self.mismatch(format!("its bytes say that it is entry {}", entry.seq)));
        }
        if !self.openings.is_sorted_by(|a, b| a.place < b.place) {
            return Err(self.mismatch("its openings are repeated or out of order"));
        }
        let action = self.read_action(table, &entry)?;
        let of_events = self.openings.iter().filter(|opening| opening.place > 0);
        let opened = of_events.map(|opening| self.read_event(table, &entry, opening));
        let opened = opened.collect::<Result<_, _>>()?;
        Ok(Reading { entry, action, opened })
    }

    pub(crate) fn input_opening(&self) -> Option<&Opening> {
        self.openings.first().filter(|opening| opening.place == 0)
    }

    fn read_action(&self, table: &Hash, entry: &Entry) -> Result<Option<Action>, Mismatch> {
        let act = match &entry.input {
            Input::Act(act) => Some(act),
            _ => None,
        };
        let bytes = match (act.map(|act| (act, &act.body)), self.input_opening()) {
            (Some((_, Body::Open { action, .. })), None) => action,
            (Some((act, Body::Sealed(seal))), Some(opening)) => {
                let place = Place { table: *table, by: act.by, count: act.count };
                if place.seal(&opening.salt, &opening.bytes.0) != *seal {
                    return Err(
                        self.mismatch("the secret move shown is not the one that was sealed")
                    );
                }
                &opening.bytes
            }
            (_, Some(_)) => return Err(self.mismatch("it opens a move that was never sealed")),
            (_, None) => return Ok(None),
        };
        codec::decode(&bytes.0)
            .map(Some)
            .map_err(|error| self.mismatch(format!("its move cannot be read: {error}")))
    }

    fn read_event(
        &self,
        table: &Hash,
        entry: &Entry,
        opening: &Opening,
    ) -> Result<(usize, Event), Mismatch> {
        let index = opening.place as usize - 1;
        let wrong = |what: &str| self.mismatch(format!("event {} {what}", opening.place));
        let Some(Event::Sealed { seal, .. }) = entry.events.get(index) else {
            return Err(wrong("has an opening but no seal"));
        };
        if event_seal(table, self.seq, opening) != *seal {
            return Err(wrong("is shown as a secret other than the one that was sealed"));
        }
        match codec::decode(&opening.bytes.0) {
            Ok(Event::Rolled(roll)) if roll.lane == Lane::Secret => {
                Ok((index, Event::Rolled(roll)))
            }
            Ok(Event::Game(bytes)) => Ok((index, Event::Game(bytes))),
            _ => Err(wrong("seals something that is neither a secret roll nor a game's event")),
        }
    }
}
