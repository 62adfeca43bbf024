//! A button's command holds all of a move so far, so it still works after a restart:
//! `@TABLE.PROMPT.VERB.STEP.STEP`, and then any text that was asked for.

use std::fmt;

use rollbook_protocol::game::{Arg, Move, Slot, Verb};
use rollbook_protocol::{SeatId, TableCode};
use serde::{Deserialize, Serialize};

use crate::keys::fingerprint;

/// Ends a list of seats.
pub const DONE: &str = "done";
/// Plays the move as it stands, where it could also go on.
pub const GO: &str = "go";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Press {
    pub table: TableCode,
    /// The table's, when the button was made.
    pub prompt: Option<u32>,
    /// The verb, and then its arguments.
    pub steps: Vec<String>,
}

/// A word may be long, and in any script.
pub fn tag(word: &str) -> String {
    fingerprint(&[word], 3)
}

pub fn step(arg: &Arg) -> String {
    match arg {
        Arg::Seat(seat) => format!("s{}", seat.index()),
        Arg::Member(member) => format!("m{}", member.0),
        Arg::Number(number) => format!("n{number}"),
        Arg::Word(word) => tag(word),
        _ => String::new(),
    }
}

/// All that a slot takes, unless that has to be typed.
pub fn choices(slot: &Slot) -> Option<Vec<Arg>> {
    Some(match slot {
        Slot::Seats { among, .. } => among.iter().copied().map(Arg::Seat).collect(),
        Slot::Member { among, .. } => among.iter().copied().map(Arg::Member).collect(),
        Slot::Word { among, .. } => among.iter().cloned().map(Arg::Word).collect(),
        Slot::Number { min, max, .. } if max.abs_diff(*min) < 25 => {
            (*min..=*max).map(Arg::Number).collect()
        }
        _ => return None,
    })
}

/// One form of a verb, filled as far as the steps go.
pub struct Begun<'a> {
    pub form: &'a Verb,
    pub words: Move,
    /// The slot to fill next, and the seats that it has so far.
    pub open: Option<(&'a Slot, Vec<SeatId>)>,
}

impl Press {
    /// The press that the words begin with, if any, and the rest of them.
    pub fn split(words: &str) -> (Option<Self>, &str) {
        let words = words.trim();
        let (first, rest) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        let read = || {
            let mut parts = first.strip_prefix('@')?.split('.');
            let table = parts.next()?.parse().ok()?;
            let prompt = parts.next().map(str::parse).transpose().ok()?;
            Some(Self { table, prompt, steps: parts.map(String::from).collect() })
        };
        read().map_or((None, words), |press| (Some(press), rest.trim()))
    }

    pub fn then(&self, step: impl Into<String>) -> Self {
        Self { steps: [self.steps.clone(), vec![step.into()]].concat(), ..self.clone() }
    }

    pub fn is_finished(&self) -> bool {
        self.steps.last().is_some_and(|step| step == GO)
    }

    /// The forms that the steps so far can belong to.
    pub fn begun<'a>(&self, verbs: impl Iterator<Item = &'a Verb>) -> Vec<Begun<'a>> {
        let steps = &self.steps[..self.steps.len() - usize::from(self.is_finished())];
        let Some((verb, steps)) = steps.split_first() else { return Vec::new() };
        verbs.filter(|form| tag(&form.name) == *verb).filter_map(|form| fill(form, steps)).collect()
    }
}

fn fill<'a>(form: &'a Verb, steps: &[String]) -> Option<Begun<'a>> {
    let mut words = Move { scope: form.scope, ..Move::new(&form.name) };
    let mut steps = steps.iter();
    for slot in &form.slots {
        let (least, most) = match slot {
            Slot::Seats { min, max, .. } => (*min, *max),
            _ => (1, 1),
        };
        let mut seats = Vec::new();
        for filled in 0..most {
            let Some(next) = steps.next() else {
                return Some(Begun { form, words, open: Some((slot, seats)) });
            };
            if next == DONE && filled >= least {
                break;
            }
            let arg = choices(slot)?.into_iter().find(|arg| step(arg) == *next)?;
            if let Arg::Seat(seat) = arg {
                seats.push(seat);
            }
            words.args.push(arg);
        }
    }
    steps.next().is_none().then_some(Begun { form, words, open: None })
}

impl fmt::Display for Press {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "@{}", self.table)?;
        self.prompt.iter().try_for_each(|prompt| write!(f, ".{prompt}"))?;
        self.steps.iter().try_for_each(|step| write!(f, ".{step}"))
    }
}
