//! The notation of table rules 1: sums of dice and numbers. Replays depend on it, so it never changes.

use std::{fmt, str::FromStr};

use crate::limits::{FREE_DICE, FREE_SIDES};
use crate::text;

/// A sum such as `2d6+1` or `d20-1d4`.
#[derive(Debug, PartialEq)]
pub(crate) struct PlainSum(Vec<Term>);

#[derive(Debug, PartialEq)]
struct Term {
    negative: bool,
    count: u32,
    /// A plain number has none.
    sides: Option<u32>,
}

impl PlainSum {
    pub fn total(&self, mut roll: impl FnMut(u32) -> u32) -> i64 {
        let terms = self.0.iter().map(|term| {
            let value = match term.sides {
                Some(sides) => (0..term.count).map(|_| i64::from(roll(sides))).sum(),
                None => i64::from(term.count),
            };
            if term.negative { -value } else { value }
        });
        terms.sum()
    }
}

impl FromStr for PlainSum {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let unreadable = || format!("{} is not dice. Try d20 or 2d6+1.", text::quote(typed));
        let sum = typed.to_ascii_lowercase().replace('−', "-").replace('-', "+-");
        let terms = sum.split('+').map(|term| Term::read(term).ok_or_else(unreadable));
        let mut terms = terms.collect::<Result<Vec<_>, _>>()?;
        // Chat rooms write `roll 100` for a d100.
        if let [only @ Term { sides: None, .. }] = terms.as_mut_slice() {
            (only.count, only.sides) = (1, Some(only.count));
        }
        let dice: u64 =
            terms.iter().filter_map(|term| term.sides.and(Some(u64::from(term.count)))).sum();
        if !(1..=FREE_DICE.into()).contains(&dice) {
            return Err(format!("A roll has from 1 to {FREE_DICE} dice."));
        }
        if terms
            .iter()
            .filter_map(|term| term.sides)
            .any(|sides| !(1..=FREE_SIDES).contains(&sides))
        {
            return Err(format!("A die has from 1 to {FREE_SIDES} sides."));
        }
        Ok(Self(terms))
    }
}

impl Term {
    fn read(term: &str) -> Option<Self> {
        let number = |digits: &str| digits.trim_matches(' ').parse().ok();
        let (negative, term) = term.strip_prefix('-').map_or((false, term), |rest| (true, rest));
        let (count, sides) = match term.split_once('d') {
            Some((count, sides)) if count.trim_matches(' ').is_empty() => (1, Some(number(sides)?)),
            Some((count, sides)) => (number(count)?, Some(number(sides)?)),
            None => (number(term)?, None),
        };
        Some(Self { negative, count, sides })
    }
}

impl fmt::Display for PlainSum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, term) in self.0.iter().enumerate() {
            let sign = if term.negative {
                "-"
            } else if index > 0 {
                "+"
            } else {
                ""
            };
            write!(f, "{sign}{}", term.count)?;
            if let Some(sides) = term.sides {
                write!(f, "d{sides}")?;
            }
        }
        Ok(())
    }
}
