//! The places for a verb's arguments.

use serde::{Deserialize, Serialize};

use super::{Arg, Verb};
use crate::{MemberId, SeatId};

/// A place for arguments. Only a verb's last slot may be text. One that takes a varying number of
/// seats must be the last, or come just before the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Slot {
    /// From `min` to `max` different seats, in any order.
    Seats {
        label: String,
        among: Vec<SeatId>,
        min: usize,
        max: usize,
    },
    Member {
        label: String,
        among: Vec<MemberId>,
    },
    Word {
        label: String,
        among: Vec<String>,
    },
    Number {
        label: String,
        min: i64,
        max: i64,
    },
    /// In seconds.
    Duration {
        label: String,
        min: i64,
        max: i64,
    },
    /// One line of up to `max` characters.
    Text {
        label: String,
        max: usize,
    },
}

impl Slot {
    pub fn label(&self) -> &str {
        let (Slot::Seats { label, .. }
        | Slot::Member { label, .. }
        | Slot::Word { label, .. }
        | Slot::Number { label, .. }
        | Slot::Duration { label, .. }
        | Slot::Text { label, .. }) = self;
        label
    }

    /// How many of the first of these are its own.
    pub(super) fn takes(&self, args: &[Arg]) -> usize {
        match self {
            Slot::Seats { max, .. } => {
                args.iter().take(*max).take_while(|arg| matches!(arg, Arg::Seat(_))).count()
            }
            _ => args.len().min(1),
        }
    }

    pub(super) fn admits(&self, args: &[Arg]) -> bool {
        match (self, args) {
            (Slot::Seats { among, min, .. }, _) => {
                let allowed = |(index, arg): (usize, &Arg)| {
                    matches!(arg, Arg::Seat(seat) if among.contains(seat))
                        && !args[..index].contains(arg)
                };
                args.len() >= *min && args.iter().enumerate().all(allowed)
            }
            (Slot::Member { among, .. }, [Arg::Member(member)]) => among.contains(member),
            (Slot::Word { among, .. }, [Arg::Word(word)]) => among.contains(word),
            (Slot::Number { min, max, .. } | Slot::Duration { min, max, .. }, [Arg::Number(n)]) => {
                (min..=max).contains(&n)
            }
            (Slot::Text { max, .. }, [Arg::Text(text)]) => text.chars().count() <= *max,
            _ => false,
        }
    }

    /// Up to `most` ways to fill the slot. A wide range of numbers gives its ends and its middle.
    pub(super) fn fillings(&self, verb: &Verb, most: usize) -> Vec<Vec<Arg>> {
        let singles: Vec<Arg> = match self {
            Slot::Seats { among, min, max, .. } => {
                let mut found = Vec::new();
                for size in *min..=(*max).min(among.len()) {
                    choose(among, size, &mut Vec::new(), &mut found, most);
                }
                return found;
            }
            Slot::Member { among, .. } => among.iter().copied().map(Arg::Member).collect(),
            Slot::Word { among, .. } => among.iter().cloned().map(Arg::Word).collect(),
            Slot::Number { min, max, .. } | Slot::Duration { min, max, .. } => {
                if max.abs_diff(*min) < 10 {
                    (*min..=*max).map(Arg::Number).collect()
                } else {
                    [*min, min.midpoint(*max), *max].map(Arg::Number).into()
                }
            }
            Slot::Text { label, .. } => vec![verb.sample_text(label)],
        };
        singles.into_iter().map(|arg| vec![arg]).collect()
    }
}

fn choose(
    among: &[SeatId],
    size: usize,
    begun: &mut Vec<Arg>,
    found: &mut Vec<Vec<Arg>>,
    most: usize,
) {
    if size == 0 {
        return found.push(begun.clone());
    }
    for (index, &seat) in among.iter().enumerate() {
        if found.len() >= most || among.len() - index < size {
            return;
        }
        begun.push(Arg::Seat(seat));
        choose(&among[index + 1..], size - 1, begun, found, most);
        begun.pop();
    }
}
