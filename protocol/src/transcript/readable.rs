//! Entries as JSON that needs no decoder. The audit compares this with the bytes, so what it gives
//! for a recorded entry can never change.

use std::borrow::Cow;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::typed::Typed;
use crate::record::{Body, Event, Input, Reading};
use crate::table::Roster;
use crate::{Names, game::Rules};

/// An entry's `at`, `input` and `events`.
#[derive(Serialize)]
pub(crate) struct ReadableEntry<'a> {
    at: u64,
    pub input: ReadableInput<'a>,
    pub events: ReadableEvents<'a>,
}

pub(crate) struct ReadableInput<'a>(&'a Reading);

pub(crate) struct ReadableEvents<'a> {
    reading: &'a Reading,
    rules: Option<&'a Rules>,
    names: Cow<'a, Names>,
}

pub(crate) struct ReadableEvent<'a> {
    event: &'a Event,
    secret: bool,
    of: &'a ReadableEvents<'a>,
}

impl Serialize for ReadableInput<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Input::Act(act) = &self.0.entry.input else {
            return Typed(&self.0.entry.input).serialize(serializer);
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", "act")?;
        map.serialize_entry("id", &act.id)?;
        map.serialize_entry("by", &act.by)?;
        map.serialize_entry("count", &act.count)?;
        map.serialize_entry("prompt", &act.prompt)?;
        map.serialize_entry("signed", &act.proof.is_some())?;
        map.serialize_entry("secret", &matches!(act.body, Body::Sealed(_)))?;
        map.serialize_entry("action", &self.0.action.as_ref().map(Typed))?;
        map.end()
    }
}

impl ReadableEvents<'_> {
    pub fn iter(&self) -> impl Iterator<Item = ReadableEvent<'_>> {
        self.reading.events().map(|(event, secret)| ReadableEvent { event, secret, of: self })
    }
}

impl Serialize for ReadableEvents<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Serialize for ReadableEvent<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Event::Game(bytes) = self.event {
            map.serialize_entry("type", "game")?;
            match self.of.rules.and_then(|rules| (rules.readable)(&bytes.0)) {
                Some(inner) => map.serialize_entry("event", &game_event(inner))?,
                None => map.serialize_entry("bytes", bytes)?,
            }
        } else {
            Typed(self.event).add_to(&mut map)?;
        }
        if let Event::Rolled(roll) = self.event {
            map.serialize_entry("who", &roll.seat.map(|seat| self.of.names[seat].as_str()))?;
        }
        if self.secret {
            map.serialize_entry("secret", &true)?;
        }
        map.end()
    }
}

/// As [`Typed`], for a game's event, whose variants can have any shape.
fn game_event(tagged: Value) -> Value {
    let (kind, content) = match tagged {
        Value::Object(map) if map.len() == 1 => map.into_iter().next().unwrap_or_default(),
        Value::String(kind) => (kind, Value::Object(Map::new())),
        other => return other,
    };
    let mut fields = match content {
        Value::Object(fields) => fields,
        value => Map::from_iter([("value".into(), value)]),
    };
    fields.insert("type".into(), kind.into());
    fields.into()
}

impl Roster {
    pub(crate) fn readable<'a>(&'a self, reading: &'a Reading) -> ReadableEntry<'a> {
        let names = self.names_at(reading.entry.seq);
        let events = ReadableEvents { reading, rules: self.rules(), names };
        ReadableEntry { at: reading.entry.at, input: ReadableInput(reading), events }
    }

    pub fn readable_input(&self, reading: &Reading) -> Value {
        serde_json::to_value(ReadableInput(reading)).unwrap_or_default()
    }

    /// One value for each of the entry's events.
    pub fn readable_events(&self, reading: &Reading) -> Vec<Value> {
        let events = self.readable(reading).events;
        events.iter().map(|event| serde_json::to_value(event).unwrap_or_default()).collect()
    }
}

#[test]
fn the_record_and_a_game_are_typed_alike() {
    let events = [
        Event::Forced,
        Event::TimerSet(Default::default()),
        Event::Ended { outcome: crate::record::Outcome::Won(vec![crate::SeatId::new(2)]) },
        Event::FreePick { among: vec![r#"":{"#.into()], picked: "é}".into() },
    ];
    for event in events {
        let tagged = serde_json::to_value(&event).unwrap();
        assert_eq!(serde_json::to_value(Typed(&event)).unwrap(), game_event(tagged));
    }
}
