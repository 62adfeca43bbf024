//! Builds a value of every type from the tables in docs/record.md alone, as bytes and as JSON, and
//! checks that the code reads those bytes as that JSON.

use rollbook_protocol::codec;
use rollbook_protocol::game::{Arg, Scope};
use rollbook_protocol::record::{
    Action, Body, Entry, Event, Input, Lane, Opening, Outcome, Pace, Receipt,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use super::{RECORD, assert_variants, rows};

/// Every value differs from the last, so that fields in the wrong order show.
#[derive(Default)]
struct Sample {
    bytes: Vec<u8>,
    made: u8,
}

fn variants(choice: &str) -> Vec<Vec<String>> {
    rows(RECORD, &format!("#### `{choice}`"))
}

fn definition(heading: &str, name: &str) -> Option<String> {
    rows(RECORD, heading).into_iter().find(|row| row[0] == name).map(|row| row[1].clone())
}

impl Sample {
    fn put(&mut self, bytes: &[u8], value: impl Into<Value>) -> Value {
        self.bytes.extend(bytes);
        value.into()
    }

    fn text(&mut self, text: &str) -> Value {
        self.put(&[&[text.len() as u8], text.as_bytes()].concat(), text)
    }

    fn value(&mut self, kind: &str) -> Value {
        self.made += 1;
        let n = self.made;
        match kind {
            "u8" => self.put(&[251 + n % 5], 251 + n % 5),
            "Seat" => self.put(&[n % 64], n % 64),
            "bool" => self.put(&[n % 2], n % 2 == 1),
            "u16" => self.put(&[251, n, 1], 256 + u16::from(n)),
            "u32" => self.put(&[252, n, 0, 1, 0], (1 << 16) + u32::from(n)),
            "u64" => self.put(&[253, n, 0, 0, 0, 1, 0, 0, 0], (1 << 32) + u64::from(n)),
            "i64" => self.put(&[2 * n - 1], -i64::from(n)),
            "Code" => self.text("01ABCDEFGH"),
            "string" => self.text(&format!("é{n}")),
            "bytes" => self.put(&[2, n, n], hex::encode([n, n])),
            "map" => self.put(b"\x02\x01a\x01x\x01b\x01y", json!({ "a": "x", "b": "y" })),
            _ => self.compound(kind),
        }
    }

    fn compound(&mut self, kind: &str) -> Value {
        if let Some(length) = kind.strip_prefix("bytes") {
            let bytes = vec![self.made; length.parse().unwrap()];
            self.put(&bytes, hex::encode(&bytes))
        } else if let Some(inner) = kind.strip_suffix('?') {
            self.bytes.push(1);
            self.value(inner)
        } else if let Some(inner) = kind.strip_prefix('[') {
            self.bytes.push(2);
            (0..2).map(|_| self.value(inner.trim_end_matches(']'))).collect()
        } else if let Some(known) =
            definition("## Types", kind).or_else(|| definition("### Structures", kind))
        {
            self.fields(&known)
        } else {
            self.variant(&variants(kind)[0])
        }
    }

    fn fields(&mut self, fields: &str) -> Value {
        if !fields.contains(':') {
            return self.value(fields);
        }
        let named = fields.split(", ").map(|field| field.split_once(": ").unwrap());
        named.map(|(name, kind)| (name.into(), self.value(kind))).collect::<Map<_, _>>().into()
    }

    fn variant(&mut self, row: &[String]) -> Value {
        self.bytes.push(row[0].parse().unwrap());
        if row[2].is_empty() { json!(row[1]) } else { json!({ &row[1]: self.fields(&row[2]) }) }
    }
}

#[track_caller]
fn check<T: Serialize + DeserializeOwned>(make: impl FnOnce(&mut Sample) -> Value) {
    let mut sample = Sample::default();
    let described = make(&mut sample);
    let read: T = codec::decode(&sample.bytes).unwrap_or_else(|why| panic!("{described}: {why}"));
    assert_eq!(serde_json::to_value(read).unwrap(), described);
}

#[track_caller]
fn check_choice<T: Serialize + DeserializeOwned>(name: &str) {
    let variants = variants(name);
    for row in &variants {
        check::<T>(|sample| sample.variant(row));
    }
    assert_variants::<T>(variants.len());
}

#[test]
fn every_variant_has_its_documented_tag_and_fields() {
    check_choice::<Input>("Input");
    check_choice::<Body>("Body");
    check_choice::<Action>("Action");
    check_choice::<Scope>("Scope");
    check_choice::<Arg>("Arg");
    check_choice::<Pace>("Pace");
    check_choice::<Lane>("Lane");
    check_choice::<Outcome>("Outcome");
    check_choice::<Event>("Event");
}

#[test]
fn the_outer_structures_have_their_documented_fields() {
    check::<Entry>(|sample| sample.value("Entry"));
    check::<Opening>(|sample| sample.value("Opening"));
    check::<Receipt>(|sample| sample.value("Receipt"));
}
