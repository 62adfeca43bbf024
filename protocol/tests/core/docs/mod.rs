//! Holds the pages on the record, the protocol and hosting to the code.

mod examples;
mod hosting;
mod types;
mod vectors;

use serde_json::Value;

const RECORD: &str = include_str!("../../../../docs/record.md");
const PROTOCOL: &str = include_str!("../../../../docs/protocol.md");

/// The values in a page's JSON blocks that bear this label.
fn blocks(page: &str, label: &str) -> Vec<Value> {
    let blocks = page.split("```json").skip(1).map(|rest| rest.split_once('\n').unwrap());
    let labelled = blocks.filter(|(labels, _)| labels.split_whitespace().any(|word| word == label));
    let values = labelled.flat_map(|(_, rest)| {
        serde_json::Deserializer::from_str(rest.split("```").next().unwrap()).into_iter()
    });
    let values: Vec<Value> = values.map(Result::unwrap).collect();
    assert!(!values.is_empty(), "no block is labelled {label}");
    values
}

/// The cells of the first table after `heading`, without its head and without backticks.
fn rows(page: &str, heading: &str) -> Vec<Vec<String>> {
    let (_, rest) = page.split_once(heading).unwrap_or_else(|| panic!("no heading {heading}"));
    let is_row = |line: &&str| line.starts_with('|');
    let lines = rest.lines().skip_while(|line| !is_row(line)).take_while(is_row).skip(2);
    lines
        .map(|line| line.split('|').skip(1).map(|cell| cell.trim().replace('`', "")).collect())
        .collect()
}

/// Checks that the choice `T` has no variant beyond the first `count`.
#[track_caller]
fn assert_variants<T: serde::de::DeserializeOwned>(count: usize) {
    let error = rollbook_protocol::codec::decode_prefix::<T>(&[count as u8]).err().unwrap();
    crate::night::assert_has(error, &format!("0 <= i < {count}"));
}

pub fn client_examples() -> Vec<Value> {
    blocks(PROTOCOL, "client")
}

pub fn server_examples() -> Vec<Value> {
    blocks(PROTOCOL, "server")
}
