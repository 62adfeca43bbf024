//! Entries as JSON that needs no decoder. The audit compares this with the bytes, so what it gives
//! for a recorded entry can never change.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::record::{Body, Event, Input, Reading};
use crate::story::Cast;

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

fn typed_value(value: &impl Serialize) -> Value {
    typed(serde_json::to_value(value).unwrap_or_default())
}

impl Cast {
    pub fn readable_input(&self, reading: &Reading) -> Value {
        let Input::Act(act) = &reading.entry.input else {
            return typed_value(&reading.entry.input);
        };
        json!({
            "type": "act",
            "id": act.id,
            "by": act.by,
            "count": act.count,
            "prompt": act.prompt,
            "signed": act.proof.is_some(),
            "secret": matches!(act.body, Body::Sealed(_)),
            "action": reading.action.as_ref().map(typed_value),
        })
    }

    /// One value for each of the entry's events.
    pub fn readable_events(&self, reading: &Reading) -> Vec<Value> {
        let names = self.names_at(reading.entry.seq);
        let events = reading.events().map(|(event, secret)| {
            let mut value = match event {
                Event::Game(bytes) => {
                    match self.rules().and_then(|rules| (rules.readable)(&bytes.0)) {
                        Some(inner) => json!({ "type": "game", "event": typed(inner) }),
                        None => json!({ "type": "game", "bytes": bytes }),
                    }
                }
                other => typed_value(other),
            };
            if let Event::Rolled(roll) = event {
                value["who"] = roll.seat.map(|seat| names[seat].as_str()).into();
            }
            if secret {
                value["secret"] = true.into();
            }
            value
        });
        events.collect()
    }
}
