//! Entries as JSON that needs no decoder. The audit compares this with the bytes, so what it gives
//! for a recorded entry can never change.
//!
//! It is written as text, because a `Value` for each field would cost more than the move did.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::Names;
use crate::record::{Body, Event, Input, Reading, Record};
use crate::story::Cast;

/// Compact JSON in the making.
#[derive(Default)]
pub(crate) struct Json(Vec<u8>);

impl Json {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    /// Adds text that is JSON already, or its punctuation.
    pub fn raw(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    /// # Panics
    /// If `value` has no form in JSON.
    pub fn value(&mut self, value: &impl Serialize) -> &mut Self {
        serde_json::to_writer(&mut self.0, value).expect("the type encodes as JSON");
        self
    }

    pub fn into_string(self) -> String {
        String::from_utf8(self.0).expect("JSON is UTF-8")
    }

    /// Whether it is exactly `text`. It is empty afterwards.
    pub fn take_if_same(&mut self, text: &str) -> bool {
        let same = self.0 == text.as_bytes();
        self.0.clear();
        same
    }

    fn parsed(&self) -> Value {
        serde_json::from_slice(&self.0).unwrap_or_default()
    }

    /// As [`typed`] does, for one of the record's own enums. The object is left open.
    fn open_typed(&mut self, variant: &impl Serialize) -> &mut Self {
        let start = self.raw(r#"{"type":"#).0.len();
        let text = &mut self.value(variant).0;
        // Only a variant with content is an object, and no variant's name has a colon.
        if let Some(colon) = text[start..].iter().position(|&byte| byte == b':') {
            let colon = start + colon;
            text.pop();
            if text[colon + 1] == b'{' {
                text.pop();
                text.splice(colon..colon + 2, *b",");
            } else {
                text.splice(colon..=colon, *br#","value":"#);
            }
            text.remove(start);
        }
        self
    }

    pub fn input(&mut self, reading: &Reading) -> &mut Self {
        let Input::Act(act) = &reading.entry.input else {
            return self.open_typed(&reading.entry.input).raw("}");
        };
        self.raw(r#"{"type":"act","id":"#).value(&act.id);
        self.raw(r#","by":"#).value(&act.by);
        self.raw(r#","count":"#).value(&act.count);
        self.raw(r#","prompt":"#).value(&act.prompt);
        self.raw(r#","signed":"#).value(&act.proof.is_some());
        self.raw(r#","secret":"#).value(&matches!(act.body, Body::Sealed(_)));
        match &reading.action {
            Some(action) => self.raw(r#","action":"#).open_typed(action).raw("}}"),
            None => self.raw(r#","action":null}"#),
        }
    }

    pub fn event(&mut self, cast: &Cast, names: &Names, event: (&Event, bool)) -> &mut Self {
        match event.0 {
            Event::Game(bytes) => match cast.rules().and_then(|rules| (rules.readable)(&bytes.0)) {
                Some(inner) => self.raw(r#"{"type":"game","event":"#).value(&typed(inner)),
                None => self.raw(r#"{"type":"game","bytes":"#).value(bytes),
            },
            Event::Rolled(roll) => {
                let who = roll.seat.map(|seat| names[seat].as_str());
                self.open_typed(event.0).raw(r#","who":"#).value(&who)
            }
            other => self.open_typed(other),
        };
        self.raw(if event.1 { r#","secret":true}"# } else { "}" })
    }

    /// The fields `at`, `input` and `events`, without braces around them.
    pub fn readable(&mut self, cast: &Cast, reading: &Reading) -> &mut Self {
        let names = cast.names_at(reading.entry.seq);
        self.raw(r#""at":"#).value(&reading.entry.at);
        self.raw(r#","input":"#).input(reading).raw(r#","events":["#);
        for (index, event) in reading.events().enumerate() {
            self.raw(if index == 0 { "" } else { "," }).event(cast, &names, event);
        }
        self.raw("]")
    }
}

/// From serde's `{"variant": {fields}}` to `{"type": "variant", fields}`.
fn typed(tagged: Value) -> Value {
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

impl Cast {
    /// The JSON message that delivers a record with [`Cast::told`].
    pub fn entry_message(&self, record: &Record, reading: &Reading) -> String {
        let mut json = Json::with_capacity(2048);
        json.raw(r#"{"entry":{"record":"#).value(record);
        json.raw(r#","told":{"#).readable(self, reading);
        json.raw(r#","lines":"#).value(&self.lines(reading)).raw("}}}");
        json.into_string()
    }

    pub fn readable_input(&self, reading: &Reading) -> Value {
        Json::default().input(reading).parsed()
    }

    /// One value for each of the entry's events.
    pub fn readable_events(&self, reading: &Reading) -> Vec<Value> {
        let names = self.names_at(reading.entry.seq);
        reading.events().map(|event| Json::default().event(self, &names, event).parsed()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Outcome;
    use crate::{Blob, SeatId};

    #[test]
    fn each_shape_of_variant_is_typed_as_a_value_would_be() {
        let events = [
            Event::Forced,
            Event::Game(Blob(vec![1])),
            Event::TimerSet(Default::default()),
            Event::Ended { outcome: Outcome::Won(vec![SeatId::new(2)]) },
            Event::FreePick { among: vec![r#"":{"#.into()], picked: "é}".into() },
        ];
        for event in events {
            let written = Json::default().open_typed(&event).raw("}").parsed();
            assert_eq!(written, typed(serde_json::to_value(&event).unwrap()));
        }
    }
}
