//! The binary frames that stand for `entry` and `view`, for a JSON follower who asks for them.

use serde::{Deserialize, Serialize};

use super::Patch;
use crate::game::Tone;
use crate::record::{Reading, Record};
use crate::table::Roster;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Compact {
    Entry {
        record: Record,
        lines: Vec<CompactLine>,
    },
    /// Each is of the JSON that this follower was last sent.
    View {
        table: Patch,
        you: Patch,
    },
}

/// A line of the story that tells no roll. The reader has those in the record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompactLine {
    pub text: String,
    pub tone: Tone,
    pub secret: bool,
    pub event: usize,
    pub choice: bool,
}

impl Compact {
    pub fn entry(roster: &Roster, record: Record, reading: &Reading) -> Self {
        let lines = roster.lines(reading).into_iter().filter(|line| line.roll.is_none());
        let lines = lines.map(|line| CompactLine {
            text: line.text,
            tone: line.tone,
            secret: line.secret,
            event: line.event,
            choice: line.choice,
        });
        Self::Entry { record, lines: lines.collect() }
    }
}
