//! Says how an entry differs from what it should be.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::record::{Event, Reading, Record};
use crate::table::Roster;
use crate::table::State;
use crate::text;
use crate::transcript::Readable;

/// `redone` is what the rules and the seed give for the input of `found`.
pub(super) fn of_entries(state: &State, redone: &Record, found: &Reading) -> String {
    let Ok(expected) = redone.read(&state.id()) else {
        return "it cannot be made again".into();
    };
    if expected.entry.at != found.entry.at {
        return "its time is earlier than that of the entry before".into();
    }
    if expected.entry.input != found.entry.input {
        return "its move is not recorded as the rules record it: sealed if secret, and open if not".into();
    }
    let pairs = || expected.events().zip(found.events());
    let index = pairs().position(|(expected, found)| expected != found).or_else(|| {
        let counts = (expected.entry.events.len(), found.entry.events.len());
        (counts.0 != counts.1).then_some(counts.0.min(counts.1))
    });
    let Some(index) = index else {
        return "a secret in it is sealed with another salt or audience than the rules give".into();
    };
    let tell = |reading: &Reading| {
        let line = state.roster().lines(reading).into_iter().find(|line| line.event == index);
        let readable = state.roster().readable_events(reading).get(index).map(short);
        (
            line.map(|line| format!("\"{}\"", text::one_line(&line.text))),
            readable.unwrap_or("nothing".into()),
        )
    };
    let (should, does) = match (tell(&expected), tell(found)) {
        ((Some(should), _), (Some(does), _)) if should != does => (should, does),
        ((_, should), (_, does)) => (should, does),
    };
    let source = match expected.events().nth(index) {
        Some((Event::Opened { .. } | Event::Rolled(_) | Event::KeyRevealed { .. }, _)) => {
            "the seed gives"
        }
        Some((Event::Joined { .. } | Event::Started { .. }, _)) => {
            "the players' joins and entropy give"
        }
        _ => "the rules give",
    };
    format!("for event {}, {source} {should}, but it has {does}", index + 1)
}

/// Whether the line is just as we would write it, which saves reading it.
fn is_written_alike(roster: &Roster, reading: &Reading, stated: &Readable) -> bool {
    fn is_written_as(value: &impl serde::Serialize, stated: &RawValue) -> bool {
        let mut json = Vec::with_capacity(stated.get().len());
        serde_json::to_writer(&mut json, value).is_ok() && json == stated.get().as_bytes()
    }
    let readable = roster.readable(reading);
    let mut events = readable.events.iter().zip(&stated.events);
    is_written_as(&readable.input, &stated.input)
        && reading.entry.events.len() == stated.events.len()
        && events.all(|(event, stated)| is_written_as(&event, stated))
}

/// Without the game's rules, only the place of its own events can be compared.
pub(super) fn of_readable(roster: &Roster, reading: &Reading, stated: &Readable) -> Option<String> {
    let disagree = |part: String, actual: String, stated: String| {
        Some(format!("its readable {part} is {stated}, but its bytes say {actual}"))
    };
    if reading.entry.at != stated.at {
        return disagree("time".into(), reading.entry.at.to_string(), stated.at.to_string());
    }
    if is_written_alike(roster, reading, stated) {
        return None;
    }
    let (input, stated_input) = (roster.readable_input(reading), parsed(&stated.input));
    if input != stated_input {
        return disagree("input".into(), short(&input), short(&stated_input));
    }
    let events = roster.readable_events(reading);
    if events.len() != stated.events.len() {
        let (actual, stated) = (events.len().to_string(), stated.events.len().to_string());
        return disagree("number of events".into(), actual, stated);
    }
    let agree = |(actual, stated): &(Value, Value)| {
        actual == stated
            || (roster.rules().is_none() && actual["type"] == "game" && stated["type"] == "game")
    };
    let pairs = events.into_iter().zip(stated.events.iter().map(|stated| parsed(stated)));
    let (index, (actual, stated)) = pairs.enumerate().find(|(_, pair)| !agree(pair))?;
    disagree(format!("event {}", index + 1), short(&actual), short(&stated))
}

/// What no `Value` can hold, such as endless nesting, stays text, and so agrees with nothing.
fn parsed(stated: &RawValue) -> Value {
    serde_json::from_str(stated.get()).unwrap_or_else(|_| stated.get().into())
}

fn short(value: &Value) -> String {
    const SHOWN: usize = 400;
    let json = text::one_line(&value.to_string());
    json.char_indices()
        .nth(SHOWN)
        .map_or_else(|| json.clone(), |(cut, _)| format!("{}…", &json[..cut]))
}
